"""How much of each point is out of sight: beyond the picture's edge, or under a banner or a deep frame.

The network may take what cuts a row off for its wall, or guess the bases under it, so the points themselves must tell.
The two rows of a board mirror each other, and one that is shorter than its mirror has lost that much.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, colours_at, grown, transform
from vision.lattice import Lattice
from vision.networks import STRIDE, Board
from vision.straight import Straightener, sample

STEPS = 140
"""The number of steps from one base to the base opposite."""
BY_THE_WALL, MOST_LOST = 22, 34
"""The steps by the wall that are not compared, as checkers and shadows lie there, and the largest loss sought."""
MIRRORED, PLAINLY_BETTER = 0.3, 0.4
"""A loss is believed if it leaves less than this share of the rows unlike, and this share of what no loss leaves."""
NOTICEABLE = 0.35
"""A checker at the base may be missed if so many points' widths are lost. Less is within the error of measuring."""
AT_PICTURES_EDGE = 0.4
"""A point whose base is at the very edge of the picture is taken to have lost so many points' widths."""
BANNER_HEIGHT, BANNER_BASES = 0.3, 5
"""The height on the map of cups, and the number of a row's bases under it, that make a banner."""


class Edges(NamedTuple):
    """View pixels for each point, by row and column."""

    beyond: Array
    """How much further out its true base lies than the one that was fitted."""
    lost: Array
    """How far from its true base it begins to show."""

    def shown_from(self, lattice: Lattice) -> Array:
        """The y in the view at which each point begins to show."""
        return np.asarray(lattice.bases[..., 1] + (self.lost - self.beyond) * np.array([[1], [-1]]))

    def cells(self, lattice: Lattice, shape: tuple[int, ...]) -> Array:
        """The cells from the view's edge to where a row that has lost something is whole."""
        (top, bottom), ys = self.shown_from(lattice), (np.indices(shape)[0] + 0.5) * STRIDE
        above, below = ys < top.max() + lattice.pitch / 2, ys > bottom.min() - lattice.pitch / 2
        return np.asarray((self.lost[0].any() & above) | (self.lost[1].any() & below))


WHOLE = Edges(np.zeros((2, 12)), np.zeros((2, 12)))


def find_edges(view: Array, maps: Array, lattice: Lattice, straight: Straightener) -> Edges:
    axes, pitch = lattice.axes((np.arange(STEPS) + 0.5) / STEPS), lattice.pitch
    step = np.diff(lattice.bases[..., 1], axis=0).mean() / STEPS
    outside = _from_bases(_outside(axes, straight)).sum(axis=2) * step
    covered = _under_thing(maps, axes) * step
    beyond = _outside(lattice.bases + np.array([[[0, -1.5]], [[0, 1.5]]]), straight) * (outside == 0) * AT_PICTURES_EDGE
    beyond *= pitch
    shift = _shift(*_point_shown(view, maps, axes, pitch)) * step
    if abs(shift) >= NOTICEABLE * pitch:
        # The shift is a mean, and the network guesses some bases under a banner but puts others at its edge.
        short = int(shift > 0)
        beyond[short] = abs(shift) + np.maximum(covered[short].mean() - covered[short], 0)
    return Edges(beyond, beyond + np.maximum(outside, covered))


def _from_bases(steps: Array) -> Array:
    """What is given for each column and step, by row, column and step from that row's base."""
    upper, lower = np.split(steps, 2, axis=1)
    return np.array([upper, lower[:, ::-1]])


def _outside(spots: Array, straight: Straightener) -> Array:
    in_picture = transform(straight.to_picture, spots)
    return np.asarray(((in_picture < 0) | (in_picture > straight.picture_size)).any(axis=-1))


def _under_thing(maps: Array, axes: Array) -> Array:
    """For each point, the steps from its base on which the network sees a thing. One over a few bases is a cup."""
    rows = np.logical_and.accumulate(_from_bases(sample(maps[Board.CUP], axes) > BANNER_HEIGHT), axis=2)
    return np.asarray(np.maximum(rows.sum(axis=2), 1) * (rows[..., :1].sum(axis=1) >= BANNER_BASES))


def _point_shown(view: Array, maps: Array, axes: Array, pitch: float) -> tuple[Array, Array]:
    """At each step, how plainly the tips of points stand out from the field, and on how many columns that was seen."""
    levels = cv2.GaussianBlur(np.log(view.astype(np.float32) + 30), (0, 0), 0.8)
    aside = np.linspace(-3, 3, 5)[:, None] + np.array([-0.27, 0, 0.27]) * pitch
    strips = colours_at(levels, axes + aside[..., None, None, None] * (1, 0))
    ridge = np.abs(strips[:, ::2] - strips[:, 1:2]).max(axis=-1).min(axis=1).max(axis=0).reshape(12, 2, -1)
    taken = grown(maps[: Board.BASE].sum(axis=0) > 0.35, 3) | (maps[[Board.HAND, Board.CUP]].max(axis=0) > 0.5)
    free = (sample(taken.astype(np.float32), axes) < 0.5).reshape(ridge.shape)
    shown = np.minimum(ridge / (np.percentile(ridge * free, 85, axis=2, keepdims=True) + 0.03), 1)
    usable = free & (free.mean(axis=2, keepdims=True) > 0.6)
    columns = usable.sum(axis=0).ravel()
    return (shown * usable).sum(axis=0).ravel() / np.maximum(columns, 1), columns


def _shift(shown: Array, columns: Array) -> int:
    """The number of steps by which the upper row is the longer, or 0 where the points cannot tell."""
    shifts, steps = np.arange(-MOST_LOST, MOST_LOST + 1), np.arange(BY_THE_WALL, STEPS - BY_THE_WALL)
    opposite = STEPS - 1 + shifts[:, None] - steps
    compared = (opposite >= BY_THE_WALL) & (opposite < STEPS - BY_THE_WALL)
    weights = np.minimum(columns[steps], columns.take(opposite, mode="clip")) * compared + 1e-6

    def mean(values: Array) -> Array:
        return np.asarray((values * weights).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True))

    errors = mean((shown[steps] - shown.take(opposite, mode="clip")) ** 2)
    unlike = ((errors + 1e-3) / (2 * mean((shown[steps] - mean(shown[steps])) ** 2) + 1e-3)).ravel()
    return int(shifts[unlike.argmin()]) if unlike.min() < min(MIRRORED, PLAINLY_BETTER * unlike[MOST_LOST]) else 0
