import importlib.util
from functools import partial

import numpy as np
import pytest

from tests.conftest import missing
from vision.networks import BOARD_FLOP_A_PIXEL, FACE_FLOP, FACE_PX, MODELS, Board, as_input
from vision.synthetic.artwork import Artwork
from vision.synthetic.lens import Lens
from vision.training.confidence import fit_counting, fit_finds
from vision.training.crops import board_batch
from vision.training.sittings import draw_sitting
from vision.training.tables import draw_table


def test_a_seed_gives_the_same_drawing_and_another_seed_another():
    first, again, other = (draw_table(np.random.default_rng(seed), Artwork()).jpeg.tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_crops_come_with_peaks_to_learn():
    rng = np.random.default_rng(3)
    inputs, targets = board_batch(rng, [draw_table(rng, Artwork()) for _ in range(3)], 8, inlays=True)
    assert 0 < inputs[:, -1].any(axis=(1, 2)).sum() < 8, "some come with the bare board, and some without"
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


def test_training_that_is_stopped_and_goes_on_makes_the_same_network(tmp_path):
    if not importlib.util.find_spec("torch"):
        missing("PyTorch is not installed")
    import torch

    from vision.training import fitting, layers

    batch = partial(board_batch, tables=[draw_table(np.random.default_rng(3), Artwork())], count=2)

    def trained(name, *stops):
        for until in stops:
            torch.manual_seed(1)
            model = tmp_path / f"{name}.onnx"
            fitting.fit(
                layers.board_network(),
                batch,
                layers.board_loss,
                steps=5,
                seed=1,
                work=tmp_path,
                model=model,
                until=until,
            )
        return model.read_bytes()

    assert trained("whole", None) == trained("stopped", 2, None) != trained("short", 2)


def test_a_fit_on_drawn_sittings_trusts_high_peaks_of_the_checkers_colours():
    sittings = (draw_sitting(np.random.default_rng([5, seed]), Artwork(), 3, ordinary=True) for seed in range(6))
    weights, odds_a_leaning = fit_counting(sittings)
    assert min(weights.height, weights.colour, odds_a_leaning) > 0


def test_a_wide_lens_moves_the_labels_with_the_picture():
    lens, picture = Lens((400, 300), 0.5), np.zeros((300, 400, 3), np.uint8)
    picture[38:43, 48:53] = 255
    assert np.argwhere(lens.bent(picture)[..., 0] > 128).mean(axis=0)[::-1] == pytest.approx(
        lens.moved((50, 40)), abs=1
    )


def test_a_fit_on_drawn_tables_tells_a_die_by_its_pips_and_the_cube_by_its_number():
    rng = np.random.default_rng(5)
    die, cube = fit_finds(draw_table(rng, Artwork(), ordinary=True) for _ in range(25))
    assert die.pips > max(cube.pips, 0)
    assert cube.number > max(die.number, 0)
