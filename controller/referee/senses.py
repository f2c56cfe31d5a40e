"""Board, dice and cube as followed over time."""

import math

from controller.referee.cube import CubeWatch
from controller.referee.habits import Habits
from controller.referee.sight import BoardWatch, Sight
from controller.referee.throws import DiceWatch
from vision.observation import COVER_CELL, Observation

FIELD_CELLS = range(round(1 / COVER_CELL))
BLINDED_PLACES = 22
BLINDED_S = 2.0
"""With no frames, or this many places covered, for this long, a whole turn may have gone by."""
REREADING_S = 0.9


class Senses:
    def __init__(self, t: float) -> None:
        self.t = t
        self.board = BoardWatch()
        self.dice = DiceWatch()
        self.cube = CubeWatch()
        self.habits = Habits()
        self.hands = False
        """Whether anything covers, or moves over, the field."""
        self.missed_at = -math.inf
        """When checkers were last found moved after a time in which nothing could be seen."""
        self._saw_at = math.inf
        self._sight_returned_at = -math.inf

    def look(self, observation: Observation) -> None:
        if sum(place.hidden for place in observation.places) < BLINDED_PLACES:
            if observation.t - self._saw_at > BLINDED_S:
                self._sight_returned_at = observation.t
            self._saw_at = observation.t
        self.t = observation.t
        self.board.look(observation)
        self.dice.look(observation)
        self.cube.look(observation)
        if 0 <= self.sight.moved_at - self._sight_returned_at < REREADING_S:
            self.missed_at = self.sight.moved_at
        over_field = any(column in FIELD_CELLS and row in FIELD_CELLS for column, row in observation.unseen)
        self.hands = over_field or not observation.clear

    @property
    def sight(self) -> Sight:
        return self.board.sight

    @property
    def untouched_for(self) -> float:
        return self.t - self.sight.touched_at
