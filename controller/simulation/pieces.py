"""A backgammon set that knows no rules: any checker goes anywhere, and dice and cube lie where they are left.

Spots are field coordinates, so the same arrangement can be drawn on any set.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from calibration.seating import expected_counts
from controller.rules import OFF, OPENING, Position, Side
from controller.simulation.hands import COCKED_TILT
from vision.observation import BAR_PLACE, Count
from vision.profile import Seating, Spot
from vision.synthetic import scene as drawn
from vision.synthetic.scene import Dimensions, Scene

SEATING = Seating(light_on_top=False, home_on_left=False)
"""How the set is laid out to begin with. The referee is not told: it has to see that for itself."""

PER_SIDE = 15
CHECKERS = 2 * PER_SIDE
"""Checkers are numbered from 0, the light ones first."""
TRAYS = range(BAR_PLACE + 1, BAR_PLACE + 5)
"""The places after the bar: the trays at top left, top right, bottom left and bottom right."""
PLACES = TRAYS.stop

CUBE_AT_REST: Spot = (-0.066, 0.5)
DIM_BRIGHTNESS = 0.4
BUMP_MM = 14.0
BUMP_RADIANS = 0.03


@dataclass(frozen=True, slots=True)
class VirtualDie:
    spot: Spot
    value: int
    owner: Side
    angle: float = 0.0
    cocked: bool = False


@dataclass(frozen=True, slots=True)
class Pieces:
    stacks: tuple[tuple[int, ...], ...]
    """The checkers in each place, from the rail inwards."""
    loose: tuple[tuple[int, Spot], ...] = ()
    """Checkers left in the middle of the field."""
    held: int | None = None
    """The checker in the player's fingers. It keeps its place here, but the camera does not see it."""
    dice: tuple[VirtualDie, ...] = ()
    cocking: bool = False
    """True if a die of the next throw lands cocked."""
    cube_spot: Spot = CUBE_AT_REST
    cube_face: int = 64
    hand: Spot | None = None
    hand_from_top: bool = False
    dim: bool = False
    bump: tuple[float, float, float] = (0.0, 0.0, 0.0)
    set_number: int = 0
    """Which set the studio draws."""

    @classmethod
    def set_up(cls, position: Position = OPENING) -> Pieces:
        """The position laid out tidily, with each side's other checkers in its tray."""
        return cls(((),) * PLACES).rearranged(position)

    def rearranged(self, position: Position, seating: Seating = SEATING) -> Pieces:
        """The same table showing another position. Checkers that are already right stay where they are."""
        counts = [*expected_counts(position.light, position.dark, seating), *[Count()] * len(TRAYS)]
        light, dark = (max(position.at(side, OFF), 0) for side in Side)
        counts[_tray(top=seating.light_on_top, left=seating.home_on_left)] = Count(light=light)
        counts[_tray(top=not seating.light_on_top, left=seating.home_on_left)] = Count(dark=dark)
        return self._filled(counts)

    def following(self, scene: Scene, dimensions: Dimensions) -> Pieces:
        """The nearest that this table can come to a scene that somebody else arranged."""
        found = Counter((_place_of(checker, dimensions), checker.light) for checker in scene.checkers)
        pieces = self._filled([Count(found[place, True], found[place, False]) for place in range(PLACES)])
        dice = tuple(
            VirtualDie(dimensions.to_field(die.x, die.y), die.value, list(Side)[die.pair], die.angle, die.tilt > 0)
            for die in scene.dice
        )
        pieces = replace(pieces, hand=None, hand_from_top=False)
        for hand in scene.hands[:1]:
            pieces = replace(pieces, hand=dimensions.to_field(hand.x, hand.y), hand_from_top=hand.shoulder[1] < 0)
        if cube := scene.cube:
            pieces = replace(pieces, cube_spot=dimensions.to_field(cube.x, cube.y), cube_face=cube.value)
        return replace(pieces, dice=dice, dim=scene.brightness < 0.7, bump=scene.bump)

    def _filled(self, counts: Sequence[Count]) -> Pieces:
        """Checkers for which there is no place are somewhere out of sight."""
        stacks: list[list[int]] = [[] for _ in counts]
        spare = list(range(CHECKERS))
        for offers in (self.stacks, [spare] * PLACES):
            for stack, count, offered in zip(stacks, counts, offers, strict=True):
                for checker in tuple(offered):
                    light = _is_light(checker)
                    if sum(_is_light(other) == light for other in stack) < (count.light if light else count.dark):
                        stack.append(checker)
                        spare.remove(checker)
        return replace(self, stacks=tuple(map(tuple, stacks)), loose=(), held=None)

    def tidied(self) -> Pieces:
        """Any checker that is out of sight goes into its side's tray."""
        pieces = self
        for checker in set(range(CHECKERS)).difference(*self.stacks, dict(self.loose)):
            pieces = pieces.moved(checker, _tray(top=not _is_light(checker), left=False))
        return pieces

    def moved(self, checker: int, to: int | Spot) -> Pieces:
        """Puts a checker on top of a place, or leaves it at a spot. A blot there is not hit: that is for the player."""
        stacks = [tuple(other for other in stack if other != checker) for stack in self.stacks]
        loose = tuple(entry for entry in self.loose if entry[0] != checker)
        if isinstance(to, int):
            stacks[to] += (checker,)
        else:
            loose += ((checker, to),)
        return replace(self, stacks=tuple(stacks), loose=loose, held=None)

    def thrown(self, side: Side | None, values: tuple[int, int] | None, luck: Random) -> Pieces:
        """A side's dice land on its right. With no side it is the opening throw: light's die, then dark's."""
        first, second = values or (luck.randint(1, 6), luck.randint(1, 6))
        owners = (side or Side.LIGHT, side or Side.DARK)
        dice = tuple(
            VirtualDie(_landing(owner, from_bar, luck), value, owner, luck.uniform(0, math.tau))
            for owner, value, from_bar in zip(owners, (first, second), (0.2, 0.31), strict=True)
        )
        return replace(self, dice=(_against_the_wall(dice[0]) if self.cocking else dice[0], dice[1]), cocking=False)

    def pushed(self, index: int, spot: Spot) -> Pieces:
        """Slides a die, which then lies flat."""
        dice = (replace(die, spot=spot, cocked=False) if at == index else die for at, die in enumerate(self.dice))
        return replace(self, dice=tuple(dice))

    def with_cube(self, stake: int, side: Side | None, *, offered: bool = False) -> Pieces:
        """The cube as `side` would offer it, on the field, or else where its owner keeps it."""
        if offered:
            spot = (0.09 if side is Side.LIGHT else 0.91, 0.5)
        else:
            spot = (CUBE_AT_REST[0], {Side.LIGHT: 0.93, Side.DARK: 0.07, None: 0.5}[side])
        return replace(self, cube_spot=spot, cube_face=stake if 1 < stake < 64 else 64)

    def bumped(self, luck: Random) -> Pieces:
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
            drawn.SceneDie(*at(die.spot), die.value, int(die.owner is Side.DARK), die.angle, COCKED_TILT * die.cocked)
            for die in self.dice
        )
        hands = (drawn.Hand(*at(self.hand), at((self.hand[0] - 0.1, 1.9))),) if self.hand else ()
        cube = drawn.SceneCube(*at(self.cube_spot), self.cube_face)
        return Scene((*stacked, *loose), tuple(dice), cube, hands, DIM_BRIGHTNESS if self.dim else 1.0, self.bump)


def _is_light(checker: int) -> bool:
    return checker < PER_SIDE


def _tray(*, top: bool, left: bool) -> int:
    return TRAYS.start + 2 * (not top) + (not left)


def _place_of(checker: drawn.Checker, dimensions: Dimensions) -> int:
    if abs(checker.x) > dimensions.width / 2:
        return _tray(top=checker.y < 0, left=checker.x < 0)
    if abs(checker.x) < dimensions.bar / 2:
        return BAR_PLACE
    column = min(range(12), key=lambda column: abs(dimensions.column_x(column) - checker.x))
    return column if checker.y < 0 else 12 + column


def _landing(owner: Side, from_bar: float, luck: Random) -> Spot:
    """Where a thrown die lands: between the rows, where no checker stands."""
    along = from_bar + luck.uniform(-0.025, 0.025)
    return 0.5 + (along if owner is Side.LIGHT else -along), 0.5 + luck.uniform(-0.015, 0.015)


def _against_the_wall(die: VirtualDie) -> VirtualDie:
    """Cocked. In the open a die has nothing to lean on, and vision knows that."""
    side = math.copysign(1, die.spot[0] - 0.5)
    return replace(die, spot=(0.5 + 0.48 * side, die.spot[1]), angle=-side * math.pi / 2, cocked=True)


def _laid_out(place: int, lights: list[bool], dimensions: Dimensions) -> list[drawn.Checker]:
    if place in TRAYS:
        top, left = place - TRAYS.start < 2, (place - TRAYS.start) % 2 == 0
        return [dimensions.tray_slot(index, light=light, top=top, left=left) for index, light in enumerate(lights)]
    if place == BAR_PLACE:  # Each colour has its own end of the bar.
        return [
            dimensions.slot(BAR_PLACE, lights[:index].count(light), light=light) for index, light in enumerate(lights)
        ]
    return [dimensions.slot(place, index, light=light) for index, light in enumerate(lights)]
