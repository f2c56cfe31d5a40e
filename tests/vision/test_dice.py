"""Dice of any size, alone or touching, flat or cocked, and how many of them are believed."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.locating import at_corners
from tests.vision.drawn import DICE, OPENING_COUNTS
from vision.dice_and_cube import Block
from vision.faces import read_face
from vision.frame import Frame
from vision.geometry import as_corners
from vision.networks import Face
from vision.observation import Die
from vision.pairs import believed
from vision.photo import read_photo
from vision.synthetic.board import field_edge, outer_edge
from vision.synthetic.camera import PinholeCamera, at_height
from vision.synthetic.fittings import screw
from vision.synthetic.materials import Light, surface, wood_colour
from vision.synthetic.ornament import Sheet
from vision.synthetic.scene import Scene, SceneDie
from vision.synthetic.sets import classic_set
from vision.synthetic.stage import SceneRenderer, paint_table

SIZE = classic_set().dimensions


def photographed(dice, *, distance=850, slant=0.04, side=SIZE.die):
    """The picture, its camera, and the dice that are read in it."""
    rng, look = np.random.default_rng(4), replace(classic_set(), dimensions=replace(SIZE, die=side))
    camera = PinholeCamera.aimed(distance, slant, 0, 0).framing(
        at_height(outer_edge(SIZE), SIZE.wall), (1600, 1080), 0.9
    )
    stage = SceneRenderer(rng, look, camera, Light.random(rng, 0.7), paint_table(rng, camera, 0))
    picture = stage.paint(Scene(SIZE.arrange(OPENING_COUNTS), dice))[0].picture
    found = at_corners(picture, as_corners(camera.project(at_height(field_edge(SIZE), 0))))
    return picture, camera, read_photo(picture, found.straight, found.lattice).observation.dice


@pytest.mark.parametrize("misjudged", [0.6, 1.8])
def test_a_face_is_read_and_measured_from_a_crop_of_the_wrong_size(misjudged):
    picture, camera, _ = photographed(DICE)
    for die in DICE:
        side = SIZE.die * camera.scale
        face = read_face(Frame(0, picture), np.eye(3), camera.project((die.x, die.y, SIZE.die)), side * misjudged)
        assert (face.classes.argmax() + 1, face.side) == (die.value, pytest.approx(side, rel=0.15))


def test_dice_that_are_as_large_as_a_cube_are_dice():
    assert [die.value for die in photographed(DICE, side=0.7 * SIZE.checker)[2]] == [5, 3]


@pytest.mark.parametrize(("side", "apart"), [(1, 1.05), (1, 1.45), (0.8, 1.05)])
def test_dice_that_lie_together_are_two(side, apart):
    side *= SIZE.die
    dice = SceneDie(150, 0, 5, 1, 0), SceneDie(150 + apart * side, 0, 3, 1, 0)
    assert sorted(die.value for die in photographed(dice, side=side)[2]) == [3, 5]


@pytest.mark.parametrize(("distance", "slant"), [(450, 0), (2500, 0), (700, 0.6), (2500, 0.6)])
def test_dice_that_lie_against_the_walls_are_flat_through_any_lens(distance, slant):
    x = SIZE.width / 2 - 0.7 * SIZE.die
    seen = photographed((SceneDie(-x, 0, 2, 0, 0.1), SceneDie(x, 0, 4, 0, 0)), distance=distance, slant=slant)[2]
    assert [(die.value, die.flat > 0.5) for die in seen] == [(2, True), (4, True)]


@pytest.mark.parametrize("seed", range(6))
def test_a_screw_is_neither_a_die_nor_the_cube(seed):
    rng = np.random.default_rng([78, seed])
    sheet = Sheet(surface(rng, (121, 121), wood_colour(rng), "wood", 2), 2)
    screw(rng, sheet, 0, 0, 7)
    assert read_face(Frame(0, sheet.picture), np.eye(3), np.array([60, 60]), 30).classes.argmax() == Face.NOTHING


@pytest.mark.parametrize(
    ("odds", "kept"),
    [((7,), 1), ((1,), 0), ((7, 0.5), 2), ((0.6, 0.5), 0), ((7, 6, 1), 2), ((7, 6, 0.6, 0.5), 2), ((7, 6, 5, 1), 4)],
)
def test_a_faint_die_is_believed_only_as_a_plain_one_s_partner(odds, kept):
    blocks = [Block(40 * at, 0, 10, each, Die(0.5, 0.5, (1, 0, 0, 0, 0, 0), (0, 0, 0))) for at, each in enumerate(odds)]
    assert believed(blocks[::-1]) == blocks[:kept]
