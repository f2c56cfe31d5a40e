"""Cuts views straight out of a decoded frame's planes of brightness and colour.

A reading looks at a small part of the picture, so converting all of it would cost more than the reading does.
"""

from __future__ import annotations

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange

from vision.frame import Picture
from vision.geometry import OUTSIDE_GREY, Array, resample, resizing

_RED_AND_BLUE = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
"""Red's and blue's shares of the brightness, by FFmpeg's number for the colour space: BT.709, and BT.2020 twice."""
_UNSTATED = (0.299, 0.114)
"""BT.601, as FFmpeg assumes."""
_PAIRED_BITS = {"nv12": 8, "p010le": 16}
"""The layouts that hardware decoders give, with U and V in one plane. Ten bits stand at the top of sixteen."""


class Planes:
    """Y, U and V, of 8 to 16 bits. They are not copied."""

    def __init__(self, decoded: av.VideoFrame) -> None:
        paired = _PAIRED_BITS.get(decoded.format.name)
        bits = paired or decoded.format.components[0].bits
        kind = np.uint8 if bits == 8 else np.uint16
        self._planes: list[Array] = [
            np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1, 2 if paired and at else 1)[
                :, : plane.width
            ]
            for at, plane in enumerate(decoded.planes)
        ]
        full_range = decoded.color_range == ColorRange.JPEG or decoded.format.name.startswith("yuvj")
        self._to_colours, self._outside = _colour_matrix(decoded.colorspace, bits, full_range)

    @staticmethod
    def of(decoded: av.VideoFrame) -> Planes | None:
        """The planes of a decoded frame, or None for the rare formats that are laid out otherwise."""
        layout = decoded.format
        usual = layout.name.startswith("yuv") and len(decoded.planes) == 3 and not layout.is_big_endian
        return Planes(decoded) if usual or layout.name in _PAIRED_BITS else None

    def view(self, to_frame: Array, size: tuple[int, int]) -> Picture:
        """As `resample` gives it of the converted frame."""
        (brightness, *colours), (grey, no_colour, _) = self._planes, self._outside
        down, across = colours[0].shape[0] / brightness.shape[0], colours[0].shape[1] / brightness.shape[1]
        to_colour = resizing(across, down) @ to_frame
        # Video's colour is soft, so it need not be averaged.
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        parts = [resample(brightness, to_frame, size, grey)]
        outside = (no_colour, no_colour)
        parts += [cv2.warpPerspective(each, to_colour, size, flags=flags, borderValue=outside) for each in colours]
        return np.asarray(cv2.convertScaleAbs(cv2.transform(cv2.merge(parts), self._to_colours)), np.uint8)


@cache
def _colour_matrix(colour_space: int, bits: int, full_range: bool) -> tuple[Array, list[float]]:
    """The matrix from Y, U, V and 1 to blue, green and red. Also the Y, U and V of what lies outside a picture."""
    red, blue = _RED_AND_BLUE.get(colour_space, _UNSTATED)
    green = 1 - red - blue
    mix = np.array([[1, 1 - blue, 0], [1, -blue * (1 - blue) / green, -red * (1 - red) / green], [1, 0, 1 - red]])
    unit = 1 << (bits - 8)
    zero, reach = ((0, 128, 128), (255, 127.5, 127.5)) if full_range else ((16, 128, 128), (219, 112, 112))
    mix = mix * 255 / np.multiply(reach, unit)
    black = np.multiply(zero, unit)
    return np.column_stack([mix, -mix @ black]), (black + np.linalg.solve(mix, [OUTSIDE_GREY] * 3)).tolist()
