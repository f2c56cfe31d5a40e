"""Draws random tables and labels them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Frame
from vision.geometry import OUTSIDE_GREY, Array, as_corners, scaling, turning
from vision.observation import BAR_PLACE
from vision.synthetic.artwork import Artwork, paint_pattern
from vision.synthetic.belongings import draw_card
from vision.synthetic.board import field_edge, outer_edge, paint_board
from vision.synthetic.camera import PinholeCamera, at_height, rectangle
from vision.synthetic.canvas import CUP, FIRST_PIECE, HAND, SCENERY, Canvas
from vision.synthetic.dice import DrawnBlock, any_cube_style, die_style, draw_block, shade_block
from vision.synthetic.hands import draw_cup, draw_hand
from vision.synthetic.lens import Lens
from vision.synthetic.materials import Light, any_colour, dark_colour, noise, pale_colour, pick, wood_colour
from vision.synthetic.onlookers import draw_flat_thing, draw_head, draw_sleeve
from vision.synthetic.ornament import Sheet
from vision.synthetic.scene import Checker, Dimensions, Hand, Scene, SceneCube, SceneDie
from vision.synthetic.sets import Set, random_set
from vision.synthetic.stage import Piece, SceneRenderer, paint_table
from vision.training.remembering import Remembered, earlier_scene, remember

SIZE = (704, 544)
MASK_STEP = 4
"""Pixels of the picture to one of its masks."""
FLAT = 0.15
"""The share of sets with featureless checkers, in light that leaves hardly a shadow."""
LIKE_THEIR_POINTS = 0.4
"""The share of ordinary sets whose checkers have the points' colours, as black on black. Half have such a frame."""
PASSING_LIGHT = 0.3
"""The share of looks at a table with patches of glare or shade that another look lacks."""
RAGGED, SPOTTED, WIDE_LENS, BANNER = 0.25, 0.25, 0.12, 0.08
"""The shares of tables with loose rows, with patches of glare or shade, through a wide lens, and with a hidden edge."""


@dataclass(frozen=True)
class TrainingPicture:
    """A drawn picture and where things are in it."""

    jpeg: Array
    cover: Array
    """A PNG whose channels mask people, cups and the like, and the ridges of checkers on edge."""
    corners: Array
    aspect: float
    checkers: Array
    bases: Array
    dice: Array
    """Rows of x, y and side as a share of the field's width."""
    cubes: Array
    remembered: Remembered

    @property
    def picture(self) -> Array:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))

    @cached_property
    def kept_picture(self) -> Array:
        """The picture, decoded once."""
        return self.picture

    @cached_property
    def masks(self) -> Array:
        return np.asarray(cv2.imdecode(self.cover, cv2.IMREAD_COLOR))


def _hard_set(rng: Generator, art: Artwork) -> Set:
    """Often with faint points, with pieces that have the colour of the ground, and with a large cube."""
    look = replace(random_set(rng), art=art)
    if rng.random() < 0.08:
        look = replace(look, points=(look.field * rng.uniform(0.7, 0.88), look.points[rng.integers(2)]))
    if rng.random() < 0.12:
        look = replace(look, points=(look.light * rng.uniform(0.9, 1), look.dark * rng.uniform(0.85, 1.2)))
    if rng.random() < 0.2:
        look = replace(look, cube=np.minimum(look.field * rng.uniform(0.95, 1.2), 255))
    first = pick(rng, [look.dice[0], look.dice[0], look.field, look.points[0]])
    second = pick(rng, [look.dice[1], look.dice[1], look.points[1], dark_colour(rng)])
    if rng.random() < 0.12:
        # Wood on wood, as in an inlaid box.
        light, dark = sorted((wood_colour(rng), wood_colour(rng)), key=np.sum, reverse=True)
        points = wood_colour(rng), wood_colour(rng)
        look = replace(look, material="wood", field=wood_colour(rng), points=points, light=light, dark=dark)
    size = replace(look.dimensions, cube=pick(rng, [look.dimensions.cube] * 3 + [rng.uniform(40, 54)]))
    flat = bool(rng.random() < FLAT)
    size = replace(size, thickness=size.thickness * rng.uniform(0.15, 0.9)) if flat else size
    return replace(look, dice=(first, second), dimensions=size, flat=flat)


def _checkers(rng: Generator, size: Dimensions) -> list[Checker]:
    checkers, density, untidy = [], pick(rng, [0.0, 0.3, 0.45, 0.45, 0.6, 0.6, 0.8]), rng.uniform(0.3, 3)
    row, leaning = pick(rng, [5, 5, 7]), rng.random()
    for column in range(12):
        room = int(size.depth / size.checker - 0.5)
        for place in rng.permutation([column, column + 12]):
            count = (
                pick(rng, [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 9]) if rng.random() < density else 0
            )
            light, length = rng.random() < leaning, max(1, min(row, room))
            room -= min(count, length)
            gap, drift = abs(rng.normal(0, untidy)), rng.normal(0, untidy * 0.3)
            for index in range(min(count, 2 * length - 1)):
                slot = size.slot(place, index, light=light, row=length)
                gap += abs(rng.normal(0, untidy * 0.5)) if slot.level == 0 else 0
                x = slot.x + rng.normal(0, untidy * 0.6) + drift * index
                x = np.sign(x) * np.clip(abs(x), (size.bar + size.checker) / 2 + 0.1, (size.width - size.checker) / 2)
                checkers.append(replace(slot, x=x, y=slot.y - np.sign(slot.y) * gap * (1 - slot.level / 2)))
    checkers = ragged(rng, size, checkers) if rng.random() < RAGGED else checkers
    for light in (True, False):
        shift = rng.uniform(-0.4 if light else -0.9, 3) * size.checker * (1 if light else -1)
        for index in range(pick(rng, [0, 1, 1, 1, 2, 3])):
            slot = size.slot(BAR_PLACE, index, light=light)
            checkers.append(replace(slot, x=rng.normal(0, 2), y=slot.y + shift))
        if rng.random() < (0.7 if size.tray else 0.3):
            checkers += _borne_off(rng, size, light=light)
    return checkers


def ragged(rng: Generator, size: Dimensions, checkers: list[Checker]) -> list[Checker]:
    """The same rows with gaps, and off their axes. One that is piled, or reaches the middle, stays as it is."""
    axes, rows = np.array([size.column_x(column) for column in range(12)]), defaultdict(list)
    for checker in checkers:
        rows[np.abs(axes - checker.x).argmin(), checker.y > 0].append(checker)
    moved, looseness = [], rng.uniform(0.1, 0.6) * size.checker
    for row in rows.values():
        room = 0.0 if any(each.level for each in row) else min(abs(each.y) for each in row) - size.checker / 2
        gaps = np.cumsum(rng.exponential(looseness, len(row)) * (rng.random(len(row)) < 0.6))
        for each, gap in zip(sorted(row, key=lambda each: -abs(each.y)), np.clip(gaps, 0, max(room, 0)), strict=True):
            x = abs(each.x) + rng.normal(0, looseness / 5) * (room > 0)
            x = np.clip(x, (size.bar + size.checker) / 2 + 0.1, (size.width - size.checker) / 2)
            moved.append(replace(each, x=np.sign(each.x) * x, y=each.y - np.sign(each.y) * gap))
    return moved


def _borne_off(rng: Generator, size: Dimensions, *, light: bool) -> list[Checker]:
    """Borne-off checkers: on edge or flat in a tray, or flat on the table beside a board that has none."""
    x = pick(rng, [-1, 1]) * (size.tray_x + (0 if size.tray else size.checker * rng.uniform(0.55, 1)))
    on_edge = bool(size.tray) and rng.random() < 0.75
    step = size.thickness if on_edge else size.checker * rng.uniform(1, 1.15)
    count = min(int(pick(rng, [rng.integers(1, 4), rng.integers(1, 16)])), int(size.depth / 2 / step))
    start, untidy = pick(rng, [0, 0, rng.uniform(0, size.depth / 2 - count * step)]), rng.uniform(0, 2)
    depths = (size.depth / 2 - start - (np.arange(count) + 0.5) * step) * (-1 if light else 1)
    return [Checker(x + rng.normal(0, untidy), y, light, on_edge=on_edge) for y in depths]


def with_dice(rng: Generator, size: Dimensions, checkers: list[Checker]) -> Scene:
    dice = list[SceneDie]()
    x = y = 0.0
    for _ in range(pick(rng, [2, 4, 6, 8, 12])):
        beside, apart = rng.uniform(0, 7), rng.uniform(1.05, 1.6) * size.die
        x, y = (
            (x + apart * np.cos(beside), y + apart * np.sin(beside))
            if dice and rng.random() < 0.3
            else (pick(rng, [-1, 1]) * (size.width + size.bar) / 4 + rng.normal(0, 45), rng.normal(0, 35))
            if rng.random() < 0.35  # Where most dice land, and most ornament is.
            else (rng.uniform(-0.48, 0.48) * size.width, rng.uniform(-0.47, 0.47) * size.depth)
        )
        if checkers and rng.random() < 0.06:
            under = pick(rng, checkers)
            x, y = rng.normal((under.x, under.y), size.checker / 10)
        nearest = min((np.hypot(x - checker.x, y - checker.y) for checker in checkers), default=np.inf)
        if nearest > size.checker / 2 + size.die * 0.4 or nearest < size.checker * 0.3:
            tilt = rng.uniform(0.3, 0.7) if rng.random() < 0.1 else 0.0
            level = int(nearest < size.checker / 2)
            dice.append(SceneDie(x, y, int(rng.integers(1, 7)), int(rng.integers(2)), rng.uniform(0, 7), tilt, level))
    x = pick(rng, [0, size.tray_x, -size.tray_x, *rng.uniform(-0.55, 0.55, 2) * size.width]) * rng.uniform(0.98, 1.08)
    angle = pick(rng, [rng.uniform(0, 7), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)])
    cube = SceneCube(x, rng.uniform(-0.48, 0.48) * size.depth, 2 ** int(rng.integers(1, 7)), angle)
    free = all(np.hypot(cube.x - other.x, cube.y - other.y) > size.cube for other in (*checkers, *dice))  # type: ignore[attr-defined]
    return Scene(tuple(checkers), tuple(dice), cube if free else None)


def _spare_cubes(
    rng: Generator, stage: SceneRenderer, canvas: Canvas, pieces: list[Piece], art: Artwork
) -> list[Piece]:
    """Paints cubes of other makes where one is offered or kept. With one a table, a hinge would be as common."""
    size, spares = stage.size, list[Piece]()
    for _ in range(3):
        offered = pick(rng, [-1, 1]) * rng.uniform(0.12, 0.42) * size.width, rng.normal(0, 0.12) * size.depth
        kept = pick(rng, [0, -1, 1]) * (size.tray_x + rng.uniform(0, 30)), rng.uniform(-0.5, 0.5) * size.depth
        x, y = pick(rng, [offered, kept])
        if all(np.hypot(x - other.top[0], y - other.top[1]) > 1.1 * size.cube for other in (*pieces, *spares)):
            body = pick(rng, [pale_colour(rng), pale_colour(rng), any_colour(rng), dark_colour(rng)])
            style = any_cube_style(rng, body, art.fonts, logo=False)
            cube = DrawnBlock(style, size.cube, x, y, stage.floor(x, y), int(rng.integers(6)), rng.uniform(0, 7))
            spares.append(Piece(cube, cube.z, cube.top, FIRST_PIECE + len(pieces) + len(spares)))
            shade_block(canvas, stage.camera, stage.light, cube)
            draw_block(canvas, stage.camera, stage.light, cube, spares[-1].tag)
    return spares


def _cover(rng: Generator, stage: SceneRenderer, canvas: Canvas, look: Set, art: Artwork) -> None:
    size = stage.size
    if rng.random() < 0.07:
        x, y = rng.uniform(-0.45, 0.45) * size.width, pick(rng, [-1, 1]) * rng.uniform(0.25, 0.45) * size.depth
        draw_flat_thing(rng, canvas, stage.camera, stage.light, x, y)
    for _ in range(pick(rng, [0, 0, 1, 2, 3])):
        x = pick(rng, [-1, 1]) * (size.width / 2 + rng.uniform(75, 110))
        draw_card(rng, canvas, stage.camera, x, rng.uniform(-0.5, 0.5) * size.depth, size.wall)
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 2])):
        x, y = rng.uniform(-0.6, 0.6) * size.width, rng.normal(0, 110)
        if (
            draw_cup(rng, canvas, stage.camera, stage.light, x, y, pick(rng, [look.field, look.frame]))
            and rng.random() < 0.5
        ):
            style = die_style(rng, any_colour(rng) * rng.uniform(0.4, 1))
            for step in (-0.55 * size.die, 0.55 * size.die):
                inside = DrawnBlock(
                    style, size.die * 0.85, x + step, y + rng.normal(0, 3), 60, int(rng.integers(6)), step
                )
                draw_block(canvas, stage.camera, stage.light, inside, CUP)
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 1, 2])):
        x, y = rng.uniform(-0.55, 0.55, 2) * (size.width, size.depth)
        shoulder = rng.normal(0, 350), pick(rng, [-650, 650])
        hand = Hand(
            x, y, shoulder, int(rng.integers(1000, 1 << 30)), rng.random(), pick(rng, [0, 0, rng.uniform(0, 40)])
        )
        draw_hand(canvas, stage.camera, stage.light, hand, rng.uniform(0.85, 1.8))
    for draw, chance, furthest in ((draw_sleeve, 0.1, 0.8), (draw_head, 0.17, 0.4)):
        if rng.random() < chance:
            seat = turning(pick(rng, [0, np.pi]))
            tip = rng.uniform(-0.5, 0.5) * size.width, (0.47 - rng.uniform(0, furthest)) * size.depth
            draw(rng, canvas, stage.camera, stage.light, art, seat @ scaling(1, 1, *tip) @ turning(rng.normal(0, 0.3)))


def exposed(rng: Generator, picture: Array) -> Array:
    """Uneven light, glare and a watermark."""
    shape = picture.shape[:2]
    if rng.random() < 0.15:
        ink, height, angle, opacity = (
            pick(rng, [pale_colour, any_colour])(rng),
            rng.uniform(10, 26),
            rng.uniform(-1, 1),
            rng.uniform(0.15, 0.5),
        )
        for x, y in rng.uniform(-0.5, 0.5, (14, 2)) * shape[::-1]:
            Sheet(picture, 1).write(rng, x, y, height, ink, angle, opacity)
    cell = shape[1] * rng.uniform(0.3, 1)
    lighting = 1 + noise(rng, shape, cell, cell) * rng.uniform(0, 0.2)
    if rng.random() < 0.25:
        lighting *= 1 - rng.uniform(0.15, 0.5) * np.clip(noise(rng, shape, cell, cell) * rng.uniform(2, 20), 0, 1)
    lit = cv2.multiply(picture, cv2.merge([lighting.astype(np.float32)] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        glare = np.clip(noise(rng, shape, cell / 2, cell / 2) - 0.5, 0, 1.5) * rng.uniform(20, 90)
        lit = cv2.add(lit, cv2.merge([glare.astype(np.uint8)] * 3))
    return lit


def light_patches(rng: Generator, stage: SceneRenderer) -> tuple[Array, Array]:
    """The reflections of lamps and the shadows of things, on the rows: a gain for each pixel, and a white veil."""
    size, (down, across) = stage.size, np.indices(SIZE[::-1], np.float32)
    gain, veil = np.ones_like(down), np.zeros_like(down)
    for _ in range(rng.integers(1, 4)):
        spot = rng.uniform(-0.5, 0.5) * size.width, pick(rng, [-1, 1]) * rng.uniform(0.25, 0.5) * size.depth, 0
        (x, y), glares = stage.camera.project(spot), rng.random() < 0.5
        reach = size.checker * stage.camera.scale * rng.uniform(0.7, 2.2 if glares else 4, 2)
        patch = np.exp(-((((across - x) / reach[0]) ** 2 + ((down - y) / reach[1]) ** 2) ** rng.uniform(1, 3)))
        if glares:
            veil = np.maximum(veil, patch * rng.uniform(0.3, 0.8))
        else:
            gain = np.minimum(gain, 1 - patch * rng.uniform(0.3, 0.7))
    return (gain * (1 - veil))[..., None], 255 * veil[..., None]


def _banner(rng: Generator, stage: SceneRenderer, canvas: Canvas) -> None:
    """A caption over one row's bases, or the grey beyond a picture's edge. One that can hide a checker is cover."""
    size, depth = stage.size, rng.uniform(0.1, 1.6)
    top = size.depth / 2 - depth * size.checker
    outline = rectangle(-size.width, top, size.width * rng.uniform(0, 1), top + size.depth) * pick(rng, [-1, 1])
    colour = pick(rng, [np.full(3, OUTSIDE_GREY), any_colour(rng), dark_colour(rng)])
    canvas.fill(stage.camera.project(at_height(outline, 0)), colour, CUP if depth > 0.7 else SCENERY)


def _ridges(canvas: Canvas, stage: SceneRenderer, pieces: list[Piece]) -> Array:
    """The mask of where checkers on edge are highest, as far as nothing covers them."""
    ridges, size = Canvas.over(np.zeros_like(canvas.picture)), stage.size
    outline = rectangle(-1, -1, 1, 1) * (size.checker * 0.35, size.thickness / 2 - 0.4 / stage.camera.scale)
    for piece in pieces:
        if isinstance(piece.thing, Checker) and piece.thing.on_edge:
            ridges.fill(stage.camera.project(at_height(outline, 0) + piece.top), (0, 0, 0), 1)
    return np.asarray((ridges.tags > 0) & (canvas.tags != HAND) & (canvas.tags != CUP))


def random_stage(rng: Generator, art: Artwork, *, ordinary: bool) -> tuple[SceneRenderer, Set]:
    """An ordinary one has a set such as clubs use, and a camera above it. The others are made to be hard."""
    look = replace(random_set(rng, ordinary=True), art=art) if ordinary else _hard_set(rng, art)
    look = replace(look, lookalikes=True)
    if ordinary and rng.random() < LIKE_THEIR_POINTS:
        points = pick(rng, [look.points[0], look.light * rng.uniform(0.9, 1)]), look.dark * rng.uniform(0.85, 1.1)
        frame = pick(rng, [look.frame, look.dark * rng.uniform(0.7, 1.2)])
        look = replace(look, points=points, frame=frame, flat=bool(rng.random() < 0.5))
    light = Light.random(rng)
    light = replace(light, ambient=0.9, shadow=light.shadow * rng.uniform(0.1, 0.7)) if look.flat else light
    size = look.dimensions
    tilt = pick(rng, [rng.uniform(0, 0.25), rng.uniform(0, 0.5), rng.uniform(0.3, 0.9)][: 2 if ordinary else 3])
    camera = PinholeCamera.aimed(
        rng.uniform(600, 1600), tilt, pick(rng, [rng.normal(0, 0.15), rng.uniform(0, 7)]), rng.normal(0, 0.04)
    )
    camera = camera.framing(at_height(outer_edge(size), size.wall), SIZE, rng.uniform(0.75, 0.98))
    table = paint_table(rng, camera, int(rng.integers(0, 22)))
    if rng.random() < 0.2:
        paint_pattern(rng, Sheet(table, camera.scale), art, rng.uniform(25, 140))
    if rng.random() < 0.08:
        beside = camera.after_push(pick(rng, [-1, 1]) * (size.width + 330), rng.normal(0, 60), rng.normal(0, 0.1))
        paint_board(rng, table, beside, random_set(rng), light, beside.scale)
    return SceneRenderer(rng, look, camera, light, table), look


def draw_table(rng: Generator, art: Artwork, *, ordinary: bool = False) -> TrainingPicture:
    stage, look = random_stage(rng, art, ordinary=ordinary)
    size, camera = stage.size, stage.camera
    scene = with_dice(rng, size, _checkers(rng, size))
    canvas, pieces = stage.paint(scene)
    earlier = stage.paint(earlier_scene(rng, scene, with_dice(rng, size, _checkers(rng, size))))[0]
    pieces += _spare_cubes(rng, stage, canvas, pieces, art)
    _cover(rng, stage, canvas, look, art)
    if rng.random() < BANNER:
        banner = rng.integers(1 << 30)
        for each in (canvas, earlier)[: pick(rng, [1, 2, 2])]:
            _banner(np.random.default_rng(banner), stage, each)
    gain, veil = light_patches(rng, stage) if rng.random() < SPOTTED else (1, 0)
    lens = Lens(SIZE, rng.uniform(0.1, 0.5) * (rng.random() < WIDE_LENS))
    in_view = np.bincount(canvas.tags.ravel(), minlength=256) / camera.scale**2
    checkers, dice, cubes = (list[tuple[float, ...]]() for _ in range(3))
    tops = lens.moved(camera.project(np.reshape([piece.top for piece in pieces], (-1, 3))))
    for piece, (x, y) in zip(pieces, tops.tolist(), strict=True):
        if isinstance(piece.thing, DrawnBlock):
            if in_view[piece.tag] > 0.5 * piece.thing.side**2:
                (cubes if piece.thing.side == size.cube else dice).append((x, y, piece.thing.side / size.width))
        elif not piece.thing.on_edge and in_view[piece.tag] > 0.07 * size.checker**2:
            checkers.append((x, y))
    bases = np.array([(size.column_x(column), side * size.depth / 2, 0) for side in (-1, 1) for column in range(12)])
    cover = np.dstack([canvas.tags == HAND, canvas.tags == CUP, _ridges(canvas, stage, pieces)]).astype(np.uint8) * 255
    quality, exposure = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))], rng.integers(1 << 30)

    def photographed(painted: Canvas) -> Array:
        passing = light_patches(rng, stage) if rng.random() < PASSING_LIGHT / 2 else (1, 0)
        lit = ((painted.picture * gain + veil) * passing[0] + passing[1]).astype(np.uint8)
        return np.asarray(cv2.imencode(".jpg", lens.bent(exposed(np.random.default_rng(exposure), lit)), quality)[1])

    corners, bases = (lens.moved(camera.project(each)) for each in (at_height(field_edge(size), 0), bases))
    masks = cv2.resize(lens.bent(cover), None, fx=1 / MASK_STEP, fy=1 / MASK_STEP, interpolation=cv2.INTER_AREA)
    return TrainingPicture(
        photographed(canvas),
        cv2.imencode(".png", masks)[1],
        corners,
        size.width / size.depth,
        np.reshape(checkers, (-1, 2)),
        bases,
        np.reshape(dice, (-1, 3)),
        np.reshape(cubes, (-1, 3)),
        remember(rng, Frame(0.0, photographed(earlier).tobytes()).picture, as_corners(corners), bases),
    )
