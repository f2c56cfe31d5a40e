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
    """Such as `???`."""


@dataclass(frozen=True, slots=True)
class WrittenPlay:
    line: int
    side: Side
    roll: Roll | None
    """None for `00:` or `??:`."""
    hops: tuple[Move, ...] = ()
    blank: Blank = Blank.EMPTY


@dataclass(frozen=True, slots=True)
class BoardPlay:
    """A play that is given by the board that it left, as text files give only illegal ones."""

    line: int
    side: Side
    roll: Roll
    after: Position | None
    """None for a play that the file only calls illegal."""
    marked: bool = True
    """Whether the file itself calls it illegal."""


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
    """None when the file has lost the columns that would tell."""
    points: int | None
    match_won: bool = False
    """Whether it adds `and the match`."""
    settled: bool = False
    """Whether the players agreed on the points, which may then be any number."""


@dataclass(slots=True)
class GameSheet:
    line: int
    """Where the score before the game is given."""
    score: Score | None = None
    crawford: bool | None = None
    """None when it follows from the scores."""
    entries: list[Entry] = field(default_factory=list)
    claim: Claim | None = None
    number: int | None = None
    """As the file gives it."""
    match_resigned: bool = False
    """Whether the file says in words that the whole match was given up."""
    score_ruled: bool = False
    result_ruled: bool = False
    """Whether the file marks the entries that end the game as overruled by its claim."""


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
