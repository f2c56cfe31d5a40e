"""Saves the virtual camera's frames as a video that `transcribe` can read."""

from pathlib import Path

import cv2

from vision.frame import Frame

FRAMES_PER_S = 5
CODECS = {".avi": "MJPG", ".mkv": "mp4v", ".mov": "mp4v", ".mp4": "mp4v"}
"""For each ending, a codec that every build of opencv-python can write."""


class RecorderError(Exception):
    """The video cannot be written. The message names the file, the cause and what to do."""


class Recorder:
    """Frames are repeated or left out so that the video keeps their time."""

    def __init__(self, path: Path, size: tuple[int, int] = (1280, 720)) -> None:
        codec = CODECS.get(path.suffix.lower())
        if codec is None:
            raise RecorderError(f"{path}: name the video with one of the endings {', '.join(CODECS)}.")
        if not path.parent.is_dir():
            raise RecorderError(f"{path}: the folder does not exist. Make it, or record somewhere else.")
        if path.exists() and path.stat().st_size:
            raise RecorderError(f"{path} exists already. Remove it, or choose another name.")
        self._writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), FRAMES_PER_S, size)
        if not self._writer.isOpened():
            raise RecorderError(f"{path} cannot be written. Check that you may write there.")
        self._path = path
        self._began: float | None = None
        self._written = 0

    def write(self, frame: Frame) -> None:
        if self._began is None:
            self._began = frame.t
        while self._written <= round((frame.t - self._began) * FRAMES_PER_S):
            self._writer.write(frame.picture)
            self._written += 1

    def close(self) -> None:
        self._writer.release()
        if not self._written:
            self._path.unlink(missing_ok=True)
