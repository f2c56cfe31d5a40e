"""GNU Backgammon for tests: on the table's own time, and over a whole record with nothing stored."""

from concurrent.futures import wait

from controller.engine.analysis import Evaluator, episodes
from controller.engine.engine import Engine
from controller.engine.process import Gnubg
from controller.progress.rating import added, decisions
from controller.rules import Side

PATIENCE_S = 300
"""It runs at a low priority, so a busy machine slows it many times over."""


class PromptEngine(Engine):
    """Has each answer ready by the next frame, so that a test takes the same course on any machine."""

    def __init__(self, program):
        super().__init__(program, PATIENCE_S)

    def _later(self, answer):
        future = super()._later(answer)
        wait([future])
        return future


class Analysed:
    """Every episode of a record with its evaluation, at no plies."""

    def __init__(self, record, program):
        with Gnubg(program) as gnubg:
            evaluate = Evaluator(gnubg, 0).evaluate
            self.episodes = [(episode, evaluate(episode)) for game in record.games for episode in episodes(game)]
        self.light, self.dark = (added(each.of(side) for _, each in self.episodes) for side in Side)
        self.decisions = [decision for pair in self.episodes for decision in decisions(*pair)]
        self.mistakes = [decision for decision in self.decisions if not decision.solution.right]
        self.places = [episode.first for episode, _ in self.episodes]

    @property
    def rates(self):
        """Checker, cube and overall, for each player, as gnubg prints them."""
        pairs = [
            pair
            for each in (self.light, self.dark)
            for pair in (
                (each.checker_loss, each.unforced_plays),
                (each.cube_loss, each.close_cubes),
                (each.checker_loss + each.cube_loss, each.unforced_plays + each.close_cubes),
            )
        ]
        return [1000 * loss / max(1, count) for loss, count in pairs]
