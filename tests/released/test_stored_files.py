"""What each release has stored opens whole in this one.

A folder here is named for a release, and for its commit where two had one number. Its `home` is a table's folder as
that release's own code wrote it, with small pictures, and `as-read.json` is what that release read back from it. Never
write them again with later code: add a folder for each release instead.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from calibration.store import load_profile
from controller.devices.lampnames import NAMES
from controller.devices.ledmap import load_map
from controller.devices.settings import LedSettings
from controller.feedback.language import language
from controller.formats import replay_text
from controller.hall.outbox import Outbox
from controller.hall.store import Store, event_stem
from controller.library.archive import Archive
from controller.library.catalogue import Catalogue
from controller.library.journal import Journal, Origin
from controller.library.paths import Paths
from controller.match.codec import decode, encode
from controller.match.events import wants_picture
from controller.match.state import fold
from controller.match.table_events import ClockRead
from controller.match.transcript import as_json
from controller.progress.analyst import Analyst
from controller.progress.players import fresh_progress
from controller.progress.store import ProgressStore
from controller.record.evidence import EvidencePictures
from controller.record.export import render
from controller.record.observations import stored_observations, stored_options
from controller.simulation.players import short_game
from controller.table.settings import Settings
from controller.table.settings_file import load_settings
from controller.table.table import Table
from controller.transcribing import watching
from controller.web.matches.frozen import frozen_page
from tests.bug_reports.replay import read_bug_report
from tests.controller.transcribing.stand_ins import TRUTH, Vision, observed, plays

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/as-read.json"))
since_510abd9 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def paths(release, tmp_path):
    return Paths(shutil.copytree(release / "home", tmp_path / "home"))


@pytest.fixture
def as_read(release):
    return json.loads((release / "as-read.json").read_text())


def cut_to(old, new):
    """The new value as JSON, less the keys that the old one did not have."""
    new = json.loads(json.dumps(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def test_every_match_has_the_record_that_it_had(paths, as_read):
    with Journal(paths.journal) as journal:
        stored = journal.matches()
    assert not any(match.damaged for match in stored)
    now = {
        match.number: {
            "uid": match.uid,
            "started": match.started.isoformat(),
            "over": match.state.over,
            "record": as_json(match.state),
        }
        for match in stored
    }
    assert len(now) == len(as_read["matches"]) and cut_to(as_read["matches"], now) == as_read["matches"]


def test_every_event_keeps_its_name_its_keys_and_their_values_unless_it_rewrites_the_record(paths):
    with closing(sqlite3.connect(paths.journal)) as database:
        lines = database.execute("SELECT event FROM events WHERE event != '' ORDER BY match, serial").fetchall()
    old = [json.loads(line) for (line,) in lines]
    with Journal(paths.journal) as journal:
        now = [json.loads(encode(event)) for match in reversed(journal.matches()) for event in match.events]
    kept = [(was, event) for was, event in zip(old, now, strict=True) if event["event"] != "Rewritten"]
    assert all(cut_to(was, event) == was for was, event in kept) and len(kept) < len(old)


def test_every_picture_is_found_and_the_report_shows_them(paths):
    evidence = EvidencePictures(paths.evidence)
    with Journal(paths.journal) as journal:
        stored = journal.matches()
    found = {
        (match.number, event.t): picture
        for match in stored
        for event in match.events
        if wants_picture(event) and (picture := evidence.picture(match.number, event.t))
    }
    assert sorted(found.values()) == sorted(path.read_bytes() for path in paths.evidence.glob("*/*.jpg"))
    filmed = next(match for match in stored if match.number == min(found)[0])
    assert "data:image/jpeg" in frozen_page(filmed.events, None, language(), lambda t: found.get((filmed.number, t)))


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
def test_every_match_is_exported_with_its_score(paths, as_read, suffix):
    with Journal(paths.journal) as journal:
        scores = {str(match.number): replay_text(render(suffix, match.events)).score for match in journal.matches()}
    expected = {number: tuple(match["record"]["score"].values()) for number, match in as_read["matches"].items()}
    assert scores == expected


def test_a_table_resumes_the_match_that_was_interrupted_with_its_clock(paths, as_read):
    number, match = list(as_read["matches"].items())[-1]
    settings = Settings(tournament={"enabled": True})
    with closing(Table(settings, archive=Archive(paths))) as table:
        assert (table.snapshot.match_id, cut_to(match["record"], as_json(table.state))) == (
            int(number),
            match["record"],
        )
        assert any(isinstance(event, ClockRead) for event in table.events) and table.snapshot.view().clock


def test_the_profile_is_the_same(paths, as_read):
    assert cut_to(as_read["profile"], asdict(load_profile(paths.profile))) == as_read["profile"]


def test_the_led_map_is_the_same(paths, as_read):
    assert {NAMES[lamp]: list(leds) for lamp, leds in load_map(LedSettings(), paths.led_map).items()} == as_read["leds"]


def test_every_setting_has_the_value_that_it_had(paths, as_read):
    settings = load_settings(paths.settings).model_dump(mode="json")
    assert cut_to(as_read["settings"], settings) == as_read["settings"]


@since_510abd9
def test_the_list_of_matches_says_what_it_said(gammoneye, paths, as_read):
    assert cut_to(as_read["listing"], json.loads(gammoneye("matches", "--json")[1])) == as_read["listing"]


@since_510abd9
def test_a_player_keeps_the_analyses_and_the_history_of_practice(gammoneye, paths, as_read):
    progress = json.loads(gammoneye("progress", "Ann", "--json", "--no-analysis")[1])
    assert cut_to(as_read["progress"], progress) == as_read["progress"]
    with Journal(paths.journal) as journal:
        attempts = ProgressStore(paths.progress, Catalogue(journal)).attempts("ann")
    worst, second = (blunder["xgid"] for blunder in progress["blunders"][:2])
    assert [(attempt.xgid, attempt.solved) for attempt in attempts] == [(worst, False), (second, True)]


@since_510abd9
def test_analysed_again_turn_by_turn_a_player_has_the_rating_and_the_blunders_that_they_had(
    gammoneye, paths, as_read, program
):
    program("gnubg")
    with (
        Journal(paths.journal) as journal,
        closing(Analyst(store := ProgressStore(paths.progress, Catalogue(journal)))) as analyst,
    ):
        own = [each.match for each in fresh_progress(store, "Ann").matches]
        assert list(analyst.analyse(own))
    progress = json.loads(gammoneye("progress", "Ann", "--json", "--no-analysis")[1])
    assert cut_to(as_read["progress"], progress) == as_read["progress"] and progress["phases"]["opening"]["decisions"]


@since_510abd9
def test_the_names_of_a_match_that_was_deleted_then_are_gone_now(gammoneye, paths):
    assert b"Gone" in paths.progress.read_bytes()
    gammoneye("progress", "Ann", "--no-analysis")
    assert b"Gone" not in paths.progress.read_bytes()


def test_a_recording_has_its_file_and_is_not_taken_for_an_import(paths):
    with Journal(paths.journal) as journal:
        filmed = [match.state for match in journal.by_last_play(Origin.RECORDING)]
    assert filmed and all([source.path for source in state.sources] == [state.recording] for state in filmed)


@since_510abd9
def test_every_observation_is_read(paths, as_read):
    for number, kept in as_read["observations"].items():
        folder = EvidencePictures(paths.evidence).folder_of(int(number))
        times = [observation.t for observation in stored_observations(folder)]
        assert {"times": times[::10], "count": len(times)} == kept and stored_options(folder)


@since_510abd9
def test_the_bug_report_has_its_record_and_its_observations(release, as_read):
    report, record = read_bug_report(release / "report.zip"), as_read["matches"]["5"]["record"]
    assert cut_to(record, as_json(fold(report.events))) == record
    assert len(report.observations) == as_read["observations"]["5"]["count"]


@since_510abd9
def test_an_interrupted_transcription_goes_on_from_its_bookmark(gammoneye, paths, release, monkeypatch):
    film, resolve, vision = Path(shutil.copy(release / "film.mov", ".")), Path.resolve, Vision(observed(short_game()))
    vision.observations = [*vision.observations, *vision.observations[-1:] * 100]  # That film runs on after the game.
    os.utime(film, (1_790_000_000, 1_790_000_000))
    # The film was transcribed in the same way, so that the bookmark names no folder.
    monkeypatch.setattr(Path, "resolve", lambda path, **how: path if path == film else resolve(path, **how))
    monkeypatch.setattr(watching, "BoardTracker", lambda *_, **__: vision)
    status, out, err = gammoneye("transcribe", film, "--length", 3, "--light", "Cy", "--dark", "Di", "--json")
    assert (status, plays(json.loads(out))) == (0, TRUTH) and "Going on from" in err
    assert gammoneye("export", 4, "-o", "4.json")[0] == 0 and Path("4.json").read_text() == out


@since_510abd9
def test_the_hall_has_its_tables_matches_and_results_and_the_table_knows_what_it_sent(paths, as_read):
    event = "Spring/Open #1"
    with closing(Store(paths.home / "hall" / f"{event_stem(event)}.sqlite3")) as store:
        matches = {
            match.uid: {
                "result": match.result and match.result.model_dump(mode="json"),
                "record": as_json(fold(map(decode, store.lines(match.number)))),
            }
            for match in store.matches()
        }
        hall = {"tables": [name for name, _, _ in store.tables()], "matches": matches}
    assert cut_to(as_read["hall"], hall) == as_read["hall"]
    with Journal(paths.journal) as journal:
        outbox = Outbox(journal, event, paths.home / "hall.json")
        outbox.catch_up()
    assert outbox.has.keys() == matches.keys() and outbox.answer.accepted
