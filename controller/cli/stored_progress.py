"""What `import` and `progress` share."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.cli.refusal import Refusal
from controller.cli.stored import stored_matches
from controller.library.catalogue import Catalogue
from controller.library.paths import find_paths
from controller.progress.store import ProgressError, ProgressStore


@contextmanager
def stored_progress() -> Iterator[ProgressStore]:
    try:
        with stored_matches() as journal:
            yield ProgressStore(find_paths().progress, Catalogue(journal))
    except ProgressError as error:
        raise Refusal(str(error)) from None
