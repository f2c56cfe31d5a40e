"""What the commands that read the journal share."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.cli.refusal import Refusal
from controller.library.journal import Journal, JournalError
from controller.library.paths import find_paths

BUSY_TIMEOUT_S = 15.0
"""A table that is playing holds the journal while it flushes, which can take seconds on an SD card."""


@contextmanager
def stored_matches() -> Iterator[Journal]:
    try:
        with Journal(find_paths().journal, BUSY_TIMEOUT_S) as journal:
            yield journal
    except JournalError as error:
        raise Refusal(str(error)) from None
