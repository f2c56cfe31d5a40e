"""Whether a board that has been found is the one that was being watched, and which way round it lies."""

from enum import Enum, auto

import cv2
import numpy as np

from vision.colours import A_SIDE
from vision.geometry import Array, transform
from vision.observation import BAR_PLACE, POINTS, Place
from vision.opening import OPENINGS
from vision.profile import Corners
from vision.reader import BoardReader, differences

SAME_PLACE_PX = 6.0
"""Two boards are in the same place within so many view pixels, which is a quarter of a point."""
PLAYED_AT_ONCE, PLAYED_A_SECOND = 8, 0.5
"""The checkers that play may have added and taken away: one turn's, and more for the time that was not seen."""
SAME_CONTRAST, SAME_CAST = 0.3, 0.35
"""Logarithms of how far another lamp or camera can shift the points against the field, and red against blue."""
PLAINLY_NEARER = 6
"""The picture is upside down if the position matches better that way by so many checkers."""
TURNED = 0.7
"""The cosine of the angle between two rows from which the picture has turned."""


class Likeness(Enum):
    SAME = auto()
    TWIN = auto()
    """The board only looks the same, as all the boards of a tournament may."""
    OTHER = auto()


def likeness(known: BoardReader, found: BoardReader, t: float) -> Likeness:
    """A new lamp changes the colours, a knock the place, and a gap in the film the position. Two must have stayed."""
    colours = _same_colours(known, found)
    position = _apart(known.places, found.observation.places) <= _played(known, t)
    if colours + position + _same_place(known, found) >= 2 or _same_game(known.places, found.observation.places):
        return Likeness.SAME
    return Likeness.TWIN if colours else Likeness.OTHER


def lacks_checkers(known: BoardReader, found: BoardReader, t: float) -> bool:
    """True if more checkers have gone from the places in view than play can have taken, so something covers them."""
    pairs = zip(known.places, found.observation.places, strict=True)
    return sum(sum(old.count) - sum(new.count) for old, new in pairs if not new.hidden) > _played(known, t) / 2


def upside_down(known: BoardReader, found: BoardReader) -> bool:
    """True if the found board's top row is the known one's bottom row, going by the checkers."""
    places = found.observation.places
    upright, turned = _apart(known.places, places), _apart(known.places, (*places[POINTS - 1 :: -1], places[BAR_PLACE]))
    if abs(_cosine(known.straight.corners, found.straight.corners)) < TURNED:
        return turned < upright
    return turned <= min(upright - PLAINLY_NEARER, PLAYED_AT_ONCE)


def has_turned(before: Corners, now: Corners) -> bool:
    return _cosine(before, now) < TURNED


def _cosine(these: Corners, those: Corners) -> float:
    one, other = np.subtract(these[1], these[0]), np.subtract(those[1], those[0])
    return float(one @ other / np.linalg.norm(one) / np.linalg.norm(other))


def _played(known: BoardReader, t: float) -> float:
    return PLAYED_AT_ONCE + PLAYED_A_SECOND * abs(t - known.whole_at)


def _same_game(known: tuple[Place, ...], seen: tuple[Place, ...]) -> bool:
    """True if the positions are nearly alike and well past the opening, as those of two tables never are."""
    developed = np.abs(np.sum(OPENINGS, axis=2) - [sum(place.count) for place in known])[:, :POINTS].sum(axis=1).min()
    in_view = sum(sum(place.count) for place in seen if not place.hidden)
    return bool(developed >= 2 * PLAYED_AT_ONCE and in_view >= A_SIDE and _apart(known, seen) <= PLAYED_AT_ONCE / 2)


def _apart(known: tuple[Place, ...], seen: tuple[Place, ...]) -> int:
    return int(differences(known, seen)[[not place.hidden for place in seen]].sum())


def _same_place(known: BoardReader, found: BoardReader) -> bool:
    old, new = known.read_through, found.straight
    corners = np.multiply(new.corners, np.divide(old.picture_size, new.picture_size))
    before, now = transform(np.linalg.inv(old.to_picture), np.array([old.corners, corners]))
    return bool(np.abs(now - before).mean() < SAME_PLACE_PX / 2)


def _same_colours(known: BoardReader, found: BoardReader) -> bool:
    gains = np.log((_colours(found) + 25) / (_colours(known) + 25))
    light = gains.mean(axis=0)
    return bool(np.ptp(light) < SAME_CAST and np.abs(gains - light).max() < SAME_CONTRAST)


def _colours(reader: BoardReader) -> Array:
    """The colours of the field and of the two kinds of point, where nothing lies on them."""
    view, (top, bottom) = cv2.blur(reader.view, (3, 3)), reader.lattice.bases
    on_points = np.vstack([top + (bottom - top) * 0.1, bottom + (top - bottom) * 0.1])
    free = np.array([not (place.hidden or any(place.count)) for place in reader.observation.places[:POINTS]])
    kinds = (np.arange(POINTS) + np.arange(POINTS) // 12) % 2
    groups = [on_points[(kinds == kind) & (free if free[kinds == kind].any() else True)] for kind in (0, 1)]
    spots = (np.clip(each, 0, np.array(view.shape[1::-1]) - 1).astype(int).T for each in [(top + bottom) / 2, *groups])
    return np.array([np.median(view[ys, xs], axis=0) for xs, ys in spots])
