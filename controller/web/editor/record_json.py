"""A whole match as the editor's page lists it, so that moving from turn to turn needs no request."""

from dataclasses import asdict

from controller.feedback import wording
from controller.feedback.conflicts import overrun_text, result_conflict_text
from controller.feedback.language import Language
from controller.match.corrections import before_last_edit
from controller.match.events import Breach, Rewrite, is_rewrite
from controller.match.state import Game, MatchState, count_unsure
from controller.match.transcript import Json, position_json
from controller.record.export import time_of_play
from controller.rules import Match
from controller.web.matches.finder import OpenedMatch
from controller.web.matches.turns_json import entry_json, game_heading_json, notices_json, place_json


def record_json(lang: Language, match: OpenedMatch, only: int | None = None) -> Json:
    """The match for the editor.

    With `only` it has that game alone, so that a long match can be shown before all of it has come.
    """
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
        "mirrored": state.mirrored,
        "live": match.live,
        "damaged": match.damaged,
        "resumable": not (match.live or match.damaged or state.over or state.recording),
        "can_undo": before_last_edit(state) is not None,
        "can_redo": bool(state.undone) and is_rewrite(state.history[-1].event, Rewrite.UNDO, Rewrite.REDO),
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
        "entries": [entry_json(lang, state, game, index) for index in range(len(game.entries))],
        "end": place_json(game) | {"remarks": notices_json([(conflict, "warn")])},
    }
