"""The referee: observations and orders in, events out."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from calibration.seating import expected_counts
from controller.match import events as ev
from controller.match import orders
from controller.match.conflicts import played_out
from controller.match.edits import edit
from controller.match.orders import Objection, Refused
from controller.match.state import MatchState, fold
from controller.match.turns import Doubt
from controller.referee import guidance, obeying, verdicts
from controller.referee.ledger import Ledger
from controller.referee.model.account import Stage
from controller.referee.model.chances import Fitted, shipped
from controller.referee.model.telling import doubted
from controller.referee.model.timeline import Charge, Link
from controller.referee.options import HOME, Options
from controller.referee.progress import Phase, Progress
from controller.referee.resuming import after_edit, last_seen, restarted
from controller.referee.search import Search, Tutor
from controller.referee.steps.games import MOST_HIDDEN, nearest_seating, strays
from controller.referee.steps.questions import seen_roll
from controller.referee.stills.cutting import Cutter, End, Said, Still
from controller.referee.stills.dice import LyingDie, Throw
from controller.rules import Position
from vision.observation import Count, Observation

log = logging.getLogger(__name__)


class Referee:
    def __init__(
        self,
        events: Sequence[ev.Event],
        options: Options = HOME,
        fitted: Fitted | None = None,
        tutor: Tutor | None = None,
    ) -> None:
        """Give a new match's MatchStarted, or all the events of a match to resume."""
        self.verified: tuple[Count, ...] | None = None
        """What the 25 places hold, if the last observation showed a sure position for the first time."""
        self.set_up_again = False
        """True if the opening position stands on the board after the match is over."""
        self._ledger = Ledger(record := fold(events))
        self._cutter = Cutter(events[-1].t, last_seen(record))
        self.search = Search(
            restarted(record, joins_mid_game=options.joins_mid_game),
            self._cutter.last,
            fitted or shipped(),
            options,
            tutor,
        )
        self._restoring = record.game.begun
        self._progress = Progress(Phase.OVER)
        self._shown: Hashable = None
        self._written: tuple[object, ...] | None = None
        self._flags: dict[Link, ev.Flagged] = {}
        self._throw: tuple[LyingDie, ...] = ()
        self._announced: tuple[LyingDie, ...] = ()
        self._last_verified: Position | None = None

    @property
    def state(self) -> MatchState:
        return self._ledger.state

    @property
    def changes(self) -> int:
        """How often this referee has seen a place change."""
        return self._cutter.changes

    @property
    def options(self) -> Options:
        return self.search.options

    @options.setter
    def options(self, options: Options) -> None:
        self.search.options = options

    @property
    def progress(self) -> Progress:
        """The turn in progress. It is the same object for as long as it says the same."""
        state = self.state
        shown = self.search.moment, id(self.search.beam), id(state), self._cutter.hands
        if shown != self._shown and (self._shown is None or not self._record_lags):
            self._shown = shown
            with self._guarded():
                if self._stopped:
                    progress = Progress(Phase.OVER, state.winner, state.seating)
                else:
                    progress = guidance.progress(
                        self.search,
                        state,
                        restoring=self._restoring or self._progress.phase is Phase.RESTORE,
                        hands=self._cutter.hands,
                    )
                self._progress = self._progress if progress == self._progress else progress
        return self._progress

    def see(self, observation: Observation) -> list[ev.Event]:
        self.verified = None
        with self._guarded():
            for still in self._cutter.look(observation):
                self._follow(still)
        return self._ledger.drain()

    def obey(self, order: orders.RefereeOrder, t: float) -> list[ev.Event]:
        """Raises Refused, and then nothing has changed."""
        t = self._cutter.t = max(self._cutter.t, t)
        state = self.state
        if isinstance(order, orders.Edit):
            misplay = self.progress.board if self.progress.fault and not state.open_illegal else None
            self._edit(edit(state, order, t, misplay), undo=isinstance(order, orders.Undo))
        elif state.over:
            raise Refused(Objection.MATCH_OVER)
        elif isinstance(order, orders.SetPosition):
            self._edit(obeying.with_position(state, order.position, self.progress, t, typed=True))
        elif isinstance(order, orders.AcceptBoard):
            self._accept_board(t)
        else:
            self._hear(order)
        return self._ledger.drain()

    def finish(self, t: float) -> list[ev.Event]:
        """Closes the record, as no more observations will come."""
        self._cutter.t = max(self._cutter.t, t)
        with self._guarded():
            self._follow(self._cutter.cut(End()))
        return self._ledger.drain()

    @property
    def _record_lags(self) -> bool:
        """True if the best account has facts that are not written until the hands rest."""
        return self._written is not None and self._written[0] is not self.search.best.link and not self._stopped

    @property
    def _stopped(self) -> bool:
        return self.state.closed is not None or (self.state.over and not self.options.play_on)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """An error in one frame or one account must not end a match. The search begins again from the record."""
        try:
            yield
        except Exception:
            t = self._cutter.t
            log.exception("The referee failed at %.1f s, and goes on from the record.", t)
            if (entries := self.state.game.entries) and not entries[-1].unsure and not entries[-1].by_hand:
                count = len(entries)
                self._ledger.add(
                    ev.Rewritten.revising(t, len(self.state.past), count - 1, count, doubted(entries[-1], Doubt.BOARD))
                )
            self._cutter = Cutter(t, last_seen(self.state))
            self.search.adopt(restarted(self.state, joins_mid_game=False))

    def _follow(self, still: Still, *, ordered: bool = False) -> None:
        if self.state.closed is None:
            self._throw = still.cue.dice if isinstance(still.cue, Throw) else self._throw
            self.search.see(still)
            if ordered or not still.in_motion:  # In mid-move, the account that leads may only have paid less so far.
                self._write()
        self._verify()

    def _hear(self, order: Said) -> None:
        accounts = obeying.addressed(self.search, order, self.progress)
        if not self.search.see(self._cutter.cut(order), accounts):
            raise Refused(Objection.NOT_YOUR_TURN)
        with self._guarded():
            self._follow(self._cutter.cut(None), ordered=True)

    def _accept_board(self, t: float) -> None:
        best, shown = self.search.best.state, self.progress
        if self._cutter.board.hidden or shown.board is None:
            raise Refused(Objection.BOARD_HIDDEN)
        if shown.phase is Phase.MOVE and not shown.roll:  # The dice were not seen, so the play must tell them.
            self._hear(orders.EndTurn())
        else:
            board = (
                guidance.seen(best, self.search.moment) if shown.phase in (Phase.ROLL, Phase.DOUBLED) else shown.board
            )
            self._edit(obeying.with_position(self.state, board, shown, t, typed=False))

    def _edit(self, events: Sequence[ev.Event], *, undo: bool = False) -> None:
        """The search goes on from the edited record. After an undo it also follows players who simply play on."""
        before = self.state
        self._ledger.add(*events)
        state = self.state
        if state.game.begun and not state.open_illegal and not state.closed and (outcome := played_out(state.game)):
            self._ledger.add(ev.GameEnded(self._cutter.t, len(state.past), outcome))
        state = self.state
        if (state.game, state.closed, state.past) == (before.game, before.closed, before.past):
            return
        went_back = any(ev.is_rewrite(event, ev.Rewrite.REWIND) for event in events)
        may_be_ignored = (bool(state.undone) and (undo or not went_back)) or obeying.asks(events)
        accounts = after_edit(self.search.beam, state, went_back=went_back, may_be_ignored=may_be_ignored)
        self._flags, self._written, self._restoring = {}, None, True
        with self._guarded():
            self.search.adopt(accounts)
            self._follow(self._cutter.cut(None), ordered=True)

    def _write(self) -> None:
        search, t = self.search, self._cutter.t
        best, misplay = search.best, verdicts.misplay(search)
        told = (
            best.link,
            best.state.seating,
            search.doubts(),
            misplay and (misplay.after, misplay.illegal, misplay.doubts),
        )
        if told != self._written:
            self._written = told
            self._ledger.write(t, verdicts.games(search), best.state.seating)
            self._flag(t)
            search.score_guessed = self.state.over or any(
                game.outcome and game.outcome.unsure for game in self.state.past
            )
            search.score_open = not self.state.over and self.state.match.winner is not None
        self._announce(t)
        self._restoring = self._restoring and (best.state.adrift or not search.moment.still.rest)

    def _flag(self, t: float) -> None:
        """Raises a flag for each breach that is newly proved, and withdraws those that the account has given up."""
        chain = list(self.search.best.link.chain())
        claims, oldest = {link.claim for link in chain}, chain[-1].depth if chain else self.search.best.link.depth + 1
        for link, flag in list(self._flags.items()):
            if link.claim not in claims:
                del self._flags[link]
                if link.depth >= oldest and flag in self.state.flags:
                    self._ledger.add(ev.FlagWithdrawn(t, self.state.flags.index(flag)))
        raised = {(link.claim, flag.position) for link, flag in self._flags.items()}
        for link in reversed(list(verdicts.proved_charges(self.search))):
            if (
                isinstance(charge := link.fact, Charge)
                and charge.announced
                and (link.claim, charge.position) not in raised
            ):
                self._flags[link] = ev.Flagged(t, charge.breach, charge.side, charge.cube_fault, charge.position)
                self._ledger.add(self._flags[link])

    def _announce(self, t: float) -> None:
        """Keeps the roll on record the one that is being played, and says why a throw does not count."""
        best, state, void = self.search.best.state, self.state, verdicts.void(self.search)
        if best.stage is Stage.BETWEEN_GAMES:
            return
        roll = None if state.open_illegal else verdicts.roll_in_hand(self.search)
        thrown = best.turn.thrown if best.turn else self._throw
        replaced = thrown != self._announced and bool(self._announced) and not (best.turn and best.turn.roll)
        if state.roll and (roll is None or (replaced and roll != state.roll)):
            self._ledger.add(ev.Voided(t, state.roll, ev.Void.NOT_PLAYED))
        if roll and best.side and best.turn:
            said = best.side, roll, best.turn.by_hand
            if said != (self.state.roller, self.state.roll, self.state.roll_by_hand):
                self._ledger.add(ev.Rolled(t, *said))
        elif void and thrown != self._announced and (shown := seen_roll(thrown)):
            self._ledger.add(ev.Voided(t, shown, void))
        self._announced = thrown if roll or void else self._announced

    def _verify(self) -> None:
        search, record, board = self.search, self.state, self._cutter.board
        best, moment, turn = search.best.state, search.moment, record.game.last_turn
        if record.over and len(board.hidden) <= MOST_HIDDEN / 2:
            moment = moment if record.closed is None else search.weigh(self._cutter.last)
            self.set_up_again = nearest_seating(moment, record.match.terms.start)[0] <= 1
        in_view = moment.still.rest and not self._cutter.hands and not best.adrift and record.game.begun
        if not in_view or record.position == self._last_verified or (turn and (turn.unsure or turn.illegal)):
            return
        if best.seating and not strays(best, moment, record.position, best.seating):
            self._last_verified = record.position
            self.verified = expected_counts(*record.position, best.seating)
