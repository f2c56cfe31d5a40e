import cv2
import numpy as np
import pytest

from vision.colours import NONE_KNOWN, describe, follow, light_odds, likeness, split
from vision.counting import find_checkers
from vision.ground import complete
from vision.lattice import Lattice, fit_lattice
from vision.networks import BARE_SHRINK, STRIDE, Board
from vision.profile import Palette
from vision.straight import Straightener

STRAIGHT = Straightener(((0, 0), (312, 0), (312, 280), (0, 280)), (312, 280))
BASES = STRAIGHT.origin + [[(12 + 24 * (column + (column > 5)), y) for column in range(12)] for y in (0, 280)]
VIEW = np.zeros((*STRAIGHT.size[::-1], 3), np.uint8)
LATTICE = Lattice(BASES, np.ones((2, 12)))
UNKNOWN_GROUND = complete(VIEW[::BARE_SHRINK, ::BARE_SHRINK], VIEW[::BARE_SHRINK, ::BARE_SHRINK, 0] > 0, LATTICE)


def heat(spots, height=0.9):
    cells = (np.indices(VIEW[::STRIDE, ::STRIDE].shape[:2])[::-1].transpose(1, 2, 0) + 0.5) * STRIDE - 0.5
    return np.max([np.exp(-((cells - spot) ** 2).sum(axis=2) / 25) for spot in spots], axis=0).astype("f4") * height


@pytest.mark.parametrize(("row", "depth", "count"), [(4, 48, 4), (5, 48, 6), (5, 120, 5)])
def test_a_further_peak_is_a_pile_only_between_two_checkers_of_a_full_row(row, depth, count):
    spots = [BASES[0, column] + (0, 12 + 24 * index) for column in (0, 7, 11) for index in range(row)]
    between = heat([BASES[0, 0] + (0, depth)], 0.65)
    checkers = find_checkers(np.maximum(heat(spots), between), VIEW, LATTICE, UNKNOWN_GROUND)
    assert np.count_nonzero(checkers.odds[checkers.places == 0] > 0) == count


def test_a_faint_checker_that_its_colour_carries_is_not_spare_where_one_is_due():
    spots = [BASES[0, 0] + (0, 12), BASES[0, 3] + (0, 12)]
    faint = find_checkers(heat(spots, 0.35), VIEW, LATTICE, UNKNOWN_GROUND)
    judged = faint.judged(Palette((40.0, 0, 0) * 3, (0.0,) * 9), NONE_KNOWN)
    assert faint.odds.max() < 0 < judged.odds.min()
    assert judged.places[judged.spare(np.arange(25) == 0)].tolist() == [3]


def test_the_colour_of_a_black_point_stops_speaking_for_a_black_checker_once_it_was_borne_out_as_board():
    palette, spots = Palette((40.0, 0, 0) * 3, (8.0, 0, 0) * 3), np.array([(5.0, 0, 0) * 3, (8.0, 0, 0) * 3])
    assert likeness(spots, palette).min() > 0
    point, checker = likeness(spots, palette, NONE_KNOWN.with_board(spots[:1]))
    assert point < 0 < checker


def test_a_row_whose_bases_are_hidden_at_one_end_does_not_slip_by_a_point():
    maps = np.zeros((len(Board), *VIEW[::STRIDE, ::STRIDE].shape[:2]), np.float32)
    hinge_and_tray = BASES[1, 5] + (24, 0), BASES[1, 11] + (24, 0)
    maps[Board.BASE] = np.maximum(heat([*BASES[0], *BASES[1, 1:]]), heat(hinge_and_tray, 0.4))
    maps[Board.CHECKER] = heat([BASES[1, 0] - (0, 12)])
    assert np.abs(fit_lattice(VIEW, maps, STRAIGHT, 42).bases - BASES).max() < 3


def test_sides_that_differ_only_at_the_rim_are_told_apart():
    view, spots = np.full((40, 400, 3), 115, np.uint8), np.array([(20 + 36 * index, 20) for index in range(10)])
    for index, spot in enumerate(spots.tolist()):
        cv2.circle(view, spot, 12, (230,) * 3 if index < 5 else (30,) * 3, -1)
        cv2.circle(view, spot, 8, (230,) * 3, -1)
    descriptions = describe(view, spots, 12)
    assert (light_odds(descriptions, split(descriptions)) * np.repeat([1, -1], 5)).min() > 8


def test_a_side_that_varies_is_not_split_in_two_when_the_other_is_nearly_borne_off():
    known = Palette((30.0, 0, 0) * 3, (10.0, 0, 0) * 3)
    shiny, matt, last_dark = (30, 7, 0) * 3, (30, -7, 0) * 3, (10, 0, 0) * 3
    descriptions = np.array([shiny] * 7 + [matt] * 7 + [last_dark], float)
    assert (light_odds(descriptions, follow(known, descriptions)) > 0).tolist() == [True] * 14 + [False]


def test_an_ornament_does_not_take_the_colour_of_a_side_that_has_borne_off():
    known = Palette((40.0, 0, 0) * 3, (10.0, 25, 10) * 3)
    last_light, ornament = (40, 0, 0) * 3, (10, 3, 3) * 3
    assert follow(known, np.array([last_light, ornament], float)) == known


def test_the_sides_are_split_by_their_rows_where_gloss_differs_more_than_they_do():
    sides, gloss = np.repeat([8, -8], 15), np.tile([12, -12, 12, 12, -12], 6)
    descriptions = np.tile(np.column_stack([30 + gloss + sides / 8, sides, 0 * sides]), 3) / np.sqrt(3)
    palette = split(descriptions, np.arange(30) // 5)
    assert (light_odds(descriptions, palette) > 0).tolist() == [True] * 15 + [False] * 15


def test_pink_and_white_checkers_stay_apart_on_a_black_board():
    view = np.full((200, 200, 3), 12, np.uint8)
    view[20:44, 20:44], view[20:44, 60:84] = (240, 240, 240), (235, 160, 245)
    white, pink = describe(view, np.array([[32.0, 32], [72, 32]]), 12)
    assert np.linalg.norm(white - pink) > 30
