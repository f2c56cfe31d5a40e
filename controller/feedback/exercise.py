"""A position that is being practised, as the outputs need to know it."""

from dataclasses import dataclass

from controller.formats import Situation
from controller.rules import CubeAction, Play, Side

Choice = Play | CubeAction | None
"""What a player decides. None is to roll without doubling."""


@dataclass(frozen=True, slots=True)
class Solution:
    """The player's answer beside the best one."""

    chosen: Choice
    best: Choice
    loss: float
    """The equity that the answer lost, scaled to a cube of 1."""
    right: bool
    """True if the answer is the best one, or too close to it to tell."""


@dataclass(frozen=True, slots=True)
class Exercise:
    situation: Situation
    answered: bool = False
    solution: Solution | None = None
    """The judgement of the answer, once there is one."""
    tried: int = 0
    """Positions answered since practice began."""
    solved: int = 0
    """How many of them were right at the first try."""

    @property
    def player(self) -> Side:
        """Who has to decide."""
        return self.situation.turn.opponent if self.situation.doubled else self.situation.turn
