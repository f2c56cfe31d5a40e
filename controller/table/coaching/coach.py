"""Hints on request, a warning after a blunder, and the solution of a position in practice."""

from dataclasses import replace
from typing import NamedTuple

from controller.engine.engine import Engine
from controller.feedback.advice import Advice
from controller.feedback.exercise import Choice, Solution
from controller.feedback.view import Blunder, CubeHint, Suggestion
from controller.formats import Situation
from controller.match.orders import Objection, Refused
from controller.match.state import Game, MatchState
from controller.match.turns import Entry, Turn
from controller.referee.progress import Phase, Progress
from controller.rules import CubeAction, Play, find_play
from controller.table.coaching.consultation import Consultation


class Hint(NamedTuple):
    best: Suggestion | CubeHint
    """The best choice, for the display and the LEDs."""
    advice: Advice
    """All the choices and their numbers, for a page."""


def decision(state: MatchState, progress: Progress) -> Situation | None:
    """What there is to decide: a play, whether to double, or whether to take."""
    side = progress.side
    if side is None:
        return None
    if progress.phase is Phase.MOVE:
        return Situation(state.position, side, progress.roll, state.match)
    if progress.phase is Phase.DOUBLED:
        return Situation(state.position, side.opponent, None, state.match, doubled=True)
    if progress.phase is Phase.ROLL and state.match.double_fault(side) is None:
        return Situation(state.position, side, None, state.match)
    return None


def last_decision(state: MatchState) -> Game | None:
    """The game whose last entry can still be taken back without anybody having seen new dice."""
    game = state.game if state.game.begun or not state.past else state.past[-1]
    return game if game.entries and state.roll is None else None


class Coach:
    """Puts the table's questions to the engine. Its methods raise what `Consultation.answer` raises."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._hinting, self._judging = Consultation(), Consultation()

    def hint(self, situation: Situation) -> Hint:
        advice = self._hinting.answer(self._engine.advice, situation)
        if advice.plays:
            return Hint(Suggestion(situation.turn, *advice.plays[0].play), advice)
        if (cube := advice.cube) is None:
            raise Refused(Objection.NOTHING_TO_ADVISE)
        if situation.doubled:
            return Hint(CubeHint.TAKE if cube.should_take else CubeHint.DROP, advice)
        if cube.should_take:
            return Hint(CubeHint.DOUBLE if cube.should_double else CubeHint.NO_DOUBLE, advice)
        return Hint(CubeHint.TOO_GOOD if cube.too_good else CubeHint.DOUBLE, advice)

    def blunder(self, game: Game, least_loss: float) -> Blunder | None:
        """Judges the game's last entry."""
        entry = game.entries[-1]
        loss = self._loss(replace(game, entries=game.entries[:-1], outcome=None), entry)
        return Blunder(entry.side, loss) if loss >= least_loss else None

    def solution(self, situation: Situation, chosen: Choice) -> Solution:
        """Judges a legal play, or a cube decision."""
        after = chosen.after if isinstance(chosen, Play) else None
        return self._judging.answer(self._engine.advice, situation, after).solution(chosen)

    def _loss(self, before: Game, entry: Entry) -> float:
        if not isinstance(entry, Turn):
            answers = entry.action is not CubeAction.DOUBLE
            doubler = entry.side.opponent if answers else entry.side
            return self.solution(Situation(before.position, doubler, None, before.match, answers), entry.action).loss
        if (
            entry.roll is None
            or entry.unsure
            or not (play := find_play(entry.before, entry.side, entry.roll, entry.after))
        ):
            return 0.0
        return self.solution(Situation(entry.before, entry.side, entry.roll, before.match), play).loss
