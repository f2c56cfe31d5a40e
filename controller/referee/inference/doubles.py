"""Doubles and takes that an account needs, though the cube did not show them when they were made."""

from __future__ import annotations

from dataclasses import replace

from controller.match.events import Breach
from controller.match.turns import CubeCall, Doubt, Inference
from controller.referee.inference import costs
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis
from controller.rules import CubeAction, Side


def taken_unseen(account: Hypothesis, evidence: Evidence) -> Hypothesis:
    """Checkers have moved since the double, so it was taken."""
    double = account.game.entries[-1]
    take = CubeCall(double.t, double.side.opponent, CubeAction.TAKE, inferred=(Inference.TURN,))
    account = account.then(take, cost=costs.CUBE_LEFT_ON_OFFER if evidence.cube_in_play else costs.UNSEEN_TAKE)
    # If the cube never moves, the take was a word, and may well have come before the roll.
    spoken = [replace(each, lead=0.0) for each in account.charges if each.breach is Breach.ROLL_BEFORE_ANSWER]
    return account.charged(spoken[-1]) if spoken else account


def doubled_early(account: Hypothesis, t: float) -> Hypothesis:
    """The turn is over during which the opponent doubled, and that double stands."""
    side = account.game.on_roll
    return account.then(CubeCall(t, side, CubeAction.DOUBLE)) if side and not account.game.outcome else account


def doubled_unseen(account: Hypothesis, t: float) -> Hypothesis | None:
    """With a double by the player on roll and its take, if the rules allow one."""
    game = account.game
    if game.on_roll is None or game.doubled or game.match.double_fault(game.on_roll):
        return None
    return account.then(*unseen_calls(game.on_roll, t, sure=False), cost=costs.HIDDEN_DOUBLE)


def unseen_calls(doubler: Side, t: float, *, sure: bool) -> tuple[CubeCall, CubeCall]:
    doubts, inferred = () if sure else (Doubt.CUBE,), (Inference.TURN,)
    return (
        CubeCall(t, doubler, CubeAction.DOUBLE, doubts, inferred),
        CubeCall(t, doubler.opponent, CubeAction.TAKE, inferred=inferred),
    )
