"""Checkers, dice, the cube, a small board and a QR code, as the display draws them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import segno
from numpy.typing import NDArray

from controller.feedback.canvas import BOLD, Align, Box, ScreenCanvas
from controller.feedback.palette import Ink
from controller.rules import BAR, OFF, Position, Shift, Side

DIAGRAM_WIDTH = 168
DIAGRAM_HEIGHT = 124
POINT_PX = 12
CHECKER_PX = 11
ROW = 5
"""Checkers drawn on a point. The last one carries the count of a taller pile."""
MOST_ARROWS = 4
QUIET_MODULES = 3
"""The white margin of a QR code. The standard asks for four, but phones manage with less and the panel is small."""

_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""Cells of a three by three grid."""


def draw_checker(canvas: ScreenCanvas, x: int, y: int, radius: int, side: Side) -> None:
    if side is Side.LIGHT:
        canvas.disc(x, y, radius, Ink.WHITE, Ink.SLATE)
    else:
        canvas.disc(x, y, radius, Ink.BLACK, Ink.SILVER)


def draw_die(canvas: ScreenCanvas, x: int, y: int, size: int, value: int, *, played: bool = False) -> None:
    canvas.fill(Box(x, y, size, size), Ink.SLATE if played else Ink.WHITE, size // 7)
    step = round(size * 0.27)
    for row, column in (divmod(int(cell), 3) for cell in _PIPS[value]):
        centre = x + size // 2 + (column - 1) * step, y + size // 2 + (row - 1) * step
        canvas.disc(*centre, max(2, size // 11), Ink.BLACK)


def draw_cube(canvas: ScreenCanvas, box: Box, value: int, ink: Ink = Ink.SILVER) -> None:
    canvas.fill(box, ink, 4)
    canvas.text(str(value), box, box.height * 3 // 4, Ink.BLACK, weight=BOLD, across=Align.MIDDLE)


def draw_qr_code(canvas: ScreenCanvas, box: Box, link: str) -> None:
    """Draws a link's QR code in the middle of the box, as large as whole pixels allow."""
    modules = _modules(link)
    scale = min(box.width, box.height) // len(modules)
    pixels = modules.repeat(scale, axis=0).repeat(scale, axis=1)
    x, y = box.x + (box.width - len(pixels)) // 2, box.y + (box.height - len(pixels)) // 2
    canvas.pixels[y : y + len(pixels), x : x + len(pixels)] = pixels


@lru_cache(maxsize=2)
def _modules(link: str) -> NDArray[np.uint8]:
    dark = np.array(list(segno.make_qr(link, error="L").matrix_iter(border=QUIET_MODULES)), bool)
    return np.where(dark, Ink.BLACK, Ink.WHITE).astype(np.uint8)


@dataclass(frozen=True, slots=True)
class ScreenDiagram:
    """A small board as one player sees it from their seat."""

    x: int
    y: int
    viewer: Side
    home_on_left: bool

    def draw(self, canvas: ScreenCanvas, position: Position, carries: Iterable[Shift] = (), ink: Ink = Ink.RED) -> None:
        canvas.fill(Box(self.x, self.y, DIAGRAM_WIDTH, DIAGRAM_HEIGHT), Ink.SLATE)
        for column in (0, 7):
            left = self._left(column + self.home_on_left)
            canvas.fill(Box(left, self.y + 2, 6 * POINT_PX, DIAGRAM_HEIGHT - 4), Ink.WOOD)
        for point in range(1, BAR):
            (x, base), (_, tip) = self._spot(self.viewer, point, -0.5), self._spot(self.viewer, point, 3.9)
            canvas.polygon([(x - 5, base), (x + 5, base), (x, tip)], Ink.DIM_GREEN if point % 2 else Ink.DIM_AMBER)
        for side in Side:
            for point in range(1, BAR + 1):
                self._pile(canvas, side, point, position.at(side, point))
        carries = list(carries)
        for side, start, end in carries:
            canvas.disc(*self._top(position, side, start, 0), 3, ink)
            if len(carries) <= MOST_ARROWS:
                canvas.arrow(self._top(position, side, start, 0), self._top(position, side, end, 1), ink)

    def _pile(self, canvas: ScreenCanvas, side: Side, point: int, count: int) -> None:
        for height in range(min(count, ROW)):
            draw_checker(canvas, *self._spot(side, point, height), CHECKER_PX // 2, side)
        if count > ROW:
            x, y = self._spot(side, point, ROW - 1)
            ink = Ink.BLACK if side is Side.LIGHT else Ink.WHITE
            canvas.text(str(count), Box(x - 7, y - 6, 15, 13), 10, ink, weight=BOLD, across=Align.MIDDLE)

    def _top(self, position: Position, side: Side, point: int, more: int) -> tuple[int, int]:
        height = 1 if point == OFF else min(position.at(side, point) + more, ROW) - 1
        return self._spot(side, point, max(0, height))

    def _spot(self, side: Side, point: int, height: float) -> tuple[int, int]:
        """The centre of the checker that lies `height` from the edge."""
        if point in (BAR, OFF):
            from_home, near = (7, side is not self.viewer) if point == BAR else (0, side is self.viewer)
        else:
            seen = point if side is self.viewer else BAR - point
            near = seen <= 12
            from_home = seen if near else BAR - seen
            from_home += from_home > 6
        inwards = round(2 + CHECKER_PX // 2 + height * CHECKER_PX)
        x = self._left(from_home if self.home_on_left else 13 - from_home) + POINT_PX // 2
        return x, self.y + (DIAGRAM_HEIGHT - 1 - inwards if near else inwards)

    def _left(self, column: int) -> int:
        """The left edge of one of fourteen columns: the tray, six points, the bar and six points, or the reverse."""
        return self.x + column * POINT_PX
