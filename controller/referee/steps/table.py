"""The table of steps: from which stage each can be taken, and on what cue.

A step gives the accounts that it leads to, each with its chance paid. A step with no cue happens between two stills,
so several may follow one another before the one that takes the cue.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from types import UnionType
from typing import NamedTuple

from controller.match import orders
from controller.referee.model.account import Account, Stage
from controller.referee.model.misreading import MOVING
from controller.referee.model.moment import Moment
from controller.referee.steps import cube, games, pauses, plays, throws
from controller.referee.steps.handling import ANY_PLACE, beyond_any_play, fidgets
from controller.referee.steps.plays import NOT_YET
from controller.referee.steps.questions import what_next
from controller.referee.stills.cube import CubeRest
from controller.referee.stills.cutting import End, Reach
from controller.referee.stills.dice import Throw
from controller.rules import Side

Take = Callable[[Account, Moment], Iterable[Account]]

ADRIFT = "adrift"
TO_ROLL, PLAYING, DOUBLED = Stage.TO_ROLL, Stage.PLAYING, Stage.DOUBLED
IN_PLAY = TO_ROLL, PLAYING, DOUBLED
NOTHING = Reach | None
ANSWER = orders.Take | orders.Drop | orders.Beaver


class Step(NamedTuple):
    stages: tuple[Stage | str, ...]
    cue: type | UnionType | None
    take: Take


def _press_after_turn(account: Account, moment: Moment) -> Iterable[Account]:
    """The turn button confirms a turn that had ended already."""
    order = moment.still.cue
    assert isinstance(order, orders.EndTurn)
    if account.state.stage is TO_ROLL and order.side is not account.state.side:
        return (account.but(undeclared=False),)
    return (moment.pay(account, ("button", "stray")),)


STEPS = (
    Step((TO_ROLL, DOUBLED), NOTHING, pauses.wait_for_throw),
    Step((TO_ROLL,), Throw, throws.throw),
    Step((TO_ROLL,), None, throws.unseen_throw),
    Step((TO_ROLL,), None, plays.pass_over),
    Step((TO_ROLL,), Throw, throws.out_of_turn),
    Step((TO_ROLL, DOUBLED), Throw, throws.put_back),
    Step(IN_PLAY, Throw, throws.stray),
    Step((PLAYING,), Throw, throws.moved_dice),
    Step((PLAYING,), Throw, throws.throw_again),
    Step((PLAYING,), None, throws.unseen_throw_again),
    Step((PLAYING,), Throw, throws.throw_ahead),
    Step((PLAYING,), NOTHING, pauses.stand),
    Step((PLAYING,), None, plays.end_turn),
    Step(IN_PLAY, CubeRest, cube.handled),
    Step((TO_ROLL,), CubeRest, cube.double),
    Step((TO_ROLL,), None, cube.unseen_double),
    Step((TO_ROLL,), None, cube.unseen_drop),
    Step((PLAYING,), CubeRest, cube.double_in_mid_turn),
    Step((DOUBLED,), CubeRest, cube.answer),
    Step((DOUBLED,), None, cube.unseen_answer),
    Step((DOUBLED,), Throw, throws.before_answer),
    Step(IN_PLAY, None, games.disturb),
    Step((ADRIFT,), NOTHING | Throw | CubeRest | orders.EndTurn, games.drift),
    Step((ADRIFT,), None, games.restore),
    Step((ADRIFT,), None, games.jump),
    Step((ADRIFT,), None, games.begin),
    Step((*IN_PLAY, ADRIFT), End, games.leave),
    Step((PLAYING,), orders.EndTurn, plays.press),
    Step((TO_ROLL, DOUBLED), orders.EndTurn, _press_after_turn),
    Step((TO_ROLL, PLAYING), orders.SetDice, throws.set_dice),
    Step((TO_ROLL,), orders.Double, cube.said_double),
    Step((DOUBLED,), ANSWER, cube.said_answer),
    Step(IN_PLAY, orders.Resign, games.resign),
)


@cache
def steps_from(stage: Stage | str, cue: type) -> tuple[tuple[Take, ...], tuple[Take, ...]]:
    """The steps that take the cue, and those that can come before it."""
    steps = [step for step in STEPS if stage in step.stages]
    return (
        tuple(step.take for step in steps if step.cue and issubclass(cue, step.cue)),
        tuple(step.take for step in steps if not step.cue),
    )


def owing(account: Account, moment: Moment) -> float:
    """What the account has yet to pay, about. Accounts are ranked with this added, but it is never charged."""
    state, owed = account.state, NOT_YET * account.state.undeclared
    if state.adrift:
        return _owing_adrift(account, moment)
    if state.stage is PLAYING and pauses.stands_wrong(state, moment):
        owed += fidgets(account, pauses.mover(state)[1].roll)
    elif state.stage is PLAYING:
        moved = max(
            account.handled,
            state.side is not None and moment.fit(state, state.side, MOVING).strays(state.position.of(state.side)),
        )
        for_play = min(plays.owing_for_play(account, moment), ANY_PLACE * moved)
        owed += for_play + moment.costs[*what_next(account, moment), "played"] + 0.5
        if account.handled != 1:
            owed += sum(beyond_any_play(state, moment, side) for side in Side if state.is_free(side))
    if state.ahead:
        owed += NOT_YET if state.ahead.hidden else -1.0  # Of two equal accounts, the one with no illegal play is shown.
    return owed


def _owing_adrift(account: Account, moment: Moment) -> float:
    """A board that stands ready is seldom handled further."""
    state = account.state
    if len(moment.still.board.hidden) > games.MOST_HIDDEN or not games.may_begin(account, moment):
        return 0.0
    apart = games.nearest_seating(moment, state.position)[0]
    if state.stage is not Stage.BETWEEN_GAMES and (account.link.turns > 1 or account.link.game.first):
        apart = min(apart, games.nearest_seating(moment, account.link.match.terms.start)[0])
    return 2 * NOT_YET if not apart else NOT_YET * (apart <= 2)
