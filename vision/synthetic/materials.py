"""Random colours, surfaces and light."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array

T = TypeVar("T")


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32) * 255


def wood_colour(rng: Generator) -> Array:
    value = rng.uniform(0.2, 0.95)
    return hsv(0.03 + 0.07 * value + rng.normal(0, 0.012), rng.uniform(0.35, 0.85), value)


def pale_colour(rng: Generator) -> Array:
    return hsv(pick(rng, [0.12, 0.1, rng.random()]), rng.uniform(0, 0.55) ** 2 + 0.02, rng.uniform(0.72, 1))


def dark_colour(rng: Generator) -> Array:
    return hsv(pick(rng, [0.03, rng.random()]), rng.uniform(0, 0.9) ** 2, rng.uniform(0.04, 0.25))


def vivid_colour(rng: Generator) -> Array:
    hue = pick(rng, [0, 0, 0.36, 0.6, 0.1, rng.random()]) + rng.normal(0, 0.025)
    return hsv(hue, rng.uniform(0.55, 1), rng.uniform(0.3, 1))


def any_colour(rng: Generator) -> Array:
    if rng.random() < 0.15:
        return hsv(rng.random(), rng.random() ** 2, rng.uniform(0.1, 1))
    return pick(rng, [wood_colour, pale_colour, dark_colour, vivid_colour])(rng)


def apart(first: Array, second: Array) -> float:
    return float(np.linalg.norm(first - second))


def colour_unlike(rng: Generator, others: Sequence[Array], distance: float) -> Array:
    """A colour at least that far from the others, or the best of a few tries."""
    tries = []
    for _ in range(30):
        colour = any_colour(rng)
        tries.append((min(apart(colour, other) for other in others), colour))
        if tries[-1][0] >= distance:
            break
    return max(tries, key=lambda attempt: attempt[0])[1]


def noise(rng: Generator, shape: tuple[int, int], cell_x: float, cell_y: float) -> Array:
    """Smooth noise of about unit spread, with features of that many pixels."""
    coarse = rng.standard_normal((int(shape[0] / cell_y) + 2, int(shape[1] / cell_x) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def grain(rng: Generator, shape: tuple[int, int], kind: str, unit: float) -> Array:
    """How a surface's brightness varies about zero. `unit` is the pixels in a millimetre."""
    fine = max(1.0, unit * rng.uniform(0.7, 2.5))
    if kind == "wood":
        across, along = unit * rng.uniform(12, 60), unit * rng.uniform(120, 500)
        flip = rng.random() < 0.3
        rows = shape[::-1] if flip else shape
        figure = noise(rng, rows, across, along)
        rings = np.sin(figure * rng.uniform(2, 14)) * rng.uniform(0, 0.7) + figure * rng.uniform(0, 0.9)
        streaks = rings + noise(rng, rows, fine, fine * rng.uniform(8, 60)) * rng.uniform(0.2, 0.8)
        return np.ascontiguousarray(streaks.T if flip else streaks) * np.float32(rng.uniform(0.03, 0.17))
    if kind == "marble":
        size = unit * rng.uniform(8, 40)
        swirl = noise(rng, shape, size, size * rng.uniform(1, 4)) + 0.2 * noise(rng, shape, size / 4, size / 4)
        return np.asarray(np.sin(swirl * rng.uniform(1, 5)) * rng.uniform(0.06, 0.4), np.float32)
    if kind == "veined":
        swirl = noise(rng, shape, unit * 25, unit * 25) * rng.uniform(0.3, 2)
        bands = np.sin(np.arange(shape[1]) / unit * rng.uniform(0.25, 0.9) + swirl + rng.uniform(0, 7))
        return np.asarray((0.3 - np.maximum(bands, 0) ** rng.uniform(1, 4)) * rng.uniform(0.25, 0.75), np.float32)
    if kind == "cork":
        blot = unit * rng.uniform(3, 25)
        return np.asarray(
            noise(rng, shape, fine, fine) * rng.uniform(0.03, 0.15)
            + noise(rng, shape, blot, blot) * rng.uniform(0, 0.12),
            np.float32,
        )
    return noise(rng, shape, fine, fine) * np.float32(rng.uniform(0, 0.035))


def surface(rng: Generator, shape: tuple[int, int], colour: Array, kind: str, unit: float) -> Array:
    """A picture of wood, marble, veined resin, cork or cloth."""
    variation = grain(rng, shape, kind, unit)
    tint = (colour + 18) * rng.uniform(0.8, 1.2, 3)
    coloured = cv2.transform(variation[..., None], np.column_stack([tint, colour]).astype(np.float32))
    return cv2.convertScaleAbs(np.maximum(coloured, 0))


@dataclass(frozen=True)
class Light:
    direction: Array
    """A unit vector towards the lamp."""
    ambient: float
    shadow: float
    """The share of light that a shadow takes away."""
    softness: float
    """The width of a shadow's edge in millimetres."""

    @staticmethod
    def random(rng: Generator, lowest: float = 1.1) -> Light:
        """A lamp at most `lowest` radians from overhead."""
        slant, around = rng.uniform(0.1, lowest), rng.uniform(0, 2 * np.pi)
        direction = np.array([np.sin(slant) * np.cos(around), np.sin(slant) * np.sin(around), np.cos(slant)])
        return Light(direction, rng.uniform(0.35, 0.85), rng.uniform(0.05, 0.6), rng.uniform(0.8, 5))

    def brightness(self, normals: Array) -> Array:
        """1 for a surface that faces up."""
        lit = np.maximum(normals @ self.direction.astype(np.float32), 0) / max(self.direction[2], 0.6)
        return np.asarray(self.ambient + (1 - self.ambient) * lit, np.float32)

    def glint(self, normals: Array, sharpness: float) -> Array:
        """The highlight seen from above, from 0 to 1."""
        half = self.direction + np.array([0, 0, 1])
        return np.asarray(np.maximum(normals @ (half / np.linalg.norm(half)), 0) ** sharpness, np.float32)

    def cast(self, height: float) -> Array:
        """How far from its foot the top of something casts its shadow."""
        return np.asarray(-self.direction[:2] / self.direction[2] * height)


def normals_of(heights: Array) -> Array:
    """The normals of a surface whose heights are in pixels."""
    down, right = np.gradient(heights.astype(np.float32))
    normals = np.dstack([-right, -down, np.ones_like(right)])
    return np.asarray(normals / np.sqrt(right * right + down * down + 1)[..., None])
