import importlib.util

import numpy as np
import pytest

from tests.conftest import missing
from vision.networks import BOARD_FLOP_A_PIXEL, FACE_FLOP, FACE_PX, MODELS, Board, as_input, infer
from vision.synthetic.artwork import Artwork
from vision.synthetic.lens import Lens
from vision.training.confidence import fit_known_ground
from vision.training.crops import board_batch
from vision.training.sittings import draw_sitting
from vision.training.tables import draw_table


def test_a_seed_gives_the_same_drawing_and_another_seed_another():
    first, again, other = (draw_table(np.random.default_rng(seed), Artwork()).jpeg.tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_crops_come_with_peaks_to_learn():
    rng = np.random.default_rng(3)
    crops, targets = board_batch(rng, [draw_table(rng, Artwork()) for _ in range(3)], 8)
    assert crops.shape[1] == 4 * targets.shape[2]
    assert targets[:, Board.CHECKER].max() > 0.8
    assert targets[:, Board.BASE].max() > 0.8


def test_the_models_stay_under_five_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) < 5_000_000


def test_the_stated_costs_are_those_of_the_layers():
    if not importlib.util.find_spec("torch"):
        missing("PyTorch is not installed")
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    from vision.training import layers

    for name, network, side, stated in (
        ("board", layers.board_network(), 64, BOARD_FLOP_A_PIXEL * 64 * 64),
        ("face", layers.face_network(), FACE_PX, FACE_FLOP),
    ):
        with FlopCounterMode(display=False) as counter:
            network.eval()(torch.from_numpy(as_input(name, np.zeros((1, side, side, 3), np.uint8))))
        assert counter.get_total_flops() == stated


def test_training_can_go_on_from_the_committed_model():
    if not importlib.util.find_spec("torch"):
        missing("PyTorch is not installed")
    import torch

    from vision.training import fitting, layers

    rng, network = np.random.default_rng(3), layers.board_network()
    crops = board_batch(rng, [draw_table(rng, Artwork())], 8)[0]
    fitting.adopt(network, MODELS / "board.onnx", crops)
    assert (
        np.abs(network(torch.from_numpy(as_input("board", crops))).detach().numpy() - infer("board", crops)).mean()
        < 0.02
    )


def test_a_fit_on_drawn_sittings_finds_that_a_checker_is_what_has_come():
    sittings = (draw_sitting(np.random.default_rng([5, seed]), Artwork(), 3, ordinary=True) for seed in range(6))
    weights, odds_a_leaning = fit_known_ground(sittings)
    assert min(weights.height, weights.levels + weights.pattern, odds_a_leaning) > 0


def test_a_wide_lens_moves_the_labels_with_the_picture():
    lens, picture = Lens((400, 300), 0.5), np.zeros((300, 400, 3), np.uint8)
    picture[38:43, 48:53] = 255
    assert np.argwhere(lens.bent(picture)[..., 0] > 128).mean(axis=0)[::-1] == pytest.approx(
        lens.moved((50, 40)), abs=1
    )
