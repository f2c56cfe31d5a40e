"""From the checker map to how likely each count is in each place."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.colours import SAME_COLOUR, Known, describe, leaning, light_odds, likeness
from vision.edges import WHOLE, Edges
from vision.geometry import Array
from vision.ground import Ground, light_at
from vision.lattice import NARROWEST_BAR, Lattice
from vision.networks import sigmoid
from vision.observation import BAR_PLACE, FULL_ROW, NEVER, Count, Place
from vision.profile import Palette
from vision.straight import peaks

FAINTEST = 0.1
LIKELY_PEAK = 0.45
"""The height from which a peak is more likely a checker than not, before anything else is known of it."""
ABOVE_EVERY_PEAK = 1.05
"""A height counts by its log-odds as a share of this."""
PLAINEST = 9.5
"""The largest log-odds that a checker is there."""
UNSEEN = 1e-4
"""The chance of one more checker on a point, where the map shows none."""
UNSEEN_IN_GAP = 0.1
"""The same where a row has a gap that one checker would fill, as behind a deep frame."""
UNSEEN_ON_PILE = 0.01
"""The same on a full row, or on the bar: from above, a checker squarely on another looks like one."""
UNSEEN_AT_EDGE = 0.1
"""The same where a point's base is out of sight. How much is lost is only estimated, and half a checker is missed."""
UNDER_THE_FIRST = 0.95
"""The chance of a checker where there is room for it, out of sight, between the base and the first that shows."""
USUAL_DIAMETER = 0.95
"""A checker's diameter, in points' widths."""
OVERLAP = 0.68
"""Two checkers lie one on the other if their middles are nearer than so many diameters."""
CHANGE_OF_COLOUR = 2.5
"""Where facing rows part, this counts as a gap of so many diameters."""
MIXED = 0.01
"""How much rarer two colours on a point are than one."""


class Weights(NamedTuple):
    """What each witness to a checker counts for, in log-odds. `vision.training.confidence` fits them."""

    height: float
    room: float
    """For each checker that would fit between the base and it, beyond the first."""
    crowded: float
    """If it overlaps a likelier one, and cannot be piled on its row."""
    piled: float
    at_wall: float
    """If its middle is at the base, as where a deep frame or the picture's edge hides half of it."""
    on_bar: float
    besides: float
    colour: float


WEIGHTS = Weights(
    height=3.38, room=-2.05, crowded=-5.93, piled=-1.96, at_wall=-0.82, on_bar=-2.52, besides=1.11, colour=0.73
)
ODDS_A_LEANING = 17.0
"""The log-odds for light that a checker gains with its leaning. It is fitted with the weights."""


@dataclass(frozen=True)
class Checkers:
    """Everything that may be a checker on a point or the bar."""

    spots: Array
    places: Array
    witnesses: Array
    """For each spot, the evidence that `Weights` names, but for its colour."""
    descriptions: Array
    diameter: float
    unfound: Mapping[int, tuple[float, ...]]
    """For each point that has room for checkers that were not found, the chance of each such checker."""
    by_colour: Array | float = 0.0
    for_light: Array | float = 0.0
    """Once they are `judged`: what its colour says for each being a checker, and the log-odds that it is light."""

    @cached_property
    def odds(self) -> Array:
        """Log-odds that each is one."""
        return np.asarray(np.minimum(self.witnesses @ WEIGHTS[:-1], PLAINEST) + WEIGHTS.colour * self.by_colour)

    @property
    def plain(self) -> Array:
        return self.odds > 2

    @property
    def rows(self) -> Array:
        """A number for each plain checker, shared with the others on its point. The bar holds both colours."""
        return np.where(self.places == BAR_PLACE, BAR_PLACE + np.arange(len(self.places)), self.places)[self.plain]

    def judged(self, palette: Palette | None, known: Known) -> Checkers:
        """With their colours weighed. Its colour can only speak against one that may show a neighbour's."""
        if palette is None:
            return replace(self, for_light=light_odds(self.descriptions, None))
        alike = likeness(self.descriptions, palette, known)
        overlaps = self.witnesses[:, [Weights._fields.index(each) for each in ("crowded", "piled")]].any(axis=1)
        for_light = np.clip(leaning(self.descriptions, palette, known) * ODDS_A_LEANING, -PLAINEST, PLAINEST)
        return replace(self, by_colour=np.where(overlaps, np.minimum(alike, 0), alike), for_light=for_light)

    def spare(self, due: Array) -> Array:
        """For each, True if its place has as many likelier ones as are due there."""
        likelier = (self.places[:, None] == self.places) & (self.odds[:, None] < self.odds)
        return np.asarray(likelier.sum(axis=1) >= due[self.places])


def find_checkers(heat: Array, view: Array, lattice: Lattice, ground: Ground, edges: Edges = WHOLE) -> Checkers:
    found, pitch = peaks(heat, FAINTEST), lattice.pitch
    top, bottom = (
        np.interp(found[:, 0], *row) for row in zip(lattice.bases[..., 0], edges.shown_from(lattice), strict=True)
    )
    found = found[(found[:, 1] > top - 0.35 * pitch) & (found[:, 1] < bottom + 0.35 * pitch)]
    columns, off_axis = _columns(found, lattice)
    on_field = off_axis < 0.62 * pitch
    found, columns = found[on_field], columns[on_field]
    spots, ys, likely = found[:, :2], found[:, 1], found[:, 2] > LIKELY_PEAK
    diameter = diameter_of(spots[likely], pitch)
    light = light_at(ground, view, spots, int(likely.sum()), diameter) if len(spots) else None
    descriptions = describe(view, spots, diameter / 2, light)
    places, depths = np.full(len(spots), BAR_PLACE), np.zeros(len(spots))
    for column in np.unique(columns[columns < 12]).tolist():
        members, ends = np.flatnonzero(columns == column), lattice.bases[:, column, 1]
        in_line = sorted(members[likely[members]], key=lambda index: ys[index])
        rows = (ys[members] >= _parting(ys[in_line], descriptions[in_line], ends.tolist(), diameter)).astype(int)
        places[members], depths[members] = 12 * rows + column, (ys[members] - ends[rows]) * (1 - 2 * rows) / diameter
    witnesses, room = _witnesses(found, places, depths, diameter)
    unfound, taken = {}, witnesses @ WEIGHTS[:-1] > 0
    for point, (beyond, lost) in enumerate((np.reshape(edges, (2, -1)).T / diameter).tolist()):
        own = taken & (places == point)
        first = float(depths[own].min()) + beyond if own.any() else 0
        unfound[point] = _unfound(first, lost) or (UNSEEN_IN_GAP,) * bool((np.abs(room[own] - 1) < 0.3).any())
    return Checkers(spots, places, witnesses, descriptions, diameter, unfound)


def _witnesses(found: Array, places: Array, depths: Array, diameter: float) -> tuple[Array, Array]:
    """Each peak's witnesses, and the empty room before it. Peaks come highest first, and depths are in diameters."""
    heights, on_bar = found[:, 2], places == BAR_PLACE
    apart = np.linalg.norm(found[:, None, :2] - found[:, :2], axis=2) / diameter
    overlaps = np.tril(apart < OVERLAP, -1).any(axis=1)
    in_row = (places[:, None] == places) & (heights > LIKELY_PEAK)
    ahead = depths - depths[:, None]
    room = (depths - 0.5 - (in_row & ~overlaps & (ahead < -OVERLAP)).sum(axis=1)) * ~on_bar
    at_wall = (depths < 0.25) & ~on_bar
    overlaps &= ~at_wall
    may_overlap = (in_row & (depths > FULL_ROW - 1) & (ahead > 0.25)).any(axis=1)  # A pile rests on two of a full row.
    by_height = np.log(heights / (ABOVE_EVERY_PEAK - heights))
    terms = [by_height, np.clip(room - 1, 0, 2), overlaps & ~may_overlap, overlaps & may_overlap, at_wall, on_bar]
    return np.column_stack([*terms, np.ones(len(found))]), room


def _unfound(first: float, lost: float) -> tuple[float, ...]:
    """The chances of checkers in the part of a point that is out of sight, given the depth of the first that shows."""
    return (*[UNDER_THE_FIRST] * min(int(first - 0.2), math.ceil(lost)), UNSEEN_AT_EDGE) if lost else ()


def _parting(ys: Array, descriptions: Array, ends: list[float], diameter: float) -> float:
    """The height at which two facing rows part: at a wide gap or a change of colour, and rather near the middle."""
    stops = np.array([ends[0] - diameter / 2, *ys, ends[1] + diameter / 2])
    middles, merits = (stops[:-1] + stops[1:]) / 2, np.diff(stops)
    unlike = np.minimum(np.linalg.norm(np.diff(descriptions, axis=0), axis=1) / (2 * SAME_COLOUR), 1)
    merits[1:-1] += CHANGE_OF_COLOUR * diameter * unlike
    return float(middles[(merits - 0.15 * np.abs(2 * middles - sum(ends))).argmax()])


def _columns(found: Array, lattice: Lattice) -> tuple[Array, Array]:
    """Each spot's column, 12 for the bar, and its distance from that column's axis."""
    top, bottom = lattice.bases
    depth = ((found[:, 1] - top[:, 1].mean()) / (bottom - top)[:, 1].mean())[:, None]
    axes = top[:, 0] + (bottom - top)[:, 0] * depth
    axes = np.column_stack([axes, axes[:, 5:7].mean(axis=1)])
    offsets = found[:, :1] - axes
    lean = np.zeros(len(found))
    plain = found[:, 2] > LIKELY_PEAK
    if plain.sum() >= 4:
        # Checkers' tops lean away from the camera, by an amount that changes steadily across the board.
        nearest = offsets[np.arange(len(found)), np.abs(offsets[:, :12]).argmin(axis=1)]
        terms = np.column_stack([np.ones(len(found)), (found[:, 0] - axes[:, 12]) / (6 * lattice.pitch)])
        usable = plain & (np.abs(nearest) < 0.4 * lattice.pitch)
        lean = terms @ np.linalg.solve(terms[usable].T @ terms[usable] + np.eye(2), terms[usable].T @ nearest[usable])
    distances = np.abs(offsets - lean[:, None])
    # The bar stands higher, so what lies on it leans further. A narrow one must not rob the points beside it.
    distances[:, 12] = np.minimum(distances[:, 12], np.abs(offsets[:, 12] - 2 * lean))
    distances[:, 12] *= 1 if lattice.bar > NARROWEST_BAR else 2.5
    return distances.argmin(axis=1), distances.min(axis=1)


def diameter_of(spots: Array, pitch: float) -> float:
    """The usual step from a checker to the next in its row."""
    across, down = (spots[:, None, :2] - spots[:, :2]).reshape(-1, 2).T / pitch
    steps = down[(np.abs(across) < 0.35) & (down > 0.58) & (down < 1.3)]
    return pitch * (median(steps.tolist()) if len(steps) >= 3 else USUAL_DIAMETER)


def count_places(checkers: Checkers) -> tuple[Place, ...]:
    # Rounded, most places are as they were at the last reading, and need not be worked out again.
    there, light = sigmoid(np.round([checkers.odds, checkers.for_light], 1)).tolist()
    members = defaultdict(list)
    for index, place in enumerate(checkers.places.tolist()):
        members[place].append((there[index], light[index]))
    places = []
    for place in range(BAR_PLACE + 1):
        full = sum(chance for chance, _ in members[place]) > (1 if place == BAR_PLACE else FULL_ROW) - 0.5
        unseen = checkers.unfound.get(place) or ((UNSEEN_ON_PILE,) * 2 if full else (UNSEEN,))
        places.append(_place((*members[place], *((chance, 0.5) for chance in unseen)), on_bar=place == BAR_PLACE))
    return tuple(places)


@lru_cache(maxsize=512)
def _place(members: tuple[tuple[float, float], ...], *, on_bar: bool) -> Place:
    """The chance of each count in a place, from each member's chances of being there and of being light."""
    chances = {(0, 0): 1.0}
    for there, light in members:
        grown: dict[tuple[int, int], float] = defaultdict(float)
        for (lights, darks), chance in chances.items():
            if chance > NEVER**2:
                grown[lights, darks] += chance * (1 - there)
                grown[lights + 1, darks] += (
                    chance * there * light * (MIXED if darks and not lights and not on_bar else 1)
                )
                grown[lights, darks + 1] += (
                    chance * there * (1 - light) * (MIXED if lights and not darks and not on_bar else 1)
                )
        chances = grown
    total = sum(chances.values())
    return Place({Count(*count): chance / total for count, chance in chances.items() if chance / total > NEVER})
