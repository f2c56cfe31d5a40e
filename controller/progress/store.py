"""The file beside the journal that holds analyses and practice. All but the practice can be made again."""

from __future__ import annotations

import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from controller.engine.analysis import Evaluation
from controller.engine.errors import EngineError
from controller.library.catalogue import Catalogue
from controller.library.database import Database, Schema
from controller.library.names import player_key
from controller.library.summary import Summary
from controller.progress.games import GameToAnalyse, games_to_analyse
from controller.progress.rating import GameErrors
from controller.rules import Side

BUSY_TIMEOUT_S = 2.0
"""Every write is one game's, so another program holds the file for one flush of an SD card at most."""

_EVALUATION = TypeAdapter(Evaluation)
_ERRORS = TypeAdapter(GameErrors)


class ProgressError(Exception):
    """The file cannot be used. The message names it, the cause and what to do."""


_SCHEMA = Schema(
    version=3,
    # Version 1 had `summaries`, with the names even of deleted matches. Before version 3 a game had a row in
    # `analyses` alone, which counts until the game has been analysed turn by turn.
    tables="""
    DROP TABLE IF EXISTS summaries;
    CREATE TABLE IF NOT EXISTS games (uid TEXT PRIMARY KEY, serial INTEGER NOT NULL, keys TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS analyses (game TEXT PRIMARY KEY, errors TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS evaluations (episode TEXT PRIMARY KEY, evaluation BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS episodes (game TEXT PRIMARY KEY, keys TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS attempts (player TEXT NOT NULL, xgid TEXT NOT NULL, time REAL NOT NULL, solved NOT NULL);
    CREATE INDEX IF NOT EXISTS attempts_of_player ON attempts (player);
    """,
    error=ProgressError,
    if_damaged="Move it aside: the matches are analysed again, and only the history of practice is lost",
)


@dataclass(frozen=True, slots=True)
class PracticeTry:
    """One answer to a position in practice."""

    xgid: str
    time: float
    """When the answer was given, in seconds since 1970."""
    solved: bool


class ProgressStore:
    """Keeps analyses and practice, for any thread or process. Its methods raise `ProgressError` and `JournalError`."""

    def __init__(self, path: Path, catalogue: Catalogue) -> None:
        self.path, self.catalogue, self.journal = path, catalogue, catalogue.journal
        self.failures: dict[str, EngineError] = {}
        """Why games could not be analysed, by their keys. It is not stored, so a restart tries them again."""
        self.wanted: deque[GameToAnalyse] = deque()
        """Games that somebody is waiting for."""

    def want(self, games: Sequence[GameToAnalyse]) -> None:
        """Has the background analysis take these games next, in order, and not those that were wanted before."""
        if games:
            self.wanted = deque(games)

    def next_wanted(self) -> GameToAnalyse | None:
        """Takes the next game that somebody is waiting for. Only the analysing thread may call it."""
        return wanted.popleft() if (wanted := self.wanted) else None

    def matches(self) -> list[Summary]:
        """The matches that count for ratings, oldest first: each with some play and a named player, once."""
        copies = self.catalogue.copies()
        counted = (m for m in self.catalogue.matches() if m.games and any(m.players) and m.number not in copies)
        return sorted(counted, key=lambda match: (match.day, match.number))

    def game_keys(self, matches: Sequence[Summary]) -> dict[int, tuple[str, ...]]:
        """For each match number, the keys of its games' analyses, as far as `find_keys` has found them."""
        rows = self._query("SELECT uid, serial, keys FROM games") if matches else []
        known = {(uid, serial): tuple(keys.split()) for uid, serial, keys in rows}
        return {match.number: keys for match in matches if (keys := known.get((match.uid, match.serial)))}

    def find_keys(self, matches: Sequence[Summary], go_on: Callable[[], bool] = lambda: True) -> None:
        """Replays the matches that are new or have changed, which takes a Pi some tens of milliseconds each."""
        known = self.game_keys(matches)
        for summary in matches:
            if summary.number not in known and go_on() and (match := self.journal.match(summary.number)):
                keys = " ".join(game.key for game in games_to_analyse(match.state))
                self._query("REPLACE INTO games VALUES (?, ?, ?)", match.uid, match.serial, keys)

    def forget(self, deleted: Summary) -> None:
        """Drops what is kept about a match that has been deleted, and about its players if they have no other."""
        if not self.path.exists():
            return
        self.catalogue.refresh()
        gone = {player_key(deleted.name(side)) for side in Side}
        gone -= {player_key(match.name(side)) for match in self.catalogue.matches() for side in Side}
        with self._connected() as connection:
            keys = dict(connection.execute("SELECT uid, keys FROM games"))
            games = set(keys.pop(deleted.uid, "").split()).difference(*map(str.split, keys.values()))
            connection.execute("DELETE FROM games WHERE uid = ?", (deleted.uid,))
            connection.executemany("DELETE FROM analyses WHERE game = ?", zip(games))
            for game in games:
                for (episodes,) in connection.execute("SELECT keys FROM episodes WHERE game = ?", (game,)).fetchall():
                    connection.executemany("DELETE FROM evaluations WHERE episode = ?", zip(episodes.split()))
            connection.executemany("DELETE FROM episodes WHERE game = ?", zip(games))
            connection.executemany("DELETE FROM attempts WHERE player = ?", zip(gone))

    def analysed_games(self) -> set[str]:
        """The keys of those that have been analysed turn by turn."""
        return {key for (key,) in self._query("SELECT game FROM episodes")}

    def evaluations(self, episode_keys: Iterable[str]) -> dict[str, Evaluation]:
        """The evaluations of those episodes that have been analysed, by key."""
        with self._connected() as connection:
            return {
                key: _EVALUATION.validate_json(zlib.decompress(packed))
                for key in episode_keys
                for (packed,) in connection.execute("SELECT evaluation FROM evaluations WHERE episode = ?", (key,))
            }

    def keep_evaluations(self, evaluations: Mapping[str, Evaluation]) -> None:
        rows = [(key, zlib.compress(_EVALUATION.dump_json(evaluation))) for key, evaluation in evaluations.items()]
        with self._connected() as connection:
            connection.executemany("REPLACE INTO evaluations VALUES (?, ?)", rows)

    def errors(self, game_keys: Sequence[str]) -> dict[str, GameErrors]:
        """The errors in those games that have been analysed, by key."""
        with self._connected() as connection:
            return {
                key: _ERRORS.validate_json(text)
                for key in game_keys
                for (text,) in connection.execute("SELECT errors FROM analyses WHERE game = ?", (key,))
            }

    def keep_errors(self, game: GameToAnalyse, errors: GameErrors) -> None:
        episodes = " ".join(key for key, _ in game.episodes)
        with self._connected() as connection:
            connection.execute("REPLACE INTO analyses VALUES (?, ?)", (game.key, _ERRORS.dump_json(errors)))
            connection.execute("REPLACE INTO episodes VALUES (?, ?)", (game.key, episodes))

    def attempts(self, player_key: str) -> list[PracticeTry]:
        """A player's answers in practice, oldest first."""
        rows = self._query("SELECT xgid, time, solved FROM attempts WHERE player = ? ORDER BY rowid", player_key)
        return [PracticeTry(xgid, time, bool(solved)) for xgid, time, solved in rows]

    def keep_attempt(self, player_key: str, attempt: PracticeTry) -> None:
        self._query("INSERT INTO attempts VALUES (?, ?, ?, ?)", player_key, attempt.xgid, attempt.time, attempt.solved)

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """A transaction on a connection of its own, so that no thread waits for another."""
        with closing(Database(self.path, _SCHEMA, BUSY_TIMEOUT_S)) as database, database.writing() as connection:
            try:
                yield connection
            except (ValueError, zlib.error):
                raise database.damaged("an analysis cannot be read") from None
