"""Turns a video's decoded frames into upright pictures with square pixels, and only when they are looked at."""

import copy
import ctypes
import platform
import threading
from fractions import Fraction
from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import ColorTrc, VideoReformatter

from controller.devices.film_planes import Planes
from vision.frame import Frame, Picture, glance_size
from vision.geometry import Array, scaling, turning

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
MOST_STRETCH = 3
"""No anamorphic lens or format squeezes more, so a file that says so is wrong."""
HDR_WHITE = 0.04
"""White as a share of HDR10's 10,000 nits: twice the level of white paper, which leaves room for gloss."""


def _hdr10_to_ordinary() -> Picture:
    """A table from the levels of SMPTE ST 2084 to those of ordinary video. HLG, as iPhones record, needs none."""
    root = np.linspace(0, 1, 256) ** (1 / 78.84375)
    light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return np.asarray(np.rint(255 * np.minimum(light / HDR_WHITE, 1) ** (1 / 2.2)), np.uint8)


_HDR10_LEVELS = _hdr10_to_ordinary()


def keep_pictures_off_the_heap() -> None:
    """glibc learns to put large blocks on its heap, where a film's pictures leave 100 MB of holes. This stops it."""
    if platform.libc_ver()[0] == "glibc":
        mallopt, trim_threshold, mmap_threshold, most_heaps = ctypes.CDLL(None).mallopt, -1, -3, -8
        mallopt(most_heaps, 1)  # Or each decoder's thread has holes of its own.
        mallopt(mmap_threshold, 2_500_000)
        mallopt(trim_threshold, 8_000_000)


class Converter:
    """Converts frames to one size. It keeps FFmpeg's tables, which cost more to make than a frame does to convert."""

    def __init__(self) -> None:
        self._reformatter, self._lock = VideoReformatter(), threading.Lock()

    def picture(self, decoded: av.VideoFrame, size: tuple[int, int]) -> Picture:
        """`size` is the width and height after turning."""
        turns = _quarter_turns(decoded)
        width, height = size[::-1] if turns % 2 else size
        with self._lock:
            converted = self._reformatter.reformat(decoded, width, height, "bgr24", interpolation="AREA", threads=1)
        picture = _in_ordinary_levels(converted.to_ndarray(), converted.color_trc)
        return np.asarray(cv2.rotate(picture, _TURNS[turns]) if turns else picture, np.uint8)

    def copy(self, decoded: av.VideoFrame, shrink: int) -> av.VideoFrame:
        """The frame in memory of its own, with eight bits to a colour and its sides so many times shorter."""
        layout = "yuv420p" if decoded.format.components[0].bits > 8 else decoded.format.name
        width, height, levels = decoded.width // shrink, decoded.height // shrink, decoded.color_range
        with self._lock:
            copied = self._reformatter.reformat(
                decoded, width, height, layout, None, None, "AREA", levels, levels, threads=1
            )
        copied.make_writable()
        return copied


class FilmFrame(Frame):
    """Frames are glanced at, and a few read in part, so the whole picture is not made until it is asked for."""

    def __init__(
        self, t: float, decoded: av.VideoFrame, pixel_shape: Fraction | None, whole: Converter, small: Converter
    ) -> None:
        """`pixel_shape` is a pixel's width over its height, if the file states it."""
        self.t, self._converter = t, whole
        self.hold(decoded)
        stretch = pixel_shape if pixel_shape and 1 / MOST_STRETCH <= pixel_shape <= MOST_STRETCH else 1
        width, height = round(decoded.width * max(stretch, 1)), round(decoded.height / min(stretch, 1))
        self._size = (height, width) if _quarter_turns(decoded) % 2 else (width, height)
        self.glance = small.picture(decoded, glance_size(*self._size))
        _ = self.softened  # Made here, on the decoder's thread.

    def hold(self, decoded: av.VideoFrame) -> None:
        """Takes its pixels from this frame, of whatever size. Its tags are read now, as a conversion blanks them."""
        self._decoded_frame, self._planes, self._transfer = decoded, Planes.of(decoded), decoded.color_trc

    def again_at(self, t: float) -> "FilmFrame":
        """The same picture at another time."""
        frame = copy.copy(self)
        frame.t = t
        return frame

    @cached_property
    def source(self) -> Picture | bytes:  # type: ignore[override]
        return self._converter.picture(self._decoded_frame, self._size)

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    def at_least(self, width: int) -> Picture:
        scale = min(width / self._size[0], 1)
        return self._converter.picture(
            self._decoded_frame, (min(width, self._size[0]), max(round(self._size[1] * scale), 1))
        )

    def view(self, to_picture: Array, size: tuple[int, int]) -> Picture:
        if self._planes is None:
            return super().view(to_picture, size)
        return _in_ordinary_levels(self._planes.view(self._to_decoded @ to_picture, size), self._transfer)

    @cached_property
    def _to_decoded(self) -> Array:
        """The transform from the upright picture's pixels to those of the frame as it was stored."""
        decoded, (width, height) = self._decoded_frame, self._size
        to_middle = scaling(1 / width, 1 / height, (1 / width - 1) / 2, (1 / height - 1) / 2)
        from_middle = scaling(decoded.width, decoded.height, (decoded.width - 1) / 2, (decoded.height - 1) / 2)
        return np.asarray(from_middle @ turning(_quarter_turns(decoded) * np.pi / 2) @ to_middle)

    def repeats(self, other: Frame) -> bool:
        return self is other


def _in_ordinary_levels(picture: Array, transfer: int) -> Picture:
    return np.asarray(cv2.LUT(picture, _HDR10_LEVELS) if transfer == ColorTrc.SMPTE2084 else picture, np.uint8)


def _quarter_turns(decoded: av.VideoFrame) -> int:
    """Anticlockwise."""
    return round(decoded.rotation / 90) % 4
