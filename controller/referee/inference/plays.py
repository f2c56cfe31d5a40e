"""The ways in which a turn with dice may have ended: in a legal play, or an illegal one."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from controller.match.events import Breach, Void
from controller.match.turns import Doubt, Illegal, Inference, Turn
from controller.referee.inference import costs
from controller.referee.inference.board import FULL_ROW, BoardEvidence, Cells, cells_of, pairs
from controller.referee.inference.doubles import doubled_early, taken_unseen
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.habits import opening_cost
from controller.referee.inference.hypothesis import Charge, Hypothesis, OpenTurn
from controller.referee.inference.misplays import as_seen, in_piles, may_have_gone_off, misplay_cost, uncountable
from controller.rules import OFF, Position, Roll, Side, legal_plays

MOST_PLAYS = 16
"""How many plays of one roll are followed, when hidden places leave more open."""
NEAREST = 3
"""How many legal plays are searched for a slip."""


@lru_cache(256)
def results(position: Position, side: Side, roll: Roll) -> tuple[list[Position], Cells]:
    """The positions that the roll can legally leave."""
    found = [play.after for play in legal_plays(position, side, roll)] or [position]
    return found, cells_of(found)


def closest_results(board: BoardEvidence, position: Position, side: Side, roll: Roll) -> list[tuple[float, Position]]:
    """The legal results that fit the board best, each with its cost."""
    found, cells = results(position, side, roll)
    misfits = board.table.take(cells).sum(axis=1)
    return [(float(misfits[index]), found[index]) for index in np.argsort(misfits, kind="stable")[:MOST_PLAYS]]


def dice_cost(account: Hypothesis, side: Side, roll: Roll, evidence: Evidence) -> float:
    """Of the open turn's dice being this roll, and the side's to play."""
    cost = account.turn.roll_costs[roll] + evidence.counting_cost(account)
    if account.game.on_roll is None:
        cost += opening_cost(account.turn.readings[-1], side, evidence.seating) + costs.OPENING_DOUBLES * roll.is_double
    return cost


def legal_endings(account: Hypothesis, evidence: Evidence, bound: float) -> Iterator[Hypothesis]:
    """The account with each legal play that keeps it under the bound."""
    board, room = evidence.board(account), bound - account.cost
    for roll, misread in account.turn.roll_costs.items():
        for side in account.movers if misread < room else ():
            cost = dice_cost(account, side, roll, evidence)
            for misfit, after in closest_results(board, account.game.position, side, roll):
                if cost + misfit < room:
                    room = min(room, cost + misfit + costs.BEAM)
                    yield settled(
                        played(account, turn_of(account, side, roll, after, evidence), evidence, cost), evidence
                    )


def illegal_endings(account: Hypothesis, evidence: Evidence, bound: float) -> Iterator[Hypothesis]:
    """Likewise with what the board shows, never bent into the nearest legal play. Only dice that were seen convict."""
    roll, board, before = account.turn.roll, evidence.board(account), account.game.position
    paid = costs.ILLEGAL - costs.STILL_ILLEGAL if account.turn.illegal_board == evidence.snapshot.counts else 0.0
    if roll is None or account.cost + costs.ILLEGAL - paid >= bound:
        return
    for side in account.movers:
        cost = dice_cost(account, side, roll, evidence) - paid
        nearest = [after for _, after in closest_results(board, before, side, roll)[:NEAREST]]
        wrong = as_seen(board, before, [before, *nearest])
        wrong |= in_piles(before, side, nearest[0]) | in_piles(before, side, board.likeliest(nearest[0]))
        for after in sorted(wrong.difference(results(before, side, roll)[0])):
            oddness = misplay_cost(before, side, after, nearest)
            if oddness is None or account.cost + cost + oddness + board.cost(after) >= bound:
                continue
            turn = turn_of(account, side, roll, after, evidence)
            yield settled(_as_illegal(account, turn, nearest[0], oddness, evidence).plus(cost), evidence, oddness)


def _as_illegal(account: Hypothesis, turn: Turn, nearest: Position, oddness: float, evidence: Evidence) -> Hypothesis:
    """With the turn played, and a charge that is no stronger than what it rests on."""
    own = [entry for entry in account.game.entries[-4:] if isinstance(entry, Turn) and entry.side is turn.side][-1:]
    if any(Inference.TURN in last.inferred and last.legal and last.after != last.before for last in own):
        # The side's last play was a guess, and that is likelier to be wrong than this one.
        return played(account, replace(turn, doubts=(Doubt.MISSED,), inferred=(Inference.TURN,)), evidence, 0.0)
    # Scooping up the last checkers may only be the way that a player claims a game which is won.
    excused = turn.after.winner or oddness > costs.OUTLANDISH or _rests_on_a_misread(account, turn.after, nearest)
    lead = 0.0 if excused else blame_lead(account, evidence)
    turn = replace(turn, illegal=Illegal.STOOD, attempt=turn.after, doubts=turn.doubts if lead else (Doubt.LEGALITY,))
    return played(account.charged(account.misplay(turn.side, lead)), turn, evidence, 0.0)


def changed_late(account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """The last mover's checkers are still in view, and tell of another play than was thought."""
    game, board = account.game, evidence.board(account)
    last = game.last_turn
    if last is None or last.roll is None or last.by_hand:
        return
    own = board.likeliest(last.after, costs.HIDDEN).of(last.side)
    legal, index = results(last.before, last.side, last.roll)[0], game.entries.index(last)
    options = dict.fromkeys(sorted(legal, key=lambda after: math.dist(after.of(last.side), own))[:NEAREST], 0.0)
    stray = Position.seen_by(last.side, own, last.after.of(last.side.opponent))
    if stray not in legal and (oddness := misplay_cost(last.before, last.side, stray, legal)) is not None:
        options[stray] = oddness
    charge = account.misplay(last.side, index=index)
    for after, oddness in options.items():
        if after == last.after or after.winner:
            continue
        then = min(account.last_board.cost(after) if account.last_board else math.inf, costs.CHANGED_LATE)
        late = then == costs.CHANGED_LATE
        turn = replace(last, after=after, illegal=None, attempt=None, doubts=(Doubt.BOARD,) if late else ()).judged()
        entries = (*game.entries[:index], turn, *game.entries[index + 1 :])
        changed = replace(
            account.with_entries(entries, then + oddness - account.last_play_cost * (not late)),
            charges=tuple(each for each in account.charges if each != charge),
            unconfirmed=frozenset(each for each in account.unconfirmed if each[0] != index),
            misreads=tuple(each for each in account.misreads if each.held == (*pairs(after), each.held)[each.slot]),
            last_play_cost=then + oddness,
        )
        yield changed.charged(replace(charge, lead=0.0) if late else charge) if oddness else changed


def put_back(account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """A game that an illegal play had won goes on, with the last checkers back on the board."""
    last = account.game.last_turn
    if last and last.roll and last.illegal and last.after.winner and not last.by_hand:
        for _, after in closest_results(evidence.board(account), last.before, last.side, last.roll)[:NEAREST]:
            turn = replace(last, after=after, illegal=None, attempt=None, doubts=(Doubt.LEGALITY,))
            yield replace(
                account.with_entries((*account.game.entries[:-1], turn)), misreads=(), unconfirmed=frozenset()
            )


def turn_of(account: Hypothesis, side: Side, roll: Roll, after: Position, evidence: Evidence) -> Turn:
    """The open turn as the record would hold it, with the doubts that no rival account is needed for."""
    dice, board, before = account.turn, evidence.board(account), account.game.position
    misread, blind = dice.roll not in (None, roll), evidence.blind_s(account) >= costs.SECONDS_A_TURN
    doubts = {
        Doubt.BOARD: blind or uncountable(after) or _may_be_in_a_pile(account, after),
        Doubt.DICE: misread
        or (after == before and dice.roll == roll and dice.roll_costs[roll] > costs.UNSUPPORTED_ROLL),
        Doubt.LEGALITY: may_have_gone_off(board, before, side, after),
    }
    changes = zip(pairs(before), pairs(after), board.read, strict=False)
    inferred = {
        Inference.DICE: dice.roll_costs[roll] > costs.UNCERTAIN_ROLL,
        Inference.CHECKERS: any(old != new != read for old, new, read in changes),
    }
    return Turn(
        ended_at(account, evidence),
        side,
        roll,
        before,
        after,
        doubts=tuple(doubt for doubt, holds in doubts.items() if holds),
        inferred=tuple(inference for inference, holds in inferred.items() if holds),
        seen_roll=dice.roll if misread else None,
    )


def ended_at(account: Hypothesis, evidence: Evidence) -> float:
    """When the last checker moved or, if none did, when the dice fell."""
    earlier = [entry.t for entry in account.game.entries[-1:]] + [throw.born for throw in account.turn.throws[:1]]
    return max([evidence.snapshot.moved_at, *earlier])


def played(account: Hypothesis, turn: Turn, evidence: Evidence, cost: float) -> Hypothesis:
    """The account with its open turn ended, and the next one begun with whatever the opponent did too early."""
    old = account.turn
    if account.game.doubled:
        account = taken_unseen(account, evidence)
    if turn.after != turn.before and (charge := _invalid_roll(account, turn, evidence)):
        account = account.charged(charge)
        turn = turn if charge.lead >= costs.SURE else replace(turn, doubts=tuple(sorted({*turn.doubts, Doubt.DICE})))
    account = account.then(turn, cost=cost).with_turn(OpenTurn())
    if old.early_double is not None:
        return doubled_early(account, old.early_double)
    if old.early_throw:
        premature = Charge(Breach.PREMATURE_ROLL, turn.side.opponent, old.early_throw.born)
        counts = evidence.options.premature_roll_stands or premature not in account.charges
        return account.with_turn(OpenTurn((old.early_throw,), void=None if counts else Void.PREMATURE))
    return account


def settled(account: Hypothesis, evidence: Evidence, oddness: float = 0.0) -> Hypothesis:
    """The account just after a turn, charged for the board as that turn left it."""
    board, turn = evidence.board(account), account.game.last_turn
    assert turn is not None
    index, slots = account.game.entries.index(turn), zip(pairs(turn.before), pairs(turn.after), strict=True)
    unconfirmed = {
        (index, slot)
        for slot, ((old, new), cost) in enumerate(zip(slots, board.slot_costs(turn.after), strict=True))
        if cost >= costs.OVERRULED or (slot in board.hidden and old != new != board.read[slot])
    }
    account, cost = confirmed(account, board, turn.after), board.cost(turn.after) + oddness
    return replace(
        account,
        cost=account.cost + cost,
        unseen_before=evidence.unseen_s,
        misreads=board.misreads(turn.after, account.misreads),
        unconfirmed=account.unconfirmed | unconfirmed,
        last_board=board,
        last_play_cost=cost,
    )


def confirmed(account: Hypothesis, board: BoardEvidence, position: Position) -> Hypothesis:
    """Without the doubts about places that now show what the account has there."""
    if not account.unconfirmed:
        return account
    slots = zip(pairs(position), board.read, strict=False)
    agreed = {slot for slot, (held, read) in enumerate(slots) if min(max(held), FULL_ROW) <= max(read) <= max(held)}
    agreed -= board.hidden
    return replace(account, unconfirmed=frozenset(each for each in account.unconfirmed if each[1] not in agreed))


def blame_lead(account: Hypothesis, evidence: Evidence) -> float:
    """No lead over innocence is enough while the turn may have begun elsewhere, or with other dice."""
    turns = [entry for entry in account.game.entries[-4:] if isinstance(entry, Turn)][-2:]
    guessed = any(Doubt.MISSED in turn.doubts or (turn.unsure and turn.illegal is Illegal.STOOD) for turn in turns)
    muddled = account.turn.played_on or account.turn.early_throw is not None
    return 0.0 if guessed or muddled or evidence.blind_s(account) > 0 else math.inf


def _invalid_roll(account: Hypothesis, turn: Turn, evidence: Evidence) -> Charge | None:
    """Only tournament rules hold a player to the throw as it landed."""
    void = evidence.invalidity(account)
    if void in (None, Void.TIE) or not account.turn.throws or not evidence.options.strict_throws:
        return None
    throw = account.turn.throws[0]
    lead = -math.log(max(throw.reading.flat, 0.001)) if void is Void.COCKED else math.inf
    return Charge(Breach.INVALID_ROLL_PLAYED, turn.side, throw.born, lead=min(lead, blame_lead(account, evidence)))


def _rests_on_a_misread(account: Hypothesis, illegal: Position, legal: Position) -> bool:
    """Whether the two differ only in piles, or in a place whose count was never seen, so the record may be wrong."""
    slots = enumerate(zip(pairs(illegal), pairs(legal), strict=True))
    differing = {slot: max(*one, *other) for slot, (one, other) in slots if one != other}
    unseen = {each.slot for each in account.misreads if each.paid} | {slot for _, slot in account.unconfirmed}
    return min(differing.values()) > FULL_ROW or not unseen.isdisjoint(differing)


def _may_be_in_a_pile(account: Hypothesis, after: Position) -> bool:
    """Whether a checker that was doubtfully found to be borne off against the rules could still be on the board."""
    return any(
        isinstance(turn, Turn)
        and turn.illegal is Illegal.STOOD
        and Doubt.LEGALITY in turn.doubts
        and _bore_off_too_many(turn)
        and max(after.of(turn.side)) >= FULL_ROW
        for turn in account.game.entries
    )


def _bore_off_too_many(turn: Turn) -> bool:
    legal = results(turn.before, turn.side, turn.roll)[0] if turn.roll else [turn.before]
    return turn.after.at(turn.side, OFF) > max(after.at(turn.side, OFF) for after in legal)
