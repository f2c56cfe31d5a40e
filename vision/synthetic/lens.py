"""A wide lens, which shrinks what lies far from the middle of the picture and so bends straight lines."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.geometry import Array


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]
    barrel: float
    """How much further out a corner of the picture sees than through a true lens. An action camera has about 0.4."""

    def bent(self, picture: Array) -> Array:
        spots = np.indices(self.size[::-1], np.float32)[::-1].transpose(1, 2, 0)
        offsets = spots - self._middle
        return cv2.remap(picture, (self._middle + offsets * self._stretch(offsets)).astype(np.float32), None, 1)  # type: ignore[call-overload, no-any-return]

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
