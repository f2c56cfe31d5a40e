"""A match's record as the pages list it."""

from collections.abc import Callable, Iterator

from controller.feedback import wording
from controller.feedback.language import Language
from controller.match.state import Game, MatchState
from controller.match.turns import CubeCall, Doubt, Entry, Illegal, Turn
from controller.rules import Position, Roll

Json = dict[str, object]


def position_json(position: Position) -> Json:
    return {"light": position.light, "dark": position.dark}


def roll_json(roll: Roll | None) -> tuple[int, int] | None:
    return (roll.high, roll.low) if roll else None


def is_mirrored(state: MatchState) -> bool:
    """Whether the homes are on light's left. The page always seats light at the bottom."""
    return bool(state.seating and state.seating.home_on_left != state.seating.light_on_top)


def game_json(lang: Language, state: MatchState, number: int) -> Json:
    """The game with this number, from 0. The one after the last is the present game before it has begun."""
    entries = enumerate((*state.past, state.game)[number].entries)
    return game_heading_json(lang, state, number) | {
        "entries": [entry_json(lang, state, each, at) for at, each in entries]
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


def entry_detail(
    lang: Language, state: MatchState, number: int, index: int, url: Callable[[float], str | None]
) -> Json:
    """One entry in full. `url` gives the address of the picture taken at a time, if it was kept."""
    _ = lang.gettext
    entry = state.games[number].entries[index]
    detail = entry_json(lang, state, entry, index) | {
        "game": number,
        "title": _(
            "Game {number}, turn {turn}: {name}", number=number + 1, turn=index + 1, name=state.name(entry.side)
        ),
        "last": entry is state.game.last_turn,
        "mirrored": is_mirrored(state),
        "remarks": remarks_json(lang, entry),
        "revision": state.revision,
        "pictures": pictures_json(lang, entry.pictures, url),
    }
    if isinstance(entry, Turn):
        detail |= {"before": position_json(entry.before), "after": position_json(entry.after)}
        detail["attempt"] = position_json(entry.attempt) if entry.attempt else None
    return detail


def remarks_json(lang: Language, entry: Entry) -> list[Json]:
    remarks = [
        (wording.verdict_text(lang, entry), "bad" if isinstance(entry, Turn) and entry.illegal else "warn"),
        (wording.inference_text(lang, entry), "info"),
    ]
    return [{"text": text, "tone": tone} for text, tone in remarks if text]


def pictures_json(lang: Language, times: tuple[float, ...], url: Callable[[float], str | None]) -> list[Json]:
    _ = lang.gettext
    kept = [(t, address) for t in times if (address := url(t))]
    return [
        {
            "url": address,
            "caption": _("{seconds} s later", seconds=f"{t - kept[0][0]:.1f}") if order else _("The first picture"),
        }
        for order, (t, address) in enumerate(kept)
    ]


def entry_json(lang: Language, state: MatchState, entry: Entry, index: int) -> Json:
    if isinstance(entry, CubeCall):
        roll, words = None, wording.entry_text(lang, entry, state)
    else:
        roll, words = entry.roll, wording.moves_text(lang, entry)
    verdicts = [{"text": text, "tone": tone} for text, tone in _verdicts(lang, entry)]
    return {
        "index": index,
        "side": entry.side,
        "roll": roll_json(roll),
        "words": words,
        "unsure": entry.unsure,
        "verdicts": verdicts,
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
