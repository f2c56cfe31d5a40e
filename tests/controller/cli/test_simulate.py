import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from controller.devices.video import Recording
from controller.formats import read_match
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.events import MatchStarted

GAMMONEYE = [sys.executable, "-c", "from controller.cli.main import main; main()"]
SHORT_MATCH = """\
 3 point match

 Game 1
 Ann : 0                        Bob : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
  2)  Doubles => 2                Takes
  3) 62: 24/18 13/11             61: 13/7* 8/7
  4) 66:
                                  Wins 2 points

 Game 2
 Ann : 0                        Bob : 2
  1)                             65: 24/13
  2)  Doubles => 2                Drops
      Wins 1 point
"""


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"GAMMONEYE_HOME": str(tmp_path / "home")}


@pytest.fixture
def gammoneye(environment, tmp_path):
    def run(*words):
        command = [*GAMMONEYE, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=tmp_path, timeout=600)

    return run


def link_from(process):
    return next(found[0] for line in process.stderr if (found := re.search(r"http\S+token=\S+", line)))


def test_with_no_other_flag_a_headless_run_catches_an_illegal_play(gammoneye, tmp_path):
    done = gammoneye("simulate", "--headless")
    assert done.returncode == 0, done.stderr
    assert all(words in done.stdout for words in ("31: 8/5 6/5", "Illegal play, corrected.", "wins 1 point"))
    assert "1 of 1 illegal plays caught, 0 false alarms" in done.stderr
    assert not list(tmp_path.iterdir()), "it leaves nothing behind"


def test_a_match_file_comes_back_turn_for_turn_and_is_filmed(gammoneye, tmp_path):
    (tmp_path / "short.mat").write_text(SHORT_MATCH)
    done = gammoneye("simulate", "--headless", "--json", "--match", "short.mat", "--record", "film.mp4")
    games = json.loads(done.stdout)["games"]
    for game, written in zip(games, read_match(tmp_path / "short.mat").record.games, strict=True):
        seen = [turn.get("cube") or tuple(tuple(row) for row in turn["after"].values()) for turn in game["turns"]]
        assert seen == [getattr(action, "action", None) or action.after for action in written.actions]
        assert game["winner"] == written.result.winner
    with Recording(tmp_path / "film.mp4") as film:
        assert film.duration >= games[-1]["turns"][-1]["t"] - 1


def test_a_play_that_cannot_be_acted_is_named(gammoneye, tmp_path):
    (tmp_path / "odd.mat").write_text(SHORT_MATCH.replace("8/4 6/4", "9/5 9/7"))
    assert "line 5: Bob plays 42" in gammoneye("simulate", "--headless", "--match", "odd.mat").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--match", "absent.mat"], "absent.mat"),
        (["--json"], "Add --headless"),
        (["--headless", "--record", "film.txt"], ".mp4"),
        (["--headless", "--record", "kept.mp4"], "exists already"),
    ],
)
def test_what_cannot_be_used_is_refused_in_one_line(gammoneye, tmp_path, words, cause):
    Path(tmp_path / "kept.mp4").write_text("somebody's film")
    done = gammoneye("simulate", *words)
    assert done.returncode == 2 and cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert (tmp_path / "kept.mp4").read_text() == "somebody's film"


def test_a_busy_port_is_explained(gammoneye):
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = gammoneye("simulate", "--no-browser", "--port", other.getsockname()[1])
    assert done.returncode == 2 and "is busy" in done.stderr and "--port" in done.stderr


def test_virtual_players_act_on_the_page_and_ctrl_c_stops_them_cleanly(environment):
    command = [*GAMMONEYE, "simulate", "--seed", "1", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            link = link_from(process)
            assert link.startswith("http://127.0.0.1:")
            with httpx.stream("GET", link.partition("?")[0] + "events/spectator", timeout=120) as response:
                lines = response.iter_lines()
                assert any('"roll":[' in line for line in lines)
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_review_serves_the_newest_match_or_says_that_the_one_named_is_not_there(gammoneye, environment):
    done = gammoneye("review", "1", "--no-browser")
    assert done.returncode == 2 and "there is no match 1" in done.stderr
    with Journal(Paths(Path(environment["GAMMONEYE_HOME"])).journal) as journal:
        journal.begin([MatchStarted(0.0, light="Ann")])
    command = [*GAMMONEYE, "review", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            with httpx.Client(follow_redirects=True, timeout=60) as client:
                page = client.get(link_from(process))
                assert client.get(f"{page.url}/record").json()["names"]["light"] == "Ann"
        finally:
            process.kill()
