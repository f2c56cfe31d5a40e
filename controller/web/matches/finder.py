"""The matches that a visitor may open: those in the journal, and the one on the table."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fastapi import HTTPException, Request

from controller.feedback.language import Language
from controller.feedback.wording import terms_text
from controller.library.archive import Archive
from controller.library.journal import StoredMatch
from controller.library.summary import Summary, summarise
from controller.match.events import Event
from controller.match.state import MatchState
from controller.rules import Match
from controller.web.house import Seated
from controller.web.serving.visitors import Door

Number = int | Literal["current"]


@dataclass(frozen=True, slots=True)
class OpenedMatch:
    number: int | None
    """The match's number in the journal, or None while it has not been worth keeping."""
    events: tuple[Event, ...]
    state: MatchState
    started: datetime | None
    live: bool = False
    damaged: bool = False


class MatchFinder:
    """The stored matches. The one being played is read from the table, which may be ahead of a full disk."""

    def __init__(self, library: Archive, door: Door, table: Seated | None = None) -> None:
        self.door, self.loop = door, table.loop if table else None
        self.own = table.archive if table else library
        """Where the table stores its matches."""
        self._library, self._simulated = library, bool(table and table.simulated)
        self._last_read: tuple[tuple[int, int], StoredMatch | None] | None = None

    def archive_of(self, number: int) -> Archive:
        return self._library if number < self.own.journal.first_number else self.own

    def listed(self) -> tuple[list[Summary], dict[int, int]]:
        """All matches, the newest first, and for each copy the number of the match that counts."""
        matches: dict[int, Summary] = {}
        copies: dict[int, int] = {}
        for archive in (self._library, self.own) if self._simulated else (self._library,):
            archive.catalogue.refresh()
            matches |= {match.number: match for match in archive.catalogue.matches()}
            copies |= archive.catalogue.copies()
        for journal in {self._library.journal, self.own.journal}:
            matches |= {n: summarise(match) for n in journal.unsaved() if (match := journal.match(n))}
        return [matches[number] for number in sorted(matches, reverse=True)], copies

    def cards(self, lang: Language, copies: dict[int, int]) -> dict[str, object]:
        """What the template of a match's card needs, besides the match."""
        return {
            "copies": copies,
            "live": self.loop.snapshot.match_id if self.loop else None,
            "simulated_from": self.own.journal.first_number if self._simulated else None,
            "terms_text": lambda terms: terms_text(lang, Match(terms)),
        }

    def open(self, request: Request, number: Number) -> OpenedMatch:
        self.door.require(request, self.door.keeper)
        if match := self.find(number):
            return match
        _ = self.door.language(request).gettext
        raise HTTPException(404, _("There is no such match."))

    def has(self, number: Number) -> bool:
        return self.loop is not None if number == "current" else self.archive_of(number).journal.has(number)

    def find(self, number: Number) -> OpenedMatch | None:
        snapshot = self.loop.snapshot if self.loop else None
        if snapshot and number in ("current", snapshot.match_id):
            stored = self._stored(snapshot.match_id) if snapshot.match_id else None
            state = snapshot.view(self.door.keeper).state
            return OpenedMatch(snapshot.match_id, snapshot.events, state, _date(stored), live=True)
        if number == "current" or not (stored := self._stored(number)):
            return None
        return OpenedMatch(stored.number, stored.events, stored.state, _date(stored), damaged=stored.damaged)

    def picture(self, match: OpenedMatch, t: float) -> bytes | None:
        return self.archive_of(match.number).evidence.picture(match.number, t) if match.number else None

    def _stored(self, number: int) -> StoredMatch | None:
        """The editor asks at every keystroke, so a match is replayed only when the journal has changed."""
        journal = self.archive_of(number).journal
        if journal.trouble:
            journal.flush()
            return journal.match(number)
        key, last = (number, journal.newest_serial()), self._last_read
        if not last or last[0] != key:
            last = self._last_read = key, journal.match(number)
        return last[1]


def _date(stored: StoredMatch | None) -> datetime | None:
    return stored.started if stored and stored.dated else None
