"""Reads a recording as frames, a few a second, with the file's own timestamps."""

import queue
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from controller.devices.capture import codec_of, open_capture
from vision.frame import Frame

READ_AHEAD_PIXELS = 16 * 1920 * 1080
"""100 MB. Vision works in bursts of a second or two of film, and the decoder must not wait meanwhile."""
MOST_PIXELS = 8192 * 4320
"""8K video. No camera over a table makes more."""
USUAL_FPS = 25.0
"""Spaces the frames of a bare stream, which has neither timestamps nor a rate."""
SHORTFALL_S = 2.0
"""A sound track or a rounded frame count makes a whole file end up to this much before its stated length."""
DAMAGED_FRAMES = 300
"""Undecodable frames in a row that are stepped over: ten seconds, and more than lie between two key frames."""
TEXT_CODECS = (b"ansi", b"bint", b"xbin")
"""FFmpeg will play a text file as a film of a terminal."""


class VideoError(Exception):
    """The file cannot be read as a video. The message names the file, the cause and what to do."""


class Recording:
    """A video file, to be iterated once inside a `with` block."""

    def __init__(self, path: Path, rate: float = 5.0) -> None:
        """`rate` is the most frames a second that are wanted."""
        self.path = path
        self._interval = 1 / rate
        self._capture = _open_video(path)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._step = 1 / (fps if 0 < fps <= 1000 else USUAL_FPS)
        self.duration: float | None = count / fps if count > 0 and fps > 0 else None
        """In seconds, if the file states it."""
        self.reached = 0.0
        """The time of the last frame that was decoded."""
        self.broke_off = False
        """Whether the frames ran out well before the stated length. Known once they have all been read."""
        pixels = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        room = int(np.clip(READ_AHEAD_PIXELS / max(pixels, 1), 2, 32))
        self._ahead: queue.Queue[Frame | Exception | None] = queue.Queue(room)
        self._closed = threading.Event()
        self._decoder = threading.Thread(target=self._read_ahead, name="recording", daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        self._decoder.start()
        while (item := self._ahead.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item

    def close(self) -> None:
        self._closed.set()
        if self._decoder.is_alive():
            # Room for the frame in hand and the end mark, so that the decoder cannot stay blocked.
            while not self._ahead.empty():
                self._ahead.get()
            self._decoder.join()
        self._capture.release()

    def _read_ahead(self) -> None:
        try:
            for frame in self._sampled():
                frame.glance  # noqa: B018  Made here, while the picture is in this core's cache and vision is busy.
                self._ahead.put(frame)
        except Exception as error:
            self._ahead.put(error)
        else:
            self._ahead.put(None)

    def _sampled(self) -> Iterator[Frame]:
        due = 0.0
        for t in self._grabbed():
            if t < due - self._step / 2:
                continue
            decoded, picture = self._capture.retrieve()
            if decoded:
                # Keeps the rhythm from frame to frame, and starts it again after a gap.
                due = due + self._interval if t - due < self._interval else t + self._interval
                yield Frame(t, np.asarray(picture, np.uint8))

    def _grabbed(self) -> Iterator[float]:
        """Steps through every frame without converting it, and yields times that only grow."""
        last = -self._step
        failures = 0
        while failures < DAMAGED_FRAMES and not self._closed.is_set():
            if not self._capture.grab():
                failures += 1
                continue
            failures = 0
            stamped = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self.reached = last = stamped if stamped > last and stamped >= 0 else last + self._step
            yield last
        if not self._closed.is_set() and self.duration is not None:
            self.broke_off = self.duration - self.reached > SHORTFALL_S + self._step


def _open_video(path: Path) -> cv2.VideoCapture:
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except FileNotFoundError:
        raise VideoError(f"{path}: there is no such file. Check its name and folder.") from None
    except OSError as error:
        raise VideoError(f"{path}: {error.strerror}. Give a video file that you may read.") from None
    if not head:
        raise VideoError(f"{path}: the file is empty. Copy the recording again.")
    # An absolute path cannot be mistaken for one of FFmpeg's protocols.
    name = str(path.resolve())
    if fault := _fault_in(name, head):
        raise VideoError(f"{path}: {fault}")
    return open_capture(name, cv2.CAP_FFMPEG)


def _fault_in(name: str, head: bytes) -> str | None:
    """Tries the file's first two frames."""
    trial = open_capture(name, cv2.CAP_FFMPEG)
    try:
        width, height = int(trial.get(cv2.CAP_PROP_FRAME_WIDTH)), int(trial.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if trial.isOpened() and width * height > MOST_PIXELS:
            return f"its frames are {width}x{height} pixels, which is more than 8K. Scale the video down."
        playable = trial.isOpened() and codec_of(trial) not in TEXT_CODECS and trial.grab()
        if cv2.haveImageReader(name) and not (playable and trial.grab()):
            return "this is a still picture, not a video. `gammoneye read` reads one."
        if playable:
            return None
        if head[4:8] == b"ftyp":
            return (
                "this MP4 or MOV file holds no video that can be played. If it was cut short, its index is lost: "
                "copy the recording again, or mend it with a tool such as untrunc."
            )
        return "this is not a video that can be played, or it is damaged. Give an MP4, MOV, MKV, WebM or AVI file."
    finally:
        trial.release()
