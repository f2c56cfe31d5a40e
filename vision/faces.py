"""Reads the top face of a die or the cube, at the picture's full resolution."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.frame import Frame
from vision.geometry import Array, scaling, transform, turning
from vision.networks import FACE_PX, FACE_SPAN, FIELD_PX, OFFSET_UNIT, Face, infer

GLANCES = ((0.0, 1.0), (-0.3, 1.2))
"""The turn in radians and the zoom of each crop that is read. Turned far, a die's side would pass for its top."""
SECOND_LOOK = ((0.3, 1.1), (0.55, 1.3), (-0.55, 0.9), (0.15, 0.85), (-0.15, 1.3))
FOR_COCKED = ((-0.15, 1.0), (0.15, 1.0), (0.0, 1.12))
IN_DOUBT = -0.003
"""The logarithm of the best class's chance below which the second look is taken."""
SHARPNESS = 1.05
"""The factor on the classes' logits. It and the next two are fitted by `vision.training.confidence`."""
COCKED_SLOPE, EVEN_COCKED = 1.13, -0.41
OFTEN_ORNAMENT = 0.63
"""The log-odds by which a crop from a photograph is more often nothing than one in training. It is set by hand."""
RARELY_COCKED = 1.8
"""The log-odds by which cocked dice are rarer at a table than among the drawn ones."""
CENTRED = 0.12
"""An offset of less than this share of the die's side does not matter to the reading."""
MOST_MOVES = 3
PLAINLY_NOTHING = -0.03
"""The logarithm of a chance."""
PERSPECTIVE_WEIGHT = 10.0
"""At this weight, perspective says which side faces the camera from a tilt of about ten degrees."""


class FaceReading(NamedTuple):
    middle: Array
    classes: Array
    """The logarithm of each face class's chance."""
    crop: Array


def read_face(frame: Frame, to_picture: Array, spot: Array, side: float) -> FaceReading:
    """Moves from a rough spot onto the top face, and gives what several crops there agree on."""
    upright, step = _upright(to_picture, spot), side * FACE_SPAN / FACE_PX

    def turns(glances: Sequence[tuple[float, float]]) -> list[Array]:
        return [turning(upright + angle) @ scaling(step * zoom, step * zoom) for angle, zoom in glances]

    for _ in range(MOST_MOVES):
        (crop,), looks = _read(frame, to_picture, spot, first := turns(GLANCES[:1]))
        offset = first[0][:2, :2] @ looks[0, Face.RIGHT :] * OFFSET_UNIT * FACE_PX
        spot = spot + offset
        if _chances(looks)[Face.NOTHING] > PLAINLY_NOTHING:
            return FaceReading(spot, _chances(looks), crop)
        if np.linalg.norm(offset) < CENTRED * side:
            break
    looks = np.vstack([looks, _read(frame, to_picture, spot, turns(GLANCES[1:]))[1]])
    if (chances := _chances(looks)).max() < IN_DOUBT and chances.argmax() != Face.NOTHING:
        looks = np.vstack([looks, _read(frame, to_picture, spot, turns(SECOND_LOOK))[1]])
    return FaceReading(spot, _chances(looks), crop)


def cocked_odds(frame: Frame, to_picture: Array, top: Array, side: float) -> float:
    """The log-odds that a die is cocked, by its looks. A flat one shows only the side that faces the camera."""
    x, y = _below_camera(frame, to_picture) - top
    step = side * FACE_SPAN / FACE_PX
    turns = [turning(np.arctan2(-x, y) + angle) @ scaling(step * zoom, step * zoom) for angle, zoom in FOR_COCKED]
    return (
        float(_read(frame, to_picture, top, turns)[1][:, Face.COCKED].mean() - EVEN_COCKED) * COCKED_SLOPE
        - RARELY_COCKED
    )


def _below_camera(frame: Frame, to_picture: Array) -> Array:
    """The view pixel that an ordinary lens would have been straight above."""
    width, height = frame.size
    to_rays = np.linalg.inv(scaling(max(width, height), max(width, height), width / 2, height / 2)) @ to_picture
    x, y, scale = np.linalg.solve(to_rays, np.cross(to_rays[:, 0], to_rays[:, 1]))
    return np.array([x / scale, y / scale])


def _read(frame: Frame, to_picture: Array, spot: Array, turns: Sequence[Array]) -> tuple[Array, Array]:
    """A crop around the spot for each turn, and the network's outputs for them, from one batch."""
    around, centring = to_picture @ scaling(1, 1, *spot), scaling(1, 1, (1 - FACE_PX) / 2, (1 - FACE_PX) / 2)
    crops = np.array([frame.view(around @ turn @ centring, (FACE_PX, FACE_PX)) for turn in turns])
    return crops, infer("face", crops).astype(np.float64)


def _chances(looks: Array) -> Array:
    """The logarithm of each class's chance, by the outputs for several crops together."""
    logits = looks[:, : Face.COCKED].mean(axis=0) * SHARPNESS
    logits[Face.NOTHING] += OFTEN_ORNAMENT
    return np.asarray(logits - np.logaddexp.reduce(logits))


def _upright(to_picture: Array, spot: Array) -> float:
    """The turn that puts the camera's side at the foot of a crop."""
    down = transform(np.linalg.inv(to_picture), transform(to_picture, spot) + np.array([0, 1])) - spot
    further = to_picture[2, :2] / (to_picture[2] @ (*spot, 1)) * FIELD_PX
    x, y = down / np.linalg.norm(down) - PERSPECTIVE_WEIGHT * further
    return float(np.arctan2(-x, y))
