"""All that was seen of one turn, in the form in which it is weighed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from controller.referee.lines import Attempt, Line
from controller.referee.sight import Evidence, Sight, evidence
from controller.referee.throws import Reading
from controller.rules import Side
from vision.profile import Seating


@dataclass(frozen=True, slots=True)
class Testimony:
    t: float
    sight: Sight
    seating: Seating
    dice: Reading
    void_cost: float
    """Of the throw not counting."""
    side_costs: tuple[float, float]
    """Of it being a valid throw of light's, and of dark's."""
    ended_at: float = math.inf
    attempt: Attempt | None = None
    remade: bool = False
    blinded: bool = False
    """The board changed while nothing could be seen."""
    pictures: tuple[float, ...] = ()
    played: bool = False
    """A play ended the turn or stood for long, whatever has become of it."""
    stood: Attempt | None = None

    def side_cost(self, side: Side) -> float:
        return self.side_costs[side is Side.DARK]

    def board(self, line: Line) -> Evidence:
        return evidence(self.sight, self.seating, line.misreads, self.ended_at)
