"""Backgammon sets: their measurements and colours."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.synthetic.artwork import Artwork
from vision.synthetic.materials import (
    any_colour,
    apart,
    colour_unlike,
    dark_colour,
    pale_colour,
    pick,
    vivid_colour,
    wood_colour,
)
from vision.synthetic.scene import Dimensions

LUMA = np.array([0.114, 0.587, 0.299])


@dataclass(frozen=True)
class Set:
    dimensions: Dimensions
    material: str
    """The field's material: wood, cloth, cork or marble."""
    field: Array
    frame: Array
    points: tuple[Array, Array]
    light: Array
    dark: Array
    dice: tuple[Array, Array]
    cube: Array
    plain: bool = False
    """Leaves out inlay, logos and odd shapes."""
    flat: bool = False
    """The checkers are featureless discs."""
    art: Artwork | None = None
    """The paintings, metalwork and unusual dice that the set may have. Only training's sets have any."""
    lookalikes: bool = False
    """True if the set may have discs or rings where checkers lie."""


def classic_set() -> Set:
    def rgb(code: int) -> Array:
        return np.array([code & 255, code >> 8 & 255, code >> 16], np.float32)

    return Set(
        Dimensions(),
        "cloth",
        rgb(0x2C6450),
        rgb(0x6B4226),
        (rgb(0xD9C79E), rgb(0xA8402F)),
        rgb(0xF3EEE0),
        rgb(0x2B2624),
        (rgb(0xF5F2EA), rgb(0xB5232B)),
        rgb(0xEFE6CF),
        plain=True,
    )


def random_dimensions(rng: Generator, *, ordinary: bool) -> Dimensions:
    """An ordinary set has a bar, trays and room for five in a row with a gap between the rows."""
    pitch = 46.0
    checker = pitch * (rng.uniform(0.86, 0.98) if ordinary or rng.random() < 0.7 else rng.uniform(0.62, 0.9))
    flat = not ordinary and rng.random() < 0.1
    deep = not ordinary and rng.random() < 0.3
    widest_bar = 125 if deep else 70  # A folding box has two thick walls there.
    return Dimensions(
        pitch=pitch,
        depth=checker * (rng.uniform(11.4, 12.8) if ordinary else rng.uniform(10.4, 14.5) * (pitch / checker) ** 0.6),
        bar=rng.uniform(34, 50)
        if ordinary
        else pick(rng, [0.0, rng.uniform(0, 20)])
        if flat
        else rng.uniform(16, widest_bar),
        inset=0.0 if ordinary or flat or rng.random() < 0.7 else rng.uniform(0, 14),
        rail=rng.uniform(9, 26),
        tray=rng.uniform(46, 60) if ordinary or (rng.random() < 0.6 and not flat) else 0.0,
        wall=0.0 if flat else rng.uniform(22, 48) if deep else rng.uniform(10, 22),
        checker=checker,
        thickness=checker * (rng.uniform(0.2, 0.26) if ordinary else rng.uniform(0.14, 0.4)),
        die=rng.uniform(15, 18) if ordinary else pick(rng, [rng.uniform(11, 18), rng.uniform(14, 28)]),
        cube=rng.uniform(26, 34) if ordinary else rng.uniform(22, 42),
    )


def random_set(rng: Generator, *, ordinary: bool = False) -> Set:
    """Unless it is ordinary, its checkers often have the colour of what they lie on."""
    material = pick(rng, ["cloth", "cloth", "cloth", "wood", "wood", "wood", "cork", "marble"][: 7 if ordinary else 8])
    wooden = material == "wood" and rng.random() < 0.85
    field = wood_colour(rng) if wooden else any_colour(rng)
    first = wood_colour(rng) if wooden and rng.random() < 0.4 else colour_unlike(rng, [field], 60)
    second = first if rng.random() < 0.1 else colour_unlike(rng, [field, first], 50)
    while True:
        near = [] if ordinary else [first, second, first, second, field]
        pale = pick(rng, [pale_colour(rng) for _ in range(5)] + [any_colour(rng), vivid_colour(rng), *near])
        deep = pick(rng, [dark_colour(rng) for _ in range(3)] + [wood_colour(rng), vivid_colour(rng), *near])
        if apart(pale, deep) > 70 and (not ordinary or (pale - deep) @ LUMA > 70):
            break
    light, dark = sorted((pale, deep), key=lambda colour: -float(colour @ LUMA))
    dice = pick(rng, [pale_colour, pale_colour, any_colour])(rng)
    return Set(
        random_dimensions(rng, ordinary=ordinary),
        material,
        field,
        pick(rng, [wood_colour(rng), wood_colour(rng), dark_colour(rng), any_colour(rng), field * 0.85]),
        (first, second),
        light,
        dark,
        (dice, colour_unlike(rng, [dice], 120)),
        pick(rng, [pale_colour, pale_colour, dark_colour, any_colour])(rng),
    )
