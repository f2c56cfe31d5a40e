import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from controller.formats import GameRecord, MatchRecord, Turn, replay_text
from controller.rules import Match, Roll, Side, Terms
from tests.controller.formats.xg_files import records_of, xg_file

CLUB = Path(__file__).parents[1] / "formats" / "club.mat"
XGID = "XGID=-N-----------b---------mA-:0:0:1:65:0:0:0:7:10"
DANCE = "XGID=------N------------o-----A:0:0:1:66:0:0:0:7:10"


def gammoneye(*words, stdin=""):
    command = [sys.executable, "-c", "from controller.cli.main import main; main()", *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, encoding="utf-8", timeout=120)


def test_plays_with_analysis_ranks_the_plays_or_without_dice_judges_the_cube(program):
    program("gnubg")
    opening = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:7:10\n"
    done = gammoneye("plays", "-", "--json", "--analysis", stdin=opening.format(31) + opening.format("00") + DANCE)
    ranked, cube, dance = map(json.loads, done.stdout.splitlines())
    equities = [play["equity"] for play in ranked["plays"] if not play["rough"]]
    assert (ranked["plays"][0]["notation"], len(ranked["plays"]), dance["plays"]) == ("8/5 6/5", 16, [])
    assert equities == sorted(equities, reverse=True)
    assert cube["cube"]["take"] < 0 < cube["cube"]["no_double"] < cube["cube"]["drop"] == 1
    assert "No double, take." in gammoneye("plays", opening.format("00"), "--analysis").stdout


def test_plays_answers_each_line_of_standard_input():
    done = gammoneye("plays", "-", "--json", stdin=f"\ufeff{XGID}\r\n\n{DANCE}\n")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"xgid": XGID, "plays": [{"notation": "24/18", "board": "-N-----------b----A----m--"}]},
        {"xgid": DANCE, "plays": []},
    ]


def test_plays_takes_a_gnu_id_and_draws_the_board():
    done = gammoneye("plays", "4HPwATDgc/ABMA:cInlAAAAAAAE")
    assert "X to play 31" in done.stdout and "16 legal plays" in done.stdout and "  8/5 6/5\n" in done.stdout


def test_verify_reports_an_illegal_play_with_status_1(tmp_path):
    (tmp_path / "m.mat").write_text(CLUB.read_text().replace("65: 24/13", "65: 24/18"))
    done = gammoneye("verify", tmp_path / "m.mat", "--json")
    report = json.loads(done.stdout)
    (illegal,) = report.pop("illegal")
    assert (done.returncode, report) == (1, {"length": 5, "games": 3, "score": [5, 1], "warnings": []})
    assert (illegal["game"], illegal["line"]) == (2, 15) and "Both dice" in illegal["reason"]


def test_verify_names_the_game_and_turn_in_a_file_without_lines(tmp_path):
    record = replay_text(CLUB.read_text().replace("65: 24/13", "65: 24/18")).record
    (tmp_path / "m.xg").write_bytes(xg_file(records_of(record)))
    (illegal,) = json.loads(gammoneye("verify", tmp_path / "m.xg", "--json").stdout)["illegal"]
    assert (illegal["game"], illegal["line"], illegal["turn"]) == (2, None, 1) and "Both dice" in illegal["reason"]


def test_plays_takes_an_xgp_file_and_says_that_this_is_untried(tmp_path):
    game = GameRecord(Match(Terms(7)), (Turn(Side.LIGHT, Roll(3, 1), None),))
    (tmp_path / "first-roll.XGP").write_bytes(xg_file(records_of(MatchRecord(Terms(7), "", "", (game,)))))
    done = gammoneye("plays", tmp_path / "first-roll.XGP", "--json")
    assert json.loads(done.stdout)["xgid"] == "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10"
    assert "not been tried" in done.stderr


def test_import_says_all_that_verify_does(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    (tmp_path / "m.mat").write_text(CLUB.read_text().replace("31: 8/5 6/5", "31: 9/6 6/5"))
    _, *findings = gammoneye("verify", tmp_path / "m.mat").stdout.splitlines()
    said = gammoneye("import", tmp_path / "m.mat").stderr
    assert len(findings) == 2 and all("line 7" in line and line in said for line in findings)


def test_verify_passes_a_clean_file():
    done = gammoneye("verify", CLUB)
    assert done.returncode == 0 and "Ann 5, Bob 1" in done.stdout


@pytest.mark.parametrize(
    ("words", "stdin", "cause"),
    [
        (["plays", XGID.replace("65", "00")], "", "no dice"),
        (["plays", "-"], "\nXGID=nonsense\n", "line 2"),
        (["verify", "absent.mat"], "", "absent.mat: No such file"),
    ],
)
def test_unusable_input_gets_one_message_and_status_2(words, stdin, cause):
    done = gammoneye(*words, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and cause in done.stderr


def test_a_name_that_the_terminal_cannot_show_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "m.mat").write_text(CLUB.read_text().replace("Ann", "Žofie"), encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = gammoneye("verify", tmp_path / "m.mat")
    assert done.returncode == 0 and "?ofie 5" in done.stdout


def test_the_version_is_the_projects(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    assert gammoneye("--version").stdout == f"gammoneye {project['version']}\n"
