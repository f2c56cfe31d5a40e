"""Makes of a stored match the kind of file that a command was asked for."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from controller.cli.consoles import messages
from controller.engine.analysis import analyse
from controller.engine.errors import EngineError
from controller.feedback.language import language
from controller.formats.analysis import Analysis
from controller.library.paths import find_paths
from controller.match.events import Event
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.record.bug_report import write_bug_report
from controller.record.evidence import EvidencePictures
from controller.record.export import BUG_REPORT, render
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
    if suffix == ".html":
        lang, analysis = language(load_settings().language), _analysis(events) if analysed else None
        text = render(suffix, events, started, partial(evidence.picture, number), lang, analysis)
    else:
        text = render(suffix, events, started)
    return text.encode(errors="replace")


def _analysis(events: Sequence[Event]) -> Analysis | None:
    try:
        with messages.status("GNU Backgammon is analysing the match. --no-analysis skips this."):
            return analyse(as_record(fold(events)))
    except EngineError as error:
        messages.print(f"The report will have no analysis. {error}")
        return None
