"""What a large library costs: importing, listing, searching, the pages, and one player's figures.

python benchmarks/library.py FILE... [--matches 10000] [--analyse]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import httpx
import typer

from controller.formats import FormatError, GameRecord, MatchRecord, Result, Turn, read_match, write_mat
from controller.library.archive import Archive
from controller.library.conversion import events_of
from controller.library.paths import Paths
from controller.match.state import fold
from controller.progress.analyst import Analyst
from controller.progress.store import ProgressStore
from controller.rules import OPENING, Ending, Match, Roll, Side, legal_plays
from controller.table.settings import Settings, WebSettings
from controller.web.site import open_records

IMPORTED = 200
PLAYERS = 200
COMMAND = "from controller.cli.main import main; main()"


@contextmanager
def timed(what: str) -> Iterator[None]:
    own, children = time.process_time(), sum(os.times()[2:4])
    yield
    print(f"{what}: {time.process_time() - own:.2f} s, and {sum(os.times()[2:4]) - children:.1f} s in gnubg")


def run(what: str, home: Path, *words: object) -> None:
    """A process's peak memory counts its parent's too, so the command is started by a small one."""
    report = "import os, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL, check=True); "
    report += "import resource as r; u = r.getrusage(r.RUSAGE_CHILDREN); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"
    command = [sys.executable, "-c", report, sys.executable, "-c", COMMAND, *map(str, words)]
    seconds, peak = map(float, subprocess.check_output(command, env=os.environ | {"GAMMONEYE_HOME": str(home)}).split())
    print(f"{what}: {seconds:.2f} s, {peak / 1000:.0f} MB")


def short_game(luck: random.Random) -> GameRecord:
    turns, position = [], OPENING
    for side in [*Side] * 3:
        roll = Roll(*luck.sample(range(1, 7), 2))
        position = luck.choice([play.after for play in legal_plays(position, side, roll)] or [position])
        turns.append(Turn(side, roll, position))
    return GameRecord(Match(), tuple(turns), Result(Side.LIGHT, 1, Ending.RESIGNATION))


def distinct(files: list[Path]) -> Iterator[MatchRecord]:
    """Matches as long as those in the files, of games drawn from them all after a short one that is new."""
    luck, records = random.Random(0), []
    for file in files:
        try:
            records.append(read_match(file).record)
        except FormatError as error:
            print(error, file=sys.stderr)
    games = [
        game for record in records for game in record.games if game.result and game.start == game.match.terms.start
    ]
    for record in cycle(records):
        match = replace(record.games[0].match, terms=replace(record.terms, length=0, nackgammon=False), crawford=False)
        drawn = []
        for game in [short_game(luck), *luck.sample(games, len(record.games))]:
            drawn.append(replace(game, match=match))
            assert game.result is not None
            match = match.after_game(game.result.winner, game.result.points)
        light, dark = (f"Player number {number}" for number in luck.sample(range(PLAYERS), 2))
        yield MatchRecord(match.terms, light, dark, tuple(drawn))


def main(files: list[Path], matches: int = 10_000, analyse: bool = False) -> None:
    """Times are CPU time. With --analyse, GNU Backgammon also analyses the first file."""
    records = distinct(files)
    with tempfile.TemporaryDirectory() as folder:
        home, written = Path(folder, "home"), [Path(folder, f"{number}.mat") for number in range(IMPORTED)]
        if analyse:
            run("Import one file", Path(folder, "one"), "import", files[0])
            with (
                closing(Archive(Paths(Path(folder, "one")))) as archive,
                timed("Analysis of it"),
                closing(Analyst(ProgressStore(archive.paths.progress, archive.catalogue))) as analyst,
            ):
                analyst.catch_up()
        turns = 0
        for path, record in zip(written, records, strict=False):
            path.write_text(write_mat(record), encoding="utf-8")
            turns += sum(len(game.actions) for game in record.games)
        run(f"Import {IMPORTED} files of {turns // IMPORTED} turns each", home, "import", *written)
        with closing(Archive(Paths(home))) as archive, archive.journal.transaction():
            for record in islice(records, max(matches - IMPORTED, 0)):
                archive.journal.insert(events := events_of(record, "match.mat"), fold(events[:1]))
        run("The first list, which summarises every match", home, "matches")
        measure(home, matches, written[0])


def measure(home: Path, matches: int, file: Path) -> None:
    run(f"List the newest of {matches}", home, "matches")
    run("List all", home, "matches", "--most", matches)
    run("List all as JSON", home, "matches", "--most", matches, "--json")
    run("Search", home, "matches", "--name", "number 17")
    run("Import one more file", home, "import", file)
    with (
        closing(Archive(Paths(home))) as archive,
        open_records(archive, Settings(web=WebSettings(port=0))) as site,
        httpx.Client(base_url=site.watch_url, timeout=600) as client,
    ):
        client.get(site.control_url)
        for address in ("/matches", "/matches?page=7", "/matches?name=number+17", "/progress", "/home"):
            started = time.monotonic()
            client.get(address).raise_for_status()
            print(f"{address}: {time.monotonic() - started:.2f} s on the clock")
    for when in ("first", "again"):
        run(f"A player's figures, {when}", home, "progress", "Player number 17", "--no-analysis")


if __name__ == "__main__":
    typer.run(main)
