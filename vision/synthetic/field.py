"""Paints a set's playing field: points of many shapes, inlay and logos."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.synthetic.artwork import Artwork, paint_pattern, paint_picture, spatter, stamp
from vision.synthetic.camera import circle, rectangle
from vision.synthetic.materials import any_colour, colour_unlike, dark_colour, grain, pale_colour, pick, surface
from vision.synthetic.ornament import Sheet
from vision.synthetic.sets import Set

PAINTED = 0.42
"""The share of training's fields that bear pictures instead of inlay."""
ROUNDELS = 0.15
"""The share of fields with lookalikes that bear discs or rings where checkers lie."""


def paint_field(rng: Generator, look: Set, unit: float) -> Sheet:
    size = look.dimensions
    shape = round(size.depth * unit) + 4, round(size.width * unit) + 4
    sheet = Sheet(surface(rng, shape, look.field, look.material, unit), unit)
    inks = [*look.points, colour_unlike(rng, [look.field], 60), dark_colour(rng), pale_colour(rng)]
    length = size.depth * (0.42 if look.plain else rng.uniform(0.3, 0.47))
    painted = look.art if look.art and rng.random() < PAINTED else None
    if not (look.plain or painted):
        _decorate(rng, sheet, look, inks, size.depth / 2 - length)
    outlines = _paint_points(rng, sheet, look, inks, length)
    if look.art and rng.random() < (0.45 if painted else 0.1):
        _pattern_points(rng, sheet, look.art, outlines, look.points)
    if look.lookalikes:
        _paint_roundels(rng.spawn(1)[0], sheet, look, inks)
    if painted:
        _paint_halves(rng, sheet, painted, look)
    if not look.plain and rng.random() < 0.5:
        wear = 1 + grain(rng, shape, pick(rng, [look.material, "cork"]), unit) * 0.7
        sheet.picture[:] = cv2.multiply(sheet.picture, cv2.merge([wear] * 3), dtype=cv2.CV_8U)
    return sheet


def _outline(rng: Generator, shape: str, half: float, length: float) -> Array:
    """A point with its base on the origin and its tip towards +y."""
    arc = np.linspace(0, np.pi, 12)
    tip = pick(rng, [0.0, 0.0, rng.uniform(0, 2)])
    ends = [(-tip, length), (tip, length)]
    if shape == "teardrop":
        return np.vstack([np.column_stack([half * np.cos(arc), half * (1 - np.sin(arc))]), ends])
    if shape == "scalloped":
        return np.vstack([np.column_stack([half * np.cos(arc), half * rng.uniform(0.4, 1.3) * np.sin(arc)]), ends])
    if shape == "kite":
        waist = length * rng.uniform(0.08, 0.25)
        return np.array([(half, waist), (0, 0), (-half, waist), *ends])
    if shape == "curved":
        along = np.linspace(0, 1, 14)
        side = np.column_stack([half * (1 - along) ** rng.uniform(0.6, 2.6) + tip, along * length])
        return np.vstack([side, side[::-1] * (-1, 1)])
    return np.array([(half, 0), (-half, 0), *ends])


def _paint_points(rng: Generator, sheet: Sheet, look: Set, inks: list[Array], length: float) -> list[Array]:
    """Gives their outlines."""
    size, outlines = look.dimensions, []

    def sometimes(chance: float) -> bool:
        return not look.plain and rng.random() < chance

    shape = pick(rng, ["teardrop", "teardrop", "scalloped", "kite", "curved"]) if sometimes(0.45) else "triangle"
    half = size.pitch / 2 * (rng.uniform(0.65, 0.95) if sometimes(0.3) else 0.98)
    outline = _outline(rng, shape, half, length)
    hollow = (True, sometimes(0.3)) if sometimes(0.2) else (False, False)
    edged, split, cored, dotted, barbed, cupped, spotted = map(sometimes, (0.25, 0.08, 0.15, 0.2, 0.1, 0.15, 0.07))
    edge, core, cup, line = pick(rng, inks), pick(rng, inks), pick(rng, inks), rng.uniform(0.6, 4)
    dot, core_size, cup_at = rng.uniform(2, 7), rng.uniform(0.35, 0.8), pick(rng, [0, 0, half])
    cup_filled, start = sometimes(0.5), rng.uniform(0, 10) if size.inset else 0
    tiled, stitched, tile = sometimes(0.1), sometimes(0.1), rng.uniform(3, 7)
    tiles = [pick(rng, [*inks, any_colour(rng)]) for _ in range(3)]
    for place in range(24):
        side = -1 if place < 12 else 1
        flip, base = np.array([1, -side]), np.array([size.column_x(place % 12), side * (size.depth / 2 - start)])
        outlines.append(outline * flip + base)
        parity = (place + place // 12) % 2
        colour = look.points[parity] * (rng.uniform(0.88, 1.1) if look.material == "wood" else 1)
        if hollow[parity]:
            sheet.stroke(outline * flip + base, look.points[1], line)
        else:
            sheet.fill(outline * flip + base, colour)
        if split:
            sheet.fill(np.array([(0, 0), (half, 0), (0, length)]) * flip + base, core)
        if cored:
            sheet.fill(outline * core_size * flip + base, core)
        if edged:
            sheet.stroke(outline * flip + base, edge, line / 2)
        for along in np.arange(0, length * 0.8, tile) if tiled or stitched else ():
            for x in np.array([-1, 1]) * max(half * (1 - along / length) - tile * 0.6, 0):
                spot = rectangle(-1, -1, 1, 1) * ((tile / 2, tile / 2) if tiled else (0.3, tile / 4)) + (x, along)
                sheet.fill(spot * flip + base, tiles[round(along / tile) % 3] if tiled else edge)
        if dotted:
            sheet.fill(circle(0, length, dot, 10) * flip + base, look.points[1])
        for barb in range(3 if barbed else 0):
            chevron = np.array([(-2 * dot, -12), (0, 0), (2 * dot, -12)]) + np.array([0, length - 12 * barb + 10])
            sheet.stroke(chevron * flip + base, colour, line, closed=False)
        for spot in range(4 if spotted else 0):
            sheet.fill(circle(half * (spot % 2), length * (spot + 1) / 5, dot * 0.7, 8) * flip + base, edge)
        if cupped and cup_filled:
            sheet.fill(circle(0, cup_at * 0.5, half * 0.95) * (1, 0.7) * flip + base, cup)
        elif cupped:
            sheet.stroke(circle(0, cup_at, half)[: 15 if cup_at else 24] * flip + base, cup, line, closed=False)
    return outlines


def _paint_roundels(rng: Generator, sheet: Sheet, look: Set, inks: list[Array]) -> None:
    """Discs or rings of a checker's size and often its colour: at the base of every point of a kind, or of a few."""
    if rng.random() > ROUNDELS:
        return
    size, parity = look.dimensions, rng.integers(2)
    of_a_kind = [place for place in range(24) if (place + place // 12) % 2 == parity]
    places = pick(rng, [range(24), of_a_kind, rng.choice(24, rng.integers(1, 4))])
    radius, ink = size.checker / 2 * rng.uniform(0.75, 1), pick(rng, [look.light, look.dark, pick(rng, inks)])
    # Nothing could tell a filled one from a featureless checker.
    filled, rim = rng.random() < 0.7 and not look.flat, pick(rng, [0, rng.uniform(1, 4)])
    for place in places:
        disc = circle(size.column_x(place % 12), (size.depth / 2 - radius) * (-1 if place < 12 else 1), radius)
        if filled:
            sheet.fill(disc, ink * rng.uniform(0.85, 1))
        if rim or not filled:
            sheet.stroke(disc, ink * (0.7 if filled else 1), rim + 1)


def _pattern_points(
    rng: Generator, sheet: Sheet, art: Artwork, outlines: list[Array], inks: tuple[Array, Array]
) -> None:
    """Fills the points of one colour, or of both, with a pattern."""
    for parity in rng.permutation(2)[: pick(rng, [1, 1, 2])]:
        pattern = Sheet(np.full_like(sheet.picture, inks[parity]), sheet.unit)
        paint_pattern(rng, pattern, art, rng.uniform(10, 48))
        mask = Sheet(np.zeros(sheet.picture.shape[:2], np.uint8), sheet.unit)
        for place, outline in enumerate(outlines):
            if (place + place // 12) % 2 == parity:
                mask.fill(outline, [255])
        cv2.copyTo(pattern.picture, mask.picture // 128, sheet.picture)


def _paint_halves(rng: Generator, sheet: Sheet, art: Artwork, look: Set) -> None:
    """A picture in each half, and perhaps drops of paint or sprigs that stray over the points."""
    size = look.dimensions
    middle, half = (size.width + size.bar) / 4, (size.width - size.bar) / 4
    spattered, inks = rng.random() < 0.3, [pale_colour(rng), any_colour(rng)][: rng.integers(1, 3)]
    for x in (-middle, middle):
        if spattered:
            spatter(rng, sheet, np.array([x, 0]), np.array([half, size.depth / 2]) * rng.uniform(0.3, 0.8), inks)
        paint_picture(rng, sheet, art, x, half, look.field)
        for _ in range(pick(rng, [0, 0, 0, 1, 2])):
            across, down = rng.uniform(-0.8, 0.8, 2) * (half, size.depth / 2)
            sprig = art.drawing(rng, pick(rng, [None, any_colour(rng)]))
            stamp(sheet, sprig, x + across, down, rng.uniform(60, 130), rng.uniform(0, 7))


def _decorate(rng: Generator, sheet: Sheet, look: Set, inks: list[Array], room: float) -> None:
    """The same ornament in the middle of each half. `room` reaches from there to the points' tips."""
    size = look.dimensions
    seed, middle, half = rng.integers(1 << 30), (size.width + size.bar) / 4, (size.width - size.bar) / 4
    for x in (-middle, middle):
        twin = np.random.default_rng(seed)
        if twin.random() < 0.12:
            band = rectangle(x - half, -room * 0.7, x + half, room * 0.7)
            sheet.fill(band, look.field * twin.uniform(0.7, 1.25))
            sheet.stroke(band, pick(twin, inks), twin.uniform(1, 5))
        if twin.random() < 0.15:
            sheet.mosaic(
                twin,
                rectangle(x - half + 4, 4 - size.depth / 2, x + half - 4, size.depth / 2 - 4),
                twin.uniform(5, 12),
                inks,
            )
        if twin.random() < 0.15:
            for shrink in (0.9, 0.65)[: twin.integers(1, 3)]:
                panel = rectangle(-half, -room, half, room) * shrink + (x, 0)
                sheet.mosaic(twin, panel, twin.uniform(5, 14), inks)
        kind, ink = twin.integers(8), pick(twin, [*inks, look.field * 0.7])
        if kind < 2:
            sheet.rosette(twin, x, 0, twin.uniform(18, max(room * 1.1, 40)), inks)
        elif kind == 2:
            sheet.scribble(twin, x, 0, twin.uniform(20, 70), ink)
        elif kind == 3:
            if twin.random() < 0.5:
                sheet.fill(rectangle(-1, -1, 1, 1) * twin.uniform(16, (70, 30)) + (x, 0), any_colour(twin))
            sheet.write(twin, x, 0, twin.uniform(10, 35), ink, np.pi * (x < 0))
