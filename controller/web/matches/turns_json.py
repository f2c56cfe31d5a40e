"""A match's record as the pages list it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from controller.feedback import wording
from controller.feedback.conflicts import conflict_text
from controller.feedback.language import Language
from controller.formats import Situation, write_xgid
from controller.match.conflicts import next_to_act, up_to
from controller.match.gaps import observed, opens_gap
from controller.match.state import Game, MatchState
from controller.match.transcript import Json, position_json, roll_json
from controller.match.turns import CubeCall, Doubt, Entry, Illegal, Turn
from controller.record.story import first_impressions
from controller.rules import Move, Position, Side, shifts
from controller.web.position.advice_json import cube_in

MOST_ARROWS = 6
"""With more checkers to move than this, a plain board says more than its arrows."""


def game_json(lang: Language, state: MatchState, number: int) -> Json:
    """The game with this number, from 0. The one after the last is the present game before it has begun."""
    entries = enumerate((*state.past, state.game)[number].entries)
    return game_heading_json(lang, state, number) | {
        "entries": [_line_json(lang, state, each, at) for at, each in entries]
    }


def game_heading_json(lang: Language, state: MatchState, number: int) -> Json:
    _ = lang.gettext
    game = (*state.past, state.game)[number]
    return {
        "number": number,
        "title": _("Game {number}", number=number + 1),
        "score": game.opening.score,
        "outcome": _outcome_json(lang, state, game),
    }


def entry_json(lang: Language, state: MatchState, game: Game, index: int) -> Json:
    """One entry in full, with its boards and all that is to be said about it."""
    entry = game.entries[index]
    remarks = [
        (wording.verdict_text(lang, entry), "bad" if isinstance(entry, Turn) and entry.illegal else "warn"),
        (wording.inference_text(lang, entry), "info"),
        (conflict_text(lang, game, index) if entry.unsure or entry.by_hand else "", "warn"),
        *((text, "info") for text in first_impressions(lang, entry)),
    ]
    common = _line_json(lang, state, entry, index) | place_json(up_to(game, index), entry)
    common |= {
        "t": entry.t,
        "pictures": entry.pictures,
        "remarks": notices_json(remarks),
        "gap": opens_gap(game, index),
    }
    if not isinstance(entry, Turn):
        return common | {"action": entry.action}
    return common | {
        "after": position_json(entry.after),
        "attempt": entry.attempt and position_json(entry.attempt),
        "arrows": arrows_json(entry.before, entry.after, entry.moves if entry.legal else (), entry.side),
        "illegal": entry.illegal,
        "guess": not observed(entry),
    }


def place_json(so_far: Game, entry: Entry | None = None) -> Json:
    """How a game stands before an entry, or at its end. The XGID has the entry's roll."""
    match, doubled = so_far.match, so_far.doubled
    situation = Situation(so_far.position, so_far.on_roll or Side.LIGHT, None, match, doubled)
    if isinstance(entry, Turn) and not doubled:
        situation = replace(situation, turn=entry.side, roll=entry.roll)
    return {
        "before": position_json(so_far.position),
        "due": next_to_act(so_far),
        "cube": cube_in(situation),
        "xgid": None if so_far.position.fault or match.winner or not so_far.position_known else write_xgid(situation),
    }


def arrows_json(before: Position, after: Position, moves: tuple[Move, ...], side: Side) -> list[Json] | None:
    """Arrows for the moves, or without any for the fewest shifts. None if there are too many to take in."""
    arrows = [(side, move.start, move.end) for move in moves] or list(shifts(before, after))
    if len(arrows) > MOST_ARROWS:
        return None
    return [{"side": side, "start": start, "end": end, "kind": "hint"} for side, start, end in arrows]


def notices_json(notices: Iterable[tuple[str, str]]) -> list[Json]:
    """Each text that is not empty, with its tone."""
    return [{"text": text, "tone": tone} for text, tone in notices if text]


def _line_json(lang: Language, state: MatchState, entry: Entry, index: int) -> Json:
    """The part of `entry_json` that a list shows. A live table streams no more than this."""
    if isinstance(entry, CubeCall):
        roll, words = None, wording.entry_text(lang, entry, state)
    else:
        roll, words = entry.roll, wording.moves_text(lang, entry)
    return {
        "index": index,
        "side": entry.side,
        "roll": roll_json(roll),
        "words": words,
        "unsure": entry.unsure,
        "verdicts": notices_json(_verdicts(lang, entry)),
    }


def _verdicts(lang: Language, entry: Entry) -> Iterator[tuple[str, str]]:
    _ = lang.gettext
    if isinstance(entry, Turn) and entry.illegal:
        yield {
            Illegal.OPEN: (_("illegal"), "bad"),
            Illegal.STOOD: (_("illegal, stood"), "bad"),
            Illegal.CORRECTED: (_("corrected"), "good"),
        }[entry.illegal]
    if entry.unsure:
        yield _("does not fit") if Doubt.MISFIT in entry.doubts else _("unsure"), "warn"
    if entry.by_hand:
        yield _("by hand"), "info"
    elif entry.inferred:
        yield _("inferred"), ""


def _outcome_json(lang: Language, state: MatchState, game: Game) -> Json | None:
    _ = lang.gettext
    if not (outcome := game.outcome):
        return None
    return {
        "words": wording.outcome_text(lang, outcome, state),
        "winner": outcome.winner,
        "win": max(outcome.points // game.match.cube.value, 1),
        "unsure": outcome.unsure,
        "verdicts": [{"text": _("unsure"), "tone": "warn"}] if outcome.unsure else [],
    }
