"""Reads a single picture: the table's reader is shown one frame, and the number of checkers stands in for a referee."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.colours import A_SIDE
from vision.frame import Frame
from vision.geometry import Array
from vision.lattice import Lattice
from vision.observation import BAR_PLACE, POINTS, Count, Observation, Place
from vision.reader import BoardReader
from vision.straight import Straightener

SMALL_SET = 12
"""The most checkers a side that a small set has. One or two short of 15 are likelier hidden."""
WHILE_BEARING_OFF, WHILE_SPREAD, TOO_MANY = 0.04, 0.006, 0.002
"""How likely each other total is, beside 15. A side that is spread over the board has seldom borne any off."""
SMALL_SETS = 0.008
"""The same for each pair of equal totals that a small set may have."""
SURE = 0.97
"""The chance of the whole position from which it is promised."""


@dataclass(frozen=True)
class Reading:
    observation: Observation
    counts: tuple[Count, ...]
    """The likeliest position, with the number of checkers a side as evidence."""
    doubts: dict[int, Count | None]
    """What else each doubtful place may hold, or None for one that is hidden."""
    edge_hidden: bool = False
    """True if the bases of some points are cut off or covered."""

    @property
    def covered(self) -> bool:
        return not self.observation.clear

    @property
    def totals(self) -> Count:
        return Count(*np.sum(self.counts, axis=0).tolist())

    @property
    def miscounted(self) -> bool:
        """True if a side has too many checkers, or seems to lack some while it is still spread over the board."""
        whole = max(self.totals) if max(self.totals) <= SMALL_SET else A_SIDE
        return any(
            total > A_SIDE or (total < whole and spread)
            for total, spread in zip(self.totals, _spread(self.counts), strict=True)
        )

    @property
    def sure(self) -> bool:
        return not (self.doubts or self.miscounted)


def read_photo(picture: Array, straight: Straightener, lattice: Lattice) -> Reading:
    reader = BoardReader(straight, lattice, None, Frame(0.0, picture))
    seen, weighed = reader.observation, weigh_by_totals(reader.places)
    counts = tuple(place.count for place in weighed)
    # With all thirty in view, a cup or a banner hides none. A hand may be moving one.
    in_view = [place.count for place in reader.places] if reader.edge_hidden else counts
    hides = reader.arm_in_view or tuple(np.sum(in_view, axis=0)) != (A_SIDE, A_SIDE)
    weighed = tuple(
        replace(place, hidden=hides and own.hidden) for place, own in zip(weighed, seen.places, strict=True)
    )
    return Reading(replace(seen, places=weighed), counts, _doubts(weighed), reader.edge_hidden)


def _spread(counts: Sequence[Count]) -> list[bool]:
    """For each side, whether its checkers are in more than one quarter, or on the bar."""
    quarters = np.reshape(counts[:POINTS], (4, 6, 2)).any(axis=1).sum(axis=0) + counts[BAR_PLACE]
    return [each > 1 for each in quarters.tolist()]


def _totals(counts: Sequence[Count]) -> Array:
    """How likely each pair of totals is, for a position much like this one."""
    light, dark = (
        [WHILE_SPREAD if spread else WHILE_BEARING_OFF] * A_SIDE + [1] + [TOO_MANY] * A_SIDE
        for spread in _spread(counts)
    )
    return np.asarray(np.outer(light, dark) + SMALL_SETS * np.diag(np.arange(len(light)) <= SMALL_SET))


def weigh_by_totals(places: tuple[Place, ...]) -> tuple[Place, ...]:
    """Each place's chances, given the others and how many checkers a side is likely to have."""
    after, weighed = _totals([place.count for place in places]), []
    size = len(after)

    def without(count: Count) -> tuple[slice, slice]:
        return np.s_[: max(size - count.light, 0), : max(size - count.dark, 0)]

    before = np.zeros((len(places), size, size))
    before[0, 0, 0] = 1
    for place, so_far, with_it in zip(places, before, before[1:], strict=False):
        for count, chance in place.chances.items():
            with_it[count.light :, count.dark :] += chance * so_far[without(count)]
    for place, so_far in zip(places[::-1], before[::-1], strict=True):
        from_here, weights = np.zeros((size, size)), {}
        for count, chance in place.chances.items():
            term = chance * after[count.light :, count.dark :]
            weights[count] = float(np.vdot(term, so_far[without(count)]))
            from_here[without(count)] += term
        total = sum(weights.values())
        weighed.append(Place({count: weight / total for count, weight in weights.items()}) if total else place)
        after = from_here
    return tuple(weighed[::-1])


def _doubts(places: tuple[Place, ...]) -> dict[int, Count | None]:
    """The hidden places, and the weakest of the others until the rest can be promised."""
    doubts: dict[int, Count | None] = {index: None for index, place in enumerate(places) if place.hidden}
    chance = 1.0
    for index, place in sorted(enumerate(places), key=lambda entry: -entry[1].chance(entry[1].count)):
        chance *= place.chance(place.count)
        if (chance < SURE or (all(place.count) and index < len(places) - 1)) and not place.hidden:
            others = sorted(place.chances, key=place.chance)
            doubts[index] = others[max(len(others) - 2, 0)]
    return dict(sorted(doubts.items()))
