"""A match as a file for people and for other programs."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from stat import S_ISDIR

from calibration.whole_file import write_whole
from controller.feedback.language import language
from controller.feedback.wording import result_text
from controller.formats import GameRecord, write_mat, write_sgf
from controller.match.details import UNKNOWN_DATE
from controller.match.events import Event
from controller.match.state import MatchState, fold
from controller.match.transcript import as_json, as_record

SUFFIXES = (".mat", ".sgf", ".json")
"""The suffixes of the files that `render` makes."""
REPORT, BUG_REPORT = ".html", ".zip"


class ExportError(Exception):
    """The message names the cause and what to do."""


def check_suffix(suffix: str, known: Sequence[str]) -> str:
    """The suffix in lower case, if it is one that can be written."""
    if suffix.lower() not in known:
        endings = f"{', '.join(known[:-1])} or {known[-1]}"
        raise ExportError(f"that kind of file cannot be written. End the name with {endings}.")
    return suffix.lower()


def check_output(path: Path) -> None:
    """Finds out before the work, and not after it, whether a match can be written there."""
    try:
        check_suffix(path.suffix, (*SUFFIXES, REPORT, BUG_REPORT))
        with suppress(FileNotFoundError):
            if S_ISDIR(path.stat().st_mode):
                raise ExportError("it is a folder. Name a file.")
        if not path.parent.is_dir():
            raise ExportError(f"cannot be written, as there is no folder {path.parent}. Make it, or choose another.")
        if not os.access(path.parent, os.W_OK):
            raise ExportError("cannot be written, as you may not write in its folder. Choose another.")
    except ExportError as error:
        raise ExportError(f"{path}: {error}") from None
    except OSError as error:
        raise ExportError(f"{path}: cannot be written ({error.strerror}). Choose another name for it.") from None


def render(suffix: str, events: Sequence[Event], started: datetime | None = None) -> str:
    """The match so far, finished or not. `started` is when it was stored."""
    suffix, state = check_suffix(suffix, SUFFIXES), fold(events)
    played = time_of_play(state, started)
    if suffix == ".json":
        return json.dumps(as_json(state)) + "\n"
    record = replace(as_record(state), tags=_tags(state, played))
    if not record.games:
        record = replace(record, games=(GameRecord(state.match, start=state.position),))
    return write_mat(record) if suffix == ".mat" else write_sgf(record)


def time_of_play(state: MatchState, started: datetime | None) -> datetime | None:
    """The time at which a match was stored says when it was played only if that was at a table."""
    if started is None or started == UNKNOWN_DATE or state.recording:
        return None
    return started if state.details.date in ("", f"{started:%Y-%m-%d}") else None


def _tags(state: MatchState, played: datetime | None) -> tuple[tuple[str, str], ...]:
    details = state.details
    tags = {
        "Site": details.site,
        "Event": details.event,
        "Round": details.round,
        "EventDate": f"{played:%Y-%m-%d}" if played else details.date,
        "EventTime": f"{played:%H.%M}" if played else "",
        "Transcriber": details.transcriber or "gammoneye",
        "Result": result_text(language(), state) if state.closed else "",
    }
    return tuple((tag, value) for tag, value in tags.items() if value)


def save(path: Path, content: str | bytes) -> None:
    """Writes a file that the user has asked for. Raises ExportError."""
    try:
        write_whole(path, content)
    except OSError as error:
        raise ExportError(f"{path}: cannot be written ({error.strerror}). Choose another place for it.") from None
