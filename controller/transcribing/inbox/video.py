"""One dropped video as its folder holds it. The pages write `video.json`, and only the worker writes `run.json`."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from calibration.whole_file import write_whole
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.rules import Match, Terms
from controller.transcribing.request import Cause, TranscriptionRequest

FRAME, ENTRY, _RUN = "frame.jpg", "video.json", "run.json"


class Asked(BaseModel, frozen=True):
    """What a person has said about the match."""

    length: int
    light: str
    dark: str
    time: float
    """When the answers were given, in seconds since 1970. The video that has waited longest is transcribed first."""


class VideoEntry(BaseModel, frozen=True):
    version: Literal[1] = 1
    files: tuple[str, ...]
    """The files of one recording, in order.

    An uploaded copy is named from the video's folder, and any other absolutely.
    """
    dropped: float
    """When the video was dropped, in seconds since 1970."""
    duration: float | None = None
    outline: tuple[tuple[float, float], ...] | None = None
    """The board's corners, as shares of the frame's width and height."""
    asked: Asked | None = None
    cancelled: bool = False


class Run(BaseModel, frozen=True):
    """How far the transcription has got."""

    version: Literal[1] = 1
    reached: float = 0.0
    """The time in the recording that has been reached, in seconds."""
    left_s: float | None = None
    matches: tuple[int, ...] = ()
    finished: bool = False
    failure: Cause | None = None
    gaps: bool = False
    """True if parts of the recording could not be read."""


class Stage(StrEnum):
    NEW = "new"
    """The video waits for its length and its players' names."""
    PENDING = "pending"
    CANCELLED = "cancelled"
    FAILED = "failed"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class DroppedVideo:
    folder: Path
    entry: VideoEntry
    run: Run = field(default_factory=Run)

    @classmethod
    def read(cls, folder: Path) -> "DroppedVideo | None":
        """The video in a folder, or None. A run that is missing or damaged is at the beginning."""
        try:
            entry = VideoEntry.model_validate_json((folder / ENTRY).read_bytes())
        except (OSError, ValueError):
            return None
        with suppress(OSError, ValueError):
            return cls(folder, entry, Run.model_validate_json((folder / _RUN).read_bytes()))
        return cls(folder, entry)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(self.folder / file for file in self.entry.files)

    @property
    def room(self) -> int:
        """The bytes that deleting it frees. A file that was not uploaded is its owner's, and stays."""
        return sum(path.stat().st_size for path in self.paths if path.is_relative_to(self.folder) and path.exists())

    @property
    def stage(self) -> Stage:
        if self.entry.asked is None:
            return Stage.NEW
        if self.run.finished or self.run.failure:
            return Stage.DONE if self.run.finished else Stage.FAILED
        return Stage.CANCELLED if self.entry.cancelled else Stage.PENDING

    def request(self, asked: Asked) -> TranscriptionRequest:
        """The same as `gammoneye transcribe` makes, given only the length and the names."""
        match = Match.starting(Terms(asked.length, beavers=True))
        return TranscriptionRequest(self.paths, MatchStarted(0.0, match, asked.light, asked.dark))

    def change(self, **changes: object) -> None:
        """Stores changes to the video's entry. Raises OSError."""
        write_whole(self.folder / ENTRY, self.entry.model_copy(update=changes).model_dump_json())

    def report(self, run: Run) -> None:
        """Stores how far the transcription has got. Raises OSError."""
        write_whole(self.folder / _RUN, run.model_dump_json())


def working_lock(paths: Paths) -> FileLock:
    """The lock that a worker holds while it has a video open."""
    return FileLock(paths.videos / "working.lock")
