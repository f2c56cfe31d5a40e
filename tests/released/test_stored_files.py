"""What each release has stored opens whole in this one.

A folder here is named for a release. Its `home` is a table's folder as that release's own code wrote it, with pictures
scaled down, and `as-read.json` is what that release read back from it. Never write them again with later code: add a
folder for each release instead.
"""

import json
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
from controller.formats import replay_text
from controller.library.archive import Archive
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.codec import encode
from controller.match.events import wants_picture
from controller.match.table_events import ClockRead
from controller.match.transcript import as_json
from controller.record.evidence import EvidencePictures
from controller.record.export import render
from controller.table.settings import Settings
from controller.table.settings_file import load_settings
from controller.table.table import Table

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/as-read.json"))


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


def test_every_event_keeps_its_name_its_keys_and_their_values(paths):
    with closing(sqlite3.connect(paths.journal)) as database:
        old = [json.loads(line) for (line,) in database.execute("SELECT event FROM events ORDER BY match, serial")]
    with Journal(paths.journal) as journal:
        now = [json.loads(encode(event)) for match in reversed(journal.matches()) for event in match.events]
    assert cut_to(old, now) == old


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
    assert "data:image/jpeg" in render(".html", stored[-1].events, pictures=lambda t: found.get((1, t)))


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
