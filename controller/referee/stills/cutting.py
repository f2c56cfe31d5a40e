"""Says where one still ends and the next begins. Time is in seconds, so any rate from five frames a second will do."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from controller.match import orders
from controller.referee.stills.board import BLINDING_PLACES, TRAY, Board, BoardTracker
from controller.referee.stills.cube import CubeRest, CubeTracker
from controller.referee.stills.dice import DiceTracker, Throw
from vision.observation import COVER_CELL, Count, CubeSighting, Observation

BLIND_S = 1.5
"""With no frames, or no board in them, for this long, something may have gone by."""
FOUND_S = 1.0
"""Dice and cube that are seen this soon after a blind spell may have lain there all along."""
RESTART_S = 20.0
"""The unseen time that a restart stands for: enough for a few turns."""
GLIMPSE_S = 0.35
"""Places that hands have long hidden make a new still when they are uncovered, at most this often."""
JITTER_S = 0.7
"""A hand that stirs over the same places for this long is resting there."""
PRESS_S = 1.5
"""A hand that stays beyond the board for longer is doing something else than pressing a clock."""
FIELD_CELLS = range(round(1 / COVER_CELL))


class Rest(IntEnum):
    """How long the board has been left alone."""

    MOVING = 0
    SETTLED = 1
    PAUSED = 2
    """Longer than it takes to finish a play in the same breath as lifting the dice."""
    STANDING = 3
    """Long enough to be meant."""


RESTS_S = (0.0, 0.15, 1.5, 3.0)


class Reach(NamedTuple):
    """A hand has gone beyond an end of the board and straight back, as it does to press a clock."""

    on_left: bool


class End:
    """No more observations will come."""


Said = orders.EndTurn | orders.SetDice | orders.Double | orders.Take | orders.Drop | orders.Beaver | orders.Resign
Cue = Throw | CubeRest | Reach | Said | End | None
"""What begins a still, besides the checkers."""


@dataclass(frozen=True, slots=True)
class Still:
    t: float
    board: Board
    before: tuple[Count, ...]
    """The counts of the last still."""
    hidden_since: Mapping[int, float]
    cue: Cue
    changes: Count
    """How many places have changed since the last still, in each colour."""
    rest: Rest
    blind: bool
    """True from a spell in which nothing was seen until every place has been seen again."""
    cube: CubeSighting | None
    """Where the cube was last put down."""
    cube_away: bool = False
    """True while that spot is in view and has been empty for a while."""
    cube_taken: bool = False
    """True if a hand has taken it from there since the last throw."""
    back_at: float = -math.inf
    """When the last blind spell ended."""

    @property
    def in_motion(self) -> bool:
        """True if hands are at work, and nothing has come to rest."""
        return not self.rest and isinstance(self.cue, Reach | None)


class Cutter:
    """Observations in, stills out."""

    def __init__(self, t: float, last_seen: Sequence[Count] = ()) -> None:
        """After a restart in mid-game, `last_seen` is what the places held."""
        restarted = bool(last_seen)
        self.t = self._touched_at = self._stirred_at = self._cut_at = t
        self._unseen = frozenset[tuple[int, int]]()
        self._checkers, self.dice, self._cube = BoardTracker(last_seen), DiceTracker(), CubeTracker()
        self._saw_at = t - RESTART_S if restarted else math.inf
        self._back_at, self._unseen_since = -math.inf, frozenset[int]()
        self._awaited = frozenset[int]()
        """The places that no still has shown since dice last came or went."""
        self._reached_at: list[float | None] = [None, None]
        self._thrown_without_cube = False
        self._reach: Reach | None = None
        self._changes, self._taken = Count(), 0
        self.last = Still(
            t, self.board, self.board.counts, self._checkers.hidden_since, None, Count(), Rest.MOVING, restarted, None
        )

    @property
    def board(self) -> Board:
        return self._checkers.board

    @property
    def changes(self) -> int:
        """How often a place has changed so far."""
        return sum(self._checkers.changes)

    @property
    def hands(self) -> bool:
        """True while anything covers the field or moves over it."""
        return bool(self.board.hidden) or any(
            column in FIELD_CELLS and row in FIELD_CELLS for column, row in self._unseen
        )

    @property
    def rest(self) -> Rest:
        alone_s = self.t - self._touched_at + 1e-6
        if self._stirred_at > self.t - RESTS_S[1] and alone_s < JITTER_S:
            return Rest.MOVING
        return Rest(bisect(RESTS_S, alone_s) - 1)

    def look(self, observation: Observation) -> Iterator[Still]:
        """The stills that begin with this frame."""
        t = self.t = observation.t
        before, last = self.board, self.last
        self._checkers.look(observation)
        board = self.board
        if observation.unseen != self._unseen:
            self._unseen, self._stirred_at = observation.unseen, t if board.hidden else self._stirred_at
        if len(board.hidden) >= BLINDING_PLACES:
            self._touched_at = t
            return
        if t - self._saw_at > BLIND_S:
            self._back_at, self._unseen_since, self._touched_at = t, board.hidden, t
        self._saw_at = t
        if self._checkers.changes != self._changes:
            self.dice.checkers_moved()
        cues: list[Cue] = [cue for cue in (self._cube.look(observation), self.dice.look(observation)) if cue]
        if board is not before or self.dice.taken != self._taken or not self._checkers.steady:
            self._touched_at = t
        self._watch_ends(observation)
        if self._reach and self.rest:
            cues, self._reach = [*cues, self._reach], None
        glimpsed = bool(self._awaited - board.hidden) and t - self._cut_at >= GLIMPSE_S
        if (
            cues
            or glimpsed
            or self.rest > last.rest
            or self._checkers.changes != self._changes
            or last.board.blank
            or self.dice.taken != self._taken
        ):
            yield from map(self.cut, cues or [None])
        elif self.rest < last.rest:
            self.last = replace(last, rest=self.rest)

    def cut(self, cue: Cue) -> Still:
        """Begins a still now."""
        blind = bool(self._unseen_since) or self.t - self._back_at <= FOUND_S or self._saw_at < self.t - BLIND_S
        self._unseen_since &= self.board.hidden
        before, self._changes = self.last.board.counts, self._checkers.changes
        pairs = [pair for pair in zip(before[:TRAY], self.board.counts, strict=False) if pair[0] != pair[1]]
        changes = Count(*(sum(was[colour] != now[colour] for was, now in pairs) for colour in (0, 1)))
        self._awaited = (
            self.board.hidden if cue or self.dice.taken != self._taken else self._awaited & self.board.hidden
        )
        cube = self._cube
        taken = cube.fetched and not self._thrown_without_cube
        self._thrown_without_cube = cube.fetched and (self._thrown_without_cube or isinstance(cue, Throw))
        self._taken, self._cut_at = self.dice.taken, self.t
        self.last = Still(
            self.t,
            self.board,
            before,
            self._checkers.hidden_since,
            cue,
            changes,
            self.rest,
            blind,
            cube.cube,
            cube.away,
            taken,
            self._back_at,
        )
        return self.last

    def _watch_ends(self, observation: Observation) -> None:
        for end, (reached, since) in enumerate(zip(observation.beyond, self._reached_at, strict=True)):
            if reached and since is None:
                self._reached_at[end] = observation.t
            elif not reached and since is not None:
                self._reached_at[end] = None
                self._reach = Reach(end == 0) if observation.t - since <= PRESS_S else None
