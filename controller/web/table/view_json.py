"""A view of the table as JSON for its page. The view alone decides what an audience may know."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from controller.feedback import wording
from controller.feedback.alerts import Alert, alert_text, alerts_for
from controller.feedback.captions import Caption, Tone, banner_for, caption_for
from controller.feedback.first_game import first_game_step
from controller.feedback.language import Language
from controller.feedback.names import named_in
from controller.feedback.speech import spoken_sentences
from controller.feedback.view import Role, View
from controller.match.corrections import count_corrections
from controller.match.rulings import last_play
from controller.match.state import MatchState
from controller.match.transcript import Json, as_situation, position_json, roll_json
from controller.referee.progress import Phase
from controller.rules import Side
from controller.table.snapshot import Snapshot
from controller.web.matches.turns_json import MOST_ARROWS, game_json
from controller.web.position.advice_json import advice_json, cube_json, diagram_json
from controller.web.table.offers import offers_json

TONES = {Tone.PLAIN: "", Tone.GOOD: "good", Tone.ADVICE: "info", Tone.WARNING: "warn", Tone.ERROR: "bad"}
"""The style sheet's class for each."""
MOST_PLAYS = 60
"""Small doubles can have many hundreds of legal plays, and nobody reads them."""


@dataclass(frozen=True, slots=True)
class Rendering:
    """One part of the page for one audience. Equal renderings are done once, however many are watching."""

    part: Callable[[View], object]
    role: Role
    language: Language

    def __call__(self, snapshot: Snapshot) -> object:
        return self.part(in_language(snapshot.view(self.role), self.language))


def in_language(view: View, language: Language) -> View:
    """A visitor may read another language than the table speaks."""
    return replace(view, language=language, state=named_in(language, view.state, [view.language]))


def table_json(view: View) -> Json:
    state, progress, match = view.state, view.progress, view.state.match
    far_off = len(progress.put_back) > MOST_ARROWS
    shown = (progress.position if far_off else progress.board) or state.position
    if state.over and state.games:
        shown = state.games[-1].position
    offered = progress.phase is Phase.DOUBLED
    turn = state.on_roll if offered else progress.side
    cube = cube_json(match.cube, offered=offered)
    banner = banner_for(view)
    return {
        "names": {side: state.name(side) for side in Side},
        "score": match.capped_score._asdict(),
        "starting_score": view.starting_score._asdict(),
        "terms": asdict(match.terms),
        "usual_terms": asdict(view.usual_terms),
        "in_view": _in_view_json(view),
        "terms_words": wording.terms_text(view.language, match),
        "phase": progress.phase,
        "side": progress.side,
        "board": position_json(shown)
        | {
            "turn": turn,
            "dice": roll_json(progress.roll),
            "cube": cube if match.terms.cube and not match.crawford else None,
            "mirrored": state.mirrored,
            "arrows": [] if far_off else _arrows(view),
        },
        "caption": _caption_json(caption_for(view)),
        "banner": _caption_json(banner) if banner else None,
        "finished": bool(progress.stage and progress.stage.complete),
        "misplaced": len(progress.put_back),
        "suggested": view.coaching.suggestion is not None,
        "hint": _hint_json(view),
        "silent": view.silent,
        "starter": view.coaching.starter,
        "live": view.live,
        "paused": view.paused,
        "clock": asdict(view.clock) if view.clock else None,
        "clock_held": view.clock_held,
        "pips": dict(zip(Side, view.pips, strict=True)) if view.pips else None,
        "plays": view.plays[:MOST_PLAYS],
        "play_count": len(view.plays),
        "aids": asdict(view.aids),
        "muted": view.muted,
        "computer": view.coaching.computer,
        "blunder": view.coaching.blunder is not None,
        "can_double": progress.phase is Phase.ROLL and turn is not None and match.double_fault(turn) is None,
        "can_beaver": offered and match.beaver_fault() is None,
        "speech": spoken_sentences(view),
        "guide": step._asdict() if (step := first_game_step(view)) else None,
        **offers_json(view),
    }


def turns_json(view: View) -> Json:
    """The present game, or the last one until the next has a turn. Earlier games are fetched, not streamed."""
    state = view.state
    number = len(state.past) - bool(state.past and not state.game.entries)
    return game_json(view.language, state, number)


def alerts_json(view: View) -> Json:
    """The alerts, and what a ruling needs to name the turn and the revision that the director had in view."""
    lang, state = view.language, view.state
    last = last_play(state)
    return {
        "alerts": [_alert_json(lang, alert, state) for alert in alerts_for(view)],
        "rulings": [wording.event_text(lang, ruling, state) for ruling in state.rulings],
        "in_view": _in_view_json(view),
        "corrections": count_corrections(state.history),
        "last": last and {"game": last[0], "index": last[1], "title": wording.entry_text(lang, last[2], state)},
    }


def _in_view_json(view: View) -> Json | None:
    """What a page sends back with each order."""
    return {"sitting": view.sitting, "revision": view.state.revision} if view.sitting else None


def _alert_json(lang: Language, alert: Alert, state: MatchState) -> Json:
    shown = ("key", "t", "unix", "concern", "side", "new", "pictures", "game", "index")
    return {name: getattr(alert, name) for name in shown} | {"text": alert_text(lang, alert, state)}


def _hint_json(view: View) -> Json | None:
    if (advice := view.coaching.advice) is None:
        return None
    before = diagram_json(
        replace(as_situation(view.state), roll=view.progress.roll, turn=view.progress.side or Side.LIGHT)
    )
    return advice_json(view.language, advice) | {"before": before | {"mirrored": view.state.mirrored}}


def _caption_json(caption: Caption) -> Json:
    return asdict(caption) | {"tone": TONES[caption.tone]}


def _arrows(view: View) -> list[Json]:
    """What the LEDs would point at, for a table that has none."""
    progress, suggestion = view.progress, view.coaching.suggestion
    if progress.put_back:
        return [shift._asdict() | {"kind": "back"} for shift in progress.put_back]
    if suggestion:
        made = progress.stage.moves if progress.stage else ()
        left = Counter(move[:2] for move in suggestion.moves) - Counter(move[:2] for move in made)
        return [{"side": suggestion.side, "start": start, "end": end, "kind": "hint"} for start, end in left.elements()]
    return []
