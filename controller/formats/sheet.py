"""What a match file says, line by line, before any of it is checked against the rules."""

from dataclasses import dataclass, field

from controller.formats.errors import FormatError, quoted
from controller.rules import OPENING, Cube, CubeAction, Move, Position, Roll, Score, Side, Terms, counts

_NACK = counts({24: 2, 23: 2, 13: 4, 8: 3, 6: 4})
STARTS = {"backgammon": OPENING, "nackgammon": Position(_NACK, _NACK)}


@dataclass(frozen=True, slots=True)
class WrittenPlay:
    line: int
    side: Side
    roll: Roll
    hops: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class MarkedPlay:
    """A play that the file itself calls illegal, and gives as the board that it left."""

    line: int
    side: Side
    roll: Roll
    after: Position


@dataclass(frozen=True, slots=True)
class WrittenCube:
    line: int
    side: Side
    action: CubeAction
    value: int | None = None


@dataclass(frozen=True, slots=True)
class SetUp:
    """The board or the cube is put so, by no play."""

    line: int
    position: Position | None = None
    cube: Cube | None = None


Entry = WrittenPlay | MarkedPlay | WrittenCube | SetUp


@dataclass(frozen=True, slots=True)
class Claim:
    """What the file gives as a game's result."""

    line: int
    winner: Side | None
    """None when the file has lost the columns that would tell."""
    points: int | None


@dataclass(slots=True)
class GameSheet:
    line: int
    """Where the score before the game is given."""
    score: Score | None = None
    crawford: bool | None = None
    """None when it follows from the scores."""
    entries: list[Entry] = field(default_factory=list)
    claim: Claim | None = None


@dataclass(slots=True)
class Sheet:
    terms: Terms = field(default_factory=Terms)
    light: str = ""
    dark: str = ""
    start: Position = OPENING
    jacoby_known: bool = True
    games: list[GameSheet] = field(default_factory=list)
    tags: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def start_of(variation: str) -> Position:
    if variation.lower() not in STARTS:
        raise FormatError(f"the game is {quoted(variation)}, and only backgammon and Nackgammon can be checked")
    return STARTS[variation.lower()]
