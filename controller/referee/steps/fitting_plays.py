"""Finds the plays, legal or not, that the mover's checkers fit."""

from __future__ import annotations

import math
from functools import lru_cache
from operator import itemgetter, mul, sub

from controller.referee.model.account import Account, Playing, State
from controller.referee.model.misreading import Change, RowFit, changes_to
from controller.referee.model.moment import Moment
from controller.rules import (
    BAR,
    OFF,
    Counts,
    Move,
    Position,
    Reason,
    Roll,
    Side,
    diagnose,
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
MOST_EXTRA = 2
"""An illegal play moves no more checkers than this beyond the dice's. More is an upset board."""
USUAL_CHOICE = 2.0
"""What choosing one of a roll's plays costs, about."""
UNFINISHED, MISCOUNT, WILD = "unfinished", "miscount", "wild"
ALIKE: dict[str, int] = {
    Reason.WRONG_DISTANCE: 30,
    Reason.BACKWARDS: 10,
    Reason.TOO_MANY_MOVES: 10,
    Reason.OPPONENTS_CHECKER: 10,
    MISCOUNT: 4,
    Reason.BLOT_NOT_ON_BAR: 1,
}
"""About how many illegal plays of a kind lie next to one legal play. Of any other kind there are two."""
ANY_SLIP = math.log(60)
"""The cost of one more checker being anywhere."""

_diagnose = lru_cache(256)(diagnose)

Candidate = tuple[float, Roll, Position]


@lru_cache(256)
def endings(position: Position, side: Side, roll: Roll) -> tuple[Position, ...]:
    """Where the roll can leave the checkers. If none can move, that is where they are."""
    return tuple(play.after for play in legal_plays(position, side, roll)) or (position,)


def choice(state: State, roll: Roll) -> float:
    """The cost of one play among all that the roll allows."""
    assert state.side is not None
    return math.log(len(endings(state.position, state.side, roll)))


def fitting(
    account: Account, moment: Moment, turn: Playing, fit: RowFit, *, whole: bool, hasty: bool = False
) -> list[Candidate]:
    """The rolls and plays that fit best, with what dice, choice and board cost. Unless `whole`, parts of plays too.

    If `hasty`, an unlikely roll is tried only where the checkers read as having gone just so far.
    """
    state, side = account.state, account.state.side
    assert side is not None
    found: list[Candidate] = []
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
    return sorted((each for each in found if each[0] <= limit), key=itemgetter(0))[:MOST_PLAYS]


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
    """The board as it lies, if the roll cannot lead there: with the kind of fault, and its cost in that kind."""
    legal, found = endings(before, side, roll), []
    nearest = ranked(before, side, roll, True, fit)[0][1].of(side)
    for own in dict.fromkeys(
        (fit.as_it_lies(nearest, total=sum(nearest)), fit.as_it_lies(nearest), fit.as_it_lies(before.of(side)))
    ):
        if (after := _with_hits(before, side, own, theirs)) in legal:
            continue
        if (moves := _apart(own, before.of(side))) > len(roll.dice) + MOST_EXTRA:
            continue
        distances = [_apart(own, each.of(side)) for each in legal]
        apart = min(distances)
        like = [each for each, distance in zip(legal, distances, strict=True) if distance == apart]
        if after.pips(side) > like[0].pips(side) and after in partial_plays(before, side, roll):
            found.append((after, UNFINISHED, math.log(2)))
        elif apart > 2 or moves > len(roll.dice) + 1:
            found.append((after, WILD, ANY_SLIP * apart))
        elif fault := _diagnose(before, side, roll, after):
            one_pip = apart == 1 and any(abs(after.pips(side) - each.pips(side)) == 1 for each in like)
            kind = MISCOUNT if one_pip and fault.reason is not Reason.BLOT_NOT_ON_BAR else fault.reason.value
            found.append((after, kind, math.log(ALIKE.get(kind, 2)) * max(apart, 1)))
    return found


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
