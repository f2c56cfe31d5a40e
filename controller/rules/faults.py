"""Why a play is illegal, in the terms that players use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate

from controller.rules.dice import Roll
from controller.rules.guess import guess_moves, miscount
from controller.rules.plays import Move, find_play, legal_plays
from controller.rules.position import BAR, HOME, OFF, Counts, Position, Side
from controller.rules.restoring import Shift, changes, shifts


class Reason(StrEnum):
    """Why a play is illegal. Each comment names the data that a `Fault` with this reason carries."""

    BLOCKED = "blocked"  # point
    ENTER_FIRST = "enter-first"
    BOTH_DICE = "both-dice"  # die: the one left over
    HIGHER_DIE = "higher-die"  # die
    NOT_ALL_HOME = "not-all-home"  # point: the straggler's, which may be the bar
    WRONG_DISTANCE = "wrong-distance"  # point: where the checker started; distance
    BACKWARDS = "backwards"  # point: where the checker started, which may be off
    TOO_MANY_MOVES = "too-many-moves"
    FOUR_TIMES = "four-times"  # die
    BLOT_NOT_ON_BAR = "blot-not-on-bar"  # point
    HIGHER_POINT = "higher-point"  # point: the one still occupied
    OPPONENTS_CHECKER = "opponents-checker"  # point: where it stood; BAR and OFF are the opponent's bar and tray
    NOT_PLAYED = "not-played"
    NO_CHECKER = "no-checker"  # point; only a written play can have this fault


@dataclass(frozen=True, slots=True)
class Fault:
    """An illegal play. Points are numbered from the mover's side."""

    reason: Reason
    point: int | None = None
    die: int | None = None
    distance: int | None = None
    moves: tuple[Move, ...] = ()
    """What seems to have been played."""
    put_back: tuple[Shift, ...] = ()
    """What restores the position before the play."""


def diagnose(before: Position, side: Side, roll: Roll, after: Position) -> Fault | None:
    """What is wrong with a finished turn, judged from the two positions alone; None if it is legal."""
    if find_play(before, side, roll, after):
        return None
    moves = guess_moves(before, side, roll, after)
    undone = tuple(Shift(side, move.end, move.start) for move in moves)
    opponents = tuple(shift for shift in shifts(after, before) if shift.side is not side)
    return replace(first_fault(before, side, roll, after, moves), moves=moves, put_back=undone + opponents)


def first_fault(before: Position, side: Side, roll: Roll, after: Position, moves: Sequence[Move]) -> Fault:
    """The plainest of the things that are wrong with an illegal play."""
    if after == before:
        return Fault(Reason.NOT_PLAYED)
    for move in moves:
        if OFF < move.end < BAR and move.end < move.start and _blocked(before, side, move.end):
            return Fault(Reason.BLOCKED, move.end)
    lost, gained = changes(before, after, side.opponent)
    for point in lost:
        if point in (OFF, BAR):
            return Fault(Reason.OPPONENTS_CHECKER, point)
        if before.at(side.opponent, point) > 1 or not moves:
            return Fault(Reason.OPPONENTS_CHECKER, BAR - point)
    alike = [play.after for play in legal_plays(before, side, roll) if play.after.of(side) == after.of(side)]
    if not alike:
        return _fault_of_dice(before, side, roll, after) or _fault_of_distance(side, roll, after, moves)
    # The mover's own checkers stand right, so what is wrong is a hit.
    hits = min((changes(before, legal, side.opponent)[0] for legal in alike), key=lambda due: len({*due} ^ {*lost}))
    for point in lost:
        if point not in hits:
            return Fault(Reason.OPPONENTS_CHECKER, BAR - point)
    missed = [point for point in hits if point not in lost or gained.count(BAR) < len(lost)]
    return Fault(Reason.BLOT_NOT_ON_BAR, BAR - missed[0]) if missed else Fault(Reason.OPPONENTS_CHECKER, BAR)


def _blocked(position: Position, side: Side, point: int) -> bool:
    return position.at(side.opponent, BAR - point) > 1


def _fault_of_dice(before: Position, side: Side, roll: Roll, after: Position) -> Fault | None:
    """The rule that was broken if the checkers went as far as the dice say; None if they did not."""
    ways = list(_ways(before, side, roll.dice, after.of(side)))
    if not ways:
        return None
    broken, unplayed = min(ways, key=lambda way: (len(way[0]), len(way[1])))
    if broken:
        return broken[0]
    if roll.is_double:
        return Fault(Reason.FOUR_TIMES, die=roll.high)
    if len(legal_plays(before, side, roll)[0].moves) == 1:
        return Fault(Reason.HIGHER_DIE, die=roll.high)
    return Fault(Reason.BOTH_DICE, die=unplayed[0])


def _ways(
    position: Position, side: Side, dice: tuple[int, ...], goal: Counts
) -> Iterator[tuple[tuple[Fault, ...], tuple[int, ...]]]:
    """Each way for the dice to bring the side's checkers to the goal: the rules it breaks, and the dice left."""
    own = position.of(side)
    if own == goal:
        yield (), dice
        return
    if any(have < need for have, need in zip(accumulate(own[::-1]), accumulate(goal[::-1]), strict=True)):
        return  # Some checker has already passed its goal.
    if sum(point * (have - need) for point, (have, need) in enumerate(zip(own, goal, strict=True), 1)) > sum(dice):
        return
    for index, die in enumerate(dice[:1] if len(set(dice)) == 1 else dice):
        for start in range(BAR, OFF, -1):
            if own[start - 1]:
                stepped = tuple(n - (point == start) + (point == start - die) for point, n in enumerate(own, 1))
                following = Position.seen_by(side, stepped, position.of(side.opponent))
                for broken, unplayed in _ways(following, side, dice[:index] + dice[index + 1 :], goal):
                    yield (*_broken_by_step(position, side, start, die), *broken), unplayed


def _broken_by_step(position: Position, side: Side, start: int, die: int) -> Iterator[Fault]:
    rearmost = position.rearmost(side)
    if rearmost == BAR and start != BAR:
        yield Fault(Reason.ENTER_FIRST)
    if start > die:
        if _blocked(position, side, start - die):
            yield Fault(Reason.BLOCKED, start - die)
    elif rearmost > HOME:
        yield Fault(Reason.NOT_ALL_HOME, rearmost)
    elif start < die and start < rearmost:
        yield Fault(Reason.HIGHER_POINT, rearmost)


def _fault_of_distance(side: Side, roll: Roll, after: Position, moves: Sequence[Move]) -> Fault:
    """What is wrong with moves that the dice cannot account for."""
    for move in moves:
        if move.end > move.start:
            return Fault(Reason.BACKWARDS, move.start)
    if after.at(side, BAR) and any(move.start != BAR for move in moves):
        return Fault(Reason.ENTER_FIRST)
    if after.rearmost(side) > HOME and any(move.end == OFF for move in moves):
        return Fault(Reason.NOT_ALL_HOME, after.rearmost(side))
    if _too_many(roll, moves):
        return Fault(Reason.TOO_MANY_MOVES)
    odd = max(moves, key=lambda move: (miscount(move, roll), not _fits_a_die(move, roll), move.start - move.end))
    return Fault(Reason.WRONG_DISTANCE, odd.start, distance=odd.start - odd.end)


def _fits_a_die(move: Move, roll: Roll) -> bool:
    return move.start - move.end in roll.dice


def _too_many(roll: Roll, moves: Sequence[Move]) -> bool:
    distances = sorted(move.start - move.end for move in moves)
    if len(moves) > len(roll.dice):
        return True
    if roll.is_double:
        return all(move.end == OFF or (move.start - move.end) % roll.high == 0 for move in moves)
    # With 31, 8/4 6/5 is more likely a miscounted 3 than a third move; with 65, 24/13 8/3 is a third move.
    return len(moves) == 2 and distances[1] == sum(roll.dice) and distances[0] in roll.dice and distances[0] > 1
