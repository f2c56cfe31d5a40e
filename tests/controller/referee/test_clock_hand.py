from controller.match.turns import Doubt, Illegal
from controller.referee.options import HOME, RECORDING
from tests.controller.referee.scenes import DARK, LIGHT, Club, short_of


def with_a_clock(options=RECORDING, fidgeting=False):
    """Six turns that each end with a hand at the left end. Light is then on roll."""
    club = Club(options).opened()
    for play in "6/4 4/3", "8/6 6/5", "13/11 11/10":
        for side in LIGHT, DARK:
            first, second = play.split()
            club.throw(side, 2, 1).move(side, first)
            if fidgeting:
                club.reach()
            club.move(side, second).reach().lift()
    return club


def half_played_then_completed(club, **reach):
    club.throw(LIGHT, 5, 4).move(LIGHT, "13/8").reach(**reach).wait(6)
    return club.move(LIGHT, "13/9").reach().lift().last


@short_of("six turns are too few to learn the clock")
def test_half_a_play_that_was_ended_on_the_clock_is_recorded_as_corrected_but_unsure():
    club = with_a_clock()
    turn = half_played_then_completed(club)
    assert (turn.play, turn.illegal, turn.doubts) == ("13/9 13/8", Illegal.CORRECTED, (Doubt.LEGALITY,))
    assert not club.breaches


def test_a_hand_at_the_other_end_presses_no_clock():
    turn = half_played_then_completed(with_a_clock(), left=False)
    assert not turn.illegal and not turn.unsure


def test_a_hand_that_rests_by_the_clock_has_not_pressed_it():
    turn = half_played_then_completed(with_a_clock(), seconds=3)
    assert not turn.illegal and not turn.unsure


def test_players_who_reach_there_in_mid_turn_have_shown_no_clock():
    turn = half_played_then_completed(with_a_clock(fidgeting=True))
    assert not turn.illegal and not turn.unsure


def test_the_first_reach_of_a_match_means_nothing():
    turn = half_played_then_completed(Club().opened())
    assert not turn.illegal and not turn.unsure


def test_at_home_nothing_is_made_of_it():
    turn = half_played_then_completed(with_a_clock(HOME))
    assert not turn.illegal and not turn.unsure
