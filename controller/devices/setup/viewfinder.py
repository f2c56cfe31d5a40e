"""A camera for a command that wants one frame after another, and gives up when the camera does."""

import threading
from typing import Self

from controller.devices.camera import Camera, CameraError, CameraState
from vision.frame import Frame


class Viewfinder:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._newest: Frame | None = None
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        self.camera.start(self._take, lambda _: self._take(None))
        return self

    def __exit__(self, *_: object) -> None:
        self.camera.close()

    def next(self) -> Frame:
        """The newest frame that has not been returned yet. Raises CameraError if the camera fails or ends."""
        with self._changed:
            while self._newest is None:
                if (status := self.camera.status).state not in (CameraState.STARTING, CameraState.LIVE):
                    raise CameraError(status.detail)
                self._changed.wait()
            frame, self._newest = self._newest, None
            return frame

    def _take(self, frame: Frame | None) -> None:
        with self._changed:
            self._newest = frame or self._newest
            self._changed.notify()
