"""What the commands that read the journal share."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.cli.consoles import messages
from controller.cli.refusal import Refusal
from controller.library.catalogue import Catalogue
from controller.library.journal import PATIENCE_S, Journal, JournalError
from controller.library.paths import find_paths

SLOW_MATCHES = 200
"""Summarising so many takes some seconds."""


@contextmanager
def stored_matches() -> Iterator[Journal]:
    try:
        with Journal(find_paths().journal, PATIENCE_S) as journal:
            yield journal
    except JournalError as error:
        raise Refusal(str(error)) from None


def refresh(catalogue: Catalogue) -> None:
    """Brings the catalogue up to date, and says so if that takes long."""
    if (matches := catalogue.outdated()) >= SLOW_MATCHES:
        messages.print(f"Summarising {matches} matches. This is done once, and Ctrl-C keeps what is done.")
    catalogue.refresh()
