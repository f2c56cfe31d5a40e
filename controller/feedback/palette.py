"""The display's sixteen colours. The dim ones also smooth the edges of text in the bright ones."""

from enum import IntEnum


class Ink(IntEnum):
    BLACK = 0
    PANEL = 1
    SLATE = 2
    GREY = 3
    SILVER = 4
    WHITE = 5
    RED = 6
    DIM_RED = 7
    GREEN = 8
    DIM_GREEN = 9
    AMBER = 10
    DIM_AMBER = 11
    BLUE = 12
    DIM_BLUE = 13
    WOOD = 14
    PINK = 15


PALETTE: tuple[tuple[int, int, int], ...] = (
    (0, 0, 0),
    (32, 36, 40),
    (72, 76, 88),
    (128, 132, 144),
    (192, 196, 200),
    (255, 255, 255),
    (232, 40, 32),
    (120, 20, 16),
    (64, 220, 104),
    (24, 100, 56),
    (255, 192, 32),
    (136, 100, 16),
    (80, 168, 255),
    (32, 80, 136),
    (184, 148, 104),
    (248, 152, 144),
)
"""Red, green and blue of each `Ink`."""
