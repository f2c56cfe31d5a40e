"""The table's four buttons."""

from enum import StrEnum


class Button(StrEnum):
    """The turn buttons go by seat, as the camera sees it, since players may swap colours."""

    TOP = "top"
    BOTTOM = "bottom"
    UNDO = "undo"
    MENU = "menu"
