"""Reads a board that has been found: a first frame whole, and after that only what has changed and come to rest."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.background import Background
from vision.beyond import BeyondEnds
from vision.colours import A_SIDE, NONE_KNOWN, follow
from vision.counting import LIKELY_PEAK, Checkers, count_places, find_checkers
from vision.cover import Zones, arm_cells, cup_cells, hand_cells
from vision.dice_memory import DiceMemory
from vision.edges import WHOLE, find_edges
from vision.frame import Frame
from vision.geometry import Array, grown
from vision.ground import Ground
from vision.lattice import Lattice
from vision.motion import Motion
from vision.networks import Board
from vision.observation import BAR_PLACE, COVER_CELL, FULL_ROW, Count, Hindrance, Observation, Place
from vision.obstacles import Look, Obstacles
from vision.opening import OPENINGS
from vision.profile import Palette
from vision.steadying import Steadier
from vision.straight import Straightener, cells_near, peaks
from vision.trays import TrayReader

DRIFT_PX = 2.0
"""How far the points' bases may be from their places, in view pixels, before the board counts as moved.
A swaying picture is blurred, and is allowed twice this."""
FAINT_PIECE = 0.2
"""The height on the maps from which a spot is not taken for bare board."""
SAME_PEAK, CERTAIN_PEAK = 0.12, 0.8
"""Checkers are counted again when a peak has changed by more than the first, below the second."""
WITH_SHADOW = 0.75
"""The board is not learned as bare within so many diameters of a checker's middle."""
AT_ONCE_S, MOST_AT_ONCE = 0.7, 11
"""Hands cannot add and take away more checkers in this time. A film that cuts to a like table can."""
HINDERED_PLACES = 18
"""With so many places hidden, the observation says why."""
EDGES_EVERY_S = 10.0
"""The time between looks for a banner, while there is none."""
_OPENING_STACKS = np.sum(OPENINGS, axis=2)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class BoardReader:
    """Reads one board frame by frame.

    Its memory is a patchwork: each cell holds what was read there when it was last still and uncovered.
    """

    view: Array
    """The straightened board, as remembered."""
    places: tuple[Place, ...]
    """What is remembered of each, whether or not something covers it now."""
    arm_in_view: bool
    """True if the first frame showed an arm."""
    _background: Background
    _checkers: Checkers

    def __init__(self, straight: Straightener, lattice: Lattice, palette: Palette | None, frame: Frame) -> None:
        """Reads that frame."""
        self.lattice, self.palette = lattice, palette
        self.astray = False
        """True once a reading has shown that this is not the board as it was known. The reader then reads no more."""
        self.whole_at = frame.t
        """The time at which every place was last in view."""
        self.borne_out = False
        """True once a position has been borne out."""
        self.known_colours = NONE_KNOWN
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
        self._trays, self._beyond = TrayReader(straight, lattice), BeyondEnds()
        self._seen_at = np.full(BAR_PLACE + 1, frame.t)
        self._edges, self._edges_at = WHOLE, -np.inf
        self._read_first(frame)
        self.observation = self._observe(frame.t, (False, False))
        """The observation of the last frame."""

    @property
    def straight(self) -> Straightener:
        """The straightener, which goes with the board when that is pushed or the camera sways."""
        return self._steadier.straight

    @property
    def ground(self) -> Ground:
        return self._background.ground

    @property
    def edge_hidden(self) -> bool:
        """True if the bases of some points are cut off, or covered for good."""
        return bool(self._edges.lost.any())

    def look(self, frame: Frame) -> Observation | None:
        """What the frame shows, or None if it does not show this board."""
        if self.astray or (cells := self._steadier.steadied(frame)) is None:
            return None
        if not self.borne_out:
            self._learn_opening()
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
        checkers, due, shown = self._checkers, np.sum(counts, axis=1), self._in_view()
        lacking, occupied = shown < due, due > 0
        # With all thirty found where they belong, whatever was found on another point is board, however plain.
        accounted_for = due.sum() == 2 * A_SIDE and not np.any(occupied & lacking)
        whole, spare = ~lacking[checkers.places], checkers.spare(due)
        dismissed = whole & spare & ((checkers.odds <= 0) | (accounted_for & ~occupied[checkers.places]))
        found = np.vstack([checkers.spots, peaks(self._heat, LIKELY_PEAK)[:, :2]])  # Also those in the trays.
        kept = found[~np.isin(found, checkers.spots[dismissed]).all(axis=1)]
        unknown = self._unseen | self._dice.plainly_taken(self._heat.shape) | self._zones.cells(lacking)
        taken = cells_near(kept, WITH_SHADOW * checkers.diameter, self._heat.shape) | grown(unknown, 2)
        learned = self._background.learn(self.view, ~taken)
        # A checker that is neither seen, hidden nor under another may have been learned as board.
        missed = self._zones.cells((shown >= 0) & (shown < np.minimum(due, FULL_ROW)))
        self._motion.doubt(self._background.forget(grown(missed, 2)) | (learned & self._pieces))
        light, dark = np.array(counts)[checkers.places].T > 0
        plain = checkers.plain & whole & ~spare & (light != dark)
        known = self.known_colours.joined_by(checkers.descriptions[plain], light[plain], self.palette)
        self.known_colours = known.with_board(checkers.descriptions[dismissed])
        self.borne_out = True
        self._count()

    def _learn_opening(self) -> None:
        """The opening position bears itself out, whatever else is seen beside it and whatever its colours seem."""
        shown = ((self._in_view() >= _OPENING_STACKS) | (_OPENING_STACKS == 0)).all(axis=1)
        if shown.any():
            alike = np.tensordot(OPENINGS, [place.count for place in self.places])
            self.learn(OPENINGS[np.where(shown, alike, -1).argmax()])

    def _in_view(self) -> Array:
        """How many checkers the last observation showed in each place, and -1 where it was hidden."""
        return np.array([-1 if place.hidden else sum(place.count) for place in self.observation.places])

    @property
    def _heat(self) -> Array:
        """The remembered map of checkers."""
        return np.asarray(self._maps[Board.CHECKER])

    @property
    def _pieces(self) -> Array:
        """The cells where the remembered maps show a checker, a die or the cube, however faintly."""
        return np.asarray(self._maps[: Board.BASE].max(axis=0) > FAINT_PIECE)

    def _read_first(self, frame: Frame) -> None:
        """Reads the whole board. With nothing to remember, even what is covered is taken as it reads."""
        everywhere = np.ones_like(self._steadier.watched)
        self.view, maps, _ = self.straight.window(frame, everywhere)
        self._maps = maps
        self._find_edges(frame.t)
        cover, arms = self._cover(maps), arm_cells(maps)
        self.arm_in_view, self._ever_seen = bool(arms.any()), ~grown(cover, 3)
        self._background = Background(
            self.view, ~(grown(arms | (self._heat > LIKELY_PEAK), 4) | grown(self._pieces, 2)), self.lattice
        )
        self._count()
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
        bare = self.ground.bare.copy()
        bare[..., :3] = steadier.light.reversed.removed_from(bare[..., :3])
        view, maps, read = self.straight.window(frame, stale, bare)
        view = steadier.light.removed_from(view)
        now, before = Look(cells, maps, read), Look(steadier.reference, self._maps, self._ever_seen)
        cover = self._cover(maps)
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
        recoloured = self._motion.changed & fresh & (self._heat > LIKELY_PEAK)
        if recoloured.any() or _peaks_differ(self._heat, self._counted):
            self._find_edges(t)
            self._count()
        just_seen = (np.abs(t - self._seen_at) < AT_ONCE_S) & self._zones.hidden(self._motion.changed)
        if self.places is old[2] or (differences(old[2], self.places) * just_seen).sum() <= MOST_AT_ONCE:
            return True
        self.view, self._maps, self.places, self.palette = old
        return False

    def _find_edges(self, t: float) -> None:
        if self.edge_hidden or abs(t - self._edges_at) > EDGES_EVERY_S:
            self._edges, self._edges_at = find_edges(self.view, self._maps, self.lattice, self.straight), t

    def _cover(self, maps: Array) -> Array:
        """A banner is no cover, as nobody will take it away. What it hides is reckoned with the edges."""
        return grown(hand_cells(maps) | (cup_cells(maps) & ~self._edges.cells(self.lattice, maps.shape[1:])), 2)

    def _count(self) -> None:
        self._counted = self._heat
        checkers = find_checkers(self._heat, self.view, self.lattice, self.ground, self._edges)
        self.palette = follow(self.palette, checkers.descriptions[checkers.plain], checkers.rows)
        checkers = checkers.judged(self.palette, self.known_colours)
        # Where a whole checker could lie out of sight, a point that seems bare says nothing.
        cut_off = [*(self._edges.lost.ravel() >= checkers.diameter).tolist(), False]
        self.places = tuple(
            replace(place, hidden=True) if cut and not any(place.count) else place
            for place, cut in zip(count_places(checkers), cut_off, strict=True)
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


def _peaks_differ(one: Array, other: Array) -> bool:
    """True if either map has a peak that the other lacks, allowing for a shift of one cell."""
    one, other = np.minimum(one, CERTAIN_PEAK), np.minimum(other, CERTAIN_PEAK)
    lost, gained = one - cv2.dilate(other, _NEIGHBOURS), other - cv2.dilate(one, _NEIGHBOURS)
    return bool(max(lost.max(), gained.max()) > SAME_PEAK)


def differences(these: Sequence[Place], those: Sequence[Place]) -> Array:
    """For each place, the checkers that must be added or taken away to make one reading of the other."""
    counts = np.array([[place.count for place in places] for places in (these, those)])
    return np.asarray(np.abs(counts[0] - counts[1]).sum(axis=1))
