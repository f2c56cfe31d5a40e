"""Every event of every match, in SQLite. Rows are only ever added, until a whole match is deleted."""

from __future__ import annotations

import errno
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from controller.library.handover import MatchLock
from controller.match.codec import UnreadableEvent, decode, encode
from controller.match.details import UNKNOWN_DATE
from controller.match.events import Edited, Event, GameEnded, MatchStarted, Restored, Revised
from controller.match.state import MatchState, apply, fold

VERSION = 1
"""Of the tables. Each event carries a version of its own."""
APPLICATION_ID = int.from_bytes(b"gmey")
BUSY_TIMEOUT_S = 0.5
"""How long another process may hold up the table before events wait in memory instead."""
LARGEST_NUMBER = 2**63 - 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS matches (number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, started TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS events (serial INTEGER PRIMARY KEY, match INTEGER NOT NULL, event TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS events_of_match ON events (match);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_KEPT = "uid NOT LIKE 'deleted %'"
"""A deleted match leaves a row in each table, so that no number or serial is ever given out twice."""
_PLAY = " AND ".join(
    f"""event NOT LIKE '%"event":"{kind.__name__}"%'""" for kind in (Edited, Restored, Revised, GameEnded)
)
"""Events of those kinds may be corrections, which say nothing of when a match was played."""


class JournalError(Exception):
    """The journal cannot be read. The message names the file, the cause and what to do."""


class WriteTrouble(StrEnum):
    """Why events are waiting in memory."""

    DISK_FULL = "disk-full"
    UNWRITABLE = "unwritable"


@dataclass(frozen=True, slots=True)
class StoredMatch:
    number: int
    uid: str
    """Unlike the number, unique among all tables."""
    started: datetime
    events: tuple[Event, ...]
    state: MatchState
    damaged: bool = False
    """Whether the events stop early, at one that cannot be read."""

    @property
    def dated(self) -> bool:
        """False when the date in the journal is garbled. The match itself is whole."""
        return self.started != UNKNOWN_DATE


@dataclass(slots=True)
class _Tail:
    """A match's identity, and those of its events that are not on the disk yet."""

    uid: str
    started: str
    waiting: list[str] = field(default_factory=list)


class Journal:
    """Safe to use from any thread. Writing never raises: play goes on, and `trouble` says why events wait."""

    def __init__(self, path: Path, busy_timeout_s: float = BUSY_TIMEOUT_S) -> None:
        self.path, self._busy_timeout_s = path, busy_timeout_s
        self.trouble: WriteTrouble | None = None
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._tails: dict[int, _Tail] = {}
        self._query("SELECT 1")

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._disconnect()

    def begin(self, events: Iterable[Event]) -> int:
        """Stores a new match with its events so far, and gives its number."""
        tail = _Tail(uuid.uuid4().hex, datetime.now().astimezone().isoformat(timespec="seconds"))
        tail.waiting += map(encode, events)
        with self._lock:
            stored = []
            with suppress(JournalError):
                stored = self._query("SELECT number FROM matches ORDER BY number DESC LIMIT 1")
            number = max([0, *self._tails, *(row[0] for row in stored)]) + 1
            self._tails[number] = tail
            self.flush()
            with suppress(JournalError):
                # Another process may have begun a match in the same moment.
                for (written,) in self._query("SELECT number FROM matches WHERE uid = ?", tail.uid):
                    if written not in self._tails:
                        self._tails[written], number = self._tails.pop(number), written
            return number

    def delete(self, number: int) -> bool:
        """Removes a match for good. False if there is none. Raises JournalError if it is in use or cannot be."""
        with self._lock:
            if not self.match(number):
                return False
            lock = MatchLock(self.path, number)
            if not lock.acquire():
                raise JournalError(f"match {number} is on a table or being transcribed. Stop that first.")
            try:
                with self._connect() as connection:
                    newest = "SELECT max(serial) FROM events WHERE match = :number"
                    for statement in (
                        f"DELETE FROM events WHERE match = :number AND serial < ({newest})",
                        "UPDATE events SET event = '' WHERE match = :number",
                        "UPDATE matches SET uid = 'deleted ' || number WHERE number = :number",
                    ):
                        connection.execute(statement, {"number": number})
            except sqlite3.Error as error:
                raise JournalError(f"{self.path}: match {number} cannot be deleted ({error}). Try again.") from None
            finally:
                lock.release()
            del self._tails[number]
            return True

    def append(self, number: int, events: Iterable[Event]) -> None:
        """Adds to a match that `begin`, `match` or `matches` has given. All of the events are stored, or none."""
        with self._lock:
            self._tail(number).waiting += map(encode, events)
            self.flush()

    def flush(self) -> None:
        """Tries to write whatever is waiting."""
        with self._lock:
            tails = [tail for tail in self._tails.values() if tail.waiting]
            if not tails:
                return
            try:
                self._write(tails)
            except (OSError, sqlite3.Error, JournalError) as error:
                self._disconnect()
                self.trouble = WriteTrouble.DISK_FULL if _is_full(error) else WriteTrouble.UNWRITABLE
            else:
                self.trouble = None
                for tail in tails:
                    tail.waiting.clear()

    def match(self, number: int) -> StoredMatch | None:
        with self._lock:
            try:
                tail = self._tail(number)
            except KeyError:
                return None
            query = "SELECT event FROM events JOIN matches ON match = number WHERE uid = ? ORDER BY serial"
            lines = [row[0] for row in self._query(query, tail.uid)] + tail.waiting
        return _replayed(number, tail, lines) if lines else None

    def matches(self, most: int = 20) -> list[StoredMatch]:
        """The newest first."""
        with self._lock:
            query = f"SELECT number FROM matches WHERE {_KEPT} ORDER BY number DESC LIMIT ?"
            rows = self._query(query, min(most, LARGEST_NUMBER))
            waiting = (number for number, tail in self._tails.items() if tail.waiting)
            numbers = sorted({*waiting, *(row[0] for row in rows)}, reverse=True)[:most]
        return [match for number in numbers if (match := self.match(number))]

    def last_played(self) -> StoredMatch | None:
        """The match on the disk that was last played or transcribed. That is an older one if it was resumed."""
        return next(self.by_last_play(), None)

    def by_last_play(self, *, recordings: bool = True) -> Iterator[StoredMatch]:
        """The matches on the disk, the last played first, each read only when it is asked for."""
        last_play = f"SELECT serial FROM events WHERE match = number AND {_PLAY} ORDER BY serial DESC LIMIT 1"
        first_event = "SELECT event FROM events WHERE match = number ORDER BY serial LIMIT 1"
        at_a_table = "" if recordings else f"""AND ({first_event}) NOT GLOB '*"recording":"[^"]*'"""
        rows = self._query(f"SELECT number FROM matches WHERE {_KEPT} {at_a_table} ORDER BY ({last_play}) DESC")
        return (match for (number,) in rows if (match := self.match(number)))

    def changed_since(self, serial: int) -> dict[int, int]:
        """The matches to which any program has added an event after this one, each with its newest serial."""
        rows = self._query("SELECT match, serial FROM events WHERE serial > ? ORDER BY serial", serial)
        return {row[0]: row[1] for row in rows}

    def newest_serial(self) -> int:
        return max((row[0] or 0 for row in self._query("SELECT max(serial) FROM events")), default=0)

    def newest_serials(self) -> dict[str, tuple[int, int]]:
        """By uid, each match's number and the serial of its newest event. No match is read for it."""
        newest = "SELECT max(serial) FROM events WHERE match = number"
        rows = self._query(f"SELECT uid, number, ({newest}) FROM matches WHERE {_KEPT}")
        return {uid: (number, serial or 0) for uid, number, serial in rows}

    def unsaved(self) -> dict[int, list[Event]]:
        """The events that wait in memory, by match."""
        with self._lock:
            return {number: list(map(decode, tail.waiting)) for number, tail in self._tails.items() if tail.waiting}

    def _tail(self, number: int) -> _Tail:
        if number not in self._tails and 0 < number <= LARGEST_NUMBER:
            for uid, started in self._query(f"SELECT uid, started FROM matches WHERE number = ? AND {_KEPT}", number):
                self._tails[number] = _Tail(uid, started)
        return self._tails[number]

    def _write(self, tails: list[_Tail]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = self._connect()
        if not _version(connection):
            connection.executescript(_SCHEMA)
        with connection:
            for tail in tails:
                # Rows are found by uid, since another process may have taken the number while this one waited.
                connection.execute("INSERT OR IGNORE INTO matches VALUES (NULL, ?, ?)", (tail.uid, tail.started))
                connection.executemany(
                    "INSERT INTO events SELECT NULL, number, ? FROM matches WHERE uid = ?",
                    [(line, tail.uid) for line in tail.waiting],
                )

    def _query(self, query: str, *values: object) -> list[sqlite3.Row]:
        """No rows until the first match has been written: merely looking creates no file."""
        with self._lock, self._explained():
            if not self.path.is_file() or not _version(connection := self._connect()):
                return []
            return connection.execute(query, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._disconnect()
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
            advice = "Move it aside to start a new one" if damaged else "Check that you may read it, and try again"
            raise JournalError(f"{self.path}: the journal cannot be read ({error}). {advice}.") from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, timeout=self._busy_timeout_s, check_same_thread=False)
            self._connection.text_factory = lambda data: data.decode(errors="replace")
            # Not WAL: that cannot even be read on a full disk, or by a user who may not write to the folder.
            self._connection.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;")
            self._check_origin(self._connection)
        return self._connection

    def _check_origin(self, connection: sqlite3.Connection) -> None:
        ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        if not ours and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            cause = "it is another program's database. Move it aside"
        elif _version(connection) > VERSION:
            cause = "the journal was written by a later release. Update gammoneye"
        else:
            return
        self._disconnect()
        raise JournalError(f"{self.path}: {cause}.")

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _is_full(error: Exception) -> bool:
    """SQLite reports a quota or a limit on file size as a failed write."""
    code = getattr(error, "sqlite_errorcode", None)
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE) or getattr(error, "errno", None) == errno.ENOSPC


def _replayed(number: int, tail: _Tail, lines: list[str]) -> StoredMatch:
    events: list[Event] = []
    state = fold([MatchStarted(0.0)])
    with suppress(UnreadableEvent, IndexError):
        for event in map(decode, lines):
            state = apply(state, event)
            events.append(event)
    damaged = len(events) < len(lines)
    return StoredMatch(number, tail.uid, _date(tail.started), tuple(events) or (MatchStarted(0.0),), state, damaged)


def _date(text: str) -> datetime:
    try:
        started = datetime.fromisoformat(text)
        local = started.astimezone()
    except (ValueError, TypeError, OverflowError, OSError):
        return UNKNOWN_DATE
    return started if started.tzinfo else local
