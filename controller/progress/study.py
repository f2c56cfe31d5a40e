"""One match's analysis as far as it has got."""

from contextlib import closing
from dataclasses import dataclass

from controller.engine.analysis import Evaluation
from controller.engine.errors import EngineError
from controller.match.state import MatchState
from controller.progress.analyst import Analyst
from controller.progress.games import GameToAnalyse, games_to_analyse
from controller.progress.store import ProgressStore


@dataclass(frozen=True, slots=True)
class Study:
    state: MatchState
    games: tuple[GameToAnalyse, ...]
    """The games in which something was played."""
    evaluations: dict[str, Evaluation]
    """The evaluations so far, each under the key of its episode."""
    waiting: tuple[GameToAnalyse, ...] = ()
    """The games that lack some evaluation, and can still get it."""
    failure: EngineError | None = None
    """Why some other game will get none."""


def study_of(store: ProgressStore, state: MatchState, earlier: Study | None = None) -> Study:
    """What an `earlier` study has read is not read again. Raises ProgressError."""
    games = earlier.games if earlier and earlier.state is state else tuple(games_to_analyse(state))
    keys, known = {key for game in games for key, _ in game.episodes}, earlier.evaluations if earlier else {}
    evaluations = {key: known[key] for key in keys & known.keys()} | store.evaluations(keys - known.keys())
    lacking = [
        (game, store.failures.get(game.key)) for game in games if dict(game.episodes).keys() - evaluations.keys()
    ]
    waiting = tuple(game for game, failure in lacking if not failure)
    return Study(state, games, evaluations, waiting, next((failure for _, failure in lacking if failure), None))


def finished_study(store: ProgressStore, state: MatchState) -> Study:
    """Blocks until all has been analysed that can be. Raises ProgressError."""
    study = study_of(store, state)
    with closing(Analyst(store)) as analyst:
        for game in study.waiting:
            analyst.analyse_game(game)
    return study_of(store, state, study)
