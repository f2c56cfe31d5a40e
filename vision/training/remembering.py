"""The bare board as a table would remember it: from an earlier look, with gaps, and with things learned by mistake."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, transform
from vision.ground import TO_BARE, complete
from vision.lattice import Lattice
from vision.networks import STRIDE, as_small_as_bare
from vision.profile import Corners
from vision.straight import Straightener, cells_near
from vision.synthetic.materials import noise, pick
from vision.synthetic.scene import Scene

STILL_THERE = {"checker": 0.012, "die": 0.05, "cube": 0.35}
"""The chance that a piece was learned as part of the board, and has not moved since."""
GONE = {"checker": 0.03, "die": 0.2, "cube": 0.3}
"""The same for each piece of an earlier position."""
GUESSED = 0.5
"""The trust in what is filled in from other points. At a table, full trust measures better."""


class Remembered(NamedTuple):
    bare: Array
    """As the board network takes it."""
    to_picture: Array
    """The homography from its pixels to the picture's."""


def earlier_scene(rng: Generator, now: Scene, then: Scene) -> Scene:
    """The pieces of both scenes that pass for part of the bare board."""
    scenes = ((now, STILL_THERE), (then, GONE))
    return Scene(
        tuple(each for scene, chance in scenes for each in scene.checkers if rng.random() < chance["checker"]),
        tuple(each for scene, chance in scenes for each in scene.dice if rng.random() < chance["die"]),
        next((scene.cube for scene, chance in scenes if rng.random() < chance["cube"]), None),
    )


def remember(rng: Generator, picture: Array, corners: Corners, bases: Array) -> Remembered:
    """The gaps owe nothing to where checkers lie now, lest the network learn to take a gap for a checker."""
    straight = Straightener(corners, picture.shape[1::-1])
    lattice = Lattice(transform(np.linalg.inv(straight.to_picture), bases).reshape(2, 12, 2), np.ones((2, 12)))
    view, covered = straight.view(picture), pick(rng, [0.1, 0.33, 0.33, 0.6])
    rows = [
        (x, y + (index + 0.5) * lattice.pitch * (1 if place < 12 else -1))
        for place, (x, y) in enumerate(lattice.bases.reshape(-1, 2))
        for index in range(rng.integers(1, 6) * (rng.random() < covered))
    ]
    cells = view.shape[0] // STRIDE, view.shape[1] // STRIDE
    gaps = cells_near(np.reshape(rows, (-1, 2)), 0.75 * lattice.pitch, cells)
    gaps |= cells_near(rng.random((rng.integers(8), 2)) * straight.size, rng.uniform(8, 20), cells)
    gaps |= noise(rng, cells, 25, 25) > rng.uniform(0.3, 3)
    small = as_small_as_bare(view)
    seen = cv2.resize(gaps.view(np.uint8), small.shape[1::-1], interpolation=cv2.INTER_NEAREST) == 0
    return Remembered(complete(small, seen, lattice, GUESSED).bare, straight.to_picture @ np.linalg.inv(TO_BARE))
