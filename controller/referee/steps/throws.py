"""What dice that come to rest can be: a roll, the same roll moved, a throw that replaces it, or nothing at all."""

from __future__ import annotations

import math
from collections.abc import Iterator

from controller.match import orders
from controller.match.events import Breach, Void
from controller.referee.model.account import Account, Ahead, Ended, Playing, Stage
from controller.referee.model.chances import Answer
from controller.referee.model.moment import Moment, RollCosts
from controller.referee.model.timeline import Charge, Tie
from controller.referee.steps.pauses import FOLLOWED, may_be_hidden, mover, paused, shows_play
from controller.referee.steps.proof import charged
from controller.referee.steps.questions import fate, invalidity, is_opening, on_right, what_next
from controller.referee.stills.cutting import End, Reach
from controller.referee.stills.dice import Throw, look_alike
from controller.rules import Side, may_be_blocked
from vision.profile import SEATINGS

OWN_DICE = 1.5
"""Where it costs this much for both players' dice to look alike, their colour shows who threw."""


def throw(account: Account, moment: Moment) -> Iterator[Account]:
    """The player on roll throws."""
    dice = _cue(moment).dice
    for side in _rollers(account):
        yield _landed(account, moment, "throw", side).but(
            stage=Stage.PLAYING, side=side, turn=Playing.of(dice), undeclared=False
        )


def unseen_throw(account: Account, moment: Moment) -> Iterator[Account]:
    """The player on roll has thrown where the camera did not see it. Only moved checkers, or a dance, show that."""
    state, cue = account.state, moment.still.cue
    for side in _rollers(account):
        may_dance = may_be_blocked(state.position, side) and (
            (cue is not None and not isinstance(cue, Reach | End)) or moment.has_moved(account, side.opponent)
        )
        if may_dance or moment.has_moved(account, side):
            yield moment.pay(
                account._replace(state=state.forgetting(side), handled=moment.still.changes[side is Side.DARK]),
                (*what_next(account, moment), "unseen"),
            ).but(stage=Stage.PLAYING, side=side, turn=Playing(unseen=True), undeclared=False)


def stray(account: Account, moment: Moment) -> Iterator[Account]:
    """The dice are no part of the game: toyed with, or not dice at all."""
    dice = _cue(moment).dice
    step = "stray pair" if len(dice) == 2 and all(die.plain for die in dice) else "stray"
    yield moment.pay(account, (*what_next(account, moment), step), *landing(account, moment, "stray", None))


def put_back(account: Account, moment: Moment) -> Iterator[Account]:
    """The dice are the last turn's, pushed aside or put down again."""
    side, last = account.last_dice
    if last and not all(die in _cue(moment).others for die in last):
        yield _landed(account, moment, "put back", side, extra=_disagreement(moment, moment.rolls_shown(last)))


def out_of_turn(account: Account, moment: Moment) -> Iterator[Account]:
    """Whoever has just played throws again."""
    if (side := account.state.side) and len(_cue(moment).dice) == 2 and account.last_dice[0] is side.opponent:
        own_dice = moment.costs["colour", "other player", "alike"] > OWN_DICE
        may_have_danced = may_be_blocked(account.state.position, side) or account.link.quiet > 0
        provable = own_dice and not may_have_danced
        charge = Charge(Breach.ROLL_OUT_OF_TURN, side.opponent, _cue(moment).dice, provable=provable)
        yield charged(_landed(account, moment, "out of turn", side.opponent), moment, charge)


def before_answer(account: Account, moment: Moment) -> Iterator[Account]:
    """The doubler throws before the double is answered. The roll waits."""
    state, dice = account.state, _cue(moment).dice
    if state.turn is None and len(dice) == 2:
        charge = Charge(Breach.ROLL_BEFORE_ANSWER, state.side, state.position)
        yield charged(_landed(account, moment, "throw", state.side), moment, charge).but(turn=Playing.of(dice))


def moved_dice(account: Account, moment: Moment) -> Iterator[Account]:
    """The dice are the turn's own: found late, slid aside or put back."""
    (side, turn), cue = mover(account.state), _cue(moment)
    staying = tuple(die for die in turn.lying if die in cue.others)
    if len(staying) + len(cue.dice) > 2:
        return
    lying = (*staying, *cue.dice)
    ended = Ended.NO if turn.ended in (Ended.LIFTED, Ended.WHOLE, Ended.GOES_ON) else turn.ended
    account = moment.pay(account, *[("ended whole", "dice back")] * (turn.ended is Ended.WHOLE))
    if len(turn.dice) + len(cue.dice) <= 2 and not turn.roll:
        joined = turn._replace(dice=(*turn.dice, *cue.dice), lying=lying, thrown=(*turn.thrown, *cue.dice), ended=ended)
        yield _landed(account, moment, "found", side).but(turn=joined)
    if turn.dice or turn.roll:
        clearer = max(turn.dice, lying, key=lambda dice: (len(dice), math.prod(max(die.faces) for die in dice)))
        account = _landed(
            account, moment, "moved" if turn.dice else "found", side, extra=_disagreement(moment, moment.rolls(turn))
        )
        yield account.but(turn=turn._replace(dice=clearer, lying=lying, ended=ended))


def throw_again(account: Account, moment: Moment) -> Iterator[Account]:
    """The last throw does not count, and gives way to this one: both dice, or only the one that is gone."""
    state, cue = account.state, _cue(moment)
    side, turn = mover(state)
    if not (turn.dice or turn.roll) or turn.attempt or state.ahead:
        return
    untouched = moment.read(account, side, state.position.of(side))
    staying = tuple(die for die in turn.lying if die in cue.others)
    if len(staying) == len(cue.dice) == 1 and len(turn.lying) == 2:
        yield _landed(untouched, moment, "one thrown again", side).but(turn=Playing.of((*staying, *cue.dice)))
    for kept in staying if len(staying) == 2 and len(cue.dice) == 1 and not turn.roll else ():
        yield _landed(account, moment, "one was no die", side).but(turn=Playing.of((kept, *cue.dice)))
    if len(staying) + len(cue.dice) <= 2:
        tied = [Tie()] * (invalidity(account, turn, moment.options) is Void.TIE)
        for roller in Side if is_opening(account) else (side,):
            yield (
                _landed(untouched, moment, "thrown again", roller)
                .told(*tied)
                .but(side=roller, turn=Playing.of(cue.dice))
            )


def unseen_throw_again(account: Account, moment: Moment) -> Iterator[Account]:
    """The last throw does not count, and the next was not seen."""
    side, turn = mover(account.state)
    first_move = 0 < account.handled <= moment.still.changes[side is Side.DARK]
    if (
        first_move
        and turn.dice
        and not turn.roll
        and not account.state.ahead
        and any(die.missing for die in turn.lying)
    ):
        answers = (*what_next(account, moment), "thrown again"), (Stage.TO_ROLL.value, "in play", "unseen")
        yield moment.pay(account, *answers).but(turn=Playing(unseen=True))


def throw_ahead(account: Account, moment: Moment) -> Iterator[Account]:
    """The opponent throws while the play is unfinished, or while its end cannot be seen."""
    cue, (side, turn) = _cue(moment), mover(account.state)
    if len(cue.dice) == 2 and not account.state.ahead:
        theirs = all(die in cue.others for die in turn.lying) or not any(
            look_alike(cue.dice[0], die) for die in turn.dice
        )
        for waiting, ahead in waiting_for_mover(account, moment):
            landed = moment.pay(waiting, *landing(account, moment, "throw", side.opponent))
            yield landed.but(ahead=ahead._replace(throw=Playing.of(cue.dice), early=ahead.early and theirs))


def waiting_for_mover(account: Account, moment: Moment) -> Iterator[tuple[Account, Ahead]]:
    """The accounts in which the turn goes on though the opponent has acted, each with why it does."""
    turn = mover(account.state)[1]
    if may_be_hidden(account, moment):
        yield account, Ahead(None, hidden=True)
    elif turn.dice or turn.roll:
        for each in paused(account, moment, FOLLOWED):
            late = fate(mover(each.state)[1], "put right late")
            if late or not shows_play(account, moment):
                yield moment.pay(each, *late), Ahead(None, early=not late)


def set_dice(account: Account, moment: Moment) -> Iterator[Account]:
    """A person gives the roll."""
    state, link = account.state, account.link
    order = moment.still.cue
    assert isinstance(order, orders.SetDice)
    turn = state.turn or Playing()
    while link.parent and isinstance(link.fact, Charge) and link.fact.breach is Breach.MISPLAY:
        link = link.parent
    ended = Ended.PRESSED if turn.ended is Ended.WRONG else turn.ended
    turn = turn._replace(roll=order.roll, by_hand=True, attempt=None, ended=ended, judged=())
    for side in _rollers(account):
        if order.side in (None, side):
            stage = state.stage if state.adrift else Stage.PLAYING
            yield account._replace(link=link).but(stage=stage, side=side, turn=turn, undeclared=False)


def _cue(moment: Moment) -> Throw:
    assert isinstance(moment.still.cue, Throw)
    return moment.still.cue


def _rollers(account: Account) -> tuple[Side, ...]:
    return (account.state.side,) if account.state.side else tuple(Side)


def _landed(account: Account, moment: Moment, step: str, side: Side | None, extra: float = 0.0) -> Account:
    return moment.pay(account, (*what_next(account, moment), step), *landing(account, moment, step, side), extra=extra)


def landing(account: Account, moment: Moment, step: str, side: Side | None) -> Iterator[Answer]:
    """How many dice came, where, and in what colour. Who threw them shows only in the table's habits."""
    state, cue = account.state, _cue(moment)
    fresh = step in ("throw", "thrown again", "out of turn")
    yield (
        "landing",
        step if not fresh or step == "thrown again" else "throw",
        f"{len(cue.dice)} beside {min(len(cue.others), 2)}",
    )
    yield "faces", "stray" if step == "stray" else "dice", "plain" if all(die.plain for die in cue.dice) else "faint"
    rights = [
        on_right(die, side or Side.LIGHT, state.seating or SEATINGS[0])
        for die in sorted(cue.dice, key=lambda die: -die.die.value)
    ]
    half = "right" if all(rights) else "left" if not any(rights) else "higher right" if rights[0] else "higher left"
    thrown = fresh or step in ("found", "one thrown again", "one was no die")
    yield "half", str(len(rights)), "opening" if thrown and is_opening(account) else "thrown" if thrown else step, half
    owner, last = (state.side, state.turn.dice) if state.turn and state.turn.dice else account.last_dice
    if last and look_alike(last[0], last[-1]):
        whose = "anybody" if side is None or is_opening(account) else "same player" if side is owner else "other player"
        yield "colour", whose, "alike" if all(look_alike(die, last[0]) for die in cue.dice) else "unlike"


def _disagreement(moment: Moment, known: RollCosts) -> float:
    """What it costs that the dice show these faces if they are a known roll, beyond what it costs of a fresh one."""
    shown = moment.rolls_shown(_cue(moment).dice)
    return -math.log(sum(math.exp(-cost - shown[roll]) / roll.chance for roll, cost in known.items()))
