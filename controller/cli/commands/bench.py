"""`gammoneye bench`: how fast this machine reads a board."""

import json
import math
import statistics
import time
import timeit
from collections.abc import Callable
from typing import Annotated

import cv2
import typer

from calibration.locating import locate
from controller.simulation.sample import PI_FRAME, sample_jpeg
from vision.faces import GLANCES
from vision.frame import Frame
from vision.networks import BOARD_FLOP_A_PIXEL, FACE_FLOP
from vision.photo import read_photo
from vision.reader import BoardReader

REPEATS = 15
FACES = 3 * len(GLANCES)
"""How many crops the face network reads for two dice and the cube."""


def _milliseconds(**jobs: Callable[[], object]) -> dict[str, float]:
    """Each job's median processor time. The jobs take turns, so that other work on the machine slows them alike."""
    rounds = [[timeit.timeit(job, number=1, timer=time.thread_time) for job in jobs.values()] for _ in range(REPEATS)]
    return {name: round(1000 * statistics.median(times), 1) for name, *times in zip(jobs, *rounds, strict=True)}


def command(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Measure vision's speed on this machine, on one thread and a drawn frame."""
    cv2.setNumThreads(1)
    jpeg = sample_jpeg()
    picture = Frame(0, jpeg).picture
    found = locate(picture)
    assert found, "the drawn board is one that vision finds"
    reader = BoardReader(found.straight, found.lattice, None, Frame(0, jpeg))
    flop = BOARD_FLOP_A_PIXEL * math.prod(found.straight.size) + FACES * FACE_FLOP
    figures = _milliseconds(
        decode_ms=lambda: Frame(0, jpeg).picture,
        reading_ms=lambda: read_photo(picture, found.straight, found.lattice),
    )
    figures |= _milliseconds(idle_frame_ms=lambda: reader.look(Frame(0, jpeg)), finding_ms=lambda: locate(picture))
    figures["reading_gflop"] = round(flop / 1e9, 2)
    figures["times_decode"] = round(figures["reading_ms"] / figures["decode_ms"], 1)
    if as_json:
        print(json.dumps(figures))
        return
    print(f"A {PI_FRAME[0]}x{PI_FRAME[1]} JPEG of {len(jpeg) // 1000} kB, on one thread; the median of {REPEATS}:")
    print(f"  Decoding it            {figures['decode_ms']:7} ms")
    print(f"  One full reading       {figures['reading_ms']:7} ms  {figures['times_decode']} decodes")
    print(f"  Its networks           {figures['reading_gflop']:7} GFLOP")
    print(f"  A frame with no change {figures['idle_frame_ms']:7} ms")
    print(f"  Finding the board      {figures['finding_ms']:7} ms")
