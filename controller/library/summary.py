"""The little that lists, searches and comparisons need of a stored match, so that it need not be replayed for them."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from controller.library.journal import Origin, StoredMatch
from controller.library.names import players_of
from controller.match import events as ev
from controller.match.details import UNKNOWN_DATE, MatchDetails
from controller.match.state import Change, Game, MatchState, count_unsure
from controller.match.turns import CubeCall, Entry
from controller.rules import Score, Side, Terms

EDITION = 3
"""Raise this when a summary would come out otherwise. Summaries of other editions are made again from the events."""
MARK = 4
"""The letters that stand for one play or cube action in a `Play`."""
TELLING_ACTIONS = 6
"""Two matches share their first six plays by chance about once in ten million. With fewer, names must agree too."""


class Play(NamedTuple):
    """What was played in a match. Neither names nor colours change it."""

    games: tuple[str, ...]
    """One text for each played game, with a mark for each action up to the first that is not known."""
    length: int
    """The number of marks."""
    opening: str
    """The first marks, if they are enough to tell the match from others. Else empty."""


class Standing(StrEnum):
    OPEN = "open"
    FINISHED = "finished"
    FORFEITED = "forfeited"
    ABANDONED = "abandoned"
    DAMAGED = "damaged"


@dataclass(frozen=True, slots=True)
class Summary:
    number: int
    uid: str
    serial: int
    started: datetime | None
    """When the match was stored, or None if that cannot be read."""
    light: str
    dark: str
    terms: Terms
    score: Score
    winner: Side | None
    standing: Standing
    games: int
    results: int
    """The most games that had ended, now or before a correction."""
    turns: int
    """Turns and cube actions."""
    broken: bool
    """True if it has, or had before a correction, a play that its file does not give."""
    unsure: int
    details: MatchDetails
    origin: Origin
    recording: str
    """The name of the video or match file that it came from."""
    files: tuple[str, ...]
    span: tuple[float, float]
    """The times of its first turn and its last event."""
    edited: bool
    """True if a person has corrected it."""
    plays: tuple[Play, ...]
    """The match's play as it stands, and then as it stood before each correction."""

    def name(self, side: Side) -> str:
        return self.light if side is Side.LIGHT else self.dark

    @property
    def players(self) -> tuple[str, str]:
        """Light's and dark's keys, with "" for an unnamed player."""
        return players_of(self.light, self.dark)

    @property
    def day_of_play(self) -> str:
        """The day of play as YYYY-MM-DD, or "" if it is not known."""
        at_a_table = self.started if self.origin is Origin.TABLE else None
        return self.details.date or (at_a_table.date().isoformat() if at_a_table else "")

    @property
    def day(self) -> date:
        """The day on which the match was played, or if that is not known, stored."""
        try:
            return date.fromisoformat(self.details.date)
        except ValueError:
            return (self.started or UNKNOWN_DATE).date()

    @property
    def extent(self) -> tuple[int, int]:
        """How much of the match it has ever held: actions first, and then results."""
        return max(play.length for play in self.plays), self.results


def summarise(match: StoredMatch) -> Summary:
    state = match.state
    games = state.played_games
    first = next((game.entries[0].t for game in games if game.entries), 0.0)
    corrections = [change for change in state.history if _is_correction(change)]
    states = [state, *(change.before for change in corrections)]
    return Summary(
        match.number,
        match.uid,
        match.serial,
        match.started if match.dated else None,
        state.light,
        state.dark,
        state.match.terms,
        state.match.capped_score,
        state.winner,
        Standing.DAMAGED if match.damaged else _standing(state),
        len(games),
        max(len(each.past) for each in states),
        sum(len(game.entries) for game in games),
        any(not _is_known(entry) for each in states[:2] for game in each.games for entry in game.entries),
        count_unsure(state),
        state.details,
        Origin.of(state),
        state.recording,
        tuple(source.path for source in state.sources),
        (first, max(event.t for event in match.events)),
        bool(corrections),
        tuple(dict.fromkeys(_plays(states))),
    )


def _standing(state: MatchState) -> Standing:
    if state.closed:
        return Standing.FORFEITED if state.winner else Standing.ABANDONED
    return Standing.FINISHED if state.over else Standing.OPEN


def _is_correction(change: Change) -> bool:
    if isinstance(event := change.event, ev.GameEnded):
        old = change.before.past[event.game].outcome if event.game < len(change.before.past) else None
        new = event.outcome  # The referee too ends a game again, when it has become sure of the result.
        return old is not None and not new.unsure and (new.winner, new.points) != (old.winner, old.points)
    return ev.is_rewrite(event, ev.Rewrite.EDIT) or any(entry.by_hand for entry in ev.revised_entries(event))


def _plays(states: list[MatchState]) -> Iterator[Play]:
    """The states share most of their games, and each of those is marked once."""
    games = {id(game): game for state in states for game in state.games}
    marks = {key: "".join(f"{zlib.crc32(act) % 16**MARK:0{MARK}x}" for act in _actions(g)) for key, g in games.items()}
    for state in states:
        marked = tuple(marks[id(game)] for game in state.games if marks[id(game)])
        # After a gap, the opening would run on into the next game.
        whole = sum(1 for _ in takewhile(lambda game: all(map(_is_known, game.entries)), state.games[:TELLING_ACTIONS]))
        opening = "".join(marks[id(game)] for game in state.games[: whole + 1])[: TELLING_ACTIONS * MARK]
        yield Play(marked, sum(map(len, marked)) // MARK, opening if len(opening) == TELLING_ACTIONS * MARK else "")


def _is_known(entry: Entry) -> bool:
    return isinstance(entry, CubeCall) or entry.placed


def _actions(game: Game) -> Iterator[bytes]:
    """Seen from each mover's side. Rolls and turns that moved nothing are left out, as some files leave them out."""
    for entry in takewhile(_is_known, game.entries):
        if isinstance(entry, CubeCall):
            yield entry.action.encode()
        elif entry.after != entry.before:
            yield bytes((*entry.after.of(entry.side), *entry.after.of(entry.side.opponent)))
