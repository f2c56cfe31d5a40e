"""Makes of a stored match the kind of file that a command was asked for."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from controller.cli.consoles import messages
from controller.cli.refusal import Refusal
from controller.cli.stored_progress import stored_progress
from controller.feedback.language import language
from controller.library.paths import find_paths
from controller.match.events import Event
from controller.match.state import fold
from controller.progress.study import Study, finished_study
from controller.record.bug_report import write_bug_report
from controller.record.evidence import EvidencePictures
from controller.record.export import BUG_REPORT, REPORT, render
from controller.record.observations import stored_options
from controller.table.settings_file import load_settings


def match_file(
    path: Path, number: int, events: Sequence[Event], started: datetime | None = None, *, analysed: bool
) -> bytes:
    """The content for a file of that kind. `analysed` is for an HTML report. Raises ExportError and SettingsError."""
    evidence, suffix = EvidencePictures(find_paths().evidence), path.suffix.lower()
    if suffix == BUG_REPORT:
        if stored_options(evidence.folder_of(number)) is None:
            messages.print(f"No observations are kept of match {number}, so {path} has only its record and pictures.")
        return write_bug_report(events, evidence, number)
    text = _report(events, started, partial(evidence.picture, number), analysed) if suffix == REPORT else None
    return (text or render(suffix, events, started)).encode(errors="replace")


def _report(
    events: Sequence[Event], started: datetime | None, pictures: Callable[[float], bytes | None], analysed: bool
) -> str:
    # The web framework takes seconds to load on a Pi, and other files have no use for it.
    from controller.web.matches.frozen import frozen_page

    return frozen_page(
        events, started, language(load_settings().language), pictures, _study(events) if analysed else None
    )


def _study(events: Sequence[Event]) -> Study | None:
    try:
        with (
            messages.status("GNU Backgammon is analysing the match. --no-analysis skips this."),
            stored_progress() as store,
        ):
            study = finished_study(store, fold(events))
    except Refusal as refusal:
        messages.print(f"The report will have no analysis. {refusal}")
        return None
    if study.failure:
        messages.print(
            f"The report will have {'only part of the' if study.evaluations else 'no'} analysis. {study.failure}"
        )
    return study
