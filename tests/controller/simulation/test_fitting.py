"""The referee's chances are counted from generated matches."""

import math
from collections import Counter
from random import Random

import pytest

from controller.referee.model.chances import Costs, Fitted
from controller.simulation.fitting import Lesson, Settled, as_text, estimated, sureness


def test_a_custom_is_learned_at_a_table_much_sooner_than_an_accident():
    lessons = [
        Lesson(
            (),
            {("custom",): Counter({"yes" if table % 5 == 0 else "no": 50}), ("accident",): Counter(yes=10, no=40)},
            [],
        )
        for table in range(40)
    ]
    costs = Costs(Fitted.model_validate_json(as_text(estimated(lessons))))
    assert [math.exp(-costs[question, "yes"]) for question in ("custom", "accident")] == pytest.approx(
        [0.2] * 2, abs=0.01
    )
    costs.learn([("custom", "yes"), ("accident", "yes")] * 4)
    assert math.exp(-costs["custom", "yes"]) > 0.8
    assert math.exp(-costs["accident", "yes"]) < 0.25


def test_sureness_recovers_the_odds_that_made_the_leads():
    luck, odds = Random(0), Fitted(rates={}, sureness={"lead": 1.6, "turn": -0.5, "no dice": -1.5})
    cases = [(luck.uniform(0, 10), frozenset(["turn", "no dice"][: luck.randint(1, 2)])) for _ in range(20_000)]
    entries = [Settled(lead, signs, luck.random() < odds.chance_right(lead, signs)) for lead, signs in cases]
    assert sureness([Lesson((), {}, entries)]) == pytest.approx(odds.sureness, abs=0.1)
