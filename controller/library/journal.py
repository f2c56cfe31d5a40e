"""Every event of every match, in SQLite. Events are only ever added, until a whole match is deleted or replaced."""

from __future__ import annotations

import errno
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from controller.library.database import Database, Schema, error_code
from controller.library.match_lock import MatchLock
from controller.match.codec import CORRECTION_MARKS, UnreadableEvent, decode, encode
from controller.match.details import UNKNOWN_DATE
from controller.match.events import Event, MatchStarted
from controller.match.state import MatchState, apply, fold

BUSY_TIMEOUT_S = 0.5
"""How long another process may hold up the table before events wait in memory instead."""
PATIENCE_S = 30.0
"""How long a job that no player waits for puts up with another process. A flush can take seconds on an SD card."""
LARGEST_NUMBER = 2**63 - 1

_SUMMARIES = """CREATE TABLE IF NOT EXISTS summaries
(match INTEGER PRIMARY KEY, serial INTEGER NOT NULL, edition INTEGER NOT NULL, summary TEXT NOT NULL)"""
"""A cache of each match's summary, made from its events. A release that does not know it can ignore it."""
_NEWEST = "(SELECT max(serial) FROM events WHERE events.match = number)"
_KEPT = "uid NOT LIKE 'deleted %'"
"""A deleted match leaves a row in each table, so that no number or serial is ever given out twice."""
_PLAY = " AND ".join(f"event NOT LIKE '%{mark}%'" for mark in CORRECTION_MARKS)


class JournalError(Exception):
    """The journal cannot be used. The message names the file, the cause and what to do."""


_SCHEMA = Schema(
    version=1,
    tables="""
    CREATE TABLE IF NOT EXISTS matches (number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, started TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS events (serial INTEGER PRIMARY KEY, match INTEGER NOT NULL, event TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS events_of_match ON events (match);
    """,
    error=JournalError,
    if_damaged="Move it aside to start a new journal",
    # Not WAL: that cannot even be read on a full disk, or by a user who may not write to the folder.
    pragmas="PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;",
    application_id=int.from_bytes(b"gmey"),
)


class Origin(StrEnum):
    """How a match came to be stored."""

    TABLE = "table"
    RECORDING = "recording"
    FILE = "file"

    @classmethod
    def of(cls, match: MatchState | MatchStarted) -> Origin:
        return cls.RECORDING if match.sources else cls.FILE if match.recording else cls.TABLE


class WriteTrouble(StrEnum):
    """Why events are waiting in memory."""

    DISK_FULL = "disk-full"
    UNWRITABLE = "unwritable"


@dataclass(frozen=True, slots=True)
class StoredMatch:
    number: int
    uid: str
    """The match's identity, which unlike its number is unique among all tables."""
    started: datetime
    events: tuple[Event, ...]
    state: MatchState
    damaged: bool = False
    """True if the events stop early, at one that cannot be read."""
    serial: int = 0
    """The serial of the match's newest event on the disk. It grows with every change to the match."""

    @property
    def dated(self) -> bool:
        """True unless the match's date in the journal is garbled. Even then its play is whole."""
        return self.started != UNKNOWN_DATE


@dataclass(slots=True)
class _Tail:
    """A match's identity, and those of its events that are not on the disk yet."""

    uid: str
    started: str
    waiting: list[str] = field(default_factory=list)


class Journal:
    """The store of all matches, safe to use from any thread.

    `begin` and `append` never raise: play goes on, and `trouble` says why events are waiting.
    """

    def __init__(self, path: Path, busy_timeout_s: float = BUSY_TIMEOUT_S, first_number: int = 1) -> None:
        self.path, self.first_number = path, first_number
        self.trouble: WriteTrouble | None = None
        self.lock = threading.RLock()
        self._db = Database(path, _SCHEMA, busy_timeout_s)
        self._tails: dict[int, _Tail] = {}
        self._query("SELECT 1")

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            self.flush()
            self._db.close()

    def begin(self, events: Iterable[Event]) -> int:
        """Stores a new match with its events so far, and gives its number."""
        tail = _new_tail(events)
        with self.lock:
            stored = []
            with suppress(JournalError):
                stored = self._query("SELECT number FROM matches ORDER BY number DESC LIMIT 1")
            number = max([self.first_number - 1, *self._tails, *(row[0] for row in stored)]) + 1
            self._tails[number] = tail
            self.flush()
            with suppress(JournalError):
                # Another process may have begun a match in the same moment.
                for (written,) in self._query("SELECT number FROM matches WHERE uid = ?", tail.uid):
                    if written not in self._tails:
                        self._tails[written], number = self._tails.pop(number), written
            return number

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No other thread or process writes meanwhile, and all that is written is stored, or none of it.

        Raises JournalError if it cannot be. `insert`, `extend`, `rewrite` and `erase` work only within one.
        """
        self.flush()
        deadline = time.monotonic() + PATIENCE_S
        # Between tries the lock is free, since a table may be using this very object.
        while not self._try_to_begin(deadline):
            time.sleep(BUSY_TIMEOUT_S / 10)
        try:
            with self._db.writing():
                yield
        finally:
            self.lock.release()

    def insert(self, events: Sequence[Event], state: MatchState) -> StoredMatch:
        """Stores a new match. `state` is the fold of its events."""
        self._write(tail := _new_tail(events))
        ((number, serial),) = self._query(f"SELECT number, {_NEWEST} FROM matches WHERE uid = ?", tail.uid)
        return StoredMatch(number, tail.uid, _date(tail.started), tuple(events), state, serial=serial)

    def extend(self, number: int, events: Iterable[Event]) -> None:
        self._db.connection().executemany(
            "INSERT INTO events VALUES (NULL, ?, ?)", [(number, encode(e)) for e in events]
        )

    def rewrite(self, number: int, events: Iterable[Event]) -> None:
        """Puts other events in the place of a match's own. It keeps its number."""
        newest = self.newest_serial()
        self.extend(number, events)
        self._db.connection().execute("DELETE FROM events WHERE match = ? AND serial <= ?", (number, newest))

    def erase(self, number: int) -> None:
        connection = self._db.connection()
        blank = connection.execute("INSERT INTO events VALUES (NULL, ?, '')", (number,)).lastrowid
        connection.execute("DELETE FROM events WHERE match = ? AND serial < ?", (number, blank))
        connection.execute("DELETE FROM summaries WHERE match = ?", (number,))
        connection.execute("UPDATE matches SET uid = 'deleted ' || number WHERE number = ?", (number,))

    def delete(self, number: int) -> bool:
        """Removes a match for good. False if there is none. Raises JournalError if it is in use or cannot be."""
        if not self.match(number):
            return False
        lock = MatchLock(self.path, number)
        if not lock.acquire():
            raise JournalError(f"match {number} is on a table or being transcribed. Stop that first.")
        try:
            with self.transaction():
                self.erase(number)
        finally:
            lock.release()
        return True

    def append(self, number: int, events: Iterable[Event]) -> None:
        """Adds to a match that `begin`, `match` or `matches` has given. All of the events are stored, or none."""
        with self.lock:
            self._tail(number).waiting += map(encode, events)
            self.flush()

    def flush(self) -> None:
        """Tries to write whatever is waiting."""
        with self.lock:
            tails = [tail for tail in self._tails.values() if tail.waiting]
            if not tails:
                return
            try:
                with self._db.writing():
                    for tail in tails:
                        self._write(tail)
            except JournalError as error:
                self.trouble = WriteTrouble.DISK_FULL if _is_full(error.__cause__) else WriteTrouble.UNWRITABLE
            else:
                self.trouble = None
                for tail in tails:
                    tail.waiting.clear()

    def has(self, number: int) -> bool:
        """True if there is a match with this number. The match is not replayed to find out."""
        query = "SELECT 1 FROM events WHERE match = ? AND event != '' LIMIT 1"
        return number in self.unsaved() or (0 < number < 2**63 and bool(self._query(query, number)))

    def match(self, number: int) -> StoredMatch | None:
        with self.lock:
            try:
                tail = self._tail(number)
            except KeyError:
                return None
            query = "SELECT event, serial FROM events JOIN matches ON match = number WHERE uid = ? ORDER BY serial"
            rows = self._query(query, tail.uid)
            lines = [row[0] for row in rows] + tail.waiting
        return _replayed(number, tail, lines, rows[-1][1] if rows else 0) if lines else None

    def matches(self, most: int = 20) -> list[StoredMatch]:
        """The latest matches, newest first."""
        with self.lock:
            query = f"SELECT number FROM matches WHERE {_KEPT} ORDER BY number DESC LIMIT ?"
            rows = self._query(query, min(most, LARGEST_NUMBER))
            waiting = (number for number, tail in self._tails.items() if tail.waiting)
            numbers = sorted({*waiting, *(row[0] for row in rows)}, reverse=True)[:most]
        return [match for number in numbers if (match := self.match(number))]

    def last_played(self) -> StoredMatch | None:
        """The match on the disk that was last played or transcribed. That is an older one if it was resumed."""
        return next(self.by_last_play(Origin.TABLE, Origin.RECORDING), None)

    def by_last_play(self, *origins: Origin) -> Iterator[StoredMatch]:
        """The matches on the disk that have these origins, the last played first, each read when it is asked for."""
        last_play = f"SELECT serial FROM events WHERE match = number AND {_PLAY} ORDER BY serial DESC LIMIT 1"
        first_event = "SELECT event FROM events WHERE match = number ORDER BY serial LIMIT 1"
        query = f"SELECT number, ({first_event}) FROM matches WHERE {_KEPT} ORDER BY ({last_play}) DESC"
        for number, line in self._query(query):
            if _origin(line or "") in origins and (match := self.match(number)):
                yield match

    def changed_since(self, serial: int) -> dict[int, int]:
        """The matches that any program has changed or deleted since this serial, each with its newest one."""
        rows = self._query("SELECT match, serial FROM events WHERE serial > ? ORDER BY serial", serial)
        return {row[0]: row[1] for row in rows}

    def newest_serial(self) -> int:
        return max((row[0] or 0 for row in self._query("SELECT max(serial) FROM events")), default=0)

    def summaries(self, edition: int, since: int = 0) -> list[tuple[int, int | None, str | None]]:
        """The number, newest serial and stored summary of each match that has changed since a serial.

        The serial is None for a match that has been deleted. The summary is None unless it is of this edition and
        covers that serial.
        """
        stored = "NULL"
        if self._query("SELECT 1 FROM sqlite_master WHERE name = 'summaries'"):
            stored = f"(SELECT summary FROM summaries WHERE match = number AND edition = {edition} AND serial = newest)"
        changed = f"WHERE number IN (SELECT match FROM events WHERE serial > {since})" if since else ""
        matches = f"SELECT number, CASE WHEN {_KEPT} THEN {_NEWEST} END AS newest FROM matches {changed}"
        return self._query(f"SELECT number, newest, {stored} FROM ({matches})")

    def keep_summary(self, number: int, serial: int, edition: int, summary: str) -> None:
        """Stores a summary within a transaction, unless the match has changed since the event with this serial."""
        query = f"REPLACE INTO summaries SELECT number, ?2, ?3, ?4 FROM matches WHERE number = ?1 AND {_NEWEST} = ?2"
        self._db.connection().execute(query, (number, serial, edition, summary))

    def unsaved(self) -> dict[int, list[Event]]:
        """The events that wait in memory, by match."""
        with self.lock:
            return {number: list(map(decode, tail.waiting)) for number, tail in self._tails.items() if tail.waiting}

    def _tail(self, number: int) -> _Tail:
        if number not in self._tails and 0 < number <= LARGEST_NUMBER:
            for uid, started in self._query(f"SELECT uid, started FROM matches WHERE number = ? AND {_KEPT}", number):
                self._tails[number] = _Tail(uid, started)
        return self._tails[number]

    def _try_to_begin(self, deadline: float) -> bool:
        """Takes the lock and begins a transaction. False, with the lock free, if another process is writing."""
        self.lock.acquire()
        try:
            with self._db.explained("written"):
                (connection := self._db.connection()).execute("BEGIN IMMEDIATE")
                connection.execute(_SUMMARIES)
        except BaseException as error:
            self._db.close()
            self.lock.release()
            if error_code(error.__cause__) == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                return False
            raise
        return True

    def _write(self, tail: _Tail) -> None:
        """Rows are found by uid, since another process may have taken the number while this one waited."""
        connection, number = self._db.connection(), "(SELECT coalesce(max(number) + 1, ?) FROM matches)"
        connection.execute(
            f"INSERT OR IGNORE INTO matches VALUES ({number}, ?, ?)", (self.first_number, tail.uid, tail.started)
        )
        connection.executemany(
            "INSERT INTO events SELECT NULL, number, ? FROM matches WHERE uid = ?",
            [(line, tail.uid) for line in tail.waiting],
        )

    def _query(self, query: str, *values: object) -> list[Any]:
        with self.lock:
            return self._db.query(query, *values)


def _new_tail(events: Iterable[Event]) -> _Tail:
    return _Tail(uuid.uuid4().hex, datetime.now().astimezone().isoformat(timespec="seconds"), [*map(encode, events)])


def _is_full(error: BaseException | None) -> bool:
    """SQLite reports a quota or a limit on file size as a failed write."""
    code = getattr(error, "sqlite_errorcode", None)
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE) or getattr(error, "errno", None) == errno.ENOSPC


def _replayed(number: int, tail: _Tail, lines: list[str], serial: int) -> StoredMatch:
    events: list[Event] = []
    state = fold([MatchStarted(0.0)])
    with suppress(UnreadableEvent, IndexError):
        for event in map(decode, lines):
            state = apply(state, event)
            events.append(event)
    damaged = len(events) < len(lines)
    read = tuple(events) or (MatchStarted(0.0),)
    return StoredMatch(number, tail.uid, _date(tail.started), read, state, damaged, serial)


def _origin(first_line: str) -> Origin:
    with suppress(UnreadableEvent):
        if isinstance(started := decode(first_line), MatchStarted):
            return Origin.of(started)
    return Origin.TABLE


def _date(text: str) -> datetime:
    try:
        started = datetime.fromisoformat(text)
        local = started.astimezone()
    except (ValueError, TypeError, OverflowError, OSError):
        return UNKNOWN_DATE
    return started if started.tzinfo else local
