"""What is learned as the bare board, and what the board network makes of it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.locating import at_corners
from tests.vision.drawn import DICE
from vision.background import TRUSTED, Background
from vision.networks import BARE_SHRINK, STRIDE, Board
from vision.straight import board_maps, peaks
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio

STUDIO = Studio()
FOUND = at_corners(STUDIO.draw(Scene()), STUDIO.corners)


def view_of(scene):
    return FOUND.straight.view(STUDIO.draw(scene))


BARE, THROWN = view_of(Scene()), view_of(replace(Scene(), dice=DICE))
EVERYWHERE = np.ones(BARE[::STRIDE, ::STRIDE].shape[:2], bool)


def verified(first, *views):
    background = Background(first, EVERYWHERE, FOUND.lattice)
    for view in views:
        background.learn(view, EVERYWHERE)
    return background


def shows(background, view):
    small = cv2.resize(view, None, fx=1 / BARE_SHRINK, fy=1 / BARE_SHRINK, interpolation=cv2.INTER_AREA)
    return cv2.absdiff(np.ascontiguousarray(background.ground.bare[..., :3]), small).max() < 50


def test_a_die_that_went_unseen_at_a_verified_turn_is_not_learned():
    assert shows(verified(BARE, *[BARE] * TRUSTED, THROWN), BARE)


def test_a_stain_that_stays_is_learned():
    assert shows(verified(BARE, *[BARE] * TRUSTED, *[THROWN] * 2 * TRUSTED), THROWN)


def test_what_only_the_first_view_showed_is_unproven():
    assert verified(BARE).unproven(EVERYWHERE).all()
    assert not verified(BARE, BARE).unproven(EVERYWHERE).any()


def test_what_is_forgotten_is_learned_anew_at_once():
    background = verified(*[THROWN] * 2 * TRUSTED)
    assert background.forget(EVERYWHERE).all()
    assert not background.ground.bare[..., 3].any()
    background.learn(BARE, EVERYWHERE)
    assert shows(background, BARE)


@pytest.mark.parametrize("light", [1.0, 0.5])
def test_dice_count_for_less_if_they_have_always_been_there(light):
    view, bare = ((each * light).astype(np.uint8) for each in (THROWN, BARE))
    come, always_there = (board_maps(view, verified(each).ground.bare)[Board.DIE] for each in (bare, view))
    assert len(peaks(come, 0.7)) == 2
    assert always_there.max() < 0.7


def test_a_medallion_is_cover_only_if_it_has_come():
    middle = np.rint(FOUND.straight.origin + FOUND.straight.extent * (0.25, 0.5)).astype(int).tolist()
    view = cv2.circle(cv2.circle(BARE.copy(), middle, 26, (40, 60, 110), -1), middle, 20, (15, 20, 35), -1)
    come, always_there = (board_maps(view, verified(each).ground.bare)[Board.CUP] > 0.5 for each in (BARE, view))
    assert come.sum() > 60
    assert not always_there.any()
