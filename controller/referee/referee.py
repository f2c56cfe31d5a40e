"""The referee: observations and orders in, events out."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from calibration.seating import expected_counts
from controller.match import events as ev
from controller.match import orders
from controller.match.conflicts import played_out
from controller.match.edits import edit
from controller.match.orders import Objection, Refused
from controller.match.state import MatchState, fold
from controller.match.turns import Doubt
from controller.referee.flow import guidance, turn_orders
from controller.referee.flow.game import GameFlow
from controller.referee.flow.ledger import Ledger
from controller.referee.flow.resuming import resumed
from controller.referee.flow.set_up import (
    MOST_MISPLACED,
    MOST_MISPLACED_LATER,
    SetUp,
    Start,
    best_fit,
    one_die_each,
    put_right,
)
from controller.referee.inference import costs
from controller.referee.inference.beam import doubted
from controller.referee.inference.cube import cube_as_it_lies
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.habits import Habits
from controller.referee.inference.misplays import MOST_DISPLACED
from controller.referee.options import HOME, Options
from controller.referee.progress import Phase, Progress
from controller.referee.tracking.cube import CubeRest
from controller.referee.tracking.dice import Throw
from controller.referee.tracking.trackers import Trackers
from controller.rules import Position, Side
from controller.rules.restoring import displaced
from vision.observation import Count, Observation
from vision.profile import Seating

SWEPT = 10
"""Checkers out of place on a board that has been swept."""
NEW_GAME_PIPS = 50
"""No few turns set both players back this far."""

log = logging.getLogger(__name__)


class Referee:
    def __init__(self, events: Sequence[ev.Event], options: Options = HOME) -> None:
        """Give a new match's MatchStarted, or all the events of a match to resume."""
        self.options = options
        self.verified: tuple[Count, ...] | None = None
        """What the 25 places hold, if the last observation showed a sure position for the first time."""
        self.set_up_again = False
        """Whether the opening position stands on the board after the match is over."""
        self.progress = Progress(Phase.OVER)
        self._ledger = Ledger(fold(events))
        self._trackers, self._habits = Trackers(events[-1].t), Habits()
        self._set_up = SetUp(self._trackers, self._evidence)
        self._game: GameFlow | None = None
        """The game in play, or the last one until the next begins, since it may turn out not to be over."""
        self._last_verified: Position | None = None
        self._pick_up()
        self._conclude()

    @property
    def state(self) -> MatchState:
        return self._ledger.state

    def see(self, observation: Observation) -> list[ev.Event]:
        self.verified = None
        with self._guarded():
            self._follow(self._trackers.look(observation))
            self._verify()
        return self._conclude()

    def obey(self, order: orders.RefereeOrder, t: float) -> list[ev.Event]:
        """Raises Refused, and then nothing has changed."""
        t = self._trackers.t = max(self._trackers.t, t)
        state, game, snapshot = self.state, self._game, self._trackers.snapshot
        if isinstance(order, orders.Edit):
            misplay = guidance.standing_misplay(game) if game and not state.open_illegal else None
            self._edit(edit(state, order, t, misplay.after if misplay else None))
        elif state.over:
            raise Refused(Objection.MATCH_OVER)
        elif isinstance(order, orders.AcceptBoard):
            self._edit(
                turn_orders.with_position(state, turn_orders.board_as_it_stands(state, game, snapshot), snapshot, t)
            )
        elif isinstance(order, orders.SetPosition):
            self._edit(turn_orders.with_position(state, order.position, snapshot, t))
        elif game is None or not state.game.begun:
            raise Refused(Objection.NOT_BEGUN)
        else:
            game.turns.look()
            turn_orders.obey(game, order, t)
            with self._guarded():
                game.see(())
                game.write()
        return self._conclude()

    def finish(self, t: float) -> list[ev.Event]:
        """No more observations will come."""
        self._trackers.t = max(self._trackers.t, t)
        with self._guarded():
            if not self.state.game.begun and (start := self._set_up.finish(self.state)):
                self._begin(start)
            if (game := self._game) and self.state.game.begun and not self._stopped:
                if self.state.game.entries and self._is_swept(game):
                    game.end_swept()
                else:
                    game.finish()
        return self._conclude()

    @property
    def _stopped(self) -> bool:
        return self.state.closed is not None or (self.state.over and not self.options.play_on)

    def _evidence(self, seating: Seating | None = None) -> Evidence:
        trackers, state = self._trackers, self.state
        cube = trackers.cube
        in_play = cube.rest is not None and cube.rest.in_play and cube.last_seen == trackers.t
        guessed = state.over or any(game.outcome and game.outcome.unsure for game in state.past)
        seating = seating or self._ledger.seating
        return Evidence(trackers.snapshot, seating, trackers.unseen_s, self._habits, self.options, in_play, guessed)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """An error in one frame or one account must not end a match. The tracking begins again from the record."""
        try:
            yield
        except Exception:
            log.exception("The referee failed at %.1f s, and goes on from the record.", self._trackers.t)
            if (entries := self.state.game.entries) and not entries[-1].unsure and not entries[-1].by_hand:
                last, count = doubted(entries[-1], Doubt.BOARD), len(entries)
                self._ledger.add(ev.Revised(self._trackers.t, len(self.state.past), count - 1, count, (last,)))
            self._trackers, self._game = Trackers(self._trackers.t), None
            self._pick_up()

    def _pick_up(self) -> None:
        """Builds the tracking afresh from the record and the board as it lies."""
        self._set_up = SetUp(self._trackers, self._evidence)
        playing = self.state.game.begun and self.state.closed is None
        self._game = resumed(self._ledger, self._trackers, self._evidence, self._game) if playing else None

    def _edit(self, events: Sequence[ev.Event]) -> None:
        before = self.state
        self._ledger.add(*events)
        state = self.state
        if state.game.begun and not state.open_illegal and not state.closed and (outcome := played_out(state.game)):
            self._ledger.add(ev.GameEnded(self._trackers.t, len(state.past), outcome))
        state = self.state
        if (state.game, state.closed, state.past) != (before.game, before.closed, before.past):
            self._pick_up()
            with self._guarded():
                self._follow(())

    def _follow(self, rests: Sequence[Throw | CubeRest]) -> None:
        thrown = next((rest for rest in rests if isinstance(rest, Throw)), None)
        if (game := self._game) and self.state.game.begun:
            game.turns.look()
            if not game.turns.evidence.blind_s(game.turns.best.account):
                self._set_up.begin_watching()
            self._find_seats_again(game)
            if self._trackers.steady and self._mend_set_up(game):
                return
            if self._is_set_up_again(game, thrown):
                game.end_swept()
                self._game = None
        if self._game:
            self._game.see(rests)
        if self.state.over:
            self.set_up_again = best_fit(self._trackers.snapshot, self.state.match.terms.start).exact
        if not (self.state.game.begun or self._stopped) and (start := self._set_up.see(self.state, thrown)):
            self._begin(start)

    def _begin(self, start: Start) -> None:
        t, wanted, game = self._trackers.t, self.state.game.start, start.beam[0].game
        rest = self._trackers.cube.rest
        cube = cube_as_it_lies(rest, start.seating) if start.joined and rest and game.match.terms.cube else None
        self._ledger.add(
            ev.GameStarted(t, start.seating, game.start, game.first if start.joined else self.state.game.first, cube)
        )
        if game.start != wanted and not start.joined:
            self._ledger.add(ev.Flagged(t, ev.Breach.WRONG_SET_UP, position=game.start))
        opening = self.state.game.opening
        beam = [replace(account, game=replace(account.game, opening=opening)) for account in start.beam]
        self._habits.forget()  # Players may have changed seats, or dice.
        self._game = GameFlow(self._ledger, self._trackers, self._evidence, beam)
        self._game.first_doubt = start.doubt
        self._set_up = SetUp(self._trackers, self._evidence)
        self._game.see(())

    def _mend_set_up(self, game: GameFlow) -> bool:
        account, turns = game.turns.best.account, self.options.set_up_stands_after
        if mended := put_right(account, self._trackers.snapshot, self._ledger.seating, turns):
            self._game = GameFlow(self._ledger, self._trackers, self._evidence, [mended])
            self._game.write()
        return mended is not None

    def _is_set_up_again(self, game: GameFlow, thrown: Throw | None) -> bool:
        """Whether the opening position stands, or dice fall on a board that can only be the next game's."""
        trackers, played, usual = self._trackers, game.last_clean, self.state.match.terms.start
        hardly_begun = len(self.state.game.entries) < 2 and played.start == usual
        if hardly_begun or not (thrown or trackers.steady) or game.turns.board.cost(played.position) <= costs.PLAIN:
            return False
        fit = best_fit(trackers.snapshot, usual)
        if fit.exact:
            return not game.restoring or (thrown is not None and one_die_each(thrown))
        unseen = game.turns.evidence.blind_s(game.turns.best.account) > 0
        went_back = all(fit.seen.pips(side) > played.position.pips(side) + NEW_GAME_PIPS for side in Side)
        near = fit.misplaced <= MOST_MISPLACED_LATER or (unseen and went_back)
        return thrown is not None and fit.in_view and near and self._is_swept(game)

    def _is_swept(self, game: GameFlow) -> bool:
        position = game.last_clean.position
        return displaced(game.turns.board.likeliest(position), position) >= SWEPT

    def _find_seats_again(self, game: GameFlow) -> None:
        """The board, or the camera, may have been turned round."""
        position, snapshot = self.state.position, self._trackers.snapshot
        if not snapshot.hidden and game.turns.board.cost(position) > MOST_DISPLACED * costs.PLAIN:
            fit = best_fit(snapshot, position)
            usual = self.state.match.terms.start
            turned = fit.seating != self.state.seating and fit.misplaced <= MOST_MISPLACED
            if turned and position != usual and not best_fit(snapshot, usual).exact:
                self._habits.forget()
                self._ledger.add(ev.Seated(self._trackers.t, fit.seating))

    def _verify(self) -> None:
        game, trackers, position, turn = self._game, self._trackers, self.state.position, self.state.game.last_turn
        if not (game and self.state.game.begun) or position == self._last_verified or trackers.hands:
            return
        sure = not (turn and (turn.unsure or turn.illegal))
        if sure and trackers.steady and game.turns.board.worst(position) < costs.SURE:
            self._last_verified = position
            self.verified = expected_counts(position.light, position.dark, self._ledger.seating)

    def _conclude(self) -> list[ev.Event]:
        progress = self.progress
        with self._guarded():
            if self._stopped:
                progress = Progress(Phase.OVER, self.state.winner, self.state.seating)
            elif self._game is None or not self.state.game.begun:
                progress = guidance.during_set_up(self.state, self._trackers.snapshot)
            elif not self._game.withheld:
                progress = guidance.during_game(self.state, self._game, self._trackers)
        if progress != self.progress:
            self.progress = progress
        return self._ledger.drain()
