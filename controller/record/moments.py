"""One line of the referee's log of a match."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules import Position, Side


class ReportTone(StrEnum):
    PLAIN = "plain"
    ILLEGAL = "illegal"
    MENDED = "mended"
    """An illegal play that was put right, or taken off the record."""
    UNSURE = "unsure"
    RULING = "ruling"


@dataclass(frozen=True, slots=True)
class Moment:
    t: float
    text: str
    tone: ReportTone = ReportTone.PLAIN
    side: Side | None = None
    action: int | None = None
    """The index in its game of a turn or cube action that stands."""
    verdict: str = ""
    notes: tuple[str, ...] = ()
    wrong: Position | None = None
    """The board that the referee objected to."""
    pictures: tuple[float, ...] = ()
    game: int | None = None
    """The game that a correction belongs to, unless games have been added or removed since."""
