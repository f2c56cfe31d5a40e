import cv2
import numpy as np
import pytest

from calibration.locating import at_corners, locate
from tests.vision.drawn import DICE, OPENING_COUNTS, changed, scene
from vision.observation import BAR, Count, Place
from vision.photo import read_photo, weigh_by_totals
from vision.synthetic.scene import Cube, Hand
from vision.synthetic.studio import Studio

MIDGAME = changed(OPENING_COUNTS, {11: Count(1, 0), 23: Count(0, 1), BAR: Count(1, 1)})


def read(picture, corners):
    found = at_corners(picture, corners)
    return read_photo(picture, found.straight, found.lattice)


@pytest.mark.parametrize("seed", range(4))
def test_reads_checkers_bar_dice_and_cube_of_sets_never_trained_on(seed):
    studio = Studio(seed, (1920, 1080))
    cube = Cube(-studio.dimensions.tray_x, 100, 2 << seed)
    reading = read(studio.draw(scene(studio, MIDGAME, dice=DICE, cube=cube)), studio.corners)
    assert reading.counts == MIDGAME
    assert [die.value for die in reading.observation.dice] == [5, 3]
    assert reading.observation.cube.value == cube.value
    assert not reading.covered


def test_a_hand_hides_the_points_under_it_and_no_others():
    studio = Studio()
    hand = Hand(studio.dimensions.column_x(1), 60, (studio.dimensions.column_x(1), 700))
    reading = read(studio.draw(scene(studio, hands=(hand,))), studio.corners)
    assert reading.covered
    assert not reading.sure
    assert reading.observation.places[13].hidden
    assert not any(place.hidden for place in reading.observation.places[6:12] + reading.observation.places[18:24])


@pytest.mark.parametrize("degrees", [0, 35, 90, 160])
def test_finds_the_board_at_any_rotation(degrees):
    studio = Studio(2)
    turn = cv2.getRotationMatrix2D((640, 360), degrees, 1) + np.array([[0, 0, 60], [0, 0, 340]])
    found = locate(cv2.warpAffine(studio.draw(scene(studio)), turn, (1400, 1400), borderValue=(60, 70, 80)))
    true = cv2.transform(np.array([studio.corners]), turn)[0]
    assert min(np.abs(np.roll(true, half, axis=0) - found.straight.corners).max() for half in (0, 2)) < 15


def test_finds_no_board_in_stripes_or_noise():
    stripes = np.zeros((480, 640, 3), np.uint8)
    stripes[:, np.arange(640) // 40 % 2 == 0] = 200
    assert locate(stripes) is None
    assert locate(np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8)) is None


def places_with(doubtful):
    return (Place(doubtful), *(Place({count: 1.0}) for count in OPENING_COUNTS[1:]))


def test_fifteen_a_side_settles_a_doubtful_point():
    assert weigh_by_totals(places_with({Count(4, 0): 0.6, Count(5, 0): 0.4}))[0].count == Count(5, 0)


def test_fifteen_a_side_does_not_overrule_what_is_plain():
    assert weigh_by_totals(places_with({Count(4, 0): 0.9999, Count(5, 0): 0.0001}))[0].count == Count(4, 0)


def test_a_side_that_is_one_short_in_mid_game_is_read_as_it_is_but_not_promised():
    studio, short = Studio(), changed(OPENING_COUNTS, {11: Count(1, 0)})
    reading = read(studio.draw(scene(studio, short)), studio.corners)
    assert (reading.counts, reading.miscounted, reading.sure) == (short, True, False)
