"""What the camera saw, with its doubt. Plain data.

Places on the board are given as seen in the picture. *Field coordinates* run from (0, 0) at the playing field's
top left corner to (1, 1) at its bottom right; the bar is at x = 0.5 and the trays lie outside 0..1.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

POINTS = 24
"""Places 0 to 11 are the top row, left to right, and 12 to 23 the bottom row, left to right."""
BAR_PLACE = 24
"""The bar's index among the places."""
FULL_ROW = 5
"""More checkers than this on a point lie on top of others."""

NEVER = 1e-6
"""The chance of a count that vision did not even consider."""

COVER_CELL = 1 / 16
"""The side of a cell of `Observation.unseen`, in field coordinates."""
EVERYWHERE = frozenset((column, row) for column in range(-4, 20) for row in range(-3, 19))
"""All such cells that a view can hold."""


class Hindrance(StrEnum):
    """Why little or nothing of the board can be read."""

    NO_BOARD = "no-board"
    DARK = "dark"
    COVERED = "covered"
    UNSTEADY = "unsteady"
    OTHER_BOARD = "other-board"
    TURNED = "turned"


class Count(NamedTuple):
    """The checkers in one place. Both colours share the bar, and a point after a forgotten hit."""

    light: int = 0
    dark: int = 0


@dataclass(frozen=True, slots=True)
class Place:
    """A point or the bar. While `hidden`, by a hand or by motion, `chances` is the last reading and no evidence.

    The chances come from pixels alone. A full row leaves a fair chance for more checkers piled on top of it.
    """

    chances: Mapping[Count, float]
    hidden: bool = False

    @property
    def count(self) -> Count:
        """The likeliest count."""
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, count: Count) -> float:
        return max(self.chances.get(count, 0.0), NEVER)


@dataclass(frozen=True, slots=True)
class Die:
    """A pip die at rest on the field or the bar, in field coordinates."""

    x: float
    y: float
    faces: tuple[float, ...]
    """The chances that 1, 2, ... 6 is up."""
    colour: tuple[float, float, float]
    """CIE L*a*b* of its body, L from 0 to 100."""
    flat: float = 1.0
    """The chance that it is not cocked."""
    on_checker: bool = False

    @property
    def value(self) -> int:
        return 1 + self.faces.index(max(self.faces))


@dataclass(frozen=True, slots=True)
class CubeSighting:
    """The doubling cube at rest, in field coordinates."""

    x: float
    y: float
    faces: Mapping[int, float]
    """The chances that 2, 4, ... 64 is up. A logo counts as 64."""

    @property
    def value(self) -> int:
        return max(self.faces, key=self.faces.__getitem__)


@dataclass(frozen=True, slots=True)
class Observation:
    """One look at the table. Dice and cube are listed only while they are still and in plain view."""

    t: float
    """The time in seconds on the frame source's clock."""
    places: tuple[Place, ...]
    """The 24 points, then the bar."""
    dice: tuple[Die, ...] = ()
    cube: CubeSighting | None = None
    unseen: frozenset[tuple[int, int]] = frozenset()
    """The cells (column, row) that are covered or moving, on the field and around it."""
    off: Place | None = None
    """The chances of each count of checkers borne off: in the trays, or beside the board. None when that cannot be
    told; hidden like a point."""
    hindrance: Hindrance | None = None
    """Why the board cannot be read, while most or all places are hidden."""
    beyond: tuple[bool, bool] = (False, False)
    """For the left end of the board and the right, True if a hand or anything else has just come beyond it."""

    @classmethod
    def blind(cls, t: float, places: tuple[Place, ...], hindrance: Hindrance) -> "Observation":
        """Nothing can be seen. `places` is the last reading."""
        hidden = tuple(Place(place.chances, hidden=True) for place in places)
        return cls(t, hidden, unseen=EVERYWHERE, hindrance=hindrance)

    @property
    def clear(self) -> bool:
        """True if every point and the bar can be seen."""
        return not any(place.hidden for place in self.places)

    def hides(self, x: float, y: float) -> bool:
        """True if a die or the cube could lie at this spot without being listed."""
        return (int(x // COVER_CELL), int(y // COVER_CELL)) in self.unseen
