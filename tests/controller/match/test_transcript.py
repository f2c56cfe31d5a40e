"""A match that leaves as a file and comes back says the same of every turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.formats import replay_text, write_mat, write_sgf
from controller.library.conversion import events_of
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.match.turns import CubeCall, Illegal
from controller.rules import Terms
from tests.controller.formats.records import unruly_record


def verdicts(state):
    """Of every cube action and every turn with a roll, in its place, with the board that it left."""
    return [
        (number, entry.side, entry.action)
        if isinstance(entry, CubeCall)
        else (number, entry.side, entry.roll, entry.illegal, entry.fault, entry.placed, entry.after, entry.play)
        for number, game in enumerate(state.games, 1)
        for entry in game.entries
        if isinstance(entry, CubeCall) or entry.roll
    ]


@pytest.mark.parametrize("write", [write_mat, write_sgf])
@settings(max_examples=60)
@given(st.integers(), st.sampled_from([Terms(7), Terms(beavers=True), Terms(3, nackgammon=True)]))
def test_any_record_keeps_the_verdict_of_each_turn(write, seed, terms):
    state = fold(events_of(unruly_record(seed, terms), "table"))
    replay = replay_text(write(as_record(state)))
    again = fold(events_of(replay.record, "file"))
    assert verdicts(again) == verdicts(state)
    assert [game.outcome for game in again.games] == [game.outcome for game in state.games]
    stood = [(game, state.name(side), turn[0]) for game, side, *turn in verdicts(state) if Illegal.STOOD in turn]
    accused = [(game, f"The file marks {name}'s play of {roll} as illegal.") for game, name, roll in stood]
    assert [(found.game, found.what) for found in replay.illegal] == accused
