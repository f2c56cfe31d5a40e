"""Frames in, observations out: finds the board, keeps to that one, and hands each frame to its reader."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.identity import Likeness, has_turned, lacks_checkers, likeness, upside_down
from calibration.locating import GOOD_SCORE, Located, at_corners, find_again, find_given, in_place, locate
from calibration.searches import Searches
from calibration.view import too_dark
from vision.colours import contrast
from vision.frame import Frame
from vision.geometry import as_corners
from vision.observation import Count, Hindrance, Observation
from vision.profile import Corners, Palette, Profile
from vision.reader import BoardReader

BETTER = 0.04
"""Another fit replaces the one that is held if it scores this much more."""
PALETTE_DRIFT = 0.25
"""The share of the contrast between the sides by which a colour must change for the profile to follow."""
TURNED_S = 5.0
"""How long a picture must stay turned before the board is read that way round."""
PATIENCE_S = {Likeness.TWIN: 20.0, Likeness.OTHER: 600.0}
"""How long another board is ignored during a match. A twin may be ours, seen from elsewhere after a break."""
REFIT_S = 30.0
"""The time between fits of a board whose edge is hidden."""
SETTLED_REPEATS = 2
"""After a picture has come this often again, there is nothing more to learn from it."""


class _Stranger(NamedTuple):
    """A board in the picture that is not reported, or not yet. It is followed so that its going is noticed."""

    reader: BoardReader
    hindrance: Hindrance
    until: float


class BoardTracker:
    def __init__(self, profile: Profile | None = None, *, corners: Corners | None = None) -> None:
        """A profile says where to look first. Given corners hold for as long as the board stays there."""
        self.in_play = False
        """Set this while a match is under way: another board is then not taken in the place of this one."""
        self.reset(corners)
        self.profile = profile
        self._upright = profile.corners if profile else None

    def reset(self, corners: Corners | None = None) -> None:
        """Forgets the board, and takes the next that is found."""
        self.profile, self._upright, self._given = None, None, corners
        self._reader: BoardReader | None = None
        self._stranger: _Stranger | None = None
        self._searches = Searches()
        self._last: tuple[Frame, Observation] | None = None
        """The last frame, if it showed the board."""
        self._repeats, self._refit_at = 0, math.inf
        self._covered = False
        """True if the missing board was found to be still in its place, under something large."""

    @property
    def edge_hidden(self) -> bool:
        """True if the bases of some points are cut off by the picture's edge, or lie under a banner or the like."""
        return bool(self._reader and self._reader.edge_hidden)

    def look(self, frame: Frame) -> Observation | None:
        """What the frame shows, or None until a board has been found.

        While that board is out of sight, every place is hidden.
        """
        self._repeats = self._repeats + 1 if self._last and frame.repeats(self._last[0]) else 0
        if self._last and self._repeats > SETTLED_REPEATS:
            return replace(self._last[1], t=frame.t)
        seen = self._follow(frame) or self._search(frame)
        self._last = (frame, seen) if seen else None
        if seen or not self._reader:
            self._covered = False
            return seen
        missing = Hindrance.DARK if too_dark(frame) else Hindrance.COVERED if self._covered else Hindrance.NO_BOARD
        return Observation.blind(frame.t, self._reader.places, self._stranger.hindrance if self._stranger else missing)

    def confirm(self, counts: Sequence[Count]) -> None:
        """Learns from a verified position: the bare board, and the checkers' colours if they gave the right reading."""
        if not (self._reader and self._last and self.profile):
            return
        self._reader.learn(counts)
        self._repeats = 0
        places, palette, kept = self._last[1].places, self._reader.palette, self.profile.palette
        agrees = all(place.hidden or place.count == count for place, count in zip(places, counts, strict=True))
        if agrees and palette and (not kept or _has_drifted(kept, palette)):
            self.profile = replace(self.profile, palette=palette)

    def _follow(self, frame: Frame) -> Observation | None:
        """Reads the frame as one of the board that the last frame showed."""
        if (stranger := self._stranger) and (seen := stranger.reader.look(frame)):
            waits = frame.t < stranger.until and (self.in_play or stranger.hindrance is Hindrance.TURNED)
            return None if waits else self._hold(stranger.reader)
        self._stranger = None
        if not (self._reader and self.profile and (seen := self._reader.look(frame))):
            return None
        if self._reader.straight.corners != self.profile.corners:
            self.profile = replace(self.profile, corners=self._reader.straight.corners)
        if frame.t >= self._refit_at and not seen.unseen:
            # Perhaps it was fitted under a hand or a banner that has gone since.
            self._refit_at = frame.t + REFIT_S if self.edge_hidden else math.inf
            found = find_again(frame.picture, self.profile.corners, self._reader.lattice.bar)
            if found and found.lattice.score > self._reader.lattice.score + BETTER:
                return self._hold(self._read(found, frame))
        return seen

    def _search(self, frame: Frame) -> Observation | None:
        if self._stranger or too_dark(frame) or not self._searches.due(frame) or not (found := self._find(frame)):
            return None
        known, reader = self._reader, self._read(found, frame)
        if known and not known.astray and found.lattice is known.lattice and lacks_checkers(known, reader, frame.t):
            self._covered = True
            return None
        self._searches.succeeded()
        return self._identify(known, reader, frame) if known else self._hold(reader)

    def _identify(self, known: BoardReader, reader: BoardReader, frame: Frame) -> Observation | None:
        """Takes a board that has been found in the place of the known one, or keeps it waiting as a stranger."""
        corners = reader.straight.corners
        if (self.in_play or has_turned(self._upright or corners, corners)) and upside_down(known, reader):
            turned = self._read(at_corners(frame.picture, as_corners(np.roll(corners, 2, axis=0))), frame)
            reader = turned if likeness(known, turned, frame.t) is Likeness.SAME else reader
        kind, corners = likeness(known, reader, frame.t), reader.straight.corners
        if kind is not Likeness.SAME and self.in_play:
            self._stranger = _Stranger(reader, Hindrance.OTHER_BOARD, known.observation.t + PATIENCE_S[kind])
        elif has_turned(known.straight.corners, corners) and has_turned(self._upright or corners, corners):
            self._stranger = _Stranger(reader, Hindrance.TURNED, frame.t + TURNED_S)
        return None if self._stranger else self._hold(reader)

    def _read(self, found: Located, frame: Frame) -> BoardReader:
        palette = self._reader.palette if self._reader else self.profile.palette if self.profile else None
        return BoardReader(found.straight, found.lattice, palette, frame)

    def _hold(self, reader: BoardReader) -> Observation:
        size, corners = reader.straight.picture_size, reader.straight.corners
        profile = self.profile or Profile(size, corners)
        self.profile = replace(
            profile, picture_size=size, corners=corners, by_hand=profile.by_hand or bool(self._given)
        )
        doubtful = reader.lattice.score < GOOD_SCORE or reader.edge_hidden
        self._refit_at = -math.inf if doubtful and not self.profile.by_hand else math.inf
        self._reader, self._stranger, self._given, self._repeats = reader, None, None, 0
        self._upright = self._upright or corners
        return reader.observation

    def _find(self, frame: Frame) -> Located | None:
        picture = frame.picture
        if self._given:
            return find_given(picture, self._given)
        if self.profile is None:
            return locate(picture)
        across, down = np.divide(picture.shape[1::-1], self.profile.picture_size)
        if not math.isclose(across, down, rel_tol=0.01):
            return locate(picture, self._upright)
        known = Located(self._reader.read_through, self._reader.lattice) if self._reader else None
        if known and in_place(picture, known):
            return known
        corners = as_corners(np.multiply(self.profile.corners, across))
        found = find_again(picture, corners, known.lattice.bar if known else None, self._upright)
        return find_given(picture, corners, found) if self.profile.by_hand else found


def _has_drifted(kept: Palette, now: Palette) -> bool:
    return math.dist(kept.light + kept.dark, now.light + now.dark) > PALETTE_DRIFT * contrast(kept)
