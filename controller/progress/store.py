"""The file beside the journal that holds analyses and practice. All but the practice can be made again."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from controller.engine.errors import EngineError
from controller.library.journal import Journal, StoredMatch
from controller.progress.rating import GameErrors
from controller.progress.summary import MatchSummary, summarise

VERSION = 1
BUSY_TIMEOUT_S = 2.0
"""Every write is one row, so another program holds the file for one flush of an SD card at most."""

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS summaries (uid TEXT PRIMARY KEY, serial INTEGER NOT NULL, summary TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS analyses (game TEXT PRIMARY KEY, errors TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (player TEXT NOT NULL, xgid TEXT NOT NULL, time REAL NOT NULL, solved NOT NULL);
CREATE INDEX IF NOT EXISTS attempts_of_player ON attempts (player);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_SUMMARY, _ERRORS = TypeAdapter(MatchSummary), TypeAdapter(GameErrors)


class ProgressError(Exception):
    """The file cannot be used. The message names it, the cause and what to do."""


@dataclass(frozen=True, slots=True)
class ListedMatch:
    journal: Journal
    number: int
    summary: MatchSummary

    def open(self) -> StoredMatch | None:
        """None if it has been deleted meanwhile."""
        return self.journal.match(self.number)


@dataclass(frozen=True, slots=True)
class PracticeTry:
    """One answer to a position in practice."""

    xgid: str
    time: float
    """Seconds since 1970."""
    solved: bool


class ProgressStore:
    """Safe to use from any thread or process. Its methods raise `ProgressError` and `JournalError`."""

    def __init__(self, path: Path, journal: Journal, others: Sequence[Journal] = ()) -> None:
        """Imported matches go into `journal`. Those in `others` count too, as the real table's do in the simulator."""
        self.path, self.journal = path, journal
        self._journals = (journal, *others)
        self.failures: dict[str, EngineError] = {}
        """Why games could not be analysed, by their keys. It is not stored, so a restart tries them again."""

    def serials(self) -> list[dict[str, tuple[int, int]]]:
        """It changes whenever a match is added, played on, corrected or deleted."""
        return [journal.newest_serials() for journal in self._journals]

    def outdated(self) -> list[tuple[Journal, int, int]]:
        """The journal, number and newest serial of each match that has changed since it was last summarised."""
        serials = self.serials()
        known = dict(self._query("SELECT uid, serial FROM summaries")) if any(serials) else {}
        return [
            (journal, number, serial)
            for journal, newest in zip(self._journals, serials, strict=True)
            for uid, (number, serial) in newest.items()
            if known.get(uid) != serial
        ]

    def summarise(self, journal: Journal, number: int, serial: int) -> None:
        if match := journal.match(number):
            row = match.uid, serial, _SUMMARY.dump_json(summarise(match))
            self._query("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)", *row)

    def refresh(self) -> None:
        """Replays the matches that have changed, which takes a Pi some tens of milliseconds each."""
        for match in self.outdated():
            self.summarise(*match)

    def matches(self) -> list[ListedMatch]:
        """Those in which something was played, oldest first, as of the last `refresh`."""
        serials = self.serials()
        if not any(serials):
            return []
        with self._connected() as connection:
            summaries = dict(connection.execute("SELECT uid, summary FROM summaries"))
            listed = [
                ListedMatch(journal, number, _SUMMARY.validate_json(summaries[uid]))
                for journal, newest in zip(self._journals, serials, strict=True)
                for uid, (number, _) in newest.items()
                if uid in summaries
            ]
        played = (match for match in listed if match.summary.game_keys)
        return sorted(played, key=lambda match: (match.summary.day, match.number))

    def analysed_games(self) -> set[str]:
        return {key for (key,) in self._query("SELECT game FROM analyses")}

    def errors(self, game_keys: Sequence[str]) -> dict[str, GameErrors]:
        """Of those games that have been analysed."""
        with self._connected() as connection:
            return {
                key: _ERRORS.validate_json(text)
                for key in game_keys
                for (text,) in connection.execute("SELECT errors FROM analyses WHERE game = ?", (key,))
            }

    def keep_errors(self, game_key: str, errors: GameErrors) -> None:
        self._query("INSERT OR REPLACE INTO analyses VALUES (?, ?)", game_key, _ERRORS.dump_json(errors))

    def attempts(self, player_key: str) -> list[PracticeTry]:
        """The oldest first."""
        rows = self._query("SELECT xgid, time, solved FROM attempts WHERE player = ? ORDER BY rowid", player_key)
        return [PracticeTry(xgid, time, bool(solved)) for xgid, time, solved in rows]

    def keep_attempt(self, player_key: str, attempt: PracticeTry) -> None:
        self._query("INSERT INTO attempts VALUES (?, ?, ?, ?)", player_key, attempt.xgid, attempt.time, attempt.solved)

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S)) as connection, connection:
                version = connection.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise ProgressError(f"{self.path}: it was written by a later release. Update gammoneye.")
                if not version:
                    connection.executescript(_SCHEMA)
                yield connection
        except sqlite3.OperationalError as error:
            advice = "Check that you may write to it and that the disk has room"
            raise ProgressError(f"{self.path}: it cannot be used ({error}). {advice}.") from None
        except (sqlite3.Error, ValueError):
            advice = "Move it aside: the matches are analysed again, and only the history of practice is lost"
            raise ProgressError(f"{self.path}: it is damaged. {advice}.") from None
