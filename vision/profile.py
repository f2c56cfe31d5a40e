"""What is known about one table: where the board is, what its checkers look like and who sits where."""

from dataclasses import dataclass

from vision.observation import BAR_PLACE

Spot = tuple[float, float]
Corners = tuple[Spot, Spot, Spot, Spot]
"""The playing field in the picture, clockwise. The first two span the row called top."""


@dataclass(frozen=True, slots=True)
class Seating:
    """Where light's home board is in the picture. Dark's faces it, and each player sits behind their own."""

    light_on_top: bool
    home_on_left: bool

    def place(self, point: int, *, light: bool) -> int:
        """The index in `Observation.places` of a player's own point 1 to 24, or of the bar for 25."""
        if point == 25:
            return BAR_PLACE
        own_row = point <= 12
        from_home_end = point - 1 if own_row else 24 - point
        column = from_home_end if self.home_on_left else 11 - from_home_end
        on_top = own_row == (light == self.light_on_top)
        return column if on_top else 12 + column


SEATINGS = tuple(Seating(top, left) for top in (False, True) for left in (False, True))


@dataclass(frozen=True, slots=True)
class Palette:
    """The two checker colours, as vision.colours describes a checker."""

    light: tuple[float, ...]
    dark: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Profile:
    picture_size: tuple[int, int]
    """Width and height of the pictures that `corners` refers to."""
    corners: Corners
    palette: Palette | None = None
    seating: Seating | None = None
    by_hand: bool = False
    """True if a person gave the corners. They then hold even where the board could not be found unaided."""
