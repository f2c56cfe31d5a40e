"""A wide lens, which shrinks what lies far from the middle of the picture and so bends straight lines."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vision.geometry import Array, colours_at


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]
    barrel: float
    """How much further out a corner of the picture sees than through a true lens. An action camera has about 0.4."""

    def bent(self, picture: Array) -> Array:
        if not self.barrel:
            return picture
        offsets = np.indices(self.size[::-1], np.float32)[::-1].transpose(1, 2, 0) - self._middle
        return colours_at(picture, self._middle + offsets * self._stretch(offsets))

    def moved(self, points: ArrayLike) -> Array:
        """Where points of a true lens's picture are in the bent one."""
        true = offsets = np.asarray(points, np.float64) - self._middle
        for _ in range(12):
            offsets = true / self._stretch(offsets)
        return np.asarray(self._middle + offsets)

    @property
    def _middle(self) -> Array:
        return np.asarray((np.array(self.size) - 1) / 2)

    def _stretch(self, offsets: Array) -> Array:
        return np.asarray(1 + self.barrel * (offsets**2).sum(axis=-1, keepdims=True) / (self._middle @ self._middle))
