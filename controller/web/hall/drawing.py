"""Where things go in a published replay's diagrams. Light's home is at the bottom right; the template draws them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from controller.rules import BAR, OFF, Cube, Position, Roll, Side

STEP = 20
"""The width of a point and of a checker, in the diagram's units."""
LEFT, TOP, BOTTOM, MIDDLE = 34, 14, 242, 128
BAR_X, TRAY_X, CUBE_X = 164, 312, 16
TALLEST = 5


class Stack(NamedTuple):
    """Checkers from (x, y) on, downwards or upwards."""

    side: Side
    x: int
    y: int
    downwards: bool
    height: int


class Spot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Diagram:
    turn: Side
    """Whose numbers the points carry, and whose dice are shown."""
    stacks: tuple[Stack, ...]
    off: dict[Side, int]
    roll: Roll | None
    cube: Cube | None
    left: tuple[Spot, ...]
    arrived: tuple[Spot, ...]
    """Where the checkers that moved stood before, and where they are now."""
    wrong: bool


def column(light_point: int) -> int:
    """The middle of a point."""
    index = light_point - 13 if light_point > 12 else 12 - light_point
    return LEFT + STEP // 2 + STEP * (index + (index >= 6))


def _stack(side: Side, point: int, count: int) -> Stack:
    if point == BAR:
        return Stack(side, BAR_X, MIDDLE + (-STEP if side is Side.LIGHT else STEP), side is Side.DARK, count)
    light_point = point if side is Side.LIGHT else BAR - point
    upper = light_point > 12
    return Stack(side, column(light_point), TOP + STEP // 2 if upper else BOTTOM - STEP // 2, upper, count)


def spot(stack: Stack, height: int) -> Spot:
    """The place of the checker that is so far up the stack, counted from 0."""
    return Spot(stack.x, stack.y + min(height, TALLEST - 1) * (STEP if stack.downwards else -STEP))


def _surplus(position: Position, other: Position) -> Iterator[Spot]:
    for side in Side:
        for point in range(OFF + 1, BAR + 1):
            stack = _stack(side, point, 0)
            yield from {spot(stack, height) for height in range(other.at(side, point), position.at(side, point))}


def _stacks(position: Position) -> Iterator[Stack]:
    for side in Side:
        for point, count in enumerate(position.of(side), 1):
            if count:
                stack = _stack(side, point, count)
                # After a forgotten hit both colours stand on the point, side by side.
                shared = point < BAR and position.at(side.opponent, BAR - point)
                yield stack._replace(x=stack.x + (4 if side is Side.LIGHT else -4)) if shared else stack


def diagram(
    position: Position,
    turn: Side,
    *,
    before: Position | None = None,
    roll: Roll | None = None,
    cube: Cube | None = None,
    wrong: bool = False,
) -> Diagram:
    before = before or position
    off = {side: max(0, position.at(side, OFF)) for side in Side}
    left, arrived = tuple(_surplus(before, position)), tuple(_surplus(position, before))
    return Diagram(turn, tuple(_stacks(position)), off, roll, cube, left, arrived, wrong)
