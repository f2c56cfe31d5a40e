"""A backgammon set that knows no rules: any checker goes anywhere, and dice and cube lie where they are left.

Spots are field coordinates, so the same arrangement can be drawn on any set.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from random import Random

from calibration.seating import expected_counts
from controller.rules import OPENING, Position, Side
from vision.observation import BAR
from vision.profile import Seating, Spot
from vision.synthetic import scene as drawn
from vision.synthetic.scene import Dimensions, Scene

SEATING = Seating(light_on_top=False, home_on_left=False)
"""How the set is laid out to begin with. The referee is not told: it has to see that for itself."""

PER_SIDE = 15
CHECKERS = 2 * PER_SIDE
"""Checkers are numbered from 0, the light ones first."""
TRAYS = range(BAR + 1, BAR + 5)
"""The places after the bar: the trays at top left, top right, bottom left and bottom right."""
PLACES = TRAYS.stop

CUBE_AT_REST: Spot = (-0.066, 0.5)
COCKED_TILT = 0.55
"""Radians, as when a die leans on a checker."""
DIM_BRIGHTNESS = 0.4
BUMP_MM = 14.0
BUMP_RADIANS = 0.03
HAND_AT_REST: Spot = (0.22, 0.72)


@dataclass(frozen=True, slots=True)
class Die:
    spot: Spot
    value: int
    owner: Side
    angle: float = 0.0
    cocked: bool = False


@dataclass(frozen=True, slots=True)
class Wood:
    stacks: tuple[tuple[int, ...], ...]
    """The checkers in each place, from the rail inwards."""
    loose: tuple[tuple[int, Spot], ...] = ()
    """Checkers left in the middle of the field."""
    held: int | None = None
    """The checker in the player's fingers. It keeps its place here, but the camera does not see it."""
    dice: tuple[Die, ...] = ()
    cube_spot: Spot = CUBE_AT_REST
    cube_face: int = 64
    hand: Spot | None = None
    dim: bool = False
    bump: tuple[float, float, float] = (0.0, 0.0, 0.0)
    set_number: int = 0
    """Which set the studio draws."""

    @classmethod
    def set_up(cls, position: Position = OPENING) -> Wood:
        """The position laid out tidily, with each side's other checkers in its tray."""
        spare = {Side.LIGHT: list(range(PER_SIDE)), Side.DARK: list(range(PER_SIDE, CHECKERS))}

        def take(side: Side, count: int) -> list[int]:
            taken, spare[side] = spare[side][:count], spare[side][count:]
            return taken

        counts = expected_counts(position.light, position.dark, SEATING)
        stacks = [(*take(Side.LIGHT, count.light), *take(Side.DARK, count.dark)) for count in counts]
        return cls((*stacks, (), tuple(spare[Side.DARK]), (), tuple(spare[Side.LIGHT])))

    def rearranged(self, position: Position) -> Wood:
        """The same table showing another position. Checkers that are already right stay where they are."""
        wanted = Wood.set_up(position).stacks
        kept: list[list[int]] = [[] for _ in wanted]
        for place, stack in enumerate(self.stacks):
            for checker in stack:
                if _alike(kept[place], checker) < _alike(wanted[place], checker):
                    kept[place].append(checker)
        spare = sorted(set(range(CHECKERS)).difference(*kept))
        for checker in spare:
            place = next(p for p in range(PLACES) if _alike(kept[p], checker) < _alike(wanted[p], checker))
            kept[place].append(checker)
        return replace(self, stacks=tuple(map(tuple, kept)), loose=(), held=None)

    def moved(self, checker: int, to: int | Spot) -> Wood:
        """Puts a checker on top of a place, or leaves it at a spot. A blot there is not hit: that is for the player."""
        stacks = [tuple(other for other in stack if other != checker) for stack in self.stacks]
        loose = tuple(entry for entry in self.loose if entry[0] != checker)
        if isinstance(to, int):
            stacks[to] += (checker,)
        else:
            loose += ((checker, to),)
        return replace(self, stacks=tuple(stacks), loose=loose, held=None)

    def thrown(self, side: Side | None, values: tuple[int, int] | None, luck: Random) -> Wood:
        """A side's dice land on its right. With no side it is the opening throw: light's die, then dark's."""
        first, second = values or (luck.randint(1, 6), luck.randint(1, 6))
        owners = (side or Side.LIGHT, side or Side.DARK)
        dice = tuple(
            Die(_landing(owner, from_bar, luck), value, owner, luck.uniform(0, math.tau))
            for owner, value, from_bar in zip(owners, (first, second), (0.2, 0.31), strict=True)
        )
        return replace(self, dice=dice)

    def with_die(self, index: int, die: Die) -> Wood:
        return replace(self, dice=tuple(die if at == index else other for at, other in enumerate(self.dice)))

    def bumped(self, luck: Random) -> Wood:
        """Pushed to the other side of where it first stood, so that it never wanders out of the picture."""
        away = -1 if self.bump[0] > 0 else 1
        push = away * luck.uniform(0.5, 1) * BUMP_MM, luck.uniform(-0.5, 0.5) * BUMP_MM
        return replace(self, bump=(*push, luck.uniform(-1, 1) * BUMP_RADIANS))

    def scene(self, dimensions: Dimensions) -> Scene:
        """What lies under the camera."""

        def at(spot: Spot) -> tuple[float, float]:
            return (spot[0] - 0.5) * dimensions.width, (spot[1] - 0.5) * dimensions.depth

        stacked = (
            checker
            for place, stack in enumerate(self.stacks)
            for checker in _laid_out(place, [_is_light(c) for c in stack if c != self.held], dimensions)
        )
        loose = (drawn.Checker(*at(spot), _is_light(c)) for c, spot in self.loose if c != self.held)
        dice = (
            drawn.Die(*at(die.spot), die.value, int(die.owner is Side.DARK), die.angle, COCKED_TILT * die.cocked)
            for die in self.dice
        )
        hands = (drawn.Hand(*at(self.hand), at((self.hand[0] - 0.1, 1.9))),) if self.hand else ()
        cube = drawn.Cube(*at(self.cube_spot), self.cube_face)
        return Scene((*stacked, *loose), tuple(dice), cube, hands, DIM_BRIGHTNESS if self.dim else 1.0, self.bump)


def _is_light(checker: int) -> bool:
    return checker < PER_SIDE


def _alike(stack: list[int] | tuple[int, ...], checker: int) -> int:
    return sum(_is_light(other) == _is_light(checker) for other in stack)


def _landing(owner: Side, from_bar: float, luck: Random) -> Spot:
    """Between the rows, where no checker stands."""
    along = from_bar + luck.uniform(-0.025, 0.025)
    return 0.5 + (along if owner is Side.LIGHT else -along), 0.5 + luck.uniform(-0.015, 0.015)


def _laid_out(place: int, lights: list[bool], dimensions: Dimensions) -> list[drawn.Checker]:
    if place in TRAYS:
        top, left = place - TRAYS.start < 2, (place - TRAYS.start) % 2 == 0
        return [dimensions.tray_slot(index, light=light, top=top, left=left) for index, light in enumerate(lights)]
    if place == BAR:  # Each colour has its own end of the bar.
        return [dimensions.slot(BAR, lights[:index].count(light), light=light) for index, light in enumerate(lights)]
    return [dimensions.slot(place, index, light=light) for index, light in enumerate(lights)]
