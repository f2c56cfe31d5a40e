"""The matches that the tables have sent: each event once, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from controller.feedback.alerts import Alert, alerts_of
from controller.hall.messages import Events, Extent
from controller.hall.results import MatchResult
from controller.hall.store import HallMatch, Store
from controller.match.codec import UnreadableEvent, decode
from controller.match.events import MatchStarted
from controller.match.state import MatchState, apply, fold
from controller.match.table_events import Summons

MOST_EVENTS = 100_000
"""The most events in one match. A 25-point match on a clock has about 5,000."""
MOST_KEPT = 50_000
"""Matches in one event."""


@dataclass(frozen=True, eq=False)
class MatchSoFar:
    """As much of a match as its alerts and result need."""

    state: MatchState
    calls: tuple[Summons, ...] = ()

    @cached_property
    def alerts(self) -> tuple[Alert, ...]:
        return alerts_of(self.state, self.calls)

    def continued(self, lines: Sequence[str]) -> "MatchSoFar":
        """The match after more stored events. Raises UnreadableEvent."""
        state, calls = self.state, self.calls
        for event in map(decode, lines):
            try:
                state = apply(state, event)
            except IndexError:
                raise UnreadableEvent("the event names a game or turn that there never was") from None
            calls += (event,) if isinstance(event, Summons) else ()
        return self if state is self.state and calls == self.calls else MatchSoFar(state, calls)


@dataclass(frozen=True, slots=True, eq=False)
class Unseen:
    """The alerts of one match that nobody has looked at. They outlast the match's time on its table."""

    number: int
    uid: str
    names: MatchState
    """A state that holds the players' names, and no games."""
    alerts: tuple[Alert, ...]


_NO_MATCH = MatchSoFar(fold([MatchStarted(0.0)]))


class Records:
    """The hall's matches, for one thread at a time. `results` is replaced whole, and so may be read from any."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept = {(match.table, match.uid): match for match in store.matches()}
        self._so_far: dict[str, tuple[str, MatchSoFar]] = {}
        """For each table, the match that was last looked at. The others stay on the disk."""
        self._unseen: dict[str, dict[int, Unseen]] = {}
        self._beginnings: dict[tuple[Extent, Extent], bool] = {}
        alerted = store.alerted()
        for key, kept in self._kept.items():
            # A stored result only spares the fold. Those that depend on more than the games are worked out anew.
            if kept.result is None or kept.result.ending in ("forfeit", "abandoned"):
                result = MatchResult.of(kept.table, kept.started, self.so_far(kept.table, kept.uid).state)
                self._kept[key] = replace(kept, result=result)
            if kept.number in alerted:
                self._note_unseen(kept.table, self._unseen_of(kept, self.so_far(kept.table, kept.uid)))
        self.results = self._listed()

    def match(self, number: int) -> HallMatch | None:
        return next((kept for kept in self._kept.values() if kept.number == number), None)

    def unseen(self, table: str, but: str | None) -> tuple[Unseen, ...]:
        """The unseen alerts of each of a table's matches, except the one whose uid is `but`."""
        return tuple(unseen for unseen in self._unseen.get(table, {}).values() if unseen.uid != but)

    def mark_seen(self, table: str, number: int, key: str) -> None:
        if unseen := self._unseen.get(table, {}).get(number):
            rest = tuple(alert for alert in unseen.alerts if alert.key != key)
            self._store.keep_seen(number, key, alerted=bool(rest))
            self._note_unseen(table, replace(unseen, alerts=rest))

    def differing(self, table: str, theirs: Mapping[str, Extent]) -> dict[str, Extent]:
        """What we have of the matches in which the table has something else."""
        ours = {uid: kept.extent if (kept := self._kept.get((table, uid))) else Extent() for uid in theirs}
        return {uid: extent for uid, extent in ours.items() if extent != theirs[uid]}

    def take(self, table: str, batch: Events) -> None:
        """Ignores a batch that does not follow on from what we have. Raises UnreadableEvent."""
        old = self._kept.get((table, batch.match))
        if batch.after != (old.extent if old and not batch.anew else Extent()):
            return
        extent = batch.after.extended(batch.lines)
        if extent.events > MOST_EVENTS or (not old and len(self._kept) >= MOST_KEPT):
            raise UnreadableEvent("the match, or the event, is too long")
        so_far = (self.so_far(table, batch.match) if batch.after.events else _NO_MATCH).continued(batch.lines)
        result = MatchResult.of(table, batch.started, so_far.state)
        kept = HallMatch(old.number if old else len(self._kept) + 1, table, batch.match, batch.started, extent, result)
        unseen = self._unseen_of(kept, so_far)
        self._store.keep_match(kept, batch.lines, alerted=bool(unseen.alerts))
        self._note_unseen(table, unseen)
        self._kept[table, batch.match] = kept
        self._so_far[table] = (batch.match, so_far)
        if result != (old and old.result) or so_far.state.over:
            self.results = self._listed()

    def so_far(self, table: str, uid: str | None) -> MatchSoFar:
        if uid is None or not (kept := self._kept.get((table, uid))):
            return _NO_MATCH
        if table not in self._so_far or self._so_far[table][0] != uid:
            self._so_far[table] = (uid, _NO_MATCH.continued(self._store.lines(kept.number)))
        return self._so_far[table][1]

    def _unseen_of(self, kept: HallMatch, so_far: MatchSoFar) -> Unseen:
        new = [alert for alert in so_far.alerts if alert.new]
        seen = self._store.seen(kept.number) if new else ()
        names = replace(_NO_MATCH.state, light=so_far.state.light, dark=so_far.state.dark)
        return Unseen(kept.number, kept.uid, names, tuple(alert for alert in new if alert.key not in seen))

    def _note_unseen(self, table: str, unseen: Unseen) -> None:
        of_table = self._unseen.setdefault(table, {})
        if unseen.alerts:
            of_table[unseen.number] = unseen
        else:
            of_table.pop(unseen.number, None)

    def _listed(self) -> tuple[HallMatch, ...]:
        """The matches with a result, oldest first.

        A table that was renamed sends its matches again, and only the fullest copy is listed.
        """
        copies: dict[str, list[HallMatch]] = {}
        for kept in sorted(self._kept.values(), key=lambda kept: -kept.extent.events):
            if kept.result and not any(self._begins(fuller, kept) for fuller in copies.get(kept.uid, ())):
                copies.setdefault(kept.uid, []).append(kept)
        return tuple(sorted(chain(*copies.values()), key=lambda kept: (kept.started.timestamp(), kept.number)))

    def _begins(self, fuller: HallMatch, copy: HallMatch) -> bool:
        """True if the copy is a beginning of the fuller match.

        If not, cloned tables played different matches under one uid.
        """
        key = (fuller.extent, copy.extent)
        if key not in self._beginnings:
            lines = self._store.lines(fuller.number)[: copy.extent.events]
            self._beginnings[key] = Extent().extended(lines) == copy.extent
        return self._beginnings[key]
