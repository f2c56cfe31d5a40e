"""A store with matches in it."""

from pathlib import Path

from controller.formats import read_match
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.progress.analyst import Analyst
from controller.progress.importing import Importer
from controller.progress.store import ProgressStore

BLUNDERS = Path(__file__).with_name("blunders.mat")
"""Ann misplays 61 and 31, and drops an early double."""


def store_in(home):
    return ProgressStore(Paths(home).progress, Journal(Paths(home).journal))


def analysed(store, *records, plies=0):
    importer = Importer(store)
    for record in records or [read_match(BLUNDERS).record]:
        importer.add(record, "match.mat")
    Analyst(store, plies).catch_up()
    return store
