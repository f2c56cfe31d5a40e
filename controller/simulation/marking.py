"""Marks the referee's record against what was really played."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from controller.match.events import Breach, Event, Flagged, Played, revised_entries
from controller.match.state import MatchState
from controller.match.turns import CubeCall, Entry, Illegal, Turn
from controller.rules import Position, Side
from controller.rules.restoring import displaced
from vision.observation import FULL_ROW


@dataclass(frozen=True, slots=True)
class Marks:
    turns: int = 0
    """Plays and cube actions."""
    right: int = 0
    silent_wrong: int = 0
    """Recorded wrongly or not at all, with no word of doubt."""
    false_alarms: int = 0
    """Legal plays that were called illegal with no word of doubt."""
    unsure: int = 0
    illegal: int = 0
    illegal_caught: int = 0
    """Recorded rightly, and rightly as corrected or stood."""
    illegal_flagged: int = 0
    """Called illegal or unsure."""
    stood: int = 0
    """Illegal plays that stood and that a camera can see, which it cannot on a pile."""
    stood_caught: int = 0
    games: int = 0
    games_wrong: int = 0
    """Games with the wrong winner, or none."""
    scores_silently_wrong: int = 0
    """Games whose winner or points are wrong, with no word of doubt."""

    def __add__(self, other: Marks) -> Marks:
        return Marks(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


def mark(truth: MatchState, got: MatchState) -> Marks:
    true, told = _entries(truth), _entries(got)
    marks = _mark_games(truth, got) + Marks(
        len(true), unsure=sum(entry.unsure for entry in told), stood=sum(map(_visibly_stood, true))
    )
    matcher = SequenceMatcher(None, [*map(_identity, true)], [*map(_identity, told)], autojunk=False)
    for change, first, last, start, stop in matcher.get_opcodes():
        if change == "equal":
            marks = sum(map(_mark_pair, true[first:last], told[start:stop]), marks)
            continue
        around = told[start:stop] or told[max(start - 1, 0) : start + 1]
        sure = [entry for entry in told[start:stop] if not entry.unsure]
        illegal = sum(_verdict(entry) is not None for entry in true[first:last])
        marks += Marks(
            silent_wrong=len(sure) if stop > start else (last - first) * (not any(entry.unsure for entry in around)),
            false_alarms=max(sum(_verdict(entry) is not None for entry in sure) - illegal, 0),
            illegal=illegal,
            illegal_flagged=illegal * any(entry.unsure or _verdict(entry) is not None for entry in around),
        )
    return marks


def false_accusations(
    truth: MatchState, acted: Collection[tuple[Breach, Side | None]], events: Iterable[Event]
) -> Iterator[Event]:
    """Each flag for a breach that was not acted, and each sure verdict on a legal play, even if soon withdrawn."""
    attempts = [(entry.side, entry.attempt) for entry in _entries(truth) if isinstance(entry, Turn) and entry.attempt]

    def was_attempted(side: Side | None, position: Position | None) -> bool:
        """A checker of the illegal board may have been misread too."""
        return any(side is guilty and position and displaced(position, attempt) <= 1 for guilty, attempt in attempts)

    for event in events:
        entries = [event.turn] if isinstance(event, Played) else revised_entries(event)
        accused = [entry for entry in entries if isinstance(entry, Turn) and entry.illegal and not entry.unsure]
        if isinstance(event, Flagged):
            true = (
                was_attempted(event.side, event.position)
                if event.breach is Breach.MISPLAY
                else (event.breach, event.side) in acted
            )
            yield from [event] * (not true)
        elif not all(was_attempted(turn.side, turn.attempt) for turn in accused):
            yield event


def _mark_pair(true: Entry, told: Entry) -> Marks:
    illegal, accused = _verdict(true) is not None, _verdict(told) is not None
    return Marks(
        right=1,
        false_alarms=int(accused and not illegal and not told.unsure),
        illegal=int(illegal),
        illegal_caught=int(illegal and _verdict(true) is _verdict(told)),
        illegal_flagged=int(illegal and (accused or told.unsure)),
        stood_caught=int(_visibly_stood(true) and _verdict(told) is Illegal.STOOD),
    )


def _entries(state: MatchState) -> list[Entry]:
    return [entry for game in state.games for entry in game.entries]


def _identity(entry: Entry) -> tuple[object, ...]:
    return (entry.side, entry.action) if isinstance(entry, CubeCall) else (entry.side, entry.roll, entry.after)


def _verdict(entry: Entry) -> Illegal | None:
    if not isinstance(entry, Turn):
        return None
    return Illegal.STOOD if entry.illegal is Illegal.OPEN else entry.illegal


def _visibly_stood(entry: Entry) -> bool:
    if not isinstance(entry, Turn) or entry.illegal is not Illegal.STOOD:
        return False
    counts = zip(entry.before.of(entry.side), entry.after.of(entry.side), strict=True)
    return all(max(pair) <= FULL_ROW for pair in counts if pair[0] != pair[1])


def _mark_games(truth: MatchState, got: MatchState) -> Marks:
    true, told = ([game.outcome for game in state.games if game.entries] for state in (truth, got))
    marks = Marks(games=len(true))
    for real, said in zip_longest(true, told):
        winners_differ = (real and real.winner) is not (said and said.winner)
        wrong = winners_differ or (real and real.points) != (said and said.points)
        silent = wrong and not (said.unsure if said else any(each and each.unsure for each in told))
        marks += Marks(games_wrong=int(winners_differ), scores_silently_wrong=int(silent))
    return marks
