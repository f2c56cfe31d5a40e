import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.rules import (
    BAR,
    OFF,
    OPENING,
    ROLLS,
    Move,
    Position,
    Reason,
    Roll,
    Shift,
    Side,
    counts,
    diagnose,
    judge_hops,
    legal_plays,
    moved,
    notation,
    shifts,
)
from tests.controller.rules.positions import hops, make_position, positions

LIGHT, DARK = Side
BLOT = make_position({13: 5, 8: 3, 6: 5, 24: 2}, {20: 1, 24: 1, 13: 5, 8: 3, 6: 5})
ON_BAR = make_position({BAR: 1, 24: 1, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5})
BEARING = make_position({6: 2, 5: 2, 2: 3}, {6: 5})
STRAGGLER = make_position({14: 1, 5: 2, 2: 3}, {6: 5})
ONE_DIE = make_position({24: 1, 1: 14}, {12: 2, 2: 13})


def carried(position, shifted):
    for side, start, end in shifted:
        position = moved(position, side, [Move(start, end)])
    return position


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize(
    ("before", "dice", "played", "reason", "data"),
    [
        (OPENING, (5, 1), "24/19 6/5", Reason.BLOCKED, {"point": 19}),
        (OPENING, (5, 5), "24/14(2)", Reason.BLOCKED, {"point": 19}),
        (ON_BAR, (6, 1), "bar/19 6/5", Reason.BLOCKED, {"point": 19}),
        (ON_BAR, (3, 1), "8/5 6/5", Reason.ENTER_FIRST, {}),
        (ON_BAR, (6, 6), "13/7(2)", Reason.ENTER_FIRST, {}),
        (ON_BAR, (3, 1), "8/2", Reason.ENTER_FIRST, {}),
        (OPENING, (3, 1), "8/5", Reason.BOTH_DICE, {"die": 1}),
        (make_position({7: 1, 24: 1, 3: 13}, {11: 2, 7: 2, 6: 11}), (6, 4), "7/3", Reason.BOTH_DICE, {"die": 6}),
        (ONE_DIE, (6, 5), "24/19", Reason.HIGHER_DIE, {"die": 6}),
        (STRAGGLER, (5, 2), "5/off 2/off", Reason.NOT_ALL_HOME, {"point": 14}),
        (STRAGGLER, (3, 1), "5/off", Reason.NOT_ALL_HOME, {"point": 14}),
        (OPENING, (3, 1), "8/4 6/5", Reason.WRONG_DISTANCE, {"point": 8, "distance": 4}),
        (OPENING, (5, 2), "13/8 13/10", Reason.WRONG_DISTANCE, {"point": 13, "distance": 3}),
        (OPENING, (6, 5), "24/14", Reason.WRONG_DISTANCE, {"point": 24, "distance": 10}),
        (OPENING, (3, 3), "13/10(2) 8/5 8/4", Reason.WRONG_DISTANCE, {"point": 8, "distance": 4}),
        (BEARING, (4, 2), "5/off 2/off", Reason.WRONG_DISTANCE, {"point": 5, "distance": 5}),
        (OPENING, (3, 1), "8/11 6/5", Reason.BACKWARDS, {"point": 8}),
        (OPENING, (3, 1), "8/5 6/5 24/23", Reason.TOO_MANY_MOVES, {}),
        (OPENING, (6, 5), "24/13 8/3", Reason.TOO_MANY_MOVES, {}),
        (OPENING, (2, 2), "13/9(2) 6/4", Reason.TOO_MANY_MOVES, {}),
        (BEARING, (6, 6), "6/off(2) 5/off(2) 2/off", Reason.TOO_MANY_MOVES, {}),
        (OPENING, (3, 3), "8/5(2)", Reason.FOUR_TIMES, {"die": 3}),
        (BEARING, (6, 4), "6/off 2/off", Reason.HIGHER_POINT, {"point": 6}),
        (OPENING, (3, 1), "", Reason.NOT_PLAYED, {}),
    ],
)
def test_the_reason_is_the_same_seen_or_written(before, side, dice, played, reason, data):
    before = before if side is LIGHT else before.swapped()
    after = moved(before, side, hops(played))
    for fault in diagnose(before, side, Roll(*dice), after), judge_hops(before, side, Roll(*dice), hops(played)).fault:
        assert fault.reason is reason
        assert {name: getattr(fault, name) for name in data} == data
        assert carried(after, fault.put_back) == before


def test_a_forgotten_hit_leaves_two_colours_on_a_point():
    fault = diagnose(BLOT, LIGHT, Roll(3, 1), moved(BLOT, LIGHT, hops("8/5 6/5")))
    assert (fault.reason, fault.point) == (Reason.BLOT_NOT_ON_BAR, 5)


def test_a_hit_checker_laid_beside_the_board_is_not_on_the_bar():
    after = carried(moved(BLOT, LIGHT, hops("8/5 6/5")), [Shift(DARK, 20, OFF)])
    fault = diagnose(BLOT, LIGHT, Roll(3, 1), after)
    assert (fault.reason, fault.point) == (Reason.BLOT_NOT_ON_BAR, 5)
    assert Shift(DARK, OFF, 20) in fault.put_back


def test_a_blot_on_the_only_way_through_must_be_hit():
    before = make_position({6: 1}, {20: 1, 1: 14})
    fault = diagnose(before, LIGHT, Roll(6, 1), moved(before, LIGHT, hops("6/off")))
    assert (fault.reason, fault.point) == (Reason.BLOT_NOT_ON_BAR, 5)


def test_two_checkers_cannot_be_hit():
    after = carried(moved(OPENING, LIGHT, hops("6/1 6/5")), [Shift(DARK, 24, BAR)] * 2)
    fault = diagnose(OPENING, LIGHT, Roll(5, 1), after)
    assert (fault.reason, fault.point) == (Reason.BLOCKED, 1)


def test_playing_the_opponents_checkers_is_named():
    fault = diagnose(OPENING, LIGHT, Roll(3, 1), moved(OPENING, DARK, hops("8/5 6/5")))
    assert (fault.reason, fault.point) == (Reason.OPPONENTS_CHECKER, 17)


def test_a_blot_that_was_not_landed_on_stays():
    after = carried(moved(BLOT, LIGHT, hops("24/20")), [Shift(DARK, 20, BAR)])
    fault = diagnose(BLOT, LIGHT, Roll(3, 1), after)
    assert (fault.reason, fault.point) == (Reason.OPPONENTS_CHECKER, 5)


def test_the_moves_are_guessed_to_fit_the_dice():
    fault = diagnose(OPENING, LIGHT, Roll(6, 1), moved(OPENING, LIGHT, hops("8/2 6/4")))
    assert notation(fault.moves) == "8/2 6/4"
    assert set(fault.put_back) == {Shift(LIGHT, 2, 8), Shift(LIGHT, 4, 6)}


@pytest.mark.parametrize("written", ["6/5*/off", "6/5 5/off", "5/off 6/5", "6/off"])
def test_a_written_play_needs_no_star_or_order(written):
    before = make_position({6: 1}, {20: 1, 1: 14})
    assert judge_hops(before, LIGHT, Roll(6, 1), hops(written)) == (make_position({}, {BAR: 1, 1: 14}), None)


def test_a_long_hop_goes_round_a_blot_unless_it_stops_there():
    assert judge_hops(BLOT, LIGHT, Roll(3, 1), hops("8/4")).after.at(DARK, BAR) == 0
    assert judge_hops(BLOT, LIGHT, Roll(3, 1), hops("8/5/4")).after.at(DARK, BAR) == 1


def test_a_written_play_from_an_empty_point_cannot_be_applied():
    after, fault = judge_hops(OPENING, LIGHT, Roll(3, 1), hops("9/6 6/5"))
    assert (after, fault.reason, fault.point) == (None, Reason.NO_CHECKER, 9)


points = st.integers(OFF, BAR)


@settings(max_examples=400)
@given(positions(), st.sampled_from(ROLLS), st.data())
def test_any_mishap_is_legal_or_has_a_reason_and_a_way_back(before, roll, data):
    legal = [play.after for play in legal_plays(before, LIGHT, roll)] or [before]
    after = data.draw(st.sampled_from([before, *legal]))
    for side, end in data.draw(st.lists(st.tuples(st.sampled_from(Side), points), max_size=4)):
        start = data.draw(st.sampled_from([point for point in range(BAR + 1) if after.at(side, point) > 0]))
        after = carried(after, [Shift(side, start, end)])
    fault = diagnose(before, LIGHT, roll, after)
    assert (fault is None) == (after in legal)
    assert fault is None or carried(after, fault.put_back) == before


@given(positions(), st.sampled_from(ROLLS))
def test_every_legal_play_is_accepted_as_we_write_it(before, roll):
    for play in legal_plays(before, LIGHT, roll)[:30]:
        assert judge_hops(before, LIGHT, roll, hops(notation(play.moves))) == (play.after, None)


@given(positions(), positions())
def test_shifts_turn_any_position_into_any_other(actual, wanted):
    assert carried(actual, shifts(actual, wanted)) == wanted
    assert diagnose(actual, DARK, Roll(2, 2), Position(counts({3: 17}), wanted.dark))
