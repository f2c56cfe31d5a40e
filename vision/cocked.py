"""Whether a die is cocked: a flat one shows the sides that face the camera, and as much of them as is due there."""

import numpy as np

from vision.counting import Checkers
from vision.faces import FaceReading
from vision.geometry import Array, to_rays
from vision.networks import sigmoid
from vision.straight import Straightener

ERROR_AN_AXIS = 0.7
"""The share of a lean's error that falls along any one line."""
UNKNOWN_LENS = 0.15
"""The share by which a flat die's lean may differ from what is due, as the lens is only estimated."""
USUAL_TILT, TILT_SPREAD = 0.5, 0.15
"""How far a cocked die's lean is from a flat one's, in its sides."""
TAILS = 10
"""The degrees of freedom of Student's law for the error of a lean. Now and then a shadow passes for a side."""
RARELY_COCKED, IN_THE_OPEN = 2.0, 3.0
"""The log-odds against a die being cocked, and those more where it has nothing to lean on but the other die."""
LEANING_REACH, WIDE_BAR = 1.1, 1.2
"""How far the top of a cocked die may be from what it leans on, in its sides. A wide bar, in checkers."""


def flat_chance(straight: Straightener, checkers: Checkers, face: FaceReading) -> float:
    due = _flat_lean(straight, face.middle)
    off = np.linalg.norm(face.lean - due)
    spread = np.hypot(ERROR_AN_AXIS * face.lean_error, UNKNOWN_LENS * np.linalg.norm(due))
    # Log-densities in the plane of leans: a peak at what is due, against a ring around it.
    if_flat = -2 * np.log(spread) - (TAILS / 2 + 1) * np.log1p((off / spread) ** 2 / TAILS)
    ring = np.hypot(spread, TILT_SPREAD)
    if_cocked = -np.log(np.sqrt(2 * np.pi) * ring * USUAL_TILT) - ((off - USUAL_TILT) / ring) ** 2 / 2
    against = RARELY_COCKED + IN_THE_OPEN * (not _may_lean(straight, checkers, face))
    return float(sigmoid(if_flat - if_cocked + against))


def _flat_lean(straight: Straightener, top: Array) -> Array:
    """The lean of a flat die there: the way to the spot beneath the camera, over the camera's height."""
    across, down, origin = (to_rays(straight.picture_size, straight.lens) @ straight.to_picture).T
    up = np.cross(across, down)
    x, y, height = np.linalg.solve(np.column_stack([across, down, up / np.sqrt(np.linalg.norm(up))]), origin)
    return np.asarray(-(top + np.array([x, y])) / abs(height))


def _may_lean(straight: Straightener, checkers: Checkers, face: FaceReading) -> bool:
    """True if a wall, the bar or a checker is near enough to hold a die up."""
    across, down = np.abs(face.middle - straight.origin - straight.extent / 2)
    to_wall = min(*(straight.extent / 2 - (across, down)), across - checkers.diameter * WIDE_BAR / 2)
    apart = np.linalg.norm(checkers.spots[checkers.odds > 0] - face.middle, axis=1).min(initial=np.inf)
    return bool(min(to_wall, apart - checkers.diameter / 2) < LEANING_REACH * face.side)
