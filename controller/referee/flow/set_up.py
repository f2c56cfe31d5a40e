"""Waits for a game's first position, and finds which way round it stands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from controller.match.state import Game, MatchState
from controller.match.turns import Doubt, Turn
from controller.referee import waits
from controller.referee.flow.resuming import on_record
from controller.referee.inference import costs
from controller.referee.inference.beam import Beam, cross, narrowed, outlook
from controller.referee.inference.board import FULL_ROW, board_evidence
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis, OpenTurn
from controller.referee.inference.misplays import nearly_home
from controller.referee.inference.throws import DiceAtRest
from controller.referee.tracking.checkers import StillBoard
from controller.referee.tracking.dice import Throw
from controller.referee.tracking.trackers import Trackers
from controller.rules import OFF, Move, Position, Side, moved
from controller.rules.restoring import carried_over, displaced
from vision.profile import SEATINGS, Seating

MOST_HIDDEN = 6
"""Places that may be covered while a position is recognised."""
MOST_MISPLACED = 4
"""Checkers that a wrong set-up has astray: both players swapping their threes and fives."""
MOST_MISPLACED_LATER = 8
"""Or that the first turns have moved, if they were missed."""
JOINING_TURNS = 6
"""The most turns that are watched to tell which way round a game in progress is played."""


@dataclass(frozen=True, slots=True)
class Fit:
    """How a snapshot compares with a position, from the seating that suits it best."""

    seating: Seating
    seen: Position
    cost: float
    misplaced: int
    misread_places: int
    in_view: bool

    @property
    def exact(self) -> bool:
        return self.in_view and self.cost < costs.ILLEGAL


@lru_cache(8)
def best_fit(snapshot: StillBoard, wanted: Position, seatings: tuple[Seating, ...] = SEATINGS) -> Fit:
    seating = min(seatings, key=lambda seating: board_evidence(snapshot, seating).cost(wanted))
    board = board_evidence(snapshot, seating)
    seen, slots = board.likeliest(wanted, costs.HIDDEN), board.slot_costs(wanted)
    misread = sum(cost > costs.HIDDEN for cost in slots)
    return Fit(seating, seen, sum(slots), displaced(seen, wanted), misread, len(snapshot.hidden) <= MOST_HIDDEN)


def wanted_fit(state: MatchState, snapshot: StillBoard) -> Fit:
    """With the awaited game's first position. A position that was given keeps the players in their seats."""
    game = state.game
    given = state.seating is not None and game.start != game.opening.terms.start
    return best_fit(snapshot, game.start, (state.seating,) if state.seating and given else SEATINGS)


def one_die_each(throw: Throw) -> bool:
    """Whether it looks like an opening roll."""
    return len({x < 0.5 for x in throw.reading.xs}) == 2


@dataclass(frozen=True, slots=True)
class Start:
    """One way in which a game may have begun, and the accounts of what has happened since."""

    seating: Seating
    beam: Beam
    joined: bool = False
    """It was under way when it was first seen."""
    doubt: Doubt | None = None

    @property
    def turns(self) -> int:
        """How many legal plays have been seen."""
        entries = self.beam[0].game.entries
        return sum(
            isinstance(turn, Turn) and turn.seen and not turn.illegal and turn.after != turn.before for turn in entries
        )


class SetUp:
    """A game begins when its position stands on the board, or else when play is seen to go on from another."""

    def __init__(self, trackers: Trackers, evidence: Callable[[Seating], Evidence]) -> None:
        self._trackers, self._evidence = trackers, evidence
        self._starts: list[Start] = []
        """The best first."""
        self._missed_play = False
        self._unseen_before = trackers.unseen_s

    def see(self, state: MatchState, thrown: Throw | None) -> Start | None:
        trackers, fit = self._trackers, wanted_fit(state, self._trackers.snapshot)
        covered_up = self._starts and fit.cost > costs.AS_SEEN and trackers.snapshot.hidden
        if fit.exact and not covered_up and (thrown or trackers.t - trackers.snapshot.moved_at >= waits.LET_GO):
            return self.finish(state) or self._as_wanted(state, fit)
        if thrown and fit.in_view:
            self._cross(state, thrown, fit)
        return self._played_from(state)

    def begin_watching(self) -> None:
        """Whatever went unseen until now, the next game cannot have begun in it."""
        self._unseen_before = self._trackers.unseen_s

    def finish(self, state: MatchState) -> Start | None:
        """The game in progress that was being watched, if any of it was seen."""
        return self._starts[0] if self._may_join(state) and self._starts and self._starts[0].turns else None

    def _may_join(self, state: MatchState) -> bool:
        """At the start of a recording, or when the camera was blind while the game may have begun."""
        blind = bool(state.past) and self._trackers.unseen_s - self._unseen_before >= costs.SECONDS_A_TURN
        return blind or (self._evidence(SEATINGS[0]).options.joins_mid_game and not state.past)

    def _is_hearsay(self, state: MatchState) -> bool:
        """Whether the game's start is what somebody said that a recording begins with."""
        return self._may_join(state) and state.game.first is not None

    def _as_wanted(self, state: MatchState, fit: Fit) -> Start:
        trackers, evidence = self._trackers, self._evidence(fit.seating)
        misreads = board_evidence(trackers.snapshot, fit.seating).misreads(state.game.start)
        beam: Beam = [
            replace(account, misreads=tuple(each for each in misreads if each.paid)[:1])
            for account in self._wanted(state, 0.0)
        ]
        if (throw := trackers.dice.throw) and throw.lying:
            left_over = trackers.t - throw.born > waits.MISPLAY and state.game.first is None
            # In the picture from which a given position was read, the dice may have been played already.
            maybe_played = left_over or self._is_hearsay(state)
            crossed = cross(beam, DiceAtRest(throw), evidence)
            beam = narrowed(
                [*(each.plus(costs.LEFT_OVER_DICE * left_over) for each in crossed), *(beam if maybe_played else ())]
            )
        missed = self._missed_play or any(start.turns for start in self._starts[:1])
        return Start(fit.seating, beam, doubt=Doubt.MISSED if missed else None)

    def _wanted(self, state: MatchState, blind_s: float) -> Iterator[Hypothesis]:
        """What a recording is said to begin with may be a moment out: the dice played, or the other player on roll."""
        first, hearsay = state.game.first, self._is_hearsay(state)
        account = on_record(state, self._trackers.unseen_s - max(blind_s, waits.BLIND * hearsay))
        account = replace(account, game=replace(account.game, begun=True))
        if not hearsay or state.game.entries:
            yield account
            return
        if state.roll:
            # It was probably read from the dice that lie there, so seeing them again is no support for it.
            yield account.plus(-costs.EXPECTED_DICE)
        for side in Side:
            other = replace(account, game=replace(account.game, first=side), turn=OpenTurn())
            yield other.plus(costs.OTHER_START * (side is not first))

    def _cross(self, state: MatchState, throw: Throw, fit: Fit) -> None:
        """Follows the starts to this throw. If none leads here, begins again with the board as it lies."""
        before = self._starts[0].beam[0].cost if self._starts else 0.0
        followed = self._crossed(self._starts, throw)
        if followed and followed[0].beam[0].cost - before < (costs.ILLEGAL if followed[0].joined else costs.OUTLANDISH):
            self._starts = followed
        else:
            self._missed_play = self._missed_play or any(start.turns for start in self._starts[:1])
            self._starts = self._crossed(list(self._possible(state, throw, fit)), throw)

    def _crossed(self, starts: list[Start], throw: Throw) -> list[Start]:
        crossed = (replace(s, beam=cross(s.beam, DiceAtRest(throw), self._evidence(s.seating))) for s in starts)
        return sorted(crossed, key=lambda start: start.beam[0].cost)

    def _possible(self, state: MatchState, throw: Throw, fit: Fit) -> Iterator[Start]:
        usual, opening = state.game.start == state.match.terms.start, one_die_each(throw)
        if state.past and not displaced(fit.seen, state.past[-1].position):
            return
        if fit.misplaced <= MOST_MISPLACED_LATER:
            blind_s = 0.0 if opening and usual else waits.BLIND
            late_opening = costs.ONE_HALF * (opening and usual and fit.misread_places > 1)
            yield Start(fit.seating, [account.plus(late_opening) for account in self._wanted(state, blind_s)])
        game = replace(state.game, entries=(), begun=True)
        # One place alone is more likely misread than set up wrongly.
        if usual and fit.misplaced <= MOST_MISPLACED and fit.misread_places > 1 and not fit.seen.fault:
            cost = costs.WRONG_SET_UP + costs.ONE_HALF * (not opening)
            yield Start(
                fit.seating, [Hypothesis(cost, replace(game, start=fit.seen), OpenTurn(), self._trackers.unseen_s)]
            )
        yield from self._in_mid_game(game) if usual else ()

    def _in_mid_game(self, game: Game) -> Iterator[Start]:
        """The board as it lies, numbered in each of the four ways, with either side on roll."""
        boards = {seating: board_evidence(self._trackers.snapshot, seating) for seating in SEATINGS}
        seen = {seating: _with_buried(board.likeliest(game.start, 0.0)) for seating, board in boards.items()}
        pips = {seating: sum(map(position.pips, Side)) for seating, position in seen.items()}
        unseen_before = self._trackers.unseen_s - waits.BLIND
        for seating, start in seen.items():
            if not start.fault and not start.winner:
                cost = costs.UNKNOWN_START + costs.PER_PIP * (pips[seating] - min(pips.values()))
                games = (replace(game, start=start, first=side) for side in Side)
                yield Start(
                    seating, [Hypothesis(cost, each, OpenTurn(), unseen_before) for each in games], True, Doubt.BOARD
                )

    def _played_from(self, state: MatchState) -> Start | None:
        if not self._starts:
            return None
        best, *rivals = self._starts
        if best.joined:
            clear = all(rival.beam[0].cost - best.beam[0].cost >= costs.SURE for rival in rivals)
            return best if self._may_join(state) and best.turns >= (2 if clear else JOINING_TURNS) else None
        if any(
            isinstance(turn, Turn) and turn.seen and turn.after != turn.before for turn in best.beam[0].game.entries
        ):
            return best
        if not self._trackers.steady:
            return None
        plays = ((outlook(s.beam, self._evidence(s.seating))[0], s) for s in self._starts if not s.joined)
        play, best = min(plays, key=lambda each: each[0].account.cost)
        # A board that fitted badly at the throw may not have reached the given position yet.
        given = state.game.first is not None and not best.beam[0].game.last_turn and best.beam[0].cost < costs.SURE
        return (
            best if play.explained and play.misfit < costs.SURE and (given or (play.moved and play.complete)) else None
        )


def put_right(account: Hypothesis, snapshot: StillBoard, seating: Seating, turns: int) -> Hypothesis | None:
    """The account of a game whose wrong set-up has been mended in time, under the plays so far or by starting again."""
    game, wanted = account.game, account.game.opening.terms.start
    played = [entry for entry in game.entries if isinstance(entry, Turn)]
    if game.start == wanted or game.first or len(played) > turns or (len(played) == turns and account.turn.has_dice):
        return None
    board = board_evidence(snapshot, seating)
    if board.cost(wanted) < costs.ILLEGAL:
        return replace(
            account, game=replace(game, start=wanted, entries=()), turn=OpenTurn(), charges=(), unconfirmed=frozenset()
        )
    entries = []
    for entry in game.entries:
        if isinstance(entry, Turn):
            before, after = (carried_over(game.start, position, wanted) for position in (entry.before, entry.after))
            if before is None or after is None or not (entry := replace(entry, before=before, after=after)).legal:
                return None
        entries.append(entry)
    mended = replace(game, start=wanted, entries=tuple(entries))
    return replace(account, game=mended) if board.cost(mended.position) < costs.ILLEGAL else None


def _with_buried(position: Position) -> Position:
    """Checkers that are missing long before the bear-off lie in the side's highest pile."""
    for side in Side:
        count, point = max((count, point) for point, count in enumerate(position.of(side), 1))
        if count >= FULL_ROW and not nearly_home(position, side):
            position = moved(position, side, [Move(OFF, point)] * max(position.at(side, OFF), 0))
    return position
