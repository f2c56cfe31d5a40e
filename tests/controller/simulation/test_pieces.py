from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.tracker import BoardTracker
from controller.rules import OPENING, Side, counts
from controller.simulation.pieces import CHECKERS, PLACES, SEATING, Pieces
from vision.frame import Frame
from vision.synthetic.scene import Dimensions
from vision.synthetic.studio import Studio

SET = Dimensions()


def place(point, side=Side.LIGHT):
    return SEATING.place(point, light=side is Side.LIGHT)


def test_a_checker_dropped_on_the_opponents_point_stays_there():
    pieces = Pieces.set_up()
    checker = pieces.stacks[place(24)][-1]
    scene = pieces.moved(checker, place(19)).scene(SET)
    column = [c for c in scene.checkers if c.x == SET.column_x(place(19) % 12) and c.y < 0]
    assert [c.light for c in column] == [False] * 5 + [True]


def test_the_camera_does_not_see_a_checker_that_is_held():
    pieces = Pieces.set_up()
    assert len(replace(pieces, held=3).scene(SET).checkers) == CHECKERS - 1


@given(st.lists(st.tuples(st.integers(0, CHECKERS - 1), st.integers(0, PLACES - 1) | st.just((0.3, 0.5))), max_size=40))
def test_no_checker_is_ever_lost_and_any_mess_can_be_set_up_again(moves):
    pieces = Pieces.set_up()
    for checker, to in moves:
        pieces = pieces.moved(checker, to)
    assert len(pieces.scene(SET).checkers) == CHECKERS
    assert set(pieces.rearranged(OPENING).scene(SET).checkers) == set(Pieces.set_up().scene(SET).checkers)


def test_rearranging_moves_only_the_checkers_that_must_move():
    before = Pieces.set_up()
    after = before.rearranged(OPENING._replace(light=counts({24: 1, 13: 6, 8: 3, 6: 5})))
    moved = sum(len(set(now) - set(then)) for then, now in zip(before.stacks, after.stacks, strict=True))
    assert moved == 1


def test_dice_land_on_the_throwers_right_and_the_opening_throw_has_one_of_each():
    pieces, luck = Pieces.set_up(), Random(1)
    assert all(die.x > 0 and die.pair == 0 for die in pieces.thrown(Side.LIGHT, None, luck).scene(SET).dice)
    assert all(die.x < 0 and die.pair == 1 for die in pieces.thrown(Side.DARK, None, luck).scene(SET).dice)
    opening = pieces.thrown(None, (3, 1), luck).scene(SET).dice
    assert [(die.value, die.pair, die.x > 0) for die in opening] == [(3, 0, True), (1, 1, False)]


@pytest.mark.parametrize("side", Side)
def test_vision_notices_a_die_that_is_thrown_cocked(side):
    studio = Studio()
    scene = replace(Pieces.set_up(), cocking=True).thrown(side, (5, 2), Random(1)).scene(studio.dimensions)
    seen = BoardTracker(corners=studio.corners).look(Frame(0.0, studio.draw(scene)))
    assert sorted(die.flat < 0.5 for die in seen.dice) == [False, True]
