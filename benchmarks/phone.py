"""How much later verdicts come from a phone's browser than from a local camera, over loopback.

The same drawn game is shown in real time to a stand-in rpicam-vid and to Chromium's fake camera. Linux only. Run from
the repository: `python -m benchmarks.phone`. It exits with 1 if the phone's median is more than 0.3 s later.
"""

import os
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from benchmarks.shots import ANSWERS, delays, draw_shots, local_table, play, spread
from tests.rigs import phone, playing
from vision.frame import Frame, Picture

MOST_LATER_S = 0.3
rigs: Any = (phone.phone_over, phone.as_video_frame, playing.free_port)
phone_over, as_video_frame, free_port = rigs  # They have no types.


@contextmanager
def phone_table(home: Path, first: Picture, fps: int) -> Iterator[tuple[Any, Callable[[bytes], object]]]:
    with (
        phone_over(first, shutil.which("chromium"), home, fps) as browser,
        play(home, "--camera=phone", f"--port={free_port()}") as terminal,
    ):
        browser.open(terminal.says(r"https://\S+"))
        terminal.says("Opening roll")
        yield terminal, browser.show
        times, sizes = zip(*browser.page.evaluate("sent"), strict=True)
        rate, size = len(times) / (times[-1] - times[0]), statistics.mean(sizes)
        print(f"the phone sent {rate:.1f} pictures a second of {size / 1000:.0f} kB: {rate * size * 8e-6:.1f} Mbit/s")


def main(seconds: int = 25, width: int = 1920, height: int = 1080, sensor_fps: int = 30) -> None:
    shots, frames = draw_shots((width, height), seconds), draw_shots((width, height), seconds, as_video_frame)
    first = Frame(0, shots[0].encoded).picture
    print(f"{width}x{height}; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as home, local_table(Path(home), shots[0]) as table:
        local = delays(*table, shots)
    with tempfile.TemporaryDirectory() as home, phone_table(Path(home), first, sensor_fps) as table:
        remote = delays(*table, frames)
    later = {name: statistics.median(remote[name]) - statistics.median(local[name]) for name in ANSWERS}
    for name in ANSWERS:
        print(f"{name}, local: {spread(local[name])}\n{name}, phone: {spread(remote[name])}")
        print(f"{name}: the phone is {later[name]:+.2f} s later")
    raise typer.Exit(max(later.values()) > MOST_LATER_S)


if __name__ == "__main__":
    typer.run(main)
