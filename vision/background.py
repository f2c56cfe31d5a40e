"""What a fixed board looks like where nothing lies on it."""

import cv2
import numpy as np

from vision.geometry import Array, greatest
from vision.ground import Ground, complete
from vision.illumination import Illumination
from vision.lattice import Lattice
from vision.networks import BARE_SHRINK, STRIDE, as_small_as_bare

SAME_LEVELS, SAME_SHARE = 5.0, 0.1
"""Background looks the same while it differs by less than these grey levels and this share of the brightness."""
TRUSTED = 3
"""How many verified turns must show something else on a spot that as many have shown alike, before that is learned."""


class Background:
    """A picture of the bare board. It begins as the first view, and after that only verified turns add to it."""

    def __init__(self, view: Array, bare: Array, lattice: Lattice) -> None:
        self._picture, self._lattice = as_small_as_bare(view), lattice
        self._known = bare.copy()
        self._support = np.zeros(bare.shape, np.int8)
        """For each cell, the verified turns that agreed with it, less those that did not."""
        self._ground: Ground | None = None

    @property
    def ground(self) -> Ground:
        if self._ground is None:
            self._ground = complete(self._picture, self._in_pixels(self._known) > 0, self._lattice)
        return self._ground

    def learn(self, view: Array, bare: Array) -> Array:
        """`bare` marks the cells where the verified position has nothing. Gives those that have a new picture."""
        picture = as_small_as_bare(view)
        same = (_to_cells(self._difference(picture, bare)) < 1) & self._known
        support = np.where(same, self._support + 1, self._support - 1)
        taken = bare & (same | (support <= 0))
        self._support = np.where(bare, np.clip(support, 1, TRUSTED), self._support)
        self._known, self._ground = self._known | taken, None
        cv2.copyTo(picture, self._in_pixels(taken), self._picture)
        return np.asarray(taken & ~same)

    def _in_pixels(self, cells: Array) -> Array:
        return cv2.resize(cells.view(np.uint8), self._picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)

    def forget(self, cells: Array) -> Array:
        """Something may have been taken for board there. Gives the cells that were known."""
        forgotten = cells & self._known
        if forgotten.any():
            self._known, self._support, self._ground = self._known & ~cells, self._support * ~cells, None
        return np.asarray(forgotten)

    def unproven(self, cells: Array) -> Array:
        """Those of the cells that no verified turn has shown."""
        return np.asarray(cells & (self._support == 0))

    def in_cells(self) -> tuple[Array, Array]:
        """The completed bare board at one pixel a cell, and the cells of which that is known."""
        cells = _to_cells(self.ground.bare)
        return cv2.GaussianBlur(cells[..., :3], (3, 3), 0.6), cells[..., 3] == 255

    def relight(self, change: Illumination) -> None:
        self._picture, self._ground = change.removed_from(self._picture), None

    def _difference(self, picture: Array, cells: Array) -> Array:
        """In units of what counts as a change, after allowing for the light as it is on those cells."""
        step = STRIDE // BARE_SHRINK
        rows, columns = np.divmod(np.flatnonzero(cells & self._known)[::5], cells.shape[1])
        if not len(rows):
            return np.ones(picture.shape[:2], np.float32)
        now, then = (each[rows * step, columns * step].astype(np.float32) + 1 for each in (picture, self._picture))
        expected = cv2.transform(self._picture, np.diag(np.sort(now / then, axis=0)[len(now) // 2]))
        return greatest(cv2.absdiff(picture, expected)) / np.float32(SAME_LEVELS + SAME_SHARE * now.mean())


def _to_cells(values: Array) -> Array:
    return cv2.resize(values, None, fx=BARE_SHRINK / STRIDE, fy=BARE_SHRINK / STRIDE, interpolation=cv2.INTER_AREA)
