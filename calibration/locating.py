"""Finds the board in a picture: roughly by the finder network, then exactly by its 24 points."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.counting import LIKELY_PEAK, USUAL_DIAMETER, diameter_of
from vision.geometry import Array, as_corners, colours_at, field_to_picture, resample, scaling, transform
from vision.lattice import SLACK_PX, WIDE_SLACK_PX, Lattice, along_row, fit_lattice
from vision.networks import FIELD_PX, FINDER_PX, Board, Finder, infer
from vision.profile import Corners
from vision.straight import Straightener, board_maps, peaks

WIDE_MARGIN_PX = (60, 52)
MOST_ROUNDS = 7
SETTLED_PX = 4.0
"""Straightening and fitting take turns until no corner moves further than this."""
LEAST_SCORE = 0.25
"""A lattice that scores less than this is no board."""
GOOD_SCORE = 0.55
"""Once a lattice scores this, no other guess is tried."""
PLAIN_SCORE = 0.62
"""A lattice between given corners that scores this needs no second witness."""
ON_AXIS = 0.45
"""The share of a point's contrast with its two sides that must be the same on both."""
PLAINLY_BETTER = 0.1
"""Given corners hold against the best outline near them if they outscore it by this much."""
IN_PLACE_PX = 1.2
"""How far bases stray from one reading to the next, in view pixels."""
UNLIKE_MIDDLE = 0.25
"""How much a row must differ from the middle of the field, as a share of how much it varies along."""
ROUND_ENOUGH = 0.1
"""The share by which the networks allow a board to be stretched."""
LEAST_SHARE = 0.02
"""The least share of the finder's square that a field must fill."""


@dataclass(frozen=True)
class Located:
    straight: Straightener
    lattice: Lattice


def at_corners(picture: Array, corners: Corners) -> Located:
    """Keeps the corners, and finds the points between them.

    Seen at a slant, the field's shape depends on the lens. It is given the one that makes the checkers round.
    """
    straight = Straightener(corners, (picture.shape[1], picture.shape[0]))
    lattice, maps = _fitted(picture, straight, SLACK_PX)
    checkers = peaks(maps[Board.CHECKER], LIKELY_PEAK)
    rounder = straight.deepened(USUAL_DIAMETER * lattice.pitch / diameter_of(checkers, lattice.pitch))
    if abs(rounder.extent[1] / straight.extent[1] - 1) < ROUND_ENOUGH:
        return Located(straight, lattice)
    return Located(rounder, _fitted(picture, rounder, SLACK_PX)[0])


def _fitted(picture: Array, straight: Straightener, slack: float) -> tuple[Lattice, Array]:
    """The points, and the maps that they were fitted to."""
    view = straight.view(picture)
    maps = board_maps(view)
    return fit_lattice(view, maps, straight, slack), maps


def near(picture: Array, corners: Corners) -> Located | None:
    """The board whose corners are roughly those, the same way round."""
    for _ in range(MOST_ROUNDS):
        straight = Straightener(corners, (picture.shape[1], picture.shape[0]), WIDE_MARGIN_PX)
        lattice = _fitted(picture, straight, WIDE_SLACK_PX)[0]
        if lattice.strength.mean() < LEAST_SCORE / 3 or (fitted := _corners_of(lattice, straight)) is None:
            return None
        corners = fitted
        if _apart(straight, fitted) < SETTLED_PX:
            found = at_corners(picture, corners)
            return found if found.lattice.score >= LEAST_SCORE and _points_end(picture, corners) else None
    return None


def locate(picture: Array, like: Corners | None = None) -> Located | None:
    """The plainest board. Its top row is the upper one, or the one that lies as in `like`."""
    best = None
    for guess in _guesses(picture):
        along = np.subtract(like[1], like[0]) if like else np.array([1, -0.01])
        found = near(picture, as_corners(guess if (guess[1] - guess[0]) @ along > 0 else np.roll(guess, 2, axis=0)))
        if found and (best is None or found.lattice.score > best.lattice.score):
            best = found
        if best and best.lattice.score >= GOOD_SCORE:
            break
    return best


def in_place(picture: Array, known: Located) -> bool:
    """True if the picture has a board's points just where the known board's were.

    This is much cheaper than a search.
    """
    if picture.shape[1::-1] != known.straight.picture_size:
        return False
    drift = known.lattice.drift(board_maps(known.straight.view(picture))[Board.BASE])
    return drift is not None and drift < IN_PLACE_PX


def find_given(picture: Array, corners: Corners, rival: Located | None = None) -> Located | None:
    """The board that a person's corners mean, or None if 24 points fit neither them nor an outline near them.

    They hold on little evidence. But where they take in a tray, or a rival fit shows the board elsewhere, that counts.
    """
    given, rival = at_corners(picture, corners), rival or near(picture, corners)
    fits = [found for found in (given, rival) if found and _fits_points(picture, found)]
    if len(fits) == 2 and _apart(given.straight, fits[1].straight.corners) >= SLACK_PX:
        return given if given.lattice.score > fits[1].lattice.score + PLAINLY_BETTER else rival
    return fits[0] if fits else None


def _fits_points(picture: Array, found: Located) -> bool:
    """True if a point lies on each axis. In an outline around half the board, the network sees twice too many bases."""
    lattice = found.lattice
    if not LEAST_SCORE / 2 <= lattice.score < PLAIN_SCORE:
        return lattice.score >= PLAIN_SCORE
    levels = cv2.GaussianBlur(np.log(found.straight.view(picture).astype(np.float32) + 30), (0, 0), 1.2)
    spots = lattice.axes(np.r_[np.linspace(0.12, 0.34, 12), np.linspace(0.66, 0.88, 12)])
    left, middle, right = (colours_at(levels, np.add(spots, (side * lattice.pitch / 2, 0))) for side in (-1, 0, 1))
    ridge, slope = (
        np.abs(each).max(axis=2).reshape(24, -1).mean(axis=1) for each in (middle - (left + right) / 2, left - right)
    )
    return bool(np.median(ridge / (ridge + slope + 1e-3)) >= ON_AXIS)


def find_again(picture: Array, corners: Corners, bar: float | None, like: Corners | None = None) -> Located | None:
    """A board that may have been pushed. It is rigid, so a fit with another bar than it had is suspect.

    One that is found elsewhere has its top row as in `like`, or else as it had.
    """

    def merit(found: Located) -> float:
        return found.lattice.score - (0 if bar is None else 0.3 * min(abs(found.lattice.bar - bar), 1))

    pushed = near(picture, corners)
    if pushed and merit(pushed) >= GOOD_SCORE:
        return pushed
    unmoved = at_corners(picture, corners)
    stayed = unmoved.lattice.score >= LEAST_SCORE and _same_place(unmoved) and _points_end(picture, corners)
    fits = [pushed, locate(picture, like or corners), unmoved if stayed else None]
    return max(filter(None, fits), key=merit, default=None)


def _same_place(found: Located) -> bool:
    fitted = _corners_of(found.lattice, found.straight)
    return fitted is not None and _apart(found.straight, fitted) < 2 * SETTLED_PX


def _apart(straight: Straightener, corners: Corners) -> float:
    """How far the corners are from the straightener's own, in view pixels."""
    return float(np.abs(transform(np.linalg.inv(straight.to_picture), [straight.corners, corners]).T @ (1, -1)).max())


def _points_end(picture: Array, corners: Corners) -> bool:
    """Points stop short of the middle of the field. Stripes on a cloth, which can fit the lattice too, run on."""
    bands = resample(picture, field_to_picture(corners) @ scaling(1 / FIELD_PX, 1 / 8), (FIELD_PX, 8)).astype(float)
    middle = bands[4, FIELD_PX // 4 : -FIELD_PX // 4].T
    # A fit to stripes may be sheared, so the middle is compared with every stretch of a row.
    unlike = np.abs(np.lib.stride_tricks.sliding_window_view(bands[1], middle.shape[1], axis=0) - middle).mean(
        axis=(1, 2)
    )
    return bool(unlike.min() > UNLIKE_MIDDLE * np.abs(bands[1] - bands[1].mean(axis=0)).mean())


def _corners_of(lattice: Lattice, straight: Straightener) -> Corners | None:
    xs = along_row(lattice.bar) * (11 + lattice.bar)
    model = np.array([(x, 10.0 * row) for row in (0, 1) for x in xs])
    matrix, _ = cv2.findHomography(model, lattice.bases.reshape(-1, 2))
    if matrix is None:
        return None
    corners = transform(straight.to_picture @ matrix, [(-0.5, 0), (xs[-1] + 0.5, 0), (xs[-1] + 0.5, 10), (-0.5, 10)])
    return (
        as_corners(corners) if np.isfinite(corners).all() and cv2.isContourConvex(corners.astype(np.float32)) else None
    )


def _guesses(picture: Array) -> Iterator[Array]:
    """Quadrilaterals that may be the field, clockwise from along a row, likeliest first."""
    height, width = picture.shape[:2]
    for fill in (0.85, 1.0, 0.65):
        shrink = FINDER_PX * fill / max(width, height)
        across, down = max(1, round(width * shrink)), max(1, round(height * shrink))
        left, top = (FINDER_PX - across) // 2, (FINDER_PX - down) // 2
        square = np.full((FINDER_PX, FINDER_PX, 3), 110, np.uint8)
        square[top : top + down, left : left + across] = cv2.resize(
            picture, (across, down), interpolation=cv2.INTER_AREA
        )
        maps = cv2.resize(infer("finder", square[None])[0].transpose(1, 2, 0), square.shape[:2])
        field = (maps[..., Finder.FIELD] > 0).astype(np.uint8)
        field = cv2.morphologyEx(
            cv2.morphologyEx(field, cv2.MORPH_OPEN, np.ones((7, 7))), cv2.MORPH_CLOSE, np.ones((9, 9))
        )
        outlines = sorted(cv2.findContours(field, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
        for outline in outlines[:-3:-1]:
            hull = cv2.convexHull(outline)
            if cv2.contourArea(outline) < LEAST_SHARE * FINDER_PX**2 or len(hull) < 4:
                continue
            quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float64)
            if cv2.contourArea(quad.astype(np.float32), True) < 0:
                quad = quad[::-1]
            inside = cv2.fillConvexPoly(np.zeros_like(field), hull, (1,)) > 0
            rows = maps[inside][:, [Finder.COS, Finder.SIN]].mean(axis=0)
            angle = 2 * np.arctan2(*(quad[1] - quad[0] + quad[2] - quad[3])[::-1])
            quad = quad if rows @ (np.cos(angle), np.sin(angle)) > 0 else np.roll(quad, 1, axis=0)
            quad = transform(np.linalg.inv(scaling(shrink, shrink, left, top)), quad)
            yield quad
            yield np.roll(quad, 1, axis=0)
