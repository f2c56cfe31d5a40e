"""What the networks must tell apart: ornament from dice, a head from the board, and cocked dice from flat ones."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.locating import at_corners
from tests.vision.drawn import scene
from vision.geometry import as_corners, scaling
from vision.photo import read_photo
from vision.synthetic.artwork import Artwork
from vision.synthetic.board import field_edge, outer_edge
from vision.synthetic.camera import PinholeCamera, at_height
from vision.synthetic.materials import Light
from vision.synthetic.onlookers import draw_head
from vision.synthetic.scene import Scene, SceneDie
from vision.synthetic.sets import random_set
from vision.synthetic.stage import SceneRenderer, paint_table
from vision.synthetic.studio import Studio
from vision.training.confidence import sharpness_fit, weights_fit


def read(picture, corners):
    found = at_corners(picture, corners)
    return read_photo(picture, found.straight, found.lattice)


def decorated_table(rng):
    look = replace(random_set(rng, ordinary=True), art=Artwork())
    size = look.dimensions
    camera = PinholeCamera.aimed(900, 0.1, 0, 0).framing(at_height(outer_edge(size), size.wall), (1280, 720), 0.9)
    renderer = SceneRenderer(rng, look, camera, Light.random(rng, 0.7), paint_table(rng, camera, 0))
    return renderer, as_corners(camera.project(at_height(field_edge(size), 0)))


@pytest.mark.parametrize("seed", range(4))
def test_an_empty_board_with_ornament_and_hinges_is_empty(seed):
    renderer, corners = decorated_table(np.random.default_rng([77, seed]))
    reading = read(renderer.paint(Scene())[0].picture, corners)
    assert (reading.totals, reading.observation.dice, reading.observation.cube) == ((0, 0), (), None)


def test_a_head_in_a_single_picture_hides_the_points_under_it():
    rng = np.random.default_rng([77, 5])
    renderer, corners = decorated_table(rng)
    canvas = renderer.paint(Scene())[0]
    draw_head(rng, canvas, renderer.camera, renderer.light, Artwork(), scaling(1, 1, renderer.size.column_x(8), 120))
    places = read(canvas.picture, corners).observation.places
    assert places[20].hidden
    assert not any(place.hidden for place in places[:12])


def test_a_die_that_leans_on_the_wall_is_cocked_and_one_that_lies_against_it_is_not():
    studio = Studio(0, (1920, 1080))
    x = studio.dimensions.width / 2 - 11
    dice = SceneDie(-x, 0, 5, 0, 0.1), SceneDie(x, 0, 3, 0, -np.pi / 2, tilt=0.6)
    seen = read(studio.draw(scene(studio, dice=dice, cube=None)), studio.corners).observation.dice
    assert [die.flat > 0.5 for die in seen] == [True, False]


def test_the_fits_find_the_chances_that_made_the_data():
    rng = np.random.default_rng(1)
    heights = rng.random(20_000)
    truths = rng.random(len(heights)) < 1 / (1 + np.exp(-15 * (heights - 0.4)))
    assert weights_fit(np.vander(heights, 2), truths) == pytest.approx((15, -6), rel=0.05)
    logits = rng.normal(0, 1.5, (5000, 6))
    assert sharpness_fit(logits, (2 * logits + rng.gumbel(size=logits.shape)).argmax(axis=1)) == pytest.approx(
        2, abs=0.11
    )
