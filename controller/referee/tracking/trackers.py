"""Checkers, dice and cube as followed over time, and how much of that time could not be seen."""

import math

from controller.referee import waits
from controller.referee.tracking.checkers import CheckerTracker, StillBoard
from controller.referee.tracking.cube import CubeRest, CubeTracker
from controller.referee.tracking.dice import DiceTracker, Throw
from controller.referee.tracking.reaches import ReachTracker
from vision.observation import COVER_CELL, Observation

FIELD_CELLS = range(round(1 / COVER_CELL))
BLINDING_PLACES = 22
"""With this many places hidden, the board is out of sight."""


class Trackers:
    def __init__(self, t: float) -> None:
        self.t = t
        self.checkers, self.dice, self.cube = CheckerTracker(), DiceTracker(), CubeTracker()
        self.reaches = ReachTracker()
        self.hands = False
        """Whether anything covers, or moves over, the field."""
        self.unseen_s = 0.0
        """The length of all the blind spells so far."""
        self._saw_at: float | None = None
        self._back_at = -math.inf

    def look(self, observation: Observation) -> list[Throw | CubeRest]:
        """What has come to rest with this frame, the earlier first."""
        t = self.t = observation.t
        if sum(place.hidden for place in observation.places) < BLINDING_PLACES:
            if self._saw_at is None or t - self._saw_at > waits.BLIND:
                self._back_at = t
                self.unseen_s += 0.0 if self._saw_at is None else t - self._saw_at
            self._saw_at = t
        over_field = any(column in FIELD_CELLS and row in FIELD_CELLS for column, row in observation.unseen)
        self.hands = over_field or not observation.clear
        self.checkers.look(observation)
        self.reaches.look(observation)
        return [each for each in (self.cube.look(observation), self.dice.look(observation, self._back_at)) if each]

    @property
    def snapshot(self) -> StillBoard:
        return self.checkers.snapshot

    @property
    def blind(self) -> bool:
        return len(self.snapshot.hidden) >= BLINDING_PLACES

    @property
    def untouched_for(self) -> float:
        return self.t - max(self.snapshot.touched_at, self._back_at)

    @property
    def steady(self) -> bool:
        return self.untouched_for >= waits.STEADY and not self.snapshot.wavering and not self.blind
