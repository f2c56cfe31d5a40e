"""Hands that go beyond an end of the board and come straight back, as they do to press a clock."""

from typing import NamedTuple

from controller.referee import waits
from vision.observation import Observation


class Reach(NamedTuple):
    on_left: bool
    t: float
    """When the hand came back."""


class ReachTracker:
    def __init__(self) -> None:
        self.last: Reach | None = None
        self._since: list[float | None] = [None, None]

    def look(self, observation: Observation) -> None:
        for end, (reached, since) in enumerate(zip(observation.beyond, self._since, strict=True)):
            if reached and since is None:
                self._since[end] = observation.t
            elif not reached and since is not None:
                self._since[end] = None
                if observation.t - since <= waits.PRESS:
                    self.last = Reach(end == 0, observation.t)
