"""Shows a drawn game to a running `play` in real time, and times its answers."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2

from controller.simulation.acting import act
from controller.simulation.hands import FRAME_S
from controller.simulation.manners import Manners
from controller.simulation.players import play_match
from tests.rigs import camera, playing
from vision.frame import Picture
from vision.synthetic.studio import Studio

PAUSE_S = 1.2
"""The least that the board rests. Left to themselves, the actors throw before the last turn has been answered."""
ANSWERS = {"dice at rest to the legal plays": " to play (", "dice lifted to the verdict": " to roll"}
rigs: Any = (camera.StandInCamera, playing.playing)
StandInCamera, play = rigs  # They have no types.


class Shot(NamedTuple):
    encoded: bytes
    seconds: float
    at_rest: bool


def as_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture)[1].tobytes()


def draw_shots(size: tuple[int, int], seconds: int, encode: Callable[[Picture], bytes] = as_jpeg) -> list[Shot]:
    """Drawn beforehand, so that drawing does not compete with the table."""
    studio = Studio(size=size)
    scenes = (scene for _, scene in act(play_match(1, 1, errors=0), studio.dimensions, Manners()))
    return [
        Shot(encode(studio.draw(scene)), len(list(run)) * FRAME_S, not scene.hands)
        for scene, run in groupby(islice(scenes, round(seconds / FRAME_S)))
    ]


@contextmanager
def local_table(home: Path, first: Shot) -> Iterator[tuple[Any, Callable[[bytes], object]]]:
    """The terminal of `play` behind a stand-in rpicam-vid, once it is ready, and what shows it a JPEG."""
    stand_in = StandInCamera(home)
    stand_in.show_jpeg(first.encoded)
    with play(home, "--camera=pi", "--port=0", PATH=stand_in.path) as terminal:
        terminal.says("Opening roll")
        yield terminal, stand_in.show_jpeg


def delays(terminal: Any, show: Callable[[bytes], object], shots: list[Shot]) -> dict[str, list[float]]:
    """For each kind of answer, the times from the board coming to rest to the line on the terminal."""
    rests = []
    for shot in shots:
        show(shot.encoded)
        rests += [time.monotonic()] * shot.at_rest
        time.sleep(max(shot.seconds, PAUSE_S * shot.at_rest))
    return {
        name: [at - max(t for t in rests if t < at) for at, line in terminal.lines if mark in line]
        for name, mark in ANSWERS.items()
    }


def spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s, of {len(seconds)}"
