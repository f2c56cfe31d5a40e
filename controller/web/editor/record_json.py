"""A whole match as the editor's page lists it, so that moving from turn to turn needs no request."""

from dataclasses import asdict, replace

from controller.feedback import wording
from controller.feedback.conflicts import conflict_text, overrun_text, result_conflict_text
from controller.feedback.language import Language
from controller.formats import Situation, write_xgid
from controller.match.conflicts import next_to_act, up_to
from controller.match.corrections import before_last_edit
from controller.match.events import Breach, Restored
from controller.match.gaps import observed, opens_gap
from controller.match.state import Game, MatchState, count_unsure
from controller.match.turns import Entry, Turn
from controller.record.export import time_of_play
from controller.record.story import first_impressions
from controller.rules import Match, Side
from controller.web.editor.choices import arrows_json
from controller.web.matches.finder import OpenedMatch
from controller.web.matches.turns_json import (
    Json,
    entry_json,
    game_heading_json,
    is_mirrored,
    position_json,
    remarks_json,
)
from controller.web.position.advice_json import cube_json


def record_json(lang: Language, match: OpenedMatch, only: int | None = None) -> Json:
    """With `only`, it has that game alone, so that a long match can be shown before all of it has come."""
    state = match.state
    games = state.games if state.over and state.games else (*state.past, state.game)
    opening, played = games[0].opening, time_of_play(state, match.started)
    return {
        "number": match.number,
        "revision": state.revision,
        "names": {"light": state.light, "dark": state.dark},
        "score": state.match.capped_score._asdict(),
        "terms": asdict(opening.terms),
        "terms_words": wording.terms_text(lang, Match(opening.terms)),
        "starting_score": opening.score,
        "post_crawford": Match.starting(opening.terms, opening.score).crawford and not opening.crawford,
        "details": asdict(state.details),
        "day": state.details.date or (f"{played:%Y-%m-%d %H:%M}" if played else ""),
        "result": wording.result_text(lang, state) if state.over else None,
        "closed": state.closed is not None,
        "overrun": overrun_text(lang, state),
        "mirrored": is_mirrored(state),
        "live": match.live,
        "damaged": match.damaged,
        "resumable": not (match.live or match.damaged or state.over or state.recording),
        "can_undo": before_last_edit(state) is not None,
        "can_redo": bool(state.undone) and isinstance(state.history[-1].event, Restored),
        "unsure": count_unsure(state),
        "games": [_game_json(lang, state, game, number) for number, game in enumerate(games) if only in (None, number)],
        "flags": [
            {"index": index, "t": flag.t, "side": flag.side, "words": wording.breach_text(lang, flag)}
            for index, flag in enumerate(state.flags)
            if flag.breach is not Breach.MISPLAY and only is None
        ],
        "rulings": [wording.event_text(lang, ruling, state) for ruling in state.rulings],
    }


def first_to_show(state: MatchState, asked: int) -> int:
    """The game that was asked for. If there is none such, the first with something to check, or else the first."""
    if 0 <= asked < len(state.games):
        return asked
    unsure = (any(each and each.unsure for each in (*game.entries, game.outcome)) for game in state.games)
    return next((number for number, is_unsure in enumerate(unsure) if is_unsure), 0)


def _game_json(lang: Language, state: MatchState, game: Game, number: int) -> Json:
    conflict = result_conflict_text(lang, game)
    return game_heading_json(lang, state, number) | {
        "start": position_json(game.start),
        "cube": asdict(game.opening.cube),
        "crawford": game.opening.crawford,
        "entries": [_entry_json(lang, state, game, index) for index in range(len(game.entries))],
        "end": _place_json(game) | {"remarks": [{"text": conflict, "tone": "warn"}] if conflict else []},
    }


def _entry_json(lang: Language, state: MatchState, game: Game, index: int) -> Json:
    entry = game.entries[index]
    remarks = remarks_json(lang, entry)
    if (entry.unsure or entry.by_hand) and (conflict := conflict_text(lang, game, index)):
        remarks.append({"text": conflict, "tone": "warn"})
    remarks += [{"text": text, "tone": "info"} for text in first_impressions(lang, entry)]
    common = entry_json(lang, state, entry, index) | _place_json(up_to(game, index), entry)
    common |= {"t": entry.t, "pictures": entry.pictures, "remarks": remarks, "gap": opens_gap(game, index)}
    if not isinstance(entry, Turn):
        return common | {"action": entry.action}
    return common | {
        "after": position_json(entry.after),
        "arrows": arrows_json(entry.before, entry.after, entry.moves if entry.legal else (), entry.side),
        "illegal": entry.illegal,
        "guess": not observed(entry),
    }


def _place_json(so_far: Game, entry: Entry | None = None) -> Json:
    """How the game stands at one place in it. The XGID has the roll of the entry that comes next."""
    match, doubled = so_far.match, so_far.doubled
    situation = Situation(so_far.position, so_far.on_roll or Side.LIGHT, None, match, doubled)
    if isinstance(entry, Turn) and not doubled:
        situation = replace(situation, turn=entry.side, roll=entry.roll)
    return {
        "before": position_json(so_far.position),
        "due": next_to_act(so_far),
        "cube": cube_json(situation),
        "xgid": None if so_far.position.fault or match.winner or not so_far.position_known else write_xgid(situation),
    }
