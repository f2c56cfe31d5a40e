"""Notices a hand on the table beyond either end of the board, which is where a clock stands."""

import cv2
import numpy as np

from vision.frame import Frame
from vision.geometry import Array, field_to_picture, greatest, scaling
from vision.illumination import Illumination
from vision.straight import Straightener

NEAR, FAR, TOP, BOTTOM = 0.15, 0.33, 0.25, 0.75
"""In field coordinates, from an end of the field: the patch that is watched. It begins past the tray."""
PATCH_CELLS = (9, 20)
CHANGE_LEVELS, CHANGE_SHARE = 12, 0.25
"""A cell holds something else when it differs by these grey levels and this share of its brightness."""
HAND_SHARE = 0.07
"""Of the patch: two fingers. A clock's digits are less."""
SETTLED_S = 4.0
"""What stays this long is part of the table."""


class BeyondEnds:
    def __init__(self) -> None:
        self._usual: list[Array | None] = [None, None]
        self._usual_at = [0.0, 0.0]

    def look(self, frame: Frame, straight: Straightener, light: Illumination) -> tuple[bool, bool]:
        """Whether something has come beyond the left end, and the right."""
        across, down = np.divide(frame.glance.shape[1::-1], straight.picture_size).tolist()
        to_glance = scaling(across, down) @ field_to_picture(straight.corners)
        left, right = (self._changed(frame, to_glance, end, Illumination(light.overall)) for end in (0, 1))
        return left, right

    def _changed(self, frame: Frame, to_glance: Array, end: int, light: Illumination) -> bool:
        to_field = scaling(
            (FAR - NEAR) / PATCH_CELLS[0], (BOTTOM - TOP) / PATCH_CELLS[1], 1 + NEAR if end else -FAR, TOP
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = light.removed_from(cv2.warpPerspective(frame.glance, to_glance @ to_field, PATCH_CELLS, flags=flags))
        if (usual := self._usual[end]) is not None and abs(frame.t - self._usual_at[end]) < SETTLED_S:
            excess = greatest(cv2.addWeighted(cv2.absdiff(patch, usual), 1, usual, -CHANGE_SHARE, 0))
            if np.count_nonzero(excess > CHANGE_LEVELS) > HAND_SHARE * excess.size:
                return True
        self._usual[end], self._usual_at[end] = patch, frame.t
        return False
