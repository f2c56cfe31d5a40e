"""Runs the coach and the computer opponent beside one match. Neither ever waits for the engine."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from controller.engine.engine import Engine
from controller.feedback.view import Blunder, Coaching, CubeHint, Notice, Role, Suggestion
from controller.formats import Situation
from controller.match import orders
from controller.match.orders import Objection, Refused
from controller.match.state import MatchState
from controller.match.table_events import HintAsked
from controller.match.turns import Entry, Turn
from controller.table.coaching.coach import Coach, Hint, decision, last_decision
from controller.table.coaching.consultation import Unanswered
from controller.table.coaching.opponent import Opponent
from controller.table.match.live_match import LiveMatch
from controller.table.match.openings import computer_of
from controller.table.settings import Settings

OFFER_S = 15.0
"""How long the offer to take a blunder back stands. The computer waits for it."""
RETRY_S = 10.0
"""How long the engine is left alone after it has failed. Meanwhile a person may move for the computer."""
SLOW_S = 1.0
"""An answer that comes sooner than this is not worth announcing."""


class Assistance:
    def __init__(self, live: LiveMatch, engine: Engine, luck: random.Random, show: Callable[[Notice], None]) -> None:
        self.coaching = Coaching()
        self._match = live
        self._show = show
        self._coach = Coach(engine)
        computer = computer_of(live.events)
        self._opponent = Opponent(computer, engine, luck) if computer else None
        self._state: MatchState | None = None
        self._changed = 0.0
        self._retry = 0.0
        self._thinking = False
        self._hint_for: Situation | None = None
        self._settled: Entry | None = None
        """The last decision that was judged harmless or kept."""
        self._resignation: tuple[orders.Resign, int] | None = None
        """One that the computer is weighing, with the revision of the record at which it was offered."""

    def ask_hint(self, t: float) -> None:
        referee = self._match.referee
        self._hint_for = decision(referee.state, referee.progress)
        if self._hint_for is None or (self._opponent and referee.progress.side is self._opponent.side):
            self._hint_for = None
            raise Refused(Objection.NOTHING_TO_ADVISE)
        self._retry = 0.0
        self._match.record(HintAsked(t, referee.progress.side))

    def keep_play(self) -> None:
        game = last_decision(self._match.referee.state)
        self._settled = game.entries[-1] if game else None

    def undo(self, t: float, by: Role) -> None:
        """Takes a turn back.

        Against the computer it goes back to the person's last decision, or the computer would only repeat itself.
        """
        while True:
            state = self._match.referee.state
            entries = state.games[-1].entries if state.games else ()
            self._match.obey(orders.Undo(), t, by)
            theirs = self._opponent and entries and entries[-1].side is self._opponent.side
            if not theirs or len(entries) == 1:
                return

    def redo(self, t: float, by: Role) -> None:
        """Brings a turn back. Against the computer, its replies come back with the person's decision."""
        self._match.obey(orders.Redo(), t, by)
        while self._opponent and (state := self._match.referee.state).undone:
            if (state.on_roll is self._opponent.side) == state.game.doubled:
                break
            self._match.obey(orders.Redo(), t, by)
        self.keep_play()

    def resign(self, resignation: orders.Resign, t: float, by: Role) -> None:
        """The computer takes a moment to accept or refuse, and nobody resigns in its name."""
        state = self._match.referee.state
        if self._opponent and resignation.side is self._opponent.side:
            raise Refused(Objection.NOT_FOR_COMPUTER)
        if self._opponent and state.game.begun and not state.over:
            self._resignation = resignation, state.revision
            with suppress(Unanswered):
                self._weigh_resignation(self._opponent, t)
        else:
            self._match.obey(resignation, t, by)

    def step(self, t: float, settings: Settings, *, watching: bool) -> None:
        state = self._match.referee.state
        warns = settings.coach.blunder_warnings and not settings.tournament.enabled
        if not (self._opponent or self._hint_for or warns):
            self.coaching = _NOTHING
            return
        if state is not self._state:
            self._state, self._changed = state, t
        hint, blunder, self._thinking = None, None, False
        if self._opponent and self._resignation:
            with self._consulting(t):
                self._weigh_resignation(self._opponent, t)
        elif watching and t >= self._retry and not self._match.paused_by:
            with self._consulting(t):
                blunder = self._blunder(t, settings.coach.blunder_loss) if warns else None
                if self._opponent and not (blunder or state.over):
                    self._let_play(self._opponent, t)
            with self._consulting(t):
                hint = self._hint() if settings.aids.hints else None
        self.coaching = self._coaching(t, hint, blunder)

    def _coaching(self, t: float, hint: Hint | None, blunder: Blunder | None) -> Coaching:
        opponent, state = self._opponent, self._match.referee.state
        own = opponent.suggestion if opponent and state.roll else None
        best, advice = hint or (None, None)
        return Coaching(
            computer=opponent.side if opponent else None,
            computer_throws=bool(opponent and opponent.throws),
            starter=opponent.starter if opponent and state.on_roll is None else None,
            thinking=self._thinking and (self._hint_for is not None or t - self._changed >= SLOW_S),
            suggestion=best if isinstance(best, Suggestion) else own,
            cube_advice=best if isinstance(best, CubeHint) else None,
            advice=advice,
            blunder=blunder,
            strength=opponent.strength if opponent else "",
        )

    @contextmanager
    def _consulting(self, t: float) -> Iterator[None]:
        try:
            yield
        except Unanswered:
            self._thinking = True
        except Refused as refused:
            self._show(refused.objection)
            self._hint_for = None
            self.keep_play()
            if refused.objection not in (Objection.NOTHING_TO_ADVISE, Objection.RESIGNED_TOO_LITTLE):
                self._retry = t + RETRY_S

    def _hint(self) -> Hint | None:
        referee = self._match.referee
        if self._hint_for and self._hint_for != decision(referee.state, referee.progress):
            self._hint_for = None
        return self._coach.hint(self._hint_for) if self._hint_for else None

    def _blunder(self, t: float, least_loss: float) -> Blunder | None:
        game = last_decision(self._match.referee.state)
        if game is None or _same_decision(entry := game.entries[-1], self._settled):
            return None
        if self._opponent and entry.side is self._opponent.side:
            return None
        blunder = self._coach.blunder(game, least_loss) if t - self._changed < OFFER_S else None
        if blunder is None:
            self._settled = entry
        return blunder

    def _weigh_resignation(self, opponent: Opponent, t: float) -> None:
        assert self._resignation
        (resignation, revision), state = self._resignation, self._match.referee.state
        try:
            accepted = revision == state.revision and opponent.accepts(state, resignation.win)
        except Refused:
            accepted = True  # An engine that fails must not keep anybody from giving up.
        self._resignation = None
        if not accepted:
            raise Refused(Objection.RESIGNED_TOO_LITTLE if revision == state.revision else orders.Objection.STALE)
        self._match.obey(resignation, t, Role.DIRECTOR)

    def _let_play(self, opponent: Opponent, t: float) -> None:
        referee = self._match.referee
        if order := opponent.act(referee.state, referee.progress, t - self._changed):
            self._match.obey(order, t, Role.DIRECTOR)
            if isinstance(order, orders.Undo):
                self._show(Objection.NOT_ITS_PLAY)
            elif isinstance(order, orders.Take | orders.Beaver):
                self._show(self._match.events[-1])


_NOTHING = Coaching()


def _same_decision(entry: Entry, other: Entry | None) -> bool:
    if isinstance(entry, Turn) and isinstance(other, Turn):
        return (entry.before, entry.roll, entry.after) == (other.before, other.roll, other.after)
    return entry == other
