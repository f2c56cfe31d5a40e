"""Referees simulated matches from their pixels, on drawn sets that training never saw.

Run from the repository: `python -m benchmarks.refereeing`. It exits with 1 if anybody innocent was accused, a turn or a
score was silently wrong, too many turns were unsure, or an illegal play passed that did not look like work in progress.
"""

import gzip
import json
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import asdict
from itertools import count, repeat
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import typer

from controller.match.transcript import as_json
from controller.referee.options import HOME, RECORDING, TOURNAMENT
from controller.referee.tracking.stream import write_observations
from controller.simulation.acting import Manners, act
from controller.simulation.marking import Marks, mark
from controller.simulation.players import play_match
from controller.simulation.script import Script
from controller.table.table import Table
from vision.frame import Frame
from vision.observation import Observation
from vision.synthetic.studio import Studio

MATCH_LENGTH = 3
ERRORS = 0.06
"""Of the plays in which a checker can move, which makes about one turn in twenty illegal."""
MOST_UNSURE = 0.03
RULES = {"home": HOME, "recording": RECORDING, "tournament": TOURNAMENT}


def script_for(seed: int) -> Script:
    return play_match(seed, MATCH_LENGTH, ERRORS)


def seeds_for(turns: int, illegal: int, first: int) -> range:
    """As many matches as hold enough turns and illegal plays."""
    total = Marks()
    for seed in count(first):
        truth = script_for(seed).truth
        total += mark(truth, truth)
        if total.turns >= turns and total.illegal >= illegal:
            break
    return range(first, seed + 1)


def referee_match(seed: int, folder: Path | None) -> tuple[Marks, float]:
    """The marks and the CPU seconds. The seed picks the set, the camera, the dice, the mistakes, manners and rules."""
    cv2.setNumThreads(1)
    began, script, studio, seen = time.process_time(), script_for(seed), Studio(seed), list[Observation]()
    rules = list(RULES)[seed // 2 % len(RULES)]
    with closing(Table(started=script.started, options=RULES[rules])) as table:
        for t, scene in act(script, studio.dimensions, Manners.thoughtful(seed), seed):
            table.see(Frame(t, studio.draw(scene)))
            seen += [table.observation] if folder and table.observation else []
        table.finish()
        if folder:
            with (folder / f"{seed}.observations.gz").open("wb") as file:
                write_observations(file, seen)
            truth = {"rules": rules, **as_json(script.truth)}
            (folder / f"{seed}.truth.json.gz").write_bytes(gzip.compress(json.dumps(truth).encode(), mtime=0))
        return mark(script.truth, table.state), time.process_time() - began


def passes(marks: Marks) -> bool:
    accused = marks.false_alarms or marks.false_flags
    overlooked = marks.illegal - marks.illegal_flagged - marks.illegal_excused - marks.illegal_piled
    unsure = (marks.unsure - marks.unsure_piled) / marks.turns
    return not (accused or marks.silent_wrong or marks.scores_silently_wrong or overlooked) and unsure <= MOST_UNSURE


def line(marks: Marks, cpu_s: float) -> str:
    return " ".join(f"{name}={value}" for name, value in asdict(marks).items()) + f" cpu_s={cpu_s:.0f}"


def main(
    turns: int = 2000,
    illegal: int = 100,
    first_seed: int = 100,
    jobs: Annotated[int, typer.Option(min=1, help="Matches to referee at once, each on one core.")] = 1,
    save: Annotated[Path | None, typer.Option(help="A folder for each match's observations and truth.")] = None,
) -> None:
    """Plays matches, each on another set, until there have been enough turns and illegal plays."""
    seeds, total, total_s = seeds_for(turns, illegal, first_seed), Marks(), 0.0
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for seed, (marks, cpu_s) in zip(seeds, pool.map(referee_match, seeds, repeat(save)), strict=True):
            print(f"set {seed}: {line(marks, cpu_s)}", flush=True)
            total, total_s = total + marks, total_s + cpu_s
    print(f"in all: {line(total, total_s)}")
    if not passes(total):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
