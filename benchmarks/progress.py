"""What progress costs in CPU time: importing, analysing, and one player's figures in a large archive.

python benchmarks/progress.py FILE [--copies 1000]
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import typer

from controller.formats import read_match
from controller.library.conversion import events_of
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.progress.analyst import Analyst
from controller.progress.importing import Importer
from controller.progress.players import player_progress
from controller.progress.store import ProgressStore


@contextmanager
def timed(what: str) -> Iterator[None]:
    own, children = time.process_time(), sum(os.times()[2:4])
    yield
    print(f"{what}: {time.process_time() - own:.2f} s, and {sum(os.times()[2:4]) - children:.1f} s in gnubg")


def main(file: Path, copies: int = 1000) -> None:
    """The archive holds copies of the match against different opponents, which share one analysis."""
    with tempfile.TemporaryDirectory() as folder, Journal((paths := Paths(Path(folder))).journal) as journal:
        store = ProgressStore(paths.progress, journal)
        with timed("Import"):
            record = read_match(file).record
            Importer(store).add(record, file.name)
        with timed(f"Analysis of {sum(len(game.actions) for game in record.games)} turns"):
            Analyst(store).catch_up()
        started, *rest = events_of(record, file.name)
        assert isinstance(started, MatchStarted)
        for number in range(1, copies):
            journal.begin([replace(started, dark=f"Opponent {number}"), *rest])
        with timed(f"First look at {copies} matches"):
            store.refresh()
        with timed(f"A player's figures over {copies} matches"):
            store.refresh()
            player_progress(store, record.light)


if __name__ == "__main__":
    typer.run(main)
