"""What a transcription costs beside a bare decode: `python -m benchmarks.transcribing FILM...`. Not for Windows."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import typer

TRANSCRIBE = "from controller.cli.main import main; main()"
DECODE = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
RSS_UNITS_A_MB = 1024**2 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall_s: float
    processor_s: float
    peak_mb: int

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s, {self.processor_s:.1f} processor seconds, {self.peak_mb} MB"


def cost_of(code: str, *words: object) -> Cost:
    """In a process of its own, start-up included, and with an empty library."""
    with tempfile.TemporaryDirectory() as home:
        began, command = time.perf_counter(), [sys.executable, "-c", code, *map(str, words)]
        process = subprocess.Popen(command, env={**os.environ, "GAMMONEYE_HOME": home}, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise typer.Exit(process.returncode)
        return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss // RSS_UNITS_A_MB)


def main(films: list[Path], decode: bool = True) -> None:
    """The ratio of wall times means something only on an idle machine."""
    for film in films:
        ours = cost_of(TRANSCRIBE, "transcribe", film, "--length", 0, "--json")
        print(f"{film.name}: transcribed in {ours}")
        if decode:
            bare = cost_of(DECODE, film)
            wall, processor = ours.wall_s / bare.wall_s, ours.processor_s / bare.processor_s
            print(f"{film.name}: decoded in {bare}. That is {wall:.2f} decodes, or {processor:.2f} by processor time")


if __name__ == "__main__":
    typer.run(main)
