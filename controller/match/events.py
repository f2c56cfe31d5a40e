"""What happened at the table. A match is its events in order; a correction is a new event, never an edit.

The fields are a stored format: see codec.py before changing one.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self, TypeGuard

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
    """The throw looked valid, but the players threw again."""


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


class Rewrite(StrEnum):
    """Why the record was rewritten."""

    REVISION = "revision"
    """An illegal play was corrected or came to stand, or later frames settled a doubt."""
    EDIT = "edit"
    """A person corrected the record."""
    REWIND = "rewind"
    """Play went back to an earlier turn."""
    UNDO = "undo"
    """An edit or a change of score was taken back."""
    REDO = "redo"
    """A rewind or an undo was reversed."""


@dataclass(frozen=True, slots=True)
class MatchStarted:
    """Always the first event. `position` to `doubled` are for a match that starts in mid-game."""

    t: float
    match: Match = field(default_factory=Match)
    light: str = "Light"
    dark: str = "Dark"
    position: Position = OPENING
    on_roll: Side | None = None
    """Who is on roll, or None if the opening roll decides."""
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
    """The cube as it lay, in a game that was under way when it was first seen."""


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
class MatchClosed:
    """Forfeited to `winner`, or abandoned. A match that is played out needs no such event."""

    t: float
    winner: Side | None = None


@dataclass(frozen=True, slots=True)
class GameFacts:
    """The fields of a `Game` other than its entries."""

    opening: Match
    start: Position
    first: Side | None
    outcome: Outcome | None
    begun: bool
    score_ruled: bool


@dataclass(frozen=True, slots=True)
class GameEdit:
    """A game made from game `source`: its first `head` entries, then `entries`, then its own from index `rest` on."""

    source: int
    head: int
    entries: tuple[Entry, ...] = ()
    rest: int | None = None
    """A negative index counts from the end. With None, the game ends after `entries`."""
    facts: GameFacts | None = None
    """The game's new facts. With None, it keeps those of its source."""


@dataclass(frozen=True, slots=True)
class Rewritten:
    """The one event that changes what is on record already. A field that is None leaves its part as it was.

    Games `start` to `stop`, as in a slice, give way to `games`. The present game counts as the last, begun or not.
    """

    t: float
    why: Rewrite
    start: int = 0
    stop: int | None = 0
    games: tuple[GameEdit, ...] = ()
    revision: int | None = None
    """The earlier `MatchState.revision` to which an undo or a redo returns the whole record."""
    roll: Roll | None = None
    """The roll that is to be played again after a rewind."""
    names: tuple[str, str] | None = None
    """Light's and dark's new names."""
    details: MatchDetails | None = None
    dismissed: int | None = None
    """The index in `MatchState.flags` of a flag that a person found to be a false alarm."""
    closing: MatchClosed | None = None
    """A forfeit that takes the place of whatever closed the match."""
    reopened: bool = False
    """True if the match is no longer forfeited or abandoned."""

    @classmethod
    def revising(cls, t: float, game: int, start: int, stop: int, *entries: Entry) -> Self:
        """Puts other entries in the place of a game's entries `start` to `stop`, as in a slice."""
        return cls(t, Rewrite.REVISION, game, game + 1, (GameEdit(game, start, entries, stop),))

    @classmethod
    def rewinding(cls, t: float, game: int, keep: int, roll: Roll | None = None) -> Self:
        """Takes play back to when the game had `keep` entries."""
        return cls(t, Rewrite.REWIND, game, None, (GameEdit(game, keep),), roll=roll)


@dataclass(frozen=True, slots=True)
class GameEnded:
    """A game has ended. If it had ended already, this corrects its outcome."""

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
class FlagWithdrawn:
    """Later frames showed the referee that the flag at this index of `MatchState.flags` was a false alarm."""

    t: float
    index: int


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
    | Rewritten
    | GameEnded
    | Flagged
    | FlagWithdrawn
    | Ruled
    | ScoreSet
    | SkippedTo
    | MatchClosed
    | Remark
    | TableEvent
)


def is_rewrite(event: Event, *reasons: Rewrite) -> TypeGuard[Rewritten]:
    """True if the event rewrites the record for one of these reasons."""
    return isinstance(event, Rewritten) and event.why in reasons


def revised_entries(event: Event) -> tuple[Entry, ...]:
    """The entries that a revision puts on record. Any other event gives none."""
    return event.games[0].entries if is_rewrite(event, Rewrite.REVISION) else ()


def wants_picture(event: Event) -> bool:
    """True if the frame that caused the event is evidence, to be kept under the event's `t`."""
    shown = isinstance(event, GameStarted | Rolled | Voided | Played | Cubed | GameEnded | Flagged)
    return shown or any(event.t in entry.pictures for entry in revised_entries(event))
