"""Reads a board that has been found: a first frame whole, and after that only what has changed and come to rest."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.background import PLAIN_CHECKER, Background
from vision.beyond import BeyondEnds
from vision.colours import follow
from vision.counting import Checkers, count_places, find_checkers
from vision.cover import Zones, arm_cells, cup_cells, hand_cells
from vision.decoys import Decoys, find_decoys, unmasked
from vision.dice_memory import DiceMemory
from vision.edges import WHOLE, find_edges
from vision.frame import Frame
from vision.geometry import Array, grown
from vision.lattice import Lattice
from vision.motion import Motion
from vision.networks import Board
from vision.observation import BAR_PLACE, COVER_CELL, Count, Hindrance, Observation, Place
from vision.obstacles import Look, Obstacles
from vision.profile import Palette
from vision.steadying import Steadier
from vision.straight import Straightener
from vision.trays import TrayReader

DRIFT_PX = 2.0
"""How far the points' bases may be from their places, in view pixels, before the board counts as moved.
A swaying picture is blurred, and is allowed twice this."""
LIKELY_CHECKER = 0.45
"""A height on the checker map."""
SAME_PEAK, CERTAIN_PEAK = 0.12, 0.8
"""Checkers are counted again when a peak has changed by more than the first, below the second."""
PILED = 2.5
"""The most log-odds for a checker on a pile. The shadow between two checkers can look like one."""
AT_ONCE_S, MOST_AT_ONCE = 0.7, 11
"""Hands cannot add and take away more checkers in this time. A film that cuts to a like table can."""
HINDERED_PLACES = 18
"""With so many places hidden, the observation says why."""
EDGES_EVERY_S = 10.0
"""Between looks for a banner, while there is none."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class BoardReader:
    """Its memory is a patchwork: each cell holds what was read there when it was last still and uncovered."""

    view: Array
    """The straightened board, as remembered."""
    places: tuple[Place, ...]
    """What is remembered of each, whether or not something covers it now."""
    arm_in_view: bool
    """Whether the first frame showed one."""
    _background: Background
    _checkers: Checkers

    def __init__(self, straight: Straightener, lattice: Lattice, palette: Palette | None, frame: Frame) -> None:
        """Reads that frame."""
        self.lattice, self.palette = lattice, palette
        self.astray = False
        """Whether a reading showed that this is not the board as it was known. It then reads no more."""
        self.whole_at = frame.t
        """When every place was last in view."""
        self.read_through = straight
        """The straightener of the last reading that was believed."""
        self._steadier = steadier = Steadier(straight, frame)
        self._motion = Motion(steadier.watched, frame.t, steadier.reference.copy())
        self._obstacles, self._dice = Obstacles(steadier.field), DiceMemory()
        # The coarse squares in which an observation reports what is unseen, and for each cell the one that holds it.
        columns, rows = (steadier.field // COVER_CELL).astype(int).transpose(2, 0, 1)
        self._square_of = (rows - rows.min()) * (np.ptp(columns) + 1) + columns - columns.min()
        self._squares = [
            (column, row)
            for row in range(rows.min(), rows.max() + 1)
            for column in range(columns.min(), columns.max() + 1)
        ]
        self._decoys: Decoys | None = None
        self._trays, self._beyond = TrayReader(straight, lattice), BeyondEnds()
        self._seen_at = np.full(BAR_PLACE + 1, frame.t)
        self._edges, self._edges_at = WHOLE, -np.inf
        self._read_first(frame)
        self.observation = self._observe(frame.t, (False, False))
        """The last one."""

    @property
    def straight(self) -> Straightener:
        """It goes with the board when that is pushed, or the camera sways."""
        return self._steadier.straight

    @property
    def edge_hidden(self) -> bool:
        """Whether the bases of some points are cut off, or covered for good."""
        return bool(self._edges.lost.any())

    def look(self, frame: Frame) -> Observation | None:
        """None if the frame does not show this board."""
        if self.astray or (cells := self._steadier.steadied(frame)) is None:
            return None
        if change := self._steadier.adopt_light():
            cells, self.view = change.removed_from(cells), change.removed_from(self.view)
            self._background.relight(change)
        self._motion.see(
            frame.t, cells, self._steadier.reference, self._steadier.tolerance(), blurred=self._steadier.blurred
        )
        if self._motion.due():
            self._read_changes(frame, cells)
        if self.astray:
            return None
        self.observation = self._observe(frame.t, self._beyond.look(frame, self.straight, self._steadier.light.overall))
        return self.observation

    def learn(self, counts: Sequence[Count]) -> None:
        """The rules have borne out this position, so wherever it has nothing the board is bare."""
        taken = self._unseen | grown(self._heat > PLAIN_CHECKER, 2) | self._dice.plainly_taken(self._heat.shape)
        taken |= self._zones.cells([any(count) for count in counts])
        self._background.learn(self.view, ~grown(taken, 2))

    @property
    def _heat(self) -> Array:
        """The remembered map of checkers."""
        return np.asarray(self._maps[Board.CHECKER])

    def _read_first(self, frame: Frame) -> None:
        """With nothing to remember, even what is covered is taken as it reads."""
        everywhere = np.ones_like(self._steadier.watched)
        self.view, maps, _ = self.straight.window(frame, everywhere)
        self._maps = maps
        cover, arms = _cover(maps), arm_cells(maps)
        self.arm_in_view, self._ever_seen = bool(arms.any()), ~grown(cover, 3)
        self._background = Background(self.view, ~grown(arms | (self._heat > LIKELY_CHECKER), 4))
        self._count(frame.t)
        self._dice.update(frame, self.straight, maps, self._checkers, everywhere, everywhere)
        self._motion.note_reading(everywhere, cover)
        self._read_trays(frame, everywhere)

    def _read_changes(self, frame: Frame, cells: Array) -> None:
        motion, steadier = self._motion, self._steadier
        if frame.size != self.straight.picture_size:
            self.astray = True
            return
        stale = grown(motion.stale, 3)
        if not stale.any():
            return
        view, maps, read = self.straight.window(frame, stale)
        view = steadier.light.removed_from(view)
        self._background.correct(maps, view, read)
        now, before = Look(cells, maps, read), Look(steadier.reference, self._maps, self._ever_seen)
        cover = _cover(maps)
        cover |= self._obstacles.find(frame.t, now, before, motion.changed, cover, self._background)
        readable, changed = read & motion.readable(cover), motion.new
        fresh = readable & stale
        drift = self.lattice.drift(maps[Board.BASE], readable) or 0
        if drift > DRIFT_PX * (2 if steadier.swaying else 1) or not self._take(view, maps, fresh, frame.t):
            self.astray = True
            return
        self._dice.update(frame, self.straight, maps, self._checkers, fresh, changed)
        self.read_through, self._ever_seen = self.straight, self._ever_seen | (fresh & ~grown(cover, 3))
        steadier.remember(cells, fresh, motion.changed)
        motion.note_reading(fresh, cover)
        self._read_trays(frame, fresh & (changed | self._trays.used))

    def _read_trays(self, frame: Frame, changed: Array) -> None:
        self._trays.update(
            frame,
            self.straight,
            view=self.view,
            maps=self._maps,
            changed=changed,
            unseen=self._motion.unknown,
            cube=self._dice.in_view(self._motion.unknown)[1],
            diameter=self._checkers.diameter,
            palette=self.palette,
        )

    def _take(self, view: Array, maps: Array, fresh: Array, t: float) -> bool:
        """Remembers the fresh cells and counts again, unless that changes more than hands could have."""
        old = self.view, self._maps, self.places, self.palette
        pixels = cv2.resize(fresh.view(np.uint8), view.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        self.view, self._maps = cv2.copyTo(view, pixels, self.view.copy()), self._maps.copy()
        np.copyto(self._maps, maps, where=fresh)
        recoloured = self._motion.changed & fresh & (self._heat > LIKELY_CHECKER)
        if recoloured.any() or _peaks_differ(self._heat, self._counted):
            self._count(t)
        just_seen = np.abs(t - self._seen_at) < AT_ONCE_S
        if self.places is old[2] or (differences(old[2], self.places) * just_seen).sum() <= MOST_AT_ONCE:
            return True
        self.view, self._maps, self.places, self.palette = old
        return False

    def _count(self, t: float) -> None:
        self._counted = self._heat
        if self.edge_hidden or abs(t - self._edges_at) > EDGES_EVERY_S:
            self._edges, self._edges_at = find_edges(self.view, self._maps, self.lattice, self.straight), t
        checkers = find_checkers(self._heat, self.view, self.lattice, self._edges)
        self._decoys = find_decoys(checkers, self._decoys)
        checkers = unmasked(checkers, self._decoys)
        checkers = replace(checkers, odds=np.minimum(checkers.odds, np.where(checkers.overlapped, PILED, np.inf)))
        self.palette = follow(self.palette, checkers.descriptions[checkers.plain], checkers.rows)
        # Where a whole checker could lie out of sight, a point that seems bare says nothing.
        cut_off = [*(self._edges.lost.ravel() >= checkers.diameter).tolist(), False]
        self.places = tuple(
            replace(place, hidden=True) if cut and not any(place.count) else place
            for place, cut in zip(count_places(checkers, self.palette), cut_off, strict=True)
        )
        self._checkers, self._zones = checkers, Zones(self.lattice, checkers, self._heat.shape)

    def _observe(self, t: float, beyond: tuple[bool, bool]) -> Observation:
        self._unseen = unseen = self._motion.unknown
        dice, cube = self._dice.in_view(unseen)
        off = self._trays.in_view(unseen)
        if not unseen.any():
            self._seen_at[:] = self.whole_at = t
            return Observation(t, self.places, dice, cube, off=off, beyond=beyond)
        hidden = self._zones.hidden(unseen)
        self._seen_at[~hidden] = t
        self.whole_at = self.whole_at if hidden.any() else t
        places = tuple(
            Place(place.chances, hidden=True) if hide else place
            for place, hide in zip(self.places, hidden.tolist(), strict=True)
        )
        squares = map(self._squares.__getitem__, np.flatnonzero(np.bincount(self._square_of[unseen])).tolist())
        hindrance = None
        if hidden.sum() >= HINDERED_PLACES:
            hindrance = Hindrance.UNSTEADY if self._motion.unsettled.mean() > 0.5 else Hindrance.COVERED
        return Observation(t, places, dice, cube, frozenset(squares), off, hindrance, beyond)


def _cover(maps: Array) -> Array:
    return grown(hand_cells(maps) | cup_cells(maps), 2)


def _peaks_differ(one: Array, other: Array) -> bool:
    """Whether either map has a peak that the other lacks, a cell's shift apart."""
    one, other = np.minimum(one, CERTAIN_PEAK), np.minimum(other, CERTAIN_PEAK)
    lost, gained = one - cv2.dilate(other, _NEIGHBOURS), other - cv2.dilate(one, _NEIGHBOURS)
    return bool(max(lost.max(), gained.max()) > SAME_PEAK)


def differences(these: Sequence[Place], those: Sequence[Place]) -> Array:
    """For each place, the checkers that must be added or taken away to make one reading of the other."""
    counts = np.array([[place.count for place in places] for places in (these, those)])
    return np.asarray(np.abs(counts[0] - counts[1]).sum(axis=1))
