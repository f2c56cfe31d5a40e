"""Fits the reader's confidences on drawings that training never saw: `python -m vision.training.confidence`.

It prints the constants that turn the networks' outputs into chances, to be copied to where they are named.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.colours import follow, leaning, split
from vision.counting import EVEN_PEAK, ODDS_A_HEIGHT, Checkers, Weights, find_checkers, odds_by_colour
from vision.cover import cup_cells, hand_cells
from vision.frame import Frame
from vision.geometry import Array, as_corners, grown, transform
from vision.lattice import SLACK_PX, Lattice, fit_lattice
from vision.networks import MODELS, Board, Face, infer, sigmoid
from vision.profile import Palette
from vision.reader import BoardReader
from vision.straight import Straightener, board_maps, cell_at
from vision.synthetic.artwork import CLIP_ART, FONTS, Artwork
from vision.training.faces import draw_faces, face_batch
from vision.training.sittings import Shot, draw_sitting
from vision.training.tables import SIZE, TrainingPicture, draw_table

STREAM = 3
"""Joined to the seed. Training draws from streams 0 to 2."""
SHOTS = 5
SAME_SPOT_PX = 7.0
"""In view pixels: a peak so near a checker's middle has found it."""


def weights_fit(terms: Array, truths: Array, besides: Array | float = 0.0) -> Array:
    """The weights with which the terms add up to the likeliest log-odds. By Newton's method.

    `besides` are the log-odds that other evidence adds.
    """
    weights = np.zeros(terms.shape[1])
    for _ in range(60):
        chances = sigmoid(terms @ weights + besides)
        curvature = terms.T * (chances * (1 - chances)) @ terms + 1e-3 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, terms.T @ (truths - chances)) / 2
    return weights


def logistic_fit(values: Array, truths: Array, besides: Array | float = 0.0) -> tuple[float, float]:
    """The slope of the log-odds against the value, and the value at which they are even."""
    slope, offset = weights_fit(np.column_stack([values, np.ones(len(values))]), truths, besides).tolist()
    return slope, -offset / slope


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
    by_height, *others = _witnesses(found, split(found.descriptions[found.plain], found.rows))[:, :3].T
    heights, besides = by_height / ODDS_A_HEIGHT + EVEN_PEAK, sum(others)
    apart = np.linalg.norm(found.spots[:, None] - transform(to_view, table.checkers), axis=2).min(
        axis=1, initial=np.inf
    )
    cover = grown(hand_cells(maps) | cup_cells(maps), 2)
    in_view = np.array([not cover[cell_at(x, y)] for x, y in found.spots.tolist()], bool)
    return np.asarray(np.column_stack([heights, apart < SAME_SPOT_PX, besides])[in_view])


def _witnesses(found: Checkers, palette: Palette | None, known: Iterable[Array] = ()) -> Array:
    terms = np.array(found.witnesses)
    terms[:, Weights._fields.index("colour")] = odds_by_colour(found, palette, known)
    return terms


def sitting_peaks(shots: Iterable[Shot]) -> Iterator[Array]:
    """For each later shot, a row for each peak: its witnesses and leaning, whether it is a checker, and a light one.

    A sitting whose opening is misread gives none, as a table would not get to know that board.
    """
    first, *later = shots
    straight = Straightener(first.corners, SIZE)
    view = straight.view(first.picture)
    maps = board_maps(view)
    reader = BoardReader(straight, fit_lattice(view, maps, straight, SLACK_PX), None, Frame(0.0, first.picture))
    reader.look(Frame(1.0, first.picture))
    if reader.ground is None or (palette := reader.palette) is None:
        return
    # Of two colours that are about as bright, either may be called light, so long as that stays.
    swapped = (
        sum(np.dot(place.count, due) for place, due in zip(reader.places, first.counts, strict=True))
        < np.square(first.counts).sum() / 2
    )
    for shot in later:
        view = straight.view(shot.picture)
        found = find_checkers(board_maps(view)[Board.CHECKER], view, reader.lattice, reader.ground)
        palette = follow(palette, found.descriptions[found.plain], found.rows) or palette
        true = transform(np.linalg.inv(straight.to_picture), shot.checkers[:, :2])
        apart = np.linalg.norm(found.spots[:, None] - true, axis=2)
        finds = apart < SAME_SPOT_PX
        there = (finds & (finds.cumsum(axis=0) == 1)).any(axis=1)
        light = shot.checkers[apart.argmin(axis=1), 2] != swapped
        yield np.column_stack(
            [_witnesses(found, palette, reader.known_colours), leaning(found.descriptions, palette), there, light]
        )


def fit_known_ground(sittings: Iterable[Iterable[Shot]]) -> tuple[Weights, float]:
    """The weights of the witnesses once the bare board is known, and the sureness of colours."""
    rows = np.vstack([peaks for shots in sittings for peaks in sitting_peaks(shots)])
    there = rows[:, -2] > 0
    weights = Weights(*weights_fit(rows[:, :-3], there).round(2).tolist())
    return weights, float(weights_fit(rows[there, -3:-2], rows[there, -1])[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="how many to draw")
    parser.add_argument("--sittings", type=int, default=150, help="how many tables to draw in five positions")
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
    weights, sureness = fit_known_ground(
        draw_sitting(np.random.default_rng([options.seed, STREAM, index + 1]), art, SHOTS, ordinary=index % 3 > 0)
        for index in range(options.sittings)
    )
    print(f"counting.ON_KNOWN_GROUND = {weights}\ncounting.ODDS_A_LEANING = {sureness:.0f}")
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
