"""The simulator's two figures: how soon a verdict is on the page, and whether acted matches come back whole.

python benchmarks/web.py latency
python benchmarks/web.py matches FILE...
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import typer
from playwright.sync_api import Page, expect, sync_playwright

from controller.formats import read_match
from controller.simulation.headless import referee_from_pixels
from controller.simulation.marking import Marks, mark
from controller.simulation.script import script_of

THINKING_MS = 800
"""Between the last checker and the dice, and between turns, as a brisk player would leave."""
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

TIME_THE_VERDICT = """() => new Promise((resolve) => {
    const clicked = Date.now();
    new MutationObserver((changes, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => resolve([clicked, Date.now()]));
    }).observe(document.getElementById("turns"), { childList: true });
    document.getElementById("lift").click();
})"""

app = typer.Typer(add_completion=False)


@app.command()
def matches(files: list[Path]) -> None:
    """Acts each file out as `simulate --headless --match` does, and marks the record against the file."""
    total = Marks()
    for file in files:
        script, began = script_of(read_match(file).record), time.process_time()
        _, state = deque(referee_from_pixels(script), maxlen=1)[0]
        total += (marks := mark(script.truth, state))
        print(f"{file.name}: {_summary(marks)}; {time.process_time() - began:.0f} s of CPU", flush=True)
    print(f"All: {_summary(total)}")
    raise typer.Exit(total.right != total.turns or total.silent_wrong + total.false_alarms + total.games_wrong > 0)


def _summary(marks: Marks) -> str:
    return (
        f"{marks.right} of {marks.turns} turns right, {marks.silent_wrong} silently wrong, {marks.unsure} unsure, "
        f"{marks.false_alarms} false alarms, {marks.games_wrong} games wrong"
    )


@app.command()
def latency(turns: int = 20, viewers: int = 20) -> None:
    """From the click that lifts the dice to the verdict drawn in Chromium, alone and then with other viewers."""
    with _simulator() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(link)
        expect.set_options(timeout=60_000)
        expect(page.locator("#headline")).to_have_text("Opening roll")
        for count in (0, viewers):
            heard = [_viewer(link.partition("?")[0]) for _ in range(count)]
            timed = [_turn(page) for _ in range(turns)]
            _report(f"page, {count} other viewers", [shown - clicked for clicked, shown in timed])
            if heard:
                slowest = [
                    max(min(t for t in times if t >= clicked) for times in heard) - clicked for clicked, _ in timed
                ]
                _report(f"slowest of the {count}", slowest)
        browser.close()
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


def _turn(page: Page) -> tuple[float, float]:
    """When the dice were lifted and when the verdict was drawn, in seconds."""
    headline = page.locator("#headline")
    while "to play" not in headline.inner_text():
        page.wait_for_timeout(THINKING_MS)
        page.click("#throw")
        expect(headline).to_contain_text(re.compile("to play|Throw again"))
    page.click("#autoplay")
    expect(page.locator("#step-lift")).to_have_attribute("aria-current", "step")
    page.wait_for_timeout(THINKING_MS)
    clicked, shown = page.evaluate(TIME_THE_VERDICT)
    page.wait_for_timeout(THINKING_MS)
    return clicked / 1000, shown / 1000


def _viewer(address: str) -> list[float]:
    """A spectator's connection. The list grows by the time at which each new list of turns arrives."""
    times: list[float] = []

    def follow() -> None:
        with suppress(httpx.HTTPError), httpx.stream("GET", f"{address}events/spectator", timeout=None) as response:
            times.extend(time.time() for line in response.iter_lines() if line == "event: turns")

    threading.Thread(target=follow, daemon=True).start()
    return times


@contextmanager
def _simulator() -> Iterator[str]:
    command = [str(Path(sys.executable).with_name("gammoneye")), "simulate", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.split()[-1] for line in process.stderr or () if "token=" in line)
        finally:
            process.terminate()


def _report(what: str, seconds: list[float]) -> None:
    print(f"{what}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s, of {len(seconds)} turns")


if __name__ == "__main__":
    app()
