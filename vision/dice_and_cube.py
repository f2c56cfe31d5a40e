"""Finds dice and the cube on the maps, and decides what each is."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.cocked import flat_chance
from vision.colours import to_lab
from vision.counting import Checkers
from vision.faces import FaceReading, read_face
from vision.frame import Frame
from vision.geometry import Array, grown
from vision.networks import CUBE_VALUES, FACE_PX, STRIDE, TYPICAL_SIDE_PX, Board, Face
from vision.observation import CubeSighting, Die
from vision.straight import Straightener, cells_near, peaks

FAINTEST = 0.09
MOST = 14
"""Peaks looked at in one picture: two pairs of dice, the cube and some ornament."""
SHOULDER, MOST_SHOULDERS = 0.2, 3
"""Two dice that touch can make one long peak, so the highest flanks are looked at too, from this height."""
BEYOND_FIELD = 0.025
"""How far the top of a die against the wall may lean out of the field, in field coordinates."""


class Witnesses(NamedTuple):
    """What tells a die and the cube from ornament, or the weight of each in log-odds."""

    pips: float
    """The face network's log-odds for the likeliest number of pips, against any other class."""
    number: float
    """The same for the cube's likeliest number. A latch looks a little like every number, and a cube like one."""
    nothing: float
    heat: float
    """The logarithm of the height on both maps. Each alone goes by size, and a small set has large dice."""
    small: float
    large: float
    """The logarithm of how much smaller it is than the smallest cube, or larger than the largest die."""
    on_checker: float
    besides: float


FOR_A_DIE = Witnesses(
    pips=0.56, number=-0.24, nothing=-0.24, heat=2.04, small=2.74, large=-16.96, on_checker=0.14, besides=-0.76
)
FOR_THE_CUBE = Witnesses(
    pips=-0.35, number=0.41, nothing=-0.41, heat=0.75, small=-8.22, large=-3.59, on_checker=-2.21, besides=-2.32
)
"""`vision.training.confidence` fits both."""
SURE_FACE = 1e-3
"""The face network is believed no further than this chance of being wrong."""
SMALLEST_CUBE, LARGEST_DIE = 0.5, 0.8
"""Their sides, in checkers."""


@dataclass(frozen=True)
class Block:
    """A die or the cube, at a view pixel."""

    x: float
    y: float
    side: float
    odds: float
    """Log-odds that it is what it is taken for."""
    thing: Die | CubeSighting

    def apart(self, other: "Block") -> float:
        return float(np.hypot(self.x - other.x, self.y - other.y))


def highest(maps: Array) -> Array:
    """The peaks for dice and the cube, as rows of x and y in view pixels and height."""
    return peaks(_heat(maps), FAINTEST)[:MOST]


def candidates(maps: Array) -> Array:
    """The highest peaks, and after them their flanks."""
    tops, heat = highest(maps), _heat(maps)
    near_top = grown(cells_near(tops[:, :2], 0, heat.shape), 1)
    return np.vstack([tops, peaks(heat * ~near_top, SHOULDER)[:MOST_SHOULDERS]])


def _heat(maps: Array) -> Array:
    return np.asarray(np.minimum(maps[Board.DIE] + maps[Board.CUBE], 1))


def examine(
    frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, spot: Array
) -> tuple[FaceReading, Witnesses] | None:
    """Reads the face at a candidate's spot, unless that is in a cup."""
    cell = (spot[0] + 0.5) / STRIDE - 0.5, (spot[1] + 0.5) / STRIDE - 0.5
    cup, size = (cv2.getRectSubPix(maps[each], (1, 1), cell).item() for each in (Board.CUP, Board.SIZE))
    if cup > 0.5:
        return None
    face = read_face(frame, straight.to_picture, spot[:2], TYPICAL_SIDE_PX * np.exp(np.clip(size, -0.8, 0.9)))
    chances = np.exp([each.max() for each in np.split(face.classes, [Face.NUMBER, Face.NOTHING])])
    by_face = np.log((chances + SURE_FACE) / (1 - chances + SURE_FACE))
    heat, share = np.log(spot[2]), face.side / checkers.diameter
    by_size = np.maximum(np.log([SMALLEST_CUBE / share, share / LARGEST_DIE]), 0)
    return face, Witnesses(*np.r_[by_face, heat, by_size, _on_checker(checkers, *face.middle), 1].tolist())


def read_block(frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, spot: Array) -> Block | None:
    """The die or cube at a candidate's spot, or None."""
    if not (examined := examine(frame, straight, maps, checkers, spot)):
        return None
    face, witnesses = examined
    as_die, as_cube = np.dot([FOR_A_DIE, FOR_THE_CUBE], witnesses).tolist()
    (x, y), (u, v) = face.middle.tolist(), straight.to_field(face.middle).tolist()
    if as_cube > max(as_die, 0):
        *numbers, logo = _shares(face.classes[Face.NUMBER : Face.NOTHING])
        faces = dict(zip(CUBE_VALUES, numbers, strict=True))
        return Block(x, y, face.side, as_cube, CubeSighting(u, v, faces | {64: faces[64] + logo}))
    if as_die < 0 or max(abs(u - 0.5), abs(v - 0.5)) > 0.5 + BEYOND_FIELD:
        return None
    body = np.s_[round(FACE_PX * 0.3) : round(FACE_PX * 0.7)]
    lightness, green_red, blue_yellow = np.median(to_lab(face.crop[body, body]), axis=(0, 1)).tolist()
    colour, flat = (lightness, green_red, blue_yellow), flat_chance(straight, checkers, face)
    die = Die(u, v, _shares(face.classes[: Face.NUMBER]), colour, flat, bool(witnesses.on_checker))
    return Block(x, y, face.side, as_die, die)


def _shares(classes: Array) -> tuple[float, ...]:
    """The chances of those classes, given that it is one of them."""
    return tuple(np.exp(classes - np.logaddexp.reduce(classes)).tolist())


def _on_checker(checkers: Checkers, x: float, y: float) -> bool:
    return bool(np.any(np.linalg.norm(checkers.spots[checkers.plain] - (x, y), axis=1) < 0.35 * checkers.diameter))
