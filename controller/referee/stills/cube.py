"""Follows the doubling cube from frame to frame, and reports each time that it comes to rest."""

from __future__ import annotations

import math
from typing import NamedTuple

from vision.observation import CubeSighting, Observation

SAME_SPOT = 0.04
"""Field widths that a cube moves when it is only straightened."""
BAR_HALF_WIDTH = 0.04
AT_REST_S, AT_REST_ON_BAR_S = 0.35, 0.75
"""On the bar, a checker that fingers have just let go of can look like a cube."""
AWAY_S = 1.2
"""A cube that is out of its spot for this long was not merely unread or straightened."""


class CubeRest(NamedTuple):
    """The cube has come to rest."""

    cube: CubeSighting
    before: CubeSighting | None
    """How it lay until then. None if it had never been seen."""
    fetched: bool
    """True if a hand took it from that spot, which was then seen empty for a while."""
    touched: bool
    """True if a hand has been over that spot."""


def among_checkers(cube: CubeSighting) -> bool:
    return 0 < cube.y < 1 and BAR_HALF_WIDTH < abs(cube.x - 0.5) < 0.49


class CubeTracker:
    def __init__(self) -> None:
        self.cube: CubeSighting | None = None
        """Where the cube was last put down."""
        self.away = False
        """True while that spot is in view and has been empty for a while."""
        self._candidate: tuple[CubeSighting, float] | None = None
        self._missing_since, self._covered = math.inf, False

    @property
    def fetched(self) -> bool:
        """True if it is away, and a hand had been over it just before."""
        return self.away and self._covered

    def look(self, observation: Observation) -> CubeRest | None:
        """The rest that this frame completes, if any."""
        seen, t, known = observation.cube, observation.t, self.cube
        if seen and known and _same(seen, known) and not self.away:
            self._settle()
            return None
        if known and not observation.hides(known.x, known.y):
            self._missing_since = min(self._missing_since, t)
            self.away = self.away or (seen is None and t - self._missing_since >= AWAY_S)
        elif self._missing_since > t:
            self._covered = True
        if seen is None:
            return None
        if self._candidate is None or not _same(seen, self._candidate[0]):
            self._candidate = seen, t
        if t - self._candidate[1] < (AT_REST_ON_BAR_S if abs(seen.x - 0.5) < BAR_HALF_WIDTH else AT_REST_S):
            return None
        self.cube, rest = seen, CubeRest(seen, known, self.fetched, self._covered)
        self._settle()
        return rest

    def _settle(self) -> None:
        self._candidate, self._missing_since, self._covered, self.away = None, math.inf, False, False


def _same(one: CubeSighting, other: CubeSighting) -> bool:
    return math.hypot(one.x - other.x, one.y - other.y) < SAME_SPOT and one.value == other.value
