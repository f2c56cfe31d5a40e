"""The checkers as they read, with the flicker of single frames taken out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import add, ne
from typing import NamedTuple

from controller.rules import BAR, Counts, Position, Side
from vision.observation import BAR_PLACE, Count, Observation, Place
from vision.profile import Seating

TRAY = BAR_PLACE + 1
"""The index of the borne-off checkers, after the points and the bar."""
FLICKER_S = 0.15
"""A reading that changes with no hand near it counts once it has lasted this long."""
BLINDING_PLACES = 22
"""With this many places hidden, the board is out of sight."""

_UNREAD = Place({Count(): 1.0}, hidden=True)
_NUMBERS = itertools.count(TRAY + 1)


class Row(NamedTuple):
    """One colour as it reads, by its owner's points. Index 0 is the 1 point, and 24 the bar."""

    counts: Counts
    """The points and the bar. A hidden place keeps its last reading."""
    off: int
    """The checkers in the trays. They are too often misread to say anything against a position."""
    hidden: frozenset[int]
    places: tuple[int, ...]
    """Where in the picture each index is."""

    def differing(self, counts: Counts) -> set[int]:
        """The indexes that are in view and read otherwise than the counts."""
        return set(itertools.compress(range(BAR), map(ne, counts, self.counts))) - self.hidden


@dataclass(frozen=True, eq=False)
class Board:
    """The places in the picture's order, and then the trays."""

    chances: tuple[Mapping[Count, float], ...] = (_UNREAD.chances,) * (TRAY + 1)
    counts: tuple[Count, ...] = (Count(),) * (TRAY + 1)
    hidden: frozenset[int] = frozenset(range(TRAY))
    """The points, or the bar, that cannot be seen. Trays that cannot be seen read as empty."""
    readings: tuple[int, ...] = tuple(range(TRAY + 1))
    """A number for each place's chances, which no other reading of any place has."""
    _rows: dict[tuple[Seating, Side], Row] = field(default_factory=dict, init=False, repr=False)

    @property
    def blank(self) -> bool:
        """True until a first place has been seen."""
        return all(chances is _UNREAD.chances for chances in self.chances)

    def row(self, seating: Seating, side: Side) -> Row:
        if (row := self._rows.get((seating, side))) is None:
            places, colour = _places(seating, side), side is Side.DARK
            *counts, off = (self.counts[place][colour] for place in places)
            hidden = frozenset(map(places.index, self.hidden))
            row = self._rows[seating, side] = Row(tuple(counts), off, hidden, places)
        return row

    def position(self, seating: Seating) -> Position:
        """The board as it reads, which may be no position of any game."""
        return Position(*(self.row(seating, side).counts for side in Side))

    def stated(self, place: int, side: Side, checkers: int) -> float:
        """The chance that vision gives to the side having so many checkers there."""
        colour = side is Side.DARK
        return sum(chance for count, chance in self.chances[place].items() if count[colour] == checkers)


class BoardTracker:
    """Follows the places from frame to frame. `board` stays the same object until a count or the cover changes."""

    def __init__(self, last_seen: Sequence[Count] = ()) -> None:
        self.board = Board(counts=(*last_seen, Count())) if last_seen else Board()
        self.changes = Count()
        """How often a place has changed so far, in each colour."""
        self.hidden_since = dict.fromkeys(range(TRAY), -math.inf)
        """When each of the hidden places went out of sight."""
        self._settled = [_UNREAD.chances] * (TRAY + 1)
        self._wavering: dict[int, tuple[Count, float]] = {}

    @property
    def steady(self) -> bool:
        return not self._wavering

    def look(self, observation: Observation) -> None:
        old, t, off = self.board, observation.t, observation.off
        counts, hidden = list(old.counts), set()
        for index, place in enumerate((*observation.places, off or _UNREAD)):
            if place.hidden and (index != TRAY or off):
                hidden.add(index)
                self._wavering.pop(index, None)
            elif place.chances is not self._settled[index] or index in self._wavering:
                count = place.count
                if count != counts[index] and index not in old.hidden:
                    if self._wavering.get(index, (None, t))[0] != count:
                        self._wavering[index] = count, t
                    if t - self._wavering[index][1] < FLICKER_S:
                        continue
                if index != TRAY and self._settled[index] is not _UNREAD.chances:
                    self.changes = Count(*map(add, self.changes, map(ne, count, counts[index])))
                counts[index], self._settled[index] = count, place.chances
                self._wavering.pop(index, None)
        hidden.discard(TRAY)
        if hidden != old.hidden or tuple(counts) != old.counts:
            self.hidden_since = {place: self.hidden_since.get(place, t) for place in hidden}
            readings = (
                number if now is was or now == was else next(_NUMBERS)
                for number, was, now in zip(old.readings, old.chances, self._settled, strict=True)
            )
            self.board = Board(tuple(self._settled), tuple(counts), frozenset(hidden), tuple(readings))


@cache
def _places(seating: Seating, side: Side) -> tuple[int, ...]:
    return (*(seating.place(point, light=side is Side.LIGHT) for point in range(1, BAR + 1)), TRAY)
