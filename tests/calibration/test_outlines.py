"""Corners that a person gives, and boards whose edge is out of sight."""

from functools import cache

import cv2
import numpy as np
import pytest

from calibration.locating import find_given, locate
from calibration.tracker import BoardTracker
from tests.vision.drawn import OPENING_COUNTS, changed, scene
from vision.frame import Frame
from vision.geometry import as_corners, field_to_picture, transform
from vision.observation import Count
from vision.photo import read_photo
from vision.synthetic.camera import rectangle
from vision.synthetic.studio import Studio

BLOTS = changed(OPENING_COUNTS, {23: Count(), 20: Count(0, 1), 21: Count(0, 1)})
studio = cache(Studio)


def picture(seed, counts=OPENING_COUNTS):
    return studio(seed).draw(scene(studio(seed), counts))


def outline(seed, *box):
    return as_corners(transform(field_to_picture(studio(seed).corners), rectangle(*box)))


def with_banner(seed, counts, checkers):
    """It covers the bottom row to the depth of so many checkers."""
    size, covered = studio(seed).dimensions, picture(seed, counts).copy()
    banner = np.rint(outline(seed, -0.2, 1 - checkers * size.checker / size.depth, 1.2, 1.3)).astype(np.int32)
    cv2.fillConvexPoly(covered, banner, (80, 45, 35))
    return cv2.putText(covered, "ANN 0   BOB 0", (450, int(banner[:2, 1].max()) + 40), 0, 1.0, (255, 255, 255), 2)


def read(image, found=None):
    found = found or locate(image)
    return read_photo(image, found.straight, found.lattice)


@pytest.mark.parametrize("box", [(-0.11, 0, 1, 1), (0, 0, 1.11, 1), (-0.13, -0.03, 1.13, 1.03)])
@pytest.mark.parametrize("seed", [0, 2])
def test_corners_that_take_in_a_tray_are_moved_to_the_field(seed, box):
    found = find_given(picture(seed), outline(seed, *box))
    assert np.abs(np.subtract(found.straight.corners, studio(seed).corners)).max() < 12
    assert read(picture(seed), found).counts == OPENING_COUNTS


@pytest.mark.parametrize("box", [(0, 0, 0.5, 1), (0.1, 0.3, 0.9, 0.7), (-0.35, 0.1, -0.15, 0.9)])
def test_corners_that_24_points_do_not_fit_are_refused(box):
    assert find_given(picture(0), outline(0, *box)) is None


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_whole_board_has_no_hidden_edge(seed):
    assert not read(picture(seed)).edge_hidden


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_blots_under_a_banner_are_hidden_and_rows_that_reach_out_from_it_are_counted(seed):
    reading = read(with_banner(seed, BLOTS, 1.25))
    assert (reading.edge_hidden, reading.sure) == (True, False)
    places = reading.observation.places
    assert [places[blot].hidden for blot in (20, 21)] == [True, True]
    assert [(places[at].hidden, places[at].count) for at in (12, 16, 18)] == [(False, BLOTS[at]) for at in (12, 16, 18)]
    assert not any(place.hidden for place in places[:12])


def test_blots_beyond_the_edge_of_the_picture_are_hidden():
    reading = read(picture(0, BLOTS)[:605])
    assert (reading.edge_hidden, reading.covered) == (True, True)


@pytest.mark.parametrize(("seed", "checkers"), [(0, 0.55), (2, 0.55), (2, 0.7), (2, 1.4), (2, 1.6)])
def test_a_banner_that_cuts_through_checkers_is_reported_and_no_point_under_it_is_surely_wrong(seed, checkers):
    tracker = BoardTracker()
    seen = tracker.look(Frame(0.0, with_banner(seed, BLOTS, checkers)))
    assert (tracker.edge_hidden, seen.clear) == (True, checkers < 1)
    assert all(place.hidden or place.chance(true) > 0.04 for place, true in zip(seen.places, BLOTS, strict=True))


def test_a_banner_that_goes_is_no_longer_reported():
    tracker = BoardTracker()
    tracker.look(Frame(0.0, with_banner(0, BLOTS, 1.25)))
    seen = [tracker.look(Frame(20 + n / 5, picture(0, BLOTS).copy())) for n in range(10)][-1]
    assert (tracker.edge_hidden, seen.clear, tuple(place.count for place in seen.places)) == (False, True, BLOTS)


@pytest.mark.parametrize("from_the_first", [True, False])
def test_a_caption_over_one_corner_hides_the_blots_there_for_as_long_as_it_stays(from_the_first):
    captioned = cv2.rectangle(picture(0, BLOTS).copy(), (660, 610), (1100, 720), (80, 45, 35), -1)
    tracker = BoardTracker()
    tracker.look(Frame(0.0, captioned if from_the_first else picture(0, BLOTS)))
    for t in (1, 1.2, 1.4, 2, 100, 200, 210, 220, 230):
        places = tracker.look(Frame(t, captioned.copy())).places
        assert all(place.hidden or place.chance(true) > 0.04 for place, true in zip(places, BLOTS, strict=True))
