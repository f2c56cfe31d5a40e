"""What is kept of a game's analysis, and the performance rating that it adds up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from controller.engine.advice import BLUNDER
from controller.feedback.exercise import Choice
from controller.formats import CubeTurn, GameRecord, Situation
from controller.formats.analysis import Analysis, ErrorRates, Mistake
from controller.progress.games import GameToAnalyse
from controller.rules import Play, Side, find_play

PR_SCALE = 500
"""eXtreme Gammon's Performance Rating is this times the equity lost per decision."""
NO_DECISIONS = ErrorRates(0.0, 0, 0.0, 0)


@dataclass(frozen=True, slots=True)
class PastBlunder:
    side: Side
    situation: Situation
    """Before the decision."""
    chosen: Choice
    best: Choice
    loss: float


@dataclass(frozen=True, slots=True)
class GameErrors:
    light: ErrorRates = NO_DECISIONS
    dark: ErrorRates = NO_DECISIONS
    blunders: tuple[PastBlunder, ...] = ()

    def of(self, side: Side) -> ErrorRates:
        return self.light if side is Side.LIGHT else self.dark


@dataclass(frozen=True, slots=True)
class Rating:
    """Performance ratings, where lower is better. One that rests on no decision is None."""

    overall: float | None
    checker: float | None
    cube: float | None
    decisions: int

    @classmethod
    def of(cls, games: Iterable[ErrorRates]) -> "Rating":
        """Every decision counts alike, so a long match weighs more than a short one."""
        games = list(games)
        checker, plays = sum(game.checker_loss for game in games), sum(game.unforced_plays for game in games)
        cube, cubes = sum(game.cube_loss for game in games), sum(game.close_cubes for game in games)
        return cls(_pr(checker + cube, plays + cubes), _pr(checker, plays), _pr(cube, cubes), plays + cubes)


def game_errors(analysed: GameToAnalyse, analysis: Analysis) -> GameErrors:
    """From the analysis of that one game."""
    rates = {Side.LIGHT: analysis.light, Side.DARK: analysis.dark}
    blunders = []
    for mistake in analysis.mistakes:
        if mistake.situation.position in analysed.doubtful:
            rates[mistake.side] = _without(rates[mistake.side], mistake)
        elif mistake.loss >= BLUNDER:
            chosen = _chosen(analysed.game, mistake)
            blunders.append(PastBlunder(mistake.side, mistake.situation, chosen, mistake.best, mistake.loss))
    return GameErrors(rates[Side.LIGHT], rates[Side.DARK], tuple(blunders))


def _pr(loss: float, decisions: int) -> float | None:
    return PR_SCALE * max(0.0, loss) / decisions if decisions else None


def _without(rates: ErrorRates, mistake: Mistake) -> ErrorRates:
    if isinstance(mistake.best, Play):
        return replace(rates, checker_loss=rates.checker_loss - mistake.loss, unforced_plays=rates.unforced_plays - 1)
    return replace(rates, cube_loss=rates.cube_loss - mistake.loss, close_cubes=max(0, rates.close_cubes - 1))


def _chosen(game: GameRecord, mistake: Mistake) -> Choice:
    action, situation = game.actions[mistake.action], mistake.situation
    if isinstance(action, CubeTurn):
        return action.action
    if situation.roll and action.after:
        return find_play(situation.position, action.side, situation.roll, action.after)
    return None
