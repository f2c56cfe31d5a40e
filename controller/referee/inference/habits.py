"""What these players usually do: where each one's dice land and what colour they are, and where their clock stands."""

import math
from collections import deque

from controller.referee.inference import costs
from controller.referee.tracking.dice import DiceReading
from controller.rules import Side
from vision.profile import Seating

REMEMBERED_THROWS = 5
HABIT_THROWS = 3
"""This many in one half, with no exception, make a habit."""
TELLING_COLOUR = 20.0
"""The distance in L*a*b* from which two pairs of dice are told apart in any light."""
REMEMBERED_REACHES, HABIT_REACHES, STRAY_SHARE = 24, 5, 0.15
"""A clock stands where hands have gone after so many whole plays, and seldom in the middle of one."""


def in_own_half(x: float, side: Side, seating: Seating) -> bool:
    """Whether a spot is on the player's right. Each sits behind their home board."""
    on_top = seating.light_on_top == (side is Side.LIGHT)
    return (x < 0.5) == on_top


def opening_cost(reading: DiceReading, side: Side, seating: Seating) -> float:
    """Of the side having won the opening roll."""
    if len(reading.xs) < 2:
        return 0.0
    values = [faces.index(max(faces)) for faces in reading.faces]
    return 0.0 if in_own_half(reading.xs[values.index(max(values))], side, seating) else costs.LOWER_DIE


class Habits:
    def __init__(self) -> None:
        self._throws: dict[Side, deque[DiceReading]] = {side: deque(maxlen=REMEMBERED_THROWS) for side in Side}
        self._reaches: dict[bool, deque[bool]] = {left: deque(maxlen=REMEMBERED_REACHES) for left in (True, False)}

    def learn(self, side: Side, reading: DiceReading) -> None:
        """Takes in a throw that the side played. A new colour means new dice, and the old ones are forgotten."""
        if len(reading.xs) < 2:
            return
        if self._throws[side] and all(self._nearest(colour, side) > TELLING_COLOUR for colour in reading.colours):
            self.forget()
        self._throws[side].append(reading)

    def learn_reach(self, *, on_left: bool, after_whole_play: bool) -> None:
        """Takes in a hand that went beyond that end of the board while the dice were left lying."""
        self._reaches[on_left].append(after_whole_play)

    def has_clock(self, *, on_left: bool) -> bool:
        reaches = self._reaches[on_left]
        return reaches.count(True) >= HABIT_REACHES and reaches.count(False) <= STRAY_SHARE * len(reaches)

    def forget(self) -> None:
        """Of the dice. A clock stays where it is."""
        for throws in self._throws.values():
            throws.clear()

    def cost(self, reading: DiceReading, side: Side) -> float:
        """Of the dice being the side's."""
        halves = {x < 0.5 for throw in self._throws[side] for x in throw.xs}
        habit = len(self._throws[side]) >= HABIT_THROWS and len(halves) == 1
        other_half = habit and bool(reading.xs) and not any((x < 0.5) in halves for x in reading.xs)
        if self._opponents_colour(reading, side):
            return costs.OTHER_HALF_AND_COLOUR if other_half else costs.OTHER_COLOUR
        return costs.OTHER_HALF * other_half

    def _opponents_colour(self, reading: DiceReading, side: Side) -> bool:
        if not reading.colours or not all(self._throws.values()):
            return False
        return all(
            self._nearest(colour, side) > TELLING_COLOUR > 2 * self._nearest(colour, side.opponent)
            for colour in reading.colours
        )

    def _nearest(self, colour: tuple[float, ...], side: Side) -> float:
        return min(math.dist(colour, known) for throw in self._throws[side] for known in throw.colours)
