"""What a player's errors add up to."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ErrorRates:
    """The equity that was lost, and the number of decisions that GNU Backgammon counts."""

    checker_loss: float
    unforced_plays: int
    cube_loss: float
    close_cubes: int
