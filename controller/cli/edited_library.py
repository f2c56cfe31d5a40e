"""The library as `review` and `simulate` open it, with no table of its own to look after what the disk refuses."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import typer

from controller.cli.consoles import messages
from controller.cli.refusal import EXIT_UNUSABLE, Refusal
from controller.library.archive import RETRY_S, Archive
from controller.library.journal import JournalError
from controller.library.paths import find_paths
from controller.library.unsaved import losses


@contextmanager
def edited_library(evidence_mb: int) -> Iterator[Archive]:
    """Offers waiting corrections to the disk again and again. Any that still wait at the end are rescued."""
    try:
        archive = Archive(find_paths(), evidence_mb)
    except JournalError as error:
        raise Refusal(str(error)) from None
    ended = threading.Event()

    def retry() -> None:
        while not ended.wait(RETRY_S):
            archive.journal.flush()

    with closing(archive):
        threading.Thread(target=retry, name="saving", daemon=True).start()
        try:
            yield archive
        finally:
            ended.set()
            for line in losses(archive.journal):
                messages.print(line)
    if archive.journal.trouble:
        raise typer.Exit(EXIT_UNUSABLE)
