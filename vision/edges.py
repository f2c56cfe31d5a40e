"""How much of each point is out of sight: beyond the picture's edge, or under a banner or a deep frame.

The network takes whatever cuts a row off for its wall, so the points themselves must tell. The two rows of a board
mirror each other, and a row that is shorter than the one opposite has lost that much of its base.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, colours_at, grown, transform
from vision.lattice import Lattice
from vision.networks import Board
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
FADED, UNDER_COVER = 0.25, 2.0
"""Where a quarter's bases show less than this share of the plainest quarter's, so many points' widths count as lost."""


class Edges(NamedTuple):
    """View pixels for each point, by row and column."""

    beyond: Array
    """How much further out its true base lies than the one that was fitted."""
    lost: Array
    """How far from its true base it begins to show."""


WHOLE = Edges(np.zeros((2, 12)), np.zeros((2, 12)))


def find_edges(view: Array, maps: Array, lattice: Lattice, straight: Straightener) -> Edges:
    axes, pitch = lattice.axes((np.arange(STEPS) + 0.5) / STEPS), lattice.pitch
    step = np.diff(lattice.bases[..., 1], axis=0).mean() / STEPS
    cut = np.array([half.sum(axis=1) for half in np.split(_outside(axes, straight), 2, axis=1)]) * step
    beyond = (
        _outside(lattice.bases + np.array([[[0, -1.5]], [[0, 1.5]]]), straight) * (cut == 0) * AT_PICTURES_EDGE * pitch
    )
    shift = _shift(*_point_shown(view, maps, axes, pitch)) * step
    if abs(shift) >= NOTICEABLE * pitch:
        beyond[int(shift > 0)] = abs(shift)
    # What the network knows for a hand or a cup is hidden as such, for as long as it stays.
    explained = cv2.dilate(maps[[Board.BASE, Board.HAND, Board.CUP]].max(axis=0), np.ones((3, 3), np.uint8))
    quarters = sample(explained, lattice.bases).reshape(2, 2, 6).mean(axis=2)
    faded = np.repeat(quarters < FADED * quarters.max(), 6, axis=1)
    return Edges(beyond, np.maximum(beyond + cut, faded * UNDER_COVER * pitch))


def _outside(spots: Array, straight: Straightener) -> Array:
    in_picture = transform(straight.to_picture, spots)
    return np.asarray(((in_picture < 0) | (in_picture > straight.picture_size)).any(axis=-1))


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
