"""The report of a match: one HTML file with no scripts, which needs nothing from anywhere else."""

import base64
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial

import cv2
import jinja2
import numpy as np

from controller.feedback import wording
from controller.feedback.conflicts import overrun_text, result_conflict_text
from controller.feedback.language import Language
from controller.formats import write_xgid
from controller.formats.analysis import Analysis, Mistake
from controller.match.events import Event
from controller.record import drawing
from controller.record.evidence import jpeg
from controller.record.moments import Moment, ReportTone
from controller.record.story import findings, tell
from controller.rules import CubeAction, Play, Side, notation

Pictures = Callable[[float], bytes | None]
"""The JPEG that was kept of a moment."""

SMALL_QUALITY = 35
"""Pictures of undisputed turns are halved, to about 20 kB each, so that a match can be sent by e-mail."""
WORST_SHOWN = 6


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("controller.record"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(drawing=drawing, Side=Side, Tone=ReportTone, wording=wording, xgid=write_xgid)
    return environment.get_template("report.html")


def write_report(
    events: Sequence[Event], started: datetime | None, pictures: Pictures, lang: Language, analysis: Analysis | None
) -> str:
    state, chapters = tell(events, lang)

    def photographs(moment: Moment) -> list[tuple[float, str]]:
        kept = ((t, _embedded(pictures(t), small=moment.tone is ReportTone.PLAIN)) for t in moment.pictures)
        return [(t, address) for t, address in kept if address]

    return _template().render(
        **lang.template_globals,
        language=lang,
        state=state,
        chapters=chapters,
        overrun=overrun_text(lang, state),
        result_conflict=partial(result_conflict_text, lang),
        counts=findings(state, lang),
        started=started,
        analysis=analysis,
        worst=analysis.mistakes[:WORST_SHOWN] if analysis else (),
        clock=lambda t: wording.time_text(t - events[0].t),
        photographs=photographs,
        better=lambda mistake: _better(mistake, lang),
    )


def _embedded(data: bytes | None, *, small: bool) -> str | None:
    if data and small:
        halved = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_REDUCED_COLOR_2)
        data = None if halved is None else jpeg(np.asarray(halved, np.uint8), halved.shape[1], SMALL_QUALITY)
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}" if data else None


def _better(mistake: Mistake, lang: Language) -> str:
    _ = lang.gettext
    if isinstance(mistake.best, Play):
        return _("Best was {play}.", play=notation(mistake.best.moves))
    return {
        None: _("It was best not to double."),
        CubeAction.DOUBLE: _("It was best to double first."),
        CubeAction.TAKE: _("It was best to take."),
        CubeAction.DROP: _("It was best to drop."),
    }[mistake.best]
