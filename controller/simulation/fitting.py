"""Fits the referee's chances: `python -m controller.simulation.fitting`.

Generated matches are refereed with a tutor, who knows the truth and makes every false fact dear. The answers along
the account that wins are counted, the counts become chances, and that is repeated with more matches. The first round
starts from nothing but which answers are the usual ones. A last round, with no tutor, fits how sure a lead is.
"""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from controller.match.events import Breach
from controller.match.turns import CubeCall, Outcome, Turn
from controller.referee.model.account import KINDS
from controller.referee.model.chances import FILE, LEAD, OTHER, Answer, Fitted, Rate
from controller.referee.model.timeline import Began, Charge, Link
from controller.simulation.generator import Trial

FIRST_SEED = 1_000_000
"""Benchmarks and tests stay below it."""
ROUNDS = (0.05, 0.1, 0.15, 0.3, 1.0)
"""The share of the matches that each round referees."""
TRUE, FALSE = {Turn: -3.0, CubeCall: -5.0, Outcome: -3.0, Charge: -8.0}, 9.0
"""What the tutor adds for a fact. The rarer kinds need more help to be found."""
RECENT_S = 15.0
BORROWED = 8.0
"""A question's counts are eked out with so many cases from the next more general question."""
WEIGHTS = tuple(2.0**power for power in range(-2, 13))
USUAL = (
    *("throw", "played", "over", "new game", "restored", "take", "drop", "set up", "double", "put right"),
    *("plain", "first seen", "no", "no more", "stays", "ends", "as it was", "changed", "its place", "stake", "carried"),
    "most",
)
START = Fitted(
    rates={
        OTHER: {
            OTHER: Rate(0.01, 1e4),
            "yes": Rate(0.002, 1e4),
            "stray": Rate(0.005, 1e4),
            "stray pair": Rate(1e-5, 1e4),
            "thrown again": Rate(0.05, 1e4),
            "disturbed": Rate(0.05, 1e4),
        }
        | dict.fromkeys(USUAL, Rate(0.7, 1e4)),
        **{
            question: {OTHER: Rate(0.3, 1e4)}
            for question in ("landing", "half", "colour", "stated", "error", "fault", "faces", "standing")
        },
        **{f"face/{step}": {OTHER: Rate(0.5, 1e4), "up": Rate(1 / (1 + 6.0 ** (5 - step)), 1e4)} for step in range(9)},
    }
)

Tallies = dict[Answer, Counter[str]]


class Settled(NamedTuple):
    """A turn or cube action as the search left it."""

    lead: float
    signs: frozenset[str]
    right: bool


class Tutor:
    """Knows what really happened in a trial. Unless `steering`, it only notes whether each settled fact was true."""

    def __init__(self, trial: Trial, *, steering: bool) -> None:
        self._trial, self._steering = trial, steering
        self.entries: list[Settled] = []
        self._true: set[Hashable] = set()
        for game in trial.script.games:
            position = game.start
            self._true.add(position)
            for entry in game.entries:
                if isinstance(entry, CubeCall):
                    self._true.add((entry.side, entry.action, position))
                else:
                    position = entry.after
                    self._true |= {(entry.side, entry.roll, position), (entry.side, entry.attempt)}
            self._true.add(game.outcome and (game.outcome.winner, game.outcome.ending, position))

    def cost(self, link: Link) -> float:
        if not self._steering or (true := self._is_true(link)) is None:
            return 0.0
        return TRUE.get(type(link.fact), 0.0) if true else FALSE

    def settled(self, link: Link, lead: float) -> None:
        if isinstance(link.fact, Turn | CubeCall) and not link.fact.doubts:
            self.entries.append(Settled(lead, link.signs, bool(self._is_true(link))))

    def _is_true(self, link: Link) -> bool | None:
        position = link.parent and (link.parent.last.after if link.parent.last else link.parent.game.position)
        match fact := link.fact:
            case Turn():
                return (fact.side, fact.roll, fact.after) in self._true
            case CubeCall():
                return (fact.side, fact.action, position) in self._true
            case Outcome():
                return (fact.winner, fact.ending, position) in self._true
            case Began():
                return fact.position in self._true
            case Charge() if link.parent and link.parent.claim == link.claim:
                return False
            case Charge(breach=Breach.MISPLAY):
                return (fact.side, fact.position) in self._true
            case Charge() if fact.breach is not Breach.WRONG_SET_UP:
                recent = self._trial.t - RECENT_S
                return any(
                    t > recent and (breach, side) == (fact.breach, fact.side)
                    for t, breach, side in self._trial.breaches
                )
        return None


class Lesson(NamedTuple):
    """What one match taught."""

    traits: tuple[str, ...]
    tallies: Tallies
    entries: list[Settled]


def lesson(seed: int, fitted: Fitted, *, steering: bool = True) -> Lesson:
    trial = Trial.drawn(seed)
    referee, _ = trial.refereed(fitted, tutor := Tutor(trial, steering=steering))
    tallies = {question: tally for question, tally in referee.search.knowledge.costs.tallies.items() if tally}
    return Lesson(trial.traits, tallies, tutor.entries)


def estimated(lessons: Iterable[Lesson]) -> Fitted:
    """Each answer's share, and how much that differs from match to match."""
    matches: defaultdict[Answer, list[Counter[str]]] = defaultdict(list)
    for each in lessons:
        pooled: Tallies = defaultdict(Counter)
        for question, tally in each.tallies.items():
            for length in range(1, len(question) + 1):
                pooled[question[:length]].update(tally)
        for question, tally in pooled.items():
            matches[question].append(tally)
    rates = {OTHER: START.rates[OTHER]}
    for question, tallies in sorted(matches.items()):
        total, general = sum(tallies, Counter[str]()), rates.get("/".join(question[:-1]), {})
        cases = total.total()
        # What is common under the general question may never happen under this one, so the borrowing fades.
        borrowed = BORROWED * min(1.0, BORROWED / math.sqrt(cases) / 2)
        unmet = 0.3 / (cases + 1)  # So few cases cannot show that an answer is any rarer than this.
        rates["/".join(question)] = own = {OTHER: Rate(_rounded(min(unmet, 0.02)), WEIGHTS[5])}
        for answer in sorted({*total, *general} - {OTHER}):
            usual = general[answer].chance if answer in general else 0.0
            chance = (total[answer] + usual * borrowed) / (cases + (borrowed if general else 0.3))
            chance = max(chance, min(usual, unmet))
            own[answer] = Rate(
                _rounded(min(chance, 0.9999)),
                _weight(min(chance, 0.9999), [(tally[answer], tally.total()) for tally in tallies]),
            )
    return Fitted(rates=rates)


def sureness(lessons: Iterable[Lesson]) -> dict[str, float]:
    """The weights of a logistic regression of being right on an entry's lead and signs.

    Wrong turns come in a few long runs, so a sign of trouble can speak for a turn by chance. It is then left out.
    """
    entries = [each for one in lessons for each in one.entries]
    signs = sorted({sign for each in entries for sign in each.signs})
    while True:
        weights = _regression(entries, signs)
        if not (spurious := {sign for sign in signs if weights[sign] > 0 and sign not in KINDS.values()}):
            return weights
        signs = [sign for sign in signs if sign not in spurious]


def _regression(entries: Sequence[Settled], signs: Sequence[str]) -> dict[str, float]:
    inputs = np.array([[math.log1p(each.lead), *(sign in each.signs for sign in signs)] for each in entries])
    right, weights = np.array([each.right for each in entries]), np.zeros(len(signs) + 1)
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (right - chances) - weights)
    return dict(zip((LEAD, *signs), map(_rounded, weights), strict=True))


def fit(
    matches: int, each: Callable[[Callable[[int], Lesson], Sequence[int]], Iterator[Lesson]], start: Fitted = START
) -> tuple[Fitted, list[Lesson]]:
    """The chances, and the lessons of the last tutored round. `each` maps a function over seeds."""
    fitted, lessons = start, list[Lesson]()
    for share in ROUNDS:
        lessons = list(each(partial(lesson, fitted=fitted), range(FIRST_SEED, FIRST_SEED + math.ceil(share * matches))))
        fitted = estimated(lessons)
    unaided = each(
        partial(lesson, fitted=fitted, steering=False),
        range(FIRST_SEED + matches, FIRST_SEED + 2 * matches),
    )
    return Fitted(rates=fitted.rates, sureness=sureness(unaided)), lessons


def as_text(fitted: Fitted) -> str:
    """JSON with a line for each question, so that a change can be read."""
    lines = ",\n".join(f"{json.dumps(question)}: {json.dumps(rates)}" for question, rates in fitted.rates.items())
    return f'{{"sureness": {json.dumps(fitted.sureness)}, "rates": {{\n{lines}\n}}}}\n'


def _weight(chance: float, counts: Sequence[tuple[int, int]]) -> float:
    """The weight under which the matches' counts are likeliest, as draws from a beta-binomial distribution."""
    distinct = Counter(counts)

    def likelihood(weight: float) -> float:
        yes, no = weight * chance, weight * (1 - chance)
        base = math.lgamma(weight) - math.lgamma(yes) - math.lgamma(no)
        seen = sum(
            times * (base + math.lgamma(yes + hits) + math.lgamma(no + cases - hits) - math.lgamma(weight + cases))
            for (hits, cases), times in distinct.items()
        )
        return seen - (math.log2(weight) - 5) ** 2 / 16  # With few cases, a middling weight.

    return max(WEIGHTS, key=likelihood)


def _rounded(number: float) -> float:
    return float(f"{number:.3g}")


def main(
    matches: Annotated[int, typer.Option(min=10, help="How many matches the last tutored round referees.")] = 240,
    jobs: Annotated[int, typer.Option(min=1, help="Matches to referee at once, each on one core.")] = 1,
    output: Path = FILE,
) -> None:
    """Fits the referee's chances on generated matches. The same options give the same file."""
    with ProcessPoolExecutor(jobs) as pool:
        output.write_text(as_text(fit(matches, pool.map)[0]), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
