from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from controller.rules import (
    BAR,
    OFF,
    OPENING,
    ROLLS,
    Move,
    PositionFault,
    Roll,
    Side,
    find_play,
    is_legal,
    legal_plays,
    may_be_blocked,
    moved,
    notation,
    partial_plays,
)
from tests.controller.rules.positions import hops, make_position, positions

LIGHT, DARK = Side
rolls = st.sampled_from(ROLLS)


def notations(position, *dice):
    return {notation(play.moves) for play in legal_plays(position, LIGHT, Roll(*dice))}


def test_both_dice_are_played_when_any_order_allows_it():
    assert notations(make_position({3: 13, 7: 1, 24: 1}, {11: 2, 7: 2, 6: 11}), 6, 4) == {"24/20 7/1"}


def test_entering_does_not_end_the_turn():
    position = make_position({6: 12, 13: 2, BAR: 1}, {6: 13, 5: 2})
    assert notations(position, 5, 3) == {"bar/17", "bar/22 13/8", "bar/22 6/1"}


def test_one_die_bears_off_although_the_other_cannot():
    assert notations(make_position({2: 1, 5: 1}, {1: 2}), 4, 2) == {"5/1 2/off", "5/off"}


def test_doubles_with_fewer_checkers_than_dice_end_the_game():
    (play,) = legal_plays(make_position({2: 1}, {1: 2}), LIGHT, Roll(6, 6))
    assert (notation(play.moves), play.after.winner) == ("2/off", LIGHT)


def test_a_blocked_point_is_no_stop_on_the_way():
    assert notations(make_position({11: 2, 13: 2}, {13: 2, 1: 2}), 1, 1) == {"11/9(2)", "11/10 11/8", "11/7"}


def test_the_last_checker_must_play_both_dice_even_through_a_blot():
    assert notations(make_position({6: 1}, {20: 1, 1: 14}), 6, 1) == {"6/5*/off"}


def test_higher_die_is_forced_when_only_one_can_be_played():
    assert notations(make_position({24: 1, 1: 14}, {12: 2, 2: 13}), 6, 5) == {"24/18"}


def test_a_die_whose_own_point_is_empty_does_not_bear_off_a_higher_one():
    assert notations(make_position({6: 2, 1: 1}, {1: 2}), 4, 4) == {"6/off(2)"}


def test_a_closed_out_player_has_no_play_and_leaves_the_board_alone():
    position = make_position({BAR: 1, 6: 14}, dict.fromkeys(range(1, 7), 2))
    assert position.closed_out(LIGHT) and not position.closed_out(DARK)
    assert not any(legal_plays(position, LIGHT, roll) for roll in ROLLS)
    assert find_play(position, LIGHT, Roll(6, 1), position) == ((), position)
    assert partial_plays(position, LIGHT, Roll(6, 1))[position].complete


def test_half_a_play_knows_what_remains():
    stage = partial_plays(OPENING, LIGHT, Roll(6, 5))[moved(OPENING, LIGHT, hops("24/18"))]
    assert stage.remaining == (5,)
    assert stage.next_moves == {Move(18, 13), Move(13, 8), Move(8, 3)}


def test_a_first_move_that_spoils_the_second_is_not_offered():
    position = make_position({3: 13, 7: 1, 24: 1}, {11: 2, 7: 2, 6: 11})
    assert partial_plays(position, LIGHT, Roll(6, 4))[position].next_moves == {Move(24, 20), Move(7, 1)}


@pytest.mark.parametrize(
    ("moves", "written"),
    [
        ([Move(8, 5, True), Move(8, 5), Move(BAR, 22), Move(22, 19)], "bar/19 8/5*(2)"),
        ([Move(13, 7, True), Move(7, 5, True)], "13/7*/5*"),
        ([Move(6, OFF), Move(8, 13)], "8/13 6/off"),
    ],
)
def test_notation_is_the_customary_one(moves, written):
    assert notation(moves) == written


def test_impossible_positions_say_why():
    assert OPENING.fault is None and OPENING.pips(DARK) == 167 and OPENING.contact
    assert make_position({6: 16}, {6: 1}).fault is PositionFault.TOO_MANY_CHECKERS
    assert make_position({6: 1}, {19: 1}).fault is PositionFault.SHARED_POINT
    assert make_position({}, {}).fault is PositionFault.NO_CHECKERS


def test_dice_have_six_faces():
    with pytest.raises(ValueError, match="1 to 6"):
        Roll(7, 1)
    assert sum(roll.chance for roll in ROLLS) == pytest.approx(1)


@given(positions(), rolls)
def test_plays_keep_the_checkers_and_are_the_same_for_either_colour(position, roll):
    plays = legal_plays(position, LIGHT, roll)
    assert {play.after.swapped() for play in legal_plays(position.swapped(), DARK, roll)} == {p.after for p in plays}
    for play in plays:
        assert play.after.fault is None and play.after == moved(position, LIGHT, play.moves)
        assert sum(play.after.dark) == sum(position.dark)
        assert any(
            all(
                move.start - die == move.end or move.end == OFF > move.start - die
                for move, die in zip(play.moves, dice, strict=False)
            )
            for dice in permutations(roll.dice)
        )


@given(positions(), rolls)
def test_following_the_stages_leads_to_exactly_the_legal_plays(position, roll):
    stages = partial_plays(position, LIGHT, roll)
    legal = {play.after for play in legal_plays(position, LIGHT, roll)} or {position}
    assert {at for at, stage in stages.items() if stage.complete} == legal
    for at, stage in stages.items():
        assert stage.complete or stage.next_moves
        assert all(moved(at, LIGHT, [move]) in stages for move in stage.next_moves)


@given(positions(), rolls, rolls)
def test_a_play_is_legal_exactly_if_it_is_among_the_legal_plays(position, roll, other):
    legal = {play.after for play in legal_plays(position, Side.LIGHT, roll)} or {position}
    for after in {*partial_plays(position, Side.LIGHT, roll), *partial_plays(position, Side.LIGHT, other)}:
        assert is_legal(position, Side.LIGHT, roll, after) == (after in legal)


@given(positions())
def test_a_side_may_be_blocked_exactly_if_some_roll_has_no_play(position):
    assert may_be_blocked(position, LIGHT) == any(not legal_plays(position, LIGHT, roll) for roll in ROLLS)
