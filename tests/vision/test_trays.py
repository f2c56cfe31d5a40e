from dataclasses import replace

import numpy as np
import pytest

from calibration.locating import at_corners
from calibration.tracker import BoardTracker
from tests.vision.drawn import scene
from vision.frame import Frame
from vision.observation import Count
from vision.photo import read_photo
from vision.synthetic.scene import Checker, Hand
from vision.synthetic.studio import Studio
from vision.trays import EdgeRow, tally

HOMES = tuple(Count(dark=2) if 9 <= place < 12 else Count(light=2 * (21 <= place < 24)) for place in range(25))


def bearing_off(studio, light, dark):
    slots = [
        studio.dimensions.tray_slot(index, light=side, top=not side, left=False)
        for side, count in ((True, light), (False, dark))
        for index in range(count)
    ]
    board = scene(studio, HOMES)
    return replace(board, checkers=(*board.checkers, *slots))


def off_in(studio, board):
    picture = studio.draw(board)
    found = at_corners(picture, studio.corners)
    return read_photo(picture, found.straight, found.lattice).observation.off


@pytest.mark.parametrize(("seed", "light", "dark"), [(0, 9, 4), (507, 9, 11)])
def test_checkers_on_edge_are_counted(seed, light, dark):
    studio = Studio(seed)
    assert off_in(studio, bearing_off(studio, light, dark)).count == (light, dark)


def test_dark_checkers_on_edge_are_counted_to_within_one_in_a_black_tray():
    studio = Studio(342)
    off = off_in(studio, bearing_off(studio, 8, 3))
    assert off.count in [(8, 2), (8, 3), (8, 4)]
    assert off.chance(Count(8, 3)) > 0.02


def test_empty_trays_say_nothing_though_the_cube_lies_in_one():
    studio = Studio()
    assert off_in(studio, bearing_off(studio, 0, 0)) is None


def test_flat_checkers_may_be_piles_but_are_not_fewer_than_show():
    studio = Studio()
    board = bearing_off(studio, 0, 0)
    flat = [Checker(studio.dimensions.tray_x, 235 - 46 * index, light=True) for index in range(3)]
    off = off_in(studio, replace(board, checkers=(*board.checkers, *flat)))
    assert off.count == (3, 0)
    assert off.chance(Count(7, 0)) > 20 * off.chance(Count(2, 0))


def test_a_table_sees_one_more_come_off_and_says_when_a_hand_is_over_the_tray():
    studio, tracker = Studio(), BoardTracker()
    five, six = bearing_off(studio, 5, 0), bearing_off(studio, 6, 0)
    reaching = replace(five, hands=(Hand(studio.dimensions.tray_x, 150, (330, 650)),))
    boards = [five] * 4 + [reaching] * 4 + [six] * 4
    seen = [tracker.look(Frame(index / 2, studio.draw(board).copy())) for index, board in enumerate(boards)][3::4]
    assert [each.off.hidden for each in seen] == [False, True, False]
    assert (seen[0].off.count, seen[2].off.count) == ((5, 0), (6, 0))


def test_more_than_a_side_owns_leaves_every_count_open():
    twelve = EdgeRow(np.eye(16)[12], 1.0)
    assert max(tally(np.zeros(0, bool), [twelve, twelve]).chances.values()) < 0.02
