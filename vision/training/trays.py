"""Strips for the tray network: what lies beside the field of a drawn table, with rows of checkers on edge added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import UNIT_SQUARE, Array, homography, resample, scaling, transform
from vision.networks import FIELD_PX, STRIDE, TRAY_PX, TRAY_STRETCH, as_input
from vision.straight import TO_CELLS
from vision.synthetic.camera import PinholeCamera, at_height, rectangle
from vision.synthetic.canvas import FIRST_PIECE, Canvas
from vision.synthetic.checkers import CheckerStyle, draw_checker
from vision.synthetic.materials import Light, any_colour, dark_colour, noise, pale_colour, pick
from vision.synthetic.scene import Checker, Dimensions
from vision.training.crops import degraded
from vision.training.tables import MASK_STEP, TrainingPicture

STORED_PX, CROP_PX = 320, 192
"""The length of a stored strip, and of what training cuts from it."""
PEAK_CELLS = np.array([1.3, 0.65])
"""The spread of a target peak, across and along the tray."""
FIELD_MM = 592.0


@dataclass(frozen=True)
class TrayStrip:
    picture: Array
    checkers: Array
    """Rows of x and y: the highest point of each checker on edge."""


def draw_strips(rng: Generator, table: TrainingPicture) -> Iterator[TrayStrip]:
    """A strip from each end of the field, unless the table has checkers on edge of its own there."""
    depth, picture = FIELD_PX / table.aspect, table.picture
    for turn in (0, 2):
        to_picture = homography(UNIT_SQUARE * (FIELD_PX, depth), np.roll(table.corners, turn, axis=0))
        left, top = FIELD_PX + rng.uniform(-14, 0), pick(rng, [-10, rng.uniform(-10, depth / 2)])
        to_picture = to_picture @ scaling(1, 1 / TRAY_STRETCH, left, top)
        own = resample(table.masks, scaling(1 / MASK_STEP, 1 / MASK_STEP) @ to_picture, (TRAY_PX, STORED_PX))
        if own[..., 2].max() <= 110:
            canvas = Canvas.over(resample(picture, to_picture, (TRAY_PX, STORED_PX)))
            yield TrayStrip(canvas.picture, _draw_row(rng, canvas) if rng.random() < 0.7 else np.zeros((0, 2)))


def _draw_row(rng: Generator, canvas: Canvas) -> Array:
    """Seen from somewhere over the field. Gives where its checkers are."""
    diameter = rng.uniform(34, 46)
    size = Dimensions(
        checker=diameter, thickness=diameter * pick(rng, [rng.uniform(0.15, 0.36), rng.uniform(0.2, 0.27)])
    )
    scale, light = FIELD_PX / FIELD_MM, Light.random(rng, 0.8)
    camera = PinholeCamera.aimed(800, rng.uniform(0, 0.55), rng.uniform(0, 7), 0)
    upright = scaling(scale, scale * TRAY_STRETCH, rng.uniform(20, TRAY_PX - 16), STORED_PX / 2)
    camera = camera.warped(upright @ np.linalg.inv(camera.plane(diameter * 0.9)), (TRAY_PX, STORED_PX))
    count = int(pick(rng, [rng.integers(1, 4), rng.integers(2, 16), rng.integers(2, 16)]))
    ys = np.cumsum(size.thickness + rng.exponential(pick(rng, [0.05, 0.3, 1]), count))
    ys += pick(rng, [-90, rng.uniform(-100, 60 - ys[-1] / 2)]) - ys[0]
    xs = rng.normal(0, rng.random() ** 2 * 2.5, count)
    foot = rectangle(-diameter * 0.4, ys[0] - 4, diameter * 0.4, ys[-1] + 4)
    canvas.shade(camera.project(at_height(np.vstack([foot, foot + light.cast(20)]), 0)), light.shadow, 3)
    colour = pick(rng, [pale_colour, pale_colour, dark_colour, any_colour])(rng) * rng.uniform(0.6, 0.85) + 6
    seam, variety = pick(rng, [None, rng.uniform(0.25, 0.8), rng.uniform(0.6, 0.95)]), rng.random() ** 2 * 0.12
    marbling, ground = pick(rng, [0, 0, rng.uniform(0.05, 0.35)]), canvas.picture.copy()
    for index in np.argsort(-np.abs(ys - camera.position[1])).tolist():
        style = CheckerStyle([], colour * rng.normal(1, variety), seam)
        checker = Checker(xs[index], ys[index], light=True, on_edge=True)
        draw_checker(canvas, camera, size, style, checker, 0, FIRST_PIECE + index)
    drawn = canvas.tags >= FIRST_PIECE
    # Each checker shows another part of the marbling, and all share the lamp's highlight.
    rows, columns = np.nonzero(drawn)
    veins = noise(rng, (STORED_PX, TRAY_PX * 4), *rng.uniform((2, 8), (7, 40)))
    veins = veins[rows, (columns + canvas.tags[drawn].astype(int) * 37) % (TRAY_PX * 4)]
    glint = np.exp(-(((columns - upright[0, 2] - rng.normal(0, 4)) / rng.uniform(1, 5)) ** 2)) * rng.random() ** 2 * 0.8
    canvas.picture[drawn] = np.clip(canvas.picture[drawn] * (1 + marbling * veins + glint)[:, None], 0, 255)
    soft = cv2.GaussianBlur(canvas.picture, (0, 0), 0.5, sigmaY=rng.uniform(0.6, 2.4))
    cv2.copyTo(soft, cv2.absdiff(soft, ground).max(axis=2) // 6, canvas.picture)
    return camera.project(np.column_stack([xs, ys, np.full(count, diameter)]))


def tray_batch(rng: Generator, strips: Sequence[TrayStrip], count: int) -> tuple[Array, Array]:
    pictures, targets = [], []
    cells = np.indices((CROP_PX // STRIDE, TRAY_PX // STRIDE), np.float32)[::-1].transpose(1, 2, 0)
    for index in rng.integers(len(strips), size=count):
        strip, top = strips[index], int(rng.integers(STORED_PX - CROP_PX))
        spots = transform(TO_CELLS, strip.checkers - (0, top))
        apart = (((cells - spots[:, None, None]) / PEAK_CELLS) ** 2).sum(axis=3).min(axis=0, initial=40)
        flip = np.s_[:: pick(rng, [1, -1]), :: pick(rng, [1, -1])]
        pictures.append(degraded(rng, strip.picture[top : top + CROP_PX][flip].copy(), 0.8))
        targets.append(np.exp(-apart / 2)[flip][None])
    return as_input("tray", np.stack(pictures)), np.array(targets, np.float32)
