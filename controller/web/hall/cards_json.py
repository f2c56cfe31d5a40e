"""The hall as JSON for its page. The public gets a table's public view, and nothing that comes from its events."""

from functools import lru_cache

from controller.feedback import wording
from controller.feedback.alerts import Alert, Concern, alert_text
from controller.feedback.language import N_, Language
from controller.feedback.view import Trouble
from controller.hall.floor import TableCard
from controller.hall.messages import TableView, in_play
from controller.hall.records import Unseen
from controller.hall.results import MatchResult
from controller.match.events import MatchStarted
from controller.match.state import MatchState, fold
from controller.match.transcript import Json
from controller.rules import Side
from controller.web.position.advice_json import cube_json

MOST_ALERTS = 20
"""A card shows so many of a match's latest alerts, besides all that are new. The table's own page has them all."""
_TONES = {Concern.UNSURE: "warn", Concern.CALL: "info"}
_TROUBLES = {
    Trouble.CAMERA_DEAD: N_("no camera"),
    Trouble.CAMERA_FROZEN: N_("no camera"),
    Trouble.CAMERA_STARTING: N_("no camera"),
    Trouble.NO_BOARD: N_("board not found"),
    Trouble.DISK_FULL: N_("disk full"),
}


def public_card(card: TableCard, lang: Language) -> Json:
    return _view_json(card, card.status.public, lang)


def director_card(card: TableCard, lang: Language) -> Json:
    _ = lang.gettext
    status, state = card.status, card.so_far.state
    alerts = card.so_far.alerts
    shown = [alert for at, alert in enumerate(alerts) if alert.new or at >= len(alerts) - MOST_ALERTS]
    earlier = [_earlier_json(lang, alert, unseen) for unseen in card.earlier for alert in unseen.alerts]
    warnings = [_(_TROUBLES[trouble]) for trouble in status.troubles]
    warnings += [_("two tables have this name")] if card.namesake else []
    warnings += [_("its messages cannot be read")] if card.unreadable else []
    return _view_json(card, status.true, lang) | {
        "has_page": bool(status.url),
        "length": status.true.match.terms.length,
        "in_play": status.playing if in_play(state) else None,
        "playing": status.playing,
        "warnings": warnings,
        "alerts": [*earlier, *(_alert_json(lang, alert, state) for alert in shown)],
        "assignment": _assignment_json(card, lang),
    }


def result_json(number: int, result: MatchResult, lang: Language, *, director: bool) -> Json:
    _ = lang.gettext
    remarks = {"forfeit": _("forfeit"), "abandoned": _("abandoned"), "unfinished": _("unfinished")}
    public = {
        "table": result.table,
        "names": {"light": result.light, "dark": result.dark},
        "score": [result.light_score, result.dark_score],
        "winner": result.winner,
        "round": result.round,
        "remark": remarks.get(result.ending, ""),
    }
    return public | ({"number": number, "unsure": result.unsure} if director else {})


def _alert_json(lang: Language, alert: Alert, state: MatchState) -> Json:
    text, tone = _text(lang, alert, state.light, state.dark), _TONES.get(alert.concern, "bad")
    return {"key": alert.key, "t": alert.t, "unix": alert.unix, "text": text, "tone": tone, "new": alert.new}


@lru_cache(maxsize=8192)
def _text(lang: Language, alert: Alert, light: str, dark: str) -> str:
    """A card is written again at every roll, and explaining an illegal play takes a millisecond."""
    return alert_text(lang, alert, fold([MatchStarted(0.0, light=light, dark=dark)]))


def _earlier_json(lang: Language, alert: Alert, unseen: Unseen) -> Json:
    _ = lang.gettext
    players = _("Earlier match, {light} against {dark}:", light=unseen.names.light, dark=unseen.names.dark)
    shown = _alert_json(lang, alert, unseen.names)
    return shown | {"text": f"{players} {shown['text']}", "match": unseen.number}


def _view_json(card: TableCard, view: TableView, lang: Language) -> Json:
    match, shown = view.match, cube_json(view.match.cube, offered=view.doubled)
    return {
        "name": card.name,
        "silent": card.silent,
        "names": {Side.LIGHT: view.light, Side.DARK: view.dark},
        "score": match.capped_score._asdict(),
        "terms": wording.terms_text(lang, match),
        "round": view.round,
        "paused": view.paused,
        "clock_held": view.clock_held,
        "over": view.over,
        "winner": view.winner,
        "board": view.board._asdict()
        | {
            "turn": view.turn,
            "dice": view.dice,
            "cube": shown if view.cube_shown else None,
            "mirrored": view.mirrored,
        },
    }


def _assignment_json(card: TableCard, lang: Language) -> Json | None:
    _ = lang.gettext
    if not (assignment := card.assignment):
        return None
    names = {"light": assignment.light, "dark": assignment.dark}
    if card.refused and assignment.renames:
        return {"tone": "bad", "text": _("The names were not changed, because the table has another match now.")}
    if assignment.renames:
        return {"tone": "info", "text": _("The names change when the table answers.")}
    if card.refused:
        return {"tone": "bad", "text": _("The table refused to start {light} against {dark}.", **names)}
    return {"tone": "info", "text": _("{light} against {dark} starts when the table answers.", **names)}
