"""The bare board as a witness: whether something has come to a spot, and in what light that spot lies."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, colours_at, resizing, transform
from vision.lattice import Lattice

ALONG, ACROSS = 64, 12
"""The samples of one point, from its base to the middle of the field and from side to side."""
FEWEST_ALIKE = 2
"""Points of a kind that must show a spot bare before it is known for the others."""
WITHIN, BESIDE = (0.08, 0.2, 0.3, 0.4, 0.48), (0.62, 0.75, 0.9, 1.1)
"""The radii, in diameters, of the rings on which a spot is sampled, and of those on the board beside it."""
CHECKERS_REACH = 0.58
"""How far a checker reaches from its middle, in diameters, with its side and the shadow at its foot."""
ENOUGH = 0.3
"""The share of a spot that must be known."""
EVEN_PATTERN = 0.4
"""The share of the detail that has changed on a spot which is as likely bare as not."""
STRAY_LEVEL = 0.06
"""A sample that misses the fitted light by this share of white has half its say."""
PLAIN_LIGHT = 0.6
"""How firmly the light is taken to be as elsewhere before any has been seen, counted in samples."""

_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Ground(NamedTuple):
    """Pictures of the straightened board without its pieces, at any one scale. A fourth channel is 1 where known."""

    here: Array
    """Each spot as it was last seen bare, or else as `alike` has it."""
    alike: Array
    """Each spot as it is on most points of its colour, and so without local glare or shade."""
    seen: Array
    """1 where `here` is the spot's own picture."""
    to_pixels: Array
    """The homography from view pixels to those of these pictures."""


class Light(NamedTuple):
    """The light at each spot: its levels are `gain` times those of the same thing elsewhere, and `veil` more."""

    gain: Array
    veil: Array


def complete(picture: Array, seen: Array, lattice: Lattice, shrink: int) -> Ground:
    """From the part of the bare board that has been seen, in a picture so many times smaller than the view."""
    to_pixels, own = resizing(1 / shrink, 1 / shrink), np.dstack([picture, seen]).astype(np.float32)
    axes = lattice.axes((np.arange(2 * ALONG) + 0.5) / (2 * ALONG))
    aside = ((np.arange(ACROSS) + 0.5) / ACROSS - 0.5)[:, None] * (lattice.pitch, 0)
    strips = colours_at(own, transform(to_pixels, axes[:, :, None] + aside))
    # Turned half round, the lower row lies on the upper one, colour for colour.
    points = np.concatenate([strips[:, :ALONG], strips[::-1, : ALONG - 1 : -1, ::-1]]).reshape(12, 2, ALONG, ACROSS, 4)
    bare = points[..., 3:] > 0.99
    ordered, many = np.sort(np.where(bare, points[..., :3], np.inf), axis=0), bare.sum(axis=0, keepdims=True)
    usual = np.minimum(np.take_along_axis(ordered, many // 2, axis=0)[0], 255)
    kinds = np.concatenate([usual, many[0] >= FEWEST_ALIKE], axis=-1).astype(np.float32)
    columns = np.concatenate([kinds, kinds[::-1, ::-1, ::-1]], axis=1)
    alike = _spread(np.hstack([*columns] * 6), lattice, transform(np.linalg.inv(to_pixels), _pixels(seen.shape)))
    return Ground(np.where(seen[..., None], own, alike), alike, own[..., 3], to_pixels)


def _pixels(shape: tuple[int, ...]) -> Array:
    return np.indices(shape)[::-1].transpose(1, 2, 0)


def _spread(strips: Array, lattice: Lattice, spots: Array) -> Array:
    """The twelve columns, which lie side by side in `strips`, at those view pixels. Elsewhere nothing is known."""
    xs, ys = spots[..., 0], spots[..., 1]
    top, bottom = (np.interp(xs[0], *row.T) for row in lattice.bases)
    down, across = (ys - top) / (bottom - top), np.empty_like(xs)
    sides = np.array([-0.5, 0.5])
    for row, axes in enumerate(lattice.axes(down[:, down.shape[1] // 2])[..., 0].T):
        known = np.insert(axes, [0, 6, 6, 12], axes[[0, 5, 6, 11]] + np.tile(sides, 2) * (lattice.pitch - 1))
        columns = np.insert(np.arange(12.0), [0, 6, 6, 12], np.array([0, 5, 6, 11]) + np.tile(sides, 2) * 0.9)
        across[row] = np.interp(xs[row], known, columns, left=-9, right=-9)
        across[row, (xs[row] > known[7]) & (xs[row] < known[8])] = -9
    return colours_at(strips, np.dstack([(across + 0.5) * ACROSS, down * 2 * ALONG]) - 0.5)


class Testimony(NamedTuple):
    """What the bare board says of each spot where a checker may lie."""

    light: Light
    """The light at each spot, measured against the like spots of other points."""
    unlike: Array
    """The logarithms of how unlike the bare board each spot is in its levels and in its pattern, or 0 where unknown."""


def testify(ground: Ground, view: Array, spots: Array, taken: int, diameter: float) -> Testimony:
    """The spots are in order, plainest first, and the first `taken` of them are likely to hold checkers."""
    soft = cv2.resize(view, ground.seen.shape[::-1], interpolation=cv2.INTER_AREA)
    rings = spots[:, None] + (np.array(WITHIN + BESIDE)[:, None, None] * diameter * _CIRCLE).reshape(-1, 2)
    pixels, inner = transform(ground.to_pixels, rings), len(WITHIN) * len(_CIRCLE)
    now, here, alike = (colours_at(each, pixels).astype(np.float32) for each in (soft, ground.here, ground.alike))
    flat = (rings @ (1, 1j)).astype(np.complex64)
    under = np.abs(flat[..., None] - (spots[:taken] @ (1, 1j)).astype(np.complex64)) < CHECKERS_REACH * diameter
    free = ~under[:, inner:].any(axis=2)
    usual, then = (_light(now[:, inner:], each[:, inner:], free) for each in (alike, here))
    # What a plainer neighbour covers says nothing of this spot.
    usable = (here[:, :inner, 3] > 0.99) & ~(under[:, :inner] & np.tri(len(spots), taken, -1, bool)[:, None]).any(
        axis=2
    )
    own = usable & (colours_at(ground.seen, pixels[:, :inner])[..., 0] > 0.99)
    usable = np.where(own.mean(axis=1, keepdims=True) > ENOUGH, own, usable)
    expected = here[:, :inner, :3] * then.gain[:, None, None] + then.veil[:, None, None]
    unlike = _unlike(now[:, :inner], expected, usable, sum(cv2.mean(soft)) / 3)
    return Testimony(usual, unlike * (usable.mean(axis=1, keepdims=True) > ENOUGH))


def _unlike(now: Array, then: Array, usable: Array, brightness: float) -> Array:
    """The levels go by the quarter of the spot that has changed least, as a die or a shadow may lie on the rest.

    They can only speak for a checker: a black one on a black point leaves most of them as they were.
    """
    many, weights = np.maximum(usable.sum(axis=1), 1), usable[..., None]
    apart = np.sort(np.where(usable, np.abs(now - then).max(axis=2), 255), axis=1)[np.arange(len(now)), many // 4]
    these, those = ((each - ((each * weights).sum(axis=1) / many[:, None])[:, None]) * weights for each in (now, then))
    pattern = ((these - those) ** 2).sum(axis=(1, 2)) / ((these**2 + those**2).sum(axis=(1, 2)) + 1)
    levels = np.maximum((apart + 2) / (5 + 0.1 * brightness), 1)
    return np.asarray(np.log([levels, (pattern + 0.02) / EVEN_PATTERN]).T)


def _light(now: Array, bare: Array, free: Array) -> Light:
    """Goes by samples of the board beside each spot. Those that fit no light, such as a die's, have little say."""
    usable = np.repeat(free & (bare[..., 3] > 0.99), 3, axis=1)
    then = bare[..., :3].reshape(usable.shape) / 255
    # Shade takes a share of each level, and glare adds a share of what it lacks to white.
    terms, change = np.stack([then, 1 - then], axis=2), now.reshape(usable.shape) / 255 - then
    weights: Array = usable
    for _ in range(4):
        weighted = (terms * weights[..., None]).swapaxes(1, 2)
        fit = np.linalg.solve(
            weighted @ terms + PLAIN_LIGHT * np.eye(2, dtype=np.float32), weighted @ change[..., None]
        )
        weights = usable / (1 + ((change - (terms @ fit)[..., 0]) / STRAY_LEVEL) ** 2)
    brighter, veil = fit[..., 0].T
    return Light(np.clip(1 + brighter - veil, 0.25, 2), 255 * veil)
