"""Ordinary play, and the habits for which nobody is accused."""

import pytest

from calibration.seating import expected_counts
from controller.match.events import Breach, GameStarted, Void, Voided
from controller.match.state import fold
from controller.match.turns import Doubt, Illegal, Inference
from controller.referee.options import HOME, TOURNAMENT
from controller.referee.progress import Phase
from controller.rules import BAR, Match, Roll, Terms
from tests.controller.referee.scenes import DARK, LIGHT, RED, WHITE, Club, die, position
from vision.observation import Count
from vision.profile import SEATINGS

CLOSED = dict.fromkeys(range(1, 7), 2)
ON_BAR = position({6: 2, 5: 2, 4: 2, 13: 9}, {BAR: 1, 13: 14})


def summary(club):
    return [(turn.side, str(turn.roll), turn.play, turn.illegal, turn.unsure) for turn in club.entries]


@pytest.mark.parametrize("seating", SEATINGS)
def test_two_turns_are_recorded_whichever_way_round_the_board_stands(seating):
    club = Club(seating=seating).opened()
    assert club.told(GameStarted)[0].seating == seating
    assert summary(club) == [(LIGHT, "31", "8/5 6/5", None, False), (DARK, "42", "8/4 6/4", None, False)]
    assert (club.progress.phase, club.progress.side) == (Phase.ROLL, LIGHT)
    assert fold(club.events) == club.state


def test_progress_shows_the_lifted_checker_and_what_remains():
    club = Club().opened().throw(LIGHT, 6, 1)
    assert club.progress.stage.remaining == (6, 1)
    club.move(LIGHT, "13/off")
    assert club.progress.lifted == 13
    club.move(LIGHT, "off/7")
    assert (club.progress.lifted, club.progress.stage.remaining) == (None, (1,))


def test_nothing_changes_while_the_table_is_idle():
    club = Club().opened().throw(LIGHT, 6, 1)
    state, progress = club.state, club.progress
    assert club.wait(10).state is state
    assert club.progress is progress


def test_a_tried_play_is_not_judged():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "24/18 24/23").wait(10)
    assert len(club.entries) == 2
    club.move(LIGHT, "18/24 23/24").move(LIGHT, "13/7 8/7").lift()
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]


def test_shared_dice_end_the_turn_at_the_next_throw_even_with_the_same_roll():
    club = Club().throw(None, 3, 1).move(LIGHT, "8/5 6/5").throw(DARK, 3, 1).move(DARK, "8/5 6/5").throw(LIGHT, 3, 1)
    assert summary(club) == [(side, "31", "8/5 6/5", None, False) for side in (LIGHT, DARK)]


def test_dice_may_stay_on_the_board_while_the_opponent_throws():
    club = Club(HOME).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7 8/7").throw(DARK, 6, 5, keep=True)
    assert (club.progress.side, club.progress.roll, club.breaches) == (DARK, Roll(6, 5), [])


def test_a_tied_opening_is_thrown_again_and_may_double_the_stake():
    club = Club(match=Match(Terms(automatic_doubles=1))).throw(None, 4, 4)
    assert club.progress.void is Void.TIE
    club.lift().throw(None, 2, 5).move(DARK, "13/8 13/11").lift()
    assert summary(club) == [(DARK, "52", "13/11 13/8", None, False)]
    assert club.state.match.cube.value == 2


@pytest.mark.parametrize("flat", [0.05, 1.0])
def test_a_cocked_throw_is_void_even_if_it_looked_flat(flat):
    club = Club().opened().throw(LIGHT, 5, 5, flat=flat).lift().turn(LIGHT, "61", "13/7 8/7")
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]
    assert [event.reason for event in club.told(Voided)] == [Void.COCKED if flat < 0.5 else Void.NOT_PLAYED]


def test_a_die_on_a_checker_counts_at_home_and_not_in_a_tournament():
    assert Club(HOME).opened().throw(LIGHT, 6, 1, on_checker=True).progress.phase is Phase.MOVE
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1, on_checker=True)
    assert club.progress.void is Void.ON_CHECKER
    club.move(LIGHT, "13/7 8/7").lift()
    assert (club.last.play, club.breaches) == ("13/7 8/7", [Breach.INVALID_ROLL_PLAYED])


def test_at_home_dice_lifted_early_keep_their_roll():
    club = Club(HOME).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").lift().wait(10)
    assert (club.progress.phase, club.progress.stage.remaining) == (Phase.MOVE, (1,))
    assert summary(club.move(LIGHT, "8/7"))[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]


def test_even_in_a_tournament_a_play_finished_in_the_same_breath_is_legal():
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").lift(0.6).move(LIGHT, "8/7")
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]


@pytest.mark.parametrize("stands", [True, False])
def test_a_premature_roll_waits_its_turn_and_is_flagged_once_it_is_played(stands):
    club = Club(HOME).with_options(premature_roll_stands=stands).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7")
    assert club.throw(DARK, 6, 5, keep=True).progress.side is LIGHT
    club.move(LIGHT, "8/7").wait(1.4)
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]
    assert (club.progress.side, club.progress.roll) == (DARK, Roll(6, 5) if stands else None)
    (club if stands else club.lift().throw(DARK, 6, 5)).move(DARK, "13/2").lift()
    assert [(flag.breach, flag.side) for flag in club.state.flags] == [(Breach.PREMATURE_ROLL, DARK)] * stands


def test_a_roll_out_of_turn_is_void_and_flagged():
    club = Club().opened().settled_in().settled_in(again=True).throw(DARK, 6, 6)
    assert (club.breaches, club.progress.void) == ([Breach.ROLL_OUT_OF_TURN], Void.OUT_OF_TURN)
    assert summary(club.lift().turn(LIGHT, "54", "13/4"))[-1] == (LIGHT, "54", "13/4", None, False)
    assert [flag.side for flag in club.state.flags] == [DARK]


@pytest.mark.parametrize("colours", [{LIGHT: RED, DARK: WHITE}, {LIGHT: (50, -40, 30), DARK: WHITE}])
def test_play_goes_on_with_another_set_of_dice(colours):
    club = Club(HOME).opened().settled_in()
    club.colours = colours
    for side in LIGHT, DARK, LIGHT, DARK:
        assert club.throw(side, 4, 3).progress.roll == Roll(4, 3)
        club.move(side, "13/6").lift()
    assert (club.breaches, len(club.entries)) == ([], 12)


def test_a_dance_is_a_turn():
    club = Club(start=ON_BAR, on_roll=DARK).turn(DARK, "64", "").turn(LIGHT, "21", "13/10")
    assert summary(club) == [(DARK, "64", "", None, False), (LIGHT, "21", "13/10", None, False)]


@pytest.mark.parametrize("throws", [False, True])
def test_a_closed_out_player_need_not_throw(throws):
    club = Club(start=position({**CLOSED, 13: 3}, {BAR: 1, 13: 14}), on_roll=LIGHT).turn(LIGHT, "21", "13/10")
    if throws:
        club.turn(DARK, "64", "")
    club.turn(LIGHT, "43", "13/6")
    assert summary(club)[1:] == [
        (DARK, "64" if throws else "None", "", None, False),
        (LIGHT, "43", "13/6", None, False),
    ]


def test_a_die_that_is_missed_or_invented_for_a_frame_changes_nothing():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7")
    dice, events = club.dice, len(club.events)
    for glitch in ((), dice[:1], (*dice, die(0.3, 0.3, 4), die(0.2, 0.3, 2))):
        club.dice = glitch
        club.wait(0.2).dice = dice
        club.wait(0.6)
    assert len(club.events) == events


def test_dice_that_are_pushed_aside_stay_the_same_roll():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").throw(LIGHT, 6, 1).move(LIGHT, "8/7").lift()
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]
    assert not club.told(Voided)


def test_the_opponent_may_throw_the_same_numbers_at_once_and_one_onto_the_same_spot():
    club = Club(HOME).throw(None, 3, 1).move(LIGHT, "8/5 6/5")
    club.lift(0.4).dice = (die(0.3, 0.35, 1, DARK), die(0.1, 0.5, 3, DARK))
    club.wait(1.4)
    assert (len(club.entries), club.progress.side, club.progress.roll) == (1, DARK, Roll(3, 1))


def test_a_die_that_was_never_seen_is_inferred_from_the_play():
    club = Club().opened()
    club.dice = (die(0.7, 0.5, 6),)
    club.wait(1).move(LIGHT, "13/7 8/7").lift().throw(DARK, 2, 1)
    assert summary(club)[2:] == [(LIGHT, "61", "13/7 8/7", None, False)]
    assert Inference.DICE in club.last.inferred


def test_a_missed_turn_is_worked_out_and_does_not_spoil_the_next():
    club = Club().opened().move(LIGHT, "13/7 8/7").turn(DARK, "65", "13/2").turn(LIGHT, "21", "13/10")
    assert summary(club)[2:] == [
        (LIGHT, "61", "13/7 8/7", None, True),
        (DARK, "65", "13/2", None, False),
        (LIGHT, "21", "13/10", None, False),
    ]
    assert club.entries[2].doubts == (Doubt.MISSED,)


def test_after_many_missed_turns_the_game_goes_on_from_the_board():
    club = Club().opened()
    club.t += 30
    club.move(LIGHT, "13/7 8/7 24/13 13/9 6/2", wait=0).move(DARK, "13/2 13/2 6/3 6/3 6/1")
    club.turn(LIGHT, "21", "13/10").turn(DARK, "54", "13/4")
    assert summary(club)[-1] == (DARK, "54", "13/4", None, False)
    assert club.state.position == club.board
    assert all(turn.unsure and not turn.illegal for turn in club.entries[2:-2])


@pytest.mark.parametrize(("play", "illegal"), [("13/10 13/11", None), ("13/10 13/12", Illegal.OPEN)])
def test_under_a_resting_hand_nothing_is_announced_until_it_goes(play, illegal):
    club = Club().opened()
    club.hidden = {club.place(LIGHT, point) for point in (8, 9, 10, 11, 12)}
    club.throw(LIGHT, 3, 2).move(LIGHT, play).lift().wait(5)
    assert (len(club.entries), club.progress.side, club.progress.hidden) == (2, LIGHT, True)
    club.hidden = set()
    assert (club.wait(1).last.after, club.last.illegal, club.last.unsure) == (club.board, illegal, False)


@pytest.mark.parametrize(("play", "illegal"), [("13/10 13/11", None), ("13/10 13/12", Illegal.STOOD)])
def test_a_play_under_a_resting_hand_is_unsure_until_later_frames_settle_it(play, illegal):
    club = Club().opened()
    club.hidden = {club.place(LIGHT, point) for point in (8, 9, 10, 11, 12)}
    club.throw(LIGHT, 3, 2).move(LIGHT, play).lift().throw(DARK, 6, 5).wait(2)
    assert (club.last.unsure, club.progress.hidden) == (True, True)
    club.hidden = set()
    club.wait(1.2).move(DARK, "13/2").lift()
    assert [(turn.illegal, turn.unsure) for turn in club.entries[2:]] == [(illegal, False), (None, False)]
    assert club.state.position == club.board


def test_a_piled_checker_that_is_never_seen_is_inferred_once_and_for_all():
    club = Club()
    club.readings[club.place(LIGHT, 13)] = {Count(5, 0): 0.8, Count(6, 0): 0.2}
    club.throw(None, 6, 5).move(LIGHT, "24/13").lift()
    for _ in range(3):
        club.turn(DARK, "21", "13/11 11/10").turn(LIGHT, "21", "6/3")
    assert Inference.CHECKERS in club.entries[0].inferred
    assert club.state.position == club.board
    assert not any(turn.unsure or turn.illegal for turn in club.entries)


def test_an_eager_player_may_move_before_the_dice_are_seen():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7 8/7").cover_dice().move(DARK, "13/7", wait=0.2)
    club.throw(DARK, 6, 1).move(DARK, "8/7").lift()
    assert summary(club)[2:] == [(side, "61", "13/7 8/7", None, False) for side in (LIGHT, DARK)]


def test_the_board_may_be_turned_round_in_mid_game():
    club = Club().opened()
    club.seating = SEATINGS[3]
    club.wait(2).turn(LIGHT, "61", "13/7 8/7")
    assert (club.state.seating, club.last.play) == (SEATINGS[3], "13/7 8/7")
    assert not any(turn.unsure for turn in club.turn(DARK, "65", "13/2").entries)


def test_only_a_legal_position_is_offered_once_for_vision_to_learn():
    def offered(play):
        club = Club().throw(None, 3, 1).move(LIGHT, play).lift(0)
        return [counts for _ in range(10) if (counts := club.wait(0.2).referee.verified)], club

    assert offered("8/5 6/4")[0] == []
    counts, club = offered("8/5 6/5")
    assert counts == [expected_counts(*club.board, club.seating)]


def test_a_premature_roll_that_cannot_be_played_may_be_followed_at_once_by_the_next():
    club = Club(HOME, ON_BAR, LIGHT).throw(LIGHT, 2, 1).move(LIGHT, "13/11").throw(DARK, 6, 4, keep=True)
    club.move(LIGHT, "11/10").throw(LIGHT, 4, 3).move(LIGHT, "13/6").lift()
    assert [(turn.play, turn.illegal) for turn in club.entries] == [("13/10", None), ("", None), ("13/6", None)]
