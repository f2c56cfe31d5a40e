"""The likeliest turns behind a stretch of a game that was not seen.

A beam search from the last known position to the next. Costs are in nats: less is likelier.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, permutations, takewhile
from operator import attrgetter, itemgetter, mul, sub

from controller.match.conflicts import Conflict, conflict_at, up_to
from controller.match.orders import TypedTurn
from controller.match.state import Game
from controller.match.turns import Doubt, Inference, Turn
from controller.rules import BAR, OPENING, ROLLS, Counts, Match, Position, Roll, Side, Terms, find_play, legal_plays

MOST_MISSING = 10
"""Turns in one gap. Longer ones have so many explanations that none is worth offering."""
SHORT_GAP = 2
"""The referee may have guessed the position after so few turns, so only that after the next seen turn is trusted."""
OFFERED = 5
BEAM = 12
LENGTHS_TRIED = 3
TURN_COST = 1.5
"""The cost of each missing turn, when the number of missing turns is chosen."""
PIPS_A_TURN, PIPS_VARIANCE, LEAST_PIPS = 8.17, 18.8, 3
HIT_COST = 2.5
"""The cost of a hit that has yet to happen."""
PIPS_LOST_TO_A_HIT = 12
CHECKER_COST = 0.3
"""The cost of each checker that has yet to reach its place."""
DOUBLES_COST = 1.5
"""The further cost of each checker that only doubles could bring to its place in time."""
BLOCKED_COST = 5.0
"""The cost of a way that needs part of a roll to be unplayable."""
BLOT_COST = 0.4
"""Players leave few blots, which is all that tells two orders of the same moves apart."""

_Path = tuple[TypedTurn, ...]
_DISTANCES = {
    *(way for roll in ROLLS if not roll.is_double for way in ((roll.low, roll.high), (roll.low + roll.high,))),
    *(
        tuple(die * moves for moves in shares)
        for die in range(1, 7)
        for shares in ((4,), (1, 3), (2, 2), (1, 1, 2), (1, 1, 1, 1))
    ),
}
"""How far the checkers of a whole roll can go, the shortest way first."""


@dataclass(frozen=True, slots=True)
class Gap:
    """Entries `start` to `stop` of a game, as in a slice, are guesses. Any one of `fillings` could replace them."""

    start: int
    stop: int
    fillings: tuple[_Path, ...]
    """The sequences of turns that could fill the gap, likeliest first."""


def next_known(game: Game, index: int) -> Turn | None:
    """The first turn from an entry on that was observed or typed, as it was first recorded."""
    turns = (entry.original or entry for entry in game.entries[index:] if isinstance(entry, Turn))
    return next(
        (turn for turn in takewhile(attrgetter("placed"), turns) if turn.roll and (observed(turn) or turn.by_hand)),
        None,
    )


def end_of_guesses(game: Game, index: int) -> int:
    """The first entry from this one on that is not a turn which the referee only guessed."""
    for entry in game.entries[index:]:
        if not isinstance(entry, Turn) or observed(entry) or entry.by_hand or not (entry.unsure and entry.placed):
            break
        index += 1
    return index


def opens_gap(game: Game, index: int) -> bool:
    """True if turns may be missing at an entry: it is a guess, or does not follow from the entry before."""
    entry = game.entries[index]
    if not isinstance(entry, Turn) or not (entry.unsure and entry.placed):
        return False
    return not observed(entry) or conflict_at(game, index) in (Conflict.OUT_OF_TURN, Conflict.IMPOSSIBLE_PLAY)


def fill_gap(game: Game, start: int) -> Gap:
    """Ways from the position before an entry to the next one that was seen."""
    stop = end_of_guesses(game, start)
    so_far, anchor = up_to(game, start), next_known(game, stop)
    fillings: list[_Path] = []
    if anchor:
        through = _GapSearch(so_far, anchor.after, anchor.side, anchor.roll)
        longest = SHORT_GAP + 1 if anchor.legal else MOST_MISSING + 1
        fillings = [path[:-1] for path in through.paths(longest)]
        if anchor.legal and not fillings:
            fillings = _GapSearch(so_far, anchor.before, anchor.side.opponent).paths(MOST_MISSING)
    elif stop > start and isinstance(last := game.entries[stop - 1], Turn):
        fillings = _GapSearch(so_far, (last.original or last).after, last.side).paths(MOST_MISSING)
    return Gap(start, stop, tuple(filling for filling in fillings if filling or stop > start))


def bridge(start: Position, on_roll: Side | None, usual: Position, target: Position, last: Side, longest: int) -> _Path:
    """The likeliest turns from one position to another, the last by `last`. `usual` opens a game."""
    so_far = Game(Match(Terms(nackgammon=usual != OPENING)), start, on_roll)
    return next(iter(_GapSearch(so_far, target, last).paths(longest)), ())


def sent_back(now: Counts, wanted: Counts) -> int:
    """The fewest of a side's checkers that must be hit on the way from one position to another."""
    return max(accumulate(map(sub, reversed(wanted), reversed(now)), initial=0))


def blots(own: Counts) -> int:
    return own[: BAR - 1].count(1)


def observed(turn: Turn) -> bool:
    """True if the camera saw the turn's roll and the position after it, even if they do not fit each other."""
    turn = turn.original or turn
    guessed = Doubt.MISSED in turn.doubts or Inference.TURN in turn.inferred or turn.by_hand
    return turn.roll is not None and (turn.seen or not guessed)


@dataclass(frozen=True, slots=True)
class _GapSearch:
    so_far: Game
    target: Position
    last_side: Side
    last_roll: Roll | None = None

    def paths(self, longest: int) -> list[_Path]:
        start, on_roll = self.so_far.position, self.so_far.on_roll
        opening = on_roll is None and start == self.so_far.opening.terms.start
        lengths = [n for n in range(1, longest + 1) if on_roll in (None, self._mover(n))]
        promising = sorted((self._estimate(start, n) + TURN_COST * n, n) for n in lengths)[:LENGTHS_TRIED]
        # A very short way costs almost nothing to try, and explains more simply than any longer one.
        tried = dict.fromkeys([*(n for n in lengths if n <= 2), *(n for cost, n in promising if cost < math.inf)])
        found = next(filter(None, (self._of_length(start, n, opening) for n in tried)), [])
        return [path for _, path in found]

    def _mover(self, turns_left: int) -> Side:
        return self.last_side if turns_left % 2 else self.last_side.opponent

    def _of_length(self, start: Position, length: int, opening: bool) -> list[tuple[float, _Path]]:
        beam: dict[Position, list[tuple[float, _Path]]] = {start: [(0.0, ())]}
        for left in range(length, 0, -1):
            side = self._mover(left)
            steps: dict[Position, list[tuple[Position, Roll | None, float]]] = {}
            outlook: dict[Position, float] = {}
            for position, ways in beam.items():
                for roll, after in self._turns(position, left, opening and left == length):
                    if (ahead := self._estimate(after, left - 1)) < math.inf:
                        cost = _turn_cost(position, side, roll, after)
                        outlook[after] = min(outlook.get(after, math.inf), ways[0][0] + cost + ahead)
                        steps.setdefault(after, []).append((position, roll, cost))
            beam = {
                after: heapq.nsmallest(
                    OFFERED,
                    [
                        (so_far + cost, (*path, TypedTurn(side, roll, after)))
                        for position, roll, cost in steps[after]
                        for so_far, path in beam[position]
                    ],
                    key=itemgetter(0),
                )
                for after in heapq.nsmallest(BEAM, outlook, key=outlook.__getitem__)
            }
        return beam.get(self.target, [])

    def _turns(self, position: Position, left: int, opening: bool) -> Iterator[tuple[Roll | None, Position]]:
        side = self._mover(left)
        if position.winner:
            return
        if left == 1 and self.last_roll:
            if find_play(position, side, self.last_roll, self.target):
                yield self.last_roll, self.target
            return
        if position.closed_out(side):
            yield None, position
            return
        for roll in ROLLS:
            if not (opening and roll.is_double):
                for after in [play.after for play in legal_plays(position, side, roll)] or [position]:
                    yield roll, after

    def _estimate(self, position: Position, left: int) -> float:
        """What it will cost to reach the target in so many turns. Infinite if that cannot be done."""
        light = (left + (self.last_side is Side.LIGHT)) // 2
        cost = _side_estimate(position.light, self.target.light, light, left - light)
        return cost + _side_estimate(position.dark, self.target.dark, left - light, light)


def _turn_cost(before: Position, side: Side, roll: Roll | None, after: Position) -> float:
    left_open = blots(after.of(side)) - blots(before.of(side))
    return BLOT_COST * max(left_open, 0) - (math.log(roll.chance) if roll else 0.0)


@lru_cache(4096)
def _side_estimate(now: Counts, wanted: Counts, turns: int, opposing_turns: int) -> float:
    gains = list(map(sub, wanted, now))
    arrivals = sum([gain for gain in gains[: BAR - 1] if gain > 0]) - sum(gains)
    if arrivals > 4 * turns or sum(gains) > 0 or (hits := sent_back(now, wanted)) > 4 * opposing_turns:
        return math.inf
    if not turns:
        return HIT_COST * hits
    pips = PIPS_LOST_TO_A_HIT * hits - sum(map(mul, gains, range(1, BAR + 1)))
    variance = PIPS_VARIANCE * turns + PIPS_LOST_TO_A_HIT**2 / 3 * (hits + bool(now[BAR - 1]))
    cost = HIT_COST * hits + CHECKER_COST * arrivals + (pips - PIPS_A_TURN * turns) ** 2 / (2 * variance)
    cost += DOUBLES_COST * max(0, arrivals - 2 * turns)
    if not hits and not sum(gains) and (pips < LEAST_PIPS * turns or (turns == 1 and not _is_one_roll(gains))):
        cost += BLOCKED_COST
    return cost


def _is_one_roll(gains: list[int]) -> bool:
    """True if one whole roll can make these changes to a side's points when nothing is in its way."""
    starts = [point for point, gain in enumerate(gains) for _ in range(-gain)]
    ends = [point for point, gain in enumerate(gains) for _ in range(gain)]
    return any(tuple(sorted(map(sub, starts, pairing))) in _DISTANCES for pairing in permutations(ends))
