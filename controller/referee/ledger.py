"""Keeps the record saying what the best account says, by writing the events that make up the difference."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from controller.match import events as ev
from controller.match.state import Game, MatchState, apply
from controller.match.turns import CubeCall, Entry, Turn
from vision.profile import Seating


class Ledger:
    def __init__(self, state: MatchState) -> None:
        self.state = state
        self._new: list[ev.Event] = []
        self._written: Sequence[Game] = ()
        self._pictures: tuple[float, ...] = ()
        """The times of the pictures of the turn in progress."""

    def add(self, *events: ev.Event) -> None:
        for event in events:
            self.state = apply(self.state, event)
            self._new.append(event)
            if isinstance(event, ev.Rolled):
                self._pictures = (*self._pictures[:1], event.t)
            elif isinstance(event, ev.Flagged) and event.breach is ev.Breach.MISPLAY:
                self._pictures = (*self._pictures, event.t)
            elif isinstance(event, ev.Played | ev.Voided | ev.GameStarted):
                self._pictures = ()
            elif isinstance(event, ev.Rewritten) and event.why is not ev.Rewrite.REVISION:
                self._written = ()

    def drain(self) -> list[ev.Event]:
        new, self._new = self._new, []
        return new

    def write(self, t: float, games: Sequence[Game], seating: Seating | None) -> None:
        """Makes the record hold these games, of which the last is the present one."""
        for index, game in enumerate(games):
            if index >= len(self._written) or game is not self._written[index]:
                self._write_game(t, index, game, seating)
        self._written = games
        if seating and seating != self.state.seating and games[-1].begun:
            self.add(ev.Seated(t, seating))

    def _write_game(self, t: float, index: int, game: Game, seating: Seating | None) -> None:
        told = (*self.state.past, self.state.game)[index]
        other_start = game.begun and (
            told.start != game.start or not told.begun or (game.first or told.first) is not told.first
        )
        if told.outcome and (other_start or not game.outcome):
            self.add(ev.Rewritten.rewinding(t, index, len(told.entries)))
        if other_start and seating:
            self._write_entries(t, index, told.entries, () if told.last_turn else told.entries)
            cube = game.opening.cube if game.opening.cube.owner else None
            self.add(ev.GameStarted(t, seating, game.start, game.first, cube))
        told = (*self.state.past, self.state.game)[index]
        self._write_entries(t, index, told.entries, game.entries)
        if game.outcome and game.outcome != told.outcome:
            self.add(ev.GameEnded(t, index, game.outcome))

    def _write_entries(self, t: float, game: int, old: tuple[Entry, ...], new: tuple[Entry, ...]) -> None:
        later = [index for index in range(len(old), len(new)) if old and _gist(new[index]) == _gist(old[-1])]
        replaced = later[0] + 1 if later and isinstance(old[-1], Turn) else len(old)
        kept = [_revised(old, index, entry, t) for index, entry in enumerate(new[:replaced])]
        differing = [
            index for index in range(max(len(old), len(kept))) if old[index : index + 1] != (*kept[index:][:1],)
        ]
        if differing:
            start, stop = differing[0], differing[-1] + 1
            stop = stop if len(kept) == len(old) else max(len(old), len(kept))
            self._pictures = self._pictures or tuple(t for entry in old[len(kept) :] for t in entry.pictures)
            self.add(ev.Rewritten.revising(t, game, start, min(stop, len(old)), *kept[start:stop]))
        for entry in new[replaced:]:
            pictures = {*entry.pictures, *self._pictures, t} if isinstance(entry, Turn) else {t}
            entry = replace(entry, pictures=tuple(sorted(pictures)))
            if game < len(self.state.past):
                end = len(self.state.past[game].entries)
                self.add(ev.Rewritten.revising(t, game, end, end, entry))
            else:
                self.add(ev.Played(t, entry) if isinstance(entry, Turn) else ev.Cubed(t, entry))


def _revised(old: tuple[Entry, ...], index: int, new: Entry, t: float) -> Entry:
    """The entry, with the time and the pictures of the one that it replaces."""
    if index < len(old) and old[index] is new:
        return new
    nearby = old[max(index - 2, 0) : index + 1][::-1]
    if same := next((entry for entry in nearby if _gist(entry) == _gist(new)), None):
        return replace(new, t=same.t, pictures=same.pictures, inferred=same.inferred)
    pictures = old[index].pictures if index < len(old) and old[index].side is new.side else ()
    return replace(new, pictures=tuple(sorted({*pictures, t})))


def _gist(entry: Entry) -> Hashable:
    return (entry.side, entry.action) if isinstance(entry, CubeCall) else (entry.side, entry.roll, entry.after)
