"""What a program says when it stops while the disk refuses its events."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from calibration.whole_file import write_whole
from controller.library.journal import Journal, JournalError, StoredMatch
from controller.match.events import Cubed, GameEnded, Played, Rewrite, is_rewrite
from controller.record.export import render


def losses(journal: Journal) -> Iterator[str]:
    """Says what is lost of each match that is not all on the disk, and rescues the whole as a match file."""
    journal.flush()
    for number, events in journal.unsaved().items():
        turns = sum(isinstance(event, Played | Cubed) for event in events)
        results = sum(isinstance(event, GameEnded) for event in events)
        edits = sum(is_rewrite(event, Rewrite.EDIT, Rewrite.UNDO, Rewrite.REDO) for event in events)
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
        write_whole(path, text)
    except OSError:
        return f"Here is the whole match. Copy it into a .mat file:\n{text}"
    return f"The whole match is in {path}. Copy it before this computer restarts."
