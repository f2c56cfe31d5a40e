"""What a real room does to the picture. Each trouble is laid over drawn pictures of one table."""

import itertools
from functools import cache

import cv2
import numpy as np
import pytest

from calibration import tracker as tracking
from calibration.tracker import BoardTracker
from tests.vision.drawn import DICE, OPENING_COUNTS, changed, scene
from vision.frame import Frame
from vision.geometry import field_to_picture, transform
from vision.observation import Count, Hindrance
from vision.profile import Profile
from vision.synthetic.scene import Hand
from vision.synthetic.studio import Studio

FPS = 5
PLAYED = changed(OPENING_COUNTS, {16: Count(2, 0), 18: Count(4, 0), 19: Count(2, 0)})
RACE = changed(
    (Count(),) * 25, {place: Count(0, 3) if place < 12 else Count(3, 0) for place in (*range(7, 12), *range(19, 24))}
)
studio = cache(Studio)


@cache
def picture(counts=OPENING_COUNTS, dice=(), seed=0):
    return studio(seed).draw(scene(studio(seed), counts, dice=dice))


@cache
def profile():
    tracker = BoardTracker()
    tracker.look(Frame(0, picture()))
    return tracker.profile


class TroubledCamera:
    def __init__(self, tracker=None, first=None):
        self.tracker, self.clock = tracker or BoardTracker(corners=profile().corners), itertools.count()
        self.tracker.in_play = True
        self.hold(picture() if first is None else first, 0.4)

    def film(self, pictures):
        return [self.tracker.look(Frame(next(self.clock) / FPS, each.copy())) for each in pictures]

    def hold(self, still, seconds=1):
        return self.film([still] * round(seconds * FPS))

    def wait(self, seconds):
        self.clock = itertools.count(next(self.clock) + seconds * FPS)


def counts(seen):
    """None where a place is hidden."""
    return tuple(None if place.hidden else place.count for place in seen.places)


def blind(seen, why):
    nothing = counts(seen) == (None,) * 25 and not seen.dice and not seen.cube
    return nothing and seen.hides(0.3, 0.5) and seen.hides(-0.1, 0.1) and seen.hindrance is why


def lit(still, gain):
    return np.clip(still * np.float32(gain), 0, 255).astype(np.uint8)


def banded(still, n, axis):
    wave = 1 + 0.15 * np.sin(np.arange(still.shape[axis]) / 25 + 2.1 * n)
    return lit(still, wave[:, None, None] if axis == 0 else wave[:, None])


def moved(still, x, y, degrees=0.0, zoom=1.0):
    motion = cv2.getRotationMatrix2D((640, 360), degrees, zoom) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(still, motion, (1280, 720), borderMode=cv2.BORDER_REPLICATE)


def under(still, x, y, colour, size=(125, 135)):
    """Something oval, with a grain, at those field coordinates."""
    middle = np.rint(transform(field_to_picture(studio(0).corners), (x, y))).astype(int).tolist()
    shape = cv2.ellipse(np.zeros((720, 1280), np.uint8), middle, size, 0, 0, 360, 1, -1)
    grain = cv2.resize(np.random.default_rng(0).uniform(0.8, 1.1, (20, 320)), (1280, 720))[..., None]
    return np.where(shape[..., None], lit(grain, colour), still)


TROUBLES = {
    "bands along the rows": lambda still, n: banded(still, n, 0),
    "bands along the columns": lambda still, n: banded(still, n, 1),
    "hunting exposure": lambda still, n: lit(still, 0.9 + 0.15 * np.sin(2 * n)),
    "sway": lambda still, n: moved(still, 12 * np.sin(2.3 * n), 9 * np.sin(1.7 * n), 0.7 * np.sin(2.9 * n)),
}


CORNERS = (288.2126, 45.9167), (992.0943, 49.4209), (1001.5472, 676.0738), (278.3176, 673.6339)
"""Given, so that the cells that are watched for motion do not shift when the networks are trained again."""
OTHER_CELLS = pytest.mark.xfail(reason="With the cells a few pixels aside, one frame hides a place that is in view")


@pytest.mark.parametrize(
    ("trouble", "corners"),
    [
        *(pytest.param(trouble, CORNERS, id=trouble) for trouble in TROUBLES),
        pytest.param("sway", studio(0).corners, id="sway, other cells"),
        pytest.param("bands along the columns", studio(0).corners, marks=OTHER_CELLS),
    ],
)
def test_what_the_whole_picture_does_is_not_motion(trouble, corners):
    stills = [picture()] * 5 + [picture(PLAYED, DICE)] * 5
    camera = TroubledCamera(BoardTracker(corners=corners))
    seen = camera.film(TROUBLES[trouble](still, n) for n, still in enumerate(stills))
    assert [counts(each) for each in seen[:5]] == [OPENING_COUNTS] * 5
    assert [(counts(each), [die.value for die in each.dice]) for each in seen[6:]] == [(PLAYED, [5, 3])] * 4


def test_a_corner_that_is_never_still_is_read_all_the_same():
    def dappled(n):
        light = np.ones((720, 1280, 1))
        light[450:, 650:850] = cv2.resize(np.random.default_rng(n).uniform(0.65, 1, (5, 4)), (200, 270))[..., None]
        return lit(picture(PLAYED), light)

    assert [counts(seen) for seen in TroubledCamera().film(map(dappled, range(14)))[-4:]] == [PLAYED] * 4


@pytest.mark.parametrize("colour", [(25, 30, 45), (120, 170, 200), (165, 165, 165), (200, 60, 30)])
def test_a_head_or_a_hat_hides_the_points_under_it_and_no_others(colour):
    camera = TroubledCamera()
    seen = counts(camera.hold(under(picture(), 0.5, 0.95, colour), 2)[-1])
    assert seen[16:20] == (None,) * 4
    assert seen[:12] == OPENING_COUNTS[:12]
    assert counts(camera.hold(picture(PLAYED))[-1]) == PLAYED


@pytest.mark.parametrize("size", [(230, 420), (330, 420)])
def test_nothing_is_reported_from_under_something_that_hides_half_the_board(size):
    camera = TroubledCamera()
    for seen in camera.hold(under(picture(), 0.3, 0.5, (150, 150, 140), size), 3):
        assert all(count in (None, true) for count, true in zip(counts(seen), OPENING_COUNTS, strict=True))
    assert counts(camera.hold(picture(PLAYED))[-1]) == PLAYED


def test_a_head_that_was_there_from_the_first_is_not_taken_for_the_board():
    camera = TroubledCamera(first=under(picture(), 0.8, 0.95, (25, 30, 45)))
    assert counts(camera.hold(picture())[-1]) == OPENING_COUNTS


@pytest.mark.parametrize("place", [17, 23])
@pytest.mark.parametrize("cover", ["arm", "head"])
def test_checkers_are_seen_to_leave_points_that_the_first_frame_did_not_show(cover, place):
    size = studio(0).dimensions
    x = size.column_x(place % 12)
    with_arm = studio(0).draw(scene(studio(0), hands=(Hand(x, 60, (x, 700)),)))
    with_head = under(picture(), size.to_field(x, 0)[0], 0.9, (25, 30, 45))
    camera = TroubledCamera(first=with_arm if cover == "arm" else with_head)
    filled = changed(OPENING_COUNTS, {place: Count(4, 0), place - 1: Count(3, 0)})
    emptied = changed(OPENING_COUNTS, {place: Count(), place - 1: Count()})
    for position in (OPENING_COUNTS, filled, emptied):
        assert counts(camera.hold(picture(position))[-1]) == position


def test_a_shadow_hides_nothing():
    shade = cv2.blur(cv2.circle(np.ones((720, 1280), np.float32), (640, 650), 170, 0.55, -1), (15, 15))
    assert counts(TroubledCamera().hold(lit(picture(), shade[..., None]))[-1]) == OPENING_COUNTS


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (lambda: picture(RACE, DICE, seed=3), Hindrance.OTHER_BOARD),
        (lambda: picture(seed=3), Hindrance.OTHER_BOARD),
        (lambda: moved(picture(RACE), 25, 8, 1), Hindrance.OTHER_BOARD),
        (lambda: picture() // 40, Hindrance.DARK),
        (lambda: picture() * 0 + 90, Hindrance.NO_BOARD),
        (lambda: np.rot90(picture()), Hindrance.TURNED),
        (lambda: moved(picture(), 0, 0, -90, 0.75), Hindrance.TURNED),
        (lambda: np.rot90(picture(), 2), Hindrance.TURNED),
    ],
    ids=["another set", "set up too", "a like set", "black", "blank", "portrait", "on its side", "upside down"],
)
def test_a_cut_away_and_back_shows_nothing_and_changes_nothing(other, why):
    camera = TroubledCamera(BoardTracker(profile()))
    before, away = camera.tracker.profile, camera.hold(other(), 2)
    assert all(counts(seen).count(None) > 12 for seen in away[:2])
    assert all(blind(seen, why) for seen in away[2:])
    assert counts(camera.hold(picture(PLAYED))[-1]) == PLAYED
    assert np.abs(np.subtract(camera.tracker.profile.corners, before.corners)).max() < 2


@pytest.mark.parametrize("turns", [1, 3])
def test_a_picture_that_stays_on_its_side_is_read_the_same_way_round(turns):
    camera = TroubledCamera()
    camera.hold(np.rot90(picture(PLAYED), turns), 0.4)
    camera.wait(6)
    assert counts(camera.hold(np.rot90(picture(PLAYED), turns), 0.4)[-1]) == PLAYED
    assert counts(camera.hold(picture(PLAYED), 0.6)[-1]) == PLAYED


@pytest.mark.parametrize(
    "change",
    [lambda: lit(picture(PLAYED), (0.6, 0.85, 1.0)), lambda: moved(picture(PLAYED), -150, 0, 8, 0.85)],
    ids=["another lamp", "another camera"],
)
def test_the_same_board_is_known_again(change):
    assert counts(TroubledCamera().hold(change())[-1]) == PLAYED


def test_a_game_far_from_the_opening_is_known_from_another_camera_in_other_light():
    camera = TroubledCamera(first=picture(RACE))
    assert counts(camera.hold(lit(moved(picture(RACE), -150, 0, 8, 0.85), (0.5, 0.8, 1.0)))[-1]) == RACE


def test_another_board_is_taken_once_the_match_is_over():
    camera = TroubledCamera()
    assert blind(camera.hold(picture(seed=3))[-1], Hindrance.OTHER_BOARD)
    camera.tracker.in_play = False
    assert counts(camera.hold(picture(seed=3))[-1]) == OPENING_COUNTS


@pytest.mark.parametrize(("shots", "most"), [(1, 7), (600, 28)], ids=["a title", "ever changing"])
def test_two_minutes_without_a_board_are_searched_seldom(monkeypatch, shots, most):
    searches, tracker = [], BoardTracker()
    monkeypatch.setattr(tracking, "locate", searches.append)
    for n in range(120 * FPS):
        shot = np.random.default_rng(n % shots // 3).integers(0, 255, (9, 16, 3), np.uint8)
        tracker.look(Frame(n / FPS, shot))
    assert 1 <= len(searches) <= most


def test_corners_given_by_hand_hold_after_a_restart_where_no_board_is_found_unaided(monkeypatch):
    given = tuple((x + 4, y - 3) for x, y in studio(0).corners)
    stored = TroubledCamera(BoardTracker(corners=given)).tracker.profile
    monkeypatch.setattr(tracking, "find_again", lambda *_: None)
    camera = TroubledCamera(BoardTracker(stored))
    assert camera.tracker.profile == Profile((1280, 720), given, by_hand=True)
    assert counts(camera.hold(picture(PLAYED))[-1]) == PLAYED
