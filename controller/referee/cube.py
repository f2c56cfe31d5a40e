"""Reads doubles and their answers from the cube alone."""

from __future__ import annotations

import math
from dataclasses import dataclass

from controller.rules import CubeAction, Side
from vision.observation import CubeSighting, Observation
from vision.profile import Seating

RESTING_S = 0.35
"""A cube counts as put down once it has been seen in one spot for this long."""
RESTING_ON_BAR_S = 0.75
"""There, a checker that fingers have just let go of can look like a cube."""
SAME_SPOT = 0.03
MOVED = 0.06
"""Field widths. A cube that seems to change its face without moving this far was misread."""
BAR_HALF_WIDTH = 0.04
OWNED_FROM_MIDDLE = 0.25
"""Field depths from the middle line beyond which the cube lies on one player's side."""
POSSIBLY = 0.01
LIKELY = 0.5
PLAINLY = 0.9


@dataclass(frozen=True, slots=True)
class Rest:
    """The cube lying in one spot."""

    cube: CubeSighting
    since: float

    def shows(self, stake: int) -> float:
        return self.cube.faces.get(64 if stake == 1 else stake, 0.0)

    def distance(self, other: CubeSighting) -> float:
        return math.hypot(self.cube.x - other.x, self.cube.y - other.y)

    @property
    def in_play(self) -> bool:
        """Whether it lies among the checkers, where nobody keeps a cube."""
        x, y = self.cube.x, self.cube.y
        return 0 < y < 1 and BAR_HALF_WIDTH < abs(x - 0.5) < 0.49

    def owner(self, seating: Seating) -> Side | None:
        if abs(self.cube.y - 0.5) < OWNED_FROM_MIDDLE:
            return None
        return Side.LIGHT if (self.cube.y < 0.5) == seating.light_on_top else Side.DARK


class CubeWatch:
    def __init__(self) -> None:
        self._candidate: Rest | None = None
        self.rest: Rest | None = None
        """Where it was last put down. The same object until it moves or shows another face."""
        self.last_seen = -math.inf
        """When it was last seen there."""
        self.missing_since: float | None = None
        """Since when that spot has been in view and empty."""

    def look(self, observation: Observation) -> None:
        cube, t, rest = observation.cube, observation.t, self.rest
        if cube and rest and rest.distance(cube) < SAME_SPOT and cube.value == rest.cube.value:
            self._candidate, self.last_seen, self.missing_since = None, t, None
            return
        if rest and self.missing_since is None and not observation.hides(rest.cube.x, rest.cube.y):
            self.missing_since = t
        if cube is None:
            return
        candidate = self._candidate
        if candidate is None or candidate.distance(cube) >= SAME_SPOT or candidate.cube.value != cube.value:
            self._candidate = Rest(cube, t)
        elif t - candidate.since >= (RESTING_ON_BAR_S if abs(cube.x - 0.5) < BAR_HALF_WIDTH else RESTING_S):
            self.rest, self.last_seen, self.missing_since = Rest(cube, candidate.since), t, None


def is_double(before: Rest | None, now: Rest, stake: int) -> bool:
    """Whether the cube was offered, or is already on the taker's side."""
    raised = now.shows(2 * stake) >= LIKELY
    if before is None:
        return raised and now.in_play
    if before.distance(now.cube) < MOVED:
        return False
    if now.in_play:
        return raised or (not before.in_play and now.shows(2 * stake) >= POSSIBLY and now.shows(stake) < PLAINLY)
    return raised and before.shows(2 * stake) < LIKELY


def answer(offer: Rest | None, now: Rest, stake: int, taker: Side, seating: Seating) -> CubeAction | None:
    """What the cube's new place says about a double from `stake`; None while it may still be on offer."""
    if offer and offer.distance(now.cube) < MOVED:
        return None
    owner, raised = now.owner(seating), now.shows(2 * stake) >= LIKELY
    if now.shows(4 * stake) >= PLAINLY and (owner is taker or now.in_play) and 4 * stake != 64:
        return CubeAction.BEAVER
    if owner is taker and (raised or not now.in_play):
        return CubeAction.TAKE if raised or now.shows(1) < PLAINLY else CubeAction.DROP
    turned_back = max(now.shows(1), now.shows(stake)) >= (PLAINLY if now.in_play else LIKELY)
    return CubeAction.DROP if turned_back and not raised else None
