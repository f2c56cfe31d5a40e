"""The files of a transcription that the user did not name. They replace none but their own earlier state."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from calibration.whole_file import write_whole
from controller.record.export import save


class _Receipt(BaseModel):
    """A note that a file was written from some videos. It holds digests, and so no name."""

    version: Literal[1] = 1
    videos: str
    state_of_videos: str
    content: str


class Outputs:
    def __init__(self, folder: Path, videos: Sequence[Path]) -> None:
        """Receipts are kept in `folder`. Make it before the videos are read, as they may still be growing."""
        self._folder = folder
        self._videos = _digest([str(video.resolve()) for video in videos])
        self._state = ""
        with suppress(OSError):  # Opening the video names the cause.
            self._state = _digest([((stat := video.stat()).st_size, stat.st_mtime_ns) for video in videos])

    def outdated(self, path: Path) -> bool:
        """True if the file was written from these videos, and they have changed since, as one that is copied does."""
        receipt = self._receipt(path)
        return receipt is not None and receipt.state_of_videos != self._state

    def untouched(self, path: Path) -> bool:
        """True if the file was written from these videos, and nobody has changed it."""
        receipt = self._receipt(path)
        return receipt is not None and receipt.content == _digest_of(path)

    def write(self, wanted: Path, content: bytes) -> Path:
        """Writes x.mat, or if that is somebody's, x.1.mat and so on. Gives the path. Raises ExportError."""
        digest = hashlib.sha256(content).hexdigest()
        paths = (wanted.with_stem(f"{wanted.stem}.{n}") if n else wanted for n in count())
        path = next(p for p in paths if not os.path.lexists(p) or self.untouched(p) or _digest_of(p) == digest)
        save(path, content)
        with suppress(OSError):
            receipt = _Receipt(videos=self._videos, state_of_videos=self._state, content=digest)
            write_whole(self._receipt_path(path), receipt.model_dump_json())
        return path

    def _receipt(self, path: Path) -> _Receipt | None:
        with suppress(OSError, ValueError):
            receipt = _Receipt.model_validate_json(self._receipt_path(path).read_bytes())
            return receipt if receipt.videos == self._videos else None
        return None

    def _receipt_path(self, path: Path) -> Path:
        return self._folder / f"{_digest(str(path.parent.resolve() / path.name))}.receipt"


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _digest_of(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
