"""A photograph of a board as a position of the game."""

from dataclasses import dataclass
from enum import StrEnum

from calibration.locating import Located
from controller.formats import Situation
from controller.rules import BAR, Cube, Match, Position, Roll, Side
from vision.frame import Picture
from vision.photo import Reading, read_photo
from vision.profile import Seating

OWNED_FROM_MIDDLE = 0.25
"""A cube lies on one player's side if it is this far from the middle line, in depths of the field."""
_POINTS = range(1, BAR + 1)


class Home(StrEnum):
    """Where light's home board is in the picture."""

    BOTTOM_RIGHT = "bottom-right"
    BOTTOM_LEFT = "bottom-left"
    TOP_RIGHT = "top-right"
    TOP_LEFT = "top-left"

    @property
    def seating(self) -> Seating:
        return Seating(self.startswith("top"), self.endswith("left"))


@dataclass(frozen=True, slots=True)
class Photograph:
    reading: Reading

    @classmethod
    def of(cls, picture: Picture, board: Located) -> "Photograph":
        return cls(read_photo(picture, board.straight, board.lattice))

    @property
    def homes(self) -> list[Home]:
        """Where light's home could be, likeliest first: that is the way round that gives the fewest pips."""
        return sorted(Home, key=lambda home: sum(map(self._position(home).pips, Side)))

    @property
    def dice(self) -> list[int]:
        """The high one first."""
        return sorted((die.value for die in self.reading.observation.dice), reverse=True)

    def situation(self, home: Home, turn: Side = Side.LIGHT, *, played: bool = False) -> Situation:
        """The position in a money game.

        It has the dice as its roll if there are two, unless they have been `played`.
        """
        roll = Roll(*self.dice) if len(self.dice) == 2 and not played else None
        return Situation(self._position(home), turn, roll, Match(cube=self._cube(home)))

    def doubtful_points(self, home: Home) -> list[int]:
        """The points whose reading is in doubt, as light counts them."""
        return [point for point in _POINTS if home.seating.place(point, light=True) in self.reading.doubts]

    def _position(self, home: Home) -> Position:
        counts, place = self.reading.counts, home.seating.place
        return Position(
            tuple(counts[place(point, light=True)].light for point in _POINTS),
            tuple(counts[place(point, light=False)].dark for point in _POINTS),
        )

    def _cube(self, home: Home) -> Cube:
        """A cube that shows 64 has not been turned. Any other belongs to the player on whose side it lies."""
        seen = self.reading.observation.cube
        if seen is None or seen.value == 64:
            return Cube()
        if abs(seen.y - 0.5) < OWNED_FROM_MIDDLE:
            return Cube(seen.value)
        return Cube(seen.value, Side.LIGHT if (seen.y < 0.5) == home.seating.light_on_top else Side.DARK)
