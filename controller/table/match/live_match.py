"""One match at the table: its referee, its clock, and whether it is paused."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from controller.feedback.alerts import Alert, Concern, alerts_of
from controller.feedback.view import Role
from controller.match.events import Event, GameEnded, Rewrite, Ruling, is_rewrite
from controller.match.orders import (
    AcceptBoard,
    Correction,
    EndTurn,
    Objection,
    RefereeOrder,
    Refused,
    Rule,
    SetPosition,
)
from controller.match.rulings import last_play
from controller.match.state import MatchState
from controller.match.table_events import (
    AlertSeen,
    ClockRead,
    DirectorCalled,
    FlagFell,
    Paused,
    Resumed,
    Summons,
    TimeOfDay,
)
from controller.match.turns import Entry
from controller.referee.options import Options
from controller.referee.progress import Phase
from controller.referee.referee import Referee
from controller.rules import Clock, Side
from controller.table import orders
from controller.table.match.timekeeping import clock_as_read, clock_reading, pressed
from controller.table.visibility import PublicDelay
from vision.observation import Observation

CLOCK_SAVED_EVERY_S = 5.0
"""The most that a player can gain from a power cut."""
DRIFT_S = 30.0
"""The time of day is noted again when it is this far out, as after a Pi has found a time server."""
HABIT_S = 10.0
"""Players hit the clock out of habit just after a game ends, and nobody sets a board up faster than this."""


class LiveMatch:
    """Everything that happens becomes an event and goes to `keep` at once, so it can be rebuilt from them."""

    def __init__(
        self,
        events: Sequence[Event],
        options: Options,
        keep: Callable[[Sequence[Event]], None],
        *,
        directed: bool = False,
    ) -> None:
        """`directed` says that there is a director, for whom calls and fallen flags wait."""
        self._directed = directed
        self.events = tuple(events)
        self._paused_by: Role | None = None
        self.director_called = False
        self.calls: tuple[Summons, ...] = ()
        self.restoring = False
        """True while the board is to be put back because of an order."""
        readings = [event for event in events if isinstance(event, ClockRead)]
        self.clock = clock_as_read(readings[-1]) if readings else None
        self.referee = Referee(events, replace(options, clocked=options.clocked or self.clock is not None))
        self.public_delay = PublicDelay(events)
        self._keep = keep
        self._clock_saved = 0.0
        self._game_ended = -HABIT_S
        self._began = -DRIFT_S
        """The time of day that goes with the match's time 0, as it was last noted."""
        for event in events:
            self._note(event)

    @property
    def paused_by(self) -> Role | None:
        """A fallen flag halts the match as the director would, so that nobody goes on to win without time."""
        return Role.DIRECTOR if self._flag_down else self._paused_by

    @property
    def _flag_down(self) -> bool:
        clock = self.clock
        return bool(self._directed and clock and min(clock.light, clock.dark) <= 0 and not self.referee.state.over)

    def see(self, observation: Observation) -> None:
        if not self.paused_by:
            if self.referee.options.discreet:
                self.public_delay.see(observation)
            self._judged(self.referee.see(observation), observation.t)

    def tick(self, t: float) -> None:
        if not (self.clock and self.clock.running):
            return
        if side := self.clock.flagged(t):
            self._drop_flag(self.clock, side, t)
        elif t - self._clock_saved >= CLOCK_SAVED_EVERY_S and not self.clock.delay_left(t):
            self._set_clock(self.clock, t)

    def finish(self, t: float) -> None:
        self._judged(self.referee.finish(t), t)

    def end_turn(self, side: Side | None, t: float, by: Role) -> None:
        """A turn button. It is also pressed to offer a double or start the clock, so the referee need not agree."""
        if self.paused_by:
            self._resume(t, by)
            return
        if (clock := self.clock) and (presser := side or clock.turn):
            between_games = self.referee.state.over or (clock.turn is None and t - self._game_ended < HABIT_S)
            self._set_clock(clock if between_games else pressed(clock, presser, t), t)
        with suppress(Refused):
            self._judged(self.referee.obey(EndTurn(side), t), t)

    def obey(self, order: orders.MatchOrder, t: float, by: Role) -> None:
        match order:
            case orders.Pause():
                self._pause(t, by)
            case orders.Resume():
                self._resume(t, by)
            case orders.CallDirector():
                self._pause(t, Role.DIRECTOR if self._directed else by)
                if not self.director_called:
                    self.record(DirectorCalled(t))
            case orders.MarkSeen():
                self._close_alerts(t, lambda alert: order.alerts is None or alert.key in order.alerts)
            case Rule():
                self._rule(order, t)
            case AcceptBoard() if self._directed:
                self._let_stand(t)
            case _:
                self._tell_referee(order, t)

    def record(self, *events: Event) -> None:
        if events:
            if self._directed and abs((now := time.time()) - events[0].t - self._began) >= DRIFT_S:
                events = (TimeOfDay(events[0].t, round(now, 1)), *events)
            self._keep(events)
            self.events += events
            for event in events:
                self._note(event)

    def _tell_referee(self, order: RefereeOrder, t: float) -> None:
        before = self.referee.state
        events = self.referee.obey(order, t)
        self._judged(events, t)
        state = self.referee.state
        changed = state.over != before.over or _plays(state) != _plays(before)
        went_back = changed and any(is_rewrite(event, Rewrite.REWIND, Rewrite.UNDO, Rewrite.REDO) for event in events)
        corrected = isinstance(order, Correction) and state.position != before.position
        if went_back or corrected or isinstance(order, SetPosition):
            self.restoring = True
        if self.clock and went_back:
            side = None if state.over else state.on_roll
            self._set_clock(self.clock.start(side, t).pause(t) if side else self.clock.stop(t), t)
        if went_back:
            self._end_pause(t)

    def _rule(self, rule: Rule, t: float) -> None:
        if rule.ruling is Ruling.CLOCK and self.clock is None:
            raise Refused(Objection.NO_CLOCK)
        clock = self.clock
        if clock and rule.ruling is Ruling.CLOCK and rule.side and rule.seconds:
            clock = clock.adjust(rule.side, rule.seconds, t)
        in_time = rule.ruling is Ruling.CLOCK and not (clock and clock.flagged(t))
        own = [alert.key for alert in self._alerts if _answers(rule, alert, self.referee.state, in_time=in_time)]
        self._tell_referee(replace(rule, alerts=tuple(sorted({*rule.alerts, *own}))), t)
        if self.clock and clock and rule.ruling is Ruling.CLOCK:
            had_time = not self.clock.flagged(t)
            self._set_clock(clock, t)
            if had_time and (side := clock.flagged(t)):
                self._drop_flag(clock, side, t)
        self._end_pause(t)

    def _let_stand(self, t: float) -> None:
        """Records the ruling that a director makes by accepting the board as it lies."""
        state = self.referee.state
        if state.open_illegal and not self.restoring:
            self._rule(Rule(Ruling.STANDS), t)
        else:
            self._tell_referee(AcceptBoard(), t)
            last = last_play(self.referee.state)
            if last and self.referee.state.revision != state.revision:
                self._rule(Rule(Ruling.STANDS, game=last[0], index=last[1]), t)

    @property
    def _alerts(self) -> tuple[Alert, ...]:
        return alerts_of(self.referee.state, self.calls)

    def _close_alerts(self, t: float, chosen: Callable[[Alert], bool]) -> None:
        keys = [alert.key for alert in self._alerts if alert.new and chosen(alert)]
        self.record(*(AlertSeen(t, key) for key in keys))

    def _drop_flag(self, clock: Clock, side: Side, t: float) -> None:
        self._set_clock(clock.pause(t), t)
        self.record(FlagFell(t, side))

    def _end_pause(self, t: float) -> None:
        """The camera watches again, which answers a call. The clock waits for a player to press a button."""
        if self._paused_by:
            self.record(Resumed(t))
            self._close_alerts(t, lambda alert: alert.concern is Concern.CALL)

    def _judged(self, events: Sequence[Event], t: float) -> None:
        if events and self.referee.progress.phase is not Phase.RESTORE:
            self.restoring = False
        self.record(*events)
        ended = any(
            isinstance(event, GameEnded) or (is_rewrite(event, Rewrite.EDIT) and event.games) for event in events
        )
        state = self.referee.state
        if (events and state.over) or (ended and not state.game.begun):
            self._game_ended = t
            if self.clock:
                self._set_clock(self.clock.stop(t), t)

    def _pause(self, t: float, by: Role) -> None:
        if self.clock:
            self._set_clock(self.clock.pause(t), t)
        if self._paused_by not in (by, Role.DIRECTOR):
            self.record(Paused(t, by.value))

    def _resume(self, t: float, by: Role) -> None:
        if self.paused_by is Role.DIRECTOR and by is not Role.DIRECTOR:
            raise Refused(Objection.DIRECTOR_ONLY)
        if self._flag_down:
            raise Refused(Objection.FLAG_DOWN)
        self._end_pause(t)
        if self.clock:
            self._set_clock(self.clock.resume(t), t)

    def _set_clock(self, clock: Clock, t: float) -> None:
        if clock != self.clock or (clock.running and t - self._clock_saved >= CLOCK_SAVED_EVERY_S):
            self.record(clock_reading(clock, t))
            self.clock, self._clock_saved = clock, t

    def _note(self, event: Event) -> None:
        match event:
            case Paused():
                self._paused_by = Role(event.by)
            case Resumed():
                self._paused_by, self.director_called = None, False
            case TimeOfDay():
                self.calls += (event,)
                self._began = event.unix - event.t
            case DirectorCalled() | FlagFell() | AlertSeen():
                self.calls += (event,)
                self.director_called |= isinstance(event, DirectorCalled)


def _answers(rule: Rule, alert: Alert, state: MatchState, *, in_time: bool) -> bool:
    """A ruling closes the alerts about its own turns or flag, and no others. `in_time`: it leaves both with time."""
    if alert.concern is Concern.FLAG:
        return alert.new and (in_time or rule.ruling is Ruling.FORFEIT)
    if alert.game is None or alert.index is None or rule.ruling not in (Ruling.STANDS, Ruling.REPLAY, Ruling.REWIND):
        return False
    if rule.index is not None:
        own = len(state.past) if rule.game is None else rule.game, rule.index
    elif last := last_play(state):
        own = last[:2]
    else:
        return False
    return (alert.game, alert.index) == own if rule.ruling is Ruling.STANDS else (alert.game, alert.index) >= own


def _plays(state: MatchState) -> list[tuple[Entry, ...]]:
    return [game.entries for game in (*state.past, state.game)]
