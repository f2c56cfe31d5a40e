"""What is asked of a transcription, and what comes of it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from controller.match.events import Event, MatchStarted
from controller.match.state import MatchState, fold
from vision.profile import Corners


class Cause(StrEnum):
    """Why a recording gave no match."""

    VIDEO = "video"
    NO_BOARD = "no-board"
    SPEEDED_UP = "speeded-up"
    BLIND = "blind"
    """Most of it is dark, covered or shaken."""
    NO_GAME = "no-game"
    DISK = "disk"
    CRASH = "crash"


class TranscriptionError(Exception):
    """Nothing can be transcribed. The message names the file, the cause and what to do."""

    def __init__(self, message: str, cause: Cause = Cause.VIDEO) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class TranscriptionRequest:
    videos: tuple[Path, ...]
    """The files of one recording, in order."""
    started: MatchStarted
    """Names, terms, score and details, and the position if it is given."""
    start: float = 0.0
    stop: float | None = None
    """`start` and `stop` are seconds on the recording's clock."""
    split: bool = False
    """True if a game after match point begins a new match."""
    corners: Corners | None = None


@dataclass(frozen=True, slots=True)
class TranscribedMatch:
    number: int
    """The match's number in the journal."""
    events: tuple[Event, ...]

    @property
    def state(self) -> MatchState:
        return fold(self.events)


@dataclass(frozen=True, slots=True)
class Transcript:
    matches: tuple[TranscribedMatch, ...]
    reached: float
    """The time of the last frame that was looked at."""
    finished: bool
    """True unless the transcription was interrupted."""
    stored: bool = True
    """True unless the journal could not be written."""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What became of matches that the library had already."""
