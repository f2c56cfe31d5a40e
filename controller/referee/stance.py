"""How far a turn in progress has got."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from controller.referee.explanations import dice_cost, passed_over
from controller.referee.lines import SURE, Line
from controller.referee.misplays import ILLEGAL, MOST_DISPLACED
from controller.referee.sight import Evidence, displaced
from controller.referee.testimony import Testimony
from controller.rules import BAR, Position, Roll, Side, Stage, partial_plays

FITS = ILLEGAL
"""A board is part of a legal play when that is likelier than an illegal one."""
PER_MOVE = 0.05
"""Of two stages that look alike, the earlier is assumed."""


@dataclass(frozen=True, slots=True)
class Stance:
    line: Line
    """The account up to this turn. Its cost includes how well this stage fits."""
    side: Side
    roll: Roll
    board: Position
    stage: Stage
    misfit: float
    """The cost of the board, and of reading the dice otherwise than they look."""

    @property
    def fits(self) -> bool:
        return self.misfit < FITS

    @property
    def untouched(self) -> bool:
        return self.fits and not self.stage.moves

    @property
    def complete(self) -> bool:
        return self.fits and self.stage.complete


def stances(lines: list[Line], testimony: Testimony) -> list[Stance]:
    """For each account and mover, the stage that fits best. Best first."""
    found: list[Stance] = []
    for line in lines:
        if found and line.cost > min(stance.line.cost for stance in found) + SURE:
            break
        for start in (line, passed_over(line, testimony.t)):
            for side in () if start is None else (start.side,) if start.side else Side:
                assert start is not None
                found.append(_stance(start, side, testimony))
    return sorted(found, key=lambda stance: stance.line.cost)


def _stance(line: Line, side: Side, testimony: Testimony) -> Stance:
    board, costs = testimony.board(line), testimony.dice.costs
    least = min(costs.values())
    best: tuple[float, Roll, Position, Stage] | None = None
    for roll, cost in costs.items():
        if best and cost - least >= min(best[0], FITS):
            break
        for position, stage in partial_plays(line.position, side, roll).items():
            misfit = cost - least + board.cost(position) + PER_MOVE * len(stage.moves)
            if best is None or misfit < best[0]:
                best = misfit, roll, position, stage
        if best and displaced(board.likeliest(best[2]), best[2]) > MOST_DISPLACED + len(roll.dice):
            break  # No other roll will explain such a mess.
    assert best is not None
    misfit, roll, position, stage = best
    total = line.cost + dice_cost(line, side, next(iter(costs)), testimony) + misfit
    return Stance(replace(line, cost=total), side, roll, position, stage, misfit)


def lifted_from(stance: Stance, board: Evidence, most: int = 1) -> tuple[Position, int] | None:
    """If the board is a stage but for up to `most` of the mover's checkers in the hand: that stage, and one's point."""
    seen, side = board.likeliest(stance.board), stance.side
    best: tuple[float, Position, int] = (math.inf, seen, 0)
    for position, stage in partial_plays(stance.line.position, side, stance.roll).items():
        gaps = [a - b for a, b in zip(position.of(side), seen.of(side), strict=True)]
        if min(gaps) >= 0 and 0 < sum(gaps) <= most and not displaced(position, seen, [side.opponent]):
            point = next(point for point in range(BAR, 0, -1) if gaps[point - 1])
            rank = len(stage.moves) + 10 * all(move.start != point for move in stage.next_moves)
            best = min(best, (rank, position, point))
    return best[1:] if best[2] else None
