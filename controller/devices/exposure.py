"""When to lock a camera's exposure, and when the light has changed so much that it must meter again."""

from controller.devices.source import Source
from vision.frame import BrokenFrame, Frame

SETTLE_S = 2.0
"""Automatic exposure and white balance need about a dozen frames."""
CHECK_S = 2.0
"""How often the brightness is measured."""
DRIFT = 1.6
"""The ratio of brightness, either way, beyond which checkers start to wash out or to sink into the noise."""
DRIFT_S = 10.0
"""Longer than a sleeve or a shadow stays over most of the picture."""
BLACK_LEVEL = 8.0
"""Of 255. Added before comparing, so that noise in a dark picture is no change of light."""


class Exposure:
    """Follows one connection to a source."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._due: float | None = None
        self._locked_at: float | None = None
        """The brightness when it was locked."""
        self._last_right = 0.0

    @property
    def locked(self) -> bool:
        return self._locked_at is not None

    def follow(self, frame: Frame, *, wanted: bool) -> bool:
        """Takes each frame in turn. True if the source was just switched, which may interrupt its pictures."""
        if self._due is None:
            self._due = frame.t + SETTLE_S
        if not wanted or frame.t < self._due:
            return False
        self._due = frame.t + CHECK_S
        if self._locked_at is None and not self._source.lock():
            return False
        try:
            brightness = float(frame.glance.mean()) + BLACK_LEVEL
        except BrokenFrame:
            return False
        if self._locked_at is None:
            self._locked_at, self._last_right = brightness, frame.t
            return True
        if 1 / DRIFT < brightness / self._locked_at < DRIFT:
            self._last_right = frame.t
        if frame.t - self._last_right < DRIFT_S:
            return False
        self._source.unlock()
        self._locked_at = self._due = None
        return True
