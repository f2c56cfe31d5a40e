"""What hands and cups hide."""

import cv2
import numpy as np

from vision.counting import Checkers
from vision.geometry import Array
from vision.lattice import Lattice
from vision.networks import STRIDE, Board
from vision.observation import BAR, POINTS

LEAST_CELLS = 60
"""Of a hand or a cup: about two checkers' area. Smaller patches are grain or glare."""
WHOLE_HAND_CELLS = 180
EDGE_CELLS = 8
"""Less than a whole hand can only be fingers, which come in over the view's edge."""
PLAIN_SHARE = 0.25
"""Of a patch, which the network must be fairly certain of."""


def hand_cells(maps: Array) -> Array:
    labels, areas, kept = _patches(maps[Board.HAND])
    inside = np.bincount(labels[EDGE_CELLS:-EDGE_CELLS, EDGE_CELLS:-EDGE_CELLS].ravel(), minlength=len(areas))
    return np.asarray((kept & ((inside < areas) | (areas >= WHOLE_HAND_CELLS)))[labels])


def cup_cells(maps: Array, lattice: Lattice) -> Array:
    """A cup stands in one half of the board. What keeps to the bar is a hinge or its strap."""
    labels, areas, kept = _patches(maps[Board.CUP])
    left, right = (lattice.bases[:, 5:7, 0].mean(axis=0) + np.array([0.5, -0.5]) * lattice.pitch) / STRIDE
    on_bar = np.bincount(labels[:, round(left) : round(right)].ravel(), minlength=len(areas))
    return np.asarray((kept & (areas - on_bar >= LEAST_CELLS / 2))[labels])


def _patches(heat: Array) -> tuple[Array, Array, Array]:
    """Each cell's patch, and for each patch its area and whether it is large and plain enough."""
    count, labels = cv2.connectedComponents((heat > 0.5).astype(np.uint8))
    areas = np.bincount(labels.ravel(), minlength=count)
    plain = np.bincount(labels[heat > 0.75], minlength=count)
    return labels, areas, (areas >= LEAST_CELLS) & (plain >= PLAIN_SHARE * areas)


def zones(lattice: Lattice, checkers: Checkers) -> list[tuple[slice, slice]]:
    """For each place, the cells that must be in view to count it: its checkers and the room for one more."""

    def cells(low: float, high: float) -> slice:
        return slice(max(0, round(low / STRIDE)), max(1, round(high / STRIDE)))

    half, boxes = lattice.pitch * 0.25, []
    for place in range(POINTS):
        x, y = lattice.bases[place // 12, place % 12]
        own = checkers.spots[(checkers.places == place) & (checkers.odds > 0), 1]
        reach = np.abs(own - y).max(initial=-checkers.diameter / 2) + checkers.diameter * 1.2
        start = checkers.diameter * 0.2
        boxes.append(
            (cells(y + start, y + reach) if place < 12 else cells(y - reach, y - start), cells(x - half, x + half))
        )
    middle, (top, bottom) = lattice.bases[:, 5:7, 0].mean(), lattice.bases[..., 1].mean(axis=1)
    boxes.insert(BAR, (cells(top + lattice.pitch, bottom - lattice.pitch), cells(middle - half, middle + half)))
    return boxes
