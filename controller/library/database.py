"""One SQLite file of the product: how it is opened, made and brought up to date, and what is said when it fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@dataclass(frozen=True, slots=True)
class Schema:
    """What one kind of database holds."""

    version: int
    tables: str
    """A script that makes the tables. It is run again on a file of an earlier version."""
    error: type[Exception]
    """Raised with a message that names the file, the cause and what to do."""
    if_damaged: str
    """The advice for a file that is damaged."""
    pragmas: str = ""
    """A script that is run on each new connection."""
    application_id: int = 0


class Database:
    """Connects when it is first used, and again after a failure. It is for one thread at a time."""

    def __init__(self, path: Path, schema: Schema, busy_timeout_s: float = 5.0) -> None:
        self.path, self._schema, self._busy_timeout_s = path, schema, busy_timeout_s
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def query(self, query: str, *values: object) -> list[Any]:
        """The rows of a query. There are none before the first write, since merely looking makes no file."""
        with self.explained("read"):
            if not self.path.is_file() or not _pragma(self._connected(), "user_version"):
                return []
            return self.connection().execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all that is written in the block is stored, or none of it."""
        with self.explained("written"), self.connection() as connection:
            yield connection

    def connection(self) -> sqlite3.Connection:
        """The open connection, with the tables in place. Use it within `explained`."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        schema, connection = self._schema, self._connected()
        if (version := _pragma(connection, "user_version")) < schema.version:
            marks = f"PRAGMA application_id = {schema.application_id}; PRAGMA user_version = {schema.version};"
            connection.executescript(f"BEGIN IMMEDIATE; {schema.tables} {marks} COMMIT;")
            if version:
                connection.execute("VACUUM")  # What an earlier version deleted must not linger in free pages.
        return connection

    @contextmanager
    def explained(self, action: str) -> Iterator[None]:
        """Turns a failure of the disk or of SQLite into the schema's error, which has that failure as its cause."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.close()
            if error_code(error) in _DAMAGE:
                raise self.damaged(error) from error
            advice = "Check that you may use it, and that the disk has room"
            raise self._schema.error(f"{self.path}: it cannot be {action} ({error}). {advice}.") from error

    def damaged(self, cause: object) -> Exception:
        """The error to raise for content that makes no sense."""
        return self._schema.error(f"{self.path}: it is damaged ({cause}). {self._schema.if_damaged}.")

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, timeout=self._busy_timeout_s, check_same_thread=False)
            self._connection.text_factory = lambda data: data.decode(errors="replace")
            if objection := self._objection(self._connection):
                self.close()
                raise self._schema.error(f"{self.path}: {objection}.")
            self._connection.executescript(f"PRAGMA secure_delete = ON; {self._schema.pragmas}")
        return self._connection

    def _objection(self, connection: sqlite3.Connection) -> str | None:
        ours = _pragma(connection, "application_id") == self._schema.application_id
        if not ours and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            return "it is another program's database. Move it aside"
        if _pragma(connection, "user_version") > self._schema.version:
            return "it was written by a later release. Update gammoneye"
        return None


def error_code(error: BaseException | None) -> int:
    """SQLite's primary result code for an error, or 0 if the error is not SQLite's."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])
