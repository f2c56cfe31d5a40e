"""What a program says when it stops while the disk refuses its events."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from controller.library.journal import Journal, JournalError, StoredMatch
from controller.match.events import Cubed, GameEnded, Played, Restored, is_edit
from controller.record.export import ExportError, render, save


def losses(journal: Journal) -> Iterator[str]:
    """For each match that is not all on the disk: what is lost, and a match file of the whole."""
    journal.flush()
    for number, events in journal.unsaved().items():
        turns = sum(isinstance(event, Played | Cubed) for event in events)
        results = sum(isinstance(event, GameEnded) for event in events)
        edits = sum(is_edit(event) or isinstance(event, Restored) for event in events)
        yield (
            f"The disk is full or faulty, so {journal.path} lacks the end of match {number}. "
            f"Turns lost: {turns}. Results lost: {results}. Events lost in all: {len(events)}."
            + (f" Corrections among them: {edits}." if edits else "")
        )
        try:
            if match := journal.match(number):
                yield _rescued(match)
        except JournalError as error:
            yield str(error)


def _rescued(match: StoredMatch) -> str:
    """The folder for temporary files is often in memory, and failing that there is the terminal."""
    text = render(".mat", match.events, match.started)
    try:
        path = Path(tempfile.mkdtemp(prefix="gammoneye-unsaved-"), f"{match.number}.mat")
        save(path, text)
    except (OSError, ExportError):
        return f"Here is the whole match. Copy it into a .mat file:\n{text}"
    return f"The whole match is in {path}. Copy it before this computer restarts."
