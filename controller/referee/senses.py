"""Board, dice and cube as followed over time."""

from controller.referee.cube import CubeWatch
from controller.referee.habits import Habits
from controller.referee.sight import BoardWatch, Sight
from controller.referee.throws import DiceWatch
from vision.observation import COVER_CELL, Observation

FIELD_CELLS = range(round(1 / COVER_CELL))


class Senses:
    def __init__(self, t: float) -> None:
        self.t = t
        self.board = BoardWatch()
        self.dice = DiceWatch()
        self.cube = CubeWatch()
        self.habits = Habits()
        self.hands = False
        """Whether anything covers, or moves over, the field."""

    def look(self, observation: Observation) -> None:
        self.t = observation.t
        self.board.look(observation)
        self.dice.look(observation)
        self.cube.look(observation)
        over_field = any(column in FIELD_CELLS and row in FIELD_CELLS for column, row in observation.unseen)
        self.hands = over_field or not observation.clear

    @property
    def sight(self) -> Sight:
        return self.board.sight

    @property
    def untouched_for(self) -> float:
        return self.t - self.sight.touched_at
