"""A whole match as the editor's page lists it, so that moving from turn to turn needs no request."""

from dataclasses import asdict

from controller.feedback import wording
from controller.feedback.conflicts import conflict_text, overrun_text, result_conflict_text
from controller.feedback.language import Language
from controller.formats import Situation, write_xgid
from controller.match.conflicts import next_to_act, up_to
from controller.match.corrections import before_last_edit
from controller.match.events import Breach, Restored
from controller.match.gaps import observed, opens_gap
from controller.match.state import Game, MatchState, count_unsure
from controller.match.turns import Turn
from controller.rules import Match, Side
from controller.web.editor.choices import arrows_json
from controller.web.matches.finder import OpenedMatch
from controller.web.matches.turns_json import Json, entry_json, game_json, is_mirrored, position_json, remarks_json


def record_json(lang: Language, match: OpenedMatch) -> Json:
    state = match.state
    games = state.games if state.over and state.games else (*state.past, state.game)
    opening = games[0].opening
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
        "result": wording.result_text(lang, state) if state.over else None,
        "overrun": overrun_text(lang, state),
        "mirrored": is_mirrored(state),
        "live": match.live,
        "damaged": match.damaged,
        "resumable": not (match.live or match.damaged or state.over or state.recording),
        "can_undo": before_last_edit(state) is not None,
        "can_redo": bool(state.undone) and isinstance(state.history[-1].event, Restored),
        "unsure": count_unsure(state),
        "games": [_game_json(lang, state, game, number) for number, game in enumerate(games)],
        "flags": [
            {"index": index, "t": flag.t, "side": flag.side, "words": wording.breach_text(lang, flag)}
            for index, flag in enumerate(state.flags)
            if flag.breach is not Breach.MISPLAY
        ],
        "rulings": [wording.event_text(lang, ruling, state) for ruling in state.rulings],
    }


def _game_json(lang: Language, state: MatchState, game: Game, number: int) -> Json:
    conflict = result_conflict_text(lang, game)
    return game_json(lang, state, number) | {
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
    common = entry_json(lang, state, entry, index) | _place_json(up_to(game, index))
    common |= {"t": entry.t, "pictures": entry.pictures, "remarks": remarks, "gap": opens_gap(game, index)}
    if not isinstance(entry, Turn):
        return common | {"action": entry.action}
    return common | {
        "after": position_json(entry.after),
        "arrows": arrows_json(entry.before, entry.after, entry.moves if entry.legal else (), entry.side),
        "illegal": entry.illegal,
        "guess": not observed(entry),
    }


def _place_json(so_far: Game) -> Json:
    """How the game stands at one place in it."""
    match, doubled = so_far.match, so_far.doubled
    cube = {"value": match.cube.value * (2 if doubled else 1), "owner": match.cube.owner, "offered": doubled}
    situation = Situation(so_far.position, so_far.on_roll or Side.LIGHT, None, match, doubled)
    return {
        "before": position_json(so_far.position),
        "due": next_to_act(so_far),
        "cube": cube if match.terms.cube and not match.crawford else None,
        "xgid": None if so_far.position.fault or match.winner or not so_far.position_known else write_xgid(situation),
    }
