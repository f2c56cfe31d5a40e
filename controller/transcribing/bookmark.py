"""Where a transcription has got to, so that the same request goes on from there, or finds its work done."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from calibration.whole_file import write_whole
from controller.match.codec import encode
from controller.match.events import Rewrite, is_rewrite
from controller.transcribing.request import TranscribedMatch, TranscriptionRequest
from vision.profile import Profile


class Mark(BaseModel, frozen=True):
    version: Literal[1] = 1
    numbers: tuple[int, ...] = ()
    """The matches stored so far. Their records and observations tell the rest."""
    profile: Profile | None = None
    warnings: tuple[str, ...] = ()
    """The warnings about the part of the recording that has been read."""
    afresh: bool = False
    """True if new matches were asked for, beside any that the library has."""
    finished: str = ""
    """The `seal` of the recording's matches, once the whole of it is stored."""


class Bookmark:
    """The file that holds a request's `Mark`.

    While one run has it, another run of the same request neither reads nor moves it.
    """

    def __init__(self, folder: Path, request: TranscriptionRequest) -> None:
        self._path = folder / f"{_fingerprint(request)}.json"
        self._lock = FileLock(self._path.with_suffix(".lock"))
        self._saved = Mark()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)

    def read(self) -> Mark:
        """One that is missing or damaged is at the beginning."""
        if self._lock.is_locked:
            with suppress(OSError, ValueError):
                return Mark.model_validate_json(self._path.read_bytes())
        return Mark()

    def move(self, mark: Mark) -> None:
        if self._lock.is_locked and mark != self._saved:
            with suppress(OSError):
                write_whole(self._path, mark.model_dump_json())
                self._saved = mark

    def remove(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()


def seal(matches: Sequence[TranscribedMatch]) -> str:
    """A digest that outlasts corrections, but not a later transcription that takes a match's place."""
    recorded = (
        event for match in matches for event in takewhile(lambda each: not is_rewrite(each, Rewrite.EDIT), match.events)
    )
    return hashlib.sha256("".join(map(encode, recorded)).encode()).hexdigest()[:24]


def _fingerprint(request: TranscriptionRequest) -> str:
    """A file that has been replaced, or any option that changes the record, makes it another request."""
    files = [(str(path.resolve()), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in request.videos]
    asked = (files, encode(request.started), request.start, request.stop, request.split, request.corners)
    return hashlib.sha256(ascii(asked).encode()).hexdigest()[:24]
