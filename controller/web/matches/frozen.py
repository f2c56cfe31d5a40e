"""The report of a match: its page as one file, with the scripts, styles, record, analysis and pictures inside."""

import base64
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache

import cv2
import numpy as np

from controller.feedback.language import Language
from controller.match.events import Event
from controller.progress.study import Study
from controller.record.evidence import jpeg
from controller.record.moments import ReportTone
from controller.record.story import Chapter, tell
from controller.web.editor.record_json import record_json
from controller.web.matches.analysis_json import analysis_json
from controller.web.matches.finder import OpenedMatch
from controller.web.matches.log_json import log_json
from controller.web.matches.modules import SCRIPT, STATIC, page_modules
from controller.web.serving.assets import render_page

Pictures = Callable[[float], bytes | None]
"""The JPEG that was kept of a moment."""

SMALL_QUALITY = 35
"""Pictures of undisputed turns are halved, to about 20 kB each, so that a match can be sent by e-mail."""
STYLES = ("board/board.css", "style.css", "table.css", "study/study.css", "match/match.css")


def frozen_page(
    events: Sequence[Event],
    started: datetime | None,
    lang: Language,
    pictures: Pictures = lambda _: None,
    study: Study | None = None,
) -> str:
    """`started` is when the match was stored."""
    state, chapters = tell(events, lang)
    record = record_json(lang, OpenedMatch(None, tuple(events), state, started))
    answers = {
        "record": record,
        "analysis": study and analysis_json(lang, study),
        "log": log_json(lang, events),
        "pictures": list(_embedded(chapters, pictures)),
    }
    page = render_page("frozen.html", lang, status=200, answers=answers, state=state, chapters=chapters, **_assets())
    return bytes(page.body).decode()


def _embedded(chapters: list[Chapter], pictures: Pictures) -> Iterator[tuple[float, str]]:
    moments = [moment for chapter in chapters for moment in chapter.moments]
    disputed = {t for moment in moments if moment.tone is not ReportTone.PLAIN for t in moment.pictures}
    for t in sorted({t for moment in moments for t in moment.pictures}):
        data = pictures(t)
        if data and t not in disputed:
            halved = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_REDUCED_COLOR_2)
            data = None if halved is None else jpeg(np.asarray(halved, np.uint8), halved.shape[1], SMALL_QUALITY)
        if data:
            yield t, _data_url("image/jpeg", data)


@cache
def _assets() -> dict[str, object]:
    """A module inside a file has no address to be relative to, so each is named in an import map."""
    modules = {name: _data_url("text/javascript", text.encode()) for name, text in page_modules().items()}
    styles = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in STYLES)
    return {
        "script": SCRIPT,
        "modules": modules,
        "styles": styles,
        "icon": _data_url("image/svg+xml", (STATIC / "icon.svg").read_bytes()),
    }


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
