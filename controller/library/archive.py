"""What a table keeps on disk about the match in hand: its events, their pictures, and what the camera saw."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from controller.library.catalogue import Catalogue
from controller.library.journal import Journal, JournalError, Origin, StoredMatch
from controller.library.match_lock import MatchLock
from controller.library.paths import Paths
from controller.match.events import Event, wants_picture
from controller.match.state import MatchState
from controller.record.evidence import EvidencePictures
from controller.record.observations import ObservationLog
from vision.frame import Frame

EVIDENCE_MB = 2000
"""The room for pictures, unless the settings say otherwise."""
RETRY_S = 5.0
"""How often events that wait in memory are offered to the disk again."""
MOST_RESUMABLE = 10
"""How far back the menu looks. Each match takes some tens of milliseconds to read on a Pi."""


class Archive:
    """`journal` and `evidence.picture` may also be read from other threads. Raises `JournalError` if it is damaged."""

    def __init__(
        self,
        paths: Paths,
        evidence_mb: int = EVIDENCE_MB,
        journal: Journal | None = None,
        *,
        pictures_aside: bool = False,
    ) -> None:
        """With `pictures_aside`, pictures are written on another thread, and are there after `await_pictures`."""
        self.paths = paths
        self.journal = journal or Journal(paths.journal)
        self.catalogue = Catalogue(self.journal)
        self.evidence = EvidencePictures(paths.evidence, evidence_mb)
        self.observations = ObservationLog(self.evidence)
        self._number: int | None = None
        self._lock: MatchLock | None = None
        self._edits_url = ""
        self._next_retry = 0.0
        self._aside = ThreadPoolExecutor(1, "pictures") if pictures_aside else None
        self._pictures: Future[None] | None = None

    @property
    def number(self) -> int | None:
        """The number of the match in hand, once it is in the journal. No other program writes to that match."""
        return self._number

    @number.setter
    def number(self, number: int | None) -> None:
        self.observations.turn_to(number)
        self._hold(number)

    def let_go(self) -> None:
        """No match is in hand any longer, so other programs may write to the one that was."""
        self.number = None

    def take_edits_at(self, url: str) -> None:
        """Tells other programs where to send their edits of whichever match is in hand."""
        self._edits_url = url
        if self._lock:
            self._lock.take_edits_at(url)

    def _hold(self, number: int | None) -> None:
        if self._lock:
            self._lock.release()
        self._number, self._lock = number, MatchLock(self.journal.path, number) if number else None
        if self._lock:
            self._lock.take_edits_at(self._edits_url)
            self._lock.acquire()

    def await_pictures(self) -> None:
        if self._pictures:
            self._pictures.result()

    def close(self) -> None:
        if self._aside:
            self._aside.shutdown()
        self.journal.close()
        self.observations.close()
        if self._lock:
            self._lock.release()
        self._lock = None

    def interrupted(self) -> StoredMatch | None:
        """The match that was being played when the program ended."""
        last = next(self.journal.by_last_play(Origin.TABLE), None)
        return last if last and _resumable(last) else None

    def unfinished(self) -> dict[int, StoredMatch]:
        """The other matches that can be resumed, the last played first."""
        try:
            matches = list(islice(self.journal.by_last_play(Origin.TABLE), MOST_RESUMABLE))
        except JournalError:
            return {}
        return {m.number: m for m in matches if _resumable(m) and m.state.games and m.number != self.number}

    def resumable(self, number: int) -> StoredMatch | None:
        try:
            match = self.journal.match(number)
        except JournalError:
            return None
        return match if match and _resumable(match) else None

    def keep(self, earlier: Sequence[Event], events: Sequence[Event], state: MatchState, frame: Frame | None) -> None:
        """Returns once the events are on the disk, or wait in memory because it is full."""
        if (number := self.number) is None:
            self._hold(number := self.journal.begin([*earlier, *events]))
            self.observations.stored_as(number)
        else:
            self.journal.append(number, events)
        times = {event.t for event in events if wants_picture(event)}
        if self._aside:
            self.await_pictures()
            self._pictures = self._aside.submit(self._keep_pictures, number, times, state, frame)
        else:
            self._keep_pictures(number, times, state, frame)
        self.observations.flush()

    def _keep_pictures(self, number: int, times: set[float], state: MatchState, frame: Frame | None) -> None:
        for t in times:
            if frame:
                self.evidence.keep(number, t, frame)
        self.evidence.protect(number, state.precious_pictures)

    def retry(self, now: float) -> None:
        if self._lock:
            self._lock.acquire()
        if self.journal.trouble and now >= self._next_retry:
            self._next_retry = now + RETRY_S
            self.journal.flush()


def _resumable(match: StoredMatch) -> bool:
    """Events added after an unreadable one could never be read back, and a recording was never at this table."""
    return not (match.state.over or match.damaged or match.state.recording)
