"""Draws one table again and again, from the opening position on, as a fixed camera sees it in a match."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, as_corners
from vision.observation import BAR_PLACE, POINTS, Count
from vision.opening import OPENINGS
from vision.profile import Corners
from vision.synthetic.artwork import Artwork
from vision.synthetic.board import field_edge
from vision.synthetic.camera import at_height
from vision.synthetic.materials import pick
from vision.training.tables import PASSING_LIGHT, light_patches, ragged, random_stage, with_dice

SPOTTED, RAGGED = 0.6, 0.5
"""The shares of sittings with patches of glare or shade, and of loose players."""


class Shot(NamedTuple):
    picture: Array
    corners: Corners
    counts: tuple[Count, ...]
    checkers: Array
    """Rows of x and y in the picture, and 1 for a light one."""


def draw_sitting(rng: Generator, art: Artwork, shots: int, *, ordinary: bool) -> Iterator[Shot]:
    stage = random_stage(rng, art, ordinary=ordinary)[0]
    size, counts, loose = stage.size, pick(rng, list(OPENINGS)), rng.random() < RAGGED
    corners = as_corners(stage.camera.project(at_height(field_edge(size), 0)))
    lasting, grain = light_patches(rng, stage) if rng.random() < SPOTTED else (1, 0), rng.uniform(0.5, 4)
    for shot in range(shots):
        checkers = list(size.arrange((*counts[:POINTS], Count())))
        checkers = ragged(rng, size, checkers) if loose and shot else checkers
        checkers += size.arrange((*[Count()] * POINTS, counts[BAR_PLACE]))
        canvas, pieces = stage.paint(with_dice(rng, size, checkers))
        gain, veil = light_patches(rng, stage) if rng.random() < PASSING_LIGHT else (1, 0)
        lit: Array = ((canvas.picture * lasting[0] + lasting[1]) * gain + veil) * rng.uniform(0.9, 1.05)
        lit = cv2.warpAffine(
            lit.astype(np.float32), np.column_stack([np.eye(2), rng.normal(0, 0.8, 2)]), stage.camera.size
        )
        noisy = np.clip(lit + rng.standard_normal(lit.shape, np.float32) * grain, 0, 255).astype(np.uint8)
        jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95))])[1]
        tops = stage.camera.project([piece.top for piece in pieces[: len(checkers)]])
        truth = np.column_stack([tops, [checker.light for checker in checkers]])
        yield Shot(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), corners, counts, truth)
        counts = _played_on(rng, counts)


def _played_on(rng: Generator, counts: tuple[Count, ...]) -> tuple[Count, ...]:
    """A dozen checkers go to places that are open to them. A long row draws more, which are piled on it."""
    held = np.array(counts)
    for side in rng.integers(2, size=12):
        draws = (held[:, 1 - side] == 0) * (held[:, side] < 8) * (1 + 2 * (held[:, side] >= 5))
        held[rng.choice(np.flatnonzero(held[:, side])), side] -= 1
        held[rng.choice(len(held), p=draws / draws.sum()), side] += 1
    return tuple(Count(*each) for each in held.tolist())
