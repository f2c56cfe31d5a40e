"""The cube, the worth of a game, and the score of a match or money session."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from typing import NamedTuple

from controller.rules.position import BAR, HOME, NACKGAMMON, OFF, OPENING, Position, Side


class Win(IntEnum):
    """The kinds of win, as multiples of the cube."""

    SINGLE = 1
    GAMMON = 2
    BACKGAMMON = 3


class Ending(StrEnum):
    BEAR_OFF = "bear-off"
    DROP = "drop"
    RESIGNATION = "resignation"


class CubeAction(StrEnum):
    DOUBLE = "double"
    TAKE = "take"
    DROP = "drop"
    BEAVER = "beaver"
    RACCOON = "raccoon"


class CubeFault(StrEnum):
    """Why a cube action is not allowed."""

    NO_CUBE = "no-cube"
    CRAWFORD = "crawford"
    NOT_OWNER = "not-owner"
    DEAD_CUBE = "dead-cube"
    AFTER_ROLL = "after-roll"
    OUT_OF_TURN = "out-of-turn"
    BEFORE_OPENING = "before-opening"
    NO_BEAVERS = "no-beavers"


def win_kind(position: Position, winner: Side) -> Win:
    """What the winner would get if their last checker came off with the loser's checkers where they are."""
    loser = winner.opponent
    if position.at(loser, OFF) > 0:
        return Win.SINGLE
    return Win.BACKGAMMON if position.rearmost(loser) >= BAR - HOME else Win.GAMMON


def greatest_win(position: Position, winner: Side) -> Win:
    """The most that can still be won from here, and so the most that it makes sense to resign."""
    kind = win_kind(position, winner)
    return Win.BACKGAMMON if kind is Win.GAMMON and position.contact else kind


@dataclass(frozen=True, slots=True)
class Cube:
    """The stake, and who may raise it. A centred cube has no owner."""

    value: int = 1
    owner: Side | None = None

    def taken_by(self, taker: Side) -> Cube:
        return Cube(self.value * 2, taker)


class Score(NamedTuple):
    light: int = 0
    dark: int = 0

    def of(self, side: Side) -> int:
        return self.light if side is Side.LIGHT else self.dark

    def plus(self, side: Side, points: int) -> Score:
        return Score(self.light + points, self.dark) if side is Side.LIGHT else Score(self.light, self.dark + points)


@dataclass(frozen=True, slots=True)
class Terms:
    """What the players agreed. Jacoby, beavers and automatic doubles count only in a money session."""

    length: int = 0
    """Points needed to win; 0 is a money session."""
    cube: bool = True
    crawford: bool = True
    jacoby: bool = False
    beavers: bool = False
    automatic_doubles: int = 0
    """How many tied opening rolls of one game may each double the stake."""
    nackgammon: bool = False

    @property
    def start(self) -> Position:
        """The position from which every game begins."""
        return NACKGAMMON if self.nackgammon else OPENING

    @property
    def money(self) -> bool:
        return self.length == 0


@dataclass(frozen=True, slots=True)
class Match:
    """Score and cube during one game of a match or money session."""

    terms: Terms = field(default_factory=Terms)
    score: Score = field(default_factory=Score)
    """The score before this game. It may pass the length when the match is over: see `capped_score`."""
    cube: Cube = field(default_factory=Cube)
    crawford: bool = False
    """True if this is the Crawford game."""

    @classmethod
    def starting(cls, terms: Terms, score: Score | None = None) -> Match:
        """The first game. Penalty points that put one player a point from winning make it the Crawford game."""
        score = score or Score()
        return cls(terms, score, crawford=terms.crawford and score.count(terms.length - 1) == 1)

    @property
    def winner(self) -> Side | None:
        return next((side for side in Side if self.score.of(side) >= self.terms.length > 0), None)

    @property
    def capped_score(self) -> Score:
        return self.score if self.terms.money else Score(*(min(points, self.terms.length) for points in self.score))

    def double_fault(self, doubler: Side) -> CubeFault | None:
        """Why the side may not double before its roll, or None if it may."""
        if not self.terms.cube:
            return CubeFault.NO_CUBE
        if self.crawford:
            return CubeFault.CRAWFORD
        if self.cube.owner is doubler.opponent:
            return CubeFault.NOT_OWNER
        if not self.terms.money and self.score.of(doubler) + self.cube.value >= self.terms.length:
            return CubeFault.DEAD_CUBE
        return None

    def beaver_fault(self) -> CubeFault | None:
        return None if self.terms.money and self.terms.beavers else CubeFault.NO_BEAVERS

    def after_take(self, taker: Side) -> Match:
        return replace(self, cube=self.cube.taken_by(taker))

    def after_beaver(self, taker: Side) -> Match:
        """The taker of a double redoubles at once and keeps the cube: four times the stake before the double."""
        return self.after_take(taker).after_take(taker)

    def after_raccoon(self) -> Match:
        """The doubler answers a beaver by doubling once more. The cube stays where it is."""
        return replace(self, cube=Cube(self.cube.value * 2, self.cube.owner))

    def after_cube(self, side: Side, action: CubeAction) -> Match:
        """The match after a cube action of the side. A double or a drop leaves the cube as it is."""
        if action is CubeAction.TAKE:
            return self.after_take(side)
        if action is CubeAction.BEAVER:
            return self.after_beaver(side)
        return self.after_raccoon() if action is CubeAction.RACCOON else self

    def after_tied_opening(self) -> Match:
        """The centred cube goes up if automatic doubles were agreed and are not used up."""
        if self.terms.money and self.terms.cube and self.cube.value < 2**self.terms.automatic_doubles:
            return replace(self, cube=Cube(self.cube.value * 2))
        return self

    def points(self, win: Win) -> int:
        """What this game is worth. A dropped double is a single win, before the cube goes up."""
        jacoby = self.terms.money and self.terms.jacoby and self.terms.cube and self.cube.owner is None
        return self.cube.value * (1 if jacoby else int(win))

    def after_game(self, winner: Side, points: int) -> Match:
        """The next game, with the cube centred."""
        score = self.score.plus(winner, points)
        match_point = self.terms.length - 1
        crawford = self.terms.crawford and score.of(winner) == match_point and max(self.score) < match_point
        return Match(self.terms, score, crawford=crawford)
