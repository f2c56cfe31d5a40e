"""The sources that OpenCV reads: a webcam, a network stream, and a video file played at its own pace."""

import re
import sys
import threading
import time
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from controller.devices.capture import codec_of, open_capture
from controller.devices.settings import CameraSettings
from controller.devices.source import CameraError, Source
from controller.devices.video import Recording, VideoError
from controller.formats.errors import phrase
from vision.frame import Picture

NETWORK_TIMEOUT_MS = 5000
WEBCAMS = Path("/dev/v4l/by-id")
"""Lists USB cameras only. On a Pi, /dev/video0 may be a video decoder."""
GLANCE_S = 0.002
"""The pause between two grabs of frames that are not due. DirectShow's grab never waits, and would fill a core."""


class Driver(NamedTuple):
    """One of OpenCV's ways to a webcam. Each has its own numbers for the same control."""

    backend: int
    controls: dict[int, tuple[int, int]]
    """The automatic controls that can be switched off where they stand, with their values for on and off."""


DRIVERS = {
    "linux": Driver(
        cv2.CAP_V4L2,
        {cv2.CAP_PROP_AUTO_EXPOSURE: (3, 1), cv2.CAP_PROP_AUTO_WB: (1, 0), cv2.CAP_PROP_AUTOFOCUS: (1, 0)},
    ),
    # Media Foundation, OpenCV's own choice, takes "off" for an exposure of a second and a focus at the end of its
    # range. DirectShow keeps both where they are, but would put the white balance back to the maker's.
    "win32": Driver(cv2.CAP_DSHOW, {cv2.CAP_PROP_AUTO_EXPOSURE: (1, 0), cv2.CAP_PROP_AUTOFOCUS: (1, 0)}),
}
DRIVER = DRIVERS.get(sys.platform, Driver(cv2.CAP_ANY, {}))
"""This system's way to a webcam. On macOS, OpenCV offers no controls."""


def _newest(capture: cv2.VideoCapture, fps: float) -> Generator[Picture | bytes]:
    """Takes every frame as it comes, so that none grows stale in a buffer, and converts only those that are due."""
    due = 0.0
    while capture.grab():
        if (now := time.monotonic()) < due:
            time.sleep(GLANCE_S)
            continue
        due = max(due + 1 / fps, now + 0.5 / fps)
        decoded, picture = capture.retrieve()
        if decoded:
            yield picture.tobytes() if picture.ndim < 3 else np.asarray(picture, np.uint8)


def _first_webcam() -> int | str:
    return min(map(str, WEBCAMS.glob("*-video-index0")), default=0)


def webcam_is_attached() -> bool:
    """True if the first webcam can be opened."""
    capture = open_capture(_first_webcam(), DRIVER.backend)
    try:
        return capture.isOpened()
    finally:
        capture.release()


class Webcam(Source):
    def __init__(self, settings: CameraSettings, device: int | str | None) -> None:
        """The device is a number or a path; None is the first webcam that is plugged in."""
        self.name = phrase("the webcam") if device is None else phrase("webcam {device}", device=device)
        self._settings = settings
        self._device = device
        self._capture = cv2.VideoCapture()

    def pictures(self) -> Generator[Picture | bytes]:
        device = _first_webcam() if self._device is None else self._device
        capture = self._capture = open_capture(device, DRIVER.backend)
        try:
            if not capture.isOpened():
                raise CameraError(
                    phrase(
                        "{camera} was not found, or is in use. Plug it in, close other programs that use it, "
                        "let this terminal use cameras in the system's privacy settings, or choose another camera.",
                        camera=self.name,
                    )
                )
            # Video4Linux's sizes depend on the compression, and DirectShow forgets the compression with a new size.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._settings.width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._settings.height)
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            if DRIVER.backend == cv2.CAP_V4L2 and codec_of(capture) == b"MJPG":
                # Hands over the JPEG itself, which vision seldom needs to decode in full.
                capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
            # A webcam remembers the last program's manual settings.
            self.unlock()
            yield from _newest(capture, self._settings.fps)
            raise CameraError(phrase("{camera} stopped sending pictures. Check its cable.", camera=self.name))
        finally:
            self.unlock()
            capture.release()

    def lock(self) -> bool:
        """Most webcams keep their last values when their automatic controls are switched off."""
        switched = {control: self._capture.set(control, off) for control, (_, off) in DRIVER.controls.items()}
        return switched.get(cv2.CAP_PROP_AUTO_EXPOSURE, False)

    def unlock(self) -> None:
        for control, (on, _) in DRIVER.controls.items():
            self._capture.set(control, on)


class NetworkCamera(Source):
    """A camera that streams over the network. Its exposure can be locked only in the app that sends it."""

    def __init__(self, settings: CameraSettings, url: str) -> None:
        # The name is shown and logged, and a password may stand before the host or in the query.
        self.name = re.sub(r"(?<=://).*@|\?.*", "", url)
        self._url = url
        self._fps = settings.fps

    def pictures(self) -> Generator[Picture | bytes]:
        timeouts = (
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            NETWORK_TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            NETWORK_TIMEOUT_MS,
        )
        capture = open_capture(self._url, cv2.CAP_FFMPEG, timeouts)
        try:
            yield from _newest(capture, self._fps)
        finally:
            capture.release()
        raise CameraError(
            phrase(
                "{camera} sends no video. Check that the camera app is running, that both are on one network, "
                "and that this is the address of the stream itself (it often ends in /video).",
                camera=self.name,
            )
        )


class VideoFile(Source):
    live = False

    def __init__(self, settings: CameraSettings, path: Path) -> None:
        self.name = str(path)
        self._interrupted = threading.Event()
        try:
            self._recording = Recording(path, settings.fps)
        except VideoError as error:
            others = "" if path.exists() else " A camera is `pi`, a webcam's number, a URL or a video file."
            raise CameraError(f"{error}{others}") from None

    def pictures(self) -> Generator[Picture | bytes]:
        start: float | None = None
        with self._recording as recording:
            for frame in recording:
                start = time.monotonic() - frame.t if start is None else start
                if self._interrupted.wait(start + frame.t - time.monotonic()):
                    return
                yield frame.source

    def interrupt(self) -> None:
        self._interrupted.set()
