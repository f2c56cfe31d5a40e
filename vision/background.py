"""What a fixed board looks like where nothing lies on it: a second witness for the board network's maps."""

import cv2
import numpy as np

from vision.geometry import Array, grown
from vision.ground import Ground, complete
from vision.illumination import Illumination
from vision.lattice import Lattice
from vision.networks import STRIDE, Board

SHRINK = 2
"""View pixels to a pixel of the ground. A die is then about four across."""
SAME_LEVELS, SAME_SHARE = 5.0, 0.1
"""Background looks the same while it differs by less than these grey levels and this share of the brightness."""
TRUSTED = 3
"""How many verified turns must have shown a spot bare and alike before it may speak against a die."""
NEW_THING = 0.3
"""The height that a new thing of a die's size is given on the map of dice: enough to be looked at, not believed."""
ORNAMENT_SHARE = 0.85
"""A supposed hand or cup is ornament if this share of it looks like the bare board. Dice may lie on the rest."""


class Background:
    """A picture of the bare board. It begins as the first view, and after that only verified turns add to it."""

    def __init__(self, view: Array, bare: Array) -> None:
        self._picture = _shrunk(view)
        self._known = bare.copy()
        self._support = np.zeros(bare.shape, np.int8)
        """For each cell, the verified turns that agreed with it, less those that did not."""

    def ground(self, lattice: Lattice) -> Ground:
        """The bare board as verified positions have shown it. The first view may hold a checker that was missed."""
        return complete(self._picture, self._in_pixels(self._support > 0) > 0, lattice, SHRINK)

    def learn(self, view: Array, bare: Array) -> None:
        """`bare` marks the cells where the verified position has nothing."""
        picture = _shrunk(view)
        same = (_to_cells(self._difference(picture, bare)) < 1) & self._known
        support = np.where(same, self._support + 1, self._support - 1)
        taken = bare & (same | (support <= 0))
        self._support = np.where(bare, np.clip(support, 1, TRUSTED), self._support)
        self._known |= taken
        cv2.copyTo(picture, self._in_pixels(taken), self._picture)

    def _in_pixels(self, cells: Array) -> Array:
        return cv2.resize(cells.view(np.uint8), self._picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)

    def forget(self, cells: Array) -> None:
        """Something that was no part of the board has left these cells. Only what verified turns showed is kept."""
        self._known &= ~cells | (self._support > 0)

    def in_cells(self) -> tuple[Array, Array]:
        """The bare board at one pixel a cell, and the cells of which that is known."""
        return cv2.GaussianBlur(_to_cells(self._picture), (3, 3), 0.6), self._known

    def relight(self, change: Illumination) -> None:
        self._picture = change.removed_from(self._picture)

    def correct(self, maps: Array, view: Array, fresh: Array) -> None:
        """Takes ornament off the maps, and puts on them what is new and small. Only `fresh` cells were read."""
        difference = self._difference(_shrunk(view), fresh & (maps[Board.HAND] < 0.5))
        same = (_to_cells(difference) < 1) & self._known & fresh
        for channel in (Board.HAND, Board.CUP):
            if (cover := maps[channel] > 0.5).any():
                maps[channel][_ornament(cover, same)] = 0
        unlike = ~same | (self._support < TRUSTED)
        maps[Board.DIE][~grown(unlike, 1)] = 0
        # What was not there before is no latch or inlay, so the network's doubt about a cube counts half.
        new = fresh & self._known & ~same & ~grown(maps[Board.CHECKER] > NEW_THING, 2)
        np.multiply(maps[Board.CUBE], 2 - maps[Board.CUBE], out=maps[Board.CUBE], where=new)
        taken = (maps[Board.CHECKER] > 0.4) | (maps[Board.CUBE] > 0.3) | (maps[Board.DIE] > NEW_THING)
        free = fresh & ~grown(taken | (maps[Board.HAND] > 0.5) | ~self._known, 2)
        spots = _to_cells(cv2.blur(difference, (3, 3)) - 2 * cv2.blur(difference, (11, 11)))
        maps[Board.DIE] += NEW_THING * np.tanh(np.maximum(spots - 0.3, 0)) * free

    def _difference(self, picture: Array, cells: Array) -> Array:
        """In units of what counts as a change, after allowing for the light as it is on those cells."""
        step = STRIDE // SHRINK
        rows, columns = np.divmod(np.flatnonzero(cells & self._known)[::5], cells.shape[1])
        if not len(rows):
            return np.ones(picture.shape[:2], np.float32)
        now, then = (each[rows * step, columns * step].astype(np.float32) + 1 for each in (picture, self._picture))
        expected = cv2.transform(self._picture, np.diag(np.sort(now / then, axis=0)[len(now) // 2]))
        blue, green, red = cv2.split(cv2.absdiff(picture, expected))
        return cv2.max(cv2.max(blue, green), red).astype(np.float32) / np.float32(SAME_LEVELS + SAME_SHARE * now.mean())


def _shrunk(view: Array) -> Array:
    return cv2.resize(view, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)


def _to_cells(values: Array) -> Array:
    return cv2.resize(values, None, fx=SHRINK / STRIDE, fy=SHRINK / STRIDE, interpolation=cv2.INTER_AREA)


def _ornament(cover: Array, same: Array) -> Array:
    """The patches of cover that have always been there. An arm, which comes in over the edge, is never one."""
    count, labels = cv2.connectedComponents(cover.view(np.uint8))
    areas = np.bincount(labels.ravel(), minlength=count)
    inner = np.bincount(labels[2:-2, 2:-2].ravel(), minlength=count) == areas
    unchanged = np.bincount(labels[same], minlength=count) >= ORNAMENT_SHARE * areas
    return np.asarray((inner & unchanged).take(labels) & cover)
