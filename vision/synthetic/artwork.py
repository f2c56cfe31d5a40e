"""Other people's drawings and typefaces, and the ways in which a board is painted with them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, scaling, transform, turning
from vision.synthetic.camera import circle, rectangle
from vision.synthetic.canvas import Canvas, as_sprite
from vision.synthetic.materials import any_colour, colour_unlike, dark_colour, noise, pale_colour, pick
from vision.synthetic.ornament import BUILT_IN_FONTS, PIPS, Sheet

FONTS, CLIP_ART = Path("/usr/share/fonts"), Path("/usr/share/openclipart/png")
"""Where Debian's packages put them."""
DRAWING_PX = 160
"""The longer side at which a drawing is kept."""
LARGEST_FILE = 60_000
"""The most bytes of a piece of clip art. Larger ones are slow to decode and no more use."""
FONT_FAMILIES = ("truetype/dejavu", "truetype/liberation", "opentype/urw-base35")
NOT_LETTERS = ("D050000L", "StandardSymbols", "Math")


@cache
def _load(path: Path) -> Array | None:
    """The clip art as a sprite cropped to its ink, or None if it has no outline to cut along."""
    picture = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    if picture is None or picture.dtype != np.uint8 or picture.shape[2:] != (4,):
        return None
    left, top, width, height = cv2.boundingRect(picture[..., 3].copy())
    if min(width, height) < max(32, max(width, height) / 4):
        return None
    shrink = DRAWING_PX / max(width, height)
    ink = picture[top : top + height, left : left + width]
    return cv2.resize(ink, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


@dataclass(frozen=True)
class Artwork:
    """What training decorates its tables with. Without clip art, scribbles stand in for it."""

    fonts: tuple[str, ...] = BUILT_IN_FONTS
    clip_art: tuple[Path, ...] = ()

    @staticmethod
    def collect(fonts: Path, clip_art: Path) -> Artwork:
        files = (path for family in FONT_FAMILIES for path in sorted((fonts / family).glob("*.?tf")))
        drawings = (path for path in sorted(clip_art.glob("**/*.png")) if not path.is_symlink())
        return Artwork(
            (*BUILT_IN_FONTS, *(str(path) for path in files if not any(word in path.name for word in NOT_LETTERS))),
            tuple(path for path in drawings if path.stat().st_size < LARGEST_FILE),
        )

    def drawing(self, rng: Generator, ink: Array | None = None) -> Array:
        """A sprite in colours, or as a stencil or line drawing in the ink."""
        sprite = None
        while sprite is None:
            sprite = _load(pick(rng, self.clip_art)) if self.clip_art else _scribble(rng)
        colours, alpha = sprite[..., :3], sprite[..., 3] / 255
        if ink is None:
            return as_sprite(colours[..., rng.permutation(3)] if rng.random() < 0.4 else colours, alpha)
        grey = (colours.mean(axis=2) * alpha + 255 * (1 - alpha)).astype(np.uint8)
        pen = np.ones((int(rng.integers(2, 5)),) * 2, np.uint8)
        lines = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, pen) / 90
        return as_sprite(np.broadcast_to(ink, colours.shape), pick(rng, [lines, (230.0 - grey) / 130]).clip(0, 1))


def _scribble(rng: Generator) -> Array:
    sheet = Sheet(np.zeros((DRAWING_PX, DRAWING_PX, 4), np.uint8), 1)
    for _ in range(3):
        sheet.scribble(rng, 0, 0, DRAWING_PX / 2, np.append(any_colour(rng), 255))
    return sheet.picture


def stamp(sheet: Sheet, sprite: Array, x: float, y: float, size: float, angle: float = 0.0) -> None:
    """Centred, with its longer side `size` millimetres long."""
    shrink = size * sheet.unit / max(sprite.shape[:2])
    if shrink < 0.8:
        shape = [max(4, round(side * shrink * 1.2)) for side in sprite.shape[1::-1]]
        sprite = cv2.resize(sprite, shape, interpolation=cv2.INTER_AREA)
        sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
    height, width = sprite.shape[:2]
    step = size / max(height, width)
    placed = scaling(step, step, x, y) @ turning(angle) @ scaling(1, 1, -width / 2, -height / 2)
    Canvas.over(sheet.picture).paste(sprite, sheet.to_pixels @ placed, None)


def paint_pattern(rng: Generator, sheet: Sheet, art: Artwork, size: float) -> None:
    """Covers the sheet with a repeat of about that size: drawings, stripes, checks, dots or stone."""
    kind, inks = rng.integers(6), [any_colour(rng) for _ in range(3)]
    side = max(4, round(size * sheet.unit))
    if kind == 5:
        shape = sheet.picture.shape[:2]
        for ink in inks[:2]:
            cell = max(1.5, side / rng.uniform(2, 8))
            sheet.picture[noise(rng, shape, cell, cell) > rng.uniform(0.3, 1.3)] = ink
        return
    tile = Sheet(np.full((side, side, 3), cv2.mean(sheet.picture)[:3], np.uint8), side / size)
    if kind < 3:
        for _ in range(rng.integers(1, 4)):
            x, y = rng.uniform(-0.2, 0.2, 2) * size
            drawing = art.drawing(rng, pick(rng, [None, *inks[:2]]))
            stamp(tile, drawing, x, y, size * rng.uniform(0.6, 1.2), rng.uniform(0, 7))
    elif kind == 3:
        width = size * rng.uniform(0.08, 0.3)
        for line, ink in zip(
            ([(-size, 0), (size, 0)], [(0, -size), (0, size)])[: rng.integers(1, 3)], inks, strict=False
        ):
            tile.stroke(line, ink, width)
    else:
        tile.fill(circle(0, 0, size * rng.uniform(0.08, 0.3), int(pick(rng, [4, 12]))), inks[0])
    spin = turning(pick(rng, [0, np.pi / 4, rng.uniform(0, 7)]))[:2]
    sheet.picture[:] = cv2.warpAffine(tile.picture, spin, sheet.picture.shape[1::-1], borderMode=cv2.BORDER_WRAP)


def spatter(rng: Generator, sheet: Sheet, middle: Array, spread: Array, inks: list[Array]) -> None:
    """Drops of paint, stars or flecks in stone."""
    largest = rng.uniform(1.2, 4.5)
    for x, y in rng.normal(middle, spread, (int(rng.integers(20, 260)), 2)):
        sheet.fill(circle(x, y, 0.2 + largest * rng.random() ** 3, 8), pick(rng, inks))


def paint_picture(rng: Generator, sheet: Sheet, art: Artwork, x: float, half: float, ground: Array) -> None:
    """What an artist puts in the middle of one half of the field, which reaches `half` to each side of x."""
    ink = pick(rng, [None, None, None, colour_unlike(rng, [ground], 120), pale_colour(rng), dark_colour(rng)])
    kind = rng.random()
    if rng.random() < 0.15:
        wash = np.clip(noise(rng, (64, 64), 7, 7) + 3 - np.hypot(*np.indices((64, 64)) - 32) / 6, 0, 1)
        stamp(sheet, as_sprite(np.broadcast_to(any_colour(rng), (64, 64, 3)), wash * 0.7), x, 0, half * 2.4)
    if kind < 0.55:
        for _ in range(rng.integers(1, 3)):
            dx, dy = rng.normal(0, 20, 2)
            stamp(sheet, art.drawing(rng, ink), x + dx, dy, half * rng.uniform(0.7, 1.9), rng.normal(0, 1))
    elif kind < 0.87:
        for dx, y in rng.uniform(-0.7, 0.7, (int(rng.integers(3, 10)), 2)) * half:
            stamp(sheet, art.drawing(rng, ink), x + dx, y, rng.uniform(35, 100), rng.uniform(0, 7))
    elif kind < 0.93:
        for y in (-22, 22):
            colour = colour_unlike(rng, [ground], 120)
            sheet.write(rng, x, y, rng.uniform(12, 36), colour, rng.normal(0, 0.3), font=pick(rng, art.fonts))
    else:
        _paint_dice(rng, sheet, x)


def _paint_dice(rng: Generator, sheet: Sheet, x: float) -> None:
    """A picture of two dice, seen from a corner and much larger than life."""
    side, body = rng.uniform(34, 65), pick(rng, [pale_colour, any_colour])(rng)
    ink, line = colour_unlike(rng, [body], 200), rng.uniform(1, 3)
    for middle in (x - side * 0.85, x + side * 0.85):
        angles = rng.uniform(0, 7) + np.arange(3) * 2.09 + rng.normal(0, 0.2, 3)
        edges = np.column_stack([np.cos(angles), np.sin(angles)]) * side * rng.uniform(0.35, 0.55, (3, 1))
        for first, second in zip(edges, np.roll(edges, 1, axis=0), strict=True):
            face = np.vstack([np.column_stack([first, second, first + second + (middle, 0)]), (0, 0, 1)])
            sheet.fill(transform(face, rectangle(-1, -1, 1, 1)), body)
            sheet.stroke(transform(face, rectangle(-1, -1, 1, 1)), ink, line)
            for across, down in pick(rng, PIPS):
                sheet.fill(transform(face, circle(across / 2, down / 2, 0.14, 10)), ink)
