"""Remakes the networks: `python -m vision.training WORK_FOLDER`. Run again, it goes on where it stopped."""

import argparse
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import torch

from vision.geometry import Array
from vision.networks import MODELS, Board, as_input, sigmoid
from vision.synthetic.artwork import CLIP_ART, FONTS, Artwork
from vision.training import layers
from vision.training.crops import board_batch, finder_batch
from vision.training.faces import Crop, draw_faces, face_batch, mistaken_faces, photographed_faces
from vision.training.fitting import fit
from vision.training.tables import TrainingPicture, draw_table
from vision.training.trays import TrayStrip, draw_strips, tray_batch

T = TypeVar("T")
STEPS = {"board": 60000, "face": 52000, "finder": 3000, "tray": 7000}
BY_LOOKS_ALONE = 0.4
"""The share of its steps in which the board network learns what a checker looks like, before inlays look the same."""
SCOUT_STEPS, SCOUT_TABLES, SEARCHED_TABLES = 1500, 1500, 3000
"""A board network that has had so many steps on the first tables searches the last ones for false finds."""
ORDINARY_EVERY = 4
"""One table in so many has a set such as clubs use. The others are made to be hard."""
PHOTOGRAPH_WEIGHT = 6
"""A photographed die is shown this many times as often as a drawn one."""


def _kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    made: T = pickle.loads(path.read_bytes())
    return made


def _table(seed: int, art: Artwork, index: int) -> TrainingPicture:
    return draw_table(np.random.default_rng([seed, 1, index]), art, ordinary=index % ORDINARY_EVERY == 0)


def _faces(seed: int, art: Artwork, index: int, table: TrainingPicture) -> list[Crop]:
    return list(draw_faces(np.random.default_rng([seed, 5, index]), table, art))


def _mistakes(tables: list[TrainingPicture], seed: int, work: Path) -> list[Crop]:
    """What a briefly trained board network takes for dice. The face network so need not wait for the real one."""
    scout, batch = layers.board_network(), partial(board_batch, tables=tables[:SCOUT_TABLES], count=16)
    fit(scout, batch, layers.board_loss, steps=SCOUT_STEPS, seed=seed, work=work, model=work / "scout.onnx")
    scout.eval().requires_grad_(requires_grad=False)

    def maps_of(view: Array) -> Array:
        return sigmoid(scout(torch.from_numpy(as_input("board", view[None])))[0, : Board.SIZE].numpy())

    rng = np.random.default_rng([seed, 4])
    return [crop for table in tables[-SEARCHED_TABLES:] for crop in mistaken_faces(rng, table, maps_of)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="keeps drawings and checkpoints")
    parser.add_argument("--only", choices=STEPS, nargs="*", default=list(STEPS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=7000, help="how many to draw")
    parser.add_argument("--steps", type=int, help="instead of each network's own number")
    parser.add_argument("--dice", type=Path, help="photographed dice with labels.json files")
    parser.add_argument("--fonts", type=Path, default=FONTS)
    parser.add_argument("--clip-art", type=Path, default=CLIP_ART)
    parser.add_argument("--models", type=Path, default=MODELS, help="the folder that gets the networks")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    art = Artwork.collect(options.fonts, options.clip_art)
    if not art.clip_art:
        parser.error(f"{options.clip_art} holds no PNG files. Install openclipart-png, or give --clip-art.")

    def draw_tables() -> list[TrainingPicture]:
        with ProcessPoolExecutor() as painters:
            return list(painters.map(partial(_table, options.seed, art), range(options.tables), chunksize=50))

    def draw_all_faces() -> list[Crop]:
        with ProcessPoolExecutor() as painters:
            drawn = painters.map(partial(_faces, options.seed, art), range(len(tables)), tables, chunksize=50)
            return list(chain.from_iterable(drawn))

    tables = _kept(options.work / "tables.pickle", draw_tables)
    for name in options.only:
        torch.manual_seed(options.seed)
        rng, steps = np.random.default_rng([options.seed, 2]), options.steps or STEPS[name]
        train = partial(
            fit,
            steps=steps,
            seed=options.seed,
            work=options.work,
            model=options.models / f"{name}.onnx",
        )
        if name == "board":
            network, batch = layers.board_network(), partial(board_batch, tables=tables, count=16)
            train(network, batch, layers.board_loss, until=round(steps * BY_LOOKS_ALONE))
            train(network, partial(batch, inlays=True), layers.board_loss)
        elif name == "finder":
            train(layers.finder_network(), partial(finder_batch, tables=tables, count=12), layers.finder_loss)
        elif name == "tray":
            drawn = (strip for table in tables for strip in draw_strips(rng, table))
            strips: list[TrayStrip] = _kept(options.work / "strips.pickle", partial(list, drawn))
            train(layers.tray_network(), partial(tray_batch, strips=strips, count=12), layers.tray_loss)
        else:
            crops: list[Crop] = _kept(options.work / "faces.pickle", draw_all_faces)
            crops += _kept(options.work / "mistakes.pickle", partial(_mistakes, tables, options.seed, options.work))
            crops += list(photographed_faces(options.dice)) * PHOTOGRAPH_WEIGHT if options.dice else []
            torch.manual_seed(options.seed)
            train(layers.face_network(), partial(face_batch, crops=crops, count=64), layers.face_loss)


if __name__ == "__main__":
    main()
