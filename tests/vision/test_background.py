import cv2
import numpy as np
import pytest

from vision.background import TRUSTED, Background
from vision.dice_and_cube import FAINTEST
from vision.networks import Board

CELLS = (40, 48)
EVERYWHERE = np.ones(CELLS, bool)
BARE = cv2.resize(np.random.default_rng(0).integers(70, 130, (*CELLS, 3), np.uint8), None, fx=4, fy=4)
SPOT = 20, 24


def with_die(view):
    view = view.copy()
    view[78:86, 94:102] = 235
    return view


def verified(*views):
    ground = Background(BARE, EVERYWHERE)
    for view in views:
        ground.learn(view, EVERYWHERE)
    return ground


def corrected(ground, view, channel=Board.DIE, cells=SPOT, height=0.0):
    maps = np.zeros((len(Board), *CELLS), np.float32)
    maps[channel][cells] = height
    ground.correct(maps, view, EVERYWHERE)
    return maps[channel]


@pytest.mark.parametrize("light", [1.0, 0.5])
def test_a_die_that_the_network_missed_is_looked_at_and_nothing_else(light):
    dice = corrected(verified(), (with_die(BARE) * light).astype(np.uint8))
    assert dice[SPOT] > FAINTEST
    assert np.abs(np.argwhere(dice > FAINTEST) - SPOT).max() <= 2


@pytest.mark.parametrize(("turns", "left"), [(TRUSTED - 1, 0.5), (TRUSTED, 0.0)])
def test_ornament_stops_being_a_die_once_enough_turns_have_shown_it(turns, left):
    assert corrected(verified(*[BARE] * turns), BARE, height=0.5)[SPOT] == left


def test_a_die_that_went_unseen_at_a_verified_turn_is_not_learned():
    ground = verified(*[BARE] * TRUSTED, with_die(BARE))
    assert corrected(ground, with_die(BARE))[SPOT] > FAINTEST
    assert corrected(ground, BARE).max() < FAINTEST


def test_a_stain_that_stays_is_learned():
    assert corrected(verified(*[BARE] * TRUSTED, *[with_die(BARE)] * 2 * TRUSTED), with_die(BARE)).max() == 0


@pytest.mark.parametrize(
    ("view", "patch", "covers"),
    [
        (with_die(BARE), np.s_[12:28, 16:32], False),
        (cv2.circle(BARE.copy(), (96, 80), 30, (20, 20, 20), -1), np.s_[12:28, 16:32], True),
        (BARE, np.s_[0:28, 16:32], True),
    ],
    ids=["a medallion with a die on it", "a cup that was put down", "an arm that was there from the start"],
)
def test_what_has_always_been_there_is_no_cover(view, patch, covers):
    assert corrected(verified(), view, Board.CUP, patch, 0.9).any() == covers
