"""What is kept of a game's analysis, and the performance rating that it adds up to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from controller.engine.analysis import Episode, Evaluation
from controller.feedback.advice import BLUNDER
from controller.feedback.exercise import Choice, Solution
from controller.formats import Situation, Turn
from controller.formats.analysis import ErrorRates
from controller.progress.games import GameToAnalyse
from controller.rules import CubeAction, Play, Side
from controller.rules.position import HOME

OPENING_TURNS = 8
"""Four for each player."""
PR_SCALE = 500
"""eXtreme Gammon's Performance Rating is this times the equity lost per decision."""
NO_DECISIONS = ErrorRates(0.0, 0, 0.0, 0)


class GamePhase(StrEnum):
    OPENING = "opening"
    MIDDLE = "middle"
    """The opening is over, and checkers can still be hit."""
    RACE = "race"
    BEAR_OFF = "bear-off"
    """All the checkers of the player on roll are home, with contact or without."""


@dataclass(frozen=True, slots=True)
class Decision:
    """One choice that a player made, and what it cost."""

    index: int
    """The index of the decision's action in its game."""
    side: Side
    situation: Situation
    solution: Solution


@dataclass(frozen=True, slots=True)
class PastBlunder:
    side: Side
    situation: Situation
    """The situation before the decision."""
    chosen: Choice
    best: Choice
    loss: float


@dataclass(frozen=True, slots=True)
class GameErrors:
    light: ErrorRates = NO_DECISIONS
    dark: ErrorRates = NO_DECISIONS
    blunders: tuple[PastBlunder, ...] = ()
    phases: dict[Side, dict[GamePhase, ErrorRates]] = field(default_factory=dict)
    """The errors by the phase of the game. Analyses from before version 0.2 have none."""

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
        total = added(games)
        checker, plays, cube, cubes = total.checker_loss, total.unforced_plays, total.cube_loss, total.close_cubes
        return cls(_pr(checker + cube, plays + cubes), _pr(checker, plays), _pr(cube, cubes), plays + cubes)


def added(parts: Iterable[ErrorRates]) -> ErrorRates:
    parts = list(parts)
    return ErrorRates(
        sum(part.checker_loss for part in parts),
        sum(part.unforced_plays for part in parts),
        sum(part.cube_loss for part in parts),
        sum(part.close_cubes for part in parts),
    )


def decisions(episode: Episode, evaluation: Evaluation) -> Iterator[Decision]:
    """The decisions in an episode: not to double and the play, or else the double and its answer."""
    situation, advice, first = episode.situation, evaluation.advice, episode.actions[0]
    if advice.cube:
        solution = advice.solution(None if isinstance(first, Turn) else CubeAction.DOUBLE)
        yield Decision(episode.first, first.side, replace(situation, roll=None), solution)
    for index, action in enumerate(episode.actions[:2], episode.first):
        if isinstance(action, Turn):
            if made := next((each.play for each in advice.plays if each.play.after == action.after), None):
                yield Decision(index, action.side, situation, advice.solution(made))
        elif advice.cube and action.action in (CubeAction.TAKE, CubeAction.DROP):
            yield Decision(index, action.side, replace(situation, doubled=True), advice.solution(action.action))


def game_errors(game: GameToAnalyse, evaluations: Mapping[str, Evaluation]) -> GameErrors:
    """Adds up the errors in those of a game's episodes that have an evaluation."""
    parts: dict[Side, dict[GamePhase, list[ErrorRates]]] = {side: {} for side in Side}
    blunders = []
    for key, episode in game.episodes:
        if (evaluation := evaluations.get(key)) is None:
            continue
        rates = {side: evaluation.of(side) for side in Side}
        for decision in decisions(episode, evaluation):
            side, solution = decision.side, decision.solution
            if decision.situation.position in game.doubtful:
                rates[side] = rates[side] if solution.right else _without(rates[side], solution)
            elif solution.loss >= BLUNDER:
                blunders.append(PastBlunder(side, decision.situation, solution.chosen, solution.best, solution.loss))
        for side in Side:
            parts[side].setdefault(_phase(game, episode), []).append(rates[side])
    phases = {side: {phase: added(rates) for phase, rates in parts[side].items()} for side in Side}
    light, dark = (added(phases[side].values()) for side in Side)
    return GameErrors(light, dark, tuple(sorted(blunders, key=lambda blunder: -blunder.loss)), phases)


def _phase(game: GameToAnalyse, episode: Episode) -> GamePhase:
    position = episode.situation.position
    if position.rearmost(episode.situation.turn) <= HOME:
        return GamePhase.BEAR_OFF
    if not position.contact:
        return GamePhase.RACE
    from_the_start = game.game.start == game.game.match.terms.start
    return GamePhase.OPENING if from_the_start and episode.first < OPENING_TURNS else GamePhase.MIDDLE


def _pr(loss: float, decisions: int) -> float | None:
    return PR_SCALE * max(0.0, loss) / decisions if decisions else None


def _without(rates: ErrorRates, mistake: Solution) -> ErrorRates:
    if isinstance(mistake.best, Play):
        return replace(rates, checker_loss=rates.checker_loss - mistake.loss, unforced_plays=rates.unforced_plays - 1)
    return replace(rates, cube_loss=rates.cube_loss - mistake.loss, close_cubes=max(0, rates.close_cubes - 1))
