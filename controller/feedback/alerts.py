"""What a director should look at."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from controller.feedback import wording
from controller.feedback.language import Language
from controller.feedback.view import View
from controller.match.events import Breach, Flagged, Rewrite, is_rewrite
from controller.match.rulings import rulings_in_force
from controller.match.state import Game, MatchState
from controller.match.table_events import ALL_ALERTS, AlertSeen, DirectorCalled, FlagFell, Summons, TimeOfDay
from controller.match.turns import CubeCall, Entry, Illegal, Outcome, Turn
from controller.rules import Side


class Concern(StrEnum):
    ILLEGAL = "illegal"
    UNSURE = "unsure"
    BREACH = "breach"
    CALL = "call"
    FLAG = "flag"


@dataclass(frozen=True, slots=True)
class Alert:
    key: str
    """Stays the same while the record is revised, so that an alert which was closed stays closed."""
    t: float
    concern: Concern
    subject: Entry | Outcome | Flagged | DirectorCalled | FlagFell
    side: Side | None
    pictures: tuple[float, ...] = ()
    game: int | None = None
    index: int | None = None
    """The index in game `game` of the entry that the alert concerns."""
    taken_back: bool = False
    """True if the alert's entry has left the record. Then `game` and `index` are None."""
    new: bool = True
    """True if the director has neither ruled on the alert nor marked it as seen."""
    unix: float | None = None
    """The alert's time of day, by the table's clock. None if the match has no note of that."""


def alerts_for(view: View) -> tuple[Alert, ...]:
    """The alerts that a view's audience may know of, oldest first."""
    return alerts_of(view.state, view.calls)


def alerts_of(state: MatchState, calls: Sequence[Summons]) -> tuple[Alert, ...]:
    """`calls` are as in `View`."""
    seen = {call.alert: call.t for call in calls if isinstance(call, AlertSeen)}
    for ruled in rulings_in_force(state):
        seen |= {key: max(ruled.t, seen.get(key, 0.0)) for key in ruled.alerts}
    all_seen = seen.get(ALL_ALERTS, -1.0)
    times = [call for call in reversed(calls) if isinstance(call, TimeOfDay)]

    def timed(alert: Alert) -> Alert:
        return replace(alert, unix=next((time.unix + alert.t - time.t for time in times if time.t <= alert.t), None))

    def is_new(alert: Alert) -> bool:
        settled = isinstance(alert.subject, Turn) and alert.subject.illegal is Illegal.CORRECTED
        return alert.t > all_seen and not (alert.key in seen and (settled or alert.t <= seen[alert.key]))

    standing = [alert for number, game in enumerate(state.games) for alert in _of_game(number, game)]
    kept = {alert.key for alert in standing}
    gone = {alert.key: alert for alert in _taken_back(state) if alert.key not in kept}
    alerts = [replace(alert, new=is_new(alert)) for alert in (*standing, *_of_table(state, calls))]
    return tuple(sorted(map(timed, [*gone.values(), *alerts]), key=lambda alert: alert.t))


def alert_text(lang: Language, alert: Alert, state: MatchState) -> str:
    """The state only supplies the names."""
    subject = alert.subject
    if isinstance(subject, Turn | CubeCall):
        text = wording.judged_entry_text(lang, subject, state)
        return f"{text} {lang.gettext('Taken back.')}" if alert.taken_back else text
    if isinstance(subject, Outcome):
        return wording.outcome_text(lang, subject, state)
    text = wording.event_text(lang, subject, state)
    return f"{state.name(alert.side)} - {text}" if isinstance(subject, Flagged) and alert.side else text


def _of_game(number: int, game: Game, first: int = 0) -> Iterator[Alert]:
    for index, entry in enumerate(game.entries[first:], first):
        illegal = isinstance(entry, Turn) and entry.illegal
        if illegal or entry.unsure:
            concern = Concern.ILLEGAL if illegal else Concern.UNSURE
            what = _positions(entry) if isinstance(entry, Turn) else (entry.action, entry.t)
            key = _key(concern, number, entry.side, what)
            yield Alert(key, entry.t, concern, entry, entry.side, entry.pictures, number, index)
    if game.outcome and game.outcome.unsure:
        t = game.entries[-1].t if game.entries else 0.0
        yield Alert(_key(Concern.UNSURE, number), t, Concern.UNSURE, game.outcome, None, game=number)


def _taken_back(state: MatchState) -> Iterator[Alert]:
    for revision in sorted(state.revisions_in_force()):
        change = state.history[revision - 1]
        if is_rewrite(back := change.event, Rewrite.REWIND):
            for number, game in enumerate(change.before.games[back.start :], back.start):
                for alert in _of_game(number, game, back.games[0].head if number == back.start else 0):
                    if alert.index is not None:
                        yield replace(alert, game=None, index=None, taken_back=True, new=False)


def _of_table(state: MatchState, calls: Sequence[Summons]) -> Iterator[Alert]:
    for flag in state.flags:
        # Checkers may be tried anywhere until the turn ends, and then the play has an alert of its own.
        if flag.breach is not Breach.MISPLAY:
            yield Alert(_key(Concern.BREACH, flag.breach, flag.t), flag.t, Concern.BREACH, flag, flag.side, (flag.t,))
    for number, call in enumerate(call for call in calls if isinstance(call, DirectorCalled | FlagFell)):
        concern, side = (Concern.FLAG, call.side) if isinstance(call, FlagFell) else (Concern.CALL, None)
        yield Alert(_key(concern, number), call.t, concern, call, side)


def _positions(turn: Turn) -> tuple[tuple[int, ...], ...]:
    return tuple(position.of(side) for position in (turn.before, turn.attempt) if position for side in Side)


def _key(concern: Concern, *marks: object) -> str:
    """Keys are stored in the journal, so they are made from plain values alone."""
    return f"{concern}-{zlib.crc32(json.dumps(marks).encode()):08x}"
