"""What happened at the table. A match is its events in order; a correction is a new event, never an edit.

The fields are a stored format: see codec.py before changing one.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from controller.match.details import MatchDetails, SourceFile
from controller.match.table_events import TableEvent
from controller.match.turns import CubeCall, Entry, Outcome, Turn
from controller.rules import OPENING, Cube, CubeFault, Match, Position, Roll, Score, Side
from vision.profile import Seating


class Void(StrEnum):
    """Why a throw does not count."""

    COCKED = "cocked"
    ON_CHECKER = "on-checker"
    WRONG_HALF = "wrong-half"
    TIE = "tie"
    OUT_OF_TURN = "out-of-turn"
    PREMATURE = "premature"
    NOT_PLAYED = "not-played"
    """It looked valid, but the players threw again."""


class Breach(StrEnum):
    """A fault that is not the verdict on a finished turn."""

    MISPLAY = "misplay"
    """During a turn, a position that is not part of any legal play stood untouched."""
    WRONG_SET_UP = "wrong-set-up"
    ROLL_OUT_OF_TURN = "roll-out-of-turn"
    PREMATURE_ROLL = "premature-roll"
    INVALID_ROLL_PLAYED = "invalid-roll-played"
    FORBIDDEN_DOUBLE = "forbidden-double"
    PREMATURE_DOUBLE = "premature-double"
    """The cube was turned before the opponent had finished. The double stands."""
    ROLL_BEFORE_ANSWER = "roll-before-answer"
    """The doubler threw before the double was taken."""


class Ruling(StrEnum):
    STANDS = "stands"
    REPLAY = "replay"
    REWIND = "rewind"
    SCORE = "score"
    CLOCK = "clock"
    FORFEIT = "forfeit"


@dataclass(frozen=True, slots=True)
class MatchStarted:
    """Always the first event. `position` to `doubled` are for a match that starts in mid-game."""

    t: float
    match: Match = field(default_factory=Match)
    light: str = "Light"
    dark: str = "Dark"
    position: Position = OPENING
    on_roll: Side | None = None
    """None when the opening roll decides."""
    roll: Roll | None = None
    doubled: bool = False
    recording: str = ""
    """The name of the video that it was transcribed from. No table resumes such a match."""
    details: MatchDetails = field(default_factory=MatchDetails)
    sources: tuple[SourceFile, ...] = ()


@dataclass(frozen=True, slots=True)
class Filmed:
    """All the video files of the match, as far as they are known by now."""

    t: float
    sources: tuple[SourceFile, ...]


@dataclass(frozen=True, slots=True)
class GameStarted:
    """The board is set up. After a wrong set-up that stood, `position` is not the one that was wanted."""

    t: float
    seating: Seating
    position: Position = OPENING
    on_roll: Side | None = None
    cube: Cube | None = None
    """As it lay, in a game that was under way when it was first seen."""


@dataclass(frozen=True, slots=True)
class Seated:
    """The board was found another way round in mid-game."""

    t: float
    seating: Seating


@dataclass(frozen=True, slots=True)
class Rolled:
    """Dice came to rest, or were set. A later one replaces it until the turn is played."""

    t: float
    side: Side
    roll: Roll
    by_hand: bool = False


@dataclass(frozen=True, slots=True)
class Voided:
    t: float
    roll: Roll
    reason: Void


@dataclass(frozen=True, slots=True)
class Played:
    t: float
    turn: Turn


@dataclass(frozen=True, slots=True)
class Cubed:
    t: float
    call: CubeCall


@dataclass(frozen=True, slots=True)
class Revised:
    """Entries `start` to `stop` of a game, all counted from 0 as in a slice, give way to others.

    An illegal play was corrected or came to stand, or later frames settled a doubt.
    """

    t: float
    game: int
    start: int
    stop: int
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class MatchClosed:
    """Forfeited to `winner`, or abandoned. A match that is played out needs no such event."""

    t: float
    winner: Side | None = None


@dataclass(frozen=True, slots=True)
class GameEdit:
    """A game after an edit. It has the first `head` entries of game `source`, then `entries`, then the last `tail`.

    The other fields are those of `Game`.
    """

    source: int
    head: int
    tail: int
    entries: tuple[Entry, ...]
    opening: Match
    start: Position
    first: Side | None
    outcome: Outcome | None
    begun: bool
    score_ruled: bool


@dataclass(frozen=True, slots=True)
class Edited:
    """A person's edit with all its consequences. Games `start` to `stop`, as in a slice, give way to `games`.

    The present game counts as the last, begun or not. What is None stays.
    """

    t: float
    start: int = 0
    stop: int = 0
    games: tuple[GameEdit, ...] = ()
    names: tuple[str, str] | None = None
    """Light's and dark's."""
    details: MatchDetails | None = None
    dismissed: int | None = None
    """The place, among the flags that stand, of one that was a false alarm."""
    closing: MatchClosed | None = None
    """A forfeit, in place of whatever closed the match."""
    reopened: bool = False
    """True if the forfeit or the abandonment was a mistake."""
    by_referee: bool = False
    """True if it is no person's edit, but the referee withdrawing the flag `dismissed`. That makes no revision."""


@dataclass(frozen=True, slots=True)
class Rewound:
    """Play goes back to when the game had `keep` entries. With a roll, that turn is to be played again."""

    t: float
    game: int
    keep: int
    roll: Roll | None = None


@dataclass(frozen=True, slots=True)
class Restored:
    """The record is again as it was at an earlier `MatchState.revision`: an undo, or with `redo` the reverse of one."""

    t: float
    revision: int
    redo: bool = False


@dataclass(frozen=True, slots=True)
class GameEnded:
    """For a game that had already ended, this corrects its outcome."""

    t: float
    game: int
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Flagged:
    t: float
    breach: Breach
    side: Side | None = None
    cube_fault: CubeFault | None = None
    position: Position | None = None
    """What was on the board, for a misplay or a wrong set-up."""


@dataclass(frozen=True, slots=True)
class Ruled:
    """A director's decision. The events that carry it out follow it."""

    t: float
    ruling: Ruling
    note: str = ""
    side: Side | None = None
    seconds: float | None = None
    """What was added to the side's clock."""
    score: Score | None = None
    """The score that was set."""
    alerts: tuple[str, ...] = ()
    """The keys of the alerts that it closes, for as long as it is in force."""


@dataclass(frozen=True, slots=True)
class ScoreSet:
    """The score before the present game."""

    t: float
    score: Score


@dataclass(frozen=True, slots=True)
class SkippedTo:
    """A match file goes on with a game that does not follow from those before. One under way stays without a result."""

    t: float
    opening: Match


@dataclass(frozen=True, slots=True)
class Remark:
    """The stored form of a `TableEvent`. One that this release does not know stays so, and changes nothing."""

    t: float
    kind: str
    data: dict[str, str | bool | int | float | None] = field(default_factory=dict)


Event = (
    MatchStarted
    | GameStarted
    | Seated
    | Rolled
    | Voided
    | Played
    | Cubed
    | Filmed
    | Revised
    | Edited
    | Rewound
    | Restored
    | GameEnded
    | Flagged
    | Ruled
    | ScoreSet
    | SkippedTo
    | MatchClosed
    | Remark
    | TableEvent
)


def is_edit(event: Event) -> bool:
    """True for a person's edit. The referee's withdrawal of a flag is stored as an `Edited` too, and is none."""
    return isinstance(event, Edited) and not event.by_referee


def wants_picture(event: Event) -> bool:
    """Whether the frame that caused the event is evidence. Keep it under the event's `t`."""
    if isinstance(event, Revised):
        return any(event.t in entry.pictures for entry in event.entries)
    return isinstance(event, GameStarted | Rolled | Voided | Played | Cubed | GameEnded | Flagged)
