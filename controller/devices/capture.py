"""Opens OpenCV's video captures without their chatter."""

import os
from collections.abc import Sequence

import cv2

FFMPEG_QUIET = "-8"

# OpenCV reads this once, when it first reads or writes a video.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)


def open_capture(source: str | int, backend: int, options: Sequence[int] = ()) -> cv2.VideoCapture:
    """A capture that may not be open. Callers explain a failure themselves, so FFmpeg and OpenCV need not."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(source, backend, list(options))


def codec_of(capture: cv2.VideoCapture) -> bytes:
    """The four-character code of the capture's compression."""
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
