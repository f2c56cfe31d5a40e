"""A match as readers give it and writers take it."""

from dataclasses import dataclass

from controller.rules import OPENING, CubeAction, Ending, Match, Move, Position, Roll, Score, Side, Terms


@dataclass(frozen=True, slots=True)
class Turn:
    """A roll and the position that stood after it, legal or not."""

    side: Side
    roll: Roll | None
    """The roll, or None when nothing was thrown, as by a closed-out player, or when the throw is not known."""
    after: Position | None
    """The position after the play, or None if the roll was never played or the board is not known."""
    hops: tuple[Move, ...] | None = None
    """The play as a file gives it, where it cannot be followed on the board. None if it is not given either."""


@dataclass(frozen=True, slots=True)
class CubeTurn:
    side: Side
    action: CubeAction


@dataclass(frozen=True, slots=True)
class Result:
    winner: Side
    points: int
    ending: Ending


@dataclass(frozen=True, slots=True)
class GameRecord:
    match: Match
    """Score, cube and Crawford as they stood when the game began."""
    actions: tuple[Turn | CubeTurn, ...] = ()
    result: Result | None = None
    start: Position = OPENING
    score_ruled: bool = False
    """True if a director set the score before the game, which then need not follow from the earlier games."""
    result_ruled: bool = False
    """True if a person gave the game another result than its last checker or its dropped double does."""


@dataclass(frozen=True, slots=True)
class MatchRecord:
    """A match as a file holds it. Light is the left column of a .mat and White of an .sgf."""

    terms: Terms
    light: str
    dark: str
    games: tuple[GameRecord, ...] = ()
    tags: tuple[tuple[str, str], ...] = ()
    """The file's tags, such as ("Event", "Club night")."""
    undecided: bool = False
    """True if the points that would win the match are in doubt. A file then gives them, and names no winner."""

    def name(self, side: Side) -> str:
        return self.light if side is Side.LIGHT else self.dark

    @property
    def score(self) -> Score:
        """The score after the last game, capped at the match length."""
        if not self.games:
            return Score()
        match, result = self.games[-1].match, self.games[-1].result
        return (match.after_game(result.winner, result.points) if result else match).capped_score
