"""The hall's side: it listens to every table, asks for what it lacks, and hands out assignments."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from controller.hall.broker import Broker
from controller.hall.messages import HEARTBEAT_S, Assignment, Events, Gone, Message, RollCall, Status, Topics, Wanted
from controller.hall.records import MatchSoFar, Records, Unseen
from controller.hall.store import HallMatch, Store, StoreError
from controller.match.codec import UnreadableEvent, decode
from controller.match.events import Event
from controller.match.fields import LONGEST_NAME

SILENT_S = 3 * HEARTBEAT_S
MOST_TABLES = 2000
"""The most tables that a hall keeps, which is ten times the largest tournaments."""
ASK_AGAIN_S = 2.0
"""Time for a table to answer before it is asked the same again."""
NEVER = float("-inf")


@dataclass(frozen=True, slots=True)
class TableCard:
    """What the hall knows of one table."""

    name: str
    status: Status
    so_far: MatchSoFar
    assignment: Assignment | None = None
    """The director's order for the table, until the table has accepted it."""
    silent: bool = True
    namesake: bool = False
    """True if two tables are using this name."""
    unreadable: bool = False
    earlier: tuple[Unseen, ...] = ()
    """Alerts that are left over from the matches before this one."""

    @property
    def refused(self) -> bool:
        answer = self.status.answer
        return bool(self.assignment and answer and answer.assignment == self.assignment.id)


@dataclass(slots=True)
class _Seat:
    card: TableCard
    heard_at: float = NEVER
    runs: dict[str, float] = field(default_factory=dict)
    """For each start of the table's program, the time at which it was last heard."""
    clashed_at: float = NEVER
    wanted: Wanted | None = None
    asked_at: float = NEVER


class Floor:
    """Every method may be called from any thread."""

    def __init__(self, store: Store, broker: Broker, event: str, now: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._broker = broker
        self._topics = Topics(event)
        self._now = now
        self._lock = threading.Lock()
        self._records = Records(store)
        self._reported: tuple[object, tuple[HallMatch, ...]] = (None, ())
        """The matches from which `results` was last chosen, and the choice."""
        self._seats = {
            name: _Seat(TableCard(name, status, self._records.so_far(name, status.playing), assignment))
            for name, status, assignment in store.tables()
        }
        for seat in self._seats.values():
            self._follow_records(seat)
        self.unsaved = False
        """True if the disk refused the last write."""

    def listen(self) -> None:
        def call_the_roll() -> None:
            self._broker.send(self._topics.to_all, RollCall())

        self._broker.open([self._topics.from_table(None)], call_the_roll, self.hear)

    @property
    def connected(self) -> bool:
        return self._broker.connected

    @property
    def matches(self) -> tuple[HallMatch, ...]:
        """Every match in which something was played or ruled. For the director alone."""
        return self._records.results

    @property
    def results(self) -> tuple[HallMatch, ...]:
        """The same object until one changes.

        A match that is still on its table is left out until it has a score, since even that a game has begun is a
        verdict on its set-up.
        """
        with self._lock:
            if (matches := self.matches) is not self._reported[0]:
                playing = {(name, seat.card.status.playing) for name, seat in self._seats.items()}
                scored = tuple(
                    kept
                    for kept in matches
                    if kept.result and (kept.result.scored or (kept.table, kept.uid) not in playing)
                )
                self._reported = (matches, self._reported[1] if scored == self._reported[1] else scored)
            return self._reported[1]

    def cards(self) -> list[TableCard]:
        """Each is the same object until its table has news."""
        with self._lock:
            now = self._now()
            for seat in self._seats.values():
                silent, namesake = now - seat.heard_at > SILENT_S, now - seat.clashed_at < SILENT_S
                if silent != seat.card.silent or namesake != seat.card.namesake:
                    _amend(seat, silent=silent, namesake=namesake)
            return [seat.card for seat in self._seats.values()]

    def match(self, number: int) -> HallMatch | None:
        with self._lock:
            return self._records.match(number)

    def events(self, number: int) -> list[Event]:
        with self._lock:
            lines = self._store.lines(number)
        return list(map(decode, lines))

    def mark_seen(self, name: str, number: int, key: str) -> None:
        """Closes an alert of an earlier match. The present match's alerts are closed at its table."""
        with self._lock:
            self._records.mark_seen(name, number, key)
            if seat := self._seats.get(name):
                self._follow_records(seat)

    def note(self, name: str) -> str | None:
        """What `keep_note` last stored with the event."""
        with self._lock:
            return self._store.note(name)

    def keep_note(self, name: str, text: str) -> None:
        with self._lock:
            self._store.keep_note(name, text)

    def assign(self, name: str, assignment: Assignment) -> None:
        """Sends a table its next match, now or when it is back. Raises KeyError for an unknown table."""
        with self._lock:
            seat = self._seats[name]
            self._store.keep_table(name, seat.card.status, assignment)
            _amend(seat, assignment=assignment)
        self._broker.send(self._topics.to_table(name), assignment)

    def forget(self, name: str) -> None:
        """Takes a table off the page until it is heard again. Its matches stay."""
        with self._lock:
            self._store.forget_table(name)
            self._seats.pop(name, None)
            self._reported = (None, self._reported[1])

    def hear(self, topic: str, message: Message | None) -> None:
        name = unquote(topic.rpartition("/")[2])
        with self._lock:
            seat = self._seats.get(name)
            try:
                if isinstance(message, Status) and 0 < len(name) <= LONGEST_NAME:
                    self._note_status(name, message)
                elif seat and isinstance(message, Events):
                    self._note_events(seat, message)
                elif seat and isinstance(message, Gone) and message.run == seat.card.status.run:
                    seat.heard_at = NEVER
                elif seat and message is None:
                    _amend(seat, unreadable=True)
            except StoreError:
                self.unsaved = True

    def _note_events(self, seat: _Seat, batch: Events) -> None:
        name = seat.card.name
        try:
            self._records.take(name, batch)
        except UnreadableEvent:
            _amend(seat, unreadable=True)
            return
        self.unsaved = False
        self._follow_records(seat)

    def _follow_records(self, seat: _Seat) -> None:
        name, playing = seat.card.name, seat.card.status.playing
        _amend(seat, so_far=self._records.so_far(name, playing), earlier=self._records.unseen(name, but=playing))

    def _note_status(self, name: str, status: Status) -> None:
        so_far, now = self._records.so_far(name, status.playing), self._now()
        if new := name not in self._seats:
            if len(self._seats) >= MOST_TABLES:
                return
            self._seats[name] = _Seat(TableCard(name, status, so_far))
        seat = self._seats[name]
        before, assignment = seat.card, seat.card.assignment
        # A restart brings a new run, and only a namesake brings an earlier one back.
        if status.run != before.status.run and status.run in seat.runs:
            seat.clashed_at = now
        seat.runs = {run: at for run, at in seat.runs.items() if now - at < SILENT_S} | {status.run: now}
        seat.heard_at = now
        if assignment and (answer := status.answer) and answer.assignment == assignment.id and answer.accepted:
            assignment = None
        if new or status.playing != before.status.playing:
            self._reported = (None, self._reported[1])
        lacking = self._records.differing(name, status.has)
        _amend(seat, status=status, assignment=assignment, unreadable=before.unreadable and bool(lacking))
        self._follow_records(seat)
        self._ask(seat, Wanted(has=lacking), now)
        # On the disk a table's picture only has to be recognisable after a restart, so not every turn is written.
        if new or assignment != before.assignment or _outline(status) != _outline(before.status):
            self._store.keep_table(name, status, assignment)

    def _ask(self, seat: _Seat, wanted: Wanted, now: float) -> None:
        topic, card = self._topics.to_table(seat.card.name), seat.card
        if wanted.has and (wanted != seat.wanted or now - seat.asked_at >= ASK_AGAIN_S):
            seat.wanted, seat.asked_at = wanted, now
            self._broker.send(topic, wanted)
        if card.assignment and not card.refused:
            self._broker.send(topic, card.assignment)


def _outline(status: Status) -> object:
    return status.playing, status.public.match, status.public.over, status.answer


def _amend(seat: _Seat, **changes: object) -> None:
    if any(getattr(seat.card, key) != value for key, value in changes.items()):
        seat.card = replace(seat.card, **changes)  # type: ignore[arg-type]
