"""The orders that a page, a button or the computer opponent can give the referee. Games and entries count from 0."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from controller.match.events import Ruling
from controller.match.fields import (
    CheckedCube,
    CheckedDetails,
    CheckedPosition,
    CheckedRoll,
    CheckedScore,
    CheckedTerms,
    Index,
    Name,
    Note,
    Seconds,
)
from controller.rules import Cube, CubeAction, Side, Win

MOST_ENTRIES = 20
"""The most entries in one edit. The longest that the editor makes fills a gap."""


class Objection(StrEnum):
    """Why an order cannot be obeyed."""

    MATCH_OVER = "match-over"
    NOT_BEGUN = "not-begun"
    """The game's board has not been set up yet."""
    NOT_YOUR_TURN = "not-your-turn"
    NO_ROLL = "no-roll"
    NO_DOUBLE = "no-double"
    DOUBLE_PENDING = "double-pending"
    FORBIDDEN_DOUBLE = "forbidden-double"
    NOTHING_TO_UNDO = "nothing-to-undo"
    NOTHING_TO_REDO = "nothing-to-redo"
    STALE = "stale"
    """The record has changed since the person looked at it."""
    NO_SUCH_TURN = "no-such-turn"
    BOARD_HIDDEN = "board-hidden"
    PLAY_MISSING = "play-missing"
    """A match file lacks a play, and that must be entered first."""
    IMPOSSIBLE_POSITION = "impossible-position"
    IMPOSSIBLE_SCORE = "impossible-score"
    TOO_MUCH_RESIGNED = "too-much-resigned"
    GAMMON_UNCONFIRMED = "gammon-unconfirmed"
    """The match is won if an unsure gammon was one, so it cannot be ended in any other way until somebody says."""
    # The rest come from the table, not from the rules.
    WATCHING_ONLY = "watching-only"
    DIRECTOR_ONLY = "director-only"
    BUSY = "busy"
    NO_CLOCK = "no-clock"
    FLAG_DOWN = "flag-down"
    NO_SUCH_MATCH = "no-such-match"
    AID_OFF = "aid-off"
    NOTHING_TO_ADVISE = "nothing-to-advise"
    ENGINE_MISSING = "engine-missing"
    ENGINE_FAILED = "engine-failed"
    NOT_ITS_PLAY = "not-its-play"
    NOT_FOR_COMPUTER = "not-for-computer"
    RESIGNED_TOO_LITTLE = "resigned-too-little"
    NOTHING_TO_PRACTISE = "nothing-to-practise"
    PRACTISING = "practising"
    CANNOT_SHUT_DOWN = "cannot-shut-down"


class Refused(Exception):
    """The order changed nothing. `feedback.wording.refusal_text` puts the objection into words."""

    def __init__(self, objection: Objection) -> None:
        super().__init__(objection)
        self.objection = objection


@dataclass(frozen=True, slots=True)
class EndTurn:
    """A turn button. The play is judged as soon as the board can be seen. None is whoever is on roll."""

    side: Side | None = None


@dataclass(frozen=True, slots=True)
class SetDice:
    """Corrects the roll being played, or supplies one with no dice on the board. `side` is for an opening roll."""

    roll: CheckedRoll
    side: Side | None = None


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back the last play, cube action or result. A play keeps its roll."""


@dataclass(frozen=True, slots=True)
class Redo:
    """Brings back what the last Undo took."""


@dataclass(frozen=True, slots=True)
class AcceptBoard:
    """The board as it stands is the position: as a set-up, as the present play, or as the last one."""


@dataclass(frozen=True, slots=True)
class SetPosition:
    """A person has entered the position: as a set-up, as the present play, or as the last one."""

    position: CheckedPosition


@dataclass(frozen=True, slots=True)
class Double:
    side: Side | None = None


@dataclass(frozen=True, slots=True)
class Take:
    pass


@dataclass(frozen=True, slots=True)
class Drop:
    pass


@dataclass(frozen=True, slots=True)
class Beaver:
    pass


@dataclass(frozen=True, slots=True)
class Resign:
    side: Side
    win: Win = Win.SINGLE


@dataclass(frozen=True, slots=True)
class Abandon:
    pass


@dataclass(frozen=True, slots=True)
class _Correcting:
    revision: Index | None = field(default=None, kw_only=True)
    """The revision of the record that the person had in view."""


@dataclass(frozen=True, slots=True)
class CorrectTurn(_Correcting):
    """Corrects any earlier entry and keeps the later ones. What is None stays, so with neither it confirms."""

    game: Index
    index: Index
    roll: CheckedRoll | None = None
    after: CheckedPosition | None = None


@dataclass(frozen=True, slots=True)
class CorrectOutcome(_Correcting):
    """Sets or confirms who won a game, and how much."""

    game: Index
    winner: Side
    win: Win = Win.SINGLE


@dataclass(frozen=True, slots=True)
class TypedTurn:
    side: Side
    roll: CheckedRoll | None
    after: CheckedPosition


@dataclass(frozen=True, slots=True)
class TypedCall:
    side: Side
    action: Annotated[CubeAction, Field(alias="cube")]


TypedEntry = TypedTurn | TypedCall


@dataclass(frozen=True, slots=True)
class ReplaceEntries(_Correcting):
    """Entries `start` to `stop` of a game, as in a slice, give way to others: an insertion, a deletion or a change."""

    game: Index
    start: Index
    stop: Index
    entries: Annotated[tuple[TypedEntry, ...], Field(max_length=MOST_ENTRIES)] = ()


@dataclass(frozen=True, slots=True)
class SetStart(_Correcting):
    """The position and the cube with which a game's record begins."""

    game: Index
    position: CheckedPosition
    cube: CheckedCube = field(default_factory=Cube)


@dataclass(frozen=True, slots=True)
class SplitGame(_Correcting):
    """A new game begins, from the opening position, with entry `index`."""

    game: Index
    index: Index


@dataclass(frozen=True, slots=True)
class MergeGames(_Correcting):
    """The game did not end: the next one is the rest of it. For the last game, this only removes its result."""

    game: Index


@dataclass(frozen=True, slots=True)
class AddGame(_Correcting):
    """Puts an empty game before this one."""

    game: Index


@dataclass(frozen=True, slots=True)
class RemoveGame(_Correcting):
    game: Index


@dataclass(frozen=True, slots=True)
class SetDetails(_Correcting):
    """What is None or empty stays. Every game is scored again on the new terms."""

    light: Name = ""
    dark: Name = ""
    details: CheckedDetails | None = None
    terms: CheckedTerms | None = None
    score: CheckedScore | None = None
    """The score before the first game."""
    post_crawford: bool | None = None
    """True if the Crawford game was played before the record begins."""


@dataclass(frozen=True, slots=True)
class DismissFlag(_Correcting):
    """One of `MatchState.flags` was a false alarm."""

    index: Index


@dataclass(frozen=True, slots=True)
class CorrectForfeit(_Correcting):
    """Says who forfeited a match that its games do not decide. With None, it was neither forfeited nor abandoned."""

    side: Side | None = None


@dataclass(frozen=True, slots=True)
class UndoEdit(_Correcting):
    """Takes back the last correction, unless there has been play since. `Redo` brings it back."""


@dataclass(frozen=True, slots=True)
class Rule:
    """A director's ruling.

    STANDS concerns entry `index` of `game` (None is the present game), or else the last play. REPLAY concerns the last
    play. REWIND goes back to before that entry, with its roll. SCORE needs `score`, and FORFEIT the `side` that loses.
    CLOCK is recorded here, and carried out by the table.
    """

    ruling: Ruling
    note: Note = ""
    side: Side | None = None
    game: Index | None = None
    index: Index | None = None
    score: CheckedScore | None = None
    revision: Index | None = None
    """The revision of the record that the director had in view."""
    seconds: Seconds | None = None
    """What a CLOCK ruling adds to the side's clock."""
    alerts: tuple[str, ...] = ()
    """The keys of the alerts that it answers. The table adds those about its own turns."""


GameCorrection = (
    CorrectTurn | CorrectOutcome | ReplaceEntries | SetStart | SplitGame | MergeGames | AddGame | RemoveGame
)
Correction = GameCorrection | SetDetails | DismissFlag | CorrectForfeit | UndoEdit
Edit = Correction | Undo | Redo | Rule | Abandon
"""The orders that act on the record alone, with or without a table."""
RefereeOrder = EndTurn | SetDice | AcceptBoard | SetPosition | Double | Take | Drop | Beaver | Resign | Edit
