"""Whose throw it looks like, from where each player's dice land and what colour they are."""

import math
from collections import deque

from controller.referee.throws import Reading
from controller.rules import Side
from vision.profile import Seating

REMEMBERED_THROWS = 6
HABIT_THROWS = 3
"""This many alike, with no exception, make a habit."""
OTHER_HALF = 2.0
"""The cost of a throw into the half that a player has so far never used."""
OTHER_COLOUR = 3.0
"""The cost of a throw with the opponent's dice."""
TELLING_COLOUR = 20.0
"""The distance in L*a*b* from which two pairs of dice are told apart in any light."""
LOWER_DIE = 0.7
"""The cost of opening with the lower die in one's own half. At home, dice land anywhere."""


def in_own_half(x: float, side: Side, seating: Seating) -> bool:
    """Whether a spot is on the player's right. Each sits behind their home board."""
    on_top = seating.light_on_top == (side is Side.LIGHT)
    return (x < 0.5) == on_top


def opening_cost(reading: Reading, side: Side, seating: Seating) -> float:
    if len(reading.xs) < 2:
        return 0.0
    values = [faces.index(max(faces)) for faces in reading.faces]
    return 0.0 if in_own_half(reading.xs[values.index(max(values))], side, seating) else LOWER_DIE


class Habits:
    def __init__(self) -> None:
        self._throws: dict[Side, deque[Reading]] = {side: deque(maxlen=REMEMBERED_THROWS) for side in Side}
        self._costs: dict[tuple[object, ...], float] = {}

    def learn(self, side: Side, reading: Reading) -> None:
        if len(reading.xs) == 2:
            self._throws[side].append(reading)
            self._costs.clear()

    def cost(self, reading: Reading, side: Side) -> float:
        if (key := (reading.xs, reading.colours, side)) not in self._costs:
            self._costs[key] = self._cost(reading, side)
        return self._costs[key]

    def looks_like(self, reading: Reading, side: Side) -> bool:
        """Whether their colour, or where they lie, says that the dice are the side's and not the opponent's."""
        return self.cost(reading, side) + OTHER_HALF <= self.cost(reading, side.opponent)

    def opponents_dice(self, reading: Reading, side: Side) -> bool:
        return self.cost(reading, side) >= OTHER_COLOUR

    def _cost(self, reading: Reading, side: Side) -> float:
        halves = {x < 0.5 for throw in self._throws[side] for x in throw.xs}
        habit = len(self._throws[side]) >= HABIT_THROWS and len(halves) == 1
        other_half = habit and bool(reading.xs) and not any((x < 0.5) in halves for x in reading.xs)
        return OTHER_HALF * other_half + OTHER_COLOUR * self._other_colour(reading, side)

    def _other_colour(self, reading: Reading, side: Side) -> bool:
        if not reading.colours or min(map(len, self._throws.values())) < 2:
            return False
        return all(
            self._nearest(colour, side) > max(TELLING_COLOUR, 3 * self._nearest(colour, side.opponent))
            for colour in reading.colours
        )

    def _nearest(self, colour: tuple[float, ...], side: Side) -> float:
        return min(math.dist(colour, known) for throw in self._throws[side] for known in throw.colours)
