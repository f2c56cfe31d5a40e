"""Transcribing a recording again stores no second match, and replaces no file that the user did not name."""

import json
import sqlite3
from pathlib import Path

import av
import pytest

from controller.formats import read_match
from controller.library.journal import Journal
from controller.library.paths import find_paths
from controller.match import orders
from controller.match.edits import edit
from controller.match.events import Breach, Cubed, Flagged, FlagWithdrawn, Rewrite, Rewritten
from controller.simulation.players import short_game
from controller.simulation.script import Script
from controller.transcribing import folder
from controller.transcribing.bookmark import seal
from controller.transcribing.request import TranscribedMatch
from tests.controller.record.typed import PLAYS, played
from tests.controller.transcribing.stand_ins import FPS, TRUTH, blank_film, ctrl_c, observed, plays


@pytest.fixture
def stored(gammoneye):
    return lambda: json.loads(gammoneye("matches", "--json")[1])


@pytest.fixture
def two_matches(vision, tmp_path):
    vision.observations = observed(Script((short_game().games[0],) * 2))
    (tmp_path / "club").mkdir()
    return blank_film(tmp_path / "club" / "evening.mov", len(vision.observations))


@pytest.fixture
def in_this_process(monkeypatch):
    """A folder's workers, where the stand-in for vision reaches them."""

    def transcribe(run, jobs, workers, stop):
        return ((job, run._transcribe(job, 1, lambda _: True)) for job in jobs)

    monkeypatch.setattr(folder.FolderRun, "transcribe", transcribe)


def correct(order):
    with Journal(find_paths().journal) as journal:
        match = journal.match(1)
        journal.append(1, edit(match.state, order, match.events[-1].t))


def test_a_command_that_failed_to_write_is_repeated_without_reading_the_video(gammoneye, vision, film, stored):
    command = ("transcribe", film, "--length", 3, "-o", "match.mat")
    vision.at[10] = Path("match.mat").mkdir
    assert gammoneye(*command)[0] == 2
    Path("match.mat").rmdir()
    correct(orders.SetDetails("Ann"))
    vision.looked_at.clear()
    status, _, err = gammoneye(*command)
    assert (status, vision.looked_at, len(stored())) == (0, [], 1) and "already stored as match 1" in err
    assert read_match(Path("match.mat")).record.light == "Ann"


def test_other_options_replace_a_record_that_nobody_corrected(gammoneye, film, stored):
    for length, name in ((3, "Annabel"), (5, "Ann"), (3, "Annabel")):
        gammoneye("transcribe", film, "--length", length, "--light", name)
        assert [(each["id"], each["length"], each["names"]["light"]) for each in stored()] == [(1, length, name)]
    assert [path.name for path in find_paths().evidence.iterdir()] == ["000001"]
    assert len(list(find_paths().evidence.glob("*/*.jpg"))) > len(TRUTH)


def test_a_renamed_video_gives_the_corrected_match_and_afresh_a_new_one(gammoneye, vision, film, stored):
    gammoneye("transcribe", film, "--length", 3)
    correct(orders.ReplaceEntries(0, 2, 4))
    command = ("transcribe", film.rename("final.mov"), "--length", 3, "--json")
    assert plays(json.loads(gammoneye(*command)[1])) != TRUTH and len(stored()) == 1
    vision.at[100] = ctrl_c
    assert "without --afresh" in gammoneye(*command, "--afresh")[2]
    assert plays(json.loads(gammoneye(*command)[1])) == TRUTH
    assert [match["copy_of"] for match in stored()] == [None, 1]


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("share", [0.35, 0.8])
def test_a_part_and_the_whole_are_one_match(gammoneye, vision, film, stored, share, corrected):
    part = ("transcribe", film, "--length", 3, "--json", "--to", share * len(vision.observations) / FPS)
    first = gammoneye(*part)[1]
    if corrected:
        correct(orders.CorrectTurn(0, 0))
    whole = gammoneye(*part[:-2])[1]
    assert plays(json.loads(whole)) == TRUTH
    assert gammoneye(*part)[1] == (whole if corrected else first)
    gammoneye("export", 1, "-o", "1.json")
    assert Path("1.json").read_text() == whole and len(stored()) == 1


def test_an_interrupted_run_does_not_take_up_the_match_of_one_with_other_options(gammoneye, vision, film, stored):
    vision.at[100] = ctrl_c
    for length in (3, 5, 3):
        gammoneye("transcribe", film, "--length", length)
    assert [(match["id"], match["length"]) for match in stored()] == [(1, 3)]


def test_another_reading_of_a_corrected_film_adds_nothing_though_it_finds_more(gammoneye, vision, film, stored):
    gammoneye("transcribe", film, "--length", 3)
    with Journal(find_paths().journal) as journal, journal.transaction():
        events = journal.match(1).events
        journal.rewrite(1, [event for event in events if not isinstance(event, Cubed)])
    correct(orders.SetDetails("Ann"))
    assert "its corrections" in gammoneye("transcribe", film, "--length", 3)[2] and len(stored()) == 1


def test_two_runs_at_once_store_one_match(gammoneye, vision, film, stored):
    command = ("transcribe", film, "--length", 3)
    vision.at[len(vision.observations) - 2] = lambda: gammoneye(*command)
    assert gammoneye(*command)[0] == 0 and len(stored()) == 1


def test_split_replaces_only_its_own_untouched_files(gammoneye, two_matches, stored):
    command = ("transcribe", two_matches, "--length", 1, "--split", "-o", "x.mat")
    Path("x-2.mat").write_text("mine")
    assert "x-2.1.mat, as x-2.mat is another file" in gammoneye(*command)[2]
    gammoneye(*command, "--light", "Ann")
    assert read_match(Path("x-2.1.mat")).record.light == "Ann"
    Path("x-2.1.mat").write_text("edited")
    gammoneye(*command)
    assert [Path(name).read_text() for name in ("x-2.mat", "x-2.1.mat")] == ["mine", "edited"]
    assert len(list(Path().glob("*.mat"))) == 4 and len(stored()) == 2


def test_a_folder_keeps_other_files_and_takes_up_a_video_that_was_half_copied(
    gammoneye, vision, two_matches, stored, in_this_process
):
    club, whole = two_matches.parent, two_matches.read_bytes()
    (club / "evening-2.mat").write_text("mine")
    blank_film(two_matches, len(vision.observations) // 4)
    assert "1 transcribed" in gammoneye("transcribe", club, "--length", 1)[2]
    two_matches.write_bytes(whole)
    assert "1 transcribed" in gammoneye("transcribe", club, "--length", 1)[2]
    assert all(len(read_match(club / name).record.games[0].actions) >= 6 for name in ("evening.mat", "evening-2.1.mat"))
    assert "1 already done" in gammoneye("transcribe", club, "--length", 1)[2]
    (club / "evening.mat").write_text("edited")
    two_matches.write_bytes(whole + b"\0")
    assert "has been edited" in gammoneye("transcribe", club, "--length", 1)[2]
    assert (club / "evening-2.mat").read_text() == "mine" and len(stored()) == 2


def test_a_resumed_or_repeated_run_still_says_that_a_file_broke_off(gammoneye, vision, tmp_path):
    first, second = blank_film(tmp_path / "a.avi", 100), blank_film(tmp_path / "b.avi", 100)
    first.write_bytes(first.read_bytes()[: first.stat().st_size // 2])
    vision.at[110] = ctrl_c
    runs = [gammoneye("transcribe", first, second, "--length", 3) for _ in range(3)]
    assert [(status, err.count("a.avi breaks off")) for status, _, err in runs] == [(130, 0), (0, 1), (0, 1)]


def test_a_damaged_stretch_is_listed(gammoneye, film):
    data = bytearray(film.read_bytes())
    with av.open(str(film)) as container:
        packets = [(packet.pos, packet.size) for packet in container.demux() if packet.size]
    for at, size in packets[10 * FPS : 20 * FPS]:
        data[at : at + size] = bytes(size)
    film.write_bytes(data)
    assert "is damaged, or has no pictures, from 0:09 to 0:20" in gammoneye("transcribe", film, "--length", 3)[2]


def test_a_full_disk_is_a_failure_and_the_match_file_is_still_written(gammoneye, film, stored, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    command = ("transcribe", film, "--length", 3, "-o", "match.mat")
    with monkeypatch.context() as disk:
        disk.setattr(Journal, "_write", full)
        status, _, err = gammoneye(*command)
    assert (status, stored(), read_match(Path("match.mat")).score) == (2, [], (1, 0)) and "not stored" in err
    assert gammoneye(*command)[0] == 0 and len(stored()) == 1


def test_the_seal_outlasts_a_persons_edit_and_covers_what_follows_a_withdrawn_flag():
    begun = [*played(PLAYS[:1]), Flagged(45.0, Breach.PREMATURE_ROLL), FlagWithdrawn(46.0, 0)]
    longer = [*begun, played(PLAYS[:2])[-1]]
    seals = [
        seal([TranscribedMatch(1, tuple(events))])
        for events in (begun, longer, [*longer, Rewritten(60.0, Rewrite.EDIT)])
    ]
    assert seals[0] != seals[1] == seals[2]
