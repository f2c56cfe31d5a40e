"""One picture from a camera, decoded no further than it is looked at."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.geometry import Array, resample

Picture = NDArray[np.uint8]
"""Rows of blue, green and red."""

GLANCE_WIDTH_PX = 320
"""The width of a glance, which is about the least at which a die still changes a few pixels."""


def glance_size(width: int, height: int) -> tuple[int, int]:
    return GLANCE_WIDTH_PX, max(1, round(height * GLANCE_WIDTH_PX / width))


class BrokenFrame(Exception):
    """The frame's bytes are not a picture."""


class Frame:
    """A moment, in seconds, and its picture. Passing the same array again costs vision almost nothing."""

    def __init__(self, t: float, source: Picture | bytes) -> None:
        """The source is a picture or the bytes of a JPEG."""
        self.t = t
        self.source = source

    def repeats(self, other: "Frame") -> bool:
        """True if the frames are known, without looking, to show the same picture."""
        return self.source is other.source

    @cached_property
    def picture(self) -> Picture:
        return self._decoded(cv2.IMREAD_COLOR) if isinstance(self.source, bytes) else self.source

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height."""
        height, width = self.picture.shape[:2]
        return width, height

    def at_least(self, width: int) -> Picture:
        """The picture, or a smaller one of this width where that is cheaper to make."""
        return self.picture

    def view(self, to_picture: Array, size: tuple[int, int]) -> Picture:
        """The view whose pixels `to_picture` maps into the picture."""
        return resample(self.picture, to_picture, size)

    @cached_property
    def glance(self) -> Picture:
        """A small copy, enough to tell what moved."""
        if isinstance(self.source, bytes):
            small = self._decoded(cv2.IMREAD_REDUCED_COLOR_8)
            if small.shape[1] * 3 >= GLANCE_WIDTH_PX * 2:
                return small
        size = glance_size(*self.size)
        # Sampling to twice the size and then averaging is several times cheaper than averaging every pixel.
        sampled = cv2.resize(self.picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        return np.asarray(cv2.resize(sampled, size, interpolation=cv2.INTER_AREA), np.uint8)

    @cached_property
    def softened(self) -> Picture:
        """The glance, a little blurred. Sampled without that, an edge would flicker as the picture sways."""
        return np.asarray(cv2.GaussianBlur(self.glance, (3, 3), 0), np.uint8)

    def _decoded(self, flags: int) -> Picture:
        picture = cv2.imdecode(np.frombuffer(self.source, np.uint8), flags) if len(self.source) else None
        if picture is None:
            raise BrokenFrame("the camera sent a frame that is not a JPEG picture")
        return np.asarray(picture, np.uint8)
