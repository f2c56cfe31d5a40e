"""Fits the 24 points to where the board network sees their bases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.geometry import Array
from vision.straight import Straightener, peaks, sample

COLUMNS = np.arange(12)
BARS = np.arange(0, 2.3, 0.1)
"""The widths of the bar that are tried, in points. Padding beside the bar counts as bar."""
SNAP_PX = 6.0
"""How far from its place in an even row a base may be found: lenses bend, and halves are not quite level."""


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
        """In points."""
        return max(0.0, float(np.mean(self.bases[:, 6, 0] - self.bases[:, 5, 0])) / self.pitch - 1)

    @cached_property
    def score(self) -> float:
        """That of the weaker row."""
        return float(self.strength.mean(axis=1).min())


def fit_lattice(heat: Array, straight: Straightener, slack: float) -> Lattice:
    """The best two rows of twelve whose ends lie within `slack` view pixels of where the corners put them."""
    found = peaks(heat, 0.1)
    rows = np.stack([_fit_row(heat, straight, straight.origin[1] + row * straight.extent[1], slack) for row in (0, 1)])
    strength = np.zeros((2, 12))
    for index in np.ndindex(2, 12) if len(found) else ():
        distances = np.linalg.norm(found[:, :2] - rows[index], axis=1)
        if distances.min() < SNAP_PX:
            x, y, strength[index] = found[distances.argmin()]
            rows[index] += ((x, y) - rows[index]) * min(0.7, strength[index])
    return Lattice(rows, strength)


def _fit_row(heat: Array, straight: Straightener, y: float, slack: float) -> Array:
    left, width = straight.origin[0], straight.extent[0]
    xs = np.arange(straight.size[0], dtype=np.float32)
    share = (xs - left) / width
    ends = np.arange(-slack, slack + 1, 3)
    lines = (y + ends[:, None, None] * (1 - share) + ends[None, :, None] * share).reshape(-1, len(xs))
    coarse = np.s_[int(left) : int(left + width) : 4]
    line = lines[sample(heat, np.dstack(np.broadcast_arrays(xs[coarse], lines[:, coarse]))).sum(axis=1).argmax()]
    profile = sample(heat, np.dstack(np.broadcast_arrays(xs, line + np.array([[-3], [0], [3]])))).max(axis=0)
    ends = np.arange(-slack, slack + 1, 2, dtype=np.float32)
    even = along_row(BARS[:, None])
    # Corners that are a little off leave some perspective in the view, which bunches the points at one end.
    spacings = np.concatenate([even + bunch * even * (1 - even) for bunch in (0, -0.05, 0.05)]).astype(np.float32)
    first, last = left + width / 26 + ends[:, None, None, None], left + width * 25 / 26 + ends[None, :, None, None]
    tried = (first + (last - first) * spacings).reshape(-1, 12)
    best = tried[np.sqrt(profile)[np.clip(np.rint(tried).astype(int), 0, len(xs) - 1)].sum(axis=1).argmax()]
    return np.column_stack([best, np.interp(best, xs, line)])
