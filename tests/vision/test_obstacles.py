import numpy as np
import pytest

from vision.background import Background
from vision.lattice import Lattice
from vision.networks import STRIDE, Board
from vision.obstacles import Look, Obstacles

CELLS, RED = (80, 104), (25, 25, 170)
POINT = np.s_[6:24, 42:49]
LATTICE = Lattice(np.dstack(np.meshgrid(np.linspace(64, 352, 12), (20, 300))), np.ones((2, 12)))


def look(colour, checkers):
    cells, maps = np.full((*CELLS, 3), RED, np.uint8), np.zeros((len(Board), *CELLS), np.float32)
    cells[POINT], maps[Board.CHECKER][POINT] = colour, checkers
    return Look(cells, maps, np.ones(CELLS, bool))


@pytest.mark.parametrize(
    ("colour", "obstacle"),
    [((12, 12, 167), False), ((17, 17, 110), False), ((120, 150, 200), True), ((170, 25, 25), True)],
    ids=["the same red, in better focus", "in a shadow", "a bald head", "a blue cap"],
)
def test_what_shows_where_a_row_of_checkers_has_gone(colour, obstacle):
    bare = look(RED, 0)
    background = Background(bare.cells.repeat(STRIDE, axis=0).repeat(STRIDE, axis=1), bare.known, LATTICE)
    now, before = look(colour, 0), look(220, 1)
    changed = before.maps[Board.CHECKER] > 0
    found = Obstacles(np.full((*CELLS, 2), 0.5)).find(0, now, before, changed, ~bare.known, background)
    assert found.any() == obstacle
