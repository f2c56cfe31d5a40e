"""Set-up, the cube, and how games end."""

import pytest

from controller.match.events import Breach, GameStarted
from controller.match.turns import Outcome
from controller.referee.options import HOME
from controller.referee.progress import Phase
from controller.rules import OPENING, Cube, CubeAction, CubeFault, Ending, Match, Move, Score, Shift, Terms, moved
from tests.controller.referee.scenes import DARK, LIGHT, Club, position, short_of
from vision.profile import SEATINGS

WRONG = moved(OPENING, LIGHT, [Move(6, 7)])
ROW_OUT = moved(OPENING, DARK, [Move(13, 14)] * 5)
DOUBLE, TAKE, DROP, BEAVER = CubeAction.DOUBLE, CubeAction.TAKE, CubeAction.DROP, CubeAction.BEAVER


def calls(club):
    return [(entry.side, entry.action) for entry in club.entries if hasattr(entry, "action")]


def before_second_game():
    return Club().opened().offer().drop()


def test_set_up_names_the_misplaced_checker_and_waits():
    club = before_second_game().set_up(WRONG)
    assert (club.progress.phase, club.progress.put_back) == (Phase.SET_UP, (Shift(LIGHT, 7, 6),))
    assert club.move(LIGHT, "7/6", wait=1).progress.phase is Phase.ROLL


def test_a_wrong_set_up_that_is_played_from_is_flagged_and_stands():
    club = before_second_game().set_up(WRONG).throw(None, 3, 1)
    assert (club.progress.phase, club.breaches) == (Phase.SET_UP, [])
    assert club.move(LIGHT, "8/5 6/5").lift().breaches == [Breach.WRONG_SET_UP]
    assert (club.state.game.start, club.last.play, club.last.illegal) == (WRONG, "8/5 6/5", None)


def test_players_may_change_seats_between_games():
    club = before_second_game()
    club.seating = SEATINGS[2]
    assert [event.seating for event in club.set_up().told(GameStarted)] == [SEATINGS[0], SEATINGS[2]]


def test_double_take_and_redouble_drop_are_seen_from_the_cube():
    club = Club().opened().offer()
    assert (club.progress.phase, club.progress.side) == (Phase.DOUBLED, DARK)
    club.take(DARK).turn(LIGHT, "61", "13/7 8/7")
    assert club.state.match.cube == Cube(2, DARK)
    club.offer(4).drop()
    assert calls(club) == [(LIGHT, DOUBLE), (DARK, TAKE), (DARK, DOUBLE), (LIGHT, DROP)]
    assert club.state.past[0].outcome == Outcome(DARK, 2, Ending.DROP)
    assert not any(entry.unsure for entry in club.entries)


def test_a_double_ends_a_turn_whose_dice_still_lie_there():
    club = Club().throw(None, 3, 1).move(LIGHT, "8/5 6/5").offer().take(LIGHT)
    assert (club.entries[0].play, calls(club)) == ("8/5 6/5", [(DARK, DOUBLE), (LIGHT, TAKE)])


def test_a_cube_that_goes_straight_to_the_taker_is_a_double_and_a_take():
    assert calls(Club().opened().take(DARK)) == [(LIGHT, DOUBLE), (DARK, TAKE)]


def test_a_cube_that_was_hidden_until_after_the_play_is_put_in_its_place():
    club = Club().opened()
    club.cube = None
    club.wait(2).turn(LIGHT, "61", "13/7 8/7").take(DARK)
    assert [getattr(entry, "action", None) for entry in club.entries] == [None, None, DOUBLE, TAKE, None]


@pytest.mark.parametrize("answer", [TAKE, DROP])
def test_when_the_cube_goes_out_of_sight_what_follows_gives_the_answer(answer):
    club = Club().opened().offer()
    club.cube = None
    club.turn(LIGHT, "61", "13/7 8/7") if answer is TAKE else club.set_up()
    assert calls(club) == [(LIGHT, DOUBLE), (DARK, answer)]


def test_a_misread_face_or_a_tidied_cube_is_no_double():
    assert calls(Club().opened().put_cube(-0.07, 0.5, 2).put_cube(-0.07, 0.5, 64).wait(6).put_cube(0.5, 0.5, 64)) == []


def test_a_cube_that_is_switched_off_is_ignored():
    club = Club(match=Match(Terms(cube=False))).opened().offer()
    assert (calls(club), club.breaches) == ([], [])


def test_a_beaver_is_seen_in_a_money_session():
    club = Club(match=Match(Terms(beavers=True))).opened().offer().take(DARK, 4)
    assert (calls(club)[-1], club.state.match.cube) == ((DARK, BEAVER), Cube(4, DARK))


def test_a_cube_put_back_in_the_middle_is_no_beaver_whatever_it_shows():
    club = Club(match=Match(Terms(beavers=True))).opened().offer().put_cube(-0.07, 0.5, 4)
    assert (DARK, BEAVER) not in calls(club)


def test_a_crawford_double_is_flagged_once_and_undone():
    club = Club(match=Match.starting(Terms(5), Score(0, 4))).opened().offer().take(DARK)
    assert ([flag.cube_fault for flag in club.state.flags], calls(club)) == ([CubeFault.CRAWFORD], [])


def test_a_double_with_the_opponents_cube_is_flagged():
    club = Club().opened().offer().take(DARK).turn(LIGHT, "61", "13/7 8/7").turn(DARK, "65", "13/2").offer(4)
    assert [(flag.side, flag.cube_fault) for flag in club.state.flags] == [(LIGHT, CubeFault.NOT_OWNER)]


def test_a_double_after_the_roll_is_flagged_once_the_roll_is_played():
    club = Club().opened().throw(LIGHT, 6, 1).offer().drop().move(LIGHT, "13/7")
    assert ([flag.cube_fault for flag in club.state.flags], calls(club)) == ([CubeFault.AFTER_ROLL], [])


def test_the_last_checker_ends_the_game_with_a_gammon_and_the_match():
    start = position({2: 1, 1: 1}, {13: 15})
    club = Club(HOME, start, LIGHT, Match.starting(Terms(2))).throw(LIGHT, 2, 1).move(LIGHT, "2/off 1/off", wait=1)
    assert (club.state.past[0].outcome, club.progress.phase) == (Outcome(LIGHT, 2, Ending.BEAR_OFF), Phase.OVER)
    assert not club.referee.set_up_again
    assert club.set_up().referee.set_up_again


def test_a_winning_roll_need_not_be_played():
    club = Club(start=position({2: 1, 1: 1}, {6: 3}), on_roll=LIGHT).throw(LIGHT, 6, 5).set_up()
    assert club.state.past[0].outcome == Outcome(LIGHT, 1, Ending.BEAR_OFF)


@pytest.mark.parametrize("dark, points", [({6: 8, 5: 4}, 1), ({6: 14, 7: 1}, 1), ({16: 5, 13: 5, 8: 5}, 2)])
def test_a_swept_board_is_a_resignation_by_whoever_was_losing(dark, points):
    club = Club(start=position({2: 4, 1: 4}, dark), on_roll=LIGHT).turn(LIGHT, "21", "2/off 1/off").set_up()
    assert club.state.past[0].outcome == Outcome(LIGHT, points, Ending.RESIGNATION, unsure=True)
    assert len(club.entries) == 1


def test_sweeping_is_not_taken_for_a_play():
    club = (
        Club(start=position({2: 4, 1: 4}, {6: 8, 13: 4}), on_roll=LIGHT).throw(LIGHT, 2, 1).move(LIGHT, "2/off 1/off")
    )
    club.move(DARK, "13/8", wait=1).lift().move(LIGHT, "2/24 2/24", wait=2).set_up()
    assert [(turn.play, turn.illegal) for turn in club.entries] == [("2/off 1/off", None)]


def test_a_recording_that_stops_in_mid_turn_keeps_the_turns_before():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").finish()
    assert (len(club.entries), club.state.game.outcome) == (2, None)
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7 8/7").finish()
    assert (club.last.play, club.last.unsure) == ("13/7 8/7", True)


def test_a_double_that_is_withdrawn_does_not_end_a_game_that_goes_on():
    club = Club().opened().offer().drop().settled_in().settled_in(again=True)
    assert (calls(club), club.state.past, len(club.entries)) == ([], (), 20)


def test_rolls_that_are_tried_after_a_drop_go_on_no_record():
    club = Club().opened().offer().drop().turn(LIGHT, "61", "13/7 8/7").turn(DARK, "21", "13/10").set_up()
    assert (calls(club), len(club.entries)) == ([(LIGHT, DOUBLE), (DARK, DROP)], 4)


def test_a_roll_after_a_drop_that_is_not_played_leaves_it_a_drop():
    club = Club().opened().offer().drop().throw(LIGHT, 6, 1).lift()
    assert calls(club) == [(LIGHT, DOUBLE), (DARK, DROP)]


def test_each_forbidden_double_is_flagged_once_the_cube_has_gone_back():
    club = Club().opened().throw(LIGHT, 6, 1).offer().drop().move(LIGHT, "13/7 8/7").lift()
    club.throw(DARK, 2, 1).offer().drop()
    assert (club.breaches, calls(club)) == ([Breach.FORBIDDEN_DOUBLE] * 2, [])


@short_of("two faults at once cost more than a board that is adrift")
def test_a_wrong_set_up_stands_even_if_the_first_play_is_illegal():
    club = (
        before_second_game()
        .set_up(ROW_OUT)
        .throw(None, 3, 1)
        .move(LIGHT, "13/9 13/12")
        .lift()
        .turn(DARK, "42", "8/4 6/4")
    )
    assert (club.breaches, club.state.game.start) == ([Breach.WRONG_SET_UP], ROW_OUT)
    assert [bool(turn.illegal) for turn in club.state.game.entries] == [True, False]


def test_in_silent_mode_a_forbidden_double_that_is_dropped_scores_as_soon_as_any_other():
    club = Club(match=Match.starting(Terms(5), Score(0, 4))).with_options(discreet=True).opened().offer().drop()
    assert (club.state.match.score, club.breaches) == (Score(1, 4), [Breach.FORBIDDEN_DOUBLE])


def test_a_recording_that_ends_with_the_offered_cube_put_out_of_sight_ends_in_an_unsure_drop():
    club = Club().opened().offer()
    club.cube = None
    outcome = club.wait(3).finish().state.games[0].outcome
    assert (outcome.winner, outcome.points, outcome.unsure) == (LIGHT, 1, True)


def test_a_recording_that_ends_with_the_cube_still_on_offer_is_unfinished():
    assert Club().opened().offer().wait(3).finish().state.games[0].outcome is None
