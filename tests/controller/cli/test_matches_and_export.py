import json
import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from typer.testing import CliRunner

from controller.cli.main import build_app
from controller.cli.refusal import Refusal
from controller.formats import read_match
from controller.library.journal import Journal
from controller.library.paths import find_paths
from controller.progress import analyst
from controller.record.evidence import EvidencePictures
from tests.controller.engine.test_analysis import gnubgs_own_rates
from tests.controller.record.happenings import eventful_match
from vision.frame import Frame


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def two_matches():
    with Journal(find_paths().journal) as journal:
        journal.begin(eventful_match())
        journal.begin(eventful_match("[bold]Eva\x1b[2J", "Jan")[:3])
    EvidencePictures(find_paths().evidence).keep(1, 20, Frame(20, np.zeros((90, 160, 3), np.uint8)))


def gammoneye(*words):
    return CliRunner().invoke(build_app(words[0]), words, catch_exceptions=False)


def test_matches_lists_finished_and_open_ones(two_matches):
    first, second = json.loads(gammoneye("matches", "--json").stdout)
    assert (first["id"], first["score"], first["winner"]) == (1, {"light": 3, "dark": 0}, "light")
    assert (first["state"], second["state"], second["games"]) == ("finished", "open", 1)
    listing = gammoneye("matches", "--most", "1")
    assert "[bold]Eva [2J" in listing.stdout and "Ann" not in listing.stdout and "--most" in listing.stderr


def test_matches_shows_the_source_and_what_is_unsure(two_matches):
    first, _ = json.loads(gammoneye("matches", "--json").stdout)
    assert (first["source"], first["unsure"]) == ("table", 2)
    assert re.search(r"finished +2 +table", gammoneye("matches").stdout)


def test_a_match_is_deleted_with_its_pictures_and_a_wrong_id_deletes_nothing(two_matches):
    with pytest.raises(Refusal, match="no match 9"):
        gammoneye("matches", "--delete", "2", "--delete", "9")
    gammoneye("matches", "--delete", "1")
    assert [match["id"] for match in json.loads(gammoneye("matches", "--json").stdout)] == [2]
    assert EvidencePictures(find_paths().evidence).picture(1, 20) is None


def test_a_garbled_date_is_named_and_loses_no_play(two_matches, tmp_path):
    with closing(sqlite3.connect(find_paths().journal)) as journal, journal:
        journal.execute("UPDATE matches SET started = 'x' WHERE number = 1")
    assert "match 1 is garbled" in gammoneye("matches").stderr
    assert "garbled" in gammoneye("export", "1", "-o", "m.mat").stderr
    assert read_match(tmp_path / "m.mat").score == (3, 0) and "EventDate" not in (tmp_path / "m.mat").read_text()


def test_matches_says_when_there_are_none():
    assert "No matches" in gammoneye("matches").stderr
    assert gammoneye("matches", "--json").stdout == "[]\n"


def test_export_writes_a_match_by_id_or_the_last(two_matches, tmp_path):
    gammoneye("export", "1", "-o", "first.sgf")
    gammoneye("export", "--last", "-o", "last.mat")
    assert read_match(tmp_path / "first.sgf").score == (3, 0)
    assert read_match(tmp_path / "last.mat").record.dark == "Jan"


def test_the_reports_ratings_are_half_of_gnubgs_own_error_rates_for_the_exported_file(two_matches, tmp_path, program):
    gammoneye("export", "1", "-o", "report.html")
    gammoneye("export", "1", "-o", "match.mat")
    report = (tmp_path / "report.html").read_text()
    own = gnubgs_own_rates(program("gnubg"), (tmp_path / "match.mat").read_text(), tmp_path, plies=2)
    analysis = json.loads(re.search('id="answers">(.*?)</script>', report)[1])["analysis"]
    ours = [analysis["players"][side][part] or 0 for side in ("light", "dark") for part in ("checker", "cube", "pr")]
    assert ours[:3] == pytest.approx([rate / 2 for rate in own[:3]], abs=0.03) and any(own[:3])
    (after_an_unsure_turn,) = (turn for turn in analysis["turns"].values() if turn["mark"] and not turn["counts"])
    assert ours[3:] == [0, 0, 0] and own[3] == pytest.approx(1000 * after_an_unsure_turn["loss"] / 2, abs=0.5)
    assert any(turn["cube_mark"] for turn in analysis["turns"].values()) and "data:image/jpeg" in report


def test_without_gnubg_the_report_is_written_and_the_user_told(two_matches, tmp_path, monkeypatch):
    monkeypatch.setattr(analyst, "find_gnubg", lambda: None)
    assert "apt install gnubg" in gammoneye("export", "1", "-o", "report.html").stderr
    assert "Ann 31: 8/5 6/5" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("9 -o m.mat", "holds no match 9"),
        ("-o m.mat", "either the ID"),
        ("1 --last -o m.mat", "either the ID"),
        ("1 -o m.pdf", "m.pdf: .*End the name with .mat"),
        pytest.param(f"1 -o {'n' * 300}.mat", "too long", id="long-name"),
        ("1 -o absent/m.mat", "cannot be written"),
    ],
)
def test_export_refuses_what_it_cannot_do(two_matches, words, cause):
    with pytest.raises(Refusal, match=cause):
        gammoneye("export", *words.split())
