import numpy as np

from vision.counting import Checkers
from vision.decoys import find_decoys, unmasked

LIGHT, DARK, RING = (40, 0, 0) * 3, (15, 12, 12) * 3, (28, -2, -2) * 3
FULL_SET = [(place, colour, 9.5) for place in range(6) for colour in [(LIGHT, DARK)[place % 2]] * 5]


def seen(things):
    places, colours, odds = map(np.array, zip(*things, strict=True))
    return Checkers(np.zeros((len(things), 2)), places, odds, colours.astype(float), 23.0, frozenset())


def test_rings_that_make_too_many_checkers_are_known_again_when_few_are_left():
    decoys = find_decoys(seen(FULL_SET + [(place, RING, 7.0) for place in range(8, 20)]))
    late = seen([(0, RING, 9.5), (1, DARK, 6.0), (2, LIGHT, 9.5)])
    assert unmasked(late, find_decoys(late, decoys)).plain.tolist() == [False, True, True]


def test_spare_checkers_on_the_board_are_still_counted():
    assert find_decoys(seen(FULL_SET + [(place, DARK, 7.0) for place in range(8, 14)])) is None
