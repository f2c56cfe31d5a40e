"""Drawing in the display's sixteen colours: boxes, discs and smooth text that is fitted to its box."""

from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from controller.feedback.palette import PALETTE, Ink
from controller.feedback.screen import HEIGHT, WIDTH, Screen

REGULAR = 450
BOLD = 600
LEAST_PX = 15
"""The smallest type. On the 2.8-inch panel it gives capitals of 2 mm, which can just be read at arm's length."""
LEADING = 1.16
SHADES = 4
"""Levels of cover at the edge of a letter."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def inset(self, x: int, y: int = 0) -> "Box":
        return Box(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)


class Align(Enum):
    START = 0.0
    MIDDLE = 0.5
    END = 1.0


class ScreenCanvas:
    def __init__(self) -> None:
        self.pixels: Screen = np.full((HEIGHT, WIDTH), Ink.BLACK, np.uint8)
        self.cut_short: list[str] = []
        """The texts that did not fit even in the smallest type."""

    def fill(self, box: Box, ink: Ink, radius: int = 0) -> None:
        x, y, width, height = box
        self.pixels[y + radius : y + height - radius, x : x + width] = ink
        self.pixels[y : y + height, x + radius : x + width - radius] = ink
        for corner_x in (x + radius, x + width - radius - 1) if radius else ():
            for corner_y in (y + radius, y + height - radius - 1):
                self.disc(corner_x, corner_y, radius, ink)

    def disc(self, x: int, y: int, radius: int, ink: Ink, rim: Ink | None = None) -> None:
        if rim is not None:
            self.disc(x, y, radius, rim)
            radius -= 1
        rows, columns = np.ogrid[-radius : radius + 1, -radius : radius + 1]
        inside = rows**2 + columns**2 <= radius * (radius + 0.8)
        self.pixels[y - radius : y + radius + 1, x - radius : x + radius + 1][inside] = ink

    def polygon(self, corners: list[tuple[int, int]], ink: Ink) -> None:
        cv2.fillConvexPoly(self.pixels, np.array(corners, np.int32), (int(ink),))

    def arrow(self, start: tuple[int, int], end: tuple[int, int], ink: Ink) -> None:
        """An arrow with a black edge, so that it shows on any ground."""
        tip = 8 / max(8.0, float(np.hypot(end[0] - start[0], end[1] - start[1])))
        for colour, thickness in ((Ink.BLACK, 4), (ink, 2)):
            cv2.arrowedLine(self.pixels, start, end, (int(colour),), thickness, tipLength=tip)

    def text(
        self,
        text: str,
        box: Box,
        size: int,
        ink: Ink = Ink.WHITE,
        *,
        weight: int = REGULAR,
        across: Align = Align.START,
        may_cut: bool = False,
    ) -> None:
        """Writes in the largest type up to `size` that fits the box. `may_cut` is for users' own text."""
        size, lines, whole = _fitted(text, box.width, box.height, size, weight)
        if not whole and not may_cut:
            self.cut_short.append(text)
        pitch = round(size * LEADING)
        top = box.y + (box.height - pitch * len(lines)) // 2
        cover = np.zeros((HEIGHT, WIDTH), np.uint8)
        for number, line in enumerate(lines):
            x = box.x + round((box.width - text_width(line, size, weight)) * across.value)
            cv2.putText(cover, line, (x, top + number * pitch + round(size * 0.94)), (255,), _face(), size, weight)
        touched = cover > 0
        shades = (cover[touched].astype(np.uint16) * (SHADES - 1) + 127) // 255
        self.pixels[touched] = _blends(ink)[self.pixels[touched], shades]


def text_width(text: str, size: int, weight: int = REGULAR) -> int:
    return int(cv2.getTextSize((0, 0), text, (0, 0), _face(), size, weight)[2])


@lru_cache(maxsize=256)
def _fitted(text: str, width: int, height: int, largest: int, weight: int) -> tuple[int, tuple[str, ...], bool]:
    """The size, the lines, and whether they hold the whole text."""
    for size in range(largest, min(largest, LEAST_PX) - 1, -1):
        lines = [line for paragraph in text.splitlines() for line in _wrapped(paragraph, width, size, weight)]
        room = max(1, height // round(size * LEADING))
        fits = len(lines) <= room and all(text_width(line, size, weight) <= width for line in lines)
        if fits and size * LEADING <= height + 1:
            return size, tuple(lines), True
    lines[room - 1 :] = [" ".join(lines[room - 1 :])]
    return size, tuple(_shortened(line, width, size, weight) for line in lines), fits


def _wrapped(paragraph: str, width: int, size: int, weight: int) -> list[str]:
    first, *words = paragraph.split(" ")
    lines = [first]
    for word in words:
        if text_width(longer := f"{lines[-1]} {word}", size, weight) <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines


def _shortened(line: str, width: int, size: int, weight: int) -> str:
    while len(line) > 1 and text_width(line, size, weight) > width:
        line = line[:-2] + "…"
    return line


def _face() -> cv2.FontFace:
    """The typeface.

    It is not cached: a face holds the size and weight last used, and OpenCV keeps one for each thread.
    """
    return cv2.FontFace("sans")


@cache
def _blends(ink: Ink) -> NDArray[np.uint8]:
    """For each ground and each level of cover, the palette's nearest colour to their mix."""
    colours = np.array(PALETTE, np.float32)
    cover = np.linspace(0, 1, SHADES)[None, :, None]
    mixes = colours[:, None, :] * (1 - cover) + colours[ink] * cover
    misses = mixes[:, :, None, :] - colours
    # A wrong hue at the edge of a letter shows far more than a wrong brightness.
    hue_misses = misses - misses.mean(axis=-1, keepdims=True)
    return np.asarray(((misses**2).sum(axis=-1) + 4 * (hue_misses**2).sum(axis=-1)).argmin(axis=-1), np.uint8)
