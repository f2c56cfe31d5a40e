"""The two sides and where their checkers stand."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

CHECKERS = 15
OFF = 0
"""The point number of a checker that has been borne off."""
HOME = 6
"""The highest point of a home board."""
BAR = 25
"""The point number of the bar. A player's point `n` is the opponent's point `BAR - n`."""

Counts = tuple[int, ...]
"""One player's checkers: own points 1 to 24 and then the bar. The rest of the 15 are off."""


class Side(StrEnum):
    """The player with the lighter checkers, and the other."""

    LIGHT = "light"
    DARK = "dark"

    @property
    def opponent(self) -> Side:
        return Side.DARK if self is Side.LIGHT else Side.LIGHT


class PositionFault(StrEnum):
    """Why checkers cannot stand so in any game."""

    TOO_MANY_CHECKERS = "too-many-checkers"
    SHARED_POINT = "shared-point"
    NO_CHECKERS = "no-checkers"


def counts(points: Mapping[int, int]) -> Counts:
    """Counts from a mapping of own point number to checkers, such as `{BAR: 1, 6: 5}`."""
    return tuple(points.get(point, 0) for point in range(1, BAR + 1))


class Position(NamedTuple):
    """Where the checkers stand. It can also hold what no game allows, since a camera may see that: ask `fault`."""

    light: Counts
    dark: Counts

    @classmethod
    def seen_by(cls, side: Side, own: Counts, opposing: Counts) -> Position:
        return cls(own, opposing) if side is Side.LIGHT else cls(opposing, own)

    def of(self, side: Side) -> Counts:
        return self.light if side is Side.LIGHT else self.dark

    def at(self, side: Side, point: int) -> int:
        """The side's checkers on its own point, which may be `OFF` or `BAR`."""
        own = self.of(side)
        return CHECKERS - sum(own) if point == OFF else own[point - 1]

    def pips(self, side: Side) -> int:
        return sum(point * count for point, count in enumerate(self.of(side), 1))

    def rearmost(self, side: Side) -> int:
        """The side's highest occupied point, or `OFF` when it has borne off all."""
        own = self.of(side)
        return next((point for point in range(BAR, OFF, -1) if own[point - 1]), OFF)

    def swapped(self) -> Position:
        """The same position with the colours exchanged."""
        return Position(self.dark, self.light)

    def closed_out(self, side: Side) -> bool:
        """True if the side is on the bar against six closed points, and so need not roll."""
        return self.at(side, BAR) > 0 and min(self.of(side.opponent)[:HOME]) >= 2

    @property
    def contact(self) -> bool:
        """True if a checker can still be hit."""
        return self.rearmost(Side.LIGHT) + self.rearmost(Side.DARK) > BAR

    @property
    def winner(self) -> Side | None:
        """The side that has borne off all its checkers."""
        return next((side for side in Side if not any(self.of(side))), None)

    @property
    def fault(self) -> PositionFault | None:
        if max(sum(self.light), sum(self.dark)) > CHECKERS:
            return PositionFault.TOO_MANY_CHECKERS
        if any(own and opposing for own, opposing in zip(self.light[:24], self.dark[23::-1], strict=True)):
            return PositionFault.SHARED_POINT
        if not any(self.light) and not any(self.dark):
            return PositionFault.NO_CHECKERS
        return None


_START = counts({24: 2, 13: 5, 8: 3, 6: 5})
OPENING = Position(_START, _START)
_NACK_START = counts({24: 2, 23: 2, 13: 4, 8: 3, 6: 4})
NACKGAMMON = Position(_NACK_START, _NACK_START)
"""Nackgammon's opening position, with four checkers back."""
