"""Fits the reader's confidences on drawings that training never saw: `python -m vision.training.confidence`.

It prints the constants that turn the networks' outputs into chances, to be copied to where they are named.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.colours import NONE_KNOWN, follow, leaning
from vision.counting import Weights, find_checkers
from vision.dice_and_cube import Witnesses, candidates, examine
from vision.frame import Frame
from vision.geometry import Array, as_corners, transform
from vision.ground import complete
from vision.lattice import SLACK_PX, Lattice, fit_lattice
from vision.networks import FIELD_PX, MODELS, Board, Face, forward, sigmoid
from vision.reader import BoardReader
from vision.straight import Straightener, board_maps
from vision.synthetic.artwork import CLIP_ART, FONTS, Artwork
from vision.training.faces import draw_faces, face_batch
from vision.training.sittings import Shot, draw_sitting
from vision.training.tables import SIZE, TrainingPicture, draw_table

STREAM = 3
"""Joined to the seed. Training draws from other streams."""
SHOTS = 5
BOLDER, FEWER_PILES = 1.5, 2.0
"""Set by hand, as drawn sittings are made to be hard: the factor on their weights, and the log-odds by which a peak
between two checkers is less often a pile at a real table. `benchmarks.boards` shows whether the chances then hold."""
SAME_SPOT_PX = 7.0
"""In view pixels: a peak so near a checker's middle has found it."""
ON_TOP = 0.6
"""In its sides: a face that is read so near the middle of a die's or the cube's top is that one's."""


def weights_fit(terms: Array, truths: Array) -> Array:
    """The weights with which the terms add up to the likeliest log-odds. By Newton's method."""
    weights = np.zeros(terms.shape[1])
    for _ in range(60):
        chances = sigmoid(terms @ weights)
        curvature = terms.T * (chances * (1 - chances)) @ terms + 1e-3 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, terms.T @ (truths - chances)) / 2
    return weights


def sharpness_fit(logits: Array, labels: Array) -> float:
    """The factor on the logits that makes the true labels likeliest."""
    factors = np.arange(0.3, 3, 0.05)
    scaled = factors[:, None, None] * logits
    merits = scaled[:, np.arange(len(labels)), labels] - np.logaddexp.reduce(scaled, axis=2)
    return float(factors[merits.sum(axis=1).argmax()])


def sitting_peaks(shots: Iterable[Shot]) -> Iterator[Array]:
    """For each later shot, a row for each peak: its witnesses and leaning, whether it is a checker, and a light one.

    Each shot is read with the bare board and without.
    A sitting whose opening is misread gives none, as a table would not get to know that board.
    """
    first, *later = shots
    straight = Straightener(first.corners, SIZE)
    view = straight.view(first.picture)
    maps = board_maps(view)
    reader = BoardReader(straight, fit_lattice(view, maps, straight, SLACK_PX), None, Frame(0.0, first.picture))
    reader.look(Frame(1.0, first.picture))
    if not reader.borne_out or (palette := reader.palette) is None:
        return
    # Of two colours that are about as bright, either may be called light, so long as that stays.
    swapped = (
        sum(np.dot(place.count, due) for place, due in zip(reader.places, first.counts, strict=True))
        < np.square(first.counts).sum() / 2
    )
    for shot in later:
        view, true = straight.view(shot.picture), transform(np.linalg.inv(straight.to_picture), shot.checkers[:, :2])
        for bare, known in ((None, NONE_KNOWN), (reader.ground.bare, reader.known_colours)):
            found = find_checkers(board_maps(view, bare)[Board.CHECKER], view, reader.lattice, reader.ground)
            palette = follow(palette, found.descriptions[found.plain], found.rows) or palette
            apart = np.linalg.norm(found.spots[:, None] - true, axis=2)
            finds = apart < SAME_SPOT_PX
            there = (finds & (finds.cumsum(axis=0) == 1)).any(axis=1)
            light = shot.checkers[apart.argmin(axis=1), 2] != swapped
            colours = found.judged(palette, known).by_colour, leaning(found.descriptions, palette, known)
            yield np.column_stack([found.witnesses, *colours, there, light])


def fit_counting(sittings: Iterable[Iterable[Shot]]) -> tuple[Weights, float]:
    """The weights of the witnesses to a checker, and the sureness of colours."""
    rows = np.vstack([peaks for shots in sittings for peaks in sitting_peaks(shots)])
    there = rows[:, -2] > 0
    fitted = Weights(*weights_fit(rows[:, :-3], there).tolist())
    weights = Weights(*np.round(np.multiply(fitted._replace(piled=fitted.piled - FEWER_PILES), BOLDER), 2).tolist())
    return weights, float(weights_fit(rows[there, -3:-2], rows[there, -1])[0])


def table_finds(table: TrainingPicture) -> Iterator[Array]:
    """For each candidate, with the bare board and without: its witnesses, and whether it is a die and the cube."""
    straight, frame = Straightener(as_corners(table.corners), SIZE), Frame(0.0, table.picture)
    view, to_view = straight.view(frame.picture), np.linalg.inv(straight.to_picture)
    lattice = Lattice(transform(to_view, table.bases).reshape(2, 12, 2), np.ones((2, 12)))
    ground = complete(table.remembered.bare[..., :3], table.remembered.bare[..., 3] > 0, lattice)
    for maps in (board_maps(view), board_maps(view, ground.bare)):
        checkers = find_checkers(maps[Board.CHECKER], view, lattice, ground)
        examined = [examine(frame, straight, maps, checkers, spot) for spot in candidates(maps)]
        for face, witnesses in filter(None, examined):
            on_top = [
                np.linalg.norm(transform(to_view, each[:, :2]) - face.middle, axis=1) < ON_TOP * each[:, 2] * FIELD_PX
                for each in (table.dice, table.cubes)
            ]
            yield np.array([*witnesses, *map(np.any, on_top)])


def fit_finds(tables: Iterable[TrainingPicture]) -> tuple[Witnesses, Witnesses]:
    """The weights of the witnesses to a die, and to the cube."""
    rows = np.array([row for table in tables for row in table_finds(table)])
    die, cube = (Witnesses(*weights_fit(rows[:, :-2], truths).round(2).tolist()) for truths in rows[:, -2:].T)
    return die, cube


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=600, help="how many to draw")
    parser.add_argument("--sittings", type=int, default=400, help="how many tables to draw in five positions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fonts", type=Path, default=FONTS)
    parser.add_argument("--clip-art", type=Path, default=CLIP_ART)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    art, rng = Artwork.collect(options.fonts, options.clip_art), np.random.default_rng([options.seed, STREAM])
    tables = [draw_table(rng, art, ordinary=index % 2 == 0) for index in range(options.tables)]
    print(f"For the networks in {MODELS}:")
    weights, sureness = fit_counting(
        draw_sitting(np.random.default_rng([options.seed, STREAM, index + 1]), art, SHOTS, ordinary=index % 3 > 0)
        for index in range(options.sittings)
    )
    print(f"counting.WEIGHTS = {weights}\ncounting.ODDS_A_LEANING = {sureness:.0f}")
    print("dice_and_cube.FOR_A_DIE = {}\ndice_and_cube.FOR_THE_CUBE = {}".format(*fit_finds(tables)))
    crops = [crop for table in tables for crop in draw_faces(rng, table, art)]
    inputs, targets = face_batch(rng, crops, len(crops))
    outputs = np.vstack([forward("face", each[None]) for each in inputs]).astype(np.float64)
    # The reader moves onto a face before it reads it.
    centred = np.linalg.norm(targets[:, 2:5], axis=1) < 1
    print(f"faces.SHARPNESS = {sharpness_fit(outputs[centred, : Face.RIGHT], targets[centred, 0].astype(int)):.2f}")


if __name__ == "__main__":
    main()
