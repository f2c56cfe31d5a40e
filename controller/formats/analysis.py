"""An engine's verdict on a match record. Games and actions are counted from 0, as the record holds them."""

from dataclasses import dataclass

from controller.formats.situation import Situation
from controller.rules import CubeAction, Play, Side


@dataclass(frozen=True, slots=True)
class ErrorRates:
    """Rates are GNU Backgammon's "Error rate mEMG": thousandths of a point lost per decision."""

    checker_loss: float
    unforced_plays: int
    cube_loss: float
    close_cubes: int

    @property
    def checker(self) -> float:
        return 1000 * self.checker_loss / max(1, self.unforced_plays)

    @property
    def cube(self) -> float:
        return 1000 * self.cube_loss / max(1, self.close_cubes)

    @property
    def overall(self) -> float:
        return 1000 * (self.checker_loss + self.cube_loss) / max(1, self.unforced_plays + self.close_cubes)


@dataclass(frozen=True, slots=True)
class Mistake:
    game: int
    action: int
    side: Side
    situation: Situation
    """Before the decision."""
    loss: float
    best: Play | CubeAction | None
    """None when it was best not to double."""


@dataclass(frozen=True, slots=True)
class Standing:
    game: int
    action: int
    light: float
    """Light's chance after this play: of the match, or in a money session of the game."""


@dataclass(frozen=True, slots=True)
class Analysis:
    plies: int
    light: ErrorRates
    dark: ErrorRates
    mistakes: tuple[Mistake, ...]
    """The worst first."""
    standings: tuple[Standing, ...]
