"""A camera for a command that wants one frame after another, and gives up when the camera does."""

import threading
from typing import Self

from controller.devices.camera import Camera, CameraError, CameraState
from controller.formats.errors import phrase
from vision.frame import Frame

PATIENCE_S = 15.0
"""Longer than any camera takes to start or to be found dead. Only a phone that has yet to connect keeps silent."""


class Viewfinder:
    """As a context manager it runs the camera. Whoever runs the camera otherwise passes its frames to `take`."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._newest: Frame | None = None
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        self.camera.start(self.take, lambda _: self.take(None))
        return self

    def __exit__(self, *_: object) -> None:
        self.camera.close()

    def next(self) -> Frame:
        """The newest frame that has not been returned yet. Raises CameraError if the camera fails or ends."""
        with self._changed:
            while self._newest is None:
                if (status := self.camera.status).state not in (CameraState.STARTING, CameraState.LIVE):
                    raise CameraError(status.detail)
                if not self._changed.wait(PATIENCE_S):
                    name, remedy = self.camera.name, self.camera.source.remedy
                    raise CameraError(phrase("{camera} sends no pictures. {remedy}", camera=name, remedy=remedy))
            frame, self._newest = self._newest, None
            return frame

    def take(self, frame: Frame | None) -> None:
        """Keeps the camera's newest frame. None says that its status has changed."""
        with self._changed:
            self._newest = frame or self._newest
            self._changed.notify_all()
