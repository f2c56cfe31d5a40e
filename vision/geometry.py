"""Homographies between the picture and the playing field."""

import math
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.profile import Corners

Array = NDArray[Any]

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float64)
OUTSIDE_GREY = 110
"""What a view shows beyond the picture's edge."""


def homography(source: ArrayLike, target: ArrayLike) -> Array:
    """Maps four points onto four others."""
    return cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))


def to_rays(picture_size: tuple[int, int], lens: float) -> Array:
    """The matrix from pixels to directions from the camera. `lens` is the focal length, in the picture's long sides."""
    width, height = picture_size
    focal = lens * max(width, height)
    return np.asarray(np.linalg.inv(scaling(focal, focal, width / 2, height / 2)))


def field_to_picture(corners: Corners) -> Array:
    return homography(UNIT_SQUARE, corners)


def transform(matrix: Array, points: ArrayLike) -> Array:
    """Applies a homography to points of shape (..., 2)."""
    mapped = np.asarray(points, np.float64) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def scaling(x: float, y: float, left: float = 0.0, top: float = 0.0) -> Array:
    """The homography that scales and then shifts."""
    return np.array([[x, 0, left], [0, y, top], [0, 0, 1]], np.float64)


def resizing(x: float, y: float) -> Array:
    """Maps a picture's pixels to those of a copy so many times as wide and as high, whose edges are the same."""
    return scaling(x, y, x / 2 - 0.5, y / 2 - 0.5)


def turning(angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def grown(mask: Array, by: int) -> Array:
    return np.asarray(cv2.dilate(mask.view(np.uint8), _square(by)).view(bool))


@cache
def _square(reach: int) -> Array:
    return np.ones((2 * reach + 1,) * 2, np.uint8)


def greatest(picture: Array) -> Array:
    """Each pixel's greatest channel."""
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def colours_at(picture: Array, spots: Array) -> Array:
    """The picture's colours at spots of shape (..., n, 2)."""
    places = np.asarray(spots, np.float32).reshape(-1, *spots.shape[-2:])
    return cv2.remap(picture, places[..., 0], places[..., 1], cv2.INTER_LINEAR).reshape(*spots.shape[:-1], -1)


def as_corners(points: ArrayLike) -> Corners:
    a, b, c, d = ((float(x), float(y)) for x, y in np.asarray(points).reshape(4, 2))
    return a, b, c, d


def resample(picture: Array, to_picture: Array, size: tuple[int, int], outside: float = OUTSIDE_GREY) -> Array:
    """The view whose pixels `to_picture` maps into the picture, averaged where it shrinks."""
    x, y = size[0] / 2, size[1] / 2
    here, right, below = transform(to_picture, [(x, y), (x + 1, y), (x, y + 1)]).tolist()
    shrink = max(math.dist(right, here), math.dist(below, here))
    over = 1 if shrink < 1.3 else 2 if shrink < 4.5 else 4
    fine = to_picture @ resizing(1 / over, 1 / over)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(picture, fine, (size[0] * over, size[1] * over), flags=flags, borderValue=(outside,) * 3)
    return view if over == 1 else cv2.resize(view, size, interpolation=cv2.INTER_AREA)
