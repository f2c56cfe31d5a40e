"""When to search for a board that is not in sight. One search costs as much as reading many seconds of play."""

import math

import cv2
import numpy as np

from vision.frame import Frame
from vision.geometry import Array

LEAST_WAIT_S = 1.0
SAVED, EARNED_EVERY_S = 8, 6.0
"""Searches are earned with time and can be saved up, so that a film without a board costs few."""
KEPT_FOR_CUTS = 3
"""The last that are saved go only to a picture that is still, and wholly new."""
THUMBNAIL = (32, 18)
CHANGED_LEVELS = 10
SOME, MOST = 0.01, 0.4
"""A picture is partly new when the first share of its thumbnail has changed, and wholly new at the second."""
SAME_PICTURE_S = 20.0
"""How long a picture in which nothing was found is not searched again. Focus can change without showing."""


class Searches:
    def __init__(self) -> None:
        self._saved, self._searched_at = float(SAVED), -math.inf
        self._searched: Array | None = None
        self._previous: Array | None = None

    def due(self, frame: Frame) -> bool:
        """Call it with every frame in which the board is missed. If it says yes, the search counts as made."""
        small = cv2.resize(frame.glance, THUMBNAIL, interpolation=cv2.INTER_AREA)
        still, self._previous = _changed(small, self._previous) < MOST / 2, small
        waited, new = abs(frame.t - self._searched_at), _changed(small, self._searched)
        saved = min(self._saved + waited / EARNED_EVERY_S, SAVED)
        if new >= MOST and still:
            due = saved >= 1
        else:
            due = waited >= (LEAST_WAIT_S if new >= SOME else SAME_PICTURE_S) and saved >= 1 + KEPT_FOR_CUTS
        if due:
            self._saved, self._searched_at, self._searched = saved - 1, frame.t, small
        return due

    def succeeded(self) -> None:
        """A search that found the board is given back."""
        self._saved, self._searched, self._previous = self._saved + 1, None, None


def _changed(small: Array, other: Array | None) -> float:
    return 1.0 if other is None else float(np.mean(cv2.absdiff(small, other).max(axis=2) > CHANGED_LEVELS))
