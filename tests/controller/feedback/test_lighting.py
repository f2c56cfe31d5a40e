from dataclasses import replace

import pytest

from controller.feedback import lighting
from controller.feedback.lighting import lights_for
from controller.feedback.lights import Fixture, Glow, Pattern, colours_at
from controller.feedback.view import Aids, Coaching, Suggestion, Trouble
from controller.rules import Move, Roll
from tests.controller.feedback.views import LIGHT, SEATING, after, changed, gallery, illegal, moving
from vision.profile import SEATINGS

VIEWS = gallery()


def points(view, glow, seating=SEATING):
    """Light's own numbers of the points that glow so."""
    lights = lights_for(view)
    return {point for point in range(1, 25) if lights.get(seating.place(point, light=True)) == glow}


@pytest.mark.parametrize("seating", SEATINGS)
def test_after_a_roll_the_checkers_that_can_move_shine(seating):
    # With 55 the back checkers and those on the 6 point are blocked.
    assert points(changed(moving(Roll(5, 5)), seating=seating), lighting.MAY_MOVE, seating) == {13, 8}


def test_a_lifted_checker_shows_where_it_may_land():
    view = moving(Roll(3, 1), lifted=24)
    assert points(view, lighting.MAY_LAND) == {23}
    assert points(view, lighting.MAY_MOVE) == set()


def test_after_half_a_play_only_what_remains_shines():
    assert points(moving(Roll(6, 1), (13, 7)), lighting.MAY_MOVE) == {24, 8, 7, 6}


def test_an_error_shows_what_to_put_back():
    view = illegal(Roll(3, 1), (24, 21), (6, 5))
    assert points(view, lighting.WRONG) == {21, 5}
    assert points(view, lighting.BELONGS) == {24, 6}
    assert lights_for(view)[Fixture.TURN_BOTTOM] == lighting.WRONG


def test_without_aids_no_point_shines():
    assert not [lamp for lamp in lights_for(replace(moving(Roll(3, 1)), aids=Aids())) if isinstance(lamp, int)]


def test_the_cube_shines_in_the_middle_then_on_offer_then_with_its_owner():
    assert lights_for(VIEWS["roll"])[Fixture.CUBE_MIDDLE] == lighting.CUBE_HELD
    assert lights_for(VIEWS["doubled"])[Fixture.CUBE_TOP] == lighting.CUBE_OFFERED
    assert lights_for(VIEWS["doubles"])[Fixture.CUBE_TOP] == lighting.CUBE_HELD
    assert Fixture.CUBE_MIDDLE not in lights_for(VIEWS["crawford"])


def test_a_suggested_play_is_shown_checker_by_checker():
    coaching = Coaching(suggestion=Suggestion(LIGHT, (Move(8, 5), Move(6, 5)), after((8, 5), (6, 5))))
    steps = [(), ((8, 5),), ((6, 5),), ((8, 5), (6, 5))]
    views = [moving(Roll(3, 1), *done, coaching=coaching) for done in steps]
    assert [points(view, lighting.SUGGESTED_FROM) for view in views] == [{8}, {6}, {8}, set()]
    assert points(views[0], lighting.SUGGESTED_TO) == {5}


def test_a_dead_camera_leaves_only_the_fault_lamp():
    assert set(lights_for(moving(Roll(3, 1), troubles=(Trouble.CAMERA_DEAD,)))) == {Fixture.FAULT}


def test_patterns_start_lit_and_can_be_told_apart_without_colour():
    def brightness(pattern):
        return tuple(colours_at({0: Glow((255, 0, 0), pattern)}, step / 10).get(0, (0,))[0] for step in range(48))

    waves = {brightness(pattern) for pattern in Pattern}
    assert len(waves) == len(Pattern)
    assert {wave[0] for wave in waves} == {255}
    assert len({glow.pattern for glow in (lighting.MAY_MOVE, lighting.MAY_LAND, lighting.WRONG)}) == 3
