"""The hall's copy of an event, in SQLite: the tables that it has heard from, and their matches."""

import hashlib
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from controller.hall.messages import Assignment, Extent, Status
from controller.hall.results import MatchResult
from controller.library.database import Database, Schema

LONGEST_STEM = 255 - len(".sqlite3-journal")


class StoreError(Exception):
    """The message names the file, the cause and what to do."""


_SCHEMA = Schema(
    version=1,
    tables="""
    CREATE TABLE IF NOT EXISTS tables (name TEXT PRIMARY KEY, status TEXT NOT NULL, assignment TEXT);
    CREATE TABLE IF NOT EXISTS matches (
        number INTEGER PRIMARY KEY, at_table TEXT NOT NULL, uid TEXT NOT NULL, started TEXT NOT NULL,
        events INTEGER NOT NULL, checksum INTEGER NOT NULL, result TEXT
    );
    CREATE TABLE IF NOT EXISTS events (match INTEGER, place INTEGER, event TEXT NOT NULL, PRIMARY KEY (match, place));
    CREATE TABLE IF NOT EXISTS alerted (match INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS seen (match INTEGER, alert TEXT, PRIMARY KEY (match, alert));
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, text TEXT NOT NULL);
    """,
    error=StoreError,
    if_damaged="Move it aside: the tables will send their matches again",
    # A power cut may cost the last writes, which the tables then send again.
    pragmas="PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;",
)


@dataclass(frozen=True, slots=True)
class HallMatch:
    """A match belongs to its table as well as its uid: tables cloned from one SD card resume the same match."""

    number: int
    table: str
    uid: str
    started: datetime
    extent: Extent
    result: MatchResult | None = None


def event_stem(event: str) -> str:
    """The name of an event's files. A Japanese letter is quoted as nine, so a long name ends in its digest."""
    stem = quote(event, safe="")
    return stem if len(stem) <= LONGEST_STEM else f"{stem[:99]}-{hashlib.sha256(event.encode()).hexdigest()[:16]}"


class Store:
    """The file of one event, for one thread at a time. Its methods raise StoreError."""

    def __init__(self, path: Path) -> None:
        self._db = Database(path, _SCHEMA)
        with self._db.writing() as connection:
            connection.executescript(_SCHEMA.tables)  # A file of the same version may lack the later tables.

    def close(self) -> None:
        self._db.close()

    def tables(self) -> list[tuple[str, Status, Assignment | None]]:
        return [
            (name, Status.model_validate_json(status), Assignment.model_validate_json(asked) if asked else None)
            for name, status, asked in self._db.query("SELECT name, status, assignment FROM tables")
        ]

    def keep_table(self, name: str, status: Status, assignment: Assignment | None) -> None:
        row = (name, status.model_dump_json(), assignment and assignment.model_dump_json())
        with self._db.writing() as connection:
            connection.execute("REPLACE INTO tables VALUES (?, ?, ?)", row)

    def forget_table(self, name: str) -> None:
        with self._db.writing() as connection:
            connection.execute("DELETE FROM tables WHERE name = ?", (name,))

    def matches(self) -> list[HallMatch]:
        return [
            HallMatch(
                number,
                table,
                uid,
                datetime.fromisoformat(started),
                Extent(events, checksum),
                MatchResult.model_validate_json(result) if result else None,
            )
            for number, table, uid, started, events, checksum, result in self._db.query("SELECT * FROM matches")
        ]

    def keep_match(self, match: HallMatch, lines: Sequence[str], *, alerted: bool) -> None:
        """The lines are the last of its extent, and replace whatever stood from there on."""
        first = match.extent.events - len(lines)
        result = match.result and match.result.model_dump_json()
        row = (match.number, match.table, match.uid, match.started.isoformat(), *match.extent, result)
        with self._db.writing() as connection:
            connection.execute("REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            connection.execute("DELETE FROM events WHERE match = ? AND place >= ?", (match.number, first))
            rows = [(match.number, place, line) for place, line in enumerate(lines, first)]
            connection.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
            _set_alerted(connection, match.number, alerted)

    def alerted(self) -> set[int]:
        """The matches with alerts that nobody has seen."""
        return {number for (number,) in self._db.query("SELECT match FROM alerted")}

    def seen(self, number: int) -> set[str]:
        """The keys of a match's alerts that were marked as seen in the hall."""
        return {key for (key,) in self._db.query("SELECT alert FROM seen WHERE match = ?", number)}

    def keep_seen(self, number: int, key: str, *, alerted: bool) -> None:
        with self._db.writing() as connection:
            connection.execute("REPLACE INTO seen VALUES (?, ?)", (number, key))
            _set_alerted(connection, number, alerted)

    def note(self, name: str) -> str | None:
        return next((text for (text,) in self._db.query("SELECT text FROM notes WHERE name = ?", name)), None)

    def keep_note(self, name: str, text: str) -> None:
        with self._db.writing() as connection:
            connection.execute("REPLACE INTO notes VALUES (?, ?)", (name, text))

    def lines(self, number: int) -> list[str]:
        rows = self._db.query("SELECT event FROM events WHERE match = ? ORDER BY place", number)
        return [line for (line,) in rows]


def _set_alerted(connection: sqlite3.Connection, number: int, alerted: bool) -> None:
    connection.execute(
        "REPLACE INTO alerted VALUES (?)" if alerted else "DELETE FROM alerted WHERE match = ?", (number,)
    )
