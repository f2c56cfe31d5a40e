"""The log's lines that are not turns: faults, rulings, void throws, and what was taken back or corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from controller.feedback import wording
from controller.feedback.language import Language
from controller.match import events as ev
from controller.match.state import MatchState, apply, fold
from controller.match.table_events import HintAsked, TableEvent
from controller.match.turns import Entry, Turn
from controller.record.moments import Moment, ReportTone
from controller.rules import Side


def asides(events: Sequence[ev.Event], final: MatchState, lang: Language) -> Iterator[Moment]:
    """A correction has the time of what it corrects. One that was undone is left out, as is a withdrawn flag."""
    state, in_force = fold(events[:1]), set(final.revisions_in_force())
    for event in events[1:]:
        before, state = state, apply(state, event)
        if not ev.is_rewrite(event, ev.Rewrite.EDIT):
            yield from _asides(event, before, final, lang)
        elif state.revision in in_force:
            yield from _edits(before, state, final, lang)


def _asides(event: ev.Event, state: MatchState, final: MatchState, lang: Language) -> Iterator[Moment]:
    """`state` is the one before the event. The names come from the final one."""
    _ = lang.gettext
    text = wording.event_text(lang, event, final)
    games = (*state.past, state.game)
    match event:
        case ev.Flagged() if event in (*final.flags, *final.dismissed):
            yield _flag(event, text, final, lang)
        case ev.Ruled():
            yield Moment(event.t, text, ReportTone.RULING, event.side)
        case ev.Voided():
            yield Moment(event.t, f"{event.roll}: {text}", pictures=(event.t,))
        case ev.Rewritten(why=ev.Rewrite.REWIND, games=[edit]):
            entries = [entry for game in games[edit.source :] for entry in game.entries]
            yield _withdrawn(event.t, text, entries[edit.head :], final, lang)
        case ev.Rewritten(why=ev.Rewrite.REVISION, games=[edit]) if any(entry.by_hand for entry in edit.entries):
            yield from _corrected(games[edit.source].entries[edit.head : edit.rest], edit.entries, final, lang)
        case ev.GameEnded() if event.game < len(state.past):
            yield from _edits(state, apply(state, event), final, lang)
        case HintAsked(side=Side() as side):
            yield Moment(event.t, _("{name} asked for a hint.", name=final.name(side)))
        case ev.MatchClosed() if event != final.closed:
            pass
        case ev.Rewritten(revision=int()) if not _leads_to_an_edit(state, event):
            yield Moment(event.t, text)
        case ev.ScoreSet() | ev.MatchClosed() | TableEvent() if text:
            yield Moment(event.t, text)


def _leads_to_an_edit(state: MatchState, event: ev.Event) -> bool:
    """True if an undo or a redo concerns a correction, and not a play."""
    while isinstance(event, ev.Rewritten) and event.revision is not None:
        event = state.history[event.revision].event
    return ev.is_rewrite(event, ev.Rewrite.EDIT)


def _flag(flag: ev.Flagged, text: str, final: MatchState, lang: Language) -> Moment:
    """Checkers may be tried anywhere until the turn ends, so a misplay is no fault. The turn has the verdict."""
    _ = lang.gettext
    dismissed = flag in final.dismissed
    tone = ReportTone.PLAIN if dismissed or flag.breach is ev.Breach.MISPLAY else ReportTone.ILLEGAL
    notes = (_("A person dismissed this as a false alarm."),) if dismissed else ()
    return Moment(flag.t, text, tone, flag.side, notes=notes, wrong=flag.position, pictures=(flag.t,))


def _edits(before: MatchState, after: MatchState, final: MatchState, lang: Language) -> Iterator[Moment]:
    _ = lang.gettext
    if len(before.past) != len(after.past):
        old, new = ([entry for game in state.games for entry in game.entries] for state in (before, after))
        yield from _corrected(old, new, final, lang)
        return
    same_games = len(after.past) == len(final.past)
    for index, (was, now) in enumerate(zip(before.games, after.games, strict=False)):
        game = index if same_games else None
        yield from (replace(moment, game=game) for moment in _corrected(was.entries, now.entries, final, lang))
        old_result, result = was.outcome, now.outcome
        if old_result and result and (old_result.winner, old_result.points) != (result.winner, result.points):
            text = _("The result of game {number} is corrected.", number=index + 1)
            t = now.entries[-1].t if now.entries else 0.0
            yield Moment(t, text, notes=(wording.outcome_text(lang, result, final),), game=game)


def _corrected(old: Sequence[Entry], new: Sequence[Entry], final: MatchState, lang: Language) -> Iterator[Moment]:
    """The entries that a person removed or changed. Those only confirmed or judged again need no line."""
    _ = lang.gettext
    kept = {_gist(version) for entry in new for version in _versions(entry)}
    if gone := [entry for entry in old if kept.isdisjoint(map(_gist, _versions(entry)))]:
        yield _withdrawn(gone[0].t, _("A person corrected the record. It had said:"), gone, final, lang)


def _versions(entry: Entry) -> tuple[Entry, ...]:
    return (entry, entry.original) if isinstance(entry, Turn) and entry.original else (entry,)


def _gist(entry: Entry) -> tuple[object, ...]:
    if not isinstance(entry, Turn):
        return entry.t, entry.side, entry.action
    return entry.t, entry.side, entry.roll, entry.after if entry.written is None else entry.written


def _withdrawn(t: float, text: str, entries: Sequence[Entry], final: MatchState, lang: Language) -> Moment:
    """Turns that were taken off the record stay in the report, so that an undo cannot hide an illegal play."""
    illegal = [entry for entry in entries if isinstance(entry, Turn) and entry.illegal]
    notes = tuple(wording.judged_entry_text(lang, entry, final) for entry in entries)
    pictures = tuple(t for entry in illegal for t in entry.pictures)
    return Moment(t, text, ReportTone.MENDED if illegal else ReportTone.PLAIN, notes=notes, pictures=pictures)
