"""Reads the top face of a die or the cube, at the picture's full resolution."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.frame import Frame
from vision.geometry import Array, scaling, transform, turning
from vision.networks import FACE_PX, FACE_SPAN, FIELD_PX, LEAN_UNIT, OFFSET_UNIT, ZOOM_UNIT, Face, infer

GLANCES = ((0.0, 1.0), (-0.2, 1.1))
"""The turn in radians and the zoom of each crop that is read. Turned far, a die's side would pass for its top."""
SECOND_LOOK = ((0.2, 0.9), (0.3, 1.1), (-0.3, 0.9))
IN_DOUBT = -0.003
"""The logarithm of the best class's chance below which the second look is taken."""
SHARPNESS = 1.1
"""The factor on the classes' logits. `vision.training.confidence` fits it."""
CENTRED, IN_SCALE = 0.12, 0.18
"""An offset and a misjudged size of less than these shares of the die's side do not matter to the reading."""
MOST_MOVES = 3
PLAINLY_NOTHING = -0.03
"""The logarithm of a chance."""
PERSPECTIVE_WEIGHT = 10.0
"""At this weight, perspective says which side faces the camera from a tilt of about ten degrees."""


class FaceReading(NamedTuple):
    """`middle` and `side` are in view pixels. `lean` leads from top to bottom, in the die's sides."""

    middle: Array
    side: float
    classes: Array
    """The logarithm of each face class's chance."""
    lean: Array
    lean_error: float
    crop: Array


def read_face(frame: Frame, to_picture: Array, spot: Array, side: float) -> FaceReading:
    """Moves and zooms from a rough spot and side onto the top face, and gives what several crops there agree on."""
    upright = _upright(to_picture, spot)

    def read(glances: Sequence[tuple[float, float]]) -> tuple[Array, Array]:
        return _read(frame, to_picture @ scaling(1, 1, *spot), side, np.add(glances, (upright, 0)))

    for _ in range(MOST_MOVES):
        (crop,), looks = read(GLANCES[:1])
        if nothing := _chances(looks)[Face.NOTHING] > PLAINLY_NOTHING:
            break
        offset = looks[0, Face.RIGHT : Face.LARGER] * OFFSET_UNIT * FACE_SPAN
        larger = looks[0, Face.LARGER] * ZOOM_UNIT
        spot, side = spot + offset * side, side * float(np.exp(larger))
        if np.linalg.norm(offset) < CENTRED and abs(larger) < IN_SCALE:
            break
    if not nothing:
        looks = np.vstack([looks, read(GLANCES[1:])[1]])
    if (chances := _chances(looks)).max() < IN_DOUBT and chances.argmax() != Face.NOTHING:
        looks = np.vstack([looks, read(SECOND_LOOK)[1]])
    *lean, error = looks[:, Face.LEAN_RIGHT :].mean(axis=0) * LEAN_UNIT
    return FaceReading(spot, side, _chances(looks), np.array(lean), float(error), crop)


def _read(frame: Frame, around: Array, side: float, glances: Array) -> tuple[Array, Array]:
    """A crop for each glance, and the network's outputs from one batch. Offset and lean are along the view's axes."""
    step, centring = side * FACE_SPAN / FACE_PX, scaling(1, 1, (1 - FACE_PX) / 2, (1 - FACE_PX) / 2)
    turns = [turning(angle) @ scaling(step * zoom, step * zoom) for angle, zoom in glances]
    crops = np.array([frame.view(around @ turn @ centring, (FACE_PX, FACE_PX)) for turn in turns])
    looks = infer("face", crops).astype(np.float64)
    vectors = np.array([(Face.RIGHT, Face.DOWN), (Face.LEAN_RIGHT, Face.LEAN_DOWN)])
    for look, (angle, _) in zip(looks, glances, strict=True):
        look[vectors] = look[vectors] @ turning(angle)[:2, :2].T
    return crops, looks


def _chances(looks: Array) -> Array:
    """The logarithm of each class's chance, by the outputs for several crops together."""
    logits = looks[:, : Face.RIGHT].mean(axis=0) * SHARPNESS
    return np.asarray(logits - np.logaddexp.reduce(logits))


def _upright(to_picture: Array, spot: Array) -> float:
    """The turn that puts the camera's side at the foot of a crop."""
    down = transform(np.linalg.inv(to_picture), transform(to_picture, spot) + np.array([0, 1])) - spot
    further = to_picture[2, :2] / (to_picture[2] @ (*spot, 1)) * FIELD_PX
    x, y = down / np.linalg.norm(down) - PERSPECTIVE_WEIGHT * further
    return float(np.arctan2(-x, y))
