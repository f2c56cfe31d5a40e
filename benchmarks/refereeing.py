"""Referees simulated matches from their pixels, on drawn sets that training never saw.

Run from the repository: `python -m benchmarks.refereeing`. It exits with 1 if a turn was silently wrong, a legal play
was called illegal, or an illegal one passed without a word.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import count

import typer

from controller.referee.options import RECORDING
from controller.simulation.acting import Manners, act
from controller.simulation.marking import Marks, mark
from controller.simulation.players import play_match
from controller.table.table import Table
from vision.frame import Frame
from vision.synthetic.studio import Studio

MATCH_LENGTH = 3
ERRORS = 0.06
"""Of the plays in which a checker can move, which makes about one turn in twenty illegal."""


def referee_match(seed: int) -> Marks:
    """The seed picks the set, the camera, the dice, the mistakes and the manners."""
    script, studio = play_match(seed, MATCH_LENGTH, ERRORS), Studio(seed)
    with closing(Table(started=script.started, options=RECORDING)) as table:
        for t, scene in act(script, studio.dimensions, Manners.lifelike(seed), seed):
            table.see(Frame(t, studio.draw(scene)))
        table.finish()
        return mark(script.truth, table.state)


def line(marks: Marks) -> str:
    return " ".join(f"{name}={value}" for name, value in asdict(marks).items())


def matches(first_seed: int) -> Iterator[Marks]:
    for seed in count(first_seed):
        marks = referee_match(seed)
        print(f"set {seed}: {line(marks)}", flush=True)
        yield marks


def main(turns: int = 2000, illegal: int = 100, first_seed: int = 100) -> None:
    """Plays matches, each on another set, until there have been enough turns and illegal plays."""
    total = Marks()
    for marks in matches(first_seed):
        total += marks
        if total.turns >= turns and total.illegal >= illegal:
            break
    print(f"in all: {line(total)} cpu_s={time.process_time():.0f}")
    if total.silent_wrong or total.false_alarms or total.illegal_flagged < total.illegal:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
