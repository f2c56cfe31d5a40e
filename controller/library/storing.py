"""Stores each match once. Every imported file and every finished transcription comes through `store_once`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import Enum, auto

from controller.formats import MatchRecord
from controller.library.catalogue import Catalogue
from controller.library.conversion import events_of
from controller.library.identity import same_footage
from controller.library.journal import Journal, JournalError, Origin, StoredMatch
from controller.library.match_lock import MatchLock
from controller.library.merging import best_details, best_names, continuation
from controller.library.summary import Standing, Summary, summarise
from controller.match.details import UNKNOWN_DATE, MatchDetails
from controller.match.events import Event, Filmed, MatchStarted, Rewrite, Rewritten
from controller.match.state import MatchState, fold


class Fate(Enum):
    NEW = auto()
    KNOWN = auto()
    """The match was stored already, and nothing has changed."""
    REPLACED = auto()
    """The record has taken the place of a stored one that nobody had corrected."""
    COMPLETED = auto()
    """The stored match has gained names, details or later play."""


@dataclass(frozen=True, slots=True)
class Stored:
    match: Summary
    """The match as it now stands in the library."""
    fate: Fate


@dataclass(frozen=True, slots=True)
class Draft:
    """A transcription, which was stored as it went."""

    number: int
    seen_until: float
    """The time in the recording up to which it was looked at."""
    release: Callable[[], None]
    """Lets go of the match's lock. Done within the transaction, so that of two runs the later one sees the earlier."""


def import_match(catalogue: Catalogue, record: MatchRecord, file_name: str) -> Stored:
    """Stores the match of a file, unless the library has it already. Raises JournalError."""
    return store_once(catalogue, events_of(record, file_name))


def store_once(catalogue: Catalogue, record: Sequence[Event] | Draft) -> Stored:
    """Stores a record, or gives what it adds to the match that is stored already. Raises JournalError.

    No correction by a person and nothing that a table recorded is ever replaced.
    """
    journal, draft = catalogue.journal, record if isinstance(record, Draft) else None
    catalogue.refresh()
    with ExitStack() as locks, journal.transaction():
        catalogue.catch_up_within_transaction()
        if isinstance(record, Draft):
            record.release()
            match = _read(journal, record.number)
        else:
            match = StoredMatch(0, "", UNKNOWN_DATE, tuple(record), fold(record))
        new = summarise(match)
        for old in sorted(catalogue.same_as(new), key=lambda old: not same_footage(old, new)):
            locks.callback((lock := MatchLock(journal.path, old.number)).release)
            free = lock.acquire()
            # A transcription that is still running is settled when it ends.
            if old.standing is Standing.DAMAGED or (old.origin is Origin.RECORDING and not free):
                continue
            stored = _read(journal, old.number)
            if (merged := _merged(stored, old, match, new, draft)) is None:
                continue
            if draft:
                journal.erase(draft.number)
            if merged == stored.events and not (draft and _supersedes(new, old, draft)):
                return Stored(old, Fate.KNOWN)
            if not free:
                raise JournalError(f"match {old.number} is being written by another gammoneye. Try again afterwards.")
            if len(merged) > len(stored.events) and merged[: len(stored.events)] == stored.events:
                journal.extend(old.number, merged[len(stored.events) :])
            else:
                journal.rewrite(old.number, merged)
            catalogue.keep(summary := summarise(_read(journal, old.number)))
            return Stored(summary, Fate.REPLACED if _supersedes(new, old, draft) else Fate.COMPLETED)
        if not draft:
            new = summarise(journal.insert(match.events, match.state))
        catalogue.keep(new)
        return Stored(new, Fate.NEW)


def _merged(
    stored: StoredMatch, old: Summary, offered: StoredMatch, new: Summary, draft: Draft | None
) -> tuple[Event, ...] | None:
    """One match made of two records. None if that would lose something: then both stay, and one counts."""
    if _supersedes(new, old, draft):
        names = best_names(offered.state, stored.state, as_typed=draft is not None)
        return _renamed(offered, names, best_details(new.details, old.details))
    if draft and (new.edited or not same_footage(old, new)):
        return None
    t, later = old.span[1], _later_play(stored, old, offered, new, filmed=draft is not None)
    if later is None:
        return None
    if later and draft:
        later.insert(0, Filmed(t, offered.state.sources))
    names = _names_for(stored, offered.state)
    if old.edited or old.origin is Origin.TABLE:
        return (*stored.events, *later, *[Rewritten(t, Rewrite.EDIT, names=names)] * (names != (old.light, old.dark)))
    return (*_renamed(stored, names, old.details), *later)


def _later_play(
    stored: StoredMatch, old: Summary, offered: StoredMatch, new: Summary, *, filmed: bool
) -> list[Event] | None:
    """The events that bring the stored match as far as the offered one. None if it has more that cannot be joined."""
    end, games = old.span[1], [game for game in offered.state.games if game.entries]
    if filmed:
        # Two readings of a film may count its turns and games differently, but they share its clock.
        has_more, known = new.span[1] > end, sum(game.entries[0].t <= end for game in games)
    else:
        has_more, known = new.extent > old.extent, len(max(old.plays, key=lambda play: play.length).games)
    if not has_more:
        return []
    later = continuation(stored.state, offered.state, known, end) if 0 < known <= len(games) else None
    return None if not (later or filmed) and new.extent[0] > old.extent[0] else later


def _renamed(match: StoredMatch, names: tuple[str, str], details: MatchDetails) -> tuple[Event, ...]:
    started = match.events[0]
    assert isinstance(started, MatchStarted)
    return (replace(started, light=names[0], dark=names[1], details=details), *match.events[1:])


def _supersedes(new: Summary, old: Summary, draft: Draft | None) -> bool:
    """A film that is read again does, and a file that is longer, or is the same file in another state."""
    if old.edited or old.origin is Origin.TABLE:
        return False
    if draft:
        return draft.seen_until >= old.span[1] if same_footage(old, new) else new.extent >= old.extent
    same_file = new.recording == old.recording and new.turns >= old.turns
    return old.origin is Origin.FILE and (new.extent > old.extent or same_file)


def _names_for(stored: StoredMatch, offered: MatchState) -> tuple[str, str]:
    """A name that a person has corrected stays."""
    first, state = fold(stored.events[:1]), stored.state
    light, dark = best_names(state, offered)
    return light if state.light == first.light else state.light, dark if state.dark == first.dark else state.dark


def _read(journal: Journal, number: int) -> StoredMatch:
    match = journal.match(number)
    if match is None:
        raise JournalError(f"{journal.path}: match {number} has been deleted meanwhile. Try again.")
    return match
