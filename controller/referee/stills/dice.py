"""Follows dice from frame to frame, and reports each time that some come to rest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from vision.observation import Die, Observation

SAME_SPOT = 0.02
"""Field widths that a resting die may seem to move: less than its own size."""
SAME_COLOUR = 22.0
"""The distance in L*a*b* within which two dice look like one pair."""
PLAIN_FACE = 0.95
"""A die that reads less clearly may show another face, or be an ornament."""
CONTRADICTED = 0.02
"""A face that is this unlikely is no longer up."""
AT_REST_S = 0.15
"""Vision can invent or miss a die for one frame. A die is there, or gone, once it has been so for this long."""
PARTNER_S = 0.5
"""How long a die waits for its partner before it is reported alone."""
UNREAD_S = 4.0
"""Dice that disappear with no hand near them are taken for unread until this time has passed."""


class LyingDie:
    """One die in one spot, for as long as it lies there. Its faces are the mean of all its readings."""

    def __init__(self, die: Die, t: float) -> None:
        self.die, self.faces, self.since, self.last_seen = die, die.faces, t, t
        self.reported = self.gone = False
        self.played = False
        """True if it has been seen to lie there after checkers moved."""
        self.board_changed = False
        self._frames, self._missed_since, self._covered = 1, math.inf, False

    @property
    def at_rest(self) -> bool:
        return self.last_seen - self.since >= AT_REST_S

    @property
    def plain(self) -> bool:
        return max(self.faces) >= PLAIN_FACE

    def is_same(self, die: Die) -> bool:
        near = math.hypot(self.die.x - die.x, self.die.y - die.y) < SAME_SPOT
        return near and sum(map(math.prod, zip(self.faces, die.faces, strict=True))) >= CONTRADICTED

    def see(self, die: Die, t: float) -> None:
        self._frames, self.played = self._frames + 1, self.board_changed
        if die.faces != self.faces:
            self.faces = tuple(old + (new - old) / self._frames for old, new in zip(self.faces, die.faces, strict=True))
        self.die, self.last_seen, self._missed_since, self._covered = die, t, math.inf, False

    def miss(self, observation: Observation) -> None:
        if observation.hides(self.die.x, self.die.y):
            self._covered = self._covered or self._missed_since == math.inf
        else:
            self._missed_since = min(self._missed_since, observation.t)
            wait = AT_REST_S if self._covered or not self.at_rest else UNREAD_S
            self.gone = observation.t - self._missed_since >= wait

    @property
    def missing(self) -> bool:
        """True if its spot has been seen empty since it was last seen."""
        return self._missed_since < math.inf


class Throw(NamedTuple):
    """One or two dice that have come to rest. The search says whether they were thrown, pushed or put there."""

    dice: tuple[LyingDie, ...]
    others: tuple[LyingDie, ...]
    """The dice that still lie there from before, as far as can be seen."""


def are_lifted(dice: Sequence[LyingDie]) -> bool:
    """True if one of the dice is gone, and the other has not been seen since that one was."""
    return any(
        die.gone and all(each.last_seen <= die.last_seen + PARTNER_S or each.gone for each in dice) for die in dice
    )


def are_one_throw(dice: Sequence[LyingDie]) -> bool:
    """True for two dice that were first seen at about the same time."""
    return len(dice) == 2 and abs(dice[0].since - dice[1].since) <= PARTNER_S


def look_alike(one: LyingDie, other: LyingDie) -> bool:
    return math.dist(one.die.colour, other.die.colour) < SAME_COLOUR


def _are_a_pair(dice: Sequence[LyingDie]) -> bool:
    """False if one of them may be a die of another throw, or no die at all."""
    return are_one_throw(dice) and look_alike(*dice)


class DiceTracker:
    def __init__(self) -> None:
        self.lying: list[LyingDie] = []
        self.taken = 0
        """How many reported dice have gone so far."""

    def checkers_moved(self) -> None:
        for die in self.lying:
            die.board_changed = True

    def look(self, observation: Observation) -> Throw | None:
        """The throw that this frame completes, if any."""
        t, unmatched = observation.t, list(self.lying)
        for die in observation.dice:
            if known := next((known for known in unmatched if known.is_same(die)), None):
                unmatched.remove(known)
                known.see(die, t)
            else:
                self.lying.append(LyingDie(die, t))
        for known in unmatched:
            known.miss(observation)
            if known.gone:
                self.lying.remove(known)
                self.taken += known.reported
        new = [die for die in self.lying if die.at_rest and not die.reported and not die.missing]
        if not new or (len(new) == 1 and t - new[0].since < PARTNER_S):
            return None
        others = tuple(die for die in self.lying if die.reported and not die.missing)
        for known in new:
            known.reported = True
        new.sort(key=lambda die: -max(die.faces))
        return Throw(max(combinations(new, 2), key=_are_a_pair, default=(new[0],)), others)
