import itertools

import cv2
import numpy as np
import pytest

from calibration.seating import fit_seating
from calibration.tracker import BoardTracker
from controller.rules import OPENING
from tests.vision.drawn import DICE, OPENING_COUNTS, SEATING, changed, scene
from vision import straight
from vision.frame import Frame
from vision.observation import Count
from vision.synthetic.scene import Hand
from vision.synthetic.studio import Studio

PLAYED = changed(OPENING_COUNTS, {16: Count(2, 0), 18: Count(4, 0), 19: Count(2, 0)})


class DrawnTable:
    def __init__(self):
        self.studio, self.tracker, self.clock = Studio(), BoardTracker(), itertools.count()

    def show(self, picture, frames=10):
        return [self.tracker.look(Frame(next(self.clock) / 5, picture.copy())) for _ in range(frames)][-1]

    def lay(self, *counts, **parts):
        return self.show(self.studio.draw(scene(self.studio, *counts, **parts)))


@pytest.fixture
def table():
    table = DrawnTable()
    table.lay()
    return table


def counts(observation):
    return tuple(place.count for place in observation.places)


def test_the_opening_position_gives_corners_colours_and_seats(table):
    fit = fit_seating(table.lay(), OPENING.light, OPENING.dark)
    table.tracker.confirm(fit.expected)
    assert (fit.seating, fit.misplaced) == (SEATING, ())
    assert np.abs(np.subtract(table.tracker.profile.corners, table.studio.corners)).max() < 8
    assert table.tracker.profile.palette.light[0] > table.tracker.profile.palette.dark[0]


def test_colours_are_not_kept_from_a_reading_that_proved_wrong(table):
    table.tracker.confirm(PLAYED)
    assert table.tracker.profile.palette is None


def test_follows_a_throw_and_a_play(table):
    seen = table.lay(PLAYED, dice=DICE)
    assert counts(seen) == PLAYED
    assert [die.value for die in seen.dice] == [5, 3]
    assert table.lay(PLAYED).dice == ()


def test_a_resting_hand_does_not_blind_the_rest(table):
    seen = table.lay(PLAYED, hands=(Hand(-250, -100, (-250, -700)),))
    assert seen.places[0].hidden
    assert [(place.hidden, place.count) for place in seen.places[16:20]] == [(False, count) for count in PLAYED[16:20]]


@pytest.mark.parametrize("trouble", [{"bump": (14, -9, 0.03)}, {"brightness": 0.3}])
def test_reads_on_after_a_bump_or_a_dimmed_lamp(table, trouble):
    seen = table.lay(PLAYED, **trouble)
    assert seen.clear
    assert counts(seen) == PLAYED


def test_a_pushed_board_is_followed_though_it_is_nearly_empty_and_its_points_are_faint(table):
    table.studio, table.tracker = Studio(310), BoardTracker()
    last_two = changed((Count(),) * 25, {11: Count(2, 0), 22: Count(0, 2)})
    table.lay()
    table.lay(last_two)
    before = table.tracker.profile.corners
    for bump in (14, -9, 0.03), (-14, 10, -0.015), (0, 0, 0):
        assert counts(table.lay(last_two, bump=bump)) == last_two
    assert np.abs(np.subtract(table.tracker.profile.corners, before)).max() < 1.5


def test_a_board_that_is_pushed_too_far_to_follow_is_found_again(table):
    assert counts(table.lay(PLAYED, bump=(110, 0, 0))) == PLAYED


def test_a_push_leaves_the_drawn_set_as_it_was():
    studio = Studio(304)
    still, nudged = (studio.draw(scene(studio, bump=(0, y, angle))) for y, angle in [(0, 0), (0, 0.002)])
    assert cv2.absdiff(still, nudged).mean() < 5


def test_another_set_is_found_and_learned(table):
    table.studio = Studio(3)
    assert counts(table.lay()) == OPENING_COUNTS


def test_leds_blinking_on_the_rails_hide_nothing_and_cost_no_reading(table, monkeypatch):
    dark = table.studio.draw(scene(table.studio))
    lit = dark.copy()
    (left, top), (right, _), (_, bottom), _ = table.studio.corners
    for x, y in itertools.product(np.linspace(left, right, 12), (top - 13, bottom + 13)):
        cv2.circle(lit, (round(x), round(y)), 7, (60, 60, 255), -1)
    monkeypatch.setattr(straight, "board_maps", lambda *_: pytest.fail("the board was read again"))
    assert all(table.show(picture, 1).clear for picture in (lit, dark, lit, dark))


def test_nothing_is_observed_without_a_board():
    assert DrawnTable().show(np.full((720, 1280, 3), 90, np.uint8), 15) is None
