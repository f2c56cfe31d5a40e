"""A board's metalwork, which is the size of a die or the cube and often has dark dots on it."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, scaling, transform, turning
from vision.synthetic.artwork import stamp
from vision.synthetic.camera import circle, rectangle
from vision.synthetic.canvas import as_sprite
from vision.synthetic.materials import hsv, noise, pick, wood_colour
from vision.synthetic.ornament import Sheet

UNIT = 2.0
"""Pixels a millimetre."""


def metal_colour(rng: Generator) -> Array:
    """Brass, steel or something tarnished."""
    brass = hsv(rng.uniform(0.09, 0.15), rng.uniform(0.15, 0.7), rng.uniform(0.55, 1))
    return pick(rng, [brass, brass, hsv(0.6, rng.uniform(0, 0.1), rng.uniform(0.5, 1)), brass * 0.45])


def hinge(rng: Generator, metal: Array, width: float, length: float) -> Array:
    """A sprite of two leaves with screws, and knuckles along the pin, which runs down it."""
    shape = round(length * UNIT) + 4, round(width * UNIT) + 4
    plate, outline = Sheet(np.zeros((*shape, 3), np.uint8), UNIT), Sheet(np.zeros(shape, np.uint8), UNIT)
    x, y, pin = width / 2, length / 2, rng.uniform(1.2, 3.5)
    rounded = np.sign(circle(0, 0, 1)) * np.abs(circle(0, 0, 1)) ** rng.uniform(0.2, 0.9) * (x, y)
    butterfly = np.array([(-x, -y), (0, -y * 0.7), (x, -y), (x * 0.8, 0), (x, y), (0, y * 0.7), (-x, y), (-x * 0.8, 0)])
    outline.fill(pick(rng, [rectangle(-x, -y, x, y)] * 3 + [rounded, butterfly]), [255])
    screws, radius, head = int(pick(rng, [1, 2, 2, 2, 3, 3])), rng.uniform(1.3, 3.4), rng.uniform(0.1, 0.7)
    slotted, reach = rng.random() < 0.5, rng.uniform(0.5, 0.72)
    for side in (-1, 1):
        plate.fill(rectangle(0, -y - 2, side * (x + 2), y + 2), metal * rng.uniform(0.75, 1.15))
        for along in np.linspace(-reach, reach, screws) * y if screws > 1 else (0,):
            plate.fill(circle(side * (x + pin) / 2, along, radius, 10), metal * head)
            if slotted:
                dx, dy = rng.normal(0, radius * 0.2, 2)
                plate.fill(
                    circle(side * (x + pin) / 2 + dx, along + dy, radius * 0.55, 6), metal * rng.uniform(0.7, 1.4)
                )
    plate.fill(rectangle(-pin, -y, pin, y), metal * rng.uniform(0.15, 0.7))
    joints = np.linspace(-y, y, int(rng.integers(2, 7)))
    for start, end in pairwise(joints):
        plate.fill(rectangle(-pin * 0.5, start + 0.6, pin * 0.4, end - 0.6), metal * rng.uniform(0.5, 1.5))
    cell = rng.uniform(4, 20)
    mirrored = 1 + np.tanh(2 * noise(rng, shape, cell, cell * rng.uniform(1, 2))) * rng.random() ** 1.5 * 0.65
    return as_sprite(cv2.GaussianBlur(plate.picture, (0, 0), 0.6) * mirrored[..., None], outline.picture / 255)


def screw(rng: Generator, sheet: Sheet, x: float, y: float, radius: float) -> None:
    """A screw's head with a slot, a cross, a star or a socket, perhaps sunk or on a washer."""
    metal, turn = metal_colour(rng) * rng.uniform(0.5, 1), turning(rng.uniform(0, 7))
    for reach in (rng.uniform(1.05, 1.5), rng.uniform(1.05, 1.25))[: rng.integers(3)]:
        sheet.fill(circle(x + rng.normal(0, 0.3), y, radius * reach), metal * rng.uniform(0.1, 1.1))
    sheet.fill(circle(x, y, radius), metal)
    arms = int(pick(rng, [2, 4, 4, 6, 6]))
    star = circle(0, 0, radius * rng.uniform(0.4, 0.95 if arms < 6 else 0.7), 2 * arms)
    star[1::2] *= rng.uniform(0.15, 0.45) if arms < 6 else rng.uniform(0.5, 0.9)
    recess = transform(scaling(1, 1, x, y) @ turn, star)
    sheet.fill(recess + rng.normal(0, radius * 0.06, 2), np.minimum(metal * rng.uniform(1, 1.5), 255))
    sheet.fill(recess, pick(rng, [metal, wood_colour(rng)]) * rng.uniform(0.1, 0.75))
    if rng.random() < 0.5:
        x, y = rng.normal((x, y), radius * 0.08)
        sheet.fill(circle(x, y, radius * rng.uniform(0.1, 0.25)), metal)


def fit_hinges(rng: Generator, top: Sheet, bar: float, depth: float) -> None:
    """Hinges on the bar of a frame's top, and sometimes a magnet, a hole or a catch."""
    metal, at = metal_colour(rng), depth * rng.uniform(0.2, 0.42)
    width = max(14, min(bar * rng.uniform(0.6, 1.05), 50))
    length = float(np.clip(width * rng.uniform(0.7, 1.7), 18, 70))
    for y in (-at, at, 0)[: pick(rng, [2, 2, 2, 3])]:
        stamp(top, hinge(rng, metal, width, length), 0, y, max(width, length))
    for y in rng.uniform(-0.5, 0.5, pick(rng, [0, 0, 1, 2])) * depth:
        radius = rng.uniform(4, 12)
        top.fill(circle(0, y, radius), metal * rng.uniform(0.2, 1))
        top.fill(circle(rng.normal(), y, radius * rng.uniform(0.3, 0.8)), metal * rng.uniform(0.05, 0.5))


def fit_latches(rng: Generator, table: Sheet, right: float, depth: float) -> None:
    """Latches, and perhaps a handle, that stick out from the board's ends at plus and minus `right`."""
    metal, (width, length) = metal_colour(rng), rng.uniform((10, 16), (30, 42))
    places = pick(rng, [np.zeros(1), np.array([-1, 1]) * depth * rng.uniform(0.2, 0.35)])
    for side in (-1, 1):
        for y in places:
            stamp(table, hinge(rng, metal, width, length), side * (right + width * 0.4), y, max(width, length))
    if rng.random() < 0.4:
        side, grip = pick(rng, [-1, 1]), circle(0, 0, 1) * rng.uniform((30, 50), (55, 90))
        table.stroke(grip + np.array([side * right, 0]), metal * rng.uniform(0.1, 1), rng.uniform(7, 18))
