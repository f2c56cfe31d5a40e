"""Notices a hand on the table beyond either end of the board, which is where a clock stands."""

import cv2
import numpy as np

from vision.frame import Frame
from vision.geometry import Array, field_to_picture, scaling, transform
from vision.straight import Straightener

NEAR, FAR, TOP, BOTTOM = 0.15, 0.33, 0.25, 0.75
"""The patch that is watched, in field coordinates from an end of the field. It begins past the tray."""
CHANGE_LEVELS, CHANGE_SHARE = 12, 0.25
"""A spot shows something else when one of its colours differs by these levels and this share of its brightness."""
HAND_SHARE = 0.07
"""A hand changes this share of the patch with two fingers. A clock's digits change less."""
SETTLED_S = 4.0
"""What stays this long is part of the table."""

_ACROSS, _DOWN = np.linspace(NEAR, FAR, 9), np.linspace(TOP, BOTTOM, 20)
_SPOTS = np.array([[(x, y) for x in xs for y in _DOWN] for xs in (-_ACROSS, 1 + _ACROSS)])
"""The spots that are sampled beyond each end, in field coordinates."""


class BeyondEnds:
    def __init__(self) -> None:
        self._straight: Straightener | None = None
        self._spots = np.zeros(_SPOTS.shape, np.float32)
        """The sampled spots, in pixels of the glance."""
        self._usual, self._usual_at = np.zeros((*_SPOTS.shape[:2], 3), np.float32), [-np.inf, -np.inf]

    def look(self, frame: Frame, straight: Straightener, light: Array) -> tuple[bool, bool]:
        """For the left end and the right, True if something has come beyond it.

        `light` is the logarithm of each gain.
        """
        if straight is not self._straight:
            to_glance = scaling(*np.divide(frame.glance.shape[1::-1], straight.picture_size).tolist())
            self._straight = straight
            self._spots = transform(to_glance @ field_to_picture(straight.corners), _SPOTS).astype(np.float32)
        seen = cv2.remap(frame.softened, self._spots, None, cv2.INTER_LINEAR) * np.exp(-light, dtype=np.float32)
        changed = (np.abs(seen - self._usual) > CHANGE_LEVELS + CHANGE_SHARE * self._usual).any(axis=2)
        left, right = (
            share > HAND_SHARE and abs(frame.t - usual_at) < SETTLED_S
            for share, usual_at in zip(changed.mean(axis=1).tolist(), self._usual_at, strict=True)
        )
        for end, reached in enumerate((left, right)):
            if not reached:
                self._usual[end], self._usual_at[end] = seen[end], frame.t
        return left, right
