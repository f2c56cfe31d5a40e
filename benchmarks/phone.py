"""How much later verdicts come from a phone's browser than from a local camera, over loopback.

The same drawn game is shown in real time to a stand-in rpicam-vid and to Chromium's fake camera. Linux only. Run from
the repository: `python -m benchmarks.phone`. It exits with 1 if the phone's median is more than 0.3 s later.
"""

import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import typer

from benchmarks.table import PAUSE_S
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import play_match
from tests.rigs import camera, phone, playing
from vision.frame import Picture
from vision.synthetic.studio import Studio

MOST_LATER_S = 0.3
FILM_FPS = 5
ANSWERS = {"dice at rest to the legal plays": " to play (", "dice lifted to the verdict": " to roll"}
rigs: Any = (camera.StandInCamera, phone.phone_over, phone.as_video_frame, playing.playing, playing.free_port)
StandInCamera, phone_over, as_video_frame, play, free_port = rigs  # They have no types.


class Shot(NamedTuple):
    jpeg: bytes
    video_frame: bytes
    seconds: float
    at_rest: bool


@contextmanager
def local_table(home: Path, first: Shot) -> Iterator[tuple[Any, Callable[[Shot], object]]]:
    stand_in = StandInCamera(home)
    stand_in.show_jpeg(first.jpeg)
    with play(home, "--camera=pi", "--port=0", PATH=stand_in.path) as terminal:
        yield terminal, lambda shot: stand_in.show_jpeg(shot.jpeg)


@contextmanager
def phone_table(home: Path, first: Picture, fps: int) -> Iterator[tuple[Any, Callable[[Shot], object]]]:
    with (
        phone_over(first, shutil.which("chromium"), home, fps) as browser,
        play(home, "--camera=phone", f"--port={free_port()}") as terminal,
    ):
        browser.open(terminal.says(r"https://\S+"))
        yield terminal, lambda shot: browser.show(shot.video_frame)
        times, sizes = zip(*browser.page.evaluate("sent"), strict=True)
        rate, size = len(times) / (times[-1] - times[0]), statistics.mean(sizes)
        print(f"the phone sent {rate:.1f} pictures a second of {size / 1000:.0f} kB: {rate * size * 8e-6:.1f} Mbit/s")


def delays(terminal: Any, show: Callable[[Shot], object], shots: list[Shot]) -> dict[str, list[float]]:
    """For each kind of answer, the times from the board coming to rest to the line on the terminal."""
    terminal.says("Opening roll")
    rests = []
    for shot in shots:
        show(shot)
        rests += [time.monotonic()] * shot.at_rest
        time.sleep(max(shot.seconds, PAUSE_S * shot.at_rest))
    return {
        name: [at - max(t for t in rests if t < at) for at, line in terminal.lines if mark in line]
        for name, mark in ANSWERS.items()
    }


def main(seconds: int = 25, width: int = 1920, height: int = 1080, sensor_fps: int = 30) -> None:
    studio = Studio(size=(width, height))
    scenes = (scene for _, scene in act(play_match(1, 1, errors=0), studio.dimensions, Manners()))
    runs = [(scene, len(list(run))) for scene, run in groupby(islice(scenes, seconds * FILM_FPS))]
    # Drawn beforehand, so that drawing does not compete with the table.
    shots = [
        Shot(cv2.imencode(".jpg", picture)[1].tobytes(), as_video_frame(picture), frames / FILM_FPS, not scene.hands)
        for scene, frames in runs
        for picture in [studio.draw(scene)]
    ]
    print(f"{width}x{height}; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as home, local_table(Path(home), shots[0]) as table:
        local = delays(*table, shots)
    with tempfile.TemporaryDirectory() as home, phone_table(Path(home), studio.draw(runs[0][0]), sensor_fps) as table:
        remote = delays(*table, shots)
    later = {name: statistics.median(remote[name]) - statistics.median(local[name]) for name in ANSWERS}
    for name in ANSWERS:
        for kind, times in (("local", local[name]), ("phone", remote[name])):
            print(
                f"{name}, {kind}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s, of {len(times)}"
            )
        print(f"{name}: the phone is {later[name]:+.2f} s later")
    raise typer.Exit(max(later.values()) > MOST_LATER_S)


if __name__ == "__main__":
    typer.run(main)
