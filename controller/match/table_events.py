"""What happens at a table besides the game: the clock, pauses, calls and hints. None of it changes the record.

Each is stored as a `Remark` of its `kind`, with its other fields as the data.
"""

from dataclasses import dataclass
from typing import ClassVar

from controller.rules import Side

ALL_ALERTS = "all"
"""Stands in the place of one alert's key for every alert up to that moment."""


@dataclass(frozen=True, slots=True)
class TableEvent:
    kind: ClassVar[str]
    t: float


@dataclass(frozen=True, slots=True)
class ClockRead(TableEvent):
    """The fields of a `Clock` that stands, in seconds."""

    kind = "clock"
    turn: Side | None
    light: float
    dark: float
    delay: float
    delay_used: float


@dataclass(frozen=True, slots=True)
class FlagFell(TableEvent):
    kind = "flag"
    side: Side


@dataclass(frozen=True, slots=True)
class Paused(TableEvent):
    kind = "pause"
    by: str
    """The role that may end the pause."""


@dataclass(frozen=True, slots=True)
class Resumed(TableEvent):
    kind = "resume"


@dataclass(frozen=True, slots=True)
class DirectorCalled(TableEvent):
    kind = "call"


@dataclass(frozen=True, slots=True)
class AlertSeen(TableEvent):
    kind = "seen"
    alert: str
    """The alert's key, or `ALL_ALERTS`."""


@dataclass(frozen=True, slots=True)
class ComputerJoined(TableEvent):
    kind = "computer"
    side: Side
    strength: str
    throws: bool


@dataclass(frozen=True, slots=True)
class HintAsked(TableEvent):
    kind = "hint"
    side: Side | None


@dataclass(frozen=True, slots=True)
class TimeOfDay(TableEvent):
    """What the table's own clock said at `t`. A match's time stands still while it is off the table."""

    kind = "time"
    unix: float


TABLE_EVENTS = (ClockRead, FlagFell, Paused, Resumed, DirectorCalled, AlertSeen, ComputerJoined, HintAsked, TimeOfDay)
Summons = DirectorCalled | FlagFell | AlertSeen | TimeOfDay
"""What brings the director to a table, when it did, and the director's answer."""
