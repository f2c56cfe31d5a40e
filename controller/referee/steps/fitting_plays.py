"""Finds the plays, legal or not, that the mover's checkers fit."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter, mul, sub
from typing import NamedTuple

from controller.match.turns import Turn
from controller.referee.model.account import Account, Playing, State
from controller.referee.model.chances import Answer
from controller.referee.model.misreading import Change, RowFit, changes_to
from controller.referee.model.moment import Moment
from controller.rules import (
    BAR,
    OFF,
    Counts,
    Move,
    Position,
    Roll,
    Side,
    legal_plays,
    moved,
    partial_plays,
)
from controller.rules.dice import FACES
from controller.rules.position import HOME

NEAR = 10.0
"""Of the plays of one turn, those that cost this much more than the best are not followed."""
MOST_PLAYS = 12
LIKELY_ROLL = 2.5
"""A roll that costs no more than this is worth every effort."""
MOST_SLIPS = 4
"""How many legal plays an illegal one is looked for beside, and how many are followed."""
AS_GOOD = 1.0
"""An illegal play is worth following if the board fits it no more than this worse than the best legal one."""
MOST_EXTRA = 2
"""An illegal play moves no more checkers than this beyond the dice's. More is an upset board."""
STRAGGLERS = 2
"""The checkers that a player who bears off too soon may have overlooked."""
USUAL_CHOICE = 2.0
"""What choosing one of a roll's plays costs, about."""
UNFINISHED, NO_HIT, WILD = "unfinished", "a hit amiss", "wild"
HITTING = 1 / 6
"""The share of plays that hit. Only they can leave a blot behind."""
ANY_SLIP = 60
"""About how many ways there are of putting one more checker anywhere."""


class Candidate(NamedTuple):
    roll: Roll
    after: Position
    others: float = 0.0
    """What it saves that other rolls lead there too, as all do that cannot be played."""


@lru_cache(256)
def endings(position: Position, side: Side, roll: Roll) -> tuple[Position, ...]:
    """Where the roll can leave the checkers. If none can move, that is where they are."""
    return tuple(play.after for play in legal_plays(position, side, roll)) or (position,)


def choice(state: State, roll: Roll) -> float:
    """The cost of one play among all that the roll allows."""
    assert state.side is not None
    return math.log(len(endings(state.position, state.side, roll)))


def bearing_off(turn: Turn) -> list[Answer]:
    """In a race, players take off as many checkers as they can. That tells what was taken from a pile."""
    if turn.illegal or turn.roll is None or turn.before.contact:
        return []
    left = {sum(after.of(turn.side)) for after in endings(turn.before, turn.side, turn.roll)}
    return [("bearing off", "most" if sum(turn.after.of(turn.side)) == min(left) else "fewer")] * (len(left) > 1)


def fitting(
    account: Account, moment: Moment, turn: Playing, fit: RowFit, *, whole: bool, hasty: bool = False
) -> list[Candidate]:
    """The rolls and plays that fit best, by what dice, choice and board cost. Unless `whole`, parts of plays too.

    If `hasty`, an unlikely roll is tried only where the checkers read as having gone just so far.
    """
    state, side = account.state, account.state.side
    assert side is not None
    found: list[tuple[float, Roll, Position]] = []
    limit = moment.limit - account.cost
    for roll, cost in moment.rolls(turn).items():
        if cost > limit:
            break
        least = moment.once(_Pips, state.position, side, fit).least_cost(roll) if whole and cost > LIKELY_ROLL else 0.0
        if cost + least > limit or (least and hasty):
            continue
        plays, cost = moment.once(ranked, state.position, side, roll, whole, fit), cost + choice(state, roll)
        limit = min(limit, cost + plays[0][0] + (NEAR if whole else USUAL_CHOICE))
        found += [(cost + misfit, roll, after) for misfit, after in plays if cost + misfit <= limit]
    by_play = defaultdict[Position, list[tuple[float, Roll]]](list)
    for cost, roll, after in sorted((each for each in found if each[0] <= limit), key=itemgetter(0)):
        by_play[after].append((cost, roll))
    candidates: list[Candidate] = []
    for after, rolls in by_play.items():  # The second roll only shows how sure the first is.
        others = math.log(sum([math.exp(rolls[0][0] - cost) for cost, _ in rolls]))
        candidates += [Candidate(roll, after, others) for _, roll in rolls[:2]]
    return candidates[:MOST_PLAYS]


def ranked(position: Position, side: Side, roll: Roll, whole: bool, fit: RowFit) -> list[tuple[float, Position]]:
    """The roll's plays that fit the row best, each with its cost."""
    positions, changed = _plays(position, side, roll, whole)
    return sorted(zip(fit.costs(changed), positions, strict=True), key=itemgetter(0))[:MOST_PLAYS]


@lru_cache(256)
def _plays(
    position: Position, side: Side, roll: Roll, whole: bool
) -> tuple[tuple[Position, ...], list[tuple[Change, ...]]]:
    positions, before = (
        endings(position, side, roll) if whole else tuple(partial_plays(position, side, roll)),
        position.of(side),
    )
    return positions, [changes_to(after.of(side), before) for after in positions]


class _Pips:
    """A quick bound on what a roll's best play costs, from how far the checkers read as having gone."""

    def __init__(self, position: Position, side: Side, fit: RowFit) -> None:
        before, theirs = position.of(side), position.of(side.opponent)
        lies = fit.as_it_lies(before)
        self._gone = sum(map(mul, map(sub, before, lies), range(1, BAR + 1)))
        self._may_waste = bool(before[BAR - 1]) or sum(before[HOME:]) <= 3
        self._slack = fit.least_doubt() * (1 if self._may_waste or sum(lies) != sum(before) else 2)
        points = [(point, count) for point, count in enumerate(before, 1) if count]
        self._movable = {
            die: sum([count for point, count in points if point > die and theirs[BAR - 1 - point + die] < 2])
            for die in FACES
        }

    def least_cost(self, roll: Roll) -> float:
        length, cramped = sum(roll.dice), min(self._movable[roll.high], self._movable[roll.low]) < len(roll.dice)
        if self._gone == length or (self._gone < length and (self._may_waste or cramped)):
            return 0.0
        return self._slack + USUAL_CHOICE


def misplays(
    before: Position, side: Side, roll: Roll, fit: RowFit, theirs: RowFit
) -> list[tuple[Position, str, float]]:
    """The boards that fit and that the roll cannot lead to: each with the kind of fault, and its cost in that kind."""
    legal, found = endings(before, side, roll), []
    whole, parts = (ranked(before, side, roll, each, fit)[:MOST_SLIPS] for each in (True, False))
    least, nearest = whole[0][0], whole[0][1].of(side)
    near = [slip for _, play in (*whole, *parts) for slip in fit.one_checker_from(play.of(side))]
    near += [play.of(side) for _, play in parts]
    slips = [slip for slip in sorted(dict.fromkeys(near), key=fit.cost) if fit.cost(slip) < least + AS_GOOD]
    for own in dict.fromkeys((*slips[:MOST_SLIPS], fit.as_it_lies(nearest), fit.as_it_lies(before.of(side)))):
        if (after := _with_hits(before, side, own, theirs)) in legal:
            continue
        if _apart(own, before.of(side)) > len(roll.dice) + MOST_EXTRA:
            continue
        faults: dict[str, float] = {}
        for kind, alike in _faults(before, side, roll, own):
            faults[kind] = faults.get(kind, 0.0) + 1 / alike
        faults = {kind: faults[kind] for kind in (UNFINISHED, NO_HIT) if kind in faults} or faults
        apart = min(_apart(own, each.of(side)) for each in legal)
        faults = faults or {WILD: ANY_SLIP ** (0.5 - apart)}
        found += [(after, kind, -math.log(share)) for kind, share in faults.items()]
    return found


def _faults(before: Position, side: Side, roll: Roll, own: Counts) -> Iterator[tuple[str, float]]:
    """The single faults that lead to these counts, each with about how many like it there are to one legal play."""
    for position, stage in partial_plays(before, side, roll).items():
        counts, plays = position.of(side), max(len(stage.next_moves), 1)
        if counts == own:
            yield (NO_HIT, HITTING) if stage.complete else (UNFINISHED, 2 ** len(stage.remaining) / plays)
        elif len(stage.remaining) <= 1 and _apart(own, counts) == 1 and -1 in (gains := [0, *map(sub, own, counts)]):
            start, end, points = gains.index(-1), gains.index(1) if 1 in gains else OFF, sum(map(bool, counts))
            ends, near = {max(start - die, OFF) for die in stage.remaining or roll.dice}, abs(start - end) <= max(FACES)
            if end == OFF and far_from_home(own):
                yield "off, far from home", 1
            elif end in ends:
                yield "a move too many" if stage.complete else "a forbidden move", points * len(ends) / plays
            elif not (near and any(move.start == start for move in stage.next_moves)):
                yield "any move", points * (max(FACES) if near else BAR) / plays
            elif end > start:
                yield "backwards", 2
            else:
                yield ("a miscount", 2) if abs(end - min(ends)) == 1 else ("another number", 3)


def far_from_home(counts: Counts) -> bool:
    """True if so many checkers are out that nobody could think that bearing off has begun."""
    return sum(counts[HOME:]) > STRAGGLERS


def _apart(one: Counts, other: Counts) -> int:
    """How many checkers must be carried to turn one side's counts into the others."""
    return (sum(map(abs, map(sub, one, other))) + abs(sum(one) - sum(other))) // 2


def _with_hits(before: Position, side: Side, own: Counts, row: RowFit) -> Position:
    """The mover's checkers so, and on the bar each opposing blot that reads as gone or that a hidden checker covers."""
    theirs, landed = (
        before.of(side.opponent),
        [point for point, gain in enumerate(map(sub, own, before.of(side)), 1) if gain > 0],
    )
    position = Position.seen_by(side, own, theirs)
    lies = row.as_it_lies(theirs)
    hit = [
        point
        for point, count in enumerate(theirs[:-1], 1)
        if count == 1 and (BAR - point in landed if point - 1 in row.row.hidden else not lies[point - 1])
        if BAR - point in landed or lies[-1] > theirs[-1] or row.row.counts[-1] > theirs[-1]
    ]
    return moved(position, side.opponent, [Move(point, BAR) for point in hit if point != OFF])
