"""Cuts training batches for the board network and the finder out of drawn tables."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import (
    OUTSIDE_GREY,
    UNIT_SQUARE,
    Array,
    homography,
    resample,
    resizing,
    scaling,
    transform,
    turning,
)
from vision.networks import BARE_SHRINK, FIELD_PX, FINDER_PX, STRIDE, TYPICAL_SIDE_PX, Board, as_input
from vision.straight import TO_CELLS
from vision.synthetic.canvas import SUBPIXEL_BITS, subpixel
from vision.synthetic.materials import pick
from vision.training.remembering import Remembered
from vision.training.tables import MASK_STEP, SIZE, TrainingPicture

CROP_PX = 128
WITH_BARE_BOARD = 0.45
"""The share of crops that come with the bare board. A photograph has none."""
INLAID, ON_AN_INLAY = 0.4, 0.3
"""The share of lone checkers that are copied into the bare board, and the share of those that remain checkers."""
LONE_PX = (17, 30)
"""A lone checker has no other within this reach, across and along its point."""
PEAK_CELLS = 0.95
"""The spread of a target peak. Piled checkers lie under three cells apart and must stay two peaks."""
DIE_PEAK_CELLS = 0.7
"""Dice that touch lie two cells apart."""
_SAME, _LEVELS = np.eye(3), np.arange(256) / 255
_GRAIN = np.random.default_rng(0).normal(0, 32, (512, 512, 1)).clip(-127, 127).astype(np.int8).repeat(3, axis=2)


def degraded(rng: Generator, picture: Array, blur: float = 1.0) -> Array:
    """Another camera's version: colour, tone, focus, sharpening and noise."""
    return _defocused(rng, _toning(rng)(picture), blur)


def _toning(rng: Generator) -> Callable[[Array], Array]:
    mix = _SAME + (_SAME - 1 / 3) * (rng.uniform(-0.5, 0.6) if rng.random() < 0.95 else -1)
    mix = mix[rng.permutation(3)] if rng.random() < 0.2 else mix
    mix = mix * rng.uniform(0.87, 1.13, (3, 1)) * np.exp(rng.uniform(-0.9, 0.35))
    mix = np.column_stack([mix, np.full(3, rng.uniform(-12, 12))])
    curve = (255 * _LEVELS ** np.exp(rng.normal(0, 0.2))).astype(np.uint8)
    return lambda picture: cv2.LUT(cv2.transform(picture, mix), curve)


def _defocused(rng: Generator, picture: Array, blur: float) -> Array:
    kind = rng.random()
    if kind < 0.6:
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.1) * blur)
        picture = soft if kind < 0.4 else cv2.addWeighted(picture, 2, soft, -1, 0)
    top, left = rng.integers(len(_GRAIN) - max(picture.shape), size=2)
    grain = _GRAIN[top : top + picture.shape[0], left : left + picture.shape[1]]
    return cv2.addWeighted(picture, 1, grain, rng.random() ** 2 * 6 / 32, 0, dtype=cv2.CV_8U)


def _peaks(spots: Array, cells: int, spread: float = PEAK_CELLS) -> Array:
    spots = spots[_in_crop(spots, cells)].astype(np.float32)
    if not len(spots):
        return np.zeros((cells, cells), np.float32)
    # The floor keeps products from becoming denormal numbers, which are very slow.
    bells = np.exp(np.maximum((np.arange(cells, dtype=np.float32) - spots[..., None]) ** 2 / (-2 * spread**2), -20))
    return np.asarray((bells[:, 1, :, None] * bells[:, 0, None, :]).max(axis=0))


def _in_crop(spots: Array, cells: int) -> Array:
    return np.asarray(np.abs(spots - (cells - 1) / 2).max(axis=1) < cells / 2 + 2.5)


def _bare_crop(rng: Generator, remembered: Remembered, to_picture: Array) -> tuple[Array, Array]:
    """What is remembered of the crop that `to_picture` cuts. Also gives the homography by which it is out of place."""
    size, slip = (CROP_PX // BARE_SHRINK,) * 2, scaling(1, 1, *rng.normal(0, pick(rng, [0.1, 0.3, 0.9]), 2))
    to_crop = slip @ resizing(BARE_SHRINK, BARE_SHRINK)
    to_bare = np.linalg.inv(remembered.to_picture) @ to_picture @ to_crop
    bare, trust = (
        cv2.warpPerspective(remembered.bare, to_bare, size, flags=flag | cv2.WARP_INVERSE_MAP)
        for flag in (cv2.INTER_CUBIC, cv2.INTER_NEAREST)
    )
    bare[..., 3] = trust[..., 3]
    return bare, to_crop


def _inlay(rng: Generator, bare: Array, to_crop: Array, crop: Array, spots: Array) -> Array:
    """Copies some lone checkers into the bare board. Gives, for each spot, whether it is still a checker.

    An exact copy makes it an inlay, however like a checker it looks. A duller copy is an inlay that it lies on.
    """
    there, copy = np.ones(len(spots), bool), resample(crop, to_crop, bare.shape[1::-1])
    alone = (np.abs(spots[:, None] - spots) < LONE_PX).all(axis=2).sum(axis=1) == 1
    for index in np.flatnonzero(alone & (rng.random(len(spots)) < INLAID)).tolist():
        there[index] = rng.random() < ON_AN_INLAY
        middle = transform(np.linalg.inv(to_crop), spots[index] + rng.normal(0, 1.2, 2) * there[index])
        disc = cv2.circle(np.zeros(bare.shape[:2], np.uint8), np.rint(middle).astype(int).tolist(), 7, (1,), -1) > 0
        bare[disc, :3], bare[disc, 3] = copy[disc] * (rng.uniform(0.5, 0.85) if there[index] else 1), 255
    return there


def _relit(rng: Generator, bare: Array, toned: Callable[[Array], Array]) -> Array:
    light = np.exp(rng.normal(0, pick(rng, [0.01, 0.04, 0.12])) + rng.normal(0, 0.015, 3))
    return np.dstack([toned(cv2.transform(bare, np.eye(3, 4) * light[:, None])), bare[..., 3]])


def _board_crop(rng: Generator, table: TrainingPicture, *, inlays: bool) -> tuple[Array, Array, Array]:
    """A crop, its bare board, and the maps that are due."""
    width = FIELD_PX * rng.uniform(0.9, 1.1)
    extent = np.array([width, width / table.aspect * np.exp(rng.normal(0, 0.11))])
    corners = np.roll(UNIT_SQUARE, 2 * rng.integers(2), axis=0)[:: pick(rng, [1, -1])]
    to_view = homography(table.corners, corners * extent + rng.normal(0, 3.5, (4, 2)))
    middle = (
        np.array([rng.uniform(-0.03, 1.03), pick(rng, [rng.uniform(0.05, 0.3), rng.uniform(0.7, 0.95), rng.random()])])
        * extent
    )
    if len(table.cubes) and rng.random() < 0.12:
        middle = transform(to_view, rng.choice(table.cubes)[:2]) + rng.uniform(-40, 40, 2)
    elif len(table.dice) and rng.random() < 0.15:
        middle = transform(to_view, rng.choice(table.dice)[:2]) + rng.uniform(-40, 40, 2)
    elif rng.random() < 0.3:
        # The bar with its hinges, or the middle of a half with its ornament.
        middle = extent * (pick(rng, [0.25, 0.5, 0.75]), 0.5) + rng.uniform(-1, 1, 2) * (35, 60)
    elif rng.random() < 0.12:
        middle = extent * (pick(rng, [-0.02, 1.02]), pick(rng, [0.17, 0.83])) + rng.uniform(-20, 20, 2)
    to_crop = scaling(1, 1, *(CROP_PX / 2 - middle)) @ to_view
    to_picture, cells, toned = np.linalg.inv(to_crop), CROP_PX // STRIDE, _toning(rng)
    crop = resample(table.kept_picture, to_picture, (CROP_PX, CROP_PX))
    checkers, bare = table.checkers, np.zeros((CROP_PX // BARE_SHRINK, CROP_PX // BARE_SHRINK, 4), np.uint8)
    if rng.random() <= WITH_BARE_BOARD:
        bare, from_bare = _bare_crop(rng, table.remembered, to_picture)
        if inlays:
            checkers = checkers[_inlay(rng, bare, from_bare, crop, transform(to_crop, checkers))]
        bare = _relit(rng, bare, toned)
    if rng.random() < 0.1:
        # A photograph cropped close to the field.
        kept = np.zeros(crop.shape[:2], np.uint8)
        edge = (transform(to_crop, table.corners) - (extent / 2 - middle + CROP_PX / 2)) * rng.uniform(0.98, 1.06) + (
            extent / 2 - middle + CROP_PX / 2
        )
        cv2.fillConvexPoly(kept, edge.astype(np.int32), (1,))
        crop[kept == 0], bare[kept[::BARE_SHRINK, ::BARE_SHRINK] == 0] = OUTSIDE_GREY, 0
    else:
        kept = np.ones(crop.shape[:2], np.uint8)
    to_cells = TO_CELLS @ to_crop
    target = np.zeros((len(Board), cells, cells), np.float32)
    for channel, spots in ((Board.CHECKER, checkers), (Board.DIE, table.dice), (Board.CUBE, table.cubes)):
        spread = DIE_PEAK_CELLS if channel is Board.DIE else PEAK_CELLS
        target[channel] = _peaks(transform(to_cells, spots[:, :2]), cells, spread) * kept[2::STRIDE, 2::STRIDE]
    target[Board.BASE] = _peaks(transform(to_cells, table.bases), cells)
    masks = (
        cv2.warpPerspective(
            table.masks, to_cells @ scaling(MASK_STEP, MASK_STEP, *[(MASK_STEP - 1) / 2] * 2), (cells, cells)
        )
        / 255
        * kept[2::STRIDE, 2::STRIDE, None]
    )
    target[Board.HAND], target[Board.CUP] = masks[..., 0], masks[..., 1]
    blocks = np.vstack([table.dice, table.cubes])
    spots = transform(to_cells, blocks[:, :2])
    for index in np.flatnonzero(_in_crop(spots, cells)):
        target[Board.SIZE][_peaks(spots[[index]], cells) > 0.3] = np.log(blocks[index, 2] * width / TYPICAL_SIDE_PX)
    return _defocused(rng, toned(crop), 1.0), bare, target


def board_batch(
    rng: Generator, tables: Sequence[TrainingPicture], count: int, *, inlays: bool = False
) -> tuple[Array, Array]:
    cut = [_board_crop(rng, tables[index], inlays=inlays) for index in rng.integers(len(tables), size=count)]
    crops, bare, targets = map(np.stack, zip(*cut, strict=True))
    return as_input("board", crops, bare), targets


def _finder_view(rng: Generator, table: TrainingPicture) -> tuple[Array, Array]:
    picture = np.asarray(cv2.imdecode(table.jpeg, cv2.IMREAD_REDUCED_COLOR_2))
    angle = rng.choice([rng.normal(0, 0.05) + rng.integers(4) * np.pi / 2, rng.uniform(0, 7)])
    turned = (
        turning(angle)
        @ scaling(rng.choice([-1, 1]), np.exp(rng.normal(0, 0.12)))
        @ scaling(1, 1, -SIZE[0] / 2, -SIZE[1] / 2)
    )
    corners = transform(turned, table.corners)
    zoom = FINDER_PX * rng.uniform(0.36, 1.0) / np.ptp(corners, axis=0).max()
    shift = (FINDER_PX - zoom * np.ptp(corners, axis=0)) * rng.uniform(0.1, 0.9, 2) - zoom * corners.min(axis=0)
    to_view = scaling(zoom, zoom, *shift) @ turned
    view = resample(picture, np.linalg.inv(to_view @ scaling(2, 2, 0.5, 0.5)), (FINDER_PX, FINDER_PX))
    cells, corners = FINDER_PX // STRIDE, transform(to_view, table.corners)
    field = np.zeros((FINDER_PX, FINDER_PX), np.uint8)
    cv2.fillConvexPoly(field, subpixel(corners), (255,), cv2.LINE_8, SUBPIXEL_BITS)
    x, y = corners[1] - corners[0] + corners[2] - corners[3]
    rows = np.full((cells, cells), 2 * np.arctan2(y, x))
    mask = cv2.resize(field, (cells, cells), interpolation=cv2.INTER_AREA) / 255
    return degraded(rng, view, 0.6), np.stack([mask, np.cos(rows), np.sin(rows)]).astype(np.float32)


def finder_batch(rng: Generator, tables: Sequence[TrainingPicture], count: int) -> tuple[Array, Array]:
    views = [_finder_view(rng, tables[index]) for index in rng.integers(len(tables), size=count)]
    return as_input("finder", np.stack([view for view, _ in views])), np.stack([target for _, target in views])
