"""What hands and cups hide."""

import cv2
import numpy as np

from vision.counting import Checkers
from vision.geometry import Array
from vision.lattice import Lattice
from vision.networks import STRIDE, Board
from vision.observation import POINTS

LEAST_CELLS = 60
"""The fewest cells in a hand or a cup: about two checkers' area. Smaller patches are grain or glare."""
WHOLE_HAND_CELLS = 180
EDGE_CELLS = 8
"""A patch that is smaller than a whole hand must come this near to the view's edge, as fingers do."""
PLAIN_SHARE = 0.25
"""The share of a patch of which the network must be fairly certain."""
HIDING_CELLS = 2


def hand_cells(maps: Array) -> Array:
    if _too_few(maps[Board.HAND]):
        return np.zeros(maps.shape[1:], bool)
    labels, areas, kept = _patches(maps[Board.HAND])
    return np.asarray((kept & (_reach_edge(labels, areas) | (areas >= WHOLE_HAND_CELLS))).take(labels))


def arm_cells(maps: Array) -> Array:
    """The hands that come in over the edge. What lies wholly on the board is a thing, however like a hand it looks."""
    labels, areas, kept = _patches(maps[Board.HAND])
    return np.asarray((kept & _reach_edge(labels, areas)).take(labels))


def cup_cells(maps: Array) -> Array:
    if _too_few(maps[Board.CUP]):
        return np.zeros(maps.shape[1:], bool)
    labels, _, kept = _patches(maps[Board.CUP])
    return np.asarray(kept.take(labels))


def _too_few(heat: Array) -> bool:
    return bool(np.count_nonzero(heat > 0.5) < LEAST_CELLS)


def _reach_edge(labels: Array, areas: Array) -> Array:
    """For each patch, True if it comes in over the view's edge."""
    inside = np.bincount(labels[EDGE_CELLS:-EDGE_CELLS, EDGE_CELLS:-EDGE_CELLS].ravel(), minlength=len(areas))
    return np.asarray(inside < areas)


def _patches(heat: Array) -> tuple[Array, Array, Array]:
    """Each cell's patch, and for each patch its area and whether it is large and plain enough."""
    count, labels = cv2.connectedComponents((heat > 0.5).astype(np.uint8))
    areas = np.bincount(labels.ravel(), minlength=count)
    plain = np.bincount(labels[heat > 0.75], minlength=count)
    return labels, areas, (areas >= LEAST_CELLS) & (plain >= PLAIN_SHARE * areas)


class Zones:
    """The cells that must be in view to count each place: its checkers, and the room for one more."""

    def __init__(self, lattice: Lattice, checkers: Checkers, shape: tuple[int, ...]) -> None:
        xs, ys = lattice.bases.reshape(-1, 2).T
        own = (checkers.places == np.arange(POINTS)[:, None]) & (checkers.odds > 0)
        furthest = np.abs(checkers.spots[:, 1] - ys[:, None]).max(axis=1, where=own, initial=-checkers.diameter / 2)
        inwards = np.repeat([1, -1], POINTS // 2)
        ends = np.sort([ys + inwards * checkers.diameter * 0.2, ys + inwards * (furthest + checkers.diameter * 1.2)], 0)
        top, bottom = lattice.bases[..., 1].mean(axis=1)
        ends = np.column_stack([ends, (top + lattice.pitch, bottom - lattice.pitch)])
        sides = np.append(xs, lattice.bases[:, 5:7, 0].mean()) + lattice.pitch * np.array([[-0.25], [0.25]])
        self._shape = shape
        self._rows, self._columns = (
            np.clip(np.rint(edges / STRIDE), 0, limit).astype(int)
            for edges, limit in zip((ends, sides), shape, strict=True)
        )

    def hidden(self, unseen: Array) -> Array:
        """For each place, True if the unseen cells hide it."""
        sums = cv2.integral(unseen.view(np.uint8))[self._rows[:, None], self._columns]
        return np.asarray(sums[1, 1] - sums[0, 1] - sums[1, 0] + sums[0, 0] >= HIDING_CELLS)

    def cells(self, chosen: Array) -> Array:
        """The cells where a checker of the chosen places could lie: a point's reach to the middle of the field."""
        mask, middle = np.zeros(self._shape, bool), self._shape[0] // 2
        for place in np.flatnonzero(chosen):
            top, bottom = self._rows[:, place]
            mask[min(top, middle) : max(bottom, middle), slice(*self._columns[:, place])] = True
        return mask
