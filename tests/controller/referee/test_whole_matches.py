"""Seeded matches with every kind of behaviour, read by a stand-in for vision."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from controller.match.codec import decode, encode
from controller.match.events import Breach, Void, Voided
from controller.match.state import fold
from controller.referee.options import RECORDING, TOURNAMENT
from controller.simulation.generator import Trial
from controller.simulation.manners import CUSTOMS, Manners
from controller.simulation.marking import false_accusations, mark
from controller.simulation.players import play_match
from controller.simulation.sighting import Eyesight, Flaw
from tests.controller.referee.scenes import short_of

RESTLESS = Manners(cocked=0.15, tried=0.25, fast=0.3, resting=0.15, tie=1.0, reseated=1.0)


def marked(trial):
    referee, events = trial.refereed()
    assert list(false_accusations(trial.script.truth, trial.acted, events)) == []
    assert fold(decode(encode(event)) for event in events) == referee.state
    return mark(trial.script.truth, referee.state)


@pytest.fixture(scope="module", params=[(0, False), (3, True)])
def restless(request):
    seed, shared_dice = request.param
    return marked(Trial(seed, play_match(seed, 3, errors=0.08), replace(RESTLESS, shared_dice=shared_dice)))


def test_a_restless_match_has_the_right_winners_and_its_illegal_plays_are_flagged(restless):
    assert restless.right > 0.95 * restless.turns > 40
    assert restless.illegal_flagged > 2
    assert restless.games_wrong == 0


def test_every_turn_of_a_restless_match_is_right(restless):
    assert (restless.right, restless.stood_caught) == (restless.turns, restless.stood)


@pytest.mark.parametrize("custom", sorted(set(CUSTOMS) - {"dice in a tray"}))
def test_no_custom_costs_a_turn(custom):
    script = play_match(1, 3, errors=0.0)
    marks = marked(Trial(1, replace(script, games=script.games[:2]), Manners.with_customs([custom], Random(1))))
    assert (marks.right, marks.games_wrong) == (marks.turns, 0)


@pytest.mark.parametrize("seed", [0, 2])
def test_with_dice_never_seen_the_plays_are_recorded_and_each_open_roll_is_unsure(seed):
    trial = Trial(seed, play_match(seed, 1, errors=0.0), Manners(dice_tray=True))
    true, told = trial.script.games[0], trial.refereed()[0].state.games[0]
    assert [turn.after for turn in told.entries] == [turn.after for turn in true.entries]
    assert all(said.unsure or said.roll == real.roll for said, real in zip(told.entries, true.entries, strict=True))
    assert not all(turn.unsure for turn in told.entries)
    assert told.outcome.winner is true.outcome.winner


@pytest.mark.parametrize("place", [3, 14, 18, 21])
@pytest.mark.parametrize("kind", ["bare", "always", "swapped", "missed"])
def test_a_place_that_is_misread_with_confidence_for_a_whole_game_costs_no_turn(kind, place):
    flaw = Flaw(place, kind, light=kind != "swapped", height=1, since=0.0, until=1e6, share=1.0)
    marks = marked(Trial(4, play_match(4, 1, errors=0.0), Manners.lifelike(4), Eyesight(flaws=(flaw,))))
    assert (marks.right, marks.games_wrong) == (marks.turns, 0)


@pytest.mark.parametrize(
    "seed",
    [21, pytest.param(22, marks=short_of("a position that was guessed under a hand is soon taken for sure")), 23],
)
def test_poor_vision_and_missed_turns_cost_sureness_but_not_truth(seed):
    eyesight, manners = Eyesight(slips=0.01, glitches=0.01, faint=0.1), replace(Manners.lifelike(seed), missed=0.06)
    marks = marked(Trial(seed, play_match(seed, 3, errors=0.0), manners, eyesight))
    assert (marks.silent_wrong, marks.games_wrong) == (0, 0)
    assert marks.unsure > 0
    assert marks.right >= 0.85 * marks.turns


def test_a_recording_may_start_in_mid_game():
    whole = play_match(24, 1, errors=0.0)
    marks = marked(Trial(0, whole.joined_at(20), options=replace(RECORDING, joins_mid_game=True)))
    assert marks.right == marks.turns == len(whole.games[0].entries) - 20


@pytest.mark.parametrize("seed, shared_dice", [(10, False), (1, True)])
def test_faults_other_than_plays_are_flagged_and_cost_no_turn(seed, shared_dice):
    manners = Manners(shared_dice, on_checker=0.1, premature=0.1, out_of_turn=0.1, forbidden_double=0.08)
    script = play_match(seed, 11, errors=0.0, wrong_set_ups=1.0)
    trial = Trial(seed, replace(script, games=script.games[:2]), manners, options=TOURNAMENT)
    referee, events = trial.refereed()
    flagged = Counter((flag.breach, flag.side) for flag in referee.state.flags)
    assert flagged <= Counter((breach, side) for _, breach, side in trial.breaches)
    # With shared dice nobody can throw early, and only the half shows who threw.
    expected = {Breach.WRONG_SET_UP, Breach.FORBIDDEN_DOUBLE}
    expected |= set() if shared_dice else {Breach.PREMATURE_ROLL, Breach.ROLL_OUT_OF_TURN}
    assert {breach for breach, _ in flagged} >= expected
    assert any(isinstance(event, Voided) and event.reason is Void.ON_CHECKER for event in events)
    marks = mark(trial.script.truth, referee.state)
    assert (marks.right, marks.false_alarms) == (marks.turns, 0)


def test_dice_that_are_never_found_spoil_no_other_turn():
    marks = marked(Trial(305, play_match(305, 3, errors=0.0), Manners.lifelike(305), Eyesight(overlooked=0.1)))
    assert (marks.silent_wrong, marks.games_wrong) == (0, 0)
    assert marks.right >= 0.9 * marks.turns


@pytest.mark.parametrize("seed", [25, 26])
def test_a_recording_may_start_in_mid_game_with_dice_never_seen(seed):
    script, options = play_match(seed, 1, errors=0.0).joined_at(20), replace(RECORDING, joins_mid_game=True)
    state = Trial(0, script, Manners(dice_tray=True), options=options).refereed()[0].state
    true, told = ({turn.after for turn in game.entries} for game in (script.games[0], state.games[0]))
    assert len(true & told) > 0.8 * len(true)
    assert mark(script.truth, state).silent_wrong == 0
