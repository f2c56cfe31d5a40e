"""A picture being painted back to front, which remembers what ended up in view."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.geometry import Array, scaling, transform
from vision.synthetic.camera import rectangle

SCENERY, HAND, CUP, FIRST_PIECE = range(4)
"""Values of `Canvas.tags`. Checkers, dice and the cube are numbered from FIRST_PIECE."""

SUBPIXEL_BITS = 4
Box = tuple[int, int, int, int]


def subpixel(outline: ArrayLike) -> Array:
    """Points as OpenCV's drawing functions take them with `shift=SUBPIXEL_BITS`."""
    return np.asarray(np.rint(np.asarray(outline) * (1 << SUBPIXEL_BITS)), np.int32)


@dataclass
class Canvas:
    picture: Array
    tags: Array

    @staticmethod
    def over(picture: Array) -> Canvas:
        return Canvas(picture, np.zeros(picture.shape[:2], np.uint8))

    def copy(self) -> Canvas:
        return Canvas(self.picture.copy(), self.tags.copy())

    def box(self, points: Array, margin: float = 1.0) -> Box | None:
        """Left, top, width and height of the pixels around the points; None outside the picture."""
        left, top = np.maximum(np.floor(points.min(axis=0) - margin), 0)
        right, bottom = np.minimum(np.ceil(points.max(axis=0) + margin + 1), self.tags.shape[::-1])
        return (int(left), int(top), int(right - left), int(bottom - top)) if left < right and top < bottom else None

    def blend(self, box: Box, colours: Array, alpha: Array, tag: int | None = SCENERY) -> None:
        left, top, width, height = box
        area = np.s_[top : top + height, left : left + width]
        self.picture[area] = cv2.blendLinear(colours, self.picture[area], alpha, 1 - alpha)
        if tag is not None:
            self.tags[area][alpha > 0.5] = tag

    def paste(self, sprite: Array, to_picture: Array, tag: int | None = SCENERY, smear: ArrayLike = (0, 0)) -> None:
        """Warps a sprite with an alpha channel into the picture. `smear` is motion blur in pixels."""
        outline = transform(to_picture, rectangle(0, 0, sprite.shape[1], sprite.shape[0]))
        blur = np.abs(smear).astype(int) + 1
        if box := self.box(outline, blur.max()):
            warped = cv2.warpPerspective(
                sprite, scaling(1, 1, -box[0], -box[1]) @ to_picture, box[2:], borderMode=cv2.BORDER_REPLICATE
            )
            if blur.max() > 1:
                warped = cv2.blur(warped, blur.tolist())
            alpha = warped[..., 3].astype(np.float32) / 255
            self.blend(box, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), alpha, tag)

    def fill(self, outline: Array, colour: ArrayLike, tag: int = SCENERY) -> None:
        """Paints the convex hull of the points."""
        hull = cv2.convexHull(subpixel(outline))
        cv2.fillConvexPoly(self.picture, hull, np.clip(colour, 0, 255).tolist(), cv2.LINE_AA, SUBPIXEL_BITS)
        cv2.fillConvexPoly(self.tags, hull, tag, cv2.LINE_8, SUBPIXEL_BITS)

    def shade(self, outline: Array, darkness: float, softness: float) -> None:
        """Darkens the convex hull of the points, with an edge `softness` pixels wide."""
        if box := self.box(outline, 2 * softness + 1):
            mask = np.zeros((box[3], box[2]), np.uint8)
            cv2.fillConvexPoly(mask, cv2.convexHull(subpixel(outline - box[:2])), 255, cv2.LINE_8, SUBPIXEL_BITS)
            kernel = (2 * int(softness) + 1,) * 2
            alpha = cv2.blur(cv2.blur(mask, kernel), kernel).astype(np.float32) * np.float32(darkness / 255)
            self.blend(box, np.zeros((*mask.shape, 3), np.uint8), alpha, None)


def as_sprite(colours: Array, alpha: Array) -> Array:
    """Colours from 0 to 255 and alpha from 0 to 1 as a sprite with a transparent border."""
    sprite = np.dstack([np.clip(colours, 0, 255).astype(np.uint8), (alpha * 255).astype(np.uint8)])
    sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
    return sprite
