"""What a match file says, line by line, before any of it is checked against the rules."""

from dataclasses import dataclass, field
from enum import Enum, auto

from controller.formats.errors import FormatError, phrase, quoted
from controller.rules import Cube, CubeAction, Move, Position, Roll, Score, Side, Terms

MOST_GAMES = 5_000
"""A year of evenings in one money session."""
MOST_AUTOMATIC_DOUBLES = 6


class Blank(Enum):
    """What a file has in place of the hops."""

    EMPTY = auto()
    """Nothing: most programs write a dance so, and some transcribers a play that they missed."""
    CANNOT_MOVE = auto()
    UNKNOWN = auto()
    """The file has a mark such as `???`."""


@dataclass(frozen=True, slots=True)
class WrittenPlay:
    line: int
    side: Side
    roll: Roll | None
    """The roll, or None for `00:` or `??:`."""
    hops: tuple[Move, ...] = ()
    blank: Blank = Blank.EMPTY


@dataclass(frozen=True, slots=True)
class BoardPlay:
    """A play that is given by the board that it left, as text files give only illegal ones."""

    line: int
    side: Side
    roll: Roll
    after: Position | None
    """The position after the play, or None if the file only calls the play illegal."""
    marked: bool = True
    """True if the file itself calls the play illegal."""


@dataclass(frozen=True, slots=True)
class WrittenCube:
    line: int
    side: Side
    action: CubeAction
    value: int | None = None


@dataclass(frozen=True, slots=True)
class WrittenSetUp:
    """The board or the cube is put so, by no play."""

    line: int
    position: Position | None = None
    cube: Cube | None = None


@dataclass(frozen=True, slots=True)
class GarbledCell:
    """A cell that cannot be read. It refuses the file, unless it is among the last of a game that has a result."""

    line: int
    cause: str


Entry = WrittenPlay | BoardPlay | WrittenCube | WrittenSetUp | GarbledCell


@dataclass(frozen=True, slots=True)
class Claim:
    """What the file gives as a game's result."""

    line: int
    winner: Side | None
    """The winner, or None when the file has lost the columns that would tell."""
    points: int | None
    match_won: bool = False
    """True if the result adds `and the match`."""
    settled: bool = False
    """True if the players agreed on the points, which may then be any number."""


@dataclass(slots=True)
class GameSheet:
    line: int
    """The line that gives the score before the game."""
    score: Score | None = None
    crawford: bool | None = None
    """True if the file calls this the Crawford game. None when that follows from the scores."""
    entries: list[Entry] = field(default_factory=list)
    claim: Claim | None = None
    number: int | None = None
    """The game's number as the file gives it."""
    match_resigned: bool = False
    """True if the file says in words that the whole match was given up."""
    score_ruled: bool = False
    result_ruled: bool = False
    """True if the file marks the entries that end the game as overruled by its claim."""


@dataclass(slots=True)
class MatchSheet:
    terms: Terms = field(default_factory=Terms)
    light: str = ""
    dark: str = ""
    jacoby_known: bool = True
    has_lines: bool = True
    """False for a binary file. There every `line` counts the turns of its game, and is 0 for the game as a whole."""
    games: list[GameSheet] = field(default_factory=list)
    tags: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, game: GameSheet) -> None:
        if len(self.games) >= MOST_GAMES:
            raise FormatError(
                phrase("the file holds over {most} games. Put each match in a file of its own", most=f"{MOST_GAMES:,}")
            )
        self.games.append(game)


def is_nackgammon(variation: str) -> bool:
    """Refuses the variations that cannot be checked."""
    if variation.lower() not in ("backgammon", "nackgammon", "standard"):
        raise FormatError(
            phrase("the game is {text}, and only backgammon and Nackgammon can be checked", text=quoted(variation))
        )
    return variation.lower() == "nackgammon"
