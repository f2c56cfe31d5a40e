"""Counts the checkers that are borne off: on edge or flat in a tray, or on the table beside the board."""

from typing import NamedTuple

import numpy as np

from vision.colours import A_SIDE, describe, light_odds, likeness
from vision.cover import HIDING_CELLS
from vision.frame import Frame
from vision.geometry import Array, scaling, transform
from vision.lattice import Lattice
from vision.networks import STRIDE, TRAY_PX, TRAY_STRETCH, Board, infer, sigmoid
from vision.observation import NEVER, Count, CubeSighting, Place
from vision.profile import Palette
from vision.straight import SIZE_STEP_PX, Straightener, peaks

BEYOND_POINTS = 0.8
"""The field ends and a tray may begin so many points' widths beyond the axis of the last point."""
OVERLAP_PX, OVERHANG_PX = 8, 20
"""How far a tray's strip reaches into the field, and past its top and bottom: what is tall leans out."""
PLAIN_PEAK = 0.45
"""The height on the checker map from which one that lies flat is counted."""
CUBE_REACH = 0.8
"""The cube's edges may pass for checkers on edge within so many diameters of it."""
STRANGE_COLOUR = -2.0
"""The log-odds by colour below which a round thing beside the board is a coin or a button."""
FAINT_EDGE = 0.18
"""The height on the tray map from which a peak is considered."""
NOISE_HEIGHT, EVEN_ROW = 0.4, 0.16
"""A row is as likely checkers as noise when its peaks, in all, stand so much above that height."""
EVEN_WITHIN, EVEN_AT_END = 0.4, 0.68
"""The share of its row's usual height at which a peak is as likely a checker as not. An end's may be a face."""
ODDS_A_HEIGHT = 18.0
ROW_GAP = 0.5
"""Checkers on edge that are more diameters apart than this belong to different rows."""
MISCOUNT_BY_HEIGHT = (0.6, 0.9), (0.2, 0.04)
"""Two usual heights of a row, and for each the chance that it has one more than the map shows, or one fewer."""
EDGE_COLOUR = 0.2
"""What is left of a colour's log-odds on a checker's edge. Some sets have one rim for both sides."""
MISREAD = 0.02
"""The chance that a side's count says nothing: spare checkers, a row that was missed, some put down elsewhere."""
PILED = 0.75
"""The chance that there are more than show, when some lie flat: from above, a pile looks like one."""
OUT_OF_SIGHT = 0.3
"""The same for a side that shows none, while the other shows some."""

_COUNTS = np.arange(A_SIDE + 1)


class EdgeRow(NamedTuple):
    """Checkers of one colour that stand on edge, one against the next."""

    counts: Array
    """The chances that there are 0 to 15."""
    light: float
    """The chance that they are light."""


class TrayReader:
    """Counts what lies beyond each end of the field, and remembers that until something changes there."""

    def __init__(self, straight: Straightener, lattice: Lattice) -> None:
        reach = BEYOND_POINTS * lattice.pitch
        self._left, self._right = lattice.bases[:, 0, 0].min() - reach, lattice.bases[:, -1, 0].max() + reach
        self._xs = (np.arange(straight.size[0] // STRIDE) + 0.5) * STRIDE - 0.5
        """The x of each column of cells, in view pixels."""
        self._ends = np.array([self._xs < self._left, self._xs > self._right])
        self._on_edge, self._outdated = [np.zeros((0, 3))] * 2, np.zeros(2, bool)
        self.used = np.zeros(len(self._xs), bool)
        """The columns of cells in which checkers were found. One more on edge changes the picture very little."""
        self._off: Place | None = None

    def update(
        self,
        frame: Frame,
        straight: Straightener,
        *,
        view: Array,
        maps: Array,
        changed: Array,
        unseen: Array,
        cube: CubeSighting | None,
        diameter: float,
        palette: Palette | None,
    ) -> None:
        """Looks again at an end that has `changed` cells, once it has no `unseen` ones.

        `view` and `maps` are the board as it is remembered.
        """
        self._outdated |= self._ends @ changed.any(axis=0)
        due = self._outdated & (self._ends @ np.count_nonzero(unseen, axis=0) < HIDING_CELLS)
        if not due.any() or palette is None:
            return
        self._outdated &= ~due
        cubes = straight.origin + np.reshape([(cube.x, cube.y)] if cube else [], (-1, 2)) * straight.extent
        for end in np.flatnonzero(due).tolist():
            found = find_on_edge(frame, straight, end)
            self._on_edge[end] = found[~_near(found, cubes, CUBE_REACH * diameter)]
        flat = peaks(maps[Board.CHECKER], PLAIN_PEAK)
        flat = flat[(flat[:, 0] < self._left) | (flat[:, 0] > self._right)]
        rows = [row for found in self._on_edge for row in _rows(found, diameter)]
        # From above, a short row on edge looks much like one checker that lies flat.
        flat = flat[~_near(flat, np.vstack([flat[:0], *rows]), ROW_GAP * diameter)]
        colours = describe(view, flat, diameter / 2)
        genuine = likeness(colours, palette) > STRANGE_COLOUR
        xs = np.vstack([flat[genuine], *rows])[:, 0]
        self.used = (np.abs(self._xs[:, None] - xs) < diameter / 3).any(axis=1)
        edge_rows = [_count_row(row, view, palette) for row in rows]
        self._off = tally(light_odds(colours[genuine], palette) > 0, edge_rows) if len(xs) else None

    def in_view(self, unseen: Array) -> Place | None:
        """How many of each side are off. None while none shows: they may as well have been put out of sight."""
        if self._off is None:
            return None
        if (self._outdated @ self._ends)[self.used].any() or np.count_nonzero(unseen[:, self.used]) >= HIDING_CELLS:
            return Place(self._off.chances, hidden=True)
        return self._off


def find_on_edge(frame: Frame, straight: Straightener, end: int) -> Array:
    """Rows of x and y in view pixels and height, for what may stand on edge at the left end (0) or the right (1)."""
    (left, top), (width, depth) = straight.origin, straight.extent
    length = int(np.ceil((depth + 2 * OVERHANG_PX) * TRAY_STRETCH / SIZE_STEP_PX)) * SIZE_STEP_PX
    start = left + width - OVERLAP_PX if end else left + OVERLAP_PX - TRAY_PX
    to_view = scaling(1, 1 / TRAY_STRETCH, start, top - OVERHANG_PX)
    strip = frame.view(straight.to_picture @ to_view, (TRAY_PX, length))
    found = peaks(sigmoid(infer("tray", strip[None])[0, 0]), FAINT_EDGE)
    return np.column_stack([transform(to_view, found[:, :2]), found[:, 2]])


def _near(spots: Array, others: Array, reach: float) -> Array:
    return np.asarray((np.linalg.norm(spots[:, None, :2] - others[:, :2], axis=2) < reach).any(axis=1))


def _rows(found: Array, diameter: float) -> list[Array]:
    """The peaks that follow one another, where most of them are plain."""
    rows: list[list[Array]] = []
    for peak in found[np.argsort(found[:, 1])]:
        if row := next((row for row in rows if np.linalg.norm(peak[:2] - row[-1][:2]) < ROW_GAP * diameter), None):
            row.append(peak)
        else:
            rows.append([peak])
    return [np.array(row) for row in rows if _row_odds(np.array(row)) > 0]


def _row_odds(row: Array) -> Array:
    return np.asarray(((row[:, 2] - NOISE_HEIGHT).sum() - EVEN_ROW) * ODDS_A_HEIGHT)


def _count_row(row: Array, view: Array, palette: Palette) -> EdgeRow:
    none, usual, even = (
        np.eye(len(_COUNTS))[0],
        np.average(row[:, 2], weights=row[:, 2]),
        np.full(len(row), EVEN_WITHIN),
    )
    counts, even[[0, -1]] = none, EVEN_AT_END
    for chance in sigmoid((row[:, 2] / usual - even) * ODDS_A_HEIGHT):
        counts = np.convolve(counts, [1 - chance, chance])[: len(_COUNTS)]
    miscount = np.interp(usual, *MISCOUNT_BY_HEIGHT)
    counts = np.convolve(counts, [miscount, 1 - 2 * miscount, miscount], "same")
    there = sigmoid(_row_odds(row))
    odds = np.average(light_odds(describe(view, row, 2.0), palette), weights=row[:, 2])
    return EdgeRow(there * counts + (1 - there) * none, float(sigmoid(EDGE_COLOUR * odds)))


def tally(flat: Array, rows: list[EdgeRow]) -> Place:
    """The chances of how many are off, from the rows on edge and from whether each flat checker is light."""
    chances = np.zeros((len(_COUNTS),) * 2)
    chances[min(flat.sum(), A_SIDE), min((~flat).sum(), A_SIDE)] = 1
    steps = _COUNTS[:, None] - _COUNTS
    for counts, light in rows:
        adding = np.where(steps >= 0, counts[steps], 0)
        chances = light * adding @ chances + (1 - light) * chances @ adding.T
    # The small even share keeps the sum above nothing when far more show than a side owns.
    chances = _with_unseen(piled=bool(flat.any())) @ (chances + NEVER**2) @ _with_unseen(piled=not flat.all()).T
    chances /= chances.sum()
    return Place({Count(*count): float(chance) for count, chance in np.ndenumerate(chances) if chance > NEVER})


def _with_unseen(*, piled: bool) -> Array:
    """For one side, the chance of each true count (a row) given each count that shows (a column)."""
    hidden = np.where(_COUNTS == 0, OUT_OF_SIGHT, PILED if piled else 0)
    more = _COUNTS[:, None] > _COUNTS
    chances = np.diag(1 - hidden) + more * hidden / np.maximum(more.sum(axis=0), 1)
    return np.asarray((1 - MISREAD) * chances + MISREAD / len(_COUNTS))
