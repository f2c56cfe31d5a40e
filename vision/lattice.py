"""Fits the 24 points to where the board network sees their bases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.geometry import Array
from vision.networks import Board
from vision.straight import Straightener, cell_at, peaks, sample

COLUMNS = np.arange(12)
WIDE_SLACK_PX, SLACK_PX = 42.0, 14.0
"""How far off a first guess at the corners may be, and how far given or fitted corners, in view pixels."""
BARS = np.arange(0, 3.1, 0.1)
"""The widths of the bar that are tried, in points. Padding beside the bar counts as bar."""
UNEQUAL_BARS = 6.0
"""What it costs, in plain bases, if the bar is a point wider in one row than in the other."""
NO_BAR, NARROWEST_BAR = 0.7, 0.3
"""What it costs, in plain bases, if the bar is narrower than so many points. Few boards are made so."""
CHECKER_VOTE = 0.5
"""What a checker is worth beside a plain base."""
ASKEW = 0.04
"""What a checker costs for each square pixel that it lies aside from the one before it."""
MOST_COMPARED, MOST_KEPT, MOST_CHECKERS = 2500, 70, 60
BOWS_PX = np.arange(-6, 19, 3)
"""How far the middle of a row may bulge outwards: a wide lens bends it, and halves are not quite level."""
BOW_DOUBT = 0.008
"""The share of its merit that a row loses for each pixel of bulge."""
SNAP_PX = 6.0
"""How far from its place in an even row a base may be found."""
FEWEST_BASES = 10
MIDDLE_BAND = (0.36, 0.64)
"""The band in which bare field shows between the points, in depths of the field."""
OTHER_COLOUR = 0.4
"""The logarithm of a gain, in any channel, from which two colours are wholly unlike."""
NO_FIELD, LOPSIDED, LEFT_OVER = 1.0, 1.5, 0.5
"""What it costs, in plain bases, if a point's width of a half is no field, if the two sides of the bar are wholly
unlike, and if a base is left over. They are set by hand, on drawn outlines of which half took in a tray."""


def along_row(bar: Array | float) -> Array:
    """Each column's place from 0 at the first to 1 at the last."""
    return np.asarray((COLUMNS + (COLUMNS > 5) * bar) / (11 + bar))


@dataclass(frozen=True)
class Lattice:
    bases: Array
    """View pixels, by row (top, bottom) and column."""
    strength: Array
    """How plainly each base was seen, from 0 to 1."""

    @cached_property
    def pitch(self) -> float:
        return float(np.median(np.diff(self.bases[..., 0])))

    @cached_property
    def bar(self) -> float:
        """The width of the bar, in points."""
        return max(0.0, float(np.mean(self.bases[:, 6, 0] - self.bases[:, 5, 0])) / self.pitch - 1)

    @cached_property
    def score(self) -> float:
        """The mean strength of the bases in the weaker row."""
        return float(self.strength.mean(axis=1).min())

    def axes(self, shares: Array) -> Array:
        """For each column, the view pixels at those shares of the way from its upper base to its lower one."""
        top, bottom = self.bases
        return np.asarray(top[:, None] + (bottom - top)[:, None] * shares[:, None])

    def drift(self, heat: Array, visible: Array | None = None) -> float | None:
        """How far, in view pixels, the bases on that map lie from their places. None if too few can be seen."""
        bases = self.bases[self.strength > 0.2]
        if visible is not None:
            bases = bases[np.array([visible[cell_at(x, y)] for x, y in bases.tolist()], bool)]
        if len(bases) < FEWEST_BASES:
            return None
        distances = np.linalg.norm(peaks(heat, 0.1)[None, :, :2] - bases[:, None], axis=2).min(axis=1, initial=np.inf)
        distances = distances[distances < self.pitch / 2]  # One that is not found at all is hidden.
        return float(np.median(distances)) if len(distances) >= FEWEST_BASES else None


def fit_lattice(view: Array, maps: Array, straight: Straightener, slack: float) -> Lattice:
    """The best two rows of twelve whose ends lie within `slack` view pixels of where the corners put them."""
    found = peaks(maps[Board.BASE], 0.1)
    (top, top_merits), (bottom, bottom_merits) = (_fit_row(maps, straight, row, slack) for row in (0, 1))
    # A row with faint bases can slip by a point. But the rows share one bar, and checkers queue towards the other row.
    bars = [(row[:, 6, 0] - row[:, 5, 0]) / (row[:, 7, 0] - row[:, 6, 0]) for row in (top, bottom)]
    merits = top_merits[:, None] + bottom_merits - UNEQUAL_BARS * (bars[0][:, None] - bars[1]) ** 2
    merits -= NO_BAR * (bars[0][:, None] + bars[1] < 2 * NARROWEST_BAR + 2)
    merits -= _askew(maps, top, bottom) + _unlike_two_halves(view, straight, top, bottom)
    first, second = np.unravel_index(merits.argmax(), merits.shape)
    rows = np.stack([top[first], bottom[second]])
    strength = np.zeros((2, 12))
    for index in np.ndindex(2, 12) if len(found) else ():
        distances = np.linalg.norm(found[:, :2] - rows[index], axis=1)
        if distances.min() < SNAP_PX:
            x, y, strength[index] = found[distances.argmin()]
            rows[index] += ((x, y) - rows[index]) * min(0.7, strength[index])
    return Lattice(rows, strength)


def _fit_row(maps: Array, straight: Straightener, row: int, slack: float) -> tuple[Array, Array]:
    """Different ways of laying twelve bases along the row, best first, and their merits."""
    heat, y = maps[Board.BASE], straight.origin[1] + row * straight.extent[1]
    left, width = straight.origin[0], straight.extent[0]
    xs = np.arange(straight.size[0], dtype=np.float32)
    line = _fit_edge(heat, xs, (xs - left) / width, y, slack, BOWS_PX * (2 * row - 1))
    profile = sample(heat, np.dstack(np.broadcast_arrays(xs, line + np.array([[-3], [0], [3]])))).max(axis=0)
    # A checker near the edge stands on a point, also where the base is out of sight.
    inwards = line + (1 - 2 * row) * np.arange(6, 40, 4)[:, None]
    checkers = sample(maps[Board.CHECKER], np.dstack(np.broadcast_arrays(xs, inwards))).max(axis=0)
    profile = np.sqrt(profile) + CHECKER_VOTE * checkers
    ends = np.arange(-slack, slack + 1, 2.5, dtype=np.float32)
    even = along_row(BARS[:, None])
    # Corners that are a little off leave some perspective in the view, which bunches the points at one end.
    # A wide lens bunches them at both.
    bunches = (0, -0.05, 0.05, 0.22 * (2 * even - 1))
    spacings = np.concatenate([even + bunch * even * (1 - even) for bunch in bunches]).astype(np.float32)
    tried, merits = _best_rows(profile, left + width / 26 + ends, left + width * 25 / 26 + ends, spacings)
    kinds = (tried[:, [0, 5, 6, 11]] // SNAP_PX).astype(np.int64) @ 1000 ** np.arange(4)
    best = np.sort(np.unique(kinds, return_index=True)[1])[:MOST_KEPT]
    rows = np.dstack([tried[best], np.interp(tried[best], xs, line)])
    return rows, merits[best] - LEFT_OVER * _left_over(heat, rows)


def _best_rows(profile: Array, firsts: Array, lasts: Array, spacings: Array) -> tuple[Array, Array]:
    """The rows of twelve xs along which the profile sums highest, best first, and those sums."""

    def rows_from(first: Array, last: Array, spacing: Array) -> Array:
        return np.asarray(first[..., None] + (last - first)[..., None] * spacing)

    # All rows at once would take 40 MB.
    from_each = ((rows_from(first, lasts[:, None], spacings) + 0.5).astype(np.intp) for first in firsts)
    sums = np.array([profile.take(rows, mode="clip").sum(axis=-1) for rows in from_each])
    best = np.argpartition(-sums, MOST_COMPARED, axis=None)[:MOST_COMPARED]
    first, last, spacing = np.unravel_index(best[np.argsort(-sums.flat[best])], sums.shape)
    return rows_from(firsts[first], lasts[last], spacings[spacing]), sums[first, last, spacing]


def _left_over(heat: Array, rows: Array) -> Array:
    """For each row, the height of the plainest base that it leaves over between its halves, or next to an end."""
    share = np.linspace(0, 1, 15)
    between = rows[:, 5, None] + (rows[:, 6] - rows[:, 5])[:, None] * share[:, None]
    clear = np.minimum(share, 1 - share) * (rows[:, 6, :1] - rows[:, 5, :1]) > 2.5 * SNAP_PX
    beyond = 2 * rows[:, [0, 11]] - rows[:, [1, 10]]
    return np.asarray(np.hstack([sample(heat, between) * clear, sample(heat, beyond)]).max(axis=1))


def _unlike_two_halves(view: Array, straight: Straightener, top: Array, bottom: Array) -> Array:
    """For each pair of rows, the cost of halves that take in a wall, and of a bar that does not lie between like ones.

    The end of a tray can pass for a point's base. Across the middle of the board the two look nothing alike.
    """
    (left, upper), (right, lower) = (straight.origin + straight.extent * np.array([(0, 1), MIDDLE_BAND]).T).astype(int)
    colours, xs = np.log(np.median(view[upper:lower], axis=0) + 20), np.arange(view.shape[1])

    def unlike(these: Array, those: Array) -> Array:
        return np.asarray(np.minimum(np.abs(these - those).max(axis=-1) / OTHER_COLOUR, 1))

    axes = (top[:, None, :, 0] + bottom[:, :, 0]) / 2
    no_field = np.cumsum(unlike(colours, np.median(colours[left:right], axis=0))) * 13 / straight.extent[0]
    in_halves = np.interp(axes[..., [0, 5, 6, 11]], xs, no_field) @ (-1, 1, -1, 1)
    soft, reach = cv2.blur(colours[None], (5, 1))[0], np.arange(4, 40, 2)
    lopsided = unlike(*(soft.take(xs[:, None] + side * reach, axis=0, mode="clip") for side in (-1, 1))).mean(axis=1)
    return np.asarray(NO_FIELD * in_halves + LOPSIDED * np.interp(axes[..., 5:7].mean(axis=-1), xs, lopsided))


def _askew(maps: Array, top: Array, bottom: Array) -> Array:
    """For each pair of rows, the cost of checkers that do not follow one another along the line between their bases."""
    spots = peaks(maps[Board.CHECKER], 0.5)[:MOST_CHECKERS, :2]
    steps = spots - spots[:, None]
    upper, lower = np.nonzero((np.abs(steps[..., 0]) < 8) & (steps[..., 1] > 12) & (steps[..., 1] < 34))
    columns = np.abs(spots[upper, :1] - top[0, :, 0]).argmin(axis=1)
    axes = bottom[None, :, columns] - top[:, None, columns]
    aside = steps[upper, lower, 0] - steps[upper, lower, 1] * axes[..., 0] / axes[..., 1]
    return np.asarray(ASKEW * np.minimum(aside**2, 16).sum(axis=2))


def _fit_edge(heat: Array, xs: Array, share: Array, y: float, slack: float, bows: Array) -> Array:
    """The height at each x of the line through a row's bases: first a straight one, then one that may be bowed."""
    coarse = np.flatnonzero((share > 0) & (share < 1))[::4]

    def best(around: Array | float, ends: Array, bows: Array) -> Array:
        terms = np.stack(np.meshgrid(ends, ends, bows), axis=-1).reshape(-1, 3)
        shapes = np.stack([1 - share, share, 4 * share * (1 - share) - 2 / 3])
        lines = (np.zeros_like(xs) + around)[coarse] + terms @ shapes[:, coarse]
        merits = sample(heat, np.dstack(np.broadcast_arrays(xs[coarse], lines))).sum(axis=1)
        return np.asarray(around + terms[(merits * (1 - BOW_DOUBT * np.abs(terms[:, 2]))).argmax()] @ shapes)

    return best(best(y, np.arange(-slack, slack + 1, 3), np.zeros(1)), np.arange(-6, 7, 2), bows)
