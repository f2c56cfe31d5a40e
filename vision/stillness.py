"""Whether two frames of a film differ in anything that the board's reader would notice."""

from functools import lru_cache

import cv2
import numpy as np

from vision.beyond import BOTTOM, FAR, HAND_SHARE, NEAR, TOP
from vision.frame import Frame
from vision.geometry import Array, field_to_picture, greatest, resizing, transform
from vision.profile import Corners, Profile
from vision.steadying import CHANGE_SHARE, NOISE_LEVELS, WATCHED


def look_alike(one: Frame, other: Frame, profile: Profile | None) -> bool:
    """True if the frames are alike on the board and beyond its ends. Until its place is known, all of them counts."""
    if one.size != other.size:
        return False
    height, width = one.softened.shape[:2]
    known = profile.corners if profile and profile.picture_size == one.size else None
    board, ends = _watched(known, one.size, (width, height))
    tolerance = NOISE_LEVELS + CHANGE_SHARE * sum(cv2.mean(one.softened, board.view(np.uint8))) / 3
    changed = greatest(cv2.absdiff(one.softened, other.softened)) > tolerance
    reached = np.count_nonzero(changed & ends) > HAND_SHARE / 2 * np.count_nonzero(ends)
    return not (reached or (changed & board).any())


@lru_cache(4)
def _watched(corners: Corners | None, size: tuple[int, int], glance: tuple[int, int]) -> tuple[Array, Array]:
    """Masks of a glance: the board with its trays, and the two patches beyond its ends."""
    board, ends = np.full(glance[::-1], corners is None, np.uint8), np.zeros(glance[::-1], np.uint8)
    if corners:
        to_glance = resizing(*np.divide(glance, size).tolist()) @ field_to_picture(corners)
        patches = [(ends, (near, TOP), (far, BOTTOM)) for near, far in ((-NEAR, -FAR), (1 + NEAR, 1 + FAR))]
        for mask, (left, top), (right, bottom) in [(board, *WATCHED), *patches]:
            outline = transform(to_glance, [(left, top), (right, top), (right, bottom), (left, bottom)])
            cv2.fillConvexPoly(mask, np.rint(outline).astype(np.int32), 1)
    return board.view(bool), ends.view(bool)
