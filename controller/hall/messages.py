"""What tables and hall say to each other, and on which topics. docs/director/hall.md describes the exchange.

Nothing is retained or acknowledged at the broker. A table keeps saying how much of each match it has, and the hall asks
for what it lacks, so the journal is the only queue and a lost or repeated message does no harm.
"""

import secrets
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter, ValidationError

from controller.feedback.view import Trouble, View
from controller.match.fields import LONGEST_MATCH, CheckedPosition, Face, Name
from controller.match.state import MatchState
from controller.referee.progress import Phase
from controller.rules import Match, Side

HEARTBEAT_S = 5.0
BATCH_EVENTS = 200
BATCH_BYTES = 400_000
"""A turn takes about 500, and an edit that is carried through a game up to 60,000."""
MOST_BYTES = 1_000_000
MOST_MATCHES = 100
"""The most matches of one event that a table keeps offering, newest first. A week of play is about 60."""

Identity = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]


class Extent(NamedTuple):
    """How much of a match someone has. The checksum shows whether equal amounts are the same events."""

    events: NonNegativeInt = 0
    checksum: NonNegativeInt = 0

    def extended(self, lines: Iterable[str]) -> "Extent":
        events, checksum = self
        for line in lines:
            events, checksum = events + 1, zlib.crc32(line.encode(), checksum)
        return Extent(events, checksum)


class _Part(BaseModel):
    """Unknown fields are ignored, so that a later release may add some."""

    model_config = ConfigDict(frozen=True)


class TableView(_Part):
    """A table as one audience may see it."""

    light: Name
    dark: Name
    match: Match
    board: CheckedPosition
    turn: Side | None = None
    dice: tuple[Face, Face] | None = None
    cube_shown: bool = False
    doubled: bool = False
    mirrored: bool = False
    paused: bool = False
    over: bool = False
    winner: Side | None = None
    round: str = ""
    clock_held: bool = False

    @classmethod
    def of(cls, view: View) -> Self:
        state = view.state
        position = state.games[-1].position if state.over and state.games else state.position
        return cls(
            light=state.light,
            dark=state.dark,
            match=state.match,
            board=position,
            turn=None if state.over else state.on_roll or view.progress.side,
            dice=(roll.high, roll.low) if (roll := view.progress.roll) else None,
            cube_shown=view.cube_in_play,
            doubled=view.progress.phase is Phase.DOUBLED,
            mirrored=state.mirrored,
            paused=view.paused,
            over=state.over,
            winner=state.winner,
            round=state.details.round,
            clock_held=view.clock_held,
        )


def in_play(state: MatchState) -> bool:
    """True if a new match would interrupt this one."""
    return not state.over and bool(state.past or state.game.entries)


class Answer(_Part):
    assignment: Identity
    accepted: bool


class _Message(_Part):
    version: Literal[1] = 1


class Status(_Message):
    """How a table stands. It sends this at each change and every heartbeat."""

    kind: Literal["status"] = "status"
    run: Identity
    """New each time that the program starts."""
    url: Annotated[str, Field(pattern=r"^(https?://[\w.:\[\]-]+/)?$", max_length=300)] = ""
    sitting: Identity | None = None
    """What a director's pass to the table's page must name."""
    public: TableView
    true: TableView
    troubles: tuple[Trouble, ...] = ()
    playing: Identity | None = None
    has: Annotated[dict[Identity, Extent], Field(max_length=MOST_MATCHES)] = {}
    answer: Answer | None = None


class Events(_Message):
    """A table's journal events that come `after` an extent. `anew` first discards what the hall has."""

    kind: Literal["events"] = "events"
    match: Identity
    started: datetime
    after: Extent
    lines: Annotated[tuple[str, ...], Field(min_length=1, max_length=BATCH_EVENTS)]
    anew: bool = False


class Gone(_Message):
    """A table has stopped. It says so itself, or the broker does for one that has vanished."""

    kind: Literal["gone"] = "gone"
    run: Identity


class Wanted(_Message):
    """The hall says what it has of the matches in which it differs from a table."""

    kind: Literal["wanted"] = "wanted"
    has: Annotated[dict[Identity, Extent], Field(max_length=MOST_MATCHES)]


class Assignment(_Message):
    """The hall's order to a table, repeated until a status answers it.

    It interrupts no match but the one that it `replaces`.
    """

    kind: Literal["assignment"] = "assignment"
    id: Identity = Field(default_factory=lambda: secrets.token_hex(8))
    light: Name
    dark: Name
    length: Annotated[int, Field(ge=0, le=LONGEST_MATCH)]
    replaces: Identity | None = None
    round: Name = ""
    renames: Identity | None = None
    """A match that goes on, with these names and this round, in place of a new one."""


class RollCall(_Message):
    """A hall that has just connected asks every table for its status."""

    kind: Literal["roll-call"] = "roll-call"


Message = Status | Events | Gone | Wanted | Assignment | RollCall
_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])


def parse(payload: bytes) -> Message | None:
    """The message in a payload. None for one that is damaged, too large, or from a release that speaks otherwise."""
    try:
        return _MESSAGES.validate_json(payload) if len(payload) <= MOST_BYTES else None
    except ValidationError:
        return None


class Topics(NamedTuple):
    """Names are percent-encoded, since a slash, plus or hash would mean something to the broker."""

    event: str

    @property
    def to_all(self) -> str:
        return f"gammoneye/{quote(self.event, safe='')}/to"

    def to_table(self, name: str) -> str:
        return f"{self.to_all}/{quote(name, safe='')}"

    def from_table(self, name: str | None) -> str:
        """The topic on which a table reports, or with None the filter for all tables."""
        return f"gammoneye/{quote(self.event, safe='')}/from/{'+' if name is None else quote(name, safe='')}"
