"""Seeded matches with every kind of behaviour, read by a stand-in for vision."""

from collections import Counter
from dataclasses import replace

import pytest

from controller.match.codec import decode, encode
from controller.match.events import Breach, Void, Voided
from controller.match.state import fold
from controller.match.turns import CubeCall
from controller.referee.options import TOURNAMENT
from controller.simulation.acting import Manners
from controller.simulation.marking import mark
from controller.simulation.players import play_match
from tests.controller.referee.sighting import refereed
from tests.controller.simulation.late_start import joined_at

RESTLESS = Manners(cocked=0.15, tried=0.25, fast=0.3, resting=0.15, tie=1.0, reseated=1.0)


@pytest.mark.parametrize("seed, shared_dice", [(0, False), (3, True)])
def test_every_turn_of_a_restless_match_is_right(seed, shared_dice):
    script = play_match(seed, 3, errors=0.08)
    referee, events = refereed(script, replace(RESTLESS, shared_dice=shared_dice), seed)
    marks = mark(script.truth, referee.state)
    assert marks.right == marks.turns > 40
    assert marks.illegal_flagged == marks.illegal > 2
    assert (marks.false_alarms, marks.games_wrong) == (0, 0)
    assert fold(decode(encode(event)) for event in events) == referee.state


def test_poor_vision_and_missed_turns_cost_sureness_but_not_truth():
    script = play_match(22, 3, errors=0.04)
    referee, _ = refereed(script, replace(Manners.lifelike(22), missed=0.06), 22, noise=0.02)
    marks = mark(script.truth, referee.state)
    assert (marks.silent_wrong, marks.false_alarms, marks.games_wrong) == (0, 0, 0)
    assert marks.unsure > 0
    assert marks.right >= 0.9 * marks.turns


def test_a_recording_may_start_in_mid_game():
    whole = play_match(24, 1, errors=0.0)
    assert not isinstance(whole.games[0].entries[20], CubeCall)
    script = joined_at(whole, 20)
    marks = mark(script.truth, refereed(script, Manners())[0].state)
    assert marks.right == marks.turns == len(whole.games[0].entries) - 20


@pytest.mark.parametrize("seed, shared_dice", [(10, False), (1, True)])
def test_faults_other_than_plays_are_flagged_and_cost_no_turn(seed, shared_dice):
    script, acted = play_match(seed, 3, errors=0.04, wrong_set_ups=1.0), []
    manners = Manners(shared_dice, on_checker=0.1, premature=0.1, out_of_turn=0.1, forbidden_double=0.08)
    referee, events = refereed(script, manners, seed, options=TOURNAMENT, on_breach=lambda *each: acted.append(each))
    flagged = Counter((flag.breach, flag.side) for flag in referee.state.flags if flag.breach is not Breach.MISPLAY)
    assert flagged <= Counter(acted)
    # With shared dice nothing shows who threw, so there a roll out of turn is only void.
    assert len({breach for breach, _ in flagged}) == (2 if shared_dice else 4)
    assert any(isinstance(event, Voided) and event.reason is Void.ON_CHECKER for event in events)
    marks = mark(script.truth, referee.state)
    assert (marks.right, marks.false_alarms) == (marks.turns, 0)


def test_dice_that_are_never_found_spoil_no_other_turn():
    script = play_match(305, 3, errors=0.06)
    marks = mark(script.truth, refereed(script, Manners.lifelike(305), 305, overlooked=0.1)[0].state)
    assert (marks.silent_wrong, marks.false_alarms, marks.games_wrong) == (0, 0, 0)
    assert marks.right >= 0.9 * marks.turns
