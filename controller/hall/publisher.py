"""A table's side of the hall: it reports, fills the hall's gaps and takes assignments. The game never waits for it."""

import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from controller.feedback.view import Role
from controller.hall.broker import Broker
from controller.hall.messages import (
    HEARTBEAT_S,
    Answer,
    Assignment,
    Gone,
    Message,
    RollCall,
    Status,
    TableView,
    Topics,
    Wanted,
    in_play,
)
from controller.hall.outbox import Outbox
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.details import MatchDetails
from controller.match.fields import LONGEST_NAME
from controller.match.orders import Objection, Refused, SetDetails
from controller.table.loop import Loop
from controller.table.orders import NewMatch, Order
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot

OBEYED_S = 5.0
"""How long the loop may take to start a match. If it does not, the hall asks again."""
JOURNAL_CHECKED_S = 1.0
"""How soon a correction to an earlier match is noticed."""


@contextmanager
def attach(
    loop: Loop, journal: Journal, paths: Paths, say: Callable[[str], object], settings_folder: Path | None = None
) -> Iterator[None]:
    """Reports to the hall while the block runs. Raises BrokerError if the settings can never work.

    `settings_folder` is where a relative `ca_file` lies, if not in the table's own.
    """

    def obey(order: Order) -> Snapshot:
        started = loop.submit(order, Role.DIRECTOR)
        try:
            started.result(OBEYED_S)
        finally:
            started.cancel()
        return loop.snapshot

    settings = loop.snapshot.settings
    broker = Broker(settings.hall, settings_folder or paths.home, say)
    with closing(Publisher(settings, journal, paths, obey, broker)) as publisher:
        loop.watch(publisher.report)
        yield


class Publisher:
    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        paths: Paths,
        obey: Callable[[Order], Snapshot],
        broker: Broker,
    ) -> None:
        name, topics = settings.table.name.strip() or socket.gethostname()[:LONGEST_NAME], Topics(settings.hall.event)
        self._topic = topics.from_table(name)
        self._run = secrets.token_hex(8)
        self._obey = obey
        self._outbox = Outbox(journal, settings.hall.event, paths.home / "hall.json")
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._sent: Status | None = None
        self._beat_at = 0.0
        self._broker = broker
        farewell = (self._topic, Gone(run=self._run))
        self._broker.open([topics.to_table(name), topics.to_all], self._greet, self._hear, farewell)

    def report(self, snapshot: Snapshot) -> float:
        """Takes each snapshot, and gives the seconds after which it wants to be called even without a new one."""
        with self._lock:
            self._follow(snapshot)
            self._send_status(even_if_same=time.monotonic() >= self._beat_at)
            return min(JOURNAL_CHECKED_S, max(0.0, self._beat_at - time.monotonic()))

    def close(self) -> None:
        self._broker.close()

    def _greet(self) -> None:
        with self._lock:
            self._send_status(even_if_same=True)

    def _hear(self, _topic: str, message: Message | None) -> None:
        with self._lock:
            match message:
                case Wanted():
                    for uid, theirs in message.has.items():
                        for batch in self._outbox.missing(uid, theirs):
                            self._broker.send(self._topic, batch)
                case Assignment():
                    self._consider(message)
                    self._send_status(even_if_same=False)
                case RollCall():
                    self._send_status(even_if_same=True)

    def _consider(self, assignment: Assignment) -> None:
        answer = self._outbox.answer
        if not self._snapshot or (answer and answer.assignment == assignment.id):
            return
        order = self._order_for(assignment, self._snapshot)
        try:
            if order:
                self._follow(self._obey(order))
        except TimeoutError:
            return
        except Refused as refused:
            if refused.objection is Objection.BUSY:
                return
            order = None
        self._outbox.note_answer(Answer(assignment=assignment.id, accepted=order is not None))

    def _order_for(self, assignment: Assignment, snapshot: Snapshot) -> Order | None:
        """The order that carries an assignment out, or None if the table has another match than the director saw."""
        settings, state = snapshot.settings, snapshot.view(Role.DIRECTOR).state
        if assignment.renames:
            details = replace(state.details, event=state.details.event or settings.hall.title, round=assignment.round)
            named = SetDetails(assignment.light, assignment.dark, details)
            return named if assignment.renames == self._outbox.playing else None
        if in_play(state) and assignment.replaces != self._outbox.playing:
            return None
        terms, details = (
            replace(settings.terms, length=assignment.length),
            MatchDetails(settings.hall.title, assignment.round),
        )
        return NewMatch(terms, assignment.light, assignment.dark, details=details)

    def _follow(self, snapshot: Snapshot) -> None:
        # An assignment may have brought a later snapshot while this one waited for the lock.
        if not self._snapshot or snapshot.serial > self._snapshot.serial:
            self._snapshot = snapshot
            for batch in self._outbox.follow(snapshot.match_id, snapshot.events):
                self._broker.send(self._topic, batch)

    def _send_status(self, *, even_if_same: bool) -> None:
        if not (snapshot := self._snapshot):
            return
        self._outbox.catch_up()
        true = snapshot.view(Role.DIRECTOR)
        status = Status(
            run=self._run,
            url=true.address,
            sitting=true.sitting or None,
            public=TableView.of(snapshot.view(Role.SPECTATOR)),
            true=TableView.of(true),
            troubles=true.troubles,
            playing=self._outbox.playing,
            has=self._outbox.has,
            answer=self._outbox.answer,
        )
        if even_if_same or status != self._sent:
            self._sent, self._beat_at = status, time.monotonic() + HEARTBEAT_S
            self._broker.send(self._topic, status)
