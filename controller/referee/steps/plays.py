"""The steps that end a turn, and with it perhaps the game."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low as median

from controller.match import orders
from controller.match.events import Breach, Void
from controller.match.turns import CubeCall, Doubt, Illegal, Inference, Outcome, Turn
from controller.referee.model.account import Account, Ended, Playing, Stage, State
from controller.referee.model.chances import Answer
from controller.referee.model.misreading import Terms
from controller.referee.model.moment import Moment, face_questions
from controller.referee.model.timeline import Charge
from controller.referee.steps.fitting_plays import (
    USUAL_CHOICE,
    bearing_off,
    choice,
    fitting,
)
from controller.referee.steps.handling import fidgets, prices, set_adrift
from controller.referee.steps.pauses import FOLLOWED, NO_DICE, attempts, in_view, is_lifted, mover, occasion_of, staked
from controller.referee.steps.proof import charged
from controller.referee.steps.questions import fate, invalidity, seen_roll, standing, stands, what_next
from controller.referee.stills.cube import CubeRest
from controller.referee.stills.cutting import End, Rest
from controller.referee.stills.dice import Throw, are_one_throw
from controller.rules import Cube, CubeAction, Ending, Position, Side, win_kind
from vision.observation import BAR_PLACE

NOT_YET = 3.0
"""Ranks an account behind an equal one for as long as the players have done nothing to confirm it."""
PLAINLY_COCKED = 0.1
"""The chance of lying flat below which playing a die is held against a player."""
TRIED_TURNS = 3
"""The turns that players try after a drop. Each one more speaks for a game that goes on."""
_NEXT_MOVES = Throw | CubeRest | End | orders.Double | orders.Resign | orders.SetDice


def press(account: Account, moment: Moment) -> Iterator[Account]:
    """The mover presses the turn button."""
    side, turn = mover(account.state)
    order = moment.still.cue
    assert isinstance(order, orders.EndTurn)
    if order.side in (None, side):
        account = moment.pay(account, *[("button", "stray")] * account.state.adrift)  # Nobody ends a turn in a sweep.
        yield account.but(turn=turn._replace(ended=Ended.WRONG if turn.ended is Ended.WRONG else Ended.PRESSED))
    else:
        yield moment.pay(account, ("button", "stray"))


def end_turn(account: Account, moment: Moment) -> Iterator[Account]:
    """The turn is over: with a legal play, or with an illegal one that something has followed."""
    state, still = account.state, moment.still
    side, turn = mover(state)
    going_on = still.blind or state.is_free(side.opponent)
    hurried = going_on or moment.has_moved(account, side.opponent) or _was_hit(moment, side)
    followed = hurried or isinstance(still.cue, _NEXT_MOVES)
    declared = turn.ended is not Ended.NO or is_lifted(turn, moment) or state.ahead is not None
    if not (followed or (in_view(moment) if declared else still.rest is Rest.SETTLED)):
        return
    if account.cost + owing_for_play(account, moment) + NOT_YET * (not (followed or declared)) > moment.limit:
        return
    occasion = FOLLOWED if followed or not declared else occasion_of(account, moment) or "resumed"
    terms = Terms(played=True, blots_go=hurried, just_begun=hurried and not going_on)
    fit = moment.fit(state, side, terms)
    account = moment.pay(account, (*what_next(account, moment), "played"))
    legal = moment.pay(account, *stands(occasion, "over"), *fate(turn, "put right"))
    for roll, after, others in fitting(legal, moment, turn, fit, whole=True, hasty=not (followed or declared)):
        if followed or not any(each.unseen for each in fit.fits(after.of(side))):
            rolled = staked(legal, moment, roll, chosen=bool(turn.attempt))
            yield _closed(rolled._replace(cost=rolled.cost - others), moment, after, terms, undeclared=not declared)
    mends_dice = isinstance(still.cue, orders.SetDice) and still.cue.side is not side.opponent
    if mends_dice or not (followed or moment.options.discreet):
        return
    for wrong in (account, *(attempts(account, moment, FOLLOWED, terms) if not turn.attempt else ())):
        attempt = mover(wrong.state)[1].attempt
        if attempt and attempt.position and (followed or attempt.position.winner):
            wrong = moment.pay(wrong, *fate(mover(wrong.state)[1], "stood"))
            yield _closed(wrong, moment, attempt.position, terms, undeclared=not declared)


def _was_hit(moment: Moment, side: Side) -> bool:
    """True if another of the side's checkers has just come to the bar."""
    still, colour = moment.still, side is Side.DARK
    return still.board.counts[BAR_PLACE][colour] > still.before[BAR_PLACE][colour]


def owing_for_play(account: Account, moment: Moment) -> float:
    """What the turn in hand has yet to pay for its roll and its play, about."""
    turn = mover(account.state)[1]
    roll, cost = next(iter(moment.rolls(turn).items()))
    cost += fidgets(account, roll if turn.known else None)
    if turn.attempt:
        return cost + moment.costs.of(fate(turn, "put right"))
    return cost + (choice(account.state, roll) if turn.known else USUAL_CHOICE)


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


def game_over(account: Account, moment: Moment, outcome: Outcome) -> Account:
    """The account with the game's result, waiting for the next game."""
    match = account.link.match
    # At a table, players whose cube is not seen can say what it does. In a recording nobody can.
    if (
        moment.options.play_on
        and (moment.still.cube is None or (moment.still.cube_away and outcome.ending is Ending.BEAR_OFF))
        and match.terms.cube
        and not match.crawford
        and match.terms.length != 1
    ):
        outcome = replace(outcome, unsure=True)
    account = (account if account.state.adrift else set_adrift(account, moment)).told(outcome)
    start, seating = account.link.match.terms.start, account.state.seating
    return account._replace(state=State(Stage.BETWEEN_GAMES, start, None, Cube(), seating, adrift=True))


def _closed(account: Account, moment: Moment, after: Position, terms: Terms, *, undeclared: bool) -> Account:
    state = account.state
    side, turn = mover(state)
    entry, ahead = _entry(account, moment, after, terms), state.ahead
    account = moment.read(
        account._replace(cost=account.cost + fidgets(account, turn.roll)), side, after.of(side), terms
    )
    account = moment.pay(_blots_paid(account, moment, after), *bearing_off(entry))
    account = moment.note(account, lambda: (*_faces(turn), ("standing", "roller", standing(state.position, side))))
    if turn.unseen and not turn.dice:
        account = moment.note(account, lambda: [(NO_DICE, "over")])
    void = (
        invalidity(account, turn, moment.options) if moment.options.strict_throws and after != state.position else None
    )
    if void and (void is not Void.COCKED or min(die.die.flat for die in turn.dice) < PLAINLY_COCKED):
        plain = are_one_throw(turn.thrown) and not entry.doubts
        account = charged(account, moment, Charge(Breach.INVALID_ROLL_PLAYED, side, state.position, provable=plain))
    account = account.told(entry)._replace(
        handled=0,
        owed=account.owed if state.is_free(side.opponent) else prices(account, moment)[side is Side.LIGHT],
        last_dice=(side, turn.dice) if turn.dice or turn.unseen else account.last_dice,
        unseen=account.unseen | {side} if turn.unseen and not turn.dice else account.unseen - {side},
    )
    if state.what_if:
        another = "what if", str(min(state.what_if, TRIED_TURNS + 1)), "another turn"
        account = moment.pay(account, another, extra=NOT_YET * (state.what_if > TRIED_TURNS))
        account = account.but(what_if=state.what_if + 1)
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
        breach = Breach.PREMATURE_ROLL if ahead.throw else Breach.PREMATURE_DOUBLE
        account = charged(account, moment, Charge(breach, side.opponent, after))
    if ahead.throw is None:
        return account.told(CubeCall(moment.still.t, side.opponent, CubeAction.DOUBLE)).but(stage=Stage.DOUBLED)
    return (
        account
        if ahead.early and not moment.options.premature_roll_stands
        else account.but(stage=Stage.PLAYING, turn=ahead.throw)
    )


def _blots_paid(account: Account, moment: Moment, after: Position) -> Account:
    """The account once it has paid for each blot that went during the turn, and that the play did not hit.

    The opponent may be moving by now, so it is the last still that counts. A hit may have come since.
    """
    if not (account.blots_unpaid and moment.last):
        return account
    side = mover(account.state)[0].opponent
    seen = moment.last.fit(account.state, side).row.counts
    between = map(median, zip(account.state.position.of(side), after.of(side), seen, strict=True))
    return moment.last.read(account._replace(blots_unpaid=False), side, tuple(between))


def _entry(account: Account, moment: Moment, after: Position, terms: Terms) -> Turn:
    state = account.state
    side, turn = mover(state)
    attempt, seen = turn.attempt.position if turn.attempt else None, None if turn.by_hand else seen_roll(turn.dice)
    illegal = None if attempt is None else Illegal.STOOD if attempt == after else Illegal.CORRECTED
    overruled = seen if seen != turn.roll else None
    missed = turn.unseen and not turn.dice and (moment.still.blind or not account.unseen)
    fits = moment.fit(state, side, terms).fits(after.of(side))
    inferred = {
        Inference.DICE: len(turn.dice) < 2 and (turn.unseen or bool(turn.dice)) and not turn.by_hand,
        Inference.CHECKERS: any(fit.unseen or fit.onset for fit in fits),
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
