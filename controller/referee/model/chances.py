"""Every chance that the referee uses: fitted on generated matches, and adapted to the match in hand.

A chance is that of an answer to a question. Both are words, such as `("dice", "cocked", "thrown again")`: the last is
the answer, and those before it name the question, from the general to the particular. A cost is minus the natural
logarithm of a chance, so 3 is one in twenty.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

Answer = tuple[str, ...]

FILE = Path(__file__).with_name("chances.json")
LEAST = 5e-6
"""No answer is less likely than this, whatever the fit saw."""
LEAD = "lead"
OTHER = "*"
"""Stands for every answer that the fit never met."""


class Rate(NamedTuple):
    chance: float
    weight: float
    """How many cases of the match in hand count as much as the fit does. It is small for a custom."""


class Fitted(BaseModel, frozen=True):
    """The contents of chances.json."""

    rates: dict[str, dict[str, Rate]]
    """The rates by question, with its words joined by slashes, and then by answer."""
    sureness: dict[str, float] = {LEAD: 2.0}
    """What each adds to the log-odds that an entry is right: its signs, and the logarithm of one plus its lead."""

    def rate(self, answer: Answer) -> Rate:
        """A question that was never met takes the rates of the next more general one."""
        for length in range(len(answer) - 1, 0, -1):
            if rates := self.rates.get("/".join(answer[:length])):
                return rates.get(answer[-1]) or rates[OTHER]
        return self.rates[OTHER].get(answer[-1]) or self.rates[OTHER][OTHER]

    def chance_right(self, lead: float, signs: Iterable[str]) -> float:
        odds = self.sureness[LEAD] * math.log1p(lead) + sum(self.sureness.get(sign, 0.0) for sign in signs)
        return 1 / (1 + math.exp(-odds))


@cache
def shipped() -> Fitted:
    return Fitted.model_validate_json(FILE.read_bytes())


class Costs(dict[Answer, float]):
    """The cost of each answer at this table."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted = fitted
        self.tallies: defaultdict[Answer, Counter[str]] = defaultdict(Counter)
        """The answers that each question has had in this match."""
        self._asked: defaultdict[Answer, list[Answer]] = defaultdict(list)

    def __missing__(self, answer: Answer) -> float:
        (chance, weight), tally = self.fitted.rate(answer), self.tallies[answer[:-1]]
        chance = (chance * weight + tally[answer[-1]]) / (weight + tally.total())
        self[answer] = cost = -math.log(max(chance, LEAST))
        self._asked[answer[:-1]].append(answer)
        return cost

    def of(self, answers: Iterable[Answer]) -> float:
        return sum(map(self.__getitem__, answers))

    def learn(self, answers: Iterable[Answer]) -> None:
        for answer, times in Counter(answers).items():
            self.tallies[answer[:-1]][answer[-1]] += times
            for stale in self._asked.pop(answer[:-1], ()):
                del self[stale]
