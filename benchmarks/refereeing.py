"""Referees generated matches, from observations alone, on seeds that the fit never saw.

Run from the repository: `python -m benchmarks.refereeing`. It exits with 1 if a figure falls short.
"""

import time
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import count
from typing import Annotated, NamedTuple

import typer

from controller.referee.model.chances import Fitted, shipped
from controller.referee.options import HOME
from controller.referee.referee import Referee
from controller.simulation.fitting import FIRST_SEED, Settled, Tutor, estimated, lesson
from controller.simulation.generator import FAR_HALF, GAPS, TRAITS, Trial
from controller.simulation.manners import Manners
from controller.simulation.marking import Marks, false_accusations, mark
from controller.simulation.players import play_match
from controller.simulation.script import Script
from vision.observation import Observation

UNSEEN = {"dice in a tray", GAPS, FAR_HALF}
"""At such tables some rolls never reach the camera, so those turns can be marked but not known."""
STATED = (0.5, 0.8, 0.95, 0.99, 0.999)
LEFT_OUT_FIT = 120
"""Matches from which the chances are counted again, without those that have the custom."""


class Result(NamedTuple):
    marks: Marks
    accusations: int
    entries: list[Settled]
    seen: bool


def seeds_for(turns: int, first: int, having: str | None = None) -> range:
    """As many matches as hold so many turns."""
    for seed in count(first):
        if (turns := turns - sum(len(game.entries) for game in Trial.drawn(seed, having=having).script.games)) <= 0:
            break
    return range(first, seed + 1)


def result(seed: int, fitted: Fitted | None = None, having: str | None = None) -> Result:
    trial = Trial.drawn(seed, having=having)
    referee, events = trial.refereed(fitted, tutor := Tutor(trial, steering=False))
    accused = false_accusations(trial.script.truth, trial.acted, events)
    return Result(
        mark(trial.script.truth, referee.state), len(list(accused)), tutor.entries, not UNSEEN & set(trial.traits)
    )


def line(results: Sequence[Result]) -> str:
    marks = total(results)
    return (
        f"turns={marks.turns} right={marks.right / marks.turns:.2%} unsure={marks.unsure / marks.turns:.1%}"
        f" silent_wrong={marks.silent_wrong} false_accusations={sum(each.accusations for each in results)}"
        f" stood_caught={marks.stood_caught}/{marks.stood} illegal_caught={marks.illegal_caught}/{marks.illegal}"
        f" games_wrong={marks.games_wrong}/{marks.games} scores_silently_wrong={marks.scores_silently_wrong}"
    )


def total(results: Iterable[Result]) -> Marks:
    return sum((each.marks for each in results), Marks())


def shortfalls(results: Sequence[Result]) -> Iterator[str]:
    everywhere, seen = total(results), total(each for each in results if each.seen)
    needs = {
        "99.7% right": seen.right >= 0.997 * seen.turns,
        "at most 5% unsure": seen.unsure <= 0.05 * seen.turns,
        "95% of the illegal plays that stand caught": seen.stood_caught >= 0.95 * seen.stood,
        "at most 1 turn in 2,000 wrong and unmarked": everywhere.silent_wrong <= everywhere.turns / 2000,
        "no false accusation": not any(each.accusations for each in results),
    }
    return (need for need, met in needs.items() if not met)


def print_calibration(results: Sequence[Result]) -> None:
    stated = [(shipped().chance_right(lead, signs), right) for each in results for lead, signs, right in each.entries]
    print("stated chance   turns  mean stated  share right")
    for step, least in enumerate((0.0, *STATED)):
        if group := [each for each in stated if bisect(STATED, each[0]) == step]:
            mean, share = (100 * sum(column) / len(group) for column in zip(*group, strict=True))
            print(f"from {100 * least:5.1f}% {len(group):9} {mean:11.2f}% {share:11.2f}%")


def left_out(pool: Executor, turns: int, first_seed: int) -> Iterator[str]:
    """Counts the chances again without each custom, and referees matches that have it."""
    lessons = list(pool.map(partial(lesson, fitted=shipped()), range(FIRST_SEED, FIRST_SEED + LEFT_OUT_FIT)))
    for index, trait in enumerate(TRAITS):
        rates = estimated(one for one in lessons if trait not in one.traits).rates
        trial = partial(result, fitted=Fitted(rates=rates, sureness=shipped().sureness), having=trait)
        results = list(pool.map(trial, seeds_for(turns, first_seed + 1000 * index, trait)))
        print(f"without {trait}: {line(results)}", flush=True)
        if (marks := total(results)).silent_wrong > marks.turns / 500 or marks.games_wrong:
            yield f"without {trait}: at most 1 turn in 500 wrong and unmarked, and no game lost"


def hours_of_play(hours: float, seed: int) -> None:
    """One money session. Prints the referee's own time for a frame, hour by hour."""
    games = [game for each in range(seed, seed + int(40 * hours)) for game in play_match(each, 0).games]
    trial = Trial(seed, Script(tuple(games)), Manners.thoughtful(seed), Trial.drawn(seed).eyesight, HOME)
    referee, spent, frames = Referee([trial.started], HOME), 0.0, 0
    for seen in trial.observations():
        assert isinstance(seen, Observation)
        began = time.process_time()
        referee.see(seen)
        assert referee.progress
        spent, frames = spent + time.process_time() - began, frames + 1
        if frames == 3600 * trial.rate:
            print(
                f"hour {round(seen.t / 3600)}: {1000 * spent / frames:.2f} ms a frame, {len(referee.state.past)} games",
                flush=True,
            )
            spent, frames = 0.0, 0
            if seen.t >= 3600 * hours - 1:
                break


def main(
    turns: int = 20_000,
    first_seed: int = 10_000,
    jobs: Annotated[int, typer.Option(min=1, help="Matches to referee at once, each on one core.")] = 1,
    leave_out: Annotated[
        bool, typer.Option(help="Referee so many turns of each custom, with chances that never met it.")
    ] = False,
    hours: Annotated[float, typer.Option(help="Instead, time the referee through a session of this length.")] = 0.0,
) -> None:
    """Plays matches, each with other customs and eyesight, until there have been enough turns."""
    if hours:
        hours_of_play(hours, first_seed)
        return
    with ProcessPoolExecutor(jobs) as pool:
        if leave_out:
            short = list(left_out(pool, turns, first_seed))
        else:
            results = list(pool.map(result, seeds_for(turns, first_seed)))
            print(f"all tables: {line(results)}")
            for name, seen in ("every roll in view", True), ("a dice tray, a far half or gaps", False):
                if group := [each for each in results if each.seen == seen]:
                    print(f"{name}: {line(group)}")
            print_calibration(results)
            short = list(shortfalls(results))
    for need in short:
        print(f"short of: {need}")
    raise typer.Exit(bool(short))


if __name__ == "__main__":
    typer.run(main)
