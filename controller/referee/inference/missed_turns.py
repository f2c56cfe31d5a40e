"""Turns that were not seen: the ones that could lead from an account to the board as it stands."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest

import numpy as np
from numpy.typing import NDArray

from controller.match.turns import Doubt, Inference, Turn
from controller.referee import waits
from controller.referee.inference import costs
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis, unseen_cost
from controller.referee.inference.misplays import as_seen
from controller.referee.inference.plays import dice_cost, ended_at, played, results, turn_of
from controller.referee.inference.throws import passed_over, rethrow_cost
from controller.rules import ROLLS, Position, Roll, Side

MOST_TURNS = 6
FOLLOWED = 6
"""How many sequences are followed from one turn to the next."""
PER_CHECKER = 1.5
"""What the search expects to pay yet for each checker that is not where it is seen."""

_Step = tuple[float, Side, Roll | None, Position, bool]
"""The cost, mover, roll and result of a turn, and whether its dice were seen."""


def least_cost(account: Hypothesis, evidence: Evidence) -> float:
    """What any of the sequences costs at least, apart from the board."""
    blind_s = evidence.blind_s(account)
    unseen = unseen_cost(costs.UNSEEN_THROW, blind_s) + costs.ANY_ROLL
    if not account.turn.has_dice:
        return unseen
    return 0.0 if blind_s else min(costs.UNSEEN_TURN + costs.ANY_ROLL, rethrow_cost(account, evidence) + unseen)


def missed_turns(account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """The account with its open turn ended and none or more after it, not yet charged for the board."""
    blind_s, board = evidence.blind_s(account), evidence.board(account)
    seen, followed = np.array(board.likeliest(account.game.position, 0.0)), [account]
    for done in range(min(2 + int(blind_s / costs.SECONDS_A_TURN), MOST_TURNS)):
        room = blind_s - costs.SECONDS_A_TURN * max(done - account.turn.has_dice, 0)
        usual = costs.UNSEEN_TURN if done else costs.UNSEEN_THROW
        options = [
            (each.cost + step[0] + PER_CHECKER * distance, each, step)
            for each in followed
            if not each.game.outcome
            for distance, step in _steps(each, evidence, unseen_cost(usual, room), seen)
        ]
        followed = [_taken(each, step, evidence) for _, each, step in nsmallest(FOLLOWED, options, key=lambda o: o[0])]
        yield from followed


def lost(account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """The game goes on from the board as it stands, with either side on roll, whatever led there."""
    before, side = account.game.position, account.movers[0]
    for seen in sorted(as_seen(evidence.board(account), before, [before])):
        if seen.fault is None and not seen.winner and seen != before:
            midway = Position.seen_by(side, seen.of(side), before.of(side.opponent))
            yield _taken(account, (costs.LOST, side, account.turn.roll, seen, False), evidence)
            first = _taken(account, (costs.LOST, side, account.turn.roll, midway, False), evidence)
            yield _taken(first, (0.0, side.opponent, None, seen, False), evidence)


def _steps(account: Hypothesis, evidence: Evidence, unseen: float, seen: NDArray[np.int_]) -> list[tuple[int, _Step]]:
    """The most promising next turns, each with how far it leaves the checkers from where they are seen."""
    turn, position = account.turn, account.game.position
    steps: list[_Step] = []
    blind = evidence.blind_s(account) > 0
    for side in account.movers:
        for roll, misread in turn.roll_costs.items() if turn.has_dice else ():
            if misread < costs.SURE:
                cost = dice_cost(account, side, roll, evidence)
                steps += [(cost, side, roll, after, True) for after in results(position, side, roll)[0]]
        if all(throw.lifted_at + waits.TUMBLING < evidence.snapshot.moved_at for throw in turn.throws[-1:]) or blind:
            cost = unseen + (rethrow_cost(account, evidence) if turn.has_dice else 0.0)
            steps += [
                (cost + luck, side, roll, after, False) for after, (roll, luck) in _any_play(position, side).items()
            ]
    if not turn.has_dice and (passed := passed_over(account, evidence)):
        steps.append((passed.cost - account.cost, account.movers[0], None, position, False))
    if not steps:
        return []
    surplus = np.array([step[3] for step in steps]) - seen
    # Checkers go only forwards, so one that is seen behind all that could have reached it is hard to account for.
    overshot = (-surplus[:, :, ::-1].cumsum(axis=2)).clip(0).max(axis=2).sum(axis=1)
    distances = (abs(surplus).sum(axis=(1, 2)) + 2 * overshot).tolist()
    return nsmallest(FOLLOWED, zip(distances, steps, strict=True), key=lambda each: PER_CHECKER * each[0] + each[1][0])


@lru_cache(32)
def _any_play(position: Position, side: Side) -> dict[Position, tuple[Roll, float]]:
    """For each position that some roll leads to, the likeliest such roll and the cost of throwing any of them."""
    rolls: dict[Position, list[Roll]] = {}
    for roll in sorted(ROLLS, key=lambda roll: -roll.chance):
        for after in results(position, side, roll)[0]:
            rolls.setdefault(after, []).append(roll)
    rolls.pop(position, None)
    return {after: (some[0], -math.log(sum(roll.chance for roll in some))) for after, some in rolls.items()}


def _taken(account: Hypothesis, step: _Step, evidence: Evidence) -> Hypothesis:
    cost, side, roll, after, dice_seen = step
    if roll and dice_seen:
        turn = turn_of(account, side, roll, after, evidence)
    else:
        before, t = account.game.position, ended_at(account, evidence)
        doubts = () if after == before and before.closed_out(side) else (Doubt.MISSED,)
        turn = Turn(t, side, roll, before, after, doubts=doubts, inferred=(Inference.TURN,) if doubts else ())
    return played(account, turn, evidence, cost)
