"""How far a board has moved in the picture, by a push or by the camera's sway, going by all its edges and grain."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array

MARKS = 400
"""The cells that are compared: this many of the plainest spots, and of the plainest edges each way."""
MOST_STEPS = 12
"""Fewer can stop short of a large sway. Many more let a poor start slide onto the next point."""
SETTLED_CELLS = 0.04
"""A step of the fit that moves no corner further than this is the last."""
GOOD_AGREEMENT, PLAINLY_BETTER = 0.75, 0.05
"""A fit that agrees less than the first may have stuck a point away from the truth.

Others are then begun from the best overall shift, and must agree better by the second.
"""
TURNS = (0, 2.5, -2.5)
"""The turns, in degrees, for which the best overall shift is sought."""
MOST_ZOOM = 0.06
"""The most zoom from one frame to the next, as a camera dips or its lens focuses."""


class Alignment(NamedTuple):
    motion: Array
    """The homography from where a spot was to where it is, in cells."""
    reach: float
    """How far that moves the corner that moves most."""
    agreement: float
    """The share of the old picture's detail that is found in the new one."""


class Aligner:
    """Lucas and Kanade's fit of a shift, turn and zoom, with weights that leave out arms and moved checkers."""

    def __init__(self, reference: Array, usable: Array) -> None:
        """`usable` marks the cells of the reference that belong to the board."""
        detail, (height, width) = _detail(reference), usable.shape
        self._whole = detail * usable
        across, down = (cv2.Sobel(detail, -1, *axis, scale=1 / 8) * usable for axis in ((1, 0), (0, 1)))
        # The points give many edges one way and few the other, so each way has its own share.
        kinds = (np.argpartition(-np.abs(each).ravel(), MARKS)[:MARKS] for each in (self._whole, across, down))
        marks = np.concatenate(list(kinds))
        self._spots = np.array([marks % width, marks // width, np.ones(len(marks))], np.float32)
        self._corners = np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
        self._values, across, down = (each.take(marks) for each in (self._whole, across, down))
        xs, ys, _ = self._spots
        self._slopes = np.array([across, down, across * xs + down * ys, down * xs - across * ys])
        self._tolerance = (0.5 * (np.abs(self._values) + np.hypot(across, down)) + 0.01) ** 2

    def fit(self, picture: Array, *, far: bool) -> Alignment:
        """How the picture lies against the reference. With `far`, a push of several points is looked for too."""
        detail = _detail(picture)
        best = self._refined(detail, np.eye(3))
        for degrees in TURNS if far else ():
            if best.agreement >= GOOD_AGREEMENT:
                break
            turn = cv2.getRotationMatrix2D(np.divide(detail.shape[::-1], 2).tolist(), degrees, 1)
            push, _ = cv2.phaseCorrelate(cv2.warpAffine(self._whole, turn, detail.shape[::-1]), detail.copy())
            turn[:, 2] += np.array(push)
            found = self._refined(detail, np.vstack([turn, (0, 0, 1)]))
            best = found if found.agreement > best.agreement + PLAINLY_BETTER else best
        return best

    def _refined(self, detail: Array, motion: Array) -> Alignment:
        for _ in range(MOST_STEPS):
            xs, ys = (motion[:2].astype(np.float32) @ self._spots)[:, None]
            errors = cv2.remap(detail, xs, ys, cv2.INTER_LINEAR)[0] - self._values
            weighted = self._slopes * (self._tolerance / (self._tolerance + errors**2)) ** 2
            x, y, zoom, turn = np.linalg.solve(weighted @ self._slopes.T + 1e-4 * np.eye(4), weighted @ errors).tolist()
            step = np.array([[zoom, -turn, x], [turn, zoom, y], [0, 0, 0]])
            motion = motion - motion @ step
            if np.abs(step @ self._corners).max() < SETTLED_CELLS:
                break
        reach = float(np.abs(motion @ self._corners - self._corners).max())
        if abs(np.hypot(*motion[0, :2]) - 1) > MOST_ZOOM:
            return Alignment(np.eye(3), 0.0, 0.0)
        energy = self._values**2
        return Alignment(motion, reach, 1 - float(np.minimum(errors**2, energy).sum() + 1e-6) / (energy.sum() + 1e-6))


def _detail(picture: Array) -> Array:
    """Brightness against the surroundings, so that neither a lamp nor a shadow matters."""
    level = cv2.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 12)
    return np.asarray(level - cv2.blur(level, (7, 7)))
