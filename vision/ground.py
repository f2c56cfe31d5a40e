"""The bare board, completed from its like points. It tells the board network what has come, and shows the light."""

from typing import NamedTuple

import numpy as np

from vision.geometry import Array, colours_at, resizing, transform
from vision.lattice import Lattice
from vision.networks import BARE_SHRINK, as_small_as_bare

ALONG, ACROSS = 64, 12
"""The samples of one point, from its base to the middle of the field and from side to side."""
FEWEST_ALIKE = 2
"""Points of a kind that must show a spot bare before it is known for the others."""
BESIDE = (0.62, 0.75, 0.9, 1.1)
"""The radii, in diameters, of the rings on which the board beside a checker is sampled."""
CHECKERS_REACH = 0.58
"""How far a checker reaches from its middle, in diameters, with its side and the shadow at its foot."""
STRAY_LEVEL = 0.06
"""A sample that misses the fitted light by this share of white has half its say."""
PLAIN_LIGHT = 0.6
"""How firmly the light is taken to be as elsewhere before any has been seen, counted in samples."""

TO_BARE = resizing(1 / BARE_SHRINK, 1 / BARE_SHRINK)
"""The homography from view pixels to those of the bare board."""

_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Ground(NamedTuple):
    """Pictures of the straightened board without its pieces, at the size that the board network takes."""

    bare: Array
    """Each spot as it was last seen bare, or else as `alike` has it. `BARE_SHRINK` describes its fourth channel."""
    alike: Array
    """Each spot as it is on most points of its colour, and so without local glare or shade. A fourth channel is 1
    where that is known."""


class Light(NamedTuple):
    """The light at each spot: its levels are `gain` times those of the same thing elsewhere, and `veil` more."""

    gain: Array
    veil: Array


def complete(picture: Array, seen: Array, lattice: Lattice, trust: float = 1.0) -> Ground:
    """From the part of the bare board that has been seen. `trust` is what the network is told of the rest."""
    own = np.dstack([picture, seen]).astype(np.float32)
    axes = lattice.axes((np.arange(2 * ALONG) + 0.5) / (2 * ALONG))
    aside = ((np.arange(ACROSS) + 0.5) / ACROSS - 0.5)[:, None] * (lattice.pitch, 0)
    strips = colours_at(own, transform(TO_BARE, axes[:, :, None] + aside))
    # Turned half round, the lower row lies on the upper one, colour for colour.
    points = np.concatenate([strips[:, :ALONG], strips[::-1, : ALONG - 1 : -1, ::-1]]).reshape(12, 2, ALONG, ACROSS, 4)
    bare = points[..., 3:] > 0.99
    ordered, many = np.sort(np.where(bare, points[..., :3], np.inf), axis=0), bare.sum(axis=0, keepdims=True)
    usual = np.minimum(np.take_along_axis(ordered, many // 2, axis=0)[0], 255)
    kinds = np.concatenate([usual, many[0] >= FEWEST_ALIKE], axis=-1).astype(np.float32)
    columns = np.concatenate([kinds, kinds[::-1, ::-1, ::-1]], axis=1)
    alike = _spread(np.hstack([*columns] * 6), lattice, transform(np.linalg.inv(TO_BARE), _pixels(seen.shape)))
    here = np.where(seen[..., None], own, alike)
    here[..., 3] = (here[..., 3] > 0.99) * np.where(seen, 255, 255 * trust)
    return Ground(here.round().astype(np.uint8), alike)


def _pixels(shape: tuple[int, ...]) -> Array:
    return np.indices(shape)[::-1].transpose(1, 2, 0)


def _spread(strips: Array, lattice: Lattice, spots: Array) -> Array:
    """The twelve columns, which lie side by side in `strips`, at those view pixels. Elsewhere nothing is known."""
    xs, ys = spots[..., 0], spots[..., 1]
    top, bottom = (np.interp(xs[0], *row.T) for row in lattice.bases)
    down = (ys - top) / (bottom - top)
    axes, sides = lattice.axes(down[:, down.shape[1] // 2])[..., 0], np.array([-0.5, 0.5, -0.5, 0.5])
    walls, ends = [0, 6, 6, 12], [0, 5, 6, 11]
    columns = np.insert(np.arange(12.0), walls, ends + sides * 0.9)
    known = np.insert(axes, walls, axes[ends] + sides[:, None] * (lattice.pitch - 1), axis=0).T
    across = np.array([np.interp(*row, columns, left=-9, right=-9) for row in zip(xs, known, strict=True)])
    across[(xs > known[:, 7:8]) & (xs < known[:, 8:9])] = -9
    return colours_at(strips, np.dstack([(across + 0.5) * ACROSS, down * 2 * ALONG]) - 0.5)


def light_at(ground: Ground, view: Array, spots: Array, taken: int, diameter: float) -> Light:
    """The light beside each spot, against that on like points. The first `taken` spots are likely to hold checkers."""
    soft = as_small_as_bare(view)
    rings = spots[:, None] + (np.array(BESIDE)[:, None, None] * diameter * _CIRCLE).reshape(-1, 2)
    now, alike = (colours_at(each, transform(TO_BARE, rings)).astype(np.float32) for each in (soft, ground.alike))
    flat = (rings @ (1, 1j)).astype(np.complex64)
    under = np.abs(flat[..., None] - (spots[:taken] @ (1, 1j)).astype(np.complex64)) < CHECKERS_REACH * diameter
    return _light(now, alike, ~under.any(axis=2))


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
