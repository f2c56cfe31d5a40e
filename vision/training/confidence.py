"""Fits the reader's confidences on drawings that training never saw: `python -m vision.training.confidence`.

It prints the constants that turn the networks' outputs into chances, to be copied to where they are named.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from vision.colours import split
from vision.counting import FAINTEST, find_checkers, odds_by_height, odds_with_colour
from vision.cover import cup_cells, hand_cells
from vision.geometry import Array, as_corners, grown, transform
from vision.lattice import Lattice
from vision.networks import MODELS, Board, Face, infer, sigmoid
from vision.straight import Straightener, board_maps, cell_at, peaks
from vision.synthetic.artwork import CLIP_ART, FONTS, Artwork
from vision.training.faces import draw_faces, face_batch
from vision.training.tables import SIZE, TrainingPicture, draw_table

STREAM = 3
"""Joined to the seed. Training draws from streams 0 to 2."""
SAME_SPOT_PX = 7.0
"""In view pixels: a peak so near a checker's middle has found it."""


def logistic_fit(values: Array, truths: Array, besides: Array | float = 0.0) -> tuple[float, float]:
    """The slope of the log-odds against the value, and the value at which they are even. By Newton's method.

    `besides` are the log-odds that other evidence adds.
    """
    terms, weights = np.column_stack([values, np.ones(len(values))]), np.zeros(2)
    for _ in range(60):
        chances = sigmoid(terms @ weights + besides)
        curvature = terms.T * (chances * (1 - chances)) @ terms + 1e-3 * np.eye(2)
        weights += np.linalg.solve(curvature, terms.T @ (truths - chances)) / 2
    return float(weights[0]), float(-weights[1] / weights[0])


def sharpness_fit(logits: Array, labels: Array) -> float:
    """The factor on the logits that makes the true labels likeliest."""
    factors = np.arange(0.3, 3, 0.05)
    scaled = factors[:, None, None] * logits
    merits = scaled[:, np.arange(len(labels)), labels] - np.logaddexp.reduce(scaled, axis=2)
    return float(factors[merits.sum(axis=1).argmax()])


def checker_peaks(table: TrainingPicture) -> Array:
    """Rows for the uncovered peaks: height, whether a checker is there, and the log-odds by row and colour."""
    straight = Straightener(as_corners(table.corners), SIZE)
    view, to_view = straight.view(table.picture), np.linalg.inv(straight.to_picture)
    maps = board_maps(view)
    lattice = Lattice(transform(to_view, table.bases).reshape(2, 12, 2), np.ones((2, 12)))
    found = find_checkers(maps[Board.CHECKER], view, lattice)
    height_at = {(x, y): height for x, y, height in peaks(maps[Board.CHECKER], FAINTEST).tolist()}
    heights = np.array([height_at[x, y] for x, y in found.spots.tolist()])
    besides = odds_with_colour(found, split(found.descriptions[found.plain], found.rows)) - odds_by_height(heights)
    apart = np.linalg.norm(found.spots[:, None] - transform(to_view, table.checkers), axis=2).min(
        axis=1, initial=np.inf
    )
    cover = grown(hand_cells(maps) | cup_cells(maps), 2)
    in_view = np.array([not cover[cell_at(x, y)] for x, y in found.spots.tolist()], bool)
    return np.asarray(np.column_stack([heights, apart < SAME_SPOT_PX, besides])[in_view])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="how many to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fonts", type=Path, default=FONTS)
    parser.add_argument("--clip-art", type=Path, default=CLIP_ART)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    art, rng = Artwork.collect(options.fonts, options.clip_art), np.random.default_rng([options.seed, STREAM])
    tables = [draw_table(rng, art, ordinary=index % 2 == 0) for index in range(options.tables)]
    print(f"For the networks in {MODELS}:")
    found = np.vstack([checker_peaks(table) for table in tables])
    print("counting.ODDS_A_HEIGHT = {:.1f}, EVEN_PEAK = {:.2f}".format(*logistic_fit(*found.T)))
    crops = [crop for table in tables for crop in draw_faces(rng, table, art.fonts)]
    pictures, targets = face_batch(rng, crops, len(crops))
    outputs = np.vstack([infer("face", picture[None]) for picture in pictures]).astype(np.float64)
    # The reader moves onto a face before it reads it.
    centred = np.linalg.norm(targets[:, 2:], axis=1) < 1
    print(f"faces.SHARPNESS = {sharpness_fit(outputs[centred, : Face.COCKED], targets[centred, 0].astype(int)):.2f}")
    dice = centred & (targets[:, 1] >= 0)
    slope, even = logistic_fit(outputs[dice, Face.COCKED], targets[dice, 1])
    print(f"faces.COCKED_SLOPE = {slope:.2f}, EVEN_COCKED = {even:.2f}")


if __name__ == "__main__":
    main()
