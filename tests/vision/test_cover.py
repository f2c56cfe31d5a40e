import numpy as np
import pytest

from vision.cover import cup_cells, hand_cells
from vision.networks import Board


@pytest.mark.parametrize(
    ("patch", "covers"),
    [(np.s_[0:16, 40:46], True), (np.s_[30:46, 40:46], False), (np.s_[30:50, 40:56], True)],
    ids=["fingers over the rail", "a stain in mid-field", "a hand whose sleeve went unseen"],
)
def test_which_patches_are_hands(patch, covers):
    maps = np.zeros((len(Board), 80, 104), np.float32)
    maps[Board.HAND][patch] = 0.95
    assert hand_cells(maps).any() == covers


@pytest.mark.parametrize(
    ("patch", "covers"), [(np.s_[20:34, 30:42], True), (np.s_[20:26, 30:36], False)], ids=["a cup", "a glint"]
)
def test_which_patches_are_cups(patch, covers):
    maps = np.zeros((len(Board), 80, 104), np.float32)
    maps[Board.CUP][patch] = 0.95
    assert cup_cells(maps).any() == covers
