"""A live camera of any kind: it reconnects by itself, and says when it is not live."""

import math
import re
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from controller.devices.exposure import Exposure
from controller.devices.phone import PhoneCamera
from controller.devices.rpicam import PiCamera, attached_cameras
from controller.devices.settings import CameraSettings
from controller.devices.source import CameraError, Source
from controller.devices.streams import NetworkCamera, VideoFile, Webcam, webcam_is_attached
from controller.formats.errors import message_of, phrase
from vision.frame import Frame, Picture

__all__ = ["Camera", "CameraError", "CameraState", "CameraStatus", "finds_a_camera", "open_camera", "same_picture"]

SILENCE_S = 3.0
"""No picture for this long is a dead camera."""
WARM_UP_S = 10.0
"""How long the first picture may take after connecting. A Pi 4 that is still booting takes several seconds."""
RETRY_S = 1.0


class CameraState(StrEnum):
    STARTING = "starting"
    LIVE = "live"
    FROZEN = "frozen"
    DEAD = "dead"
    ENDED = "ended"
    """A video file ran out."""


@dataclass(frozen=True, slots=True)
class CameraStatus:
    state: CameraState
    detail: str = ""
    """The cause and what to do. It is a phrase, so a page can translate it."""


def open_camera(settings: CameraSettings, source: str | None = None) -> "Camera":
    """The camera that `source`, or else the settings, name. Raises CameraError if it can never work."""
    return Camera(_source_named((source or settings.source).strip(), settings), settings)


def finds_a_camera() -> bool:
    """True if the source `auto` would find a camera at this moment."""
    return bool(attached_cameras()) or webcam_is_attached()


def _source_named(name: str, settings: CameraSettings) -> Source:
    match name.lower():
        case "auto":
            return AnyCamera(settings)
        case "phone":
            return PhoneCamera()
        case "pi":
            return PiCamera(settings)
        case "webcam":
            return Webcam(settings, None)
    if re.fullmatch(r"[0-9]{1,2}", name):
        return Webcam(settings, int(name))
    if name.startswith(("/dev/video", "/dev/v4l/")):
        return Webcam(settings, name)
    if url := re.fullmatch(r"([A-Za-z]{3,5})(://.+)", name):
        return NetworkCamera(settings, url[1].lower() + url[2])
    return VideoFile(settings, Path(name).expanduser())


class AnyCamera(Source):
    """The Pi camera if one is attached, or else the first webcam. It is decided anew for each connection."""

    name: str = phrase("the camera")

    def __init__(self, settings: CameraSettings) -> None:
        self._settings = settings
        self._chosen = Source()

    def pictures(self) -> Generator[Frame | Picture | bytes]:
        chosen = self._chosen = PiCamera(self._settings) if attached_cameras() else Webcam(self._settings, None)
        self.name, self.locks_as_metered = chosen.name, chosen.locks_as_metered
        yield from chosen.pictures()

    def interrupt(self) -> None:
        self._chosen.interrupt()

    def lock(self) -> bool:
        return self._chosen.lock()

    def unlock(self) -> None:
        self._chosen.unlock()


def same_picture(one: Picture | bytes, other: Picture | bytes) -> bool:
    """True if two pictures are equal to the last bit, which two exposures of a working sensor never are."""
    if isinstance(one, bytes) or isinstance(other, bytes):
        return type(one) is type(other) and one == other
    return np.array_equal(one, other)


class Camera:
    """Hands each frame on as it arrives, from a thread of its own, stamped with the monotonic clock."""

    def __init__(self, source: Source, settings: CameraSettings) -> None:
        self.status = CameraStatus(CameraState.STARTING)
        self.source = source
        self._settings = settings
        self._exposure = Exposure(source)
        self._lock_wanted = False
        self._last: Picture | bytes = b""
        self._changed_at = 0.0
        self._dead_at = time.monotonic() + WARM_UP_S
        self._on_frame: Callable[[Frame], object] = lambda _: None
        self._on_status: Callable[[CameraStatus], object] = lambda _: None
        self._announcing = threading.Lock()
        self._closed = threading.Event()
        self._reader = threading.Thread(target=self._keep_connected, name="camera", daemon=True)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def locked(self) -> bool:
        """True if focus, exposure and white balance are fixed at present."""
        return self._exposure.locked

    def start(self, on_frame: Callable[[Frame], object], on_status: Callable[[CameraStatus], object]) -> None:
        """Neither callback may block. No frames come while the status is not LIVE."""
        self._on_frame, self._on_status = on_frame, on_status
        self._dead_at = math.inf if self.source.connects_itself else time.monotonic() + WARM_UP_S
        self._reader.start()
        if self.source.live:
            threading.Thread(target=self._watch, name="camera watch", daemon=True).start()

    def lock(self) -> None:
        """Fixes focus, exposure and white balance once they have settled, and again after each reconnection."""
        self._lock_wanted = self._settings.lock

    def close(self) -> None:
        self._closed.set()
        self.source.interrupt()
        if self._reader.is_alive():
            self._reader.join(WARM_UP_S)

    def _keep_connected(self) -> None:
        while not self._closed.is_set():
            try:
                self._read()
            except CameraError as error:
                self._announce(CameraState.DEAD, message_of(error))
            if not self.source.live:
                self._announce(CameraState.ENDED, phrase("{camera} has ended.", camera=self.name))
                return
            if not self.source.connects_itself:
                self._dead_at = time.monotonic() + RETRY_S + WARM_UP_S
                self._closed.wait(RETRY_S)

    def _read(self) -> None:
        """Takes pictures from one connection, until it fails, freezes or is closed."""
        self._exposure.meter_afresh()
        self._changed_at = time.monotonic()
        with closing(self.source.pictures()) as pictures:
            for picture in pictures:
                if self._closed.is_set():
                    return
                frame = picture if isinstance(picture, Frame) else Frame(time.monotonic(), picture)
                self._dead_at = time.monotonic() + SILENCE_S
                if self._repeats(frame):
                    if frame.t - self._changed_at > self._settings.frozen_after_s:
                        self._announce(
                            CameraState.FROZEN, phrase("{camera} keeps sending the same picture.", camera=self.name)
                        )
                        return
                    if self.status.state is not CameraState.LIVE:
                        continue
                self._announce(CameraState.LIVE)
                self._on_frame(frame)
                if self._exposure.follow(frame, wanted=self._lock_wanted):
                    self._dead_at += SILENCE_S

    def _repeats(self, frame: Frame) -> bool:
        if self.source.connects_itself or not (self.source.live and self._settings.frozen_after_s):
            return False
        same, self._last = same_picture(self._last, frame.source), frame.source
        if not same:
            self._changed_at = frame.t
        return same

    def _watch(self) -> None:
        """Notices silence, which the reader cannot while it waits."""
        while not self._closed.wait(min(self._dead_at - time.monotonic(), SILENCE_S)):
            if time.monotonic() >= self._dead_at:
                self._dead_at = time.monotonic() + WARM_UP_S
                words = phrase(
                    "{camera} has stopped sending pictures. {remedy}", camera=self.name, remedy=self.source.remedy
                )
                self._announce(CameraState.DEAD, words)
                self.source.interrupt()

    def _announce(self, state: CameraState, detail: str = "") -> None:
        with self._announcing:
            if state is not self.status.state and not self._closed.is_set():
                self.status = CameraStatus(state, detail)
                self._on_status(self.status)
