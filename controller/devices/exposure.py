"""When to lock a camera, when the light has changed so much that it must meter again, and when to give up."""

from typing import NamedTuple

import cv2
import numpy as np

from controller.devices.source import Source
from vision.frame import BrokenFrame, Frame

SETTLE_S = 2.0
"""Automatic exposure and white balance need about a dozen frames."""
CHECK_S = 2.0
"""How often the brightness is measured. By then a lock has also taken effect."""
DRIFT = 1.6
"""The ratio of brightness, either way, beyond which checkers start to wash out or to sink into the noise."""
DRIFT_S = 10.0
"""Longer than a sleeve or a shadow stays over most of the picture."""
JUMP = 1.25
"""The ratio of brightness, either way, that locking must not bring about. An arm over the board makes less."""
DEFOCUS = 0.6
"""The share of their steepness that edges must keep through locking."""
BLACK_LEVEL = 8.0
"""A grey level that is added before comparing, so that noise in a dark picture is no change of light."""


class _Look(NamedTuple):
    brightness: float
    sharpness: float

    def spoils(self, before: "_Look") -> bool:
        return not 1 / JUMP < self.brightness / before.brightness < JUMP or self.sharpness < DEFOCUS * before.sharpness


class Exposure:
    """Follows one source. Some cameras forget what they had metered when they are locked, and those stay automatic."""

    def __init__(self, source: Source) -> None:
        self.jumped = False
        """True if locking spoilt the picture. It is not tried again."""
        self._source = source
        self._due: float | None = None
        self._locked_at: _Look | None = None
        self._checked = False
        self._last_right = 0.0

    @property
    def locked(self) -> bool:
        return self._locked_at is not None

    def meter_afresh(self) -> None:
        """Forgets the metered light, as after a new connection or a change of light."""
        self._source.unlock()
        self._locked_at = self._due = None

    def follow(self, frame: Frame, *, wanted: bool) -> bool:
        """Takes each frame in turn. True if the source was just switched, which may interrupt its pictures."""
        if self._due is None:
            self._due = frame.t + SETTLE_S
        if not wanted or self.jumped or frame.t < self._due:
            return False
        self._due = frame.t + CHECK_S
        try:
            if self._locked_at is None:
                return self._lock(frame)
            if not self._checked:
                self._checked, self.jumped = True, _look(frame).spoils(self._locked_at)
            if 1 / DRIFT < _brightness(frame) / self._locked_at.brightness < DRIFT:
                self._last_right = frame.t
        except BrokenFrame:
            return False
        if not self.jumped and frame.t - self._last_right < DRIFT_S:
            return False
        self.meter_afresh()
        return True

    def _lock(self, frame: Frame) -> bool:
        _brightness(frame)  # A broken frame must show itself before the source is switched.
        if not self._source.lock():
            return False
        self._locked_at, self._last_right, self._checked = _look(frame), frame.t, self._source.locks_as_metered
        return True


def _brightness(frame: Frame) -> float:
    return float(frame.glance.mean()) + BLACK_LEVEL


def _look(frame: Frame) -> _Look:
    rows = cv2.cvtColor(frame.picture[::8], cv2.COLOR_BGR2GRAY).astype(np.int16)
    return _Look(_brightness(frame), float(np.percentile(np.abs(np.diff(rows)), 99.5)))
