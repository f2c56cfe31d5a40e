"""The summaries of a journal's matches, kept up to date in memory and in the journal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from pydantic import TypeAdapter

from controller.library.identity import Key, keys_of, same_match, with_kin
from controller.library.journal import Journal, JournalError, Origin
from controller.library.names import letters
from controller.library.summary import EDITION, Standing, Summary, summarise

BATCH = 50
"""Matches that are summarised between two writes: about a second's work, which is all that a stop can cost."""
_SUMMARY = TypeAdapter(Summary)


class Catalogue:
    """Lists and compares the stored matches by their summaries.

    Safe to use from any thread. Its methods raise `JournalError`. Only `refresh` replays any match.
    """

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._known: dict[int, Summary] = {}
        self._index: _Index | None = None
        """Finds the records of one match. It is made when first needed, so a plain list never pays for it."""
        self._outdated: dict[int, int] = {}
        """For each match number, the serial that its next summary must cover."""
        self._serial = 0
        self._copies: dict[int, int] | None = None

    def outdated(self) -> int:
        """How many matches `refresh` would replay."""
        with self.journal.lock:
            self._look()
            return len(self._outdated)

    def refresh(self, go_on: Callable[[], bool] = lambda: True) -> None:
        """Summarises what has changed, the newest first. What the disk refuses is kept in memory alone."""
        with self.journal.lock:
            self._look()
            numbers = iter(sorted(self._outdated, reverse=True))
        while go_on() and (batch := list(islice(numbers, BATCH))):
            summaries = [summary for number in batch if go_on() and (summary := self._summarise(number))]
            if summaries and not self.journal.trouble:
                with suppress(JournalError), self.journal.transaction():
                    for summary in summaries:
                        self.keep(summary)

    def catch_up_within_transaction(self) -> None:
        """Summarises the few matches that other programs have stored since the last `refresh`."""
        self._look()
        for number in sorted(self._outdated):
            if summary := self._summarise(number):
                self.keep(summary)

    def keep(self, summary: Summary) -> None:
        """Stores a summary beside its match's events. Call it within a transaction of the journal."""
        self.journal.keep_summary(summary.number, summary.serial, EDITION, _SUMMARY.dump_json(summary).decode())

    def matches(self) -> list[Summary]:
        """All, the newest first, as of the last `refresh` by any program."""
        with self.journal.lock:
            self._look()
            return [self._known[number] for number in sorted(self._known, reverse=True)]

    def copies(self) -> dict[int, int]:
        """Maps the number of each spare copy of a match to the number of the copy that counts."""
        with self.journal.lock:
            self._look()
            if self._copies is None:
                self._copies = _copies_among(with_kin(self._known.values()))
            return self._copies

    def same_as(self, match: Summary) -> list[Summary]:
        """The other stored records of this match, the one that counts first."""
        with self.journal.lock:
            self._index = self._index or _Index(self._known.values())
            return sorted(self._index.same_as(match), key=_rank, reverse=True)

    def _summarise(self, number: int) -> Summary | None:
        match = self.journal.match(number)
        summary = summarise(match) if match else None
        with self.journal.lock:
            self._file(number, summary)
        return summary

    def _file(self, number: int, summary: Summary | None) -> None:
        """Files a match's summary, or with None forgets the match.

        A summary that another thread has overtaken leaves the match outdated.
        """
        if old := self._known.pop(number, None):
            if self._index:
                self._index.remove(old)
            if summary and old.serial > summary.serial:
                summary = old
        if summary:
            self._known[number] = summary
            if self._index:
                self._index.add(summary)
        if not summary or summary.serial >= self._outdated.get(number, 0):
            self._outdated.pop(number, None)
        self._copies = None

    def _look(self) -> None:
        if (newest := self.journal.newest_serial()) == self._serial:
            return
        for number, serial, text in self.journal.summaries(EDITION, self._serial):
            self._outdated[number] = serial or 0
            with suppress(ValueError):
                self._file(number, _SUMMARY.validate_json(text or "") if serial else None)
        self._serial = newest


def search(matches: Iterable[Summary], words: str) -> list[Summary]:
    """The matches in which each word is part of a player's name or the event's, whatever the case and accents."""
    wanted = [letters(word) or word for word in words.split()]
    found = list(matches)
    for word in wanted:
        found = [m for m in found if word in f"{letters(m.light)} {letters(m.dark)} {letters(m.details.event)}"]
    return found


def _rank(match: Summary) -> tuple[object, ...]:
    """A sort key under which the copy that counts is the greatest.

    That copy is readable, corrected, longest, named and from a table; after that, the last reading of a recording, or
    else the first that was stored.
    """
    whole, named = match.standing is not Standing.DAMAGED, sum(map(bool, match.players))
    age = match.number if match.origin is Origin.RECORDING else -match.number
    return whole, match.edited, match.extent, named, match.origin is Origin.TABLE, age


class _Index:
    """Finds the records of one match among many."""

    def __init__(self, matches: Iterable[Summary] = ()) -> None:
        self._filed: dict[Key, dict[int, Summary]] = defaultdict(dict)
        for match in matches:
            self.add(match)

    def add(self, match: Summary) -> None:
        for key, _ in keys_of(match):
            self._filed[key, match.origin is Origin.TABLE][match.number] = match

    def remove(self, match: Summary) -> None:
        for key, _ in keys_of(match):
            self._filed[key, match.origin is Origin.TABLE].pop(match.number, None)

    def same_as(self, match: Summary) -> Iterator[Summary]:
        others: dict[int, Summary] = {}
        for _, key in keys_of(match):
            # A table may have thousands of matches that were given up alike, and none is a copy of another.
            for from_a_table in {False, match.origin is not Origin.TABLE}:
                others |= self._filed.get((key, from_a_table), {})
        return (other for number, other in others.items() if number != match.number and same_match(match, other))


def _copies_among(matches: Iterable[Summary]) -> dict[int, int]:
    counted, copies = _Index(), {}
    for match in sorted(matches, key=_rank, reverse=True):
        if first := next(counted.same_as(match), None):
            copies[match.number] = first.number
        else:
            counted.add(match)
    return copies
