"""Alert to page in a full hall. Linux only. Run from the repository: `python -m benchmarks.hall`.

Mosquitto, `gammoneye hall`, the director's page in Chromium and each table's connection are real. What the tables say
is recorded beforehand from real journals and publishers, since at an event the hall's computer does not do that.
Each table plays random legal plays, and makes one illegal play at a random moment.
"""

import json
import os
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random

import typer
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from playwright.sync_api import Page, sync_playwright

from controller.feedback.view import Role, View
from controller.hall.broker import Broker
from controller.hall.messages import Events, Extent, Message, Topics
from controller.hall.publisher import Publisher
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match import events as ev
from controller.match.codec import encode
from controller.match.state import MatchState, apply, fold
from controller.match.turns import Illegal, Outcome, Turn
from controller.referee.progress import Phase, Progress
from controller.rules import Ending, Match, Roll, Side, Terms, legal_plays, win_kind
from controller.table.hall_settings import UNNAMED_EVENT
from controller.table.orders import Order
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot
from controller.table.visibility import view_for
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.waiting import wait_until
from vision.profile import SEATINGS

CREDENTIAL = "a benchmark"
DIFFERENT_MATCHES = 40
"""Each is played on many tables."""
MOST_BACKLOG = 400
"""Steps, each a roll or a play, that a table has made before the hall hears of it."""
WATCH_ALERTS = """() => {
  window.seen = {};
  new MutationObserver((changes) => {
    for (const line of changes.flatMap((change) => [...change.addedNodes]))
      window.seen[line.querySelector("strong").textContent] ??= Date.now();
  }).observe(document.querySelector("#attention ul"), {childList: true});
}"""


class Tape(Broker):
    """Keeps what a publisher sends."""

    def __init__(self) -> None:
        self.sent: list[str] = []

    def open(self, *_: object, **__: object) -> None:
        pass

    def send(self, topic: str, message: Message) -> None:
        self.sent.append(message.model_dump_json())

    def taken(self) -> list[str]:
        sent, self.sent = self.sent, []
        return sent


class RecordedTable:
    """The messages of one match: its `backlog`, and those of each of its `steps`, one of which is `illegal`."""

    def __init__(self, number: int, folder: Path, steps: int) -> None:
        self.luck, self.settings, paths = Random(number), Settings(), Paths(folder / str(number))
        started = ev.MatchStarted(0.0, Match(Terms(11)), f"Player {2 * number + 1}", f"Player {2 * number + 2}")
        self.events: list[ev.Event] = [started]
        self.state: MatchState = fold(self.events)
        with Journal(paths.journal) as journal:
            self.number, tape = journal.begin(self.events), Tape()
            self.uid = journal.matches()[0].uid
            self.publisher = Publisher(self.settings, journal, paths, self.refuse, tape)
            self.report()
            first = Events(match=self.uid, started=datetime.now(), after=Extent(), lines=(encode(started),))
            tape.send("", first)
            journal.append(self.number, [e for _ in range(self.luck.randrange(MOST_BACKLOG)) for e in self.step()])
            self.report()
            self.backlog, self.steps, self.illegal = tape.taken(), list[list[str]](), self.luck.randrange(steps)
            self.backlog_events = len(self.events)
            for step in range(steps):
                news, began = self.step(illegal=step == self.illegal), time.perf_counter()
                journal.append(self.number, news)
                self.report()
                if step == self.illegal:
                    self.sending_s = time.perf_counter() - began
                self.steps.append(tape.taken())

    def refuse(self, _order: Order) -> Snapshot:
        raise TimeoutError

    def step(self, *, illegal: bool = False) -> list[ev.Event]:
        news = list(self._next_events(float(len(self.events)), illegal))
        for event in news:
            self.state = apply(self.state, event)
        self.events += news
        return news

    def _next_events(self, t: float, illegal: bool) -> Iterator[ev.Event]:
        state, side = self.state, self.state.on_roll or Side.LIGHT
        if state.over:
            yield from [ev.Flagged(t, ev.Breach.WRONG_SET_UP)] if illegal else []
            return
        if not state.game.begun:
            yield ev.GameStarted(t, SEATINGS[0])
        roll = state.roll or Roll(self.luck.randint(1, 6), self.luck.randint(1, 6))
        if not (state.roll or illegal):
            yield ev.Rolled(t, side, roll)
            return
        plays = legal_plays(state.position, side, roll)
        after = self.luck.choice(list(plays)).after if plays else state.position
        turn = Turn(t, side, roll, state.position, after)
        yield ev.Played(t, replace(turn, after=state.position, illegal=Illegal.STOOD) if illegal else turn)
        if not (illegal or any(after.of(side))):
            yield ev.GameEnded(t, len(state.past), Outcome(side, int(win_kind(after, side)), Ending.BEAR_OFF))

    def report(self) -> None:
        whole = View(self.state, Progress(Phase.ROLL, self.state.on_roll, roll=self.state.roll), tournament=True)
        views = {role: view_for(role, whole, silent=False, restoring=False) for role in Role}
        self.publisher.report(Snapshot(len(self.events), self.number, tuple(self.events), self.settings, None, views))


class ReplayedTable:
    def __init__(self, number: int, recorded: RecordedTable, port: int) -> None:
        self.name, self.recorded, self._uid = f"Table {number}", recorded, f"{number:x}"
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.connect("127.0.0.1", port, keepalive=0)

    def send(self, messages: list[str]) -> None:
        for text in messages:
            self._client.publish(
                Topics(UNNAMED_EVENT).from_table(self.name), text.replace(self.recorded.uid, self._uid)
            )
        while self._client.want_write():
            self._client.loop_write()


def catch_up(tables: list[ReplayedTable], database: sqlite3.Connection) -> None:
    """A few tables at a time: the broker drops what waits too long, and a recording cannot be asked again."""
    for first in range(0, len(tables), 50):
        for table in tables[first : first + 50]:
            table.send(table.recorded.backlog)
        sent = sum(table.recorded.backlog_events for table in tables[: first + 50])
        wait_until(partial(_holds, database, sent), 120, lambda: f"the hall has {events_in(database)} events")
    for table in tables:
        table.send(table.recorded.backlog[-1:])
        time.sleep(0.003)
    time.sleep(3)


def events_in(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT total(events) FROM matches").fetchone()[0])


def _holds(database: sqlite3.Connection, events: int) -> bool:
    return events_in(database) == events


def replay(tables: list[ReplayedTable], step_s: float) -> dict[str, float]:
    """When each table's illegal play was due, so that a late sender counts against the hall."""
    start, luck, made = time.time(), Random(0), {}
    offsets = [luck.uniform(0, step_s) for _ in tables]
    steps = range(len(tables[0].recorded.steps))
    for at, index, step in sorted(
        (start + offset + step * step_s, index, step) for index, offset in enumerate(offsets) for step in steps
    ):
        time.sleep(max(0.0, at - time.time()))
        table = tables[index]
        table.send(table.recorded.steps[step])
        if step == table.recorded.illegal:
            made[table.name] = at - table.recorded.sending_s
    time.sleep(3)
    return made


def cpu_seconds(pid: int) -> float:
    """0 for a process that has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except FileNotFoundError:
        return 0.0
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def descendants(pid: int) -> list[int]:
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False).stdout.split()
    return [each for child in map(int, listed) for each in (child, *descendants(child))]


def start_hall(stack: ExitStack, folder: Path, port: int) -> tuple[int, str]:
    event = folder / "event.toml"
    event.write_text(f'[hall]\nbroker="127.0.0.1"\nport={port}\n[tournament]\ndirector_credential="{CREDENTIAL}"\n')
    command = [str(Path(sys.executable).with_name("gammoneye")), "hall", str(event), "--port=0"]
    environment = os.environ | {"GAMMONEYE_HOME": str(folder)}
    hall = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True))
    stack.callback(hall.terminate)
    assert hall.stderr
    return hall.pid, hall.stderr.readline().split()[-1]


def open_page(stack: ExitStack, url: str) -> Page:
    chromium = stack.enter_context(sync_playwright()).chromium
    page = chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
    page.request.post(f"{url}director/sign-in", data={"credential": CREDENTIAL})
    page.goto(f"{url}director")
    page.evaluate(WATCH_ALERTS)
    return page


def main(tables: int = 1000, seconds: float = 60, turn_s: float = 6) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (tables + 1000, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"
        port = stack.enter_context(Mosquitto(program, folder)).port
        pid, url = start_hall(stack, folder, port)
        page = open_page(stack, url)
        recorded = [RecordedTable(number, folder, round(2 * seconds / turn_s)) for number in range(DIFFERENT_MATCHES)]
        replayed = [ReplayedTable(number, recorded[number % len(recorded)], port) for number in range(1, tables + 1)]
        database = stack.enter_context(closing(sqlite3.connect(folder / "hall" / f"{UNNAMED_EVENT}.sqlite3")))
        idle = cpu_seconds(pid)
        catch_up(replayed, database)
        others = [os.getpid(), *set(descendants(os.getpid())) - {pid}]
        start, cpu, other_cpu = time.monotonic(), cpu_seconds(pid), sum(map(cpu_seconds, others))
        made = replay(replayed, turn_s / 2)
        share_of_core = (cpu_seconds(pid) - cpu) / (time.monotonic() - start)
        others_share = (sum(map(cpu_seconds, others)) - other_cpu) / (time.monotonic() - start)
        seen = page.evaluate("window.seen")
        delays = sorted(seen[name] / 1000 - at for name, at in made.items() if name in seen)
        peak_kb = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        figures = {
            "alerts made, shown": [len(made), len(delays)],
            "alert to page, s: median, 99%, worst": [
                round(delay, 2)
                for delay in (statistics.median(delays), delays[len(delays) * 99 // 100 - 1], delays[-1])
            ],
            "events at the tables, at the hall": [
                sum(len(table.recorded.events) for table in replayed),
                events_in(database),
            ],
            "hall, s of CPU to catch up": round(cpu - idle),
            "hall, % of one core": round(100 * share_of_core),
            "browser, broker and senders, % of one core": round(100 * others_share),
            "hall, peak MB": int(peak_kb) // 1000,
            "load average": round(os.getloadavg()[0], 1),
        }
    print("\n".join(f"{name}: {json.dumps(value)}" for name, value in figures.items()))


if __name__ == "__main__":
    typer.run(main)
