"""Boards that look like a breach and are none, or cannot be vouched for."""

import pytest

from controller.match.events import Breach, Flagged
from controller.match.turns import Illegal
from controller.referee.options import HOME, RECORDING
from tests.controller.referee.scenes import DARK, LIGHT, Club, die
from vision.observation import Count


def verdicts(club):
    return [entry.illegal for entry in club.entries if entry.illegal] + club.told(Flagged)


@pytest.mark.parametrize("options", [HOME, RECORDING])
def test_a_checker_that_is_knocked_in_the_same_breath_as_a_play_is_no_part_of_it(options):
    club = Club(options).opened().throw(LIGHT, 6, 4).move(LIGHT, "24/18 13/9 5/4", wait=5).move(LIGHT, "4/5")
    club.lift().turn(DARK, "65", "13/2")
    assert (verdicts(club), club.entries[2].play) == ([], "24/18 13/9")


def test_players_who_lift_the_dice_first_may_think_in_mid_play():
    club = Club().opened()
    for side, play in (LIGHT, "13/11 24/23"), (DARK, "13/11 24/23"), (LIGHT, "11/9 23/22"), (DARK, "11/9 23/22"):
        club.throw(side, 2, 1).lift().move(side, play, wait=1)
    club.throw(LIGHT, 5, 3).cover_dice().wait(0.2).move(LIGHT, "13/8", wait=0.2).unseen = frozenset()
    club.wait(6).move(LIGHT, "13/10").turn(DARK, "53", "13/5")
    assert (verdicts(club), club.entries[6].play) == ([], "13/10 13/8")


def test_a_pause_on_a_legal_play_that_was_long_tried_and_is_misread_is_no_misplay():
    club = Club(HOME).opened().throw(LIGHT, 5, 2)
    for _ in range(3):
        club.move(LIGHT, "13/8 24/22").move(LIGHT, "8/13 22/24")
    club.move(LIGHT, "13/8")
    club.readings[club.place(LIGHT, 10)] = {Count(1, 0): 1.0}
    club.wait(5).readings.clear()
    assert verdicts(club.move(LIGHT, "13/11").lift().turn(DARK, "65", "13/2")) == []


@pytest.mark.parametrize(("stated", "breaches"), [(1.0, [Breach.FORBIDDEN_DOUBLE]), (0.8, [])])
def test_ornaments_that_pass_for_dice_make_no_double_too_late(stated, breaches):
    club = Club().opened().settled_in()
    club.dice = tuple(die(x, 0.3, {face: stated, 6: 1 - stated}) for x, face in ((0.7, 4), (0.8, 2)))
    assert club.wait(2).offer().wait(2).breaches == breaches


@pytest.mark.parametrize(("later_s", "unsure"), [(2, True), (30, False)])
def test_nothing_is_proved_just_after_the_camera_was_blind(later_s, unsure):
    club = Club().opened()
    club.t += 5
    club.wait(later_s).throw(LIGHT, 5, 2).move(LIGHT, "13/8 13/10").lift()
    assert (club.last.illegal, club.last.unsure) == (Illegal.OPEN, unsure)
