"""Hands that move things on a drawn table, one frame at a time."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from calibration.seating import expected_counts
from controller.rules import BAR, OFF, Move, Position, Shift, Side, moved, shifts
from vision.profile import Seating
from vision.synthetic.scene import Checker, Dimensions, Hand, Scene, SceneCube, SceneDie

FRAME_S = 0.2
GLANCE_S = 0.8
"""How long a player looks at the dice, or at a finished play."""
UNTIDY, RAGGED = 0.03, 0.16
"""How far a checker lies from its proper spot, in diameters: in a tidy row, and in a ragged one."""
MOVING_BLUR_MM = 18.0
COCKED_TILT = 0.55
"""Radians."""
ARM_REACH_MM = 150.0
LANDING_TRIES = 200

Spot = tuple[float, float]
Frames = Iterator[Scene]


class Hands:
    """Each action yields the frames that it takes. A frame in which nothing changed is the same object as the last."""

    def __init__(self, dimensions: Dimensions, position: Position, seating: Seating, luck: Random) -> None:
        self.size, self.seating, self.luck = dimensions, seating, luck
        self.position = position
        self._untidiness = luck.random()
        self._held = Counter[tuple[Side, int]]()
        """Checkers in the hand, by the point that they came from. `position` still has them there."""
        self.uses_trays = True
        """True if checkers are borne off into the trays, and not onto the table out of the picture."""
        self.uses_bar = True
        """True if hit checkers go on the bar, and not onto the table out of the picture."""
        self.ragged = self.cube_on_bar = False
        self.slowness = 0
        """Frames that a hand takes to travel."""
        self.resting: tuple[Hand, ...] = ()
        """Hands that lie on the board whatever else goes on."""
        self.scene = Scene(self._checkers(position), cube=SceneCube(*self.cube_spot(None)))

    def happens(self, chance: float) -> bool:
        """Draws no luck for what never happens."""
        return chance > 0 and self.luck.random() < chance

    def wait(self, seconds: float) -> Frames:
        """Lets time pass with no hands at work."""
        if self.scene.hands != self.resting:
            self.scene = replace(self.scene, hands=self.resting)
        for _ in range(round(seconds / FRAME_S)):
            yield self.scene

    def reach(self, side: Side, spot: Spot) -> Frames:
        yield from self._travel(side, spot)
        yield self._with_hand(side, spot)

    def reach_beyond(self, side: Side, *, left: bool) -> Frames:
        yield from self.reach(side, (self.size.width * (-0.72 if left else 0.72), 0.0))
        yield self.scene

    def _travel(self, side: Side, spot: Spot) -> Frames:
        moving = self.scene.hands[len(self.resting) :]
        x, y = (moving[0].x, moving[0].y) if moving else (spot[0], self._towards(side) * self.size.depth / 2)
        for frame in range(1, self.slowness + 1):
            share = frame / (self.slowness + 1)
            yield self._with_hand(side, (x + share * (spot[0] - x), y + share * (spot[1] - y)))

    def _with_hand(self, side: Side, spot: Spot) -> Scene:
        self.scene = replace(self.scene, hands=(*self.resting, self.hand(side, spot, MOVING_BLUR_MM)))
        return self.scene

    def hand(self, side: Side, spot: Spot, blur: float = 0.0) -> Hand:
        """The fingertips go a little past what they hold."""
        outwards = self._towards(side)
        shoulder = 0.4 * spot[0] + outwards * 130.0, outwards * (self.size.depth / 2 + 330.0)
        grip = self.luck.uniform(0.2, 0.6)
        return Hand(spot[0], spot[1] - outwards * self.size.checker / 2, shoulder, int(side is Side.DARK), grip, blur)

    def carry(self, player: Side, carried: Iterable[Shift]) -> Frames:
        for shift in carried:
            yield from self.reach(player, self.top_of(shift.side, shift.start))
            if self.slowness:
                self._held[shift.side, shift.start] += 1
                self.lay_out(self.position)
                yield from self._travel(player, self.top_of(shift.side, shift.end))
                self._held[shift.side, shift.start] -= 1
            counts = list(self.position.of(shift.side))
            for point, change in ((shift.start, -1), (shift.end, 1)):
                if point != OFF:
                    counts[point - 1] += change
            self.lay_out(Position.seen_by(shift.side, tuple(counts), self.position.of(shift.side.opponent)))
            yield self._with_hand(player, self.top_of(shift.side, shift.end))

    def put_back(self, player: Side, position: Position) -> Frames:
        yield from self.carry(player, shifts(self.position, position))

    def pick_up(self, side: Side, point: int) -> Frames:
        yield from self.reach(side, self.top_of(side, point))
        self._held[side, point] += 1
        self.lay_out(self.position)

    def put_down(self, side: Side, start: int, end: int) -> Frames:
        """A checker that was picked up from `start`."""
        self._held[side, start] -= 1
        self.lay_out(moved(self.position, side, [Move(start, end)]))
        yield from self.reach(side, self.top_of(side, end))

    def set_apart(self, side: Side, point: int) -> None:
        """Leaves the last checker of a short row a little way up its point, until the next move."""
        if OFF < point < BAR and self.position.at(side, point) < 4:
            x, y = self.top_of(side, point)
            last = min(self.scene.checkers, key=lambda checker: math.hypot(checker.x - x, checker.y - y))
            apart = replace(last, y=y - math.copysign(self.luck.uniform(0.4, 1.2) * self.size.checker, y))
            self.scene = replace(self.scene, checkers=tuple(apart if c is last else c for c in self.scene.checkers))

    def on_the_rail(self, side: Side) -> Spot:
        """Somewhere on the player's own edge of the board."""
        return self.luck.uniform(-0.45, 0.45) * self.size.width, self._towards(side) * (self.size.depth / 2 + 10)

    def lay_out(self, position: Position) -> None:
        self.position = position
        self.scene = replace(self.scene, checkers=self._checkers(position))

    def dice_for(self, throwers: Iterable[tuple[Side, int, int]], avoid: Iterable[Position]) -> tuple[SceneDie, ...]:
        """For each thrower, value and pair, a die on the thrower's right, clear of the checkers of the positions."""
        size, luck = self.size, self.luck
        taken = [(c.x, c.y, size.checker / 2) for position in (self.position, *avoid) for c in self._checkers(position)]
        taken += [(die.x, die.y, size.die) for die in self.scene.dice]
        dice = []
        for side, value, pair in throwers:
            for _ in range(LANDING_TRIES):
                x = self._towards(side) * luck.uniform(size.bar / 2 + size.die, size.width / 2 - size.die)
                y = luck.gauss(0, size.depth / 8)
                free = all(math.hypot(x - a, y - b) > reach + size.die * 0.8 for a, b, reach in taken)
                if free and abs(y) < size.depth / 2 - size.die:
                    break
            taken.append((x, y, size.die))
            dice.append(SceneDie(x, y, value, pair, luck.uniform(0, math.tau)))
        return tuple(dice)

    def cocked(self, die: SceneDie) -> SceneDie:
        """Leaning on the side wall."""
        return replace(die, x=math.copysign(self.size.width / 2 - 0.7 * self.size.die, die.x), y=0.0, tilt=COCKED_TILT)

    def on_a_checker(self, die: SceneDie, avoid: Iterable[Position]) -> SceneDie:
        """The die on top of the nearest checker that stays where it is. With none, the die stays where it is."""
        staying = set(self.scene.checkers).intersection(*map(self._checkers, avoid))
        piled = {checker.x // self.size.pitch for checker in self.scene.checkers if checker.level}
        free = [
            c for c in self.scene.checkers if c in staying and not c.on_edge and c.x // self.size.pitch not in piled
        ]
        under = min(free, key=lambda checker: math.hypot(checker.x - die.x, checker.y - die.y), default=None)
        return replace(die, x=under.x, y=under.y, level=1) if under else die

    def throw(self, side: Side, dice: tuple[SceneDie, ...]) -> Frames:
        yield from self.reach(
            side, (self._towards(side) * self.size.width / 4, self._towards(side) * self.size.depth / 4)
        )
        self.scene = replace(self.scene, dice=dice)
        # Nobody throws under a hand.
        self.resting = tuple(hand for hand in self.resting if all(abs(die.x - hand.x) > ARM_REACH_MM for die in dice))

    def lift_dice(self, side: Side, but: tuple[SceneDie, ...] = ()) -> Frames:
        while dice := [die for die in self.scene.dice if die not in but]:
            yield from self.reach(side, (dice[0].x, dice[0].y))
            near = 4 * self.size.checker
            left = tuple(die for die in dice if math.hypot(die.x - dice[0].x, die.y - dice[0].y) > near)
            self.scene = replace(self.scene, dice=(*but, *left))

    def put_dice(self, side: Side, dice: tuple[SceneDie, ...]) -> Frames:
        self.scene = replace(self.scene, dice=dice)
        yield from self.reach(side, (dice[0].x, dice[0].y))

    def cube_spot(self, owner: Side | None) -> Spot:
        """Where the cube belongs: on the bar, or beside the field at the end where no checkers are borne off."""
        size = self.size
        x = (size.tray_x if size.tray else size.width / 2 + size.rail + size.cube) * (
            1 if self.seating.home_on_left else -1
        )
        return x * (not self.cube_on_bar), self._towards(owner) * (size.depth / 2 - size.cube) if owner else 0.0

    def offer_spot(self) -> Spot:
        """Where the cube is offered: in the middle of a half that no dice lie in."""
        dice = self.scene.dice
        return math.copysign(self.size.width / 4, -dice[0].x if dice else 1.0), 0.0

    def move_cube(self, side: Side, spot: Spot, face: int) -> Frames:
        if cube := self.scene.cube:
            yield from self.reach(side, (cube.x, cube.y))
        self.scene = replace(self.scene, cube=SceneCube(*spot, face, self.luck.uniform(-0.2, 0.2)))
        yield from self.reach(side, spot)

    def _towards(self, side: Side) -> int:
        """The sign of y on the player's side of the table, which is also that of x on their right."""
        return -1 if self.seating.light_on_top == (side is Side.LIGHT) else 1

    def top_of(self, side: Side, point: int) -> Spot:
        light, index = side is Side.LIGHT, max(self.position.at(side, point) - 1, 0)
        if point == OFF:
            checker = self._in_tray(side, index)
        else:
            checker = self.size.slot(self.seating.place(point, light=light), index, light=light)
        return checker.x, checker.y

    def _in_tray(self, side: Side, index: int) -> Checker:
        top, left = self._towards(side) < 0, self.seating.home_on_left
        return self.size.tray_slot(index, light=side is Side.LIGHT, top=top, left=left)

    def _checkers(self, position: Position) -> tuple[Checker, ...]:
        light, dark = (
            [max(count - self._held[side, point], 0) for point, count in enumerate(position.of(side), 1)]
            for side in Side
        )
        if not self.uses_bar:
            light[-1] = dark[-1] = 0
        tidy = self.size.arrange(expected_counts(light, dark, self.seating))
        reach = (RAGGED if self.ragged else UNTIDY) * self.size.checker
        # Derived from the spot, so that a checker that nobody touches stays where it is.
        edge, gaps = self.size.depth / 2, RAGGED * self.ragged
        untidy = (
            Checker(
                c.x + reach * math.sin(7 * c.x + 3 * c.y + 9 * self._untidiness),
                c.y - math.copysign(gaps * (edge - abs(c.y)) * abs(math.sin(c.x + self._untidiness)), c.y) * bool(c.x),
                c.light,
                c.level,
            )
            for c in tidy
        )
        off = (self._in_tray(side, index) for side in Side for index in range(position.at(side, OFF)))
        return (*untidy, *(off if self.size.tray and self.uses_trays else ()))


def with_hits(side: Side, moves: Iterable[tuple[int, int, bool]]) -> list[Shift]:
    """The checkers that a play carries, each blot going to the bar as it is hit."""
    carried = []
    for start, end, hit in moves:
        carried += [Shift(side, start, end), *([Shift(side.opponent, BAR - end, BAR)] if hit else [])]
    return carried
