"""What the table says, and how soon."""

from dataclasses import replace

import pytest

from controller.match import orders
from controller.match.events import GameEnded
from controller.match.state import apply
from controller.referee.options import HOME, TOURNAMENT
from controller.rules import Match, Reason, Terms, Win
from tests.controller.referee.scenes import DARK, LIGHT, Club, position


@pytest.mark.parametrize("options", [HOME, TOURNAMENT])
def test_lifting_the_dice_with_a_hit_blot_still_on_its_point_says_so_at_once(options):
    club = Club(options).opened().turn(LIGHT, "21", "13/10").turn(DARK, "65", "24/13")
    club.throw(LIGHT, 5, 1).move(LIGHT, "6/1 8/7").lift()
    assert club.progress.fault.reason is Reason.BLOT_NOT_ON_BAR


def test_a_wrong_distance_is_named_as_the_checker_went():
    start = position({13: 5, 11: 2, 8: 3, 6: 5}, {6: 15})
    fault = Club(start=start, on_roll=LIGHT).throw(LIGHT, 3, 1).move(LIGHT, "13/8 11/10").lift().progress.fault
    assert (fault.reason, fault.distance) == (Reason.WRONG_DISTANCE, 5)


@pytest.mark.parametrize(("win", "winner"), [(Win.GAMMON, LIGHT), (Win.SINGLE, None)])
def test_an_unsure_gammon_ends_the_match_only_once_it_is_confirmed(win, winner):
    club = Club(HOME, position({2: 1, 1: 1}, {6: 15}), LIGHT, Match.starting(Terms(2))).turn(LIGHT, "21", "2/off 1/off")
    club.events.append(GameEnded(club.t, 0, replace(club.state.past[0].outcome, unsure=True)))
    assert not apply(club.state, club.events[-1]).over
    assert club.resumed().state.unconfirmed_gammon == 0
    assert club.obey(orders.CorrectOutcome(0, LIGHT, win)).state.winner is winner


def test_points_that_are_hidden_in_the_first_turns_are_no_wrong_set_up():
    club = Club(HOME)
    club.hidden = {club.place(LIGHT, point) for point in (24, 23, 22, 19)}
    club.opened().hidden = set()
    club.turn(LIGHT, "61", "13/7 8/7")
    assert ([turn.illegal for turn in club.entries], club.breaches) == ([None] * 3, [])
