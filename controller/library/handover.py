"""One program at a time writes to a match. Another one, such as `review`, hands its edits over to that one.

The writer holds the match's lock file. An edit waits beside it as a small file, and so does the answer.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

POLL_S = 0.1
ANSWER_S = 5.0
"""A table takes an edit between two frames. One that is silent for this long takes none, as `transcribe` does."""


class MatchInUse(Exception):
    """Another program is writing to the match, and did not take the edit."""


class MatchLock:
    """The system drops the lock with its process, so a crash or a power cut leaves none behind."""

    def __init__(self, journal: Path, number: int) -> None:
        self._folder, self._number = journal.with_name("live"), number
        self._lock = FileLock(self._folder / f"{number}.lock", thread_local=False)

    def acquire(self) -> bool:
        """False if another program holds it. A full or read-only disk, where nobody can, stops nothing."""
        try:
            if not self._lock.is_locked:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(blocking=False)
        except Timeout:
            return False
        except OSError:
            pass
        return True

    def release(self) -> None:
        self._lock.release(force=True)

    def submit(self, request: str, carry_out: Callable[[str], str]) -> str:
        """The answer to a request: from `carry_out` under the lock, or else from its holder. Raises MatchInUse."""
        waiting = self._folder / f"{self._number}.{secrets.token_hex(8)}.request"
        answer, deadline, posted = waiting.with_suffix(".answer"), time.monotonic() + ANSWER_S, False
        try:
            while time.monotonic() < deadline:
                if answer.exists():
                    return answer.read_text(encoding="utf-8")
                if self.acquire():
                    if not posted or waiting.exists():
                        return carry_out(request)
                elif not posted:
                    _write_whole(waiting, request)
                    posted = True
                time.sleep(POLL_S / 2)
        except OSError as error:
            raise MatchInUse from error
        finally:
            self.release()
            for path in (waiting, answer):
                with suppress(OSError):
                    path.unlink()
        raise MatchInUse

    def serve(self, carry_out: Callable[[str], str]) -> None:
        """For the program that holds the match: answers the requests that wait."""
        for waiting in self._folder.glob(f"{self._number}.*.request"):
            with suppress(OSError, UnicodeError):
                request = waiting.read_text(encoding="utf-8")
                waiting.unlink()
                _write_whole(waiting.with_suffix(".answer"), carry_out(request))


def _write_whole(path: Path, text: str) -> None:
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(path)
