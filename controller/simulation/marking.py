"""Marks the referee's record against what was really played."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from operator import le

from controller.match.events import Breach
from controller.match.state import MatchState
from controller.match.turns import CubeCall, Entry, Illegal, Turn
from controller.referee.inference.board import FULL_ROW
from controller.rules import CHECKERS, partial_plays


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
    illegal_excused: int = 0
    """Passed without a word, but put right in time and never more than work in progress to look at."""
    illegal_piled: int = 0
    """Passed without a word and put right in time, with the wrong checker on top of a pile."""
    unsure_piled: int = 0
    """Of the unsure turns, those with a pile of seven or more, which cannot be counted."""
    games_wrong: int = 0
    """With the wrong winner, or none."""
    scores_silently_wrong: int = 0
    """Games whose winner or points are wrong, with no word of doubt."""
    false_flags: int = 0
    """Flags raised in a match that was acted with no breach but illegal plays, other than for those."""

    def __add__(self, other: Marks) -> Marks:
        return Marks(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


def mark(truth: MatchState, got: MatchState) -> Marks:
    true, told = _entries(truth), _entries(got)
    unsure = [entry for entry in told if entry.unsure]
    marks = _mark_games(truth, got) + Marks(
        len(true),
        unsure=len(unsure),
        unsure_piled=sum(isinstance(entry, Turn) and _is_piled(entry) for entry in unsure),
        false_flags=_false_flags(true, got),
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


def _mark_pair(true: Entry, told: Entry) -> Marks:
    illegal, accused = _verdict(true) is not None, _verdict(told) is not None
    passed = illegal and not (accused or told.unsure)
    return Marks(
        right=1,
        false_alarms=int(accused and not illegal and not told.unsure),
        illegal=int(illegal),
        illegal_caught=int(illegal and _verdict(true) is _verdict(told)),
        illegal_flagged=int(illegal and (accused or told.unsure)),
        illegal_excused=int(passed and _looks_unfinished(true, CHECKERS)),
        illegal_piled=int(passed and _looks_unfinished(true, FULL_ROW) and not _looks_unfinished(true, CHECKERS)),
    )


def _entries(state: MatchState) -> list[Entry]:
    return [entry for game in state.games for entry in game.entries]


def _identity(entry: Entry) -> tuple[object, ...]:
    return (entry.side, entry.action) if isinstance(entry, CubeCall) else (entry.side, entry.roll, entry.after)


def _verdict(entry: Entry) -> Illegal | None:
    if not isinstance(entry, Turn):
        return None
    return Illegal.STOOD if entry.illegal is Illegal.OPEN else entry.illegal


def _looks_unfinished(entry: Entry, visible: int) -> bool:
    """Whether a corrected play looked like part of a legal one, if only so many checkers show on a point."""
    if not isinstance(entry, Turn) or entry.illegal is not Illegal.CORRECTED or not (entry.attempt and entry.roll):
        return False
    wrong = [min(count, visible) for count in entry.attempt.of(entry.side)]
    return any(
        all(map(le, wrong, stage.of(entry.side))) for stage in partial_plays(entry.before, entry.side, entry.roll)
    )


def _is_piled(turn: Turn) -> bool:
    return max(*turn.before.light, *turn.before.dark, *turn.after.light, *turn.after.dark) > FULL_ROW + 1


def _false_flags(true: list[Entry], got: MatchState) -> int:
    guilty = {entry.side for entry in true if _verdict(entry)}
    return sum(flag.breach is not Breach.MISPLAY or flag.side not in guilty for flag in got.flags)


def _mark_games(truth: MatchState, got: MatchState) -> Marks:
    true, told = ([game.outcome for game in state.games if game.entries] for state in (truth, got))
    marks = Marks()
    for real, said in zip_longest(true, told):
        winners_differ = (real and real.winner) is not (said and said.winner)
        wrong = winners_differ or (real and real.points) != (said and said.points)
        silent = wrong and not (said.unsure if said else any(each and each.unsure for each in told))
        marks += Marks(games_wrong=int(winners_differ), scores_silently_wrong=int(silent))
    return marks
