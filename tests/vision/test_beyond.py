import cv2
import numpy as np
import pytest

from vision.beyond import BeyondEnds
from vision.frame import Frame
from vision.straight import Straightener

STRAIGHT = Straightener(((400, 100), (900, 100), (900, 600), (400, 600)), (1280, 720))
EVEN = np.zeros(3)


def table(hand_at=None, brightness=1.0):
    picture = np.full((720, 1280, 3), (90, 70, 60), np.uint8)
    if hand_at:
        cv2.ellipse(picture, (hand_at, 350), (35, 70), 0, 0, 360, (130, 150, 210), -1)
    return cv2.convertScaleAbs(picture, alpha=brightness)


@pytest.mark.parametrize(
    ("x", "expected"), [(280, (True, False)), (1020, (False, True)), (935, (False, False)), (650, (False, False))]
)
def test_only_a_hand_past_the_tray_is_beyond_the_board(x, expected):
    ends = BeyondEnds()
    seen = [ends.look(Frame(n / 5, table(hand)), STRAIGHT, EVEN) for n, hand in enumerate([None, x, None])]
    assert seen == [(False, False), expected, (False, False)]


def test_a_glass_that_is_put_there_becomes_part_of_the_table():
    ends = BeyondEnds()
    seen = [ends.look(Frame(t, table(280 if t else None)), STRAIGHT, EVEN)[0] for t in range(7)]
    assert seen == [False, True, True, True, False, False, False]


def test_a_brighter_lamp_is_no_hand():
    ends = BeyondEnds()
    ends.look(Frame(0, table()), STRAIGHT, EVEN)
    assert ends.look(Frame(0.2, table(brightness=1.6)), STRAIGHT, np.log([1.6] * 3)) == (False, False)
