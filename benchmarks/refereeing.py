"""Referees simulated matches from their pixels, on drawn sets that training never saw.

Run from the repository: `python -m benchmarks.refereeing`. It exits with 1 if a turn was silently wrong, a legal play
was called illegal, or an illegal one passed without a word.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import asdict
from itertools import count
from multiprocessing import get_context
from typing import Annotated

import cv2
import typer

from controller.referee.options import RECORDING
from controller.simulation.acting import Manners, act
from controller.simulation.marking import Marks, mark
from controller.simulation.players import play_match
from controller.simulation.script import Script
from controller.table.table import Table
from vision.frame import Frame
from vision.synthetic.studio import Studio

MATCH_LENGTH = 3
ERRORS = 0.06
"""Of the plays in which a checker can move, which makes about one turn in twenty illegal."""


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


def referee_match(seed: int) -> tuple[Marks, float]:
    """The marks and the CPU seconds. The seed picks the set, the camera, the dice, the mistakes and the manners."""
    cv2.setNumThreads(1)
    began, script, studio = time.process_time(), script_for(seed), Studio(seed)
    with closing(Table(started=script.started, options=RECORDING)) as table:
        for t, scene in act(script, studio.dimensions, Manners.lifelike(seed), seed):
            table.see(Frame(t, studio.draw(scene)))
        table.finish()
        return mark(script.truth, table.state), time.process_time() - began


def line(marks: Marks, cpu_s: float) -> str:
    return " ".join(f"{name}={value}" for name, value in asdict(marks).items()) + f" cpu_s={cpu_s:.0f}"


def main(
    turns: int = 2000,
    illegal: int = 100,
    first_seed: int = 100,
    jobs: Annotated[int, typer.Option(min=1, help="Matches to referee at once, each on one core.")] = 1,
) -> None:
    """Plays matches, each on another set, until there have been enough turns and illegal plays."""
    seeds, total, total_s = seeds_for(turns, illegal, first_seed), Marks(), 0.0
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for seed, (marks, cpu_s) in zip(seeds, pool.map(referee_match, seeds), strict=True):
            print(f"set {seed}: {line(marks, cpu_s)}", flush=True)
            total, total_s = total + marks, total_s + cpu_s
    print(f"in all: {line(total, total_s)}")
    if total.silent_wrong or total.false_alarms or total.illegal_flagged < total.illegal:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
