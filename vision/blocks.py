"""Finds dice and the cube coarsely, then reads their faces at the picture's full resolution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.colours import to_lab
from vision.counting import Checkers
from vision.geometry import Array, resample, scaling
from vision.networks import CUBE_VALUES, FACE_PX, FACE_SPAN, OFFSET_UNIT, TYPICAL_SIDE_PX, Board, Face, infer, sigmoid
from vision.observation import CubeSighting, Die
from vision.straight import Straightener, peaks, sample

FAINTEST = 0.09
CENTRED = 0.05
"""In sides of a crop: an offset that does not matter to the reading."""
MOST_MOVES = 3
PLAINLY_NOTHING = -0.03
"""The logarithm of a chance."""
MOST = 14
"""Candidates looked at in one picture: two pairs of dice, the cube and some ornament."""
BEYOND_FIELD = 0.025
"""In field coordinates: how far the top of a die against the wall may lean out."""


@dataclass(frozen=True)
class Block:
    """A die or the cube, at a view pixel."""

    x: float
    y: float
    side: float
    odds: float
    """Log-odds that it is what it is taken for."""
    thing: Die | CubeSighting


class FaceReading(NamedTuple):
    classes: Array
    """The logarithm of each face class's chance."""
    cocked: float
    offset: Array
    """From the crop's middle to the top face's, in sides of the crop."""


def read_face(crop: Array) -> FaceReading:
    """What four quarter turns of the crop agree on."""
    turned = infer("face", np.stack([np.rot90(crop, turns) for turns in range(4)])).astype(np.float64)
    classes = turned[:, : Face.COCKED].mean(axis=0)
    offset = np.mean((turned[:, Face.RIGHT] + 1j * turned[:, Face.DOWN]) * 1j ** np.arange(4)) * OFFSET_UNIT
    cocked = float(sigmoid(turned[:, Face.COCKED].mean()))
    return FaceReading(classes - np.logaddexp.reduce(classes), cocked, np.array([offset.real, offset.imag]))


def centre_on_face(picture: Array, to_picture: Array, spot: Array, side: float) -> tuple[Array, Array, FaceReading]:
    """Moves from a rough spot onto the top face. Gives its middle, the crop there and the reading."""
    for _ in range(MOST_MOVES):
        crop = crop_face(picture, to_picture, spot[0], spot[1], side)
        face = read_face(crop)
        spot = spot + face.offset * side * FACE_SPAN
        if np.linalg.norm(face.offset) < CENTRED or face.classes[Face.NOTHING] > PLAINLY_NOTHING:
            break
    return spot, crop, face


def crop_face(picture: Array, to_picture: Array, x: float, y: float, side: float) -> Array:
    step = side * FACE_SPAN / FACE_PX
    corner = (FACE_PX - 1) / 2 * step
    return resample(picture, to_picture @ scaling(step, step, x - corner, y - corner), (FACE_PX, FACE_PX))


def candidates(maps: Array) -> Array:
    """Rows of x and y in view pixels and height."""
    return peaks(np.minimum(maps[Board.DIE] + maps[Board.CUBE], 1), FAINTEST)[:MOST]


def read_block(picture: Array, straight: Straightener, maps: Array, checkers: Checkers, spot: Array) -> Block | None:
    x, y, height = spot.tolist()
    die_heat, cube_heat, size = (float(sample(maps[each], [[x, y]])[0]) for each in (Board.DIE, Board.CUBE, Board.SIZE))
    side = TYPICAL_SIDE_PX * float(np.exp(np.clip(size, -0.8, 0.9)))
    middle, crop, (classes, cocked, _) = centre_on_face(picture, straight.to_picture, spot[:2], side)
    x, y = middle.tolist()
    pips, numbers = classes[: Face.NUMBER], classes[Face.NUMBER : Face.NOTHING]
    # Each network is a witness: the first to size and surroundings, the second to the face.
    as_die = np.logaddexp.reduce(pips) + 1.5 * np.log(die_heat + 0.02)
    as_cube = np.logaddexp.reduce(numbers) + 1.5 * np.log(cube_heat + 0.02)
    as_nothing = np.logaddexp(classes[Face.NOTHING], -3.0) - 0.7 - 3 * height
    u, v = straight.to_field((x, y)).tolist()
    if as_cube > max(as_die, as_nothing):
        chances = np.exp(numbers - np.logaddexp.reduce(numbers))
        faces = dict(zip(CUBE_VALUES, chances.tolist(), strict=False))
        faces[64] += float(chances[-1])
        return Block(x, y, side, float(as_cube - np.logaddexp(as_die, as_nothing)), CubeSighting(u, v, faces))
    if as_die < as_nothing or max(abs(u - 0.5), abs(v - 0.5)) > 0.5 + BEYOND_FIELD:
        return None
    body = np.s_[round(FACE_PX * 0.3) : round(FACE_PX * 0.7)]
    lightness, green_red, blue_yellow = np.median(to_lab(crop[body, body]), axis=(0, 1)).tolist()
    on_checker = np.any(np.linalg.norm(checkers.spots[checkers.plain] - (x, y), axis=1) < 0.35 * checkers.diameter)
    values = tuple(np.exp(pips - np.logaddexp.reduce(pips)).tolist())
    die = Die(u, v, values, (lightness, green_red, blue_yellow), 1 - cocked, bool(on_checker))
    return Block(x, y, side, float(as_die - np.logaddexp(as_cube, as_nothing)), die)


def beside(block: Block) -> Array:
    """Spots where a die would touch this one. The map can show the two as one."""
    turns = np.arange(6) * np.pi / 3
    around = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(6)])
    return np.asarray(around * block.side + (block.x, block.y, 0.3))


def sort_out(blocks: list[Block]) -> tuple[tuple[Die, ...], CubeSighting | None]:
    """The dice, and the likeliest cube. Of two findings in one spot the likelier stays."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.odds):
        if all(np.hypot(block.x - other.x, block.y - other.y) > 0.75 * max(block.side, other.side) for other in kept):
            kept.append(block)
    dice = sorted((block.thing for block in kept if isinstance(block.thing, Die)), key=lambda die: die.x)
    return tuple(dice), next((block.thing for block in kept if isinstance(block.thing, CubeSighting)), None)
