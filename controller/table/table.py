"""A table: frames and orders in, snapshots out. It has no threads, and its time is the frames' time."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from calibration.eye import Eye

from controller.feedback.buttons import Button
from controller.feedback.language import language
from controller.feedback.view import Denial, Notice, Remarked, Role, Trouble, View
from controller.referee import commands
from controller.referee.events import Breach, Event, Flagged, GameStarted, MatchStarted, Remark, Seated
from controller.referee.options import Options
from controller.referee.progress import Phase
from controller.referee.state import MatchState
from controller.rules import Side
from controller.table import orders
from controller.table.archive import Archive
from controller.table.audiences import view_for
from controller.table.choices import main_menu
from controller.table.menu import Menu
from controller.table.openings import opening_events, rematch
from controller.table.orders import Denied, Order, check_permission
from controller.table.settings import Settings
from controller.table.sight import Sight
from controller.table.sitting import Sitting
from controller.table.snapshot import Snapshot
from controller.table.timekeeping import clock_face
from vision.frame import Frame
from vision.observation import Observation
from vision.profile import Profile

NOTICE_S = 6.0
"""Long enough to look up from the board and read two lines."""
MENU_S = 30.0
"""A menu that was opened by accident must not hide the game for ever."""


class Table:
    def __init__(
        self,
        settings: Settings | None = None,
        *,
        eye: Eye | None = None,
        archive: Archive | None = None,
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
        self._sight = Sight(eye or Eye())
        self._options = options or self.settings.options
        self._rematches = started is None and not self.settings.tournament.enabled
        self._power_off = power_off
        self._now = now
        self._menu: Menu | None = None
        self._menu_closes = 0.0
        self._notice: Notice | None = None
        self._notice_ends = 0.0
        self._link = ""
        self._profile = self._sight.eye.profile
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
        return self._sitting.events

    @property
    def state(self) -> MatchState:
        """The whole truth. Outputs use `snapshot`."""
        return self._sitting.referee.state

    @property
    def frame(self) -> Frame | None:
        return self._sight.frame

    @property
    def observation(self) -> Observation | None:
        return self._sight.observation

    @property
    def profile(self) -> Profile | None:
        return self._sight.eye.profile

    def see(self, frame: Frame) -> None:
        self.tick(frame.t)
        was_lost = self._sight.lost
        if (observation := self._sight.look(frame, self._t)) is None:
            return
        referee = self._sitting.referee
        if was_lost:
            self._profile = self.profile
        self._sitting.see(observation)
        if referee.verified and not self._sitting.paused_by:
            self._sight.eye.confirm(referee.verified)
        if referee.progress.phase is Phase.SET_UP:
            self._sight.check_view()
        if self._rematches and referee.state.over and referee.set_up_again:
            self._start(rematch(self.events))

    def tick(self, now: float) -> None:
        """Lets time pass without a frame."""
        self._now = max(self._now, now)
        self._sitting.tick(self._t)
        if self.archive:
            self.archive.retry(self._now)
        if self._now >= self._menu_closes:
            self._menu = None
        if self._now >= self._notice_ends:
            self._notice = None

    def finish(self) -> None:
        """The frames have ended: judges what is still open."""
        self._sitting.finish(self._t)

    def obey(self, order: Order, by: Role = Role.PLAYER) -> None:
        """Raises `Denied`, except for a button, whose refusal is shown at the table."""
        check_permission(order, by, tournament=self.settings.tournament.enabled)
        match order:
            case orders.Press():
                self._press(order)
            case commands.EndTurn(side=Side() as side) if self._sitting.clock or self.settings.silent:
                self._sitting.end_turn(side, self._t, by)
            case orders.NewMatch():
                self._start(order)
            case orders.ResumeMatch():
                self._resume(order.match_id)
            case orders.Hint() | orders.KeepPlay():
                raise Denied(Denial.AID_OFF)
            case orders.SetCoach():
                self.settings = self.settings.changed("coach", asdict(order))
            case orders.Mute():
                self.settings = self.settings.changed("table", {"mute": order.muted})
            case orders.FindBoard():
                self._sight.reset(order.corners)
            case orders.ShutDown():
                if not self._power_off():
                    raise Denied(Denial.CANNOT_SHUT_DOWN)
            case orders.ReportCamera():
                self._sight.camera = order.trouble
            case orders.Finish():
                self.finish()
            case orders.ShowLink():
                self._link = order.link
            case _:
                self._sitting.obey(order, self._t, by)

    @property
    def snapshot(self) -> Snapshot:
        """The same object until something changes. It is made only when asked for."""
        sitting, settings = self._sitting, self.settings
        number = self.archive.number if self.archive else None
        unsaved = Trouble.DISK_FULL if self.archive and self.archive.journal.trouble else None
        whole = View(
            sitting.referee.state,
            sitting.referee.progress,
            language(settings.language),
            tournament=settings.tournament.enabled,
            opponent_chooses=settings.tournament.enabled and settings.tournament.illegal_plays == "responsible-moves",
            aids=settings.aids,
            clock=sitting.clock and clock_face(sitting.clock, self._t),
            paused=sitting.paused_by is not None,
            director_called=sitting.director_called,
            troubles=tuple(filter(None, [self._sight.trouble, unsaved])),
            view_faults=self._sight.faults,
            notice=self._notice,
            menu=self._menu and self._menu.page,
            link=self._link,
            muted=settings.table.mute,
            calls=sitting.calls,
        )
        last, made_from = self._snapshot, (whole, sitting.events, sitting.restoring, settings, self._profile)
        if last and made_from == self._made_from:
            return last
        views = {role: view_for(role, whole, silent=settings.silent, restoring=sitting.restoring) for role in Role}
        if last:
            views |= {role: view for role, view in last.views.items() if view == views[role]}
        self._made_from = made_from
        self._snapshot = Snapshot(
            last.serial + 1 if last else 0, number, sitting.events, settings, self._profile, views
        )
        return self._snapshot

    @property
    def _t(self) -> float:
        """The match's time, which goes on from its last event when it is resumed."""
        return round(self._now - self._origin, 3)

    def _start(self, order: orders.NewMatch) -> None:
        self._sit(opening_events(order, self.settings))
        self._keep(())

    def _resume(self, number: int) -> None:
        if not (self.archive and (stored := self.archive.resumable(number))):
            raise Denied(Denial.NO_SUCH_MATCH)
        self._sit(stored.events, number)
        self._sitting.record(Remark(self._t, Remarked.RESUME))

    def _sit(self, events: Sequence[Event], number: int | None = None) -> None:
        """`number` is for a match that is in the journal already."""
        self._origin = self._now - (events[-1].t + 1 if number else 0)
        if self.archive:
            self.archive.number = number
        self._sitting = Sitting(events, self._options, self._keep)
        self._menu = self._notice = None

    def _keep(self, events: Sequence[Event]) -> None:
        """Called with new events before any snapshot can hold them."""
        if self.archive:
            self.archive.keep(self.events, events, self.state, self.frame)
        for event in events:
            if isinstance(event, GameStarted | Seated) and self.profile:
                self._profile = replace(self.profile, seating=event.seating)
            breach = isinstance(event, Flagged) and event.breach is not Breach.MISPLAY
            # Not in silence, where it would push another notice aside and so be noticed.
            if (breach and not self.settings.silent) or (isinstance(event, Remark) and event.kind == Remarked.FLAG):
                self._show(event)

    def _show(self, notice: Notice) -> None:
        self._notice, self._notice_ends = notice, self._now + NOTICE_S

    def _press(self, press: orders.Press) -> None:
        view = self.snapshot.view()
        self._menu_closes = self._now + MENU_S
        order: Order | None = None
        try:
            if self._menu:
                self._menu, order = self._menu.press(press.button)
            elif press.button is Button.MENU and press.held:
                order = orders.CallDirector() if view.tournament else orders.Hint()
            elif press.button is Button.MENU:
                self._menu = main_menu(view, self.settings, self.archive.unfinished if self.archive else dict)
            elif press.button is Button.UNDO and view.tournament:
                order = orders.Resume() if view.paused else orders.Pause()
            elif press.button is Button.UNDO:
                order = commands.Undo()
            else:
                side = next(side for side in Side if view.sits_on_top(side) == (press.button is Button.TOP))
                self._sitting.end_turn(side, self._t, Role.PLAYER)
            if order:
                self.obey(order)
        except Denied as denied:
            self._show(denied.reason)
