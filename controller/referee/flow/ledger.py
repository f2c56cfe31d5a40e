"""Collects the events of one step, and rewrites recent turns when a better account of them wins."""

from dataclasses import replace

from controller.match import events as ev
from controller.match.state import Game, MatchState, apply
from controller.match.turns import Entry, Turn
from controller.referee.inference.beam import gist
from vision.profile import Seating


class Ledger:
    def __init__(self, state: MatchState) -> None:
        self.state = state
        self._new: list[ev.Event] = []
        self._pictures: tuple[float, ...] = ()
        """Of the turn in progress."""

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

    @property
    def seating(self) -> Seating:
        """Of a game that has begun."""
        assert self.state.seating is not None
        return self.state.seating

    def drain(self) -> list[ev.Event]:
        new, self._new = self._new, []
        return new

    def write(self, t: float, index: int, game: Game) -> None:
        """Makes the record of the last game that was begun say what this game says, with the fewest events."""
        told = (*self.state.past, self.state.game)[index]
        if told.outcome and not game.outcome:
            self.add(ev.Rewound(t, index, len(told.entries)))
        if not told.outcome and (told.start != game.start or (game.entries and told.first not in (None, game.first))):
            self._write_entries(t, index, told.entries, ())
            self.add(ev.GameStarted(t, self.seating, game.start, game.first))
            told = self.state.game
        self._write_entries(t, index, told.entries, game.entries)
        if game.outcome and game.outcome != told.outcome:
            self.add(ev.GameEnded(t, index, game.outcome))

    def _write_entries(self, t: float, game: int, old: tuple[Entry, ...], new: tuple[Entry, ...]) -> None:
        later = [index for index in range(len(old), len(new)) if old and gist(new[index]) == gist(old[-1])]
        replaced = later[0] + 1 if later and isinstance(old[-1], Turn) else len(old)
        kept = [self._revised(old, index, entry, t) for index, entry in enumerate(new[:replaced])]
        differing = [
            index for index in range(max(len(old), len(kept))) if old[index : index + 1] != (*kept[index:][:1],)
        ]
        if differing:
            start, stop = differing[0], differing[-1] + 1
            self._pictures = self._pictures or tuple(t for entry in old[len(kept) :] for t in entry.pictures)
            self.add(ev.Revised(t, game, start, min(stop, len(old)), tuple(kept[start:stop])))
        for entry in new[replaced:]:
            if isinstance(entry, Turn):
                entry = replace(entry, pictures=tuple(sorted({*entry.pictures, *self._pictures, t})))
            else:
                entry = replace(entry, pictures=(t,))
            if game < len(self.state.past):
                end = len(self.state.past[game].entries)
                self.add(ev.Revised(t, game, end, end, (entry,)))
            else:
                self.add(ev.Played(t, entry) if isinstance(entry, Turn) else ev.Cubed(t, entry))

    def _revised(self, old: tuple[Entry, ...], index: int, new: Entry, t: float) -> Entry:
        """The entry, with the time and the pictures of the one that it replaces."""
        if index < len(old) and old[index] is new:
            return new
        nearby = old[max(index - 2, 0) : index + 1][::-1]
        if same := next((entry for entry in nearby if gist(entry) == gist(new)), None):
            return replace(new, t=same.t, pictures=same.pictures, inferred=same.inferred)
        pictures = old[index].pictures if index < len(old) and old[index].side is new.side else ()
        return replace(new, pictures=tuple(sorted({*pictures, t})))
