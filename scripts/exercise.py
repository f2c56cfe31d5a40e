"""Uses an installed gammoneye as a person would, through every library that it depends on.

Run it with the Python of the environment that holds the installation, on any system. It takes about a minute.
"""

import json
import os
import platform
import re
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import av
from PIL import Image
from pillow_heif import register_heif_opener

GAMMONEYE = [sys.executable, "-c", "from controller.cli.main import main; main()"]
PATIENCE_S = 600
OPENING_ROW = [5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, 2]


def run(*words: str) -> str:
    done = subprocess.run([*GAMMONEYE, *words], capture_output=True, timeout=PATIENCE_S)
    assert done.returncode == 0, f"gammoneye {' '.join(words)}:\n{done.stderr.decode(errors='replace')}"
    return done.stdout.decode(errors="replace")


class Visitor:
    """A browser that has opened a link, and so holds its cookie."""

    def __init__(self, link: str) -> None:
        own_certificate = ssl.create_default_context()
        own_certificate.check_hostname, own_certificate.verify_mode = False, ssl.CERT_NONE
        handlers = ProxyHandler({}), HTTPCookieProcessor(CookieJar()), HTTPSHandler(context=own_certificate)
        self._opener, self._site = build_opener(*handlers), "/".join(link.split("/")[:3])
        assert b"<title>gammoneye" in self.open(link.removeprefix(self._site)).read()

    def open(self, path: str, body: bytes | None = None, **headers: str) -> Any:
        return self._opener.open(Request(self._site + path, body, headers), timeout=PATIENCE_S)


@contextmanager
def serving(scheme: str, *words: str) -> Iterator[Visitor]:
    """Runs a command while the block does, and visits the first link with a token that it prints."""
    with subprocess.Popen([*GAMMONEYE, *words], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL) as server:
        deadline, said = threading.Timer(PATIENCE_S, server.kill), ""
        deadline.start()
        try:
            assert server.stderr
            while not (link := re.search(rf"{scheme}://127\.0\.0\.1\S+token=\S+", said)):
                line = server.stderr.readline()
                assert line, f"gammoneye {' '.join(words)}:\n{said}"
                said += line.decode(errors="replace")
            yield Visitor(link[0])
        finally:
            server.terminate()
            said += server.communicate()[1].decode(errors="replace")
            deadline.cancel()
    assert "Traceback" not in said, said


def plays(match: str) -> list[object]:
    return [turn.get("after") for game in json.loads(match)["games"] for turn in game["turns"]]


def show_help() -> None:
    assert "transcribe" in run("--help") and "--length" in run("transcribe", "--help")


def simulate_and_transcribe() -> None:
    simulated = plays(run("simulate", "--headless", "--json", "--record", "zápas.mp4"))
    transcribed = plays(run("transcribe", "zápas.mp4", "--length", "0", "--json", "-o", "a.mat", "-o", "a.html"))
    assert simulated and transcribed == simulated
    assert re.search(r": \d+/\d", Path("a.html").read_text(encoding="utf-8"))
    assert json.loads(run("verify", "a.mat", "--json"))["games"] == 1


def read_photographs() -> None:
    register_heif_opener()
    with av.open("zápas.mp4") as film:
        opening = Image.fromarray(next(film.decode(video=0)).to_ndarray(format="rgb24"))
    for name in ("opening.jpg", "opening.heic"):
        opening.save(name, quality=90)
        row = [abs(count) for count in json.loads(run("read", name, "--json"))["top"]]
        assert OPENING_ROW in (row, row[::-1]), row


def review_beside_the_video() -> None:
    with serving("http", "review", "--no-browser") as visitor:
        part = visitor.open("/matches/1/video/0", Range="bytes=100-199")
        assert (part.status, part.read()) == (206, Path("zápas.mp4").read_bytes()[100:200])
        assert visitor.open("/matches/1/video/0/clips/0").read()[4:8] == b"ftyp"


def play_in_the_simulator() -> None:
    with serving("http", "simulate", "--seed", "1", "--no-browser", "--port", "0") as visitor:
        assert "javascript" in visitor.open("/static/simulator/page.js").headers["Content-Type"]
        with visitor.open("/events/player") as events:
            assert any(re.search(rb"\d+/\d+ \d+/\d+", line) for line in events), "no play was refereed"


def play_through_a_phone() -> None:
    with serving("https", "play", "--camera", "phone", "--host", "127.0.0.1", "--port", "0") as phone:
        began, jpeg = time.monotonic(), Path("opening.jpg").read_bytes()
        while not json.load(phone.open("/phone-camera/aim"))["corners"]:
            phone.open(f"/phone-camera/frames?page=a&taken={time.monotonic() - began:.3f}", jpeg).read()
            time.sleep(0.2)


def main() -> None:
    steps = show_help, simulate_and_transcribe, read_photographs, review_beside_the_video, play_in_the_simulator
    with tempfile.TemporaryDirectory(prefix="gammoneye-Dvořák-", ignore_cleanup_errors=True) as folder:
        os.environ["GAMMONEYE_HOME"] = str(Path(folder, "home"))
        os.chdir(folder)
        for step in (*steps, play_through_a_phone):
            began = time.monotonic()
            step()
            words, took = step.__name__.replace("_", " "), time.monotonic() - began
            print(f"Python {platform.python_version()} can {words} ({took:.0f} s).", flush=True)
        os.chdir(Path.home())


if __name__ == "__main__":
    main()
