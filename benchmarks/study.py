"""How soon the home page, a long match, a position and the analysis are there, in Chromium over loopback.

Run from the repository, with a 25-point match: `python -m benchmarks.study FILE`. It exits with 1 if a figure falls
short. Times are on the clock, so the machine should have nothing else to do. Linux only.
"""

import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.web import QUIET
from controller.formats import read_match
from controller.progress.analyst import CORES
from tests.rigs import opening, playing

HOME_S, OPENING_S, STEP_S, ANSWER_S = 2.0, 0.3, 0.05, 2.0
LEAST_SHARE_OF_CORES = 0.8
REPEATS = 6
STEPS = 100

PAINTED = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
WHEN_SHOWN = f"""
window.shownAt = {{}};
new MutationObserver(() => {{
    for (const part of ["#games [aria-current]", "#match[aria-busy=false]", "#verdict", ".candidate"])
        if (!(part in shownAt) && document.querySelector(part))
            shownAt[part] = {PAINTED}.then(() => performance.now() / 1000);
}}).observe(document, {{ attributes: true, childList: true, subtree: true }});
"""
TIME_A_STEP = f"""async () => {{
    await {PAINTED};
    const [began, before] = [performance.now(), document.querySelector("#games [aria-current]")];
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key: "ArrowDown", bubbles: true }}));
    do await {PAINTED}; while (document.querySelector("#games [aria-current]") === before);
    return (performance.now() - began) / 1000;
}}"""

opened: Callable[..., Any] = opening.opened
free_port: Callable[[], int] = playing.free_port


def shown_after(page: Page, part: str) -> float:
    """Seconds from the request for the page until that part of it is painted."""
    page.wait_for_function("part => part in shownAt", arg=part, polling=200)
    return float(page.evaluate("part => shownAt[part]", part))


def gnubgs_cpu_s(parent: int) -> float:
    """Of those that are running."""
    children = (
        pid for task in Path(f"/proc/{parent}/task").iterdir() for pid in (task / "children").read_text().split()
    )
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in children)
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def analysis(client: httpx.Client, parent: int, file: Path) -> bool:
    began, first_s, cores, stamp = time.monotonic(), None, 0.0, ""
    client.post("/drop", params={"name": file.name}, content=file.read_bytes()).raise_for_status()
    while True:
        if fresh := client.get("/matches/1/analysis", params={"known": stamp}).raise_for_status().json():
            stamp = fresh["stamp"]
            if fresh["turns"] and first_s is None:
                first_s, first_is_first = time.monotonic() - began, "0-0" in fresh["turns"]
            if not fresh["waiting"]:
                break
        cores = max(cores, gnubgs_cpu_s(parent) / (time.monotonic() - began))
        time.sleep(0.7)
    print(f"Analysis: the first game after {first_s:.1f} s, all after {time.monotonic() - began:.0f} s")
    print(f"  GNU Backgammon kept {cores:.1f} of {CORES} cores busy")
    return first_is_first and cores >= LEAST_SHARE_OF_CORES * CORES


def report(what: str, times: list[float], most_s: float | None = None) -> bool:
    median = statistics.median(times)
    print(f"{what}: median {median:.3f} s, worst {max(times):.3f} s" + (f" (at most {most_s} s)" if most_s else ""))
    return most_s is None or median <= most_s


def main(file: Path) -> None:
    games = read_match(file).record.games
    print(f"{len(games)} games, {sum(len(game.actions) for game in games)} turns")
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        with opened(home) as site:
            good = [analysis(site.client, site.process.pid, file)]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.add_init_script(WHEN_SHOWN)
        starts, openings, wholes, marks, answers = [], [], [], [], []
        port = free_port()
        for _ in range(REPEATS):
            began = time.monotonic()
            with opened(home, port=port) as site:
                page.goto(site.link)
                page.wait_for_selector("#emblem .checker")
                starts.append(time.monotonic() - began)
                page.goto(f"{site.url}matches/1")
                openings.append(shown_after(page, "#games [aria-current]"))
                wholes.append(shown_after(page, "#match[aria-busy=false]"))
                marks.append(shown_after(page, "#verdict"))
                steps = [page.evaluate(TIME_A_STEP) for _ in range(STEPS)]
                page.goto(f"{site.url}position?xgid=XGID=-b----E-C---eE---c-e----B-:0:0:1:22:0:0:0:7:10")
                answers.append(shown_after(page, ".candidate"))
                page.goto("about:blank")
    good += [
        report("From the command to the home page", starts, HOME_S),
        report("The match's first game, the first time that this browser opens a match", openings[:1]),
        report("The match's first game, after a restart", openings[1:], OPENING_S),
        report("  with all its games listed", wholes),
        report("  with its analysis", marks),
        report("A step to the next turn", steps, STEP_S),
        report("A position's best plays, with the start of GNU Backgammon", answers, ANSWER_S),
    ]
    raise typer.Exit(0 if all(good) else 1)


if __name__ == "__main__":
    typer.run(main)
