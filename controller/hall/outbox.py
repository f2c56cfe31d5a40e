"""A table's matches in one event, as the hall should come to have them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from calibration.whole_file import write_whole
from controller.hall.messages import BATCH_BYTES, BATCH_EVENTS, MOST_MATCHES, Answer, Events, Extent
from controller.library.journal import Journal, JournalError, StoredMatch
from controller.match.codec import encode
from controller.match.events import Event


class _Memory(BaseModel):
    """What must outlast a restart. The journal also holds matches that are none of this event's business."""

    version: Literal[1] = 1
    event: str
    matches: list[int] = []
    answer: Answer | None = None


@dataclass(slots=True)
class _Copy:
    number: int
    uid: str
    started: datetime
    extent: Extent


class Outbox:
    """Keeps what the hall needs of a table's matches. It is for one thread at a time."""

    def __init__(self, journal: Journal, event: str, path: Path) -> None:
        self._journal = journal
        self._path = path
        self._memory = _Memory(event=event)
        with suppress(OSError, ValidationError):
            if (kept := _Memory.model_validate_json(path.read_bytes())).event == event:
                self._memory = kept
        self._unread = set(self._memory.matches)
        self._copies: dict[str, _Copy] = {}
        self._present: _Copy | None = None
        self._events: Sequence[Event] = ()
        self._serial = 0
        """The serial of the journal's newest event when it was last looked at."""
        with suppress(JournalError):
            self._serial = journal.newest_serial()

    @property
    def playing(self) -> str | None:
        return self._present.uid if self._present else None

    @property
    def has(self) -> dict[str, Extent]:
        return {uid: copy.extent for uid, copy in self._copies.items()}

    @property
    def answer(self) -> Answer | None:
        """The table's answer to the last assignment."""
        return self._memory.answer

    def note_answer(self, answer: Answer) -> None:
        self._memory.answer = answer
        self._remember()

    def follow(self, number: int | None, events: Sequence[Event]) -> list[Events]:
        """Takes the match on the table as it now stands, and gives what is new in it."""
        if self._present and self._present.number != number:
            # Its last events may have come in a snapshot that was skipped.
            self._unread.add(self._present.number)
            self._present = None
        if number is not None and not self._present and (stored := self._stored(number)):
            self._take_up(stored, events)
        self._events = events
        if not (copy := self._present):
            return []
        lines = [encode(event) for event in events[copy.extent.events :]]
        after, copy.extent = copy.extent, copy.extent.extended(lines)
        return list(_batches(copy, after, lines))

    def catch_up(self) -> None:
        """Reads the earlier matches that have changed, as when a result is corrected by any page or program."""
        earlier = set(self._memory.matches) - {self._present and self._present.number}
        if not earlier:
            return
        with suppress(JournalError):
            changed = self._journal.changed_since(self._serial)
            self._serial = max(changed.values(), default=self._serial)
            self._unread |= changed.keys()
            self._unread &= earlier
            for number in sorted(self._unread):
                stored = self._journal.match(number)
                self._copies = {uid: copy for uid, copy in self._copies.items() if copy.number != number}
                self._copies |= {stored.uid: _copy_of(stored, stored.events)} if stored else {}
                self._unread.remove(number)

    def missing(self, uid: str, theirs: Extent) -> Iterator[Events]:
        """What the hall lacks of a match; all of it if the hall's is no beginning of ours, as after lost writes."""
        if not (copy := self._copies.get(uid)):
            return
        events = self._events
        if copy is not self._present:
            events = stored.events if (stored := self._stored(copy.number)) else ()
        lines = [encode(event) for event in events]
        if Extent().extended(lines[: theirs.events]) == theirs:
            yield from _batches(copy, theirs, lines[theirs.events :])
        else:
            yield from _batches(copy, Extent(), lines, anew=True)

    def _take_up(self, stored: StoredMatch, events: Sequence[Event]) -> None:
        self._present = self._copies[stored.uid] = _copy_of(stored, events)
        others = [number for number in self._memory.matches if number != stored.number]
        kept = self._memory.matches = [*others, stored.number][-MOST_MATCHES:]
        self._copies = {uid: copy for uid, copy in self._copies.items() if copy.number in kept}
        self._unread &= set(kept)
        self._remember()

    def _stored(self, number: int) -> StoredMatch | None:
        try:
            return self._journal.match(number)
        except JournalError:
            return None

    def _remember(self) -> None:
        with suppress(OSError):
            write_whole(self._path, self._memory.model_dump_json())


def _copy_of(stored: StoredMatch, events: Sequence[Event]) -> _Copy:
    return _Copy(stored.number, stored.uid, stored.started, Extent().extended(map(encode, events)))


def _batches(copy: _Copy, after: Extent, lines: Sequence[str], *, anew: bool = False) -> Iterator[Events]:
    batches: list[list[str]] = []
    size = 0
    for line in lines:
        if not batches or len(batches[-1]) == BATCH_EVENTS or size + len(line) > BATCH_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(line)
        size += len(line)
    for batch in batches:
        yield Events(match=copy.uid, started=copy.started, after=after, lines=tuple(batch), anew=anew)
        after, anew = after.extended(batch), False
