import pytest

from controller.match.events import Breach
from controller.match.turns import Doubt, Illegal
from controller.referee.options import HOME, TOURNAMENT
from controller.referee.progress import Phase
from controller.rules import Reason, Roll, Shift
from tests.controller.referee.scenes import DARK, LIGHT, Club, position, short_of
from vision.observation import Count

BEARING_OFF = position({6: 3, 5: 2, 2: 3, 1: 2}, {6: 5, 5: 5})


def miscounted(options=TOURNAMENT):
    return Club(options).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8 13/10")


def test_an_illegal_play_is_named_when_the_dice_are_lifted_with_what_to_put_back():
    club = miscounted()
    assert len(club.entries) == 2
    club.lift()
    assert (club.last.illegal, club.last.unsure, club.last.roll) == (Illegal.OPEN, False, Roll(5, 2))
    assert (club.progress.phase, club.progress.fault.reason) == (Phase.ILLEGAL, Reason.WRONG_DISTANCE)
    assert set(club.progress.put_back) == {Shift(LIGHT, 8, 13), Shift(LIGHT, 10, 13)}


@pytest.mark.parametrize("dice_put_back", [False, True])
def test_an_illegal_play_that_is_made_again_is_corrected(dice_put_back):
    club = miscounted().lift()
    wrong = club.board
    if dice_put_back:
        club.throw(LIGHT, 5, 2)
    club.move(LIGHT, "8/13 10/13")
    assert club.progress.phase is Phase.MOVE
    club.move(LIGHT, "13/8 13/11").lift().turn(DARK, "65", "13/2")
    turn = club.entries[2]
    assert (turn.illegal, turn.attempt, turn.play, turn.unsure) == (Illegal.CORRECTED, wrong, "13/11 13/8", False)
    assert len(club.entries) == 4
    assert set(turn.pictures) <= club.state.precious_pictures


@pytest.mark.parametrize("next_roll, play", [("65", "13/2"), ("52", "13/6")])
def test_an_illegal_play_stands_once_the_opponent_has_rolled(next_roll, play):
    club = miscounted().lift().turn(DARK, next_roll, play)
    assert [(turn.illegal, turn.unsure) for turn in club.entries[2:]] == [(Illegal.STOOD, False), (None, False)]
    assert club.state.position == club.board


def test_an_illegal_play_stands_once_the_opponent_has_doubled():
    assert miscounted().lift().offer().entries[2].illegal is Illegal.STOOD


def test_a_wrong_position_is_an_error_after_three_seconds_and_not_before():
    club = miscounted(HOME).wait(2)
    assert (club.breaches, club.progress.fault) == ([], None)
    club.wait(1)
    assert (club.breaches, club.progress.fault.reason) == ([Breach.MISPLAY], Reason.WRONG_DISTANCE)
    assert club.move(LIGHT, "10/11").progress.fault is None
    assert club.lift().last.illegal is Illegal.CORRECTED


def test_a_slip_that_is_mended_at_once_is_no_error():
    assert miscounted().wait(1).move(LIGHT, "10/11").lift().last.illegal is None


def test_a_checker_held_in_the_hand_is_no_error():
    assert Club().opened().throw(LIGHT, 5, 2).move(LIGHT, "13/off").wait(10).breaches == []


def test_a_doubtful_die_makes_the_same_play_unsure_and_keeps_what_was_seen():
    turn = Club().opened().throw(LIGHT, 5, {2: 0.8, 3: 0.2}).move(LIGHT, "13/8 13/10").lift().last
    assert (turn.illegal, turn.doubts, turn.seen_roll, turn.roll) == (None, (Doubt.DICE,), Roll(5, 2), Roll(5, 3))


def test_a_doubtful_die_that_the_play_bears_out_is_sure():
    assert not Club().opened().throw(LIGHT, 5, {2: 0.6, 3: 0.4}).move(LIGHT, "13/8 13/11").lift().last.unsure


def test_in_a_tournament_lifting_the_dice_ends_half_a_play():
    club = Club(TOURNAMENT).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8").lift().wait(2)
    assert club.progress.fault.reason is Reason.BOTH_DICE
    assert club.move(LIGHT, "13/11").last.illegal is Illegal.CORRECTED


def test_at_home_half_a_play_stands_when_the_opponent_plays_on():
    club = Club(HOME).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8").lift().throw(DARK, 6, 5)
    club.move(DARK, "13/2", wait=1.2).lift()
    assert [(turn.play, turn.illegal) for turn in club.entries[2:]] == [("13/8", Illegal.STOOD), ("13/2", None)]


def test_a_turn_that_is_passed_although_a_play_exists_stands_as_illegal():
    club = Club().opened().turn(LIGHT, "52", "").turn(DARK, "65", "13/2")
    assert (club.entries[2].fault.reason, club.last.play) == (Reason.NOT_PLAYED, "13/2")


@pytest.mark.parametrize(
    "play, reason",
    [
        ("13/8 24/22 6/4", Reason.TOO_MANY_MOVES),
        ("24/19 13/11", Reason.BLOCKED),
        ("8/13 6/4", Reason.BACKWARDS),
    ],
)
def test_what_is_seen_is_never_bent_into_a_legal_play(play, reason):
    club = Club().opened().throw(LIGHT, 5, 2).move(LIGHT, play).lift()
    assert (club.last.after, club.last.fault.reason, club.last.unsure) == (club.board, reason, False)


def test_a_checker_of_the_opponents_that_has_moved_is_pointed_out_and_blames_nobody():
    club = Club(HOME).opened().throw(LIGHT, 5, 2).move(DARK, "13/9").wait(3)
    assert (club.progress.phase, club.progress.put_back, club.breaches) == (Phase.RESTORE, (Shift(DARK, 9, 13),), [])


def test_bearing_off_too_early_is_an_error():
    club = Club().opened().throw(LIGHT, 6, 2).move(LIGHT, "6/off 13/11").lift(2)
    assert (club.last.fault.reason, club.last.after) == (Reason.NOT_ALL_HOME, club.board)


@pytest.mark.parametrize(
    ("trays", "illegal"),
    [(False, None), pytest.param(True, Illegal.CORRECTED, marks=short_of("the trays are not counted"))],
)
def test_a_checker_too_many_borne_off_may_be_in_the_hand_unless_the_tray_shows_it(trays, illegal):
    club = Club(start=BEARING_OFF, on_roll=LIGHT, trays=trays).throw(LIGHT, 6, 1).move(LIGHT, "6/off 2/off").wait(4)
    club.move(LIGHT, "off/2").move(LIGHT, "1/off").throw(DARK, 2, 1)
    assert (club.last.illegal, club.last.play) == (illegal, "6/off 1/off")


def test_a_correction_after_the_next_throw_is_followed():
    club = miscounted().lift().throw(DARK, 6, 5).move(LIGHT, "10/11", wait=2).move(DARK, "13/2").lift()
    assert [turn.illegal for turn in club.entries[2:]] == [Illegal.CORRECTED, None]
    assert club.state.position == club.board and not club.last.unsure


@short_of("two places that were misread for a while are nearly as likely")
def test_a_correction_after_the_next_throw_is_sure():
    club = miscounted().lift().throw(DARK, 6, 5).move(LIGHT, "10/11", wait=2).move(DARK, "13/2").lift()
    assert not club.entries[2].unsure


def test_the_same_roll_after_a_close_out_is_a_new_turn_and_not_a_correction():
    closed = dict.fromkeys(range(1, 7), 2)
    club = Club(start=position({**closed, 20: 3}, {25: 1, 13: 14}), on_roll=LIGHT).turn(LIGHT, "21", "20/16")
    club.throw(LIGHT, 2, 1).move(LIGHT, "20/17", wait=1).lift().throw(LIGHT, 6, 5)
    assert [(turn.play, turn.illegal) for turn in club.entries] == [
        ("20/16", Illegal.STOOD),
        ("", None),
        ("20/17", None),
        ("", None),
    ]


def test_half_a_play_that_is_made_again_while_the_opponent_is_on_the_bar_stays_on_record():
    club = Club(start=position({13: 5, 6: 5, 5: 2, 2: 3}, {25: 1, 13: 14}), on_roll=LIGHT)
    club.turn(LIGHT, "52", "13/8").wait(3).move(LIGHT, "8/13").throw(LIGHT, 5, 2).move(LIGHT, "13/6").lift()
    assert [(turn.play, turn.illegal) for turn in club.entries] == [("13/6", Illegal.CORRECTED)]


def test_a_play_that_is_as_far_from_legal_as_two_missed_turns_is_unsure():
    club = Club().opened().throw(LIGHT, 5, 2).lift(0.2)
    club.move(LIGHT, "13/8 13/11 13/7", wait=0).move(DARK, "13/4 13/3", wait=0.2).throw(DARK, 2, 1)
    assert club.move(DARK, "24/21").lift().entries[2].unsure


def test_a_checker_one_pip_too_far_onto_a_full_row_is_not_taken_for_one_in_the_hand():
    club = Club(HOME).opened().throw(LIGHT, 6, 4)
    club.readings[club.place(LIGHT, 13)] = {Count(6, 0): 0.85, Count(7, 0): 0.13, Count(5, 0): 0.02}
    assert club.move(LIGHT, "24/13").lift(2).last.illegal is Illegal.OPEN
