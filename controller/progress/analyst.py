"""Has GNU Backgammon analyse the stored games that it has not seen: for a command that waits, or in the background.

It goes game by game, so an interruption or a correction costs one game and not the match.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from controller.engine.analysis import analyse_with
from controller.engine.errors import EngineError
from controller.engine.finding import find_gnubg
from controller.engine.process import Gnubg
from controller.formats import MatchRecord
from controller.library.journal import JournalError
from controller.library.summary import Summary
from controller.progress.games import GameToAnalyse, games_to_analyse
from controller.progress.rating import GameErrors, game_errors
from controller.progress.store import ProgressError, ProgressStore

PLIES = 2
"""GNU Backgammon's "world class"."""
WATCH_S = 0.25
"""How soon after play has begun the analysis is stopped."""
LOOK_S = 2.0
"""How often an idle table looks for new matches, which another program may have imported."""

log = logging.getLogger(__name__)


class Analyst:
    """One thread analyses, and any thread may stop it."""

    def __init__(self, store: ProgressStore, plies: int = PLIES) -> None:
        self._store, self._plies = store, plies
        self._lock = threading.Lock()
        self._gnubg: Gnubg | None = None
        self._stopped = False

    def stop(self) -> None:
        """The game in hand is given up, and no other is begun."""
        with self._lock:
            self._stopped = True
            if self._gnubg:
                self._gnubg.kill()

    def catch_up(self) -> None:
        """Everything that is new in the store, the newest match first."""
        self._store.catalogue.refresh(lambda: not self._stopped)
        if matches := self._store.matches()[::-1]:
            self._store.find_keys(matches, lambda: not self._stopped)
            for _ in self.analyse(matches):
                pass

    def analyse(self, matches: Sequence[Summary]) -> Iterator[str]:
        """Yields each game's key when its analysis is stored, or its failure is in the store's `failures`."""
        done = self._store.analysed_games() | set(self._store.failures)
        for number, keys in self._store.game_keys(matches).items():
            stored = None if self._stopped or done.issuperset(keys) else self._store.journal.match(number)
            for game in games_to_analyse(stored.state) if stored else ():
                if (key := game.key) in done:
                    continue
                try:
                    self._store.keep_errors(key, self._errors(game))
                except EngineError as error:
                    if self._stopped:
                        return
                    self._store.failures[key] = error.with_traceback(None)
                done.add(key)
                yield key

    def _errors(self, game: GameToAnalyse) -> GameErrors:
        if not game.game.actions:
            return GameErrors()
        with Gnubg(find_gnubg()) as gnubg:
            with self._lock:
                self._gnubg = gnubg
                if self._stopped:
                    gnubg.kill()
            try:
                record = MatchRecord(game.game.match.terms, "", "", (game.game,))
                return game_errors(game, analyse_with(gnubg, record, self._plies))
            finally:
                with self._lock:
                    self._gnubg = None


@contextmanager
def background_analysis(store: ProgressStore, is_idle: Callable[[], bool], plies: int = PLIES) -> Iterator[None]:
    """Analyses on threads of its own while `is_idle` holds, and does nothing at all while it does not."""
    closing = threading.Event()

    def catch_up(worker: ThreadPoolExecutor) -> bool:
        """Whether it got to the end."""
        analyst = Analyst(store, plies)
        work = worker.submit(analyst.catch_up)
        while not wait([work], WATCH_S).done:
            if closing.is_set() or not is_idle():
                analyst.stop()
                return False
        if error := work.exception():
            expected = isinstance(error, ProgressError | JournalError)
            log.error("The stored matches cannot be analysed. %s", error, exc_info=None if expected else error)
        return True

    def supervise() -> None:
        finished = None
        with ThreadPoolExecutor(1, "analysis") as worker:
            while not closing.wait(LOOK_S):
                try:
                    if is_idle() and (serial := store.journal.newest_serial()) != finished and catch_up(worker):
                        finished = serial
                except JournalError:
                    continue  # The table itself says what is wrong with its journal.

    thread = threading.Thread(target=supervise, name="analysis", daemon=True)
    thread.start()
    try:
        yield
    finally:
        closing.set()
        thread.join()
