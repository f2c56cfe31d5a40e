"""Has GNU Backgammon analyse the stored games that it has not seen: for a command that waits, or in the background.

It goes game by game, and shares the turns of a game among the cores. Only turns that have no evaluation are analysed,
so an interruption or a correction costs little.
"""

import logging
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress

from controller.engine.analysis import Episode, Evaluation, Evaluator
from controller.engine.errors import EngineError, EngineFailed, EngineMissing
from controller.engine.finding import find_gnubg
from controller.engine.process import Gnubg
from controller.library.journal import JournalError
from controller.library.summary import Summary
from controller.progress.games import GameToAnalyse, games_to_analyse
from controller.progress.rating import game_errors
from controller.progress.store import ProgressError, ProgressStore
from controller.stopping import in_background

PLIES = 2
"""GNU Backgammon's "world class"."""
CORES = os.cpu_count() or 1
WATCH_S = 0.25
"""How soon after play has begun the analysis is stopped, and how soon after a page has asked it is begun."""
LOOK_S = 2.0
"""How often an idle table looks for new matches, which another program may have imported."""

log = logging.getLogger(__name__)


class Analyst:
    """One thread analyses, and any thread may stop it. Close it afterwards."""

    def __init__(self, store: ProgressStore, plies: int = PLIES, cores: int = CORES) -> None:
        self._store, self._plies = store, plies
        self._workers = ThreadPoolExecutor(cores, "analysis")
        self._lock = threading.Lock()
        self._started: list[Gnubg] = []
        self._free: queue.SimpleQueue[Evaluator] = queue.SimpleQueue()
        self._stopped = False

    def stop(self) -> None:
        """The turns in hand are given up, and no other is begun."""
        with self._lock:
            self._stopped = True
            for gnubg in self._started:
                gnubg.kill()

    def close(self) -> None:
        self.stop()
        self._workers.shutdown(cancel_futures=True)
        for gnubg in self._started:
            gnubg.close()

    def catch_up(self) -> None:
        """Everything that is new in the store, the newest match first. Wanted games go before it."""
        self.serve_wanted()
        self._store.catalogue.refresh(lambda: not self._stopped)
        if matches := self._store.matches()[::-1]:
            self._store.find_keys(matches, lambda: not self._stopped)
            for _ in self.analyse(matches):
                self.serve_wanted()

    def serve_wanted(self) -> None:
        while not self._stopped and (game := self._store.next_wanted()):
            self.analyse_game(game)

    def analyse(self, matches: Sequence[Summary]) -> Iterator[str]:
        """Yields each game's key when its analysis is stored, or its failure is in the store's `failures`."""
        done = self._store.analysed_games() | set(self._store.failures)
        for number, keys in self._store.game_keys(matches).items():
            stored = None if self._stopped or done.issuperset(keys) else self._store.journal.match(number)
            for game in games_to_analyse(stored.state) if stored else ():
                if game.key not in done:
                    self.analyse_game(game)
                    if self._stopped:
                        return
                    done.add(game.key)
                    yield game.key

    def analyse_game(self, game: GameToAnalyse) -> None:
        """Stores its analysis, or puts the reason why there is none into the store's `failures`."""
        episodes = dict(game.episodes)
        known = self._store.evaluations(episodes)
        asked = {key: self._workers.submit(self._evaluate, each) for key, each in episodes.items() if key not in known}
        fresh: dict[str, Evaluation] = {}
        try:
            for key, answer in asked.items():
                fresh[key] = answer.result()
        except EngineError as error:
            for answer in asked.values():
                answer.cancel()
            if not self._stopped:
                self._store.failures[game.key] = error.with_traceback(None)
        if fresh:
            self._store.keep_evaluations(fresh)
        if len(fresh) == len(asked):
            self._store.keep_errors(game, game_errors(game, known | fresh))

    def _evaluate(self, episode: Episode) -> Evaluation:
        try:
            evaluator = self._free.get_nowait()
        except queue.Empty:
            evaluator = Evaluator(self._another_gnubg(), self._plies)
        try:
            return evaluator.evaluate(episode)
        finally:
            if evaluator.gnubg.alive:
                self._free.put(evaluator)

    def _another_gnubg(self) -> Gnubg:
        with self._lock:
            if self._stopped:
                raise EngineFailed("The analysis has been stopped.")
            self._started.append(gnubg := Gnubg(find_gnubg()))
            return gnubg


@contextmanager
def background_analysis(store: ProgressStore, is_idle: Callable[[], bool], plies: int = PLIES) -> Iterator[None]:
    """Analyses on threads of its own while `is_idle` holds. While it does not, wanted games get one core."""
    ending = threading.Event()

    def run(worker: ThreadPoolExecutor, *, idle: bool) -> bool:
        """Analyses until the work is done, which gives True, or until play or the program's end stops it."""
        with closing(Analyst(store, plies, CORES if idle else 1)) as analyst:
            work: Future[None] = worker.submit(analyst.catch_up if idle else analyst.serve_wanted)
            while not wait([work], WATCH_S).done:
                if ending.is_set() or (idle and not is_idle()):
                    analyst.stop()
                    wait([work])
                    return False
        if error := work.exception():
            expected = isinstance(error, ProgressError | JournalError)
            log.error("The stored matches cannot be analysed. %s", error, exc_info=None if expected else error)
        return True

    def supervise() -> None:
        finished, waited = None, 0.0
        with ThreadPoolExecutor(1, "analysis") as worker:
            while not ending.wait(WATCH_S):
                waited += WATCH_S
                if waited < LOOK_S and not store.wanted:
                    continue
                waited, idle = 0.0, is_idle()
                with suppress(JournalError):  # The table itself says what is wrong with its journal.
                    now = store.journal.newest_serial(), _gnubg_after_any_installing(store)
                    if (store.wanted or (idle and now != finished)) and run(worker, idle=idle) and idle:
                        finished = now

    with in_background(supervise, "analysis", ending.set):
        yield


def _gnubg_after_any_installing(store: ProgressStore) -> str | None:
    """Games that failed for want of it are tried again once it is there."""
    if program := find_gnubg():
        for key in [key for key, error in store.failures.items() if isinstance(error, EngineMissing)]:
            del store.failures[key]
    return program
