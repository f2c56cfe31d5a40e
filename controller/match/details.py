"""What is known of a match besides its play: the occasion, and the video files that show it."""

from dataclasses import dataclass
from datetime import UTC, datetime

LONGEST_DETAIL = 200
"""The most letters in an event's name, a round or a site. A match file's tag holds no more."""
UNKNOWN_DATE = datetime(1970, 1, 1, tzinfo=UTC)
"""Stands in for the time at which a match was stored, when that cannot be read."""


@dataclass(frozen=True, slots=True)
class MatchDetails:
    """What match files carry as tags. Empty means not known."""

    event: str = ""
    round: str = ""
    site: str = ""
    date: str = ""
    """The day of play, as YYYY-MM-DD."""
    transcriber: str = ""


@dataclass(frozen=True, slots=True)
class SourceFile:
    """One video file of a recording."""

    path: str
    """The file's absolute path."""
    offset: float = 0.0
    """The match's time, in seconds, at the file's first frame."""
    duration: float | None = None
