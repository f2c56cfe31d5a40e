"""The quick part of `python -m benchmarks.event`."""

import pytest

from benchmarks.event import run_event
from controller.match.state import MatchState
from controller.table.orders import Considered


@pytest.mark.parametrize("seed", [0, 1])
def test_table_hall_and_files_agree_after_every_step(seed):
    counts, fault = run_event(seed, tables=3, steps=150)
    assert fault == ""
    assert (
        counts["stale orders that were sent"]
        and counts["orders that changed a result"]
        and counts["edits that were saved"]
    )


def test_it_finds_a_forfeit_that_outlives_a_corrected_result(monkeypatch):
    monkeypatch.setattr(MatchState, "closed", property(lambda state: state.closing))
    assert any("names two results" in run_event(seed, tables=1, steps=150)[1] for seed in range(10))


def test_it_finds_an_order_that_ignores_what_its_page_showed(monkeypatch):
    monkeypatch.setattr(Considered, "meant", lambda considered, now: considered.order)
    assert any("a stale order changed" in run_event(seed, tables=1, steps=60)[1] for seed in range(10))
