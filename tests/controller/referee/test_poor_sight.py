"""Piles that cannot be counted, and dice and cubes that are not found."""

import pytest

from controller.match.turns import Doubt, Illegal, Inference
from controller.referee.model.misreading import Terms
from controller.referee.options import HOME
from controller.rules import OPENING, CubeAction, Ending, Roll
from tests.controller.referee.scenes import CENTRED, DARK, LIGHT, Club, die, position, short_of
from vision.observation import Count, CubeSighting

FAR_FROM_HOME = {13: 5, 8: 5, 6: 5}


def showing(club, point, chances):
    """Light's point reads so, whatever it holds."""
    club.readings[club.place(LIGHT, point)] = {Count(count, 0): chance for count, chance in chances.items()}
    return club


def with_one_die(club, side, value):
    club.throws += 1
    club.dice = (die(0.7 if side is LIGHT else 0.2, 0.3 + 0.05 * (club.throws % 8), value, side),)
    return club.wait(0.8)


def summary(club):
    return [(turn.side, turn.roll, turn.play, turn.illegal, turn.unsure) for turn in club.entries[2:]]


def test_a_pile_that_hides_many_checkers_accuses_nobody():
    club = Club(start=position({24: 1, 2: 5, 1: 9}, {6: 2, 5: 2, 4: 2, 3: 2, 2: 2, 7: 5}), on_roll=LIGHT)
    showing(club.throw(LIGHT, 1, 1), 1, {9: 1.0}).move(LIGHT, "2/1 2/1 2/1 2/1").lift()
    showing(club, 1, {8: 1.0}).turn(DARK, "21", "7/5 7/6")
    assert [turn.illegal for turn in club.entries] == [None, None]
    assert club.state.position == club.board


def test_a_pile_that_reads_one_short_as_it_grows_convicts_nobody_of_bearing_off():
    club = Club(start=position({13: 1, 3: 4, 1: 5}, FAR_FROM_HOME), on_roll=LIGHT)
    showing(club, 1, {5: 0.99, 6: 0.01}).turn(LIGHT, "32", "13/10 3/1").turn(DARK, "21", "13/10")
    showing(club, 1, {6: 0.99, 5: 0.001}).turn(LIGHT, "54", "10/1").turn(DARK, "21", "13/10")
    showing(club, 1, {5: 0.99, 6: 0.01}).turn(LIGHT, "31", "3/off 1/off").turn(DARK, "21", "13/10")
    assert (club.state.position, [turn.illegal for turn in club.entries]) == (club.board, [None] * 6)


@short_of("the pile is taken to read short, and nothing is queried")
def test_a_checker_that_does_not_show_on_the_pile_beside_the_tray_is_queried():
    club = Club(start=position({13: 1, 3: 2, 2: 2, 1: 8}, FAR_FROM_HOME), on_roll=LIGHT)
    showing(club, 1, {7: 1.0}).turn(LIGHT, "21", "13/10").turn(DARK, "21", "13/10")
    assert club.turn(LIGHT, "21", "10/8 2/off").last.doubts == (Doubt.LEGALITY,)


def test_a_deep_pile_that_shows_only_its_upper_layer_accuses_nobody():
    club = Club(start=position({21: 1, 5: 2, 3: 2, 1: 8}, FAR_FROM_HOME), on_roll=LIGHT)
    showing(club, 1, {6: 1.0}).turn(LIGHT, "21", "21/18").turn(DARK, "21", "13/10")
    showing(club, 1, {4: 1.0}).turn(LIGHT, "32", "5/2 3/1").turn(DARK, "21", "13/10")
    assert (club.state.position, [turn.illegal for turn in club.entries]) == (club.board, [None] * 4)


@short_of("a run of illegal plays passes for misread dice and places")
def test_illegal_plays_that_follow_a_doubtful_one_are_unsure_too():
    club = Club().opened().throw(LIGHT, 2, 1).move(DARK, "13/8 13/8").move(LIGHT, "13/6").lift().wait(4)
    for side, roll in (DARK, "43"), (LIGHT, "53"), (DARK, "62"), (LIGHT, "54"):
        club.turn(side, roll, "13/7")
    assert [(turn.illegal is not None, turn.unsure) for turn in club.entries[-2:]] == [(True, True)] * 2


def test_a_checker_too_many_off_a_pile_is_traced_back_when_the_pile_can_be_counted():
    club = Club(start=position({6: 4, 1: 8}, FAR_FROM_HOME), on_roll=LIGHT)
    showing(club, 1, {6: 0.4, 7: 0.3, 8: 0.3}).turn(LIGHT, "65", "6/off 6/1 1/off").turn(DARK, "21", "13/10")
    club.turn(LIGHT, "65", "6/off 6/1").turn(DARK, "21", "13/10")
    club.readings.clear()
    club.turn(LIGHT, "66", "1/off 1/off 1/off 1/off").turn(DARK, "21", "13/10").turn(LIGHT, "21", "1/off 1/off")
    assert club.state.position == club.board
    assert [turn.illegal for turn in club.entries] == [Illegal.STOOD] + [None] * 6


def test_a_doubt_about_the_position_outlives_a_double():
    club = Club(start=position({6: 5, 5: 1, 4: 2}, {6: 5, 5: 5}), on_roll=LIGHT).throw(LIGHT, 2, 1)
    club.hidden = {club.place(LIGHT, point) for point in range(1, 7)}
    club.move(LIGHT, "4/2 4/3").lift().wait(2).offer().take(LIGHT).turn(DARK, "65", "6/off 5/off")
    assert club.wait(2).entries[0].unsure
    club.hidden = set()
    club.turn(LIGHT, "65", "6/off 5/off")
    assert (club.entries[0].play, club.entries[3].before) == ("4/3 4/2", club.entries[0].after)
    assert [getattr(entry, "action", None) for entry in club.entries[1:3]] == [CubeAction.DOUBLE, CubeAction.TAKE]


def test_turns_in_quick_succession_need_only_one_die_each():
    club = Club().opened()
    with_one_die(club, LIGHT, 6).move(LIGHT, "13/7 8/7", wait=0.4).lift(0.4)
    with_one_die(club, DARK, 3).move(DARK, "13/10 13/8", wait=0.4).lift(0.4)
    club.turn(LIGHT, "21", "24/22 24/23")
    assert [(turn.roll, turn.illegal, turn.unsure) for turn in club.entries[2:]] == [
        (roll, None, False) for roll in (Roll(6, 1), Roll(5, 3), Roll(2, 1))
    ]
    assert Inference.DICE in club.entries[2].inferred


def test_one_die_of_the_next_turn_does_not_vouch_for_an_unseen_roll():
    club = Club().opened().move(LIGHT, "13/7")
    with_one_die(club, DARK, 1).move(DARK, "13/7 8/7", wait=1).lift().turn(LIGHT, "21", "24/22 24/23")
    unseen, half_seen, seen = club.entries[2:]
    assert (unseen.unsure, half_seen.roll, seen.unsure) == (True, Roll(6, 1), False)


def test_an_unseen_play_is_not_taken_for_half_of_the_next_throw():
    club = Club().opened().move(LIGHT, "13/8")
    club.dice = (die(0.2, 0.4, 5), die(0.3, 0.4, 4))
    club.wait(1).move(DARK, "13/8 13/9", wait=1).lift()
    assert club.entries[2].unsure and not club.entries[2].illegal
    assert summary(club)[1:] == [(DARK, Roll(5, 4), "13/9 13/8", None, False)]


def test_a_cocked_roll_gives_way_to_one_die_of_the_next():
    club = Club().opened().throw(LIGHT, 5, 2, flat=0.1).lift()
    with_one_die(club, LIGHT, 1).move(LIGHT, "13/6").lift().turn(DARK, "21", "13/10")
    assert club.entries[2].roll == Roll(6, 1)


def test_a_wrong_play_under_a_hidden_die_is_on_record_once_the_die_shows():
    club = with_one_die(Club().opened(), LIGHT, 2).move(LIGHT, "13/7 24/21", wait=2)
    club.dice = (*club.dice, die(0.8, 0.7, 6))
    turn = club.wait(2).move(LIGHT, "21/22").lift().last
    assert (turn.roll, turn.illegal) == (Roll(6, 2), Illegal.CORRECTED)


def test_the_last_checkers_come_off_even_if_the_recording_ends_with_a_die_unseen():
    club = with_one_die(Club(start=position({3: 2}, {6: 5}), on_roll=LIGHT), LIGHT, 4).move(LIGHT, "3/off 3/off")
    assert club.finish().state.past[0].outcome.ending is Ending.BEAR_OFF


@pytest.mark.parametrize(
    "answer", [CubeAction.TAKE, pytest.param(CubeAction.DROP, marks=short_of("it is an unsure resignation"))]
)
def test_a_cube_that_is_never_read_on_offer_is_an_unsure_double(answer):
    club = Club().opened().turn(LIGHT, "65", "24/13").turn(DARK, "21", "13/10")
    club.cube = None
    club.wait(2)
    club.take(DARK, 64) if answer is CubeAction.TAKE else club.put_cube(-0.07, 0.53, 64).set_up()
    assert [(call.side, call.action) for call in club.entries[4:]] == [(LIGHT, CubeAction.DOUBLE), (DARK, answer)]
    assert club.entries[4].unsure


@pytest.mark.parametrize("end", [Club.set_up, Club.finish])
def test_a_cube_that_is_misread_on_offer_and_goes_back_is_a_drop_if_nothing_more_is_played(end):
    club = end(Club().opened().offer(64).wait(1).drop())
    assert [call.action for call in club.entries[2:]] == [CubeAction.DOUBLE, CubeAction.DROP]


def test_a_checker_on_the_bar_that_looks_like_a_cube_for_a_moment_is_no_double():
    club = Club().opened()
    club.cube = CubeSighting(0.5, 0.1, {2: 1.0})
    club.wait(0.6).cube = CENTRED
    assert len(club.wait(1).entries) == 2


def test_the_record_says_when_a_whole_game_went_by_unrecognised():
    club = Club().opened().offer().drop()
    club.board = position({6: 15}, {6: 15})
    for _ in range(6):
        club.turn(LIGHT, "21", "6/3")
    assert any(entry.unsure for entry in club.set_up(OPENING).opened().entries)
    assert [(turn.play, turn.illegal) for turn in club.state.game.entries] == [("8/5 6/5", None), ("8/4 6/4", None)]


def test_a_bear_off_from_a_heap_is_followed_to_the_end():
    club = Club(start=position({2: 1}, {1: 12, 3: 2}), on_roll=DARK).turn(DARK, "43", "3/off 3/off")
    assert club.turn(LIGHT, "21", "2/off").state.past[0].outcome.winner is LIGHT


def test_a_checker_that_is_missed_for_a_turn_and_comes_back_faintly_was_never_gone():
    club = Club().opened()
    showing(club, 24, {1: 1.0}).turn(LIGHT, "61", "13/7 8/7")
    showing(club, 24, {2: 0.6, 1: 0.4}).turn(DARK, "21", "13/10").throw(LIGHT, 2, 1).readings.clear()
    club.move(LIGHT, "13/10").lift().turn(DARK, "21", "13/10")
    assert club.state.position == club.board
    assert not any(turn.illegal and not turn.unsure for turn in club.entries) and not club.last.unsure


def test_a_full_row_that_always_reads_short_may_be_piled_on():
    club = showing(Club().opened(), 13, {4: 1.0}).turn(LIGHT, "21", "8/5").turn(DARK, "21", "13/10")
    club.turn(LIGHT, "65", "24/13").turn(DARK, "21", "13/10")
    assert club.state.position == club.board
    assert club.entries[-2].illegal is None


def test_a_cube_that_is_first_seen_on_a_players_side_was_doubled_and_taken():
    club = Club(cube=None).opened().take(DARK)
    assert [(call.side, call.action) for call in club.entries[2:]] == [
        (LIGHT, CubeAction.DOUBLE),
        (DARK, CubeAction.TAKE),
    ]
    assert club.entries[2].unsure


def dancing():
    """Light is on the bar, and enters only with a 6."""
    start = position({25: 1, 8: 4, 6: 5, 5: 5}, {1: 2, 2: 2, 3: 2, 4: 2, 5: 2, 13: 5})
    club = Club(start=start, on_roll=LIGHT)
    for play in "13/10", "13/10":
        club.turn(LIGHT, "54", "").turn(DARK, "21", play)
    return club


@pytest.mark.parametrize(("faces", "unsure"), [({2: 0.999, 1: 0.001}, False), ({2: 0.7, 1: 0.15, 4: 0.15}, True)])
def test_a_dance_is_sure_only_on_plain_dice(faces, unsure):
    club = dancing().throw(LIGHT, faces, 3).lift().turn(DARK, "21", "13/10")
    assert club.entries[-2].unsure == unsure


def test_a_double_after_a_dance_that_was_thrown_twice_is_allowed():
    club = dancing().throw(LIGHT, 5, 3).lift().throw(LIGHT, 4, 3).offer().take(LIGHT)
    club.lift().turn(DARK, "21", "13/10")
    assert (club.breaches, club.state.match.cube.owner, club.last.play) == ([], LIGHT, "13/10")


def test_turns_stay_unsure_while_a_pile_may_hold_the_checker_that_seemed_borne_off():
    club = Club(start=position({24: 1, 4: 4, 3: 2, 1: 5}, FAR_FROM_HOME), on_roll=LIGHT)
    showing(club, 1, {5: 1.0}).turn(LIGHT, "31", "4/1 4/3").turn(DARK, "21", "13/10").turn(LIGHT, "31", "4/1 4/3")
    showing(club, 1, {6: 1.0}).turn(DARK, "21", "13/10").turn(LIGHT, "21", "24/21")
    showing(club, 1, {5: 1.0}).turn(DARK, "21", "13/10").turn(LIGHT, "21", "21/18")
    showing(club, 1, {6: 1.0}).turn(DARK, "21", "13/10").turn(LIGHT, "21", "18/16 3/2")
    assert [turn.unsure for turn in club.entries] == [True] * 9


def test_a_checker_that_does_not_show_on_a_pile_has_landed_and_is_not_in_the_hand():
    club = Club(HOME, position({13: 3, 6: 3, 3: 7}, FAR_FROM_HOME), LIGHT)
    showing(club, 3, {7: 1.0}).throw(LIGHT, 3, 2).move(LIGHT, "13/11 6/3")
    assert (club.progress.lifted, club.progress.stage.complete) == (None, True)
    assert club.lift().last.after == club.board


def test_a_checker_borne_off_beside_the_tray_is_not_in_the_hand():
    club = Club(HOME, position({6: 3, 3: 3}, {6: 5}), LIGHT, trays=True).throw(LIGHT, 6, 3)
    club.held = Count(2, 0)
    assert club.move(LIGHT, "6/off 3/off").lift().last.play == "6/off 3/off"


def test_a_cube_that_a_hand_takes_away_and_brings_back_as_the_game_ends_was_doubled_and_dropped():
    club = Club().opened()
    club.cube, club.unseen = None, frozenset({(-2, 8)})
    club.wait(0.4).unseen = frozenset()
    outcome = club.wait(3).drop().set_up().state.past[0].outcome
    assert (outcome.winner, outcome.ending, outcome.unsure) == (LIGHT, Ending.DROP, True)


def test_in_a_recording_that_never_shows_the_cube_the_result_is_unsure():
    club = Club(start=position({2: 1, 1: 1}, {6: 3}), on_roll=LIGHT, cube=None).turn(LIGHT, "21", "2/off 1/off")
    assert club.state.past[0].outcome.unsure


def test_with_no_dice_in_sight_a_blocked_player_passes_without_being_on_the_bar():
    start = position({24: 2, 1: 13}, {2: 2, 3: 2, 4: 2, 5: 2, 6: 2, 7: 2, 13: 1, 16: 2})
    club = Club(start=start, on_roll=DARK).turn(DARK, "21", "16/14 16/15").turn(LIGHT, "21", "")
    club.move(DARK, "15/9 14/9", wait=8).move(DARK, "13/8 9/8", wait=4).finish()
    assert [(turn.side, turn.play) for turn in club.entries[2:]] == [
        (DARK, "15/9 14/9"),
        (LIGHT, ""),
        (DARK, "13/8 9/8"),
    ]
    assert club.entries[2].roll == Roll(6, 5) and club.entries[3].unsure


def test_a_slight_doubt_about_a_lone_checker_does_not_make_it_a_phantom():
    club = Club().opened().throw(LIGHT, 5, 2)
    club.readings[club.place(LIGHT, 10)] = {Count(1, 0): 0.99, Count(): 0.01}
    assert club.move(LIGHT, "13/8 13/10").lift().last.after == club.board


def test_a_change_under_a_hand_that_stays_for_turns_is_paid_for_once():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7", wait=1)
    club.hidden = {club.place(LIGHT, point) for point in (7, 8)}
    club.wait(3).move(LIGHT, "8/7").lift().turn(DARK, "21", "13/10").throw(LIGHT, 4, 3).move(LIGHT, "13/9 13/10")
    search = club.wait(1).referee.search
    state = search.best.state
    assert state.position.at(LIGHT, 7) == 2
    assert search.moment.fit(state, LIGHT, Terms(played=True)).cost(club.board.of(LIGHT)) == 0
