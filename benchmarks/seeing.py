"""Vision on pictures that training never saw. See docs/developer/accuracy.md."""

import json
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

import cv2
import numpy as np
import typer

from calibration.locating import Located, at_corners, locate
from calibration.tracker import BoardTracker
from controller.rules import Side
from controller.simulation.pieces import Pieces
from vision.faces import read_face
from vision.frame import Frame
from vision.geometry import Array, as_corners
from vision.networks import WHOLE_DIE, Face
from vision.observation import Observation
from vision.photo import read_photo
from vision.synthetic.studio import Studio

SETTLING_S = 0.4
SAMPLED_THROWS = 14


def faces(folder: Path) -> None:
    """Photographed dice, from each labels.json under the folder."""
    for labels in sorted(folder.glob("**/labels.json")):
        right = total = 0
        for name, dice in json.loads(labels.read_text()).items():
            picture = np.asarray(cv2.imread(str(labels.parent / name)))
            for die in (die for die in dice if die["value"]):
                left, top, far, bottom = die["box"]
                side = np.sqrt((far - left) * (bottom - top)) / WHOLE_DIE
                middle = np.array([left + far, top + bottom]) / 2
                classes = read_face(Frame(0.0, picture), np.eye(3), middle, side).classes
                right, total = right + int(classes[: Face.NUMBER].argmax() + 1 == die["value"]), total + 1
        print(f"{labels.parent.name}: {right} of {total} faces")


def hough_counts(picture: Array, found: Located) -> Array:
    """Circles of a checker's size in the same straightened view, each given to the nearest point."""
    grey, pitch = cv2.cvtColor(found.straight.view(picture), cv2.COLOR_BGR2GRAY), found.lattice.pitch
    radii = {"minRadius": round(pitch * 0.35), "maxRadius": round(pitch * 0.55)}
    circles = cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, pitch * 0.7, None, 80, 14, *radii.values())
    counts, bases = np.zeros(24, int), found.lattice.bases.reshape(-1, 2)
    for x, y, _ in np.reshape(circles if circles is not None else [], (-1, 3)):
        place = np.linalg.norm((bases - (x, y)) * (10, 1), axis=1).argmin()
        counts[place] += abs(bases[place, 0] - x) < pitch / 2 and bases[0, 1] < y < bases[12, 1]
    return counts


def photos(folder: Path) -> None:
    """Counts without colour, corners given."""
    right: dict[str, list[int]] = {"networks": [], "Hough circles": []}
    for name, truth in json.loads((folder / "labels.json").read_text()).items():
        if not truth["covered"]:
            picture = np.asarray(cv2.imread(str(folder / name)))
            found = at_corners(picture, as_corners(truth["corners"]))
            learned = np.sum(read_photo(picture, found.straight, found.lattice).counts[:24], axis=1)
            for method, counts in zip(right, (learned, hough_counts(picture, found)), strict=True):
                right[method].append(int((counts == np.abs(truth["top"] + truth["bottom"])).sum()))
    for method, points in right.items():
        print(f"{method}: {np.mean(points) / 24:.1%} of points, {points.count(24)} of {len(points)} boards")


def _read_at(video: cv2.VideoCapture, t: float) -> Observation | None:
    video.set(cv2.CAP_PROP_POS_MSEC, 1000 * (t + SETTLING_S))
    picture = np.asarray(video.read()[1])
    found = locate(picture)
    return read_photo(picture, found.straight, found.lattice).observation if found else None


def cocked(folder: Path) -> None:
    """Single frames of each film, at the throws that its notes time: all the cocked ones, and a sample of the rest."""
    for film in sorted(folder.glob("*.mp4")):
        video = cv2.VideoCapture(str(film))
        notes = [json.loads(line) for line in film.with_suffix(".notes.jsonl").read_text().splitlines()]
        for kind in ("cocked", "dice still"):
            times = [note["t"] for note in notes if note["what"] == kind]
            seen = [_read_at(video, t) for t in times[:: max(1, len(times) // SAMPLED_THROWS)]]
            called = sum(any(die.flat < 0.5 for die in each.dice) for each in seen if each)
            print(f"{film.stem}, {kind}: {called} of {len(seen)} throws called cocked")


def simulator(sets: int = 25, throws_a_set: int = 16) -> None:
    """Throws on the simulator's table, on its classic set and on others. In every other throw one die is cocked."""
    thrown, called = Counter[bool](), Counter[bool]()
    for seed in range(sets):
        studio, tracker, luck, clock = Studio(seed), BoardTracker(), Random(seed), count()
        for index in range(throws_a_set):
            table = replace(Pieces.set_up(), cocking=index % 2 == 1)
            for pieces in (table, table.thrown(luck.choice(list(Side)), None, luck)):
                picture = studio.draw(pieces.scene(studio.dimensions))
                seen = [tracker.look(Frame(next(clock), picture.copy())) for _ in range(2)][-1]
            thrown[table.cocking] += 1
            called[table.cocking] += bool(seen and any(die.flat < 0.5 for die in seen.dice))
    print(f"Called cocked: {called[True]} of {thrown[True]} cocked throws, {called[False]} of {thrown[False]} others")


if __name__ == "__main__":
    app = typer.Typer(help=__doc__)
    for benchmark in (faces, photos, cocked, simulator):
        app.command()(benchmark)
    app()
