"""What is wrong with a camera's view of the board."""

from enum import StrEnum

import cv2
import numpy as np

from vision.frame import Frame, Picture
from vision.geometry import field_to_picture, resample, scaling
from vision.profile import Corners

LEAST_WIDTH_PX = 600
"""The least width of the field in the picture. A die is a 37th of it, and needs 16 px."""
LEAST_SIDE_RATIO = 0.8
"""The least ratio between opposite sides of the field: about 25 degrees of tilt from the usual height."""
LEAST_BRIGHTNESS = 60
"""The grey level that the brightest twentieth of the field must reach."""
BLACK_LEVEL, LIT_SHARE = 16, 0.03
GLARE_SHARE = 0.04
"""There is glare if this share of the field is burnt out, in patches wider than a checker."""
LEAST_SHARPNESS = 1.45
"""How much steeper the steepest edges are than after a further blur of 1.5 px, at LEAST_WIDTH_PX."""


class ViewFault(StrEnum):
    CUT_OFF = "cut-off"
    EDGE_HIDDEN = "edge-hidden"
    SMALL = "small"
    TILTED = "tilted"
    DARK = "dark"
    GLARE = "glare"
    BLURRED = "blurred"


def too_dark(frame: Frame) -> bool:
    """True if nothing can be made out: the lamp is off or the lens covered. A caption or a lit LED does not count."""
    return bool(np.mean(frame.glance[::4, ::4] > BLACK_LEVEL) < LIT_SHARE)


def view_faults(picture: Picture, corners: Corners, *, edge_hidden: bool = False) -> list[ViewFault]:
    """`edge_hidden` is what the reader of that board says."""
    points = np.array(corners)
    top, right, bottom, left = np.linalg.norm(points - np.roll(points, -1, axis=0), axis=1)
    size = LEAST_WIDTH_PX, max(1, round(LEAST_WIDTH_PX * min((left + right) / (top + bottom), 2)))
    field = resample(picture, field_to_picture(corners) @ scaling(1 / size[0], 1 / size[1]), size)
    grey = cv2.cvtColor(field, cv2.COLOR_BGR2GRAY).astype(np.float32)
    burnt = cv2.morphologyEx((grey >= 252).astype(np.uint8), cv2.MORPH_OPEN, np.ones((LEAST_WIDTH_PX // 13,) * 2))
    sharp, soft = (np.percentile(np.abs(np.diff(each)), 99.5) for each in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5)))
    found = {
        ViewFault.CUT_OFF: (points < 0).any() or (points > picture.shape[1::-1]).any(),
        ViewFault.EDGE_HIDDEN: edge_hidden,
        ViewFault.SMALL: (top + bottom) / 2 < LEAST_WIDTH_PX,
        ViewFault.TILTED: min(top / bottom, bottom / top, left / right, right / left) < LEAST_SIDE_RATIO,
        ViewFault.DARK: np.percentile(grey, 95) < LEAST_BRIGHTNESS,
        ViewFault.GLARE: burnt.mean() > GLARE_SHARE,
        ViewFault.BLURRED: sharp < LEAST_SHARPNESS * soft,
    }
    return [fault for fault, present in found.items() if present]
