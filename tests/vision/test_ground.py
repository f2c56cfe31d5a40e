"""What a fixed table makes of lookalikes and of uneven light, once it has seen the opening position."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.tracker import BoardTracker
from tests.vision.drawn import OPENING_COUNTS, changed, scene
from vision.frame import Frame
from vision.geometry import field_to_picture, transform
from vision.observation import Count
from vision.opening import OPENINGS
from vision.synthetic.studio import Studio

STUDIO = Studio()
SIZE = STUDIO.dimensions
BLOT = 14
LIGHT_BLOT = changed(OPENING_COUNTS, {16: Count(2, 0), BLOT: Count(1, 0)})
DARK_BLOT = changed(OPENING_COUNTS, {12: Count(0, 4), BLOT: Count(0, 1)})


def picture(counts=OPENING_COUNTS):
    return STUDIO.draw(scene(STUDIO, counts))


def at_base(place):
    slot = SIZE.slot(place, 0, light=True)
    return transform(field_to_picture(STUDIO.corners), SIZE.to_field(slot.x, slot.y))


def with_inlay(still, places=(BLOT,)):
    still = still.copy()
    for place in places:
        middle = np.rint(at_base(place)).astype(int).tolist()
        cv2.circle(cv2.circle(still, middle, 25, (205, 215, 220), -1), middle, 25, (90, 100, 105), 2)
    return still


def lit(still, gain, veil):
    """Around the blot, and fading out over the next two points."""
    apart = np.linalg.norm(np.indices((720, 1280))[::-1].transpose(1, 2, 0) - at_base(BLOT), axis=2)
    patch = np.exp(-((apart / 85) ** 4))[..., None]
    return (still * (1 + (gain - 1) * patch) + veil * patch).astype(np.uint8)


class Camera:
    def __init__(self):
        self.tracker, self.clock = BoardTracker(corners=STUDIO.corners), itertools.count()

    def show(self, still, frames=6):
        return [self.tracker.look(Frame(next(self.clock) / 5, still.copy())) for _ in range(frames)][-1]

    def counts(self, still, frames=6):
        return tuple(None if place.hidden else place.count for place in self.show(still, frames).places)


def test_a_disc_that_passes_for_a_checker_is_board_from_the_opening_on():
    camera = Camera()
    assert camera.counts(with_inlay(picture()), 1)[BLOT] == Count(1, 0)
    assert camera.counts(with_inlay(picture())) == OPENING_COUNTS
    played = changed(OPENING_COUNTS, {16: Count(2, 0), 19: Count(1, 0)})
    assert camera.counts(with_inlay(picture(played))) == played


def test_a_checker_of_its_colour_is_seen_to_come_onto_such_a_disc_and_to_go():
    camera = Camera()
    camera.show(with_inlay(picture()))
    assert camera.counts(picture(LIGHT_BLOT)) == LIGHT_BLOT
    assert camera.counts(with_inlay(picture())) == OPENING_COUNTS


def test_a_round_base_that_was_never_seen_bare_is_doubted_for_its_like_on_the_other_points():
    of_a_kind, left = range(13, 24, 2), changed(OPENING_COUNTS, {23: Count(), 12: Count(0, 6), 4: Count(0, 4)})
    upper = (2, 8, 10)
    camera = Camera()
    camera.show(with_inlay(picture(), (*of_a_kind[:-1], *upper)))
    uncovered = with_inlay(picture(left), (*of_a_kind, *upper))
    assert Camera().show(uncovered, 1).places[23].chance(Count()) < 0.01
    assert camera.show(uncovered).places[23].chance(Count()) > 0.25


def test_in_mid_game_such_a_disc_is_learned_once_all_thirty_are_borne_out():
    played = changed(OPENING_COUNTS, {16: Count(2, 0), 19: Count(1, 0)})
    camera = Camera()
    assert camera.counts(with_inlay(picture(played)))[BLOT] == Count(1, 0)
    camera.tracker.confirm(played)
    assert camera.counts(with_inlay(picture(played))) == played


def test_a_position_that_is_wrongly_borne_out_does_not_make_a_checker_part_of_the_board():
    camera = Camera()
    camera.show(picture())
    camera.show(picture(LIGHT_BLOT))
    for _ in range(4):
        camera.tracker.confirm(OPENING_COUNTS)
    assert camera.counts(picture(LIGHT_BLOT)) == LIGHT_BLOT


def test_a_checker_that_was_learned_as_board_is_found_once_its_point_is_borne_out_short():
    camera = Camera()
    assert camera.counts(picture(changed(OPENING_COUNTS, {BLOT: Count(1, 0)}))) == OPENING_COUNTS
    assert camera.counts(picture(LIGHT_BLOT))[BLOT] == Count()
    camera.tracker.confirm(LIGHT_BLOT)
    assert camera.counts(picture(LIGHT_BLOT)) == LIGHT_BLOT


def test_a_checker_that_gleams_keeps_the_side_that_it_was_borne_out_with():
    camera, middle = Camera(), np.rint(at_base(BLOT)).astype(int).tolist()
    gleaming = cv2.addWeighted(
        picture(DARK_BLOT), 0.3, cv2.circle(picture(DARK_BLOT), middle, 23, (230,) * 3, -1), 0.7, 0
    )
    camera.show(picture())
    assert camera.counts(gleaming)[BLOT] == Count(1, 0)
    camera.tracker.confirm(DARK_BLOT)
    assert camera.counts(gleaming) == DARK_BLOT


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_position_that_is_borne_out_with_the_sides_mistaken_teaches_no_colours(opening):
    camera = Camera()
    assert camera.counts(picture(opening)) == opening
    camera.tracker.confirm([Count(dark, light) for light, dark in opening])
    assert camera.counts(picture(opening)) == opening


@pytest.mark.parametrize(
    ("counts", "gain", "veil"), [(DARK_BLOT, 0.4, 153), (LIGHT_BLOT, 0.4, 0)], ids=["glare", "shade"]
)
def test_colour_is_judged_against_the_board_beside_the_checker(counts, gain, veil):
    assert Camera().counts(lit(picture(counts), gain, veil), 1) == counts
    camera = Camera()
    camera.show(lit(picture(), gain, veil))
    assert camera.counts(lit(picture(counts), gain, veil)) == counts


def test_rows_that_meet_in_the_middle_part_where_their_colour_changes():
    tidy = scene(STUDIO)
    x, step = SIZE.column_x(6), SIZE.checker
    # Both rows are pushed together, and the upper one leaves a gap behind its first checker.
    checkers = [
        replace(each, y=each.y + (SIZE.depth - 10 * step) * (-SIZE.depth / 2 + step < each.y < 0))
        if each.x == x
        else each
        for each in tidy.checkers
    ]
    assert Camera().counts(STUDIO.draw(replace(tidy, checkers=tuple(checkers)))) == OPENING_COUNTS


def test_a_row_that_has_slid_to_the_middle_is_not_counted_with_the_other_colour_opposite():
    tidy, x = scene(STUDIO), SIZE.column_x(4)
    slid = SIZE.depth - 7.5 * SIZE.checker
    checkers = [replace(each, y=each.y + slid * (each.x == x and each.y < 0)) for each in tidy.checkers]
    assert Camera().counts(STUDIO.draw(replace(tidy, checkers=tuple(checkers)))) == OPENING_COUNTS


def test_a_checker_on_a_pile_is_counted_as_at_first_sight():
    piled, camera = changed(OPENING_COUNTS, {16: Count(2, 0), 18: Count(6, 0)}), Camera()
    camera.show(picture())
    assert camera.counts(picture(piled)) == piled
