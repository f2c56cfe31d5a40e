"""How fast the table answers, and what it costs. Linux only. Run from the repository: `python -m benchmarks.table`."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import count, groupby, islice
from pathlib import Path
from random import Random

import cv2
import typer

from controller.feedback.layout import draw_screen
from controller.formats import Situation
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match.turns import Turn
from controller.rules import legal_plays
from controller.simulation.acting import act
from controller.simulation.hands import FRAME_S, Hands
from controller.simulation.manners import Manners
from controller.simulation.pieces import SEATING
from controller.simulation.players import play_match
from controller.simulation.script import Script
from controller.table.loop import Loop
from controller.table.orders import Hint, NewMatch
from controller.table.table import Table
from tests.rigs.camera import StandInCamera
from vision.frame import Frame
from vision.synthetic.studio import Studio

PI_CAMERA = (2304, 1296)
IDLE_S = 20
PAUSE_S = 1.2
"""The least that the board rests. Left to themselves, the actors throw before the last turn has been answered."""
app = typer.Typer(add_completion=False, help=__doc__)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, kind: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{kind}:")[2].split()[0]) / 1000


def spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s, of {len(seconds)}"


@app.command()
def live(seconds: int = 40) -> None:
    """`play` behind a stand-in rpicam-vid: from the board coming to rest to its answer, and its cost when idle."""
    studio = Studio(size=PI_CAMERA)
    scenes = (scene for _, scene in act(play_match(1, 1, errors=0), studio.dimensions, Manners()))
    # Drawn beforehand, so that drawing does not compete with the table.
    shots = [
        (cv2.imencode(".jpg", studio.draw(scene))[1].tobytes(), len(list(run)) * FRAME_S, not scene.hands)
        for scene, run in groupby(islice(scenes, round(seconds / FRAME_S)))
    ]
    with tempfile.TemporaryDirectory() as home:
        camera = StandInCamera(home)  # type: ignore[no-untyped-call]
        film, draft = camera.folder / "scene.jpg", camera.folder / "next.jpg"
        film.write_bytes(shots[0][0])
        Paths(Path(home)).settings.write_text("[web]\nport = 0")
        command = [str(Path(sys.executable).with_name("gammoneye")), "play", "--camera", "pi"]
        environment = {**os.environ, "PATH": camera.path, "GAMMONEYE_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as play:
            try:
                said: Iterator[str] = iter(play.stdout or ())
                next(line for line in said if line.startswith("Opening roll"))
                lines: list[tuple[float, str]] = []
                threading.Thread(target=lambda: lines.extend((time.monotonic(), line) for line in said)).start()
                rests, busy, began = [], -cpu_seconds(play.pid), time.monotonic()
                for jpeg, lasts, at_rest in shots:
                    draft.write_bytes(jpeg)
                    draft.replace(film)
                    rests += [time.monotonic()] * at_rest
                    time.sleep(max(lasts, PAUSE_S * at_rest))
                busy = (busy + cpu_seconds(play.pid)) / (time.monotonic() - began)
                time.sleep(5)
                idle = -cpu_seconds(play.pid)
                time.sleep(IDLE_S)
                idle += cpu_seconds(play.pid)
                peak = megabytes(play.pid, "VmHWM")
            finally:
                play.terminate()
    for name, mark in (("dice at rest to the legal plays", " to play ("), ("dice lifted to the verdict", " to roll")):
        print(f"{name}: {spread([at - max(t for t in rests if t < at) for at, line in lines if mark in line])}")
    print(f"one core: {busy:.1%} during play, {idle / IDLE_S:.1%} while idle; peak memory {peak:.0f} MB")


def endless_session(studio: Studio) -> Iterator[Frame]:
    games = tuple(game for seed in range(20) for game in play_match(seed, 0).games)
    for t, scene in act(Script(games), studio.dimensions, Manners()):
        yield Frame(t, studio.draw(scene))


@app.command()
def memory(turns: int = 50) -> None:
    """One table with journal, pictures and screen, after some turns and after ten times as many."""
    frames, shown = endless_session(Studio()), None
    with tempfile.TemporaryDirectory() as home, closing(Table(archive=Archive(Paths(Path(home))))) as table:
        for goal in (turns, 10 * turns):
            while sum(len(game.entries) for game in table.state.games) < goal:
                table.see(next(frames))
                if table.snapshot.view() is not shown:
                    draw_screen(shown := table.snapshot.view())
            print(f"after {goal} turns: {megabytes(os.getpid(), 'VmRSS'):.0f} MB, {time.process_time():.0f} s of CPU")


@app.command()
def hints(positions: int = 30) -> None:
    """From the order to the snapshot that holds the best play. The first hint also starts gnubg."""
    studio, ticks, seconds = Studio(), count(), []
    entries = [entry for game in play_match(2, 5, errors=0).games for entry in game.entries]
    turns = [t for t in entries if isinstance(t, Turn) and t.roll and len(legal_plays(t.before, t.side, t.roll)) > 1]
    with closing(Table()) as table:
        for turn in Random(0).sample(turns, positions):
            table.obey(NewMatch(start=Situation(turn.before, turn.side, turn.roll)))
            picture = studio.draw(Hands(studio.dimensions, turn.before, SEATING, Random(0)).scene)
            for _ in range(20):
                table.see(Frame(next(ticks) * FRAME_S, picture))
            if table.state.game.begun:
                seconds.append(timed_hint(Loop(table, now=lambda: 0.0)))
    print(f"first hint: {seconds[0]:.2f} s; later ones: {spread(seconds[1:])}")


def timed_hint(loop: Loop) -> float:
    loop.watch(lambda snapshot: loop.stop() if snapshot.view().coaching.suggestion else None)
    start = time.monotonic()
    loop.submit(Hint())
    loop.run()
    return time.monotonic() - start


if __name__ == "__main__":
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    app()
