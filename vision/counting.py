"""From the checker map to how likely each count is in each place."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.colours import SAME_COLOUR, describe, leaning, light_odds, likeness
from vision.edges import WHOLE, Edges
from vision.geometry import Array
from vision.ground import Ground, testify
from vision.lattice import Lattice
from vision.networks import sigmoid
from vision.observation import BAR_PLACE, FULL_ROW, NEVER, Count, Place
from vision.profile import Palette
from vision.straight import peaks

FAINTEST = 0.1
EVEN_PEAK = 0.44
"""The height of a peak that is as likely a checker as not."""
ODDS_A_HEIGHT = 16.4
"""The log-odds that a peak gains with its height. This and `EVEN_PEAK` are fitted by `vision.training.confidence`."""
PLAINEST = 9.5
"""The largest log-odds that a checker is there."""
UNSEEN = 1e-4
"""The chance of one more checker on a point, where the map shows none."""
UNSEEN_IN_GAP = 0.1
"""The same where a row has a gap that one checker would fill, as behind a deep frame."""
UNSEEN_ON_PILE = 0.01
"""The same on a full row, or on the bar: from above, a checker squarely on another looks like one."""
UNSEEN_AT_EDGE = 0.1
"""The same where a point seems bare, but its base is out of sight. Most checkers that are cut in half are missed."""
UNDER_THE_FIRST = 0.95
"""The chance of a checker where there is room for it, out of sight, between the base and the first that shows."""
OVERLAP = 0.68
"""Two checkers lie one on the other if their middles are nearer than so many diameters."""
MIXED = 0.01
"""How much rarer two colours on a point are than one."""


class Weights(NamedTuple):
    """What each witness to a checker counts for, in log-odds."""

    height: float = 1.0
    row: float = 1.0
    colour: float = 1.0
    levels: float = 0.0
    pattern: float = 0.0
    """The weight of how unlike the bare board the spot's pattern is. `levels` is the same for its brightness."""
    overlapped: float = 0.0
    besides: float = 0.0


AT_FIRST_SIGHT = Weights()
ON_KNOWN_GROUND = Weights(height=0.64, row=0.34, colour=0.35, levels=0.84, pattern=2.92, overlapped=1.9, besides=-2.74)
"""The weights once a verified position has shown the bare board. `vision.training.confidence` fits them."""
ODDS_A_LEANING = 24.0
"""The log-odds for light that a checker gains with its leaning, on known ground. It is fitted with the weights."""


@dataclass(frozen=True)
class Checkers:
    """Everything that may be a checker on a point or the bar."""

    spots: Array
    places: Array
    odds: Array
    """Log-odds that each is one."""
    descriptions: Array
    diameter: float
    unfound: Mapping[int, tuple[float, ...]]
    """For each point that has room for checkers that were not found, the chance of each such checker."""
    weights: Weights = AT_FIRST_SIGHT
    witnesses: Array | None = None
    """For each spot, the evidence that the weights were multiplied by. Its colour is not yet among them."""

    @property
    def plain(self) -> Array:
        return self.odds > 2

    @property
    def rows(self) -> Array:
        """A number for each plain checker, shared with the others on its point. The bar holds both colours."""
        return np.where(self.places == BAR_PLACE, BAR_PLACE + np.arange(len(self.places)), self.places)[self.plain]

    @property
    def overlapped(self) -> Array:
        """For each spot, True if it lies on or under a likelier one."""
        return _overlapped(self.spots, self.odds, self.diameter)


def _overlapped(spots: Array, odds: Array, diameter: float) -> Array:
    apart = np.linalg.norm(spots[:, None] - spots, axis=2) / diameter
    return np.asarray(((apart < OVERLAP) & (odds > odds[:, None])).any(axis=1))


def odds_by_height(heights: Array) -> Array:
    return np.asarray(np.minimum((heights - EVEN_PEAK) * ODDS_A_HEIGHT, PLAINEST))


def find_checkers(
    heat: Array, view: Array, lattice: Lattice, ground: Ground | None = None, edges: Edges = WHOLE
) -> Checkers:
    found, pitch = peaks(heat, FAINTEST), lattice.pitch
    top, bottom = (np.interp(found[:, 0], *row.T) for row in lattice.bases)
    found = found[(found[:, 1] > top - 0.35 * pitch) & (found[:, 1] < bottom + 0.35 * pitch)]
    columns, off_axis = _columns(found, lattice)
    on_field = off_axis < 0.62 * pitch
    found, columns = found[on_field], columns[on_field]
    spots, by_height = found[:, :2], odds_by_height(found[:, 2])
    diameter = _diameter(found[by_height > 0], columns[by_height > 0], pitch)
    light, unlike, weights = None, np.zeros((len(spots), 2)), AT_FIRST_SIGHT
    if ground and len(spots):
        light, unlike = testify(ground, view, spots, int(np.count_nonzero(by_height > 0)), diameter)
        weights = ON_KNOWN_GROUND
    descriptions = describe(view, spots, diameter / 2, light)
    nothing, overlapped = np.zeros(len(spots)), _overlapped(spots, by_height, diameter)
    witnesses = np.column_stack([by_height, nothing, nothing, unlike, overlapped, nothing + 1])
    alone = witnesses @ weights / weights.height
    places, unfound, ys = np.full(len(spots), BAR_PLACE), {}, spots[:, 1]
    for column in range(12):
        members, ends = np.flatnonzero(columns == column), lattice.bases[:, column, 1].tolist()
        members = members[np.argsort(ys[members])]
        likely = members[alone[members] > 0]
        upper = np.count_nonzero(ys[members] < _parting(ys[likely], descriptions[likely], ends, diameter))
        for row, own in enumerate((members[:upper], members[upper:][::-1])):
            depths = ((ys[own] - ends[row]) * (1 - 2 * row) / diameter).tolist()
            judged, has_gap = _judge_row(depths, alone[own].tolist())
            places[own], witnesses[own, 1] = 12 * row + column, judged - alone[own]
            beyond, lost = (float(each[row, column]) / diameter for each in edges)
            first = next((depth + beyond for depth, each in zip(depths, judged, strict=True) if each > 0), None)
            unfound[12 * row + column] = _unfound(first, lost) or (UNSEEN_IN_GAP,) * has_gap
    return Checkers(spots, places, witnesses @ weights, descriptions, diameter, unfound, weights, witnesses)


def _unfound(first: float | None, lost: float) -> tuple[float, ...]:
    """The chances of checkers in the part of a point that is out of sight, given the depth of the first that shows."""
    if not lost:
        return ()
    return (UNSEEN_AT_EDGE,) if first is None else (UNDER_THE_FIRST,) * min(int(first - 0.2), math.ceil(lost))


def _parting(ys: Array, descriptions: Array, ends: list[float], diameter: float) -> float:
    """The height at which two facing rows part: at a wide gap or a change of colour, and rather near the middle."""
    stops = np.array([ends[0] - diameter / 2, *ys, ends[1] + diameter / 2])
    middles, merits = (stops[:-1] + stops[1:]) / 2, np.diff(stops)
    merits[1:-1] += diameter * np.minimum(np.linalg.norm(np.diff(descriptions, axis=0), axis=1) / (2 * SAME_COLOUR), 1)
    return float(middles[(merits - 0.15 * np.abs(2 * middles - sum(ends))).argmax()])


def _columns(found: Array, lattice: Lattice) -> tuple[Array, Array]:
    """Each spot's column, 12 for the bar, and its distance from that column's axis."""
    top, bottom = lattice.bases
    depth = ((found[:, 1] - top[:, 1].mean()) / (bottom - top)[:, 1].mean())[:, None]
    axes = top[:, 0] + (bottom - top)[:, 0] * depth
    axes = np.column_stack([axes, axes[:, 5:7].mean(axis=1)])
    offsets = found[:, :1] - axes
    lean = np.zeros(len(found))
    plain = found[:, 2] > EVEN_PEAK
    if plain.sum() >= 4:
        # Checkers' tops lean away from the camera, by an amount that changes steadily across the board.
        nearest = offsets[np.arange(len(found)), np.abs(offsets[:, :12]).argmin(axis=1)]
        terms = np.column_stack([np.ones(len(found)), (found[:, 0] - axes[:, 12]) / (6 * lattice.pitch)])
        usable = plain & (np.abs(nearest) < 0.4 * lattice.pitch)
        lean = terms @ np.linalg.solve(terms[usable].T @ terms[usable] + np.eye(2), terms[usable].T @ nearest[usable])
    distances = np.abs(offsets - lean[:, None])
    # The bar stands higher, so what lies on it leans further. A narrow one must not rob the points beside it.
    distances[:, 12] = np.minimum(distances[:, 12], np.abs(offsets[:, 12] - 2 * lean))
    distances[:, 12] *= 1 if lattice.bar > 0.3 else 2.5
    return distances.argmin(axis=1), distances.min(axis=1)


def _diameter(found: Array, columns: Array, pitch: float) -> float:
    order = np.lexsort((found[:, 1], columns))
    steps = np.diff(found[order, 1])[np.diff(columns[order]) == 0]
    steps = steps[(steps > 0.6 * pitch) & (steps < 1.3 * pitch)]
    return float(median(steps.tolist())) if len(steps) >= 3 else 0.95 * pitch


def _judge_row(depths: list[float], odds: list[float]) -> tuple[list[float], bool]:
    """Weighs each peak by how checkers lie in a row. Depths are in diameters from the base, nearest first."""
    odds, reach, has_gap = odds.copy(), -0.5, False
    likely = [depth for depth, each in zip(depths, odds, strict=True) if each > 0]
    room_to_pile = bool(likely) and likely[-1] - min(likely[0], 0.9) > FULL_ROW - 1.5
    for index, depth in enumerate(depths):
        gap = depth - reach - 1
        crowded = any(
            abs(other - depth) < OVERLAP and each > odds[index] for other, each in zip(depths, odds, strict=True)
        )
        followed = index + 1 < len(depths) and abs(depths[index + 1] - depth - 1) < 0.25 and odds[index + 1] > 2
        # A piled checker rests on two, so it cannot be the last of its row.
        overhangs = room_to_pile and depth >= likely[-1] and abs((depth - likely[0]) % 1 - 0.5) < 0.25
        if crowded and (overhangs or not room_to_pile):
            # What a deep frame leaves of the first checker lies close to the second.
            odds[index] -= 2 if depth < 0.25 else 7
        elif abs(gap) < 0.25 and followed:
            odds[index] += 3
        odds[index] -= min(max((gap - 1.2) * 4, 0), 7) + (1.5 if gap > 0.6 else 0)
        if odds[index] > 0:
            has_gap |= 0.7 < gap < 1.3
            reach = depth
    return odds, has_gap


def odds_by_colour(checkers: Checkers, palette: Palette | None, known: Iterable[Array] = ()) -> Array:
    """What its colour says for each being a checker."""
    # Colour is a second witness for what the map leaves in doubt, unless it may be a neighbour's.
    alike = likeness(checkers.descriptions, palette, known)
    witness = alike * np.clip((8 - np.abs(checkers.odds) / checkers.weights.height) / 3, 0, 1)
    # The bar has hinges, dice and cups, and no row to go by, so there a strange colour always counts.
    witness = np.where(checkers.places == BAR_PLACE, np.minimum(witness, alike), witness)
    return np.asarray(np.where(checkers.overlapped, np.minimum(witness, 0), witness))


def count_places(checkers: Checkers, palette: Palette | None, known: Iterable[Array] = ()) -> tuple[Place, ...]:
    """`known` are descriptions of checkers that have been borne out."""
    odds = checkers.odds + checkers.weights.colour * odds_by_colour(checkers, palette, known)
    if palette and checkers.weights is ON_KNOWN_GROUND:
        for_light = np.clip(leaning(checkers.descriptions, palette) * ODDS_A_LEANING, -PLAINEST, PLAINEST)
    else:
        for_light = light_odds(checkers.descriptions, palette)
    # Rounded, most places are as they were at the last reading, and need not be worked out again.
    there, light = sigmoid(np.round([odds, for_light], 1)).tolist()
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
