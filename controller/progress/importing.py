"""Stores match files from elsewhere in the journal, as if they had been refereed."""

from collections import defaultdict
from dataclasses import dataclass

from controller.formats import MatchRecord
from controller.library.conversion import events_of
from controller.match.state import fold
from controller.progress.store import ProgressError, ProgressStore
from controller.progress.summary import fingerprint, player_key
from controller.rules import Side


@dataclass(frozen=True, slots=True)
class Imported:
    number: int | None
    """In the journal. None for a match that only another journal holds."""
    new: bool


class Importer:
    """A match is stored once: one with the same plays and a player in common is the same match."""

    def __init__(self, store: ProgressStore) -> None:
        self._journal = store.journal
        self._known: dict[str, list[tuple[set[str], int | None]]] = defaultdict(list)
        store.refresh()
        for match in store.matches():
            players = {player_key(match.summary.name(side)) for side in Side}
            number = match.number if match.journal is store.journal else None
            self._known[match.summary.fingerprint].append((players, number))

    def add(self, record: MatchRecord, file_name: str) -> Imported:
        """Raises `ProgressError` if the journal cannot be written."""
        events = events_of(record, file_name)
        state = fold(events)
        players = {player_key(state.name(side)) for side in Side}
        alike = self._known[fingerprint(state)]
        for others, number in alike:
            if others & players:
                return Imported(number, new=False)
        number = self._journal.begin(events)
        if self._journal.trouble:
            raise ProgressError(f"{self._journal.path}: it cannot be written. Check that the disk has room.")
        alike.append((players, number))
        return Imported(number, new=True)
