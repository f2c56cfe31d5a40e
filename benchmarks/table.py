"""How fast the table answers, and what it costs. Linux only. Run from the repository: `python -m benchmarks.table`."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import typer

from benchmarks.shots import delays, draw_shots, local_table, spread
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
from vision.frame import Frame
from vision.synthetic.studio import Studio

PI_CAMERA = (2304, 1296)
IDLE_S = 20
app = typer.Typer(add_completion=False, help=__doc__)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, kind: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{kind}:")[2].split()[0]) / 1000


@app.command()
def live(seconds: int = 40) -> None:
    """`play` behind a stand-in rpicam-vid: from the board coming to rest to its answer, and its cost when idle."""
    shots = draw_shots(PI_CAMERA, seconds)
    with tempfile.TemporaryDirectory() as home, local_table(Path(home), shots[0]) as (terminal, show):
        pid = terminal.process.pid
        busy, began = -cpu_seconds(pid), time.monotonic()
        answers = delays(terminal, show, shots)
        busy = (busy + cpu_seconds(pid)) / (time.monotonic() - began)
        time.sleep(5)
        idle = -cpu_seconds(pid)
        time.sleep(IDLE_S)
        idle += cpu_seconds(pid)
        peak = megabytes(pid, "VmHWM")
    for name, times in answers.items():
        print(f"{name}: {spread(times)}")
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
