"""Lets one program at a time write to a match, and tells the others where that program takes their edits."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from calibration.whole_file import PRIVATE, write_whole


class MatchLock:
    """The system drops the lock with its process, so a crash or a power cut leaves none behind."""

    def __init__(self, journal: Path, number: int) -> None:
        self._lock = FileLock(journal.with_name("live") / f"{number}.lock", thread_local=False)
        self._address = Path(self._lock.lock_file).with_suffix(".address")
        self._url = ""

    def acquire(self, patience_s: float = 0.0) -> bool:
        """Takes the lock, or gives False if another program holds it.

        On a full or read-only disk nobody can hold it, and that stops nothing.
        """
        try:
            if not self._lock.is_locked:
                self._address.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(patience_s)
                self.take_edits_at(self._url)
        except Timeout:
            return False
        except OSError:
            pass
        return True

    def release(self) -> None:
        self._lock.release(force=True)

    def take_edits_at(self, url: str) -> None:
        """Leaves an address for other programs while the lock is held. It holds a secret, so it is private."""
        self._url = url
        with suppress(OSError):
            if self._lock.is_locked and url:
                write_whole(self._address, url, mode=PRIVATE, durable=False)
            elif self._lock.is_locked:
                self._address.unlink(missing_ok=True)

    def holders_address(self) -> str | None:
        """Where the program that holds the lock takes edits. None if it takes none, as a transcription does."""
        with suppress(OSError, UnicodeError):
            return self._address.read_text("ascii")
        return None
