"""Draws what hides a board besides hands and cups: heads, shoulders, sleeves, and things put down on the points."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, scaling, turning
from vision.synthetic.artwork import Artwork, paint_pattern
from vision.synthetic.camera import PinholeCamera, circle, rectangle
from vision.synthetic.canvas import CUP, HAND, Canvas, as_sprite
from vision.synthetic.materials import (
    Light,
    any_colour,
    dark_colour,
    hsv,
    noise,
    normals_of,
    pale_colour,
    pick,
    surface,
)
from vision.synthetic.ornament import Sheet

UNIT = 0.7
"""Pixels a millimetre in a sprite."""


def _cloth(rng: Generator, shape: tuple[int, int], art: Artwork) -> Array:
    colour = pick(rng, [any_colour, any_colour, dark_colour, pale_colour])(rng)
    cloth = Sheet(surface(rng, shape, colour, pick(rng, ["cloth", "cloth", "cork"]), UNIT), UNIT)
    if rng.random() < 0.35:
        paint_pattern(rng, cloth, art, rng.uniform(8, 45))
    folds = noise(rng, shape, rng.uniform(12, 60), rng.uniform(12, 60)) * rng.uniform(0.02, 0.2)
    return np.asarray(cloth.picture * (1 + folds[..., None]))


def _hair(rng: Generator, shape: tuple[int, int]) -> Array:
    """Combed one way, from a crown, curly or gone."""
    value = pick(rng, [rng.uniform(0.04, 0.3), rng.uniform(0.1, 0.8)])
    colour = hsv(rng.uniform(0.04, 0.12), pick(rng, [0.05, rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.6)]), value)
    kind, fine = rng.integers(5), rng.uniform(1, 3)
    if kind == 4:
        return np.asarray(surface(rng, shape, hsv(0.05, rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95)), "cloth", UNIT))
    strands: Array = (
        noise(rng, shape, fine, fine * (1.5 if kind == 3 else rng.uniform(5, 30))) + noise(rng, shape, 12, 40) / 2
    )
    if kind == 2:
        crown, flags = (rng.uniform(0.3, 0.7, 2) * shape[::-1]).tolist(), cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS
        strands = cv2.warpPolar(strands.T.copy(), (shape[1], shape[0]), crown, max(shape), flags)
    return np.asarray((colour + 6) * (1 + strands[..., None] * rng.uniform(0.05, 0.4)))


def _shaded(rng: Generator, colours: Array, mask: Array, light: Light) -> Array:
    """The colours shaded as a rounded thing with a soft edge."""
    heights = np.sqrt(cv2.distanceTransform(mask // 200, cv2.DIST_L2, 3)) * rng.uniform(0, 9)
    shading = light.brightness(normals_of(cv2.blur(heights, (5, 5))))
    return as_sprite(colours * shading[..., None], cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.4, 3)) / 255)


def _put(
    canvas: Canvas, camera: PinholeCamera, light: Light, sprite: Array, placed: Array, height: float, tag: int
) -> None:
    """Draws a sprite with its shadow. `placed` takes millimetres from the sprite's middle to the table."""
    placed = placed @ np.linalg.inv(Sheet(sprite, UNIT).to_pixels)
    softened = cv2.blur(sprite[..., 3], (round(height / 6) + 1,) * 2) / 255
    shadow = as_sprite(np.zeros_like(sprite[..., :3]), softened * light.shadow * 0.8)
    canvas.paste(shadow, camera.plane(0) @ scaling(1, 1, *light.cast(height)) @ placed, None)
    canvas.paste(sprite, camera.plane(height) @ placed, tag)


def draw_head(rng: Generator, canvas: Canvas, camera: PinholeCamera, light: Light, art: Artwork, placed: Array) -> None:
    """Leaning in from the +y of `placed`, whose origin is the top of the head. Near the lens it looks large."""
    width = pick(rng, [rng.uniform(130, 220), rng.uniform(170, 330)])
    length = width * rng.uniform(1.1, 1.5)
    if rng.random() < 0.6:
        shoulders = Sheet(np.zeros((round(320 * UNIT), round(620 * UNIT)), np.uint8), UNIT)
        shoulders.fill(circle(0, 0, 1) * (rng.uniform(200, 290), 140), [255])
        sprite = _shaded(rng, _cloth(rng, shoulders.picture.shape, art), shoulders.picture, light)
        _put(canvas, camera, light, sprite, placed @ scaling(1, 1, 0, length * rng.uniform(0.6, 0.9) + 110), 50, HAND)
    shape = round((length + 50) * UNIT), round((width + 50) * UNIT)
    head, ragged = Sheet(np.zeros(shape, np.uint8), UNIT), 1 + rng.normal(0, rng.random() ** 2 * 0.035, (60, 1))
    head.fill(circle(0, 0, 0.5, 60) * (width, length) * ragged, [255])
    sprite = _shaded(rng, _cloth(rng, shape, art) if rng.random() < 0.2 else _hair(rng, shape), head.picture, light)
    _put(canvas, camera, light, sprite, placed @ scaling(1, 1, 0, length / 2), 60, HAND)


def draw_sleeve(
    rng: Generator, canvas: Canvas, camera: PinholeCamera, light: Light, art: Artwork, placed: Array
) -> None:
    """An elbow, a scarf or an arm whose hand is out of sight, from the origin of `placed` towards its +y."""
    shape, width = (round(760 * UNIT), round(320 * UNIT)), rng.uniform(80, 190)
    sleeve = Sheet(np.zeros(shape, np.uint8), UNIT)
    bends = np.column_stack([rng.normal(0, 18, 5), np.linspace(width / 2 - 360, 380, 5)])
    sleeve.stroke(bends, [255], width, closed=False)
    sprite = _shaded(rng, _cloth(rng, shape, art), sleeve.picture, light)
    _put(canvas, camera, light, sprite, placed @ scaling(1, 1, 0, 360), 45, HAND)


def draw_flat_thing(rng: Generator, canvas: Canvas, camera: PinholeCamera, light: Light, x: float, y: float) -> None:
    """A score sheet, a card or a phone, left on the points."""
    width, length = rng.uniform(75, 190), rng.uniform(110, 230)
    shape = round(length * UNIT), round(width * UNIT)
    colour = pick(rng, [pale_colour, pale_colour, dark_colour, any_colour])(rng)
    thing, ink = Sheet(surface(rng, shape, colour, "cloth", UNIT), UNIT), pick(rng, [dark_colour, any_colour])(rng)
    if rng.random() < 0.3:
        thing.fill(rectangle(4 - width / 2, 8 - length / 2, width / 2 - 4, length / 2 - 8), any_colour(rng))
    for row in np.linspace(-0.35, 0.35, int(rng.integers(0, 7))) * length:
        thing.write(rng, rng.normal(0, 8), row, rng.uniform(6, 18), ink)
    placed = scaling(1, 1, x, y) @ turning(rng.uniform(0, 7))
    _put(canvas, camera, light, as_sprite(thing.picture, np.ones(shape)), placed, rng.uniform(8, 16), CUP)
