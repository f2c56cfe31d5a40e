"""Whatever lies over the board and is no part of the game, known by comparing with what was there before.

The network knows hands and cups. This needs no training, so it also knows a head, a hat, a newspaper or a cat.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.background import Background
from vision.geometry import Array, greatest, grown
from vision.networks import Board

BLACK = 14.0
"""Grey levels that are added before dividing, so that the noise of dark cells stays small."""
BLEEDING = 0.2
"""A channel counts as at least this share of the brightest. Blur and compression can double the green of a pure red."""
SHADOW_DEPTH, SHADOW_TINT, SHADOW_EDGE = 0.8, 0.22, 0.3
"""Logarithms of how much a shadow may darken a cell, change its hue, and differ between neighbouring cells."""
LIKE_BARE = 0.3
"""The logarithm of how much a bare cell may differ from what is remembered of it."""
PIECE = 0.25
"""The height on the maps from which a checker, a die or the cube may lie there."""
PATCH_CELLS, STRANGE_SHARE = 7, 0.6
"""An obstacle begins where this share of such a square is unexplained. That is more than any one piece changes."""
REACH_CELLS = 14
"""An obstacle takes in whatever else has changed within so many cells of where it begins."""
MORE, A_PEAK = 1.25, 2.0
"""The sum over a patch of a map has plainly grown when it has by this factor, and by part of one peak."""
FIELD = ((0.0, -0.05), (1.0, 1.05))
"""Where obstacles are looked for, in field coordinates. Trays hold heaps that no map explains."""
HARMLESS_S, LONGEST_S = 15.0, 180.0
"""What stays this long may be sunlight or a new lamp, and is taken for the board: soon if no checker is missing."""
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


class Look(NamedTuple):
    """The board at one pixel a cell, what the network made of it, and the cells of which both are known."""

    cells: Array
    maps: Array
    known: Array


class Obstacles:
    def __init__(self, field: Array) -> None:
        """`field` holds each cell's field coordinates."""
        self._on_field = ((field > FIELD[0]) & (field < FIELD[1])).all(axis=2)
        self._since = np.full(field.shape[:2], np.inf)

    def find(self, t: float, now: Look, before: Look, changed: Array, cover: Array, background: Background) -> Array:
        """The cells under an obstacle. `cover` marks those that the network knows to be covered.

        Where an obstacle has gone, the background is told, since its first view may have held it.
        """
        self._since[~changed] = np.inf
        found = np.zeros_like(changed)
        strange = changed & now.known & before.known & self._on_field
        if not (_dense(strange) & ~cover).any():
            return found
        strange &= cover | ~_explained(now, before, background)
        cores = _dense(strange) & strange & ~cover
        self._since[cores] = np.minimum(self._since[cores], t)
        _, patches = cv2.connectedComponents(grown(changed, 1).view(np.uint8))
        for label in np.unique(patches[cores]):
            patch = (patches == label) & grown(cores, REACH_CELLS)
            (checkers, bases), (had_checkers, had_bases) = (
                look.maps[[Board.CHECKER, Board.BASE]][:, patch & now.known].sum(axis=1) for look in (now, before)
            )
            # Where more of the board shows than before, it is the obstacle that has gone.
            uncovered = checkers + bases > MORE * (had_checkers + had_bases) + A_PEAK and bases > had_bases
            patience = LONGEST_S if had_checkers > MORE * checkers + A_PEAK else HARMLESS_S
            if uncovered:
                background.forget(background.unproven(patch))
            elif t - np.median(self._since[patch & cores]) < patience:
                found |= patch
        return found


def _explained(now: Look, before: Look, background: Background) -> Array:
    """The cells that show a piece, or else what they did or the bare board, perhaps in a shadow."""
    level, (bare, known) = _level(now.cells), background.in_cells()
    from_bare = level - _level(bare)
    like_bare = (_shaded(from_bare) | (greatest(np.abs(from_bare)) < LIKE_BARE)) & known
    revealed = (_around(before.maps[Board.CHECKER]) & ~known) | _around(before.maps[Board.CUBE])
    pieces = _around(now.maps[Board.CHECKER] + now.maps[Board.CUBE] + now.maps[Board.DIE])
    return np.asarray(_shaded(level - _level(before.cells)) | like_bare | revealed | pieces)


def _level(cells: Array) -> Array:
    return cv2.log(np.maximum(cells, greatest(cells)[..., None] * np.float32(BLEEDING)) + BLACK)


def _shaded(gains: Array) -> Array:
    """A shadow keeps the hue of what it falls on, and the edges."""
    blue, green, red = cv2.split(gains)
    tint = cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green))
    edge = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.asarray((np.abs(green) < SHADOW_DEPTH) & (tint < SHADOW_TINT) & (edge < SHADOW_EDGE))


def _around(heat: Array) -> Array:
    return np.asarray(cv2.dilate(heat, _DISC) > PIECE)


def _dense(mask: Array) -> Array:
    return np.asarray(cv2.blur(mask.astype(np.float32), (PATCH_CELLS,) * 2) > STRANGE_SHARE)
