"""What the engine says about a position. Equities are per unit of the cube, and normalised to money play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from controller.feedback.exercise import Choice, Solution
from controller.feedback.language import N_
from controller.rules import CubeAction, Match, Play, Side, Win

BLUNDER = 0.08
"""Equity lost, the usual mark of a blunder."""
SMALLEST_MISTAKE = 0.02
"""Equity lost. Less than this is within the error of a two-ply evaluation."""
LISTED_PLAYS = 5
CERTAIN = 1e-6
"""A chance this close to 0 or 1 is no estimate: gnubg has seen that nothing else can happen."""

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Chances:
    """A player's chances in a game, without the cube. Wins include gammons, and gammons include backgammons."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    @property
    def reversed(self) -> "Chances":
        """The opponent's."""
        return Chances(1 - self.win, self.lose_gammon, self.lose_backgammon, self.win_gammon, self.win_backgammon)

    def expected_points(self, match: Match, side: Side) -> float:
        """What the side with these chances gains on average by playing on, up to the length of the match."""

        def gain(chances: Chances, winner: Side) -> float:
            at_least = (chances.win, chances.win_gammon, chances.win_backgammon, 0.0)
            return sum((at_least[win - 1] - at_least[win]) * useful_points(match, winner, win) for win in Win)

        return gain(self, side) - gain(self.reversed, side.opponent)

    @property
    def certain_loss(self) -> Win | None:
        """How much is lost, if neither the loss nor its size can change."""
        extras = (self.lose_gammon, self.lose_backgammon)
        if self.win > CERTAIN or any(CERTAIN < chance < 1 - CERTAIN for chance in extras):
            return None
        return Win(1 + sum(map(round, extras)))


@dataclass(frozen=True, slots=True)
class RankedPlay:
    play: Play
    equity: float
    chances: Chances
    """The mover's, after the play."""
    rough: bool = False
    """True if the play was so far behind the best, or ahead of all others, that it was not searched deeply."""


@dataclass(frozen=True, slots=True)
class CubeAdvice:
    """The doubler's equities."""

    no_double: float
    take: float
    drop: float
    may_double: bool = True
    chances: Chances | None = None

    @property
    def should_double(self) -> bool:
        return self.may_double and min(self.take, self.drop) > self.no_double

    @property
    def should_take(self) -> bool:
        return self.take < self.drop

    @property
    def should_beaver(self) -> bool:
        """True if the taker, owning the cube, would be the favourite."""
        return self.take < 0

    @property
    def too_good(self) -> bool:
        """True if playing on for a gammon is worth more than the point that a double would win."""
        return not self.should_take and round(self.no_double, 3) > self.drop

    @property
    def action(self) -> str:
        """The right course for both players, as a message to translate."""
        if self.should_take:
            return N_("Double, take") if self.should_double else N_("No double, take")
        return N_("Too good to double, drop") if self.too_good else N_("Double, drop")

    def loss_of_doubler(self, *, doubled: bool) -> float:
        gain = min(self.take, self.drop) - self.no_double
        return max(0.0, -gain if doubled else gain * self.may_double)

    def loss_of_taker(self, *, took: bool) -> float:
        return max(0.0, self.take - self.drop if took else self.drop - self.take)


@dataclass(frozen=True, slots=True)
class Advice:
    """The choices in one position, with what each is worth."""

    plays: tuple[RankedPlay, ...] = ()
    """The plays of the roll, best first."""
    cube: CubeAdvice | None = None
    """The cube decision before the roll."""

    def solution(self, chosen: Choice) -> Solution:
        """Judges one of its plays, or a cube decision."""
        best: Choice = chosen
        loss = 0.0
        if isinstance(chosen, Play):
            if made := next((each for each in self.plays if each.play.after == chosen.after), None):
                best, loss = self.plays[0].play, max(0.0, self.plays[0].equity - made.equity)
        elif self.cube and chosen in (None, CubeAction.DOUBLE):
            best = CubeAction.DOUBLE if self.cube.should_double else None
            loss = self.cube.loss_of_doubler(doubled=chosen is CubeAction.DOUBLE)
        elif self.cube:
            best = CubeAction.TAKE if self.cube.should_take else CubeAction.DROP
            loss = self.cube.loss_of_taker(took=chosen is not CubeAction.DROP)
        return Solution(chosen, best, loss, right=loss < SMALLEST_MISTAKE)


def shortlist(ranked: Sequence[_T], chosen: _T | None) -> list[_T]:
    """The best few plays, and the chosen one wherever it stands."""
    return [each for place, each in enumerate(ranked) if place < LISTED_PLAYS or each is chosen]


def useful_points(match: Match, winner: Side, win: Win) -> int:
    """What a win adds to the score, up to the length of the match."""
    return match.after_game(winner, match.points(win)).capped_score.of(winner) - match.score.of(winner)
