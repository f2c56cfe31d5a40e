import cv2
import numpy as np
import pytest

from calibration.locating import at_corners, locate
from tests.vision.drawn import DICE, OPENING_COUNTS, changed, scene
from vision.frame import Frame
from vision.geometry import as_corners
from vision.networks import Board
from vision.observation import BAR_PLACE, Count, Place
from vision.photo import read_photo, weigh_by_totals
from vision.straight import Straightener, board_maps
from vision.synthetic.board import field_edge, outer_edge
from vision.synthetic.camera import PinholeCamera, at_height
from vision.synthetic.lens import Lens
from vision.synthetic.materials import Light
from vision.synthetic.scene import Hand, SceneCube, SceneDie
from vision.synthetic.sets import classic_set
from vision.synthetic.stage import SceneRenderer, paint_table
from vision.synthetic.studio import Studio

MIDGAME = changed(OPENING_COUNTS, {11: Count(1, 0), 23: Count(0, 1), BAR_PLACE: Count(1, 1)})


def read(picture, corners):
    found = at_corners(picture, corners)
    return read_photo(picture, found.straight, found.lattice)


@pytest.mark.parametrize("seed", range(5))
def test_reads_checkers_bar_dice_and_cube_of_sets_never_trained_on(seed):
    studio = Studio(seed, (1920, 1080))
    cube = SceneCube(-studio.dimensions.tray_x, 100, 2 << seed)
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


def test_two_short_on_both_sides_is_not_taken_for_a_small_set():
    studio = Studio()
    short = changed(OPENING_COUNTS, {12: Count(0, 4), 16: Count(2, 0), 18: Count(4, 0), 23: Count(0, 1)})
    reading = read(studio.draw(scene(studio, short)), studio.corners)
    assert (reading.counts, reading.totals, reading.sure) == (short, (13, 13), False)


@pytest.mark.parametrize(("seed", "barrel"), [(0, 0.3), (0, 0.6), (5, 0.5), (6, 0.5)])
def test_reads_through_a_wide_lens(seed, barrel):
    studio = Studio(seed, (960, 720))
    picture = Lens((960, 720), barrel).bent(studio.draw(scene(studio, MIDGAME)))
    found = locate(picture)
    assert read_photo(picture, found.straight, found.lattice).counts == MIDGAME


@pytest.mark.parametrize("azimuth", [0, 1.57, 3.14])
def test_at_forty_degrees_the_top_of_a_die_is_read_and_not_its_side(azimuth):
    rng, studio, look = np.random.default_rng(0), Studio(), classic_set()
    camera = PinholeCamera.aimed(900, 0.7, azimuth, 0).framing(
        at_height(outer_edge(look.dimensions), 0), (1600, 1200), 0.9
    )
    stage = SceneRenderer(rng, look, camera, Light.random(rng, 0.5), paint_table(rng, camera, 0))
    dice = [
        SceneDie(x, 0, value, 0, value) for x, value in zip((-230, -160, -90, 90, 160, 230), range(1, 7), strict=True)
    ]
    picture = stage.paint(scene(studio, dice=tuple(dice)))[0].picture
    reading = read(picture, as_corners(camera.project(at_height(field_edge(look.dimensions), 0))))
    assert [die.value for die in reading.observation.dice] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("azimuth", [0, 1.57])
def test_a_slanted_board_keeps_its_shape_through_a_long_lens(azimuth):
    rng, look = np.random.default_rng(0), classic_set()
    size = look.dimensions
    camera = PinholeCamera.aimed(2500, 0.7, azimuth, 0).framing(at_height(outer_edge(size), 0), (1600, 1200), 0.9)
    stage = SceneRenderer(rng, look, camera, Light.random(rng, 0.5), paint_table(rng, camera, 0))
    corners = as_corners(camera.project(at_height(field_edge(size), 0)))
    width, depth = at_corners(stage.paint(scene(Studio()))[0].picture, corners).straight.extent
    assert width / depth == pytest.approx(size.width / size.depth, rel=0.05)


def test_a_window_reads_as_the_whole_view_does():
    studio = Studio()
    picture = studio.draw(scene(studio))
    straight = Straightener(studio.corners, (1280, 720))
    whole = board_maps(straight.view(picture))
    wanted = np.zeros(whole.shape[1:], bool)
    wanted[5:30, 12:22] = True
    _, maps, cells = straight.window(Frame(0.0, picture), wanted)
    assert cells[wanted].all()
    assert cells.mean() < 0.2
    assert whole[Board.CHECKER][wanted].max() > 0.7
    assert np.abs(maps - whole)[Board.CHECKER][cells].max() < 0.2
