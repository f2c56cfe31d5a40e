"""A table: frames and orders in, snapshots out. It has no threads, and its time is the frames' time."""

import logging
import math
import random
import secrets
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from calibration.tracker import BoardTracker
from controller.engine.engine import Engine
from controller.feedback.language import language
from controller.feedback.names import named_in
from controller.feedback.view import Role, Trouble, View
from controller.library.archive import Archive
from controller.library.unsaved import losses
from controller.match.events import (
    Breach,
    Event,
    Flagged,
    GameStarted,
    MatchStarted,
    Seated,
    Void,
    Voided,
)
from controller.match.orders import EndTurn, Objection, Redo, Refused, Resign, Undo
from controller.match.state import MatchState
from controller.match.table_events import FlagFell, Resumed
from controller.progress.store import ProgressStore
from controller.referee.options import Options
from controller.referee.progress import Phase
from controller.table import orders
from controller.table.buttons.main_menu import main_menu
from controller.table.buttons.menu import Menu
from controller.table.buttons.panel import Panel
from controller.table.coaching.assistance import Assistance
from controller.table.match.live_match import LiveMatch
from controller.table.match.openings import opening_events, rematch
from controller.table.match.rematch import RematchPause
from controller.table.match.timekeeping import clock_face
from controller.table.orders import Order, check_permission
from controller.table.practice.menu import with_practice
from controller.table.practice.orders import NextPosition, PracticeOrder, Practise, StopPractice, TryAgain
from controller.table.practice.session import Practice
from controller.table.settings import Settings
from controller.table.sight import Sight
from controller.table.snapshot import Snapshot
from controller.table.visibility import view_for
from vision.frame import Frame
from vision.observation import Hindrance, Observation
from vision.profile import Profile


class Table:
    def __init__(
        self,
        settings: Settings | None = None,
        *,
        tracker: BoardTracker | None = None,
        archive: Archive | None = None,
        progress: ProgressStore | None = None,
        engine: Engine | None = None,
        luck: random.Random | None = None,
        started: MatchStarted | None = None,
        options: Options | None = None,
        now: float = 0.0,
        power_off: Callable[[], bool] = lambda: False,
    ) -> None:
        """`started` and `options` fix the match and how it is judged, as for a recording; otherwise the settings do,
        and a new match begins when the board is set up again. With an archive, an interrupted match is resumed.
        `now` is the time on the frames' clock.
        """
        self.settings = settings or Settings()
        self.archive = archive
        self.progress = progress or (ProgressStore(archive.paths.progress, archive.catalogue) if archive else None)
        self._sight = Sight(tracker or BoardTracker())
        self._options = options or self.settings.options
        self._rematches = started is None and not self.settings.tournament.enabled
        self._power_off = power_off
        self._now = now
        self.engine = engine or Engine()
        self._luck = luck or random.SystemRandom()
        self._link = ""
        self._languages_spoken = {language(self.settings.language)}
        self._profile = self._sight.tracker.profile
        self._made_from: tuple[object, ...] = ()
        self._snapshot: Snapshot | None = None
        if archive and not started and (stored := archive.interrupted()):
            self._sit(stored.events, stored.number)
        else:
            # It is journalled only when something happens, so that a table left switched on fills nothing.
            self._sit([started] if started else opening_events(orders.NewMatch(), self.settings))

    @property
    def events(self) -> tuple[Event, ...]:
        """All of the present match, whoever may know of them."""
        return self._match.events

    @property
    def state(self) -> MatchState:
        """The whole truth. Outputs use `snapshot`."""
        return self._match.referee.state

    @property
    def frame(self) -> Frame | None:
        return self._sight.frame

    @property
    def observation(self) -> Observation | None:
        return self._sight.observation

    @property
    def profile(self) -> Profile | None:
        return self._sight.tracker.profile

    def close(self) -> None:
        """Ends gnubg, if it was started, and closes the archive. It logs whatever could not be saved."""
        self.engine.close()
        if self.archive:
            for loss in losses(self.archive.journal):
                logging.getLogger(__name__).error(loss)
            self.archive.close()

    def see(self, frame: Frame) -> None:
        self.tick(frame.t)
        # A picture that has turned may well turn back, so that is no place to look first next time.
        was_lost = self._sight.hindrance not in (None, Hindrance.TURNED)
        if (observation := self._sight.look(frame, self._t, in_play=self.state.under_way)) is None:
            return
        referee = self._match.referee
        if was_lost and not self._sight.hindrance:
            self._profile = self.profile
        if watched := self._practice.watch(observation) if self._practice else observation:
            if self.archive and not (self._practice or referee.state.over or self._match.paused_by):
                self.archive.observations.add(watched, referee.options)
            self._match.see(watched)
        if watched and referee.verified and not self._match.paused_by:
            self._sight.tracker.confirm(referee.verified)
        if referee.progress.phase is Phase.SET_UP:
            self._sight.check_view()
        again = self._rematch_pause.may_begin(observation, over=referee.state.over, set_up_again=referee.set_up_again)
        if again and self._rematches and not self._practice:
            self._start(rematch(self.events))
        self._assist()

    def tick(self, now: float) -> None:
        """Lets time pass without a frame."""
        self._now = max(self._now, now)
        self._match.tick(self._t)
        if self.archive:
            self.archive.retry(self._now)
        self._panel.tick(self._now)
        self._assist()

    def finish(self) -> None:
        """The frames have ended: judges what is still open."""
        self._match.finish(self._t)

    def obey(self, order: Order, by: Role = Role.PLAYER) -> None:
        """Carries an order out. Raises `Refused`, except for a button, whose refusal is shown at the table."""
        check_permission(order, by, tournament=self.settings.tournament.enabled)
        while isinstance(order, orders.Considered):
            order = order.meant(orders.InView(self._sitting, self.state.revision))
        meant = self._practice.interpret(order) if self._practice else order
        if meant:
            self._carry_out(meant, by)
        self._assist()

    def _carry_out(self, order: orders.PlainOrder, by: Role) -> None:
        match order:
            case orders.Press():
                self._press(order)
            case EndTurn() if self._match.clock or self.settings.silent:
                # As a button does it, with no refusal: that would tell what the referee made of the turn.
                self._match.end_turn(order.side, self._t, by)
            case orders.NewMatch():
                self._start(order)
            case orders.ResumeMatch():
                self._resume(order.match_id)
            case orders.Hint():
                if not self.settings.aids.hints:
                    raise Refused(Objection.AID_OFF)
                self._assistance.ask_hint(self._t)
            case orders.KeepPlay():
                self._assistance.keep_play()
            case Undo():
                self._assistance.undo(self._t, by)
            case Redo():
                self._assistance.redo(self._t, by)
            case Resign():
                self._assistance.resign(order, self._t, by)
            case Practise() | NextPosition() | TryAgain() | StopPractice():
                self._practise(order)
            case orders.SetCoach():
                self.settings = self.settings.changed("coach", asdict(order))
            case orders.Mute():
                self.settings = self.settings.changed("table", {"mute": order.muted})
            case orders.SetLanguage():
                self.settings = self.settings.model_copy(update={"language": order.code})
                self._languages_spoken.add(language(order.code))
            case orders.FindBoard():
                self._sight.reset(order.corners)
            case orders.ShutDown():
                if not self._power_off():
                    raise Refused(Objection.CANNOT_SHUT_DOWN)
            case orders.ReportCamera():
                self._sight.camera = order.trouble
            case orders.Finish():
                self.finish()
            case orders.ShowLink():
                self._link = order.link
            case _:
                self._match.obey(order, self._t, by)

    @property
    def snapshot(self) -> Snapshot:
        """The same object until something changes. It is made only when asked for."""
        live, settings = self._match, self.settings
        number = self.archive.number if self.archive else None
        unsaved = Trouble.DISK_FULL if self.archive and self.archive.journal.trouble else None
        whole = View(
            named_in(language(settings.language), live.referee.state, self._languages_spoken),
            live.referee.progress,
            language(settings.language),
            tournament=settings.tournament.enabled,
            opponent_chooses=settings.tournament.enabled and settings.tournament.illegal_plays == "responsible-moves",
            aids=settings.aids,
            clock=clock_face(live.clock, self._t) if live.clock else None,
            paused=live.paused_by is not None,
            director_called=live.director_called,
            troubles=tuple(filter(None, [self._sight.trouble, unsaved])),
            hindrance=self._sight.hindrance,
            view_faults=self._sight.faults,
            notice=self._panel.notice,
            menu=self._panel.menu.page if self._panel.menu else None,
            link=self._link,
            phone_camera=settings.camera.is_phone,
            muted=settings.table.mute,
            coaching=self._assistance.coaching,
            calls=live.calls,
            starting_score=settings.starting_score,
            usual_terms=settings.terms_after(live.referee.state.match.terms),
            sitting=self._sitting,
        )
        whole = self._practice.shown(whole) if self._practice else whole
        until = live.public_delay.until(self._t) if settings.silent else math.inf
        last, made_from = self._snapshot, (whole, live.events, live.restoring, settings, self._profile, until)
        if last and made_from == self._made_from:
            return last
        views = {
            role: view_for(role, whole, silent=settings.silent, restoring=live.restoring, until=until) for role in Role
        }
        if last:
            views |= {role: view for role, view in last.views.items() if view == views[role]}
        self._made_from = made_from
        self._snapshot = Snapshot(last.serial + 1 if last else 0, number, live.events, settings, self._profile, views)
        return self._snapshot

    @property
    def _t(self) -> float:
        """The match's time, which goes on from its last event when it is resumed."""
        return round(self._now - self._origin, 3)

    def _assist(self) -> None:
        if self._practice:
            if events := self._practice.follow(self.state, self._match.referee.progress):
                self._sit(events, practice=self._practice)
            self._practice.step(self._t, self._panel.show)
        else:
            self._assistance.step(self._t, self.settings, watching=self._sight.trouble is None)

    def _practise(self, order: PracticeOrder) -> None:
        if self.settings.tournament.enabled or not (self.archive and self.progress):
            raise Refused(Objection.AID_OFF)
        if isinstance(order, Practise):
            waiting = self._practice.waiting if self._practice else (self.events, self.archive.number)
            practice = Practice(order, self.progress, self.engine, self.snapshot.view(), waiting)
        elif self._practice:
            practice = self._practice
        else:
            raise Refused(Objection.NOTHING_TO_PRACTISE)
        all_solved = isinstance(order, NextPosition) and not practice.go_on()
        if not (all_solved or isinstance(order, StopPractice)):
            self._sit(practice.begin(), practice=practice)
            return
        events, number = practice.waiting
        if number and self.archive.resumable(number):
            self._resume(number)
        else:
            self._sit(opening_events(rematch(events), self.settings))
        if all_solved:
            self._panel.show(Objection.NOTHING_TO_PRACTISE)

    def _start(self, order: orders.NewMatch) -> None:
        if order.computer and self.settings.tournament.enabled:
            raise Refused(Objection.AID_OFF)
        if order.computer and not self.engine.available:
            raise Refused(Objection.ENGINE_MISSING)
        self._sit(opening_events(order, self.settings))
        self._keep(())

    def _resume(self, number: int) -> None:
        if not (self.archive and (stored := self.archive.resumable(number))):
            raise Refused(Objection.NO_SUCH_MATCH)
        self._sit(stored.events, number)
        self._match.record(Resumed(self._t))

    def _sit(self, events: Sequence[Event], number: int | None = None, practice: Practice | None = None) -> None:
        """`number` is for a match that is in the journal already, and `practice` for one that never will be."""
        self._practice, self._sitting = practice, secrets.token_hex(8)
        self._origin = self._now - (events[-1].t + 1 if number else 0)
        if self.archive:
            self.archive.number = number
        self._match = LiveMatch(events, self._options, self._keep, directed=self.settings.tournament.enabled)
        self._panel = Panel(self._now)
        self._rematch_pause = RematchPause()
        self._assistance = Assistance(self._match, self.engine, self._luck, self._panel.show)

    def _keep(self, events: Sequence[Event]) -> None:
        """Called with new events before any snapshot can hold them."""
        if self.archive and not self._practice:
            self.archive.keep(self.events, events, self.state, self.frame)
        for event in events:
            if isinstance(event, GameStarted | Seated) and self.profile:
                self._profile = replace(self.profile, seating=event.seating)
            breach = isinstance(event, Flagged) and event.breach is not Breach.MISPLAY
            thrown_again = isinstance(event, Voided) and event.reason is Void.NOT_PLAYED
            # Not in silence, where it would push another notice aside and so be noticed.
            remarked = (breach or thrown_again) and not self.settings.silent
            if remarked or isinstance(event, FlagFell):
                self._panel.show(event)

    def _press(self, press: orders.Press) -> None:
        view = self.snapshot.view()
        unfinished = self.archive.unfinished if self.archive else dict

        def menu() -> Menu:
            return with_practice(main_menu(view, self.settings, unfinished), view, self.progress)

        try:
            match self._panel.press(press, view, menu):
                case EndTurn(side=side) if self._match.paused_by or not self._practice:
                    self._match.end_turn(side, self._t, Role.PLAYER)
                case None:
                    pass
                case order:
                    self.obey(order)
        except Refused as refused:
            self._panel.show(refused.objection)
