"""What a roll allows: single moves, whole plays, and the stages on the way to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from controller.rules.dice import FACES, Roll
from controller.rules.position import BAR, HOME, OFF, Counts, Position, Side

CACHED_ROLLS = 512
"""Positions with a roll whose plays are remembered: all 21 rolls of two dozen positions, a few megabytes."""


class Move(NamedTuple):
    """One checker going from one of the mover's own points to another. In a legal play, that is one die."""

    start: int
    end: int
    hit: bool = False


class Play(NamedTuple):
    """A whole turn: one move for each die, in a playable order, and the position they leave."""

    moves: tuple[Move, ...]
    after: Position


@dataclass(frozen=True, slots=True)
class Stage:
    """A position on the way to a legal play."""

    moves: tuple[Move, ...]
    """One sequence of moves that leads to this stage."""
    remaining: tuple[int, ...]
    """The dice that can and must still be played, high first. Empty when this is a legal play as it stands."""
    next_moves: frozenset[Move]
    """Every single move from here that leads on to a legal play."""

    @property
    def complete(self) -> bool:
        return not self.remaining


_Board = tuple[Counts, Counts]
"""The mover's counts and the opponent's."""

# Making a named tuple costs as much as making the board, so these are made once.
_QUIET_MOVES = {die: [Move(start, max(start - die, OFF)) for start in range(BAR + 1)] for die in FACES}


def _steps(own: Counts, opposing: Counts, die: int, highest: int = BAR, lowest: int = 1) -> list[tuple[Move, _Board]]:
    """Each move that one die allows from the points `highest` to `lowest`, with the board after it."""
    starts = [BAR] if own[BAR - 1] else [point for point in range(highest, lowest - 1, -1) if own[point - 1]]
    found, quiet = [], _QUIET_MOVES[die]
    for start in starts:
        end = start - die
        blockers = 0
        if end > OFF:
            blockers = opposing[BAR - 1 - end]
            if blockers > 1:
                continue
        elif any(own[HOME if end == OFF else start :]):
            continue
        mine, theirs = list(own), opposing
        mine[start - 1] -= 1
        if end > OFF:
            mine[end - 1] += 1
        if blockers:
            theirs = (*opposing[: BAR - 1 - end], 0, *opposing[BAR - end : BAR - 1], opposing[BAR - 1] + 1)
        found.append((Move(start, end, True) if blockers else quiet[start], (tuple(mine), theirs)))
    return found


def _furthest(board: _Board, dice: tuple[int, ...]) -> tuple[int, dict[_Board, tuple[Move, ...]]]:
    """How many of the dice can be played in this order, and the boards that gives."""
    # Any play of doubles can be made from the back forwards, so other orders need not be tried.
    ordered = dice[0] == dice[1]
    reached: dict[_Board, tuple[Move, ...]] = {board: ()}
    for played, die in enumerate(dice):
        further: dict[_Board, tuple[Move, ...]] = {}
        for (own, opposing), moves in reached.items():
            for move, after in _steps(own, opposing, die, moves[-1].start if ordered and moves else BAR):
                if after not in further:
                    further[after] = (*moves, move)
        if not further:
            return played, reached
        reached = further
    return len(dice), reached


@lru_cache(CACHED_ROLLS)
def legal_plays(position: Position, side: Side, roll: Roll) -> tuple[Play, ...]:
    """One play for each position that the roll can lead to. Empty when no checker can move."""
    board = (position.of(side), position.of(side.opponent))
    played, reached = _furthest(board, roll.dice)
    if not roll.is_double:
        played_low_first, others = _furthest(board, (roll.low, roll.high))
        if played_low_first > played:
            played, reached = played_low_first, others
        elif played_low_first == 2:
            reached = others | reached
    if not played:
        return ()
    if side is Side.LIGHT:
        return tuple([Play(moves, Position(own, opposing)) for (own, opposing), moves in reached.items()])
    return tuple([Play(moves, Position(opposing, own)) for (own, opposing), moves in reached.items()])


@lru_cache(CACHED_ROLLS // 8)
def may_be_blocked(position: Position, side: Side) -> bool:
    """True if some roll lets no checker move."""
    return not all(_steps(position.of(side), position.of(side.opponent), die) for die in FACES)


def find_play(before: Position, side: Side, roll: Roll, after: Position) -> Play | None:
    """The legal play that gives `after`, if any. When nothing can move, leaving the board alone is that play."""
    plays = legal_plays(before, side, roll) or (Play((), before),)
    return next((play for play in plays if play.after == after), None)


def is_legal(before: Position, side: Side, roll: Roll, after: Position) -> bool:
    """True if `find_play` would find a play. Most that use every die are recognised without listing the others."""
    goal = (after.of(side), after.of(side.opponent))
    for dice in (roll.dice,) if roll.is_double else (roll.dice, roll.dice[::-1]):
        board, start = (before.of(side), before.of(side.opponent)), BAR
        for die in dice:
            while start > 1 and board[0][start - 1] <= goal[0][start - 1]:
                start -= 1
            if not (steps := _steps(*board, die, start, start)):
                break
            board = steps[0][1]
        else:
            if board == goal:
                return True
    return find_play(before, side, roll, after) is not None


@lru_cache(CACHED_ROLLS // 8)
def partial_plays(position: Position, side: Side, roll: Roll) -> Mapping[Position, Stage]:
    """Every position that a legal play passes through, the untouched one and the finished ones included."""
    plays = legal_plays(position, side, roll)
    goals = {play.after for play in plays} or {position}
    length = len(plays[0].moves) if plays else 0
    stages: dict[Position, Stage] = {}
    dice_ahead: dict[tuple[_Board, tuple[int, ...]], tuple[int, ...] | None] = {}

    def explore(board: _Board, dice: tuple[int, ...], moves: tuple[Move, ...]) -> tuple[int, ...] | None:
        """The dice still to be played from here, or None if no legal play lies ahead."""
        if (board, dice) in dice_ahead:
            return dice_ahead[board, dice]
        here = Position.seen_by(side, *board)
        ahead: tuple[int, ...] | None = () if len(moves) == length and here in goals else None
        onward = set()
        for index, die in enumerate(dice if len(moves) < length else ()):
            if index and die == dice[0]:
                break
            for move, after in _steps(*board, die):
                rest = explore(after, dice[:index] + dice[index + 1 :], (*moves, move))
                if rest is not None:
                    onward.add(move)
                    ahead = ahead or tuple(sorted((die, *rest), reverse=True))
        if ahead is not None:
            stages[here] = _merged(stages.get(here), Stage(moves, ahead, frozenset(onward)))
        dice_ahead[board, dice] = ahead
        return ahead

    explore((position.of(side), position.of(side.opponent)), roll.dice, ())
    return MappingProxyType(stages)


def _merged(known: Stage | None, found: Stage) -> Stage:
    """In a bear-off, different dice can give the same position. The player may have meant either."""
    if known is None:
        return found
    kept = found if found.complete else known
    return Stage(kept.moves, kept.remaining, known.next_moves | found.next_moves)


def moved(position: Position, side: Side, moves: Iterable[Move]) -> Position:
    """The position after the moves, legal or not. A move hits only if it says so.

    Raises ValueError when a move has no checker to take or to hit.
    """
    own, opposing = list(position.of(side)), list(position.of(side.opponent))
    for move in moves:
        if move.start != OFF:
            own[move.start - 1] -= 1
        if move.end != OFF:
            own[move.end - 1] += 1
        if move.hit:
            opposing[BAR - 1 - move.end] -= 1
            opposing[BAR - 1] += 1
    if min(own + opposing) < 0:
        raise ValueError("a move has no checker to take or to hit")
    return Position.seen_by(side, tuple(own), tuple(opposing))
