"""What the commands that read the journal share."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.cli.refusal import Refusal
from controller.record.journal import Journal, JournalError
from controller.table.paths import find_paths


@contextmanager
def stored_matches() -> Iterator[Journal]:
    try:
        with Journal(find_paths().journal) as journal:
            yield journal
    except JournalError as error:
        raise Refusal(str(error)) from None
