"""A store with matches in it."""

from contextlib import closing
from pathlib import Path

from controller.formats import read_match
from controller.library.catalogue import Catalogue
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.library.storing import import_match
from controller.progress.analyst import Analyst
from controller.progress.store import ProgressStore

BLUNDERS = Path(__file__).with_name("blunders.mat")
"""Ann misplays 61 and 31, and drops an early double."""


def store_in(home):
    return ProgressStore(Paths(home).progress, Catalogue(Journal(Paths(home).journal)))


def analysed(store, *records, plies=0):
    for record in records or [read_match(BLUNDERS).record]:
        import_match(store.catalogue, record, "match.mat")
    with closing(Analyst(store, plies)) as analyst:
        analyst.catch_up()
    return store
