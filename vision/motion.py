"""Which cells of the steadied picture move, which have changed and come to rest, and when that is worth a reading."""

import cv2
import numpy as np

from vision.geometry import Array, greatest, grown

BUSY_S = 0.55
"""How long a change that touches a moving arm waits to be read. One that lies apart is read at once."""
APART_CELLS = 3
RECHECK_S = 1.5
"""How long a slight change waits to be read while something else moves."""
UNCOVER_S = 5.0
"""The time between looks at something that rests over the board. In time it may prove to be part of it."""
SLIGHT = 0.4
"""Where an arm has passed, this share of a change is enough: a dark checker on a dark point changes little."""
RESTLESS_S, PAUSE_S = 1.5, 0.5
"""A cell that has moved for so long, with no such pause and no arm near, is read all the same. Light through leaves
or from a screen may be playing on it."""
NEAR_CELLS = 2
"""How near to something that moves a cell is not trusted."""
ARM_CELLS, GRASP_S = (120, 1400), 0.5
"""A change of such a size that reaches in over the edge is taken for an arm, unread, until it has rested so long."""
COVER_REACH_CELLS = 5
"""How far from an arm the network's maps may be affected by it. Its shadow may move twice as far off."""


class Motion:
    """Follows change from frame to frame. Its masks have one entry for each cell, and describe the last frame."""

    def __init__(self, watched: Array, t: float, cells: Array) -> None:
        """Begins with a first frame, which is about to be read."""
        self._watched = watched
        self._edge = watched & grown(~watched, 2)
        nothing = np.zeros_like(watched)
        self.changed = watched
        """The cells that are unlike what is remembered."""
        self.covered = nothing
        """Found to be under something, and not seen since."""
        self.unsettled = nothing
        """Too near to motion to be read."""
        self._moving, self._unread, self._passed, self._doubtful, self._excused = (nothing,) * 5
        self._previous = self._last_read = cells
        self._read_at = self._t = t
        self._moved_at, self._still_at = np.full(watched.shape, -np.inf), np.full(watched.shape, float(t))
        self._restless, self._read_blurred, self._blurred = nothing, nothing, False
        self._reaching, self._swept_at = nothing, self._moved_at.copy()

    def see(self, t: float, cells: Array, remembered: Array, tolerance: Array | float, *, blurred: bool) -> None:
        def beyond(difference: Array, share: float = 1.0) -> Array:
            return np.asarray((difference > share * tolerance) & self._watched)

        difference = greatest(cv2.absdiff(cells, remembered))
        was_moving = self._moving.any()
        self.changed, self._moving = beyond(difference), beyond(greatest(cv2.absdiff(cells, self._previous)))
        self._blurred = blurred
        if not blurred and self._read_blurred.any():
            self._doubtful = self._doubtful | (self._read_blurred & ~self.covered)
        self._unread = self.changed | self.covered
        if self._unread.any():
            self._unread &= beyond(greatest(cv2.absdiff(cells, self._last_read)))
        if self._passed.any():
            self._passed = self._passed & (self.covered | beyond(cv2.blur(difference, (3, 3)), SLIGHT))
        self.unsettled = grown(self._moving, NEAR_CELLS)
        self._passed = self._passed | self.unsettled
        self._note_restless(t)
        if was_moving:  # What changes from one frame to the next and no more is a cut in the film, and no arm.
            self._swept_at[self.unsettled] = t
        self._reaching = self._arms_in_motion(t)
        self._t, self._previous = t, cells

    def _note_restless(self, t: float) -> None:
        if t - self._t > RESTLESS_S:  # Time that was not seen does not count.
            self._still_at[:] = t
        self._moved_at[self.unsettled] = t
        self._still_at[self._moved_at < t - PAUSE_S] = t
        self._restless = grown(self._still_at < t - RESTLESS_S, 2 * NEAR_CELLS)
        self._excused = self._excused & self._restless

    def _arms_in_motion(self, t: float) -> Array:
        """The cells of arms that have only paused, as they do to grasp a checker."""
        if (changed := np.count_nonzero(self.changed)) < ARM_CELLS[0] or changed > ARM_CELLS[1]:
            return np.zeros_like(self.changed)
        count, labels = cv2.connectedComponents(self.changed.view(np.uint8))
        patches = np.asarray(labels, np.int32)
        lately_moved, at_edge = self.changed & (self._swept_at > t - GRASP_S), self.changed & self._edge
        size, moved, inside = (
            np.bincount(patches[each], minlength=count) for each in (self.changed, lately_moved, at_edge)
        )
        return np.asarray(((size >= ARM_CELLS[0]) & (moved > 0) & (inside > 0)).take(patches) & ~self._restless)

    @property
    def unknown(self) -> Array:
        """The cells that may hold something else than is remembered."""
        return np.asarray((grown(self.changed | self._moving, 1) & ~self._excused) | self.covered)

    @property
    def stale(self) -> Array:
        """The cells that a reading should bring up to date."""
        wanted = self.changed | self.covered | self._passed | self._doubtful
        return np.asarray(wanted & (~self.unsettled | self._restless) & ~grown(self._reaching, NEAR_CELLS))

    @property
    def new(self) -> Array:
        """The cells whose dice must be read afresh: they have changed, or were read in a blurred frame."""
        return grown(self.changed if self._blurred else self.changed | self._read_blurred, 1)

    def due(self) -> bool:
        """True if the last frame is worth a reading."""
        waited, pending = abs(self._t - self._read_at), self._unread & ~self._reaching
        if waited > UNCOVER_S and self.covered.any():
            return True
        if not self._moving.any() and not self._reaching.any():
            return bool(self._passed.any() or self._doubtful.any() or pending.any())
        pending = pending & ~self.unsettled
        if pending.any():
            count, patches = cv2.connectedComponents((self.changed | self._moving).view(np.uint8))
            apart = np.bincount(patches[self._moving | self._reaching], minlength=count) == 0
            if waited > BUSY_S or apart[patches[pending]].sum() >= APART_CELLS:
                return True
        if waited > BUSY_S and (self._restless & self.unsettled).any():
            return True
        return bool(waited > RECHECK_S and ((self._passed | self._doubtful) & ~self.unsettled & ~self.changed).any())

    def doubt(self, cells: Array) -> None:
        """Has these cells read again, though they look as they did."""
        self._doubtful = self._doubtful | (cells & self._watched)

    def readable(self, cover: Array) -> Array:
        """The cells whose reading can be believed, given what covers the board."""
        return np.asarray((~self.unsettled & ~cover) | (self._restless & ~grown(cover, 2 * COVER_REACH_CELLS)))

    def note_reading(self, taken: Array, cover: Array) -> None:
        """The last frame was read, and the cells `taken` are now remembered as it shows them."""
        self._read_at, self._last_read = self._t, self._previous
        self._read_blurred = np.where(taken, self._blurred & (self.changed | self._read_blurred), self._read_blurred)
        # Under a moving arm the memory stays, and is good again if the arm leaves the board as it was.
        self.covered = (self.covered & ~taken) | (cover & ~self.unsettled & grown(self.changed, 1))
        near_cover = grown(cover, 2 * COVER_REACH_CELLS)
        self._still_at[near_cover] = self._t
        self._excused = self._restless & ~near_cover & (taken | ~self.changed)
        beside_motion = taken & self.changed & grown(self._moving & ~self._excused, COVER_REACH_CELLS)
        self._doubtful = (self._doubtful & self.unsettled) | beside_motion
        self._passed, self.changed = self._passed & self.unsettled, self.changed & ~taken
