"""Crops for the face network: drawn dice and cubes on drawn tables, things that are neither, and photographed dice."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice_and_cube import highest
from vision.geometry import Array, as_corners, resample, scaling, transform, turning
from vision.networks import FACE_PX, FACE_SPAN, LEAN_UNIT, OFFSET_UNIT, WHOLE_DIE, ZOOM_UNIT, Face, as_input
from vision.straight import Straightener
from vision.synthetic.artwork import Artwork, stamp
from vision.synthetic.camera import PinholeCamera, at_height, circle, rectangle
from vision.synthetic.canvas import Canvas
from vision.synthetic.dice import (
    BlockStyle,
    DrawnBlock,
    any_cube_style,
    die_style,
    draw_block,
    frosted_style,
    pebble_style,
    shade_block,
    tinted_style,
)
from vision.synthetic.fittings import hinge, metal_colour, screw
from vision.synthetic.materials import (
    Light,
    any_colour,
    colour_unlike,
    dark_colour,
    noise,
    pale_colour,
    pick,
    surface,
    vivid_colour,
    wood_colour,
)
from vision.synthetic.ornament import Sheet
from vision.training.crops import degraded
from vision.training.tables import MASK_STEP, SIZE, TrainingPicture

STORED_PX = 88
STORED_SPAN = FACE_SPAN * 2.2
"""Stored crops are wider than the network's, to leave room for shifting and zooming."""
SIDE_MM = 16.0
STEP = STORED_PX / STORED_SPAN / SIDE_MM
"""Pixels a millimetre in a stored crop."""
APART_PX = 22
"""How far a crop of a drawn table must be from every die and the cube, to show neither."""
HALVES = ((0.38, 0.12, 0.12, 0.38), (0.12, 0.38, 0.38, 0.12))
"""The middle of each half, where ornament is, as a blend of the field's corners."""
LIKE_ITS_GROUND = 0.2
"""The share of cubes that lie on their own colour. Half as many dice do."""
PEBBLES = 0.3
"""The share of plainly coloured dice that are well rounded."""
OFF_IN_SIZE = 0.2
"""The share of crops that are made for a side up to twice too large or small, as when a die is taken for the cube."""
RINGED = 0.1
"""The share of pieces with a dark ring all round, as a lamp close overhead or a sharpened picture leaves."""
STEEP = 0.45
"""The slant from which the camera is taken to look from the foot of the picture."""


@dataclass(frozen=True)
class Crop:
    picture: Array
    label: int
    lean: Array | None = None
    """Of a drawn die or cube: from the middle of its top to where that of its bottom would show, in sides."""
    sides: float = 0.0
    """At a steep slant, how far below the top the middle of the side faces is, in pixels."""


def _around(picture: Array, x: float, y: float, side: float) -> Array:
    step = side * STORED_SPAN / STORED_PX
    corner = (STORED_PX - 1) / 2 * step
    return resample(picture, scaling(step, step, x - corner, y - corner), (STORED_PX, STORED_PX))


def draw_faces(rng: Generator, table: TrainingPicture, art: Artwork) -> Iterator[Crop]:
    """Draws training faces on crops of the table: five of nothing or of ornament, twelve dice and nine cubes."""
    picture = table.picture
    pieces = np.vstack([table.dice, table.cubes, [(0, 0, 0)]])[:, :2]

    def background() -> Array:
        while True:
            spot = table.corners.T @ rng.dirichlet([0.6] * 4) + rng.normal(0, 35, 2)
            if rng.random() < 0.35:
                spot = table.corners.T @ pick(rng, HALVES) + rng.normal(0, 25, 2)
            elif len(table.checkers) and rng.random() < 0.2:
                spot = pick(rng, table.checkers.tolist()) + rng.normal(0, 8, 2)
            if np.linalg.norm(pieces - spot, axis=1).min() > APART_PX:
                return _around(picture, spot[0], spot[1], rng.uniform(9, 28))

    ornaments = (_ornament(rng, background(), art) for _ in range(2))
    for ground in (background(), _metalwork(rng, background()), _screwed(rng, background()), *ornaments):
        yield Crop(ground, Face.NOTHING)
    for index in range(4):
        body = pick(rng, [pale_colour, pale_colour, vivid_colour, any_colour, dark_colour])(rng)
        style = (pebble_style if rng.random() < PEBBLES else die_style)(rng, body)
        style = style if index else pick(rng, [tinted_style, tinted_style, frosted_style])(rng)
        yield from (_die(rng, background(), style) for _ in range(3))
    for _ in range(3):
        yield from _cubes(rng, [background() for _ in range(3)], art.fonts)


def _cubes(rng: Generator, grounds: list[Array], fonts: Sequence[str]) -> Iterator[Crop]:
    """One cube, with another face up on each ground."""
    logo = rng.random() < 0.3
    cube = any_cube_style(rng, pick(rng, [pale_colour, pale_colour, any_colour, dark_colour])(rng), fonts, logo=logo)
    for face, ground in zip(rng.permutation(6).tolist(), grounds, strict=False):
        block = DrawnBlock(cube, SIDE_MM, rng.normal(), rng.normal(), 0, face, rng.uniform(0, 7))
        slant = pick(rng, [0, _slant(rng), _slant(rng), _slant(rng)])
        _blend_in(rng, ground, cube, LIKE_ITS_GROUND)
        label = Face.LOGO if logo and face == 5 else Face.NUMBER + face
        yield _crop_of(rng, ground, [block], slant, label)


def _blend_in(rng: Generator, ground: Array, style: BlockStyle, chance: float) -> None:
    """May give the ground nearly the piece's own colour, as where a white die lies on a white checker."""
    if rng.random() < chance:
        colour, share = np.median(style.faces[0], axis=(0, 1)) * rng.uniform(0.75, 1), rng.uniform(0, 0.3)
        ground[:] = colour * (1 - share) + ground * share


def _metalwork(rng: Generator, ground: Array) -> Array:
    """A hinge or a latch on a strip of wood, whole or in part."""
    sheet, width = Sheet(ground, STEP), SIDE_MM * rng.uniform(0.9, 2.4)
    x, y = rng.normal(0, width * 0.2, 2)
    sheet.fill(rectangle(x - width * 0.6, -50, x + width * 0.6, 50), any_colour(rng))
    real = rng.uniform((18, 20), (42, 55))
    stamp(sheet, hinge(rng, metal_colour(rng), *real), x, y, width * max(real) / real[0])
    return ground


def _screwed(rng: Generator, ground: Array) -> Array:
    """A screw in the table's ground, in a strip of wood or in a plate."""
    sheet, (x, y) = Sheet(ground, STEP), rng.normal(0, 1.5, 2)
    if rng.random() < 0.7:
        left, top, right, bottom = rng.uniform(0.45, (1.2, 3, 1.2, 3)) * SIDE_MM
        sheet.fill(rectangle(-left, -top, right, bottom), pick(rng, [wood_colour, dark_colour, metal_colour])(rng))
    screw(rng, sheet, x, y, SIDE_MM * rng.uniform(0.2, 0.6))
    return _weathered(rng, ground)


def _ornament(rng: Generator, ground: Array, art: Artwork) -> Array:
    """A drawing, a rosette or a doodle of about a die's size, on the table's ground or a plain one."""
    ground = pick(rng, [ground, surface(rng, ground.shape[:2], any_colour(rng), pick(rng, ["cloth", "wood"]), STEP)])
    sheet, (x, y), size = Sheet(ground, STEP), rng.normal(0, 2, 2), SIDE_MM * rng.uniform(0.9, 2.6)
    kind, ink = rng.random(), colour_unlike(rng, [np.mean(ground, axis=(0, 1))], 150)
    if kind < 0.7:
        stamp(sheet, art.drawing(rng, pick(rng, [None, ink, ink])), x, y, size, rng.uniform(0, 7))
    elif kind < 0.85:
        sheet.rosette(rng, x, y, size / 2, [ink, any_colour(rng)])
    else:
        for across, down in circle(x, y, size / 4, int(rng.integers(3, 8))):
            sheet.stroke(circle(across, down, size * rng.uniform(0.12, 0.18)), ink, size / 18)
    return _weathered(rng, ground)


def _weathered(rng: Generator, ground: Array) -> Array:
    cell = rng.uniform(1.5, 8)
    return cv2.convertScaleAbs(
        ground * (1 + noise(rng, ground.shape[:2], cell, cell)[..., None] * rng.uniform(0, 0.12))
    )


def _slant(rng: Generator) -> float:
    return float(rng.uniform(0, STEEP) if rng.random() < 0.62 else rng.uniform(STEEP, 1.05))


def _die(rng: Generator, ground: Array, style: BlockStyle) -> Crop:
    """Flat or cocked, and often against a wall, a checker or the other die."""
    cocked = rng.random() < 0.2
    tilt, slant = (rng.uniform(0.33, 0.75), rng.uniform(0, STEEP)) if cocked else (0.0, _slant(rng))
    # The camera is over the field, so a wall is more often beyond the die than before it.
    angle = pick(rng, [rng.uniform(0, 7), rng.normal(np.pi, 0.8)])
    block = DrawnBlock(style, SIDE_MM, rng.normal(), rng.normal(), 0, int(rng.integers(6)), angle, tilt)
    _blend_in(rng, ground, style, LIKE_ITS_GROUND / 2)
    blocks, leaning = [block], rng.random() < (0.85 if cocked else 0.3 if slant < STEEP else 0)
    if not leaning and rng.random() < 0.25:
        apart = rng.uniform(1.03, 1.6)
        x, y = (turning(angle) @ [apart, rng.uniform(-0.8, 0.8), 0])[:2] * SIDE_MM
        turned = angle + rng.uniform(-2, 2) * (apart - 1)
        blocks.append(DrawnBlock(style, SIDE_MM, block.x + x, block.y + y, 0, int(rng.integers(6)), turned))
    return _crop_of(rng, ground, blocks, slant, block.face, leaning=leaning)


def _crop_of(
    rng: Generator, ground: Array, blocks: list[DrawnBlock], slant: float, label: int, *, leaning: bool = False
) -> Crop:
    """Straightened and centred on the first one's top, as the reader crops it."""
    camera, light, top = PinholeCamera.aimed(700, slant, 0, 0), Light.random(rng), blocks[0].top
    flat = scaling(STEP, STEP, *((STORED_PX - 1) / 2 - top[:2] * STEP)) @ np.linalg.inv(camera.plane(top[2]))
    camera, canvas = camera.warped(flat, (STORED_PX, STORED_PX)), Canvas.over(ground)
    for each in blocks:
        shade_block(canvas, camera, light, each)
    if slant < STEEP and rng.random() < RINGED:
        outline = circle(top[0], top[1], SIDE_MM * rng.uniform(0.58, 0.75))
        canvas.shade(camera.project(at_height(outline, SIDE_MM / 2)), rng.uniform(0.5, 1), rng.uniform(0.5, 2))
    if leaning:
        _draw_support(rng, canvas, camera, blocks[0])
    for each in sorted(blocks, key=lambda each: -float(np.linalg.norm(each.centre - camera.position))):
        draw_block(canvas, camera, light, each, 0)
    lean = (camera.project(2 * blocks[0].centre - top) - camera.project(top)) / (SIDE_MM * STEP)
    return Crop(canvas.picture, label, lean, (0.5 + np.tan(slant) / 2) * SIDE_MM * STEP if slant > STEEP else 0.0)


def _draw_support(rng: Generator, canvas: Canvas, camera: PinholeCamera, block: DrawnBlock) -> None:
    """A wall or a checker under the raised edge of a cocked die, or close to a flat one."""
    gap = SIDE_MM * (rng.uniform(0.25, 0.7) if block.tilt else rng.uniform(0.55, 1))
    radius, colour = SIDE_MM * rng.uniform(1, 1.5), any_colour(rng)
    outline = pick(rng, [rectangle(-60, gap, 60, gap + rng.uniform(12, 40)), circle(0, gap + radius, radius)])
    turn = block.angle + (0 if block.tilt else rng.normal(0, 0.3))
    outline, height = transform(scaling(1, 1, block.x, block.y) @ turning(turn), outline), rng.uniform(7, 18)
    sides = np.vstack([at_height(outline, 0), at_height(outline, height)])
    canvas.fill(camera.project(sides), colour * rng.uniform(0.5, 1))
    canvas.fill(camera.project(at_height(outline, height)), colour)


def mistaken_faces(rng: Generator, table: TrainingPicture, maps_of: Callable[[Array], Array]) -> Iterator[Crop]:
    """What a board network takes for a die or the cube on a drawn table, and is neither. Cups may hold dice."""
    picture = table.picture
    straight = Straightener(as_corners(table.corners), SIZE)
    pieces = np.vstack([table.dice, table.cubes])[:, :2]
    for x, y in transform(straight.to_picture, highest(maps_of(straight.view(picture)))[:, :2]):
        in_cup = cv2.getRectSubPix(table.masks, (3, 3), (x / MASK_STEP, y / MASK_STEP))[..., 1].any()
        if not in_cup and np.linalg.norm(pieces - (x, y), axis=1).min(initial=np.inf) > APART_PX:
            yield Crop(_around(picture, x, y, rng.uniform(9, 22)), Face.NOTHING)


def photographed_faces(folder: Path) -> Iterator[Crop]:
    """From each labels.json under the folder: {"picture.jpg": [{"box": [left, top, right, bottom], "value": 5}]}."""
    for labels in sorted(folder.glob("**/labels.json")):
        for name, dice in json.loads(labels.read_text()).items():
            picture = np.asarray(cv2.imread(str(labels.parent / name)))
            for die in dice:
                left, top, right, bottom = die["box"]
                if die["value"]:
                    # A box holds the whole die, turned and with its sides showing.
                    side = np.sqrt((right - left) * (bottom - top)) / WHOLE_DIE
                    yield Crop(_around(picture, (left + right) / 2, (top + bottom) / 2, side), die["value"] - 1)


def face_batch(rng: Generator, crops: Sequence[Crop], count: int) -> tuple[Array, Array]:
    """Each target is a label, whether the rest is known, and what is due for `Face.RIGHT` to `Face.LEAN_DOWN`."""
    pictures, targets = [], []
    for index in rng.integers(len(crops), size=count):
        crop = crops[index]
        boxed = crop.lean is None and crop.label < Face.NUMBER
        wider = rng.uniform(-0.7, 0.7) if not boxed and rng.random() < OFF_IN_SIZE else rng.normal(0, 0.15)
        step = STORED_PX / STORED_SPAN * FACE_SPAN / FACE_PX * np.exp(wider)
        stretch = np.exp(rng.normal(0, 0.08 if crop.sides else 0.05))
        middle = (STORED_PX - 1) / 2 + rng.normal(0, 1.5 if boxed or rng.random() < 0.65 else 5.5, 2)
        if crop.sides and rng.random() < 0.4:
            middle = (STORED_PX - 1) / 2 + rng.normal(0, 3, 2) + (0, crop.sides * rng.uniform(0.3, 1.05))
        upright = rng.random() < (0.9 if crop.sides else 0.5 * boxed)
        placed = (
            scaling(step * stretch, step / stretch, *middle)
            @ turning(rng.normal(0, 0.4) if upright else rng.uniform(0, 7))
            @ scaling(1, 1, *[(1 - FACE_PX) / 2] * 2)
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(
            crop.picture, placed[:2], (FACE_PX, FACE_PX), flags=flags, borderMode=cv2.BORDER_REFLECT
        )
        if rng.random() < 0.45:
            fewest = 25 if Face.NUMBER <= crop.label < Face.NOTHING else 18  # A cube is larger.
            across = round(rng.uniform(fewest, 36) * np.exp(wider))
            # At a steep slant the picture holds fewer rows of the board than columns.
            down = round(across * rng.uniform(0.7, 1)) if crop.sides else across
            small = cv2.resize(picture, (across, down), interpolation=cv2.INTER_AREA)
            jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
            picture = cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (FACE_PX, FACE_PX))
        pictures.append(degraded(rng, picture, 0.9))
        offset = transform(np.linalg.inv(placed), [(STORED_PX - 1) / 2] * 2) - (FACE_PX - 1) / 2
        lean = np.zeros(2) if crop.lean is None else np.linalg.solve(placed[:2, :2], crop.lean) * step
        place = *offset / FACE_PX / OFFSET_UNIT, -wider / ZOOM_UNIT
        targets.append((crop.label, crop.lean is not None, *place, *lean / LEAN_UNIT))
    return as_input("face", np.stack(pictures)), np.array(targets, np.float32)
