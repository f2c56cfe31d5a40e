"""The steps of a turn that is being played: its pauses, illegal plays, and its end."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from controller.match import orders
from controller.match.events import Breach, Void
from controller.match.turns import CubeCall, Doubt, Illegal, Inference, Outcome, Turn
from controller.referee.model.account import Account, Ended, Playing, Stage, State
from controller.referee.model.chances import Answer
from controller.referee.model.misreading import HELD, MOVING, RowFit, Terms
from controller.referee.model.moment import Moment, face_questions
from controller.referee.model.timeline import Charge
from controller.referee.steps.fitting_plays import (
    LIKELY_ROLL,
    UNFINISHED,
    USUAL_CHOICE,
    choice,
    endings,
    fitting,
    misplays,
    ranked,
)
from controller.referee.steps.handling import set_adrift
from controller.referee.steps.questions import follows_unseen, invalidity, is_opening, seen_roll, what_next
from controller.referee.stills.cube import CubeRest
from controller.referee.stills.cutting import End, Reach, Rest
from controller.referee.stills.dice import Throw, are_lifted
from controller.rules import CHECKERS, Cube, CubeAction, Ending, Position, Reason, Roll, Side, win_kind
from controller.rules.position import HOME

NOT_YET = 3.0
"""Ranks an account behind an equal one for as long as the players have done nothing to confirm it."""
FOLLOWED = "followed"
"""The occasion on which a play is judged because something else has begun."""
PLAINLY_COCKED = 0.1
"""The chance of lying flat below which playing a die is held against a player."""
FAINT = 1.5
"""Places in view that cost less than this do not speak against a play."""
_NEXT_MOVES = Throw | CubeRest | End | orders.Double | orders.Resign | orders.SetDice


def mover(state: State) -> tuple[Side, Playing]:
    assert state.side is not None and state.turn is not None
    return state.side, state.turn


def stand(account: Account, moment: Moment) -> Iterator[Account]:
    """The turn goes on. If the board has come to a pause, the account says what stands on it."""
    occasion, ahead = _occasion(account, moment), account.state.ahead
    side, turn = mover(account.state)
    if turn.ended is Ended.WHOLE and moment.still.changes[side is Side.DARK]:
        account = moment.pay(account, ("ended whole", "played on")).but(turn=turn._replace(ended=Ended.GOES_ON))
    if ahead and ahead.hidden and not may_be_hidden(account, moment):
        return
    in_full_view = moment.still.rest >= Rest.SETTLED and not moment.still.board.hidden
    if moment.options.discreet and in_full_view and turn.dice and not any(moment.fit(account.state, side).row.counts):
        return  # The game is over, legally or not. To wait for either would tell the players which.
    if ahead and ahead.early and in_full_view and shows_whole_play(account, moment):
        return
    yield from paused(account, moment, occasion) if occasion and not may_be_hidden(account, moment) else (account,)


def may_be_hidden(account: Account, moment: Moment) -> bool:
    """True if a whole play fits about as well as anything, but rests on places that cannot be seen."""
    side, turn = mover(account.state)
    if not moment.still.board.hidden or not (turn.dice or turn.roll):
        return False
    fit, roll = moment.fit(account.state, side, Terms(played=True)), next(iter(moment.rolls(turn)))
    plays = [
        fit.fits(after.of(side)) for _, after in moment.once(ranked, account.state.position, side, roll, True, fit)
    ]
    seen = [sum(each.cost for each in fits if not each.unseen) for fits in plays]
    return any(each.unseen for each in plays[seen.index(min(seen))]) and min(seen) < FAINT


def shows_whole_play(account: Account, moment: Moment) -> bool:
    side, turn = mover(account.state)
    fit, roll = moment.fit(account.state, side), next(iter(moment.rolls(turn)))
    return any(not fit.strays(after.of(side)) for after in endings(account.state.position, side, roll))


def wait_for_throw(account: Account, moment: Moment) -> Iterator[Account]:
    """Nothing happens between turns. A pause on a play that was not declared over counts among the table's habits."""
    occasion = _pause(moment) if account.state.undeclared else None
    yield moment.note(account, lambda: [("stands", occasion, "whole")]) if occasion else account


def press(account: Account, moment: Moment) -> Iterator[Account]:
    """The mover presses the turn button."""
    side, turn = mover(account.state)
    order = moment.still.cue
    assert isinstance(order, orders.EndTurn)
    if order.side in (None, side):
        yield account.but(turn=turn._replace(ended=Ended.WRONG if turn.ended is Ended.WRONG else Ended.PRESSED))
    else:
        yield moment.pay(account, ("button", "stray"))


def end_turn(account: Account, moment: Moment) -> Iterator[Account]:
    """The turn is over: with a legal play, or with an illegal one that something has followed."""
    state, still = account.state, moment.still
    side, turn = mover(state)
    hurried = still.blind or state.is_free(side.opponent) or moment.has_moved(account, side.opponent)
    followed = hurried or isinstance(still.cue, _NEXT_MOVES)
    declared = turn.ended is not Ended.NO or _is_lifted(turn, moment) or state.ahead is not None
    if not (followed or (_in_view(moment) if declared else still.rest is Rest.SETTLED)):
        return
    if account.cost + owing_for_play(account, moment) + NOT_YET * (not (followed or declared)) > moment.limit:
        return
    occasion = FOLLOWED if followed or not declared else _occasion(account, moment) or "resumed"
    terms, over = Terms(played=True, blots_go=hurried), ("stands", occasion, "over")
    fit = moment.fit(state, side, terms)
    account = moment.pay(account, (*what_next(account, moment), "played"))
    legal = moment.pay(account, over, *[("illegal play", "put right")] * bool(turn.attempt))
    for _, roll, after in fitting(legal, moment, turn, fit, whole=True, hasty=not (followed or declared)):
        if followed or not any(each.unseen for each in fit.fits(after.of(side))):
            staked = _staked(legal, moment, roll, chosen=bool(turn.attempt))
            yield _closed(
                _danced(staked, moment, turn) if after == state.position else staked,
                moment,
                after,
                terms,
                undeclared=not declared,
            )
    if not (followed or moment.options.discreet):
        return
    for wrong in (account, *(_attempts(account, moment, FOLLOWED, terms) if not turn.attempt else ())):
        attempt = mover(wrong.state)[1].attempt
        if attempt and attempt.position and (followed or attempt.position.winner):
            wrong = moment.pay(wrong, *[("illegal play", "stood")] * bool(turn.attempt))
            yield _closed(wrong, moment, attempt.position, terms, undeclared=not declared)


def owing_for_play(account: Account, moment: Moment) -> float:
    """What the turn in hand has yet to pay for its roll and its play, about."""
    turn = mover(account.state)[1]
    roll, cost = next(iter(moment.rolls(turn).items()))
    chosen = 0.0 if turn.attempt else choice(account.state, roll) if turn.roll or len(turn.dice) == 2 else USUAL_CHOICE
    return cost + chosen


def pass_over(account: Account, moment: Moment) -> Iterator[Account]:
    """A player who is closed out does not throw."""
    state, side = account.state, account.state.side
    if side and state.position.closed_out(side) and (moment.still.cue or moment.has_moved(account, side.opponent)):
        turn = Turn(moment.still.t, side, None, state.position, state.position)
        yield (
            moment.pay(account, (*what_next(account, moment), "pass"))
            .told(turn)
            .but(side=side.opponent, undeclared=True)
        )


def paused(account: Account, moment: Moment, occasion: str) -> Iterator[Account]:
    """Each way in which the turn can go on from a board that has been left standing."""
    state = account.state
    side, turn = mover(state)
    declared, terms = occasion in ("lifted", "pressed", "left"), MOVING
    fit = moment.fit(state, side, terms)
    going_on = turn._replace(judged=fit.row.counts, ended=_ended(turn, occasion))
    if not (turn.dice or turn.roll):
        yield moment.pay(account.but(turn=going_on), *[("stands", occasion, "untouched")] * declared)
        return
    if turn.attempt and turn.attempt.position and not fit.strays(turn.attempt.position.of(side)):
        yield account.but(turn=going_on._replace(ended=Ended.WRONG) if declared else going_on)
        return
    likeliest, done = next(iter(moment.rolls(turn))), set[tuple[Roll, str]]()
    untouched = not fit.strays(state.position.of(side))
    stages = [(0.0, likeliest, state.position)] if untouched else fitting(account, moment, turn, fit, whole=False)
    for _, roll, position in stages:
        answers = [answer for each in fit.fits(position.of(side)) for answer in each.answers]
        if position in endings(state.position, side, roll):
            look = "won" if position.winner else "whole"
        else:
            look = "untouched" if position == state.position else "part"
        if HELD in answers:
            look = "in the tray" if fit.row.off == CHECKERS - sum(fit.row.counts) else "held"
        if (roll, look) in done or (roll != likeliest and (likeliest, look) in done and not answers):
            continue
        done.add((roll, look))
        binds = (look == "part" or HELD in answers) and moment.options.lifting_ends_turn
        ended = (
            Ended.LIFTED
            if occasion == "lifted" and binds
            else Ended.WHOLE
            if declared and look in ("whole", "won")
            else going_on.ended
        )
        stays = account.but(turn=going_on._replace(ended=ended))
        stays = moment.read(
            stays if roll == likeliest else _staked(stays, moment, roll), side, position.of(side), terms
        )
        if declared:  # The blots that it hit must be on the bar by now.
            stays = stays._replace(cost=stays.cost + moment.fit(state, side.opponent).cost(position.of(side.opponent)))
        yield moment.pay(
            stays,
            ("stands", occasion, look),
            *[("in the hand", "no more")] * (HELD in answers),
            extra=-_least(moment, occasion),
        )
    if not untouched or occasion == "pressed":
        yield from _attempts(account.but(turn=going_on), moment, occasion, Terms(played=True))


def game_over(account: Account, moment: Moment, outcome: Outcome) -> Account:
    """The account with the game's result, waiting for the next game."""
    match = account.link.match
    # At a table, players whose cube is not seen can say what it does. In a recording nobody can.
    if (
        moment.options.play_on
        and moment.still.cube is None
        and match.terms.cube
        and not match.crawford
        and match.terms.length != 1
    ):
        outcome = replace(outcome, unsure=True)
    account = (account if account.state.adrift else set_adrift(account, moment)).told(outcome)
    start, seating = account.link.match.terms.start, account.state.seating
    return account._replace(state=State(Stage.BETWEEN_GAMES, start, None, Cube(), seating, adrift=True))


def _least(moment: Moment, occasion: str) -> float:
    """A pause that no declaration made is no evidence for a rival that has no turn in hand."""
    return (
        min(moment.costs["stands", occasion, look] for look in ("untouched", "whole"))
        if occasion.startswith(("waited", "reach"))
        else 0.0
    )


def _attempts(account: Account, moment: Moment, occasion: str, terms: Terms) -> Iterator[Account]:
    """The board as an illegal play. Until the turn is declared over, what may be work in progress is none."""
    state = account.state
    side, turn = mover(state)
    rolls, fit = moment.rolls(turn), moment.fit(state, side, terms)
    least, waiting = next(iter(rolls.values())), occasion in ("waited", "resumed")
    cheapest = min(moment.costs["stands", occasion, look] for look in ("wrong", UNFINISHED))
    if not (turn.dice or turn.roll) or account.cost + least + cheapest + 1 > moment.limit:
        return
    for roll in (roll for roll, cost in rolls.items() if cost <= least + LIKELY_ROLL):
        for after, kind, cost in moment.once(
            misplays, state.position, side, roll, fit, moment.fit(state, side.opponent)
        ):
            if (kind == UNFINISHED and (waiting or occasion == "lifted")) or (
                kind == Reason.BLOT_NOT_ON_BAR and waiting
            ):
                continue
            declared = occasion in ("lifted", "pressed", "left") or turn.ended is Ended.WRONG
            plain = _is_plain(state, roll, after, fit)
            charge = Charge(Breach.MISPLAY, side, state.position, after, announced=occasion == "waited", provable=plain)
            wrong = _staked(account, moment, roll, chosen=bool(turn.attempt))
            wrong = wrong.but(
                turn=mover(wrong.state)[1]._replace(attempt=charge, ended=Ended.WRONG if declared else turn.ended)
            )
            answers: list[Answer] = (
                [("stands", occasion, "wrong"), ("fault", kind)] if kind != UNFINISHED else [("stands", occasion, kind)]
            )
            wrong = moment.pay(wrong, *answers, extra=cost - _least(moment, occasion)).told(charge)
            yield wrong if occasion == FOLLOWED else moment.read(wrong, side, after.of(side), terms)


def _is_plain(state: State, roll: Roll, after: Position, fit: RowFit) -> bool:
    """True unless the illegal play may be a legal one with a checker uncounted, or knocked once it was over."""
    side, turn = mover(state)
    own, legal = after.of(side), [each.of(side) for each in endings(state.position, side, roll)]
    if own in legal:
        return True
    may_be_in_hand = any(own[HOME:]) and sum(own) < min(map(sum, legal))
    return not (may_be_in_hand or turn.judged in legal or any(fit.may_confuse(own, each) for each in legal))


def _staked(account: Account, moment: Moment, roll: Roll, *, chosen: bool = True) -> Account:
    """The account after it has paid for the roll being this one, and unless `chosen` for one of its plays."""
    turn = mover(account.state)[1]
    extra = moment.rolls(turn)[roll] + (0.0 if chosen else choice(account.state, roll))
    answers = [("opening roll", "doubles" if roll.is_double else "plain")] * (is_opening(account) and not turn.roll)
    return moment.pay(account.but(turn=turn._replace(roll=roll)), *answers, extra=extra)


def _danced(account: Account, moment: Moment, turn: Playing) -> Account:
    """A dance is as likely as all the rolls that cannot be played, and not only as the one that is written down."""
    position, side = account.state.position, mover(account.state)[0]
    dancing = (cost for roll, cost in moment.rolls(turn).items() if endings(position, side, roll) == (position,))
    chances = [math.exp(-cost) for cost in dancing]
    return account._replace(cost=account.cost - math.log(sum(chances) / max(chances)))


def _closed(account: Account, moment: Moment, after: Position, terms: Terms, *, undeclared: bool) -> Account:
    state = account.state
    side, turn = mover(state)
    entry, ahead = _entry(account, moment, after, terms), state.ahead
    account = moment.read(account, side, after.of(side), terms)
    account = moment.note(account, lambda: _faces(turn))
    void = (
        invalidity(account, turn, moment.options) if moment.options.strict_throws and after != state.position else None
    )
    if void and (void is not Void.COCKED or min(die.die.flat for die in turn.dice) < PLAINLY_COCKED):
        account = account.told(Charge(Breach.INVALID_ROLL_PLAYED, side, state.position))
    account = account.told(entry)._replace(
        handled=0, last_dice=(side, turn.dice) if turn.dice or turn.unseen else account.last_dice
    )
    if state.what_if:
        account = moment.pay(account, ("what if", str(min(state.what_if, 4)), "another turn")).but(
            what_if=state.what_if + 1
        )
    account = account.but(
        stage=Stage.TO_ROLL, position=after, side=side.opponent, turn=None, ahead=None, undeclared=undeclared
    )
    if after.winner:
        return game_over(
            account,
            moment,
            Outcome(after.winner, account.link.match.points(win_kind(after, after.winner)), Ending.BEAR_OFF),
        )
    if ahead is None:
        return account
    if ahead.early:
        account = account.told(
            Charge(Breach.PREMATURE_ROLL if ahead.throw else Breach.PREMATURE_DOUBLE, side.opponent, after)
        )
    if ahead.throw is None:
        return account.told(CubeCall(moment.still.t, side.opponent, CubeAction.DOUBLE)).but(stage=Stage.DOUBLED)
    return (
        account
        if ahead.early and not moment.options.premature_roll_stands
        else account.but(stage=Stage.PLAYING, turn=ahead.throw)
    )


def _entry(account: Account, moment: Moment, after: Position, terms: Terms) -> Turn:
    state = account.state
    side, turn = mover(state)
    attempt, seen = turn.attempt.position if turn.attempt else None, None if turn.by_hand else seen_roll(turn.dice)
    illegal = None if attempt is None else Illegal.STOOD if attempt == after else Illegal.CORRECTED
    overruled = seen if seen != turn.roll else None
    missed = turn.unseen and not turn.dice and (moment.still.blind or not follows_unseen(account))
    fits = moment.fit(state, side, terms).fits(after.of(side))
    inferred = {
        Inference.DICE: len(turn.dice) < 2 and (turn.unseen or bool(turn.dice)) and not turn.by_hand,
        Inference.CHECKERS: any(fit.unseen or (fit.misreading and not fit.misreading.age) for fit in fits),
        Inference.TURN: missed,
    }
    doubts = (Doubt.DICE,) if overruled else (Doubt.MISSED,) if missed else ()
    return Turn(
        moment.still.t,
        side,
        turn.roll,
        state.position,
        after,
        illegal,
        attempt,
        doubts,
        tuple(filter(inferred.get, inferred)),
        overruled,
    )


def _faces(turn: Playing) -> Iterator[Answer]:
    """Which face of each die was up, by the chance that vision gave it."""
    assert turn.roll is not None
    orders_ = (turn.roll.high, turn.roll.low), (turn.roll.low, turn.roll.high)
    up = max(orders_, key=lambda faces: sum(die.faces[face - 1] for die, face in zip(turn.dice, faces, strict=False)))
    for die, true in zip(turn.dice, up, strict=False):
        for face, question in enumerate(face_questions(die), 1):
            yield (*question, "up" if face == true else "not up")


def _is_lifted(turn: Playing, moment: Moment) -> bool:
    return not moment.options.clocked and are_lifted(turn.lying)


def _in_view(moment: Moment) -> bool:
    return moment.still.rest >= Rest.SETTLED or not moment.still.board.hidden


def _occasion(account: Account, moment: Moment) -> str | None:
    """Why the board is to be judged now, if it is."""
    still = moment.still
    side, turn = mover(account.state)
    if account.state.ahead or not _in_view(moment):
        return None
    if turn.ended is Ended.PRESSED:
        return "pressed"
    if turn.ended is Ended.NO and _is_lifted(turn, moment):
        return "lifted"
    if turn.ended is Ended.LIFTED and still.rest >= Rest.PAUSED and not still.board.hidden:
        return "left"
    if (pause := _pause(moment)) == "waited" and moment.fit(account.state, side).row.counts == turn.judged:
        return None
    return pause if turn.ended is Ended.NO else "resumed" if pause == "waited" else None


def _pause(moment: Moment) -> str | None:
    still, options = moment.still, moment.options
    if isinstance(still.cue, Reach) and options.lifting_ends_turn and not options.clocked:
        return "reach left" if still.cue.on_left else "reach right"
    return "waited" if still.rest is Rest.STANDING else None


def _ended(turn: Playing, occasion: str) -> Ended:
    return Ended.GOES_ON if occasion in ("lifted", "pressed", "left") else turn.ended
