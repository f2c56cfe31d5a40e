import json
import sqlite3
import sys
from contextlib import closing

import pytest

from controller.cli.main import main
from controller.formats import read_match
from controller.library.conversion import events_of
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.rules import Terms
from tests.controller.formats.records import random_record
from tests.controller.progress.stored import BLUNDERS, analysed, store_in


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))

    def gammoneye(*arguments):
        monkeypatch.setattr(sys, "argv", ["gammoneye", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return gammoneye


@pytest.mark.parametrize("terms", [Terms(7), Terms(jacoby=True, beavers=True)])
def test_an_imported_match_is_the_files_match(terms):
    record = random_record(2, terms, errors=0.03)
    assert as_record(fold(events_of(record, "a.mat"))) == record


def test_real_files_keep_their_games_and_their_scores(reference_data):
    expected = json.loads((reference_data / "matches" / "expected.json").read_text())
    files = [path for path in sorted((reference_data / "matches").iterdir()) if path.name in expected]
    files = sorted(files, key=lambda path: path.stat().st_size)[:24:2]
    records = [read_match(path).record for path in files if not expected[path.name].get("damaged")]
    assert len(records) > 8
    for record in records:
        state = fold(events_of(record, "a.mat"))
        assert state.match.capped_score == record.score
        assert [game.opening for game in state.games] == [game.match for game in record.games]


def test_import_goes_on_past_a_bad_file_and_progress_reports(run, tmp_path, program):
    program("gnubg")
    (tmp_path / "notes.mat").write_text("shopping list")
    status, out, err = run("import", tmp_path / "notes.mat", BLUNDERS, BLUNDERS)
    assert (status, out.count("stored as match 1."), out.count("already")) == (2, 2, 1)
    assert "notes.mat: it is not a match file" in err
    status, out, _ = run("progress", "ann", "--json")
    report = json.loads(out)
    assert (status, report["matches"], report["history"][0]["date"]) == (0, 1, "2024-03-09")
    assert report["pr"] > 100 and [blunder["best"] for blunder in report["blunders"]] == ["Take", "13/7 8/7", "8/5 6/5"]
    assert report["blunders"][1]["xgid"] == "XGID=-b---BD-B---eE---b-d-b--B-:0:0:1:61:0:0:0:5:10"
    assert "61: 8/7 8/2; best is 13/7 8/7" in run("progress", "Ann")[1]


def test_without_gnubg_the_results_are_still_listed(run, monkeypatch):
    monkeypatch.setattr("controller.progress.analyst.find_gnubg", lambda: None)
    run("import", BLUNDERS)
    status, out, err = run("progress", "Bob", "--json")
    assert (status, json.loads(out)["pr"], json.loads(out)["unanalysed_games"]) == (0, None, 2)
    assert "sudo apt install gnubg" in err


def test_an_unknown_player_is_refused_with_the_names_that_are_known(run, tmp_path):
    status, _, err = run("progress", "Ann")
    assert (status, "holds no match yet" in err, (tmp_path / "home").exists()) == (2, True, False)
    run("import", BLUNDERS)
    status, _, err = run("progress", "Anne")
    assert (status, err.strip().endswith("Try one of: Ann.")) == (2, True)


@pytest.mark.parametrize(
    ("damage", "advice"),
    [("PRAGMA user_version = 4", "Update gammoneye"), ("UPDATE analyses SET errors = '['", "Move it aside")],
)
def test_a_store_that_cannot_be_read_says_what_to_do(run, tmp_path, program, damage, advice):
    program("gnubg")
    store = analysed(store_in(tmp_path / "home"))
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute(damage)
    status, _, err = run("progress", "Ann")
    assert (status, "progress.sqlite3" in err, advice in err) == (2, True, True)
