"""A match in the order that it happened: each turn that stands, and everything else worth a line."""

import heapq
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from controller.feedback import wording
from controller.feedback.conflicts import conflict_text
from controller.feedback.language import Language
from controller.match import events as ev
from controller.match.state import Game, MatchState, count_unsure, fold
from controller.match.turns import Entry, Illegal, Turn
from controller.record.asides import asides
from controller.record.moments import Moment, ReportTone
from controller.rules import notation


@dataclass(frozen=True, slots=True)
class Chapter:
    game: Game
    moments: tuple[Moment, ...]


def tell(events: Sequence[ev.Event], lang: Language) -> tuple[MatchState, list[Chapter]]:
    """The final state, and a chapter for each game in which something was played."""
    state = fold(events)
    games = state.played_games or [state.game]
    ends, by_time = _chapter_ends(games, events), attrgetter("t")
    filed: list[list[Moment]] = [[] for _ in games]
    for aside in sorted(asides(events, state, lang), key=by_time):
        filed[bisect_left(ends, aside.t) if aside.game is None else min(aside.game, len(ends))].append(aside)
    return state, [
        Chapter(game, tuple(heapq.merge(_entries(game, state, lang), others, key=by_time)))
        for game, others in zip(games, filed, strict=True)
    ]


def findings(state: MatchState, lang: Language) -> list[tuple[str, ReportTone, int]]:
    """The counts on top of the log, each with its label. They come from the record as it finally stands."""
    _ = lang.gettext
    entries = [entry for game in state.games for entry in game.entries]
    verdicts = Counter(entry.illegal for entry in entries if isinstance(entry, Turn))
    return [
        (_("Turns"), ReportTone.PLAIN, len(entries)),
        (_("Illegal plays that stood"), ReportTone.ILLEGAL, verdicts[Illegal.OPEN] + verdicts[Illegal.STOOD]),
        (_("Slips put right"), ReportTone.MENDED, verdicts[Illegal.CORRECTED]),
        (_("Other faults"), ReportTone.ILLEGAL, sum(flag.breach is not ev.Breach.MISPLAY for flag in state.flags)),
        (_("Unsure"), ReportTone.UNSURE, count_unsure(state)),
        (_("Rulings"), ReportTone.RULING, len(state.rulings)),
    ]


def _chapter_ends(games: Sequence[Game], events: Sequence[ev.Event]) -> list[float]:
    """The time at which each game but the last gave way to the next, also after games were split or merged."""
    ended = [event.t for event in events if isinstance(event, ev.GameEnded)]
    ends: list[float] = []
    for game, following in pairwise(games):
        last = max([*ends, *(entry.t for entry in game.entries)], default=0.0)
        first = following.entries[0].t if following.entries else math.inf
        ends.append(min((t for t in ended if last <= t < first), default=last))
    return ends


def _entries(game: Game, state: MatchState, lang: Language) -> Iterator[Moment]:
    for index, entry in enumerate(game.entries):
        yield Moment(
            entry.t,
            wording.entry_text(lang, entry, state),
            _tone(entry),
            entry.side,
            index,
            wording.verdict_text(lang, entry) or conflict_text(lang, game, index),
            tuple(filter(None, _notes(entry, lang))),
            entry.attempt if isinstance(entry, Turn) else None,
            entry.pictures,
        )


def _tone(entry: Entry) -> ReportTone:
    illegal = entry.illegal if isinstance(entry, Turn) else None
    if illegal in (Illegal.OPEN, Illegal.STOOD):
        return ReportTone.ILLEGAL
    return ReportTone.UNSURE if entry.unsure else ReportTone.MENDED if illegal else ReportTone.PLAIN


def first_impressions(lang: Language, entry: Entry) -> Iterator[str]:
    """What the referee saw of a turn that the record does not show."""
    _ = lang.gettext
    if isinstance(entry, Turn):
        if entry.illegal is Illegal.CORRECTED and (fault := entry.fault) and fault.moves:
            yield _("First played as {play}.", play=notation(fault.moves))
        if entry.seen_roll and entry.seen_roll != entry.roll:
            yield _("The dice looked like {roll}.", roll=entry.seen_roll)


def _notes(entry: Entry, lang: Language) -> Iterator[str]:
    _ = lang.gettext
    yield from first_impressions(lang, entry)
    yield wording.inference_text(lang, entry)
    if entry.by_hand:
        yield _("Entered or confirmed by a person.")
