"""Referees a match in a process that is killed again and again, and prints what became of it as JSON.

Run as `python -m tests.controller.table.kill_the_table FOLDER KILLS`. Forking spares a start of Python for each life.
Each life kills itself after a seeded number of calls, so that a failure can be repeated.
"""

import itertools
import json
import mmap
import os
import signal
import sys
from dataclasses import asdict
from pathlib import Path
from random import Random

from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.marking import mark
from controller.simulation.players import play_match
from controller.simulation.sighting import SIZE
from controller.table.settings import Settings
from controller.table.table import Table
from tests.controller.table.players import BLANK, SceneTracker
from vision.frame import Frame

SETTINGS = Settings(match={"length": 1})
FRAME, SHOWN = 0, 1
WAITED_FRAMES = 10
"""The players stand still until the table is back."""
MOST_CALLS = 10_000
"""Calls and returns. A few frames take this many."""


def die_after(calls):
    count = itertools.count()
    sys.setprofile(lambda *_: next(count) < calls or os.kill(os.getpid(), signal.SIGKILL))


def live(paths, scenes, shared, last_frame, calls):
    tracker = SceneTracker()
    table = Table(SETTINGS, tracker=tracker, archive=Archive(paths))
    start = shared[FRAME]
    for count, index in enumerate([start] * WAITED_FRAMES + list(range(start, len(scenes)))):
        if index >= last_frame and not sys.getprofile():
            die_after(calls)
        tracker.scene = scenes[index]
        table.see(Frame(count / 5, BLANK))
        shared[SHOWN] = len(table.snapshot.events) if table.snapshot.match_id else 0
        shared[FRAME] = index


def stored(paths):
    archive = Archive(paths)
    try:
        return archive.journal.last_played()
    finally:
        archive.close()


def main(paths, kills):
    luck, script = Random(1), play_match(3, 1, errors=0)
    scenes = [scene for _, scene in act(script, SIZE, Manners())]
    shared = memoryview(mmap.mmap(-1, 8)).cast("i")
    lost = killed = 0
    for target in [*sorted(luck.sample(range(len(scenes) - 60), kills)), len(scenes)]:
        calls = luck.randrange(MOST_CALLS)
        if not (child := os.fork()):
            live(paths, scenes, shared, target, calls)
            os._exit(0)
        killed += os.waitpid(child, 0)[1] == signal.SIGKILL
        match = stored(paths)
        lost += shared[SHOWN] > (len(match.events) if match else 0) or bool(match and match.damaged)
    print(
        json.dumps({"killed": killed, "lost": lost, "match": match.number, **asdict(mark(script.truth, match.state))})
    )


if __name__ == "__main__":
    main(Paths(Path(sys.argv[1])), int(sys.argv[2]))
