"""The four trained networks: what each takes and gives. Training and reading both follow this file."""

import threading
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Array

MODELS = Path(__file__).parent / "models"

STRIDE = 4
"""Input pixels to a cell of a network's maps."""
FIELD_PX = 312
"""The width of the field as the board network sees it: about 24 px a point."""
BARE_SHRINK = 2
"""The board network also takes the bare board, at a size so many times smaller. Its fourth channel is how far it can
be trusted, from 0 where it is unknown to 255."""
FINDER_PX = 192
"""The side of the square that the whole picture is shrunk into."""
TRAY_PX, TRAY_STRETCH = 64, 3
"""The tray network sees a strip of this width beside the field, at the board network's scale but stretched so many
times along the tray. Its one map peaks at each checker that stands on edge."""
FACE_PX = 36
FACE_SPAN = 1.9
"""The side of a face crop, in sides of the die. The crop is upright as the picture is: at a steep slant, a top and a
side look alike, and the top is the upper one."""
WHOLE_DIE = 1.3
"""A box around a whole die, turned and with its sides showing, in sides of the die."""
CUBE_VALUES = (2, 4, 8, 16, 32, 64)
BOARD_FLOP_A_PIXEL, FACE_FLOP = 6_972, 30_099_968
"""A test counts these on the layers, as OpenCV does not offer its count to Python."""


class Board(IntEnum):
    """The board network's maps, over a straightened board. The first four peak at the middle of a thing."""

    CHECKER = 0
    DIE = 1
    CUBE = 2
    BASE = 3
    """The middle of a point's base, also where a checker hides it."""
    HAND = 4
    CUP = 5
    SIZE = 6
    """The logarithm of a die's or the cube's side over TYPICAL_SIDE_PX, where one lies."""


TYPICAL_SIDE_PX = 10.0


class Finder(IntEnum):
    """The finder's maps, over a whole picture."""

    FIELD = 0
    COS = 1
    SIN = 2
    """`COS` and `SIN` are those of twice the angle of the rows in the picture."""


class Face(IntEnum):
    """The face network's outputs: fourteen classes, where the top face is and how large, and which sides show."""

    PIPS = 0
    NUMBER = 6
    LOGO = 12
    NOTHING = 13
    RIGHT = 14
    DOWN = 15
    """`RIGHT` and `DOWN` lead from the middle of the crop to that of the top face, in OFFSET_UNITs."""
    LARGER = 16
    """The logarithm of the face's side over the side that the crop was made for, in ZOOM_UNITs."""
    LEAN_RIGHT = 17
    LEAN_DOWN = 18
    """These lead from the middle of the top face to where that of the bottom one would show, in LEAN_UNITs."""
    LEAN_ERROR = 19
    """How far the network expects that to be wrong."""


OFFSET_UNIT, ZOOM_UNIT, LEAN_UNIT = 0.1, 0.2, 0.25
"""The first is a share of the crop's side, and the last of the die's."""


def as_input(name: str, pictures: Array, bare: Array | None = None) -> Array:
    """Pictures (n, height, width, 3) as that network takes them. `bare` holds a bare board for each."""
    bares = [None] * len(pictures) if bare is None else bare
    return np.array([_planes(name, *each) for each in zip(pictures, bares, strict=True)]).transpose(0, 3, 1, 2)


def _planes(name: str, picture: Array, bare: Array | None) -> Array:
    """Dividing by the brightness evens out dim light.

    A mapper's picture gets a border of one pixel, and each square of four becomes twelve channels: OpenCV is slow on
    three. The board network has four more, for how the picture differs from the bare board and how well that is known.
    """
    gain = 2 / (sum(cv2.mean(picture)) / 3 + 16)
    levels = cv2.addWeighted(picture, gain, picture, 0, -1.7, dtype=cv2.CV_32F)
    if name == "face":
        return levels
    bordered = cv2.copyMakeBorder(levels, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    height, width = bordered.shape[0] // 2, bordered.shape[1] // 2
    planes = list(bordered.reshape(height, 2, width, 6).swapaxes(0, 1))
    if name == "board":
        planes.append(np.zeros((height, width, 4), np.float32) if bare is None else _difference(picture, bare, gain))
    return np.concatenate(planes, axis=2)


def as_small_as_bare(view: Array) -> Array:
    return cv2.resize(view, None, fx=1 / BARE_SHRINK, fy=1 / BARE_SHRINK, interpolation=cv2.INTER_AREA)


def _difference(picture: Array, bare: Array, gain: float) -> Array:
    small = cv2.cvtColor(as_small_as_bare(picture), cv2.COLOR_BGR2BGRA)
    difference = cv2.addWeighted(small, 2 * gain, bare, -2 * gain, 0, dtype=cv2.CV_32F)
    difference[..., 3] = bare[..., 3] / np.float32(255)
    known = cv2.copyTo(difference, bare[..., 3])
    return cv2.copyMakeBorder(known, 0, 1, 0, 1, cv2.BORDER_CONSTANT)


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(np.maximum(-logits, -30), 30))))


class _Loaded(threading.local):
    """A network may serve one thread only, and plans its memory anew for each shape."""

    def __init__(self) -> None:
        self.networks: dict[str, cv2.dnn.Net] = {}


_loaded = _Loaded()


def _network(name: str) -> cv2.dnn.Net:
    if name not in _loaded.networks:
        # From bytes, because on Windows OpenCV opens no path with letters outside ASCII.
        _loaded.networks[name] = cv2.dnn.readNetFromONNX(np.fromfile(MODELS / f"{name}.onnx", np.uint8))
    return _loaded.networks[name]


def forward(name: str, inputs: Array) -> Array:
    network = _network(name)
    network.setInput(np.ascontiguousarray(inputs))
    return np.array(network.forward())


def infer(name: str, pictures: Array, bare: Array | None = None) -> Array:
    return forward(name, as_input(name, pictures, bare))
