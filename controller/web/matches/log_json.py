"""The referee's log of a match: its findings, the rulings, and all that was taken back or corrected."""

from collections.abc import Sequence

from controller.feedback.language import Language
from controller.feedback.wording import time_text
from controller.match.events import Event
from controller.match.transcript import Json, position_json
from controller.record.moments import ReportTone
from controller.record.story import findings, tell

_TONES = {
    ReportTone.PLAIN: "",
    ReportTone.ILLEGAL: "bad",
    ReportTone.MENDED: "good",
    ReportTone.UNSURE: "warn",
    ReportTone.RULING: "info",
}


def log_json(lang: Language, events: Sequence[Event]) -> Json:
    """Turns about which there is nothing to say are left out."""
    state, chapters = tell(events, lang)
    lines = [
        {
            "game": next((number for number, game in enumerate(state.games) if game is chapter.game), 0),
            "index": moment.action,
            "time": time_text(moment.t - events[0].t),
            "text": moment.text,
            "tone": _TONES[moment.tone],
            "notes": list(filter(None, (moment.verdict, *moment.notes))),
            "side": moment.side,
            "wrong": moment.wrong and position_json(moment.wrong),
            "pictures": moment.pictures,
        }
        for chapter in chapters
        for moment in chapter.moments
        if moment.action is None or moment.tone is not ReportTone.PLAIN
    ]
    counts = [{"label": label, "tone": _TONES[tone], "count": count} for label, tone, count in findings(state, lang)]
    return {"counts": counts, "lines": lines}
