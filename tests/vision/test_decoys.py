import numpy as np

from vision.counting import Checkers
from vision.decoys import without_decoys

LIGHT, DARK, RING = (40, 0, 0) * 3, (15, 12, 12) * 3, (28, -2, -2) * 3
FULL_SET = [(place, colour, 9.5) for place in range(6) for colour in [(LIGHT, DARK)[place % 2]] * 5]


def seen(things):
    places, colours, odds = map(np.array, zip(*things, strict=True))
    return Checkers(np.zeros((len(things), 2)), places, odds, colours.astype(float), 23.0, {})


def test_rings_that_make_too_many_checkers_are_ornament():
    rings = [(place, RING, 7.0) for place in range(8, 20)]
    assert without_decoys(seen(FULL_SET + rings)).plain.tolist() == [True] * 30 + [False] * 12


def test_spare_checkers_on_the_board_are_still_counted():
    assert without_decoys(seen(FULL_SET + [(place, DARK, 7.0) for place in range(8, 14)])).plain.all()
