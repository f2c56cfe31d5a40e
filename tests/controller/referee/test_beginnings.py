"""Games that do not begin with a tidy opening position."""

from dataclasses import replace

import pytest

from controller.match.events import Breach
from controller.match.turns import Doubt
from controller.referee.options import HOME, RECORDING
from controller.referee.progress import Phase
from controller.rules import OPENING, Cube, Ending, Move, moved
from tests.controller.referee.scenes import DARK, LIGHT, Club, position
from vision.observation import CubeSighting
from vision.profile import SEATINGS

JOINING = replace(RECORDING, joins_mid_game=True)
WRONG = moved(OPENING, DARK, [Move(8, 7)] * 3)
MIDDLE = position({24: 2, 13: 4, 8: 2, 6: 4, 5: 3}, {21: 2, 13: 4, 8: 3, 6: 4, 4: 2})


def under_way(options=JOINING, **table):
    club = Club(options, **table, board=MIDDLE)
    return club.turn(DARK, "43", "13/6").turn(LIGHT, "21", "13/10").turn(DARK, "52", "13/8 6/4")


def wrongly_set_up(options=HOME):
    return Club(options, board=WRONG).throw(None, 3, 1).move(LIGHT, "8/5 6/5").lift()


@pytest.mark.parametrize("seating", SEATINGS)
def test_a_recording_that_begins_in_mid_game_is_read_from_the_picture(seating):
    club = under_way(seating=seating).turn(LIGHT, "65", "24/13")
    assert (club.state.game.start, club.state.seating, club.state.position) == (MIDDLE, seating, club.board)
    assert [(turn.side, turn.doubts) for turn in club.entries] == [
        (DARK, (Doubt.BOARD,)),
        (LIGHT, ()),
        (DARK, ()),
        (LIGHT, ()),
    ]


def test_it_begins_with_the_cube_as_it_lies():
    assert under_way(cube=CubeSighting(-0.07, 0.95, {4: 1.0})).state.match.cube == Cube(4, LIGHT)


def test_the_few_turns_before_the_first_set_up_are_kept():
    club = under_way().set_up().opened()
    assert [(len(game.entries), game.outcome and game.outcome.ending) for game in club.state.games] == [
        (3, Ending.RESIGNATION),
        (2, None),
    ]


def test_a_table_says_that_it_missed_the_play_before_its_first_set_up():
    assert [turn.doubts for turn in under_way(HOME).set_up().opened().entries] == [(Doubt.MISSED,), ()]


def test_a_first_turn_that_was_missed_is_worked_out():
    club = Club(board=moved(OPENING, LIGHT, [Move(8, 5), Move(6, 5)])).turn(DARK, "42", "8/4 6/4")
    assert ([(turn.play, turn.unsure) for turn in club.entries], club.breaches) == (
        [("8/5 6/5", True), ("8/4 6/4", False)],
        [],
    )


@pytest.mark.parametrize("side", [LIGHT, DARK])
def test_a_given_start_whose_dice_were_already_played_convicts_nobody(side):
    club = Club(JOINING, MIDDLE, LIGHT, board=position({}, {6: 1})).throw(LIGHT, 6, 2)
    club.board = MIDDLE
    club.wait(2).lift().turn(side, "43", "13/6").turn(side.opponent, "21", "13/10")
    assert [(turn.side, turn.illegal) for turn in club.entries] == [(side, None), (side.opponent, None)]


def test_a_wrong_set_up_that_is_put_right_under_the_first_play_is_no_play():
    club = wrongly_set_up().move(DARK, "7/8 7/8 7/8").wait(1).turn(DARK, "42", "8/4 6/4")
    assert (club.state.game.start, club.breaches) == (OPENING, [Breach.WRONG_SET_UP])
    assert [(turn.play, turn.illegal, turn.unsure) for turn in club.entries] == [
        ("8/5 6/5", None, False),
        ("8/4 6/4", None, False),
    ]


def test_a_game_on_a_wrong_set_up_may_begin_again():
    club = wrongly_set_up().turn(DARK, "42", "13/7").set_up()
    assert (club.state.past, club.state.game.start, club.entries, club.progress.phase) == ((), OPENING, [], Phase.ROLL)


def test_a_wrong_set_up_stands_after_as_many_turns_as_the_setting_says():
    club = wrongly_set_up(replace(HOME, set_up_stands_after=0)).move(DARK, "7/8 7/8 7/8").wait(4)
    assert (club.state.game.start, club.progress.phase) == (WRONG, Phase.RESTORE)


@pytest.mark.parametrize("first_game_was_over", [True, False])
def test_a_game_that_began_while_the_camera_was_blind_is_joined(first_game_was_over):
    club = Club(start=position({2: 2, 1: 3}, {6: 5}), on_roll=LIGHT).turn(LIGHT, "21", "2/off 1/off")
    if first_game_was_over:
        club.offer().drop()
    club.t, club.board = club.t + 60, MIDDLE
    club.wait(1).turn(DARK, "43", "13/6").turn(LIGHT, "21", "13/10").turn(DARK, "52", "13/8 6/4").turn(
        LIGHT, "65", "24/13"
    )
    assert (len(club.state.past), club.state.position, club.breaches) == (1, club.board, [])
    assert club.state.game.entries[0].unsure
