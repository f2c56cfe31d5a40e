"""Tells the two sides' checkers apart by splitting them in two, never by a fixed threshold."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.geometry import Array
from vision.ground import Light
from vision.profile import Palette

LEAST_CONTRAST = 14.0
"""Two checkers whose descriptions are nearer than this have the same colour in different light."""
A_SIDE = 15
OVERFULL = 0.92
"""What each checker too many for one side leaves of a split's merit."""
MIXED_ROW = 0.8
"""The same for each checker that it sets against the rest of its row. Gloss can differ more than the sides do."""
SAME_COLOUR = 15.0
"""How far from its side's colour a checker's description usually stays."""
BENEFIT_OF_DOUBT = 3.0
"""A spot's colour speaks against a checker once it is this much nearer to a known piece of board than to one."""
PLAINLY_ONE_SIDE = 0.25
"""While every checker is within this share of the contrast of a side's colour, the colours need no finding."""
STRAYS = 2
"""So few things of neither colour are ornament, which must not pass for a side whose last checker has come off."""
LIGHTNESS_WEIGHT = 0.7
"""Shadows change lightness more than hue."""
USUAL_BRIGHTNESS = 115.0
SURENESS = 22.0
"""Log-odds for light from one side's colour to the other's."""
MOST_KNOWN, AGREEING = 3 * A_SIDE, 0.75
"""How many of a side's checkers are remembered, and the share of a position's that must look like their side."""
ZONES = 3
"""How many rings of a checker's top are described. The sides of some sets differ only at the rim."""

_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_RINGS = np.array([0.15, 0.35, 0.5, 0.62, 0.76, 0.82])[:, None, None] * np.column_stack(
    [np.cos(_TURNS), np.sin(_TURNS)]
)


class Known(NamedTuple):
    """Descriptions of each side's checkers in the last positions that were borne out, in whatever light they lay."""

    light: Array
    dark: Array
    board: Array
    """Those of spots that looked a little like checkers, and were none."""

    def joined_by(self, descriptions: Array, light: Array, palette: Palette | None) -> "Known":
        """`light` is each one's side. Where the palette mostly says otherwise, the sides were mistaken."""
        if palette is None or np.sum((light_odds(descriptions, palette) > 0) == light) < AGREEING * len(light):
            return self
        lights, darks = np.vstack([descriptions[light], self.light]), np.vstack([descriptions[~light], self.dark])
        return Known(lights[:MOST_KNOWN], darks[:MOST_KNOWN], self.board)

    def with_board(self, descriptions: Array) -> "Known":
        return self._replace(board=np.vstack([descriptions, self.board])[:MOST_KNOWN])


NONE_KNOWN = Known(*np.zeros((3, 0, 3 * ZONES)))


def to_lab(colours: Array) -> Array:
    """Blue, green and red from 0 to 255, of shape (rows, columns, 3)."""
    return cv2.cvtColor(np.clip(colours / 255, 0, 1).astype(np.float32), cv2.COLOR_BGR2Lab)


def describe(view: Array, spots: Array, radius: float, light: Light | None = None) -> Array:
    """Each checker's colour in each zone from middle to rim, as if the light were even and of usual strength."""
    if not len(spots):
        return np.zeros((0, 3 * ZONES))
    xs, ys = (spots[:, None, :2] + _RINGS.reshape(-1, 2) * radius).astype(np.float32).transpose(2, 0, 1).copy()
    gain = min(USUAL_BRIGHTNESS / (sum(cv2.mean(view[::8])) / 3 + 1), 6.0)
    colours: Array = cv2.remap(view, xs, ys, cv2.INTER_LINEAR).astype(np.float32)
    if light:
        colours = (colours - light.veil[:, None, None]) / light.gain[:, None, None]
    colours *= max(gain, 1.0) ** 0.8
    # On a dark board the gain would bleach every bright colour alike, so these keep their hue instead.
    colours /= np.maximum(colours.max(axis=2, keepdims=True) / 255, 1)
    lab = to_lab(colours) * (LIGHTNESS_WEIGHT, 1, 1)
    ordered = np.sort(lab.reshape(len(spots), ZONES, -1, 3).swapaxes(2, 3))  # Several times faster than np.median.
    half = ordered.shape[3] // 2
    return np.asarray((ordered[..., half - 1] + ordered[..., half]).reshape(-1, 3 * ZONES) / (2 * np.sqrt(ZONES)))


def contrast(palette: Palette) -> float:
    return float(np.linalg.norm(np.subtract(palette.light, palette.dark)))


def split(descriptions: Array, rows: Array | None = None) -> Palette | None:
    """The two colours, or None when the checkers all look alike. Those of one row should be of one colour."""
    count = len(descriptions)
    if count < 2:
        return None
    centred, sizes = descriptions - descriptions.mean(axis=0), np.arange(1, count)
    overfull = np.maximum(np.maximum(sizes, count - sizes) - A_SIDE, 0)
    rows = np.arange(count) if rows is None else rows
    in_row, cuts = rows[:, None] == np.unique(rows), []
    for direction in np.linalg.svd(centred, full_matrices=False)[2][:2]:
        order = np.argsort(centred @ direction)
        explained = (np.cumsum(centred[order], axis=0)[:-1] ** 2).sum(axis=1) / (sizes * (count - sizes))
        below = np.cumsum(in_row[order], axis=0)
        strays = np.minimum(below, below[-1] - below)[:-1].sum(axis=1)
        merit = explained * OVERFULL**overfull * MIXED_ROW**strays
        cuts.append((merit.max(), np.split(descriptions[order], [merit.argmax() + 1])))
    groups = max(cuts, key=lambda cut: cut[0])[1]
    lights, darks = sorted(groups, key=lambda group: -group[:, ::3].mean())
    light, dark = lights.mean(axis=0), darks.mean(axis=0)
    axis = light - dark
    if np.linalg.norm(axis) < LEAST_CONTRAST:
        return None
    # Glare spreads one side more than the other. Both colours shift until the gap between the sides is half way.
    gap = (np.percentile(lights @ axis, 10) + np.percentile(darks @ axis, 90)) / 2
    shift = axis * (gap - (light + dark) @ axis / 2) / (axis @ axis)
    return Palette(tuple((light + shift).tolist()), tuple((dark + shift).tolist()))


def follow(known: Palette | None, descriptions: Array, rows: Array | None = None) -> Palette | None:
    """The colours in the present light, under the names that they had. One side alone changes nothing."""
    if known:
        apart = nearest(descriptions, (known.light, known.dark))
        if apart.max(initial=0) < min(SAME_COLOUR, PLAINLY_ONE_SIDE * contrast(known)):
            return known
        strange = apart > SAME_COLOUR
        if strange.sum() <= STRAYS:
            descriptions, rows = descriptions[~strange], None if rows is None else rows[~strange]
    found = split(descriptions, rows)
    if found is None or known is None:
        return found or known
    # More checkers than one side owns must be of both colours, however alike: another set, or a dimmer lamp.
    if contrast(found) < 0.5 * contrast(known) and len(descriptions) <= A_SIDE + 2:
        return known
    if _sorts_cleanly(known, descriptions):
        alike = (light_odds(descriptions, known) > 0) == (light_odds(descriptions, found) > 0)
        if alike.any() and not alike.all():
            return known
    before, now = np.subtract(known.light, known.dark), np.subtract(found.light, found.dark)
    reversed_ = before @ now < -0.7 * np.linalg.norm(before) * np.linalg.norm(now)
    return Palette(found.dark, found.light) if reversed_ else found


def _sorts_cleanly(palette: Palette, descriptions: Array) -> bool:
    """True if nearly every checker has one of the palette's two colours, and neither side has too many."""
    apart = _distances(descriptions, (palette.light, palette.dark))
    sides = np.bincount(apart.argmin(axis=1))
    return bool(sides.max() <= A_SIDE + 1 and np.mean(apart.min(axis=1) < 0.45 * contrast(palette)) > 0.7)


def nearest(descriptions: Array, colours: ArrayLike) -> Array:
    """How far each is from the nearest of those colours."""
    return np.asarray(_distances(descriptions, colours).min(axis=1, initial=np.inf))


def _distances(descriptions: Array, colours: ArrayLike) -> Array:
    return np.asarray(np.linalg.norm(descriptions[:, None] - np.asarray(colours), axis=2))


def likeness(descriptions: Array, palette: Palette | None, known: Known = NONE_KNOWN) -> Array:
    """The log-odds that each is a checker, going by how near its colour is to either side's, or a known checker's."""
    if palette is None:
        return np.zeros(len(descriptions))
    apart = np.minimum(*_from_each_side(descriptions, palette, known))
    allowed = np.minimum(SAME_COLOUR, nearest(descriptions, known.board) + BENEFIT_OF_DOUBT)
    return np.asarray(np.clip((allowed - apart) * 0.4, -5, 3.5))


def light_odds(descriptions: Array, palette: Palette | None) -> Array:
    """The log-odds that each checker is light. With one colour on the board, its lightness is a weak guess."""
    if palette is None:
        lightness = descriptions[:, 0].sum() / max(len(descriptions), 1) * np.sqrt(ZONES) / LIGHTNESS_WEIGHT
        return np.full(len(descriptions), np.clip((lightness - 50) / 10, -2, 2))
    axis = np.subtract(palette.light, palette.dark)
    return np.asarray(np.clip(((descriptions - palette.dark) @ axis / (axis @ axis) - 0.5) * SURENESS, -11, 11))


def leaning(descriptions: Array, palette: Palette, known: Known) -> Array:
    """How light each is, from -0.5 if just like a dark checker to 0.5 for a light one. One like neither is near 0."""
    from_light, from_dark = _from_each_side(descriptions, palette, known)
    return np.asarray(from_dark / (from_light + from_dark + 1e-6) - 0.5)


def _from_each_side(descriptions: Array, palette: Palette, known: Known) -> tuple[Array, Array]:
    lights, darks = np.vstack([palette.light, known.light]), np.vstack([palette.dark, known.dark])
    return nearest(descriptions, lights), nearest(descriptions, darks)
