"""Recordings with a stand-in for vision: the films are blank, and what they show is looked up by their time."""

import json
import zipfile
from dataclasses import replace

import pytest

from controller.formats import Situation, read_match, write_xgid
from controller.library.journal import Journal
from controller.library.paths import find_paths
from controller.match.transcript import as_json
from controller.match.turns import Outcome
from controller.rules import Cube, Ending, Match, Side
from controller.simulation.players import play_match, short_game
from controller.simulation.script import Script
from controller.transcribing.folder import jobs_in, numbered
from tests.bug_reports.replay import read_bug_report
from tests.controller.transcribing.stand_ins import TRUTH, blank_film, ctrl_c, observed, plays


def test_time_runs_on_across_files_and_the_record_knows_where_each_begins(gammoneye, vision, tmp_path):
    sizes = (101, 57, len(vision.observations) - 158)
    parts = [blank_film(tmp_path / name, size) for name, size in zip(("z.mov", "y.avi", "x.mkv"), sizes, strict=True)]
    status, out, _ = gammoneye("transcribe", *parts, "--length", 3, "--json")
    assert (status, plays(json.loads(out))) == (0, TRUTH)
    assert vision.looked_at == list(range(len(vision.observations)))
    with Journal(find_paths().journal) as journal:
        sources = journal.match(1).state.sources
    assert [(source.path, source.offset) for source in sources] == list(
        zip(map(str, parts), (0, 20.2, 31.6), strict=True)
    )


def test_from_and_to_keep_the_recordings_clock(gammoneye, vision, tmp_path):
    vision.observations = [vision.observations[0]] * 350 + vision.observations
    parts = [blank_film(tmp_path / f"{index}.mov", 300) for index in range(3)]
    status, out, _ = gammoneye("transcribe", *parts, "--length", 3, "--from", "1:10", "--to", "100", "--json")
    assert (status, vision.looked_at) == (0, list(range(350, 500)))
    assert plays(json.loads(out))[:2] == TRUTH[:2] and 70 < json.loads(out)["games"][0]["turns"][0]["t"] < 100


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_after_ctrl_c_the_same_command_goes_on_to_the_same_match(gammoneye, vision, film, tmp_path, share):
    command = ("transcribe", film, "--length", 3, "--json", "-o", "match.mat")
    whole = gammoneye(*command)[1]
    (tmp_path / "match.mat").unlink()
    gammoneye("matches", "--delete", 1)
    vision.at[cut := round(share * len(vision.observations))] = ctrl_c
    status, out, err = gammoneye(*command)
    assert (status, out, (tmp_path / "match.mat").exists()) == (130, "", False)
    assert "Kept up to" in err and "match 2" in err
    vision.looked_at.clear()
    assert gammoneye(*command)[:2] == (0, whole)
    assert vision.looked_at[0] == cut + 1
    assert [match["id"] for match in json.loads(gammoneye("matches", "--json")[1])] == [2]


def test_without_its_observations_an_interrupted_match_goes_on_from_the_record(gammoneye, vision, film):
    vision.at[len(vision.observations) // 3] = ctrl_c
    gammoneye("transcribe", film, "--length", 3)
    (part,) = find_paths().evidence.glob("*/observations-*")
    part.write_bytes(part.read_bytes()[:300])
    status, out, err = gammoneye("transcribe", film, "--length", 3, "--json")
    assert (status, plays(json.loads(out))) == (0, TRUTH) and "Going on" in err


def test_other_options_or_a_deleted_match_begin_afresh(gammoneye, vision, film):
    vision.at[len(vision.observations) // 2] = ctrl_c
    gammoneye("transcribe", film, "--length", 3)
    assert "Going on" not in gammoneye("transcribe", film, "--length", 5)[2]
    assert gammoneye("matches", "--delete", 1)[0] == 0
    status, out, err = gammoneye("transcribe", film, "--length", 3, "--json")
    assert (status, plays(json.loads(out))) == (0, TRUTH) and "Going on" not in err


def test_split_begins_a_new_match_after_match_point(gammoneye, vision, tmp_path):
    dropped = short_game().games[0]
    resigned = replace(dropped, entries=dropped.entries[:-2], outcome=Outcome(Side.LIGHT, 1, Ending.RESIGNATION))
    vision.observations = observed(Script((dropped, resigned, dropped)))
    film = blank_film(tmp_path / "evening.mov", len(vision.observations))
    command = ("transcribe", film, "--length", 2, "--no-crawford", "--light", "Ann", "--json", "-o", "x.mat")
    status, out, _ = gammoneye(*command, "--split")
    assert (status, [plays(json.loads(line)) for line in out.splitlines()]) == (0, [TRUTH + TRUTH[:-2], TRUTH])
    first, second = (read_match(tmp_path / name) for name in ("x.mat", "x-2.mat"))
    assert (first.score, second.score, second.record.light, second.illegal) == ((2, 0), (1, 0), "Ann", ())
    _, out, err = gammoneye(*command)
    assert len(out.splitlines()) == 1 and "--split" in err


def test_a_start_in_mid_game_is_read_from_the_picture_and_said_to_be(gammoneye, vision, tmp_path):
    late = play_match(24, 1, errors=0.0).joined_at(20)
    script = Script((replace(late.games[0], entries=late.games[0].entries[:8], outcome=None),))
    vision.observations = observed(script)
    film = blank_film(tmp_path / "late.mov", len(vision.observations))
    status, out, err = gammoneye("transcribe", film, "--length", 3, "--score", "0-1", "--json", "-o", "late.mat")
    record = json.loads(out)
    assert (status, plays(record), record["flags"]) == (0, plays(as_json(script.truth)), [])
    assert record["games"][0]["turns"][0]["unsure"] and "already under way" in err
    (game,) = read_match(tmp_path / "late.mat").record.games
    assert (game.start, game.match.score) == (late.games[0].start, (0, 1))


@pytest.mark.parametrize("early_s", [0.4, 1.2])
@pytest.mark.parametrize("turn", Side)
def test_the_id_of_a_picture_keeps_its_cube_and_its_dice_may_have_been_played(
    gammoneye, vision, film, tmp_path, turn, early_s
):
    played = short_game().games[0].entries[1]
    moment = json.loads(gammoneye("transcribe", film, "--length", 7, "--json")[1])["games"][0]["turns"][1]["t"]
    lying = max(each.t for each in vision.observations if each.t < moment and each.dice and each.clear)
    xgid = write_xgid(Situation(played.after, turn, played.roll, Match(cube=Cube(2, Side.LIGHT))))
    command = ("transcribe", film, "--length", 7, "--start", xgid, "--from", lying - early_s, "--to", 31, "--json")
    record = json.loads(gammoneye(*command, "-o", "m.sgf")[1])
    assert (plays(record), record["flags"]) == (TRUTH[2:6], [])
    assert [each["illegal"] for each in record["games"][0]["turns"]] == [None, "corrected", None, None]
    assert read_match(tmp_path / "m.sgf").record.games[0].match.cube == Cube(2, Side.LIGHT)


def test_a_fault_in_vision_costs_only_its_frames(gammoneye, vision, film, caplog):
    vision.at = dict.fromkeys((40, 41, 90), lambda: 1 / 0)
    status, out, err = gammoneye("transcribe", film, "--length", 3, "--json")
    assert (status, plays(json.loads(out))) == (0, TRUTH) and "3 of the frames could not be read" in err
    caplog.clear()


def test_details_score_and_rules_reach_the_files(gammoneye, film, tmp_path):
    details = ("--event", "Open", "--round", "Final", "--site", "Oslo", "--date", "2024.5.1", "--transcriber", "Eve")
    gammoneye("transcribe", film, "--length", 5, "--score", "2-4", "--post-crawford", *details, "-o", "a.mat")
    gammoneye("export", "--last", "-o", "b.mat")
    text = (tmp_path / "a.mat").read_text()
    assert text == (tmp_path / "b.mat").read_text()
    assert text.startswith('; [Site "Oslo"]\n; [Event "Open"]\n; [Round "Final"]\n; [Player 1 "Light"]\n')
    assert '; [EventDate "2024.05.01"]' in text and '; [Transcriber "Eve"]' in text and "EventTime" not in text
    assert (read_match(tmp_path / "a.mat").score, read_match(tmp_path / "a.mat").illegal) == ((3, 4), ())


@pytest.mark.parametrize(("noted", "dates"), [("2023-03-04T10:00:00Z", ["2023.03.04"]), ("1980-01-01T00:00:00Z", [])])
def test_a_recording_is_dated_by_its_camera_or_not_at_all(gammoneye, vision, tmp_path, noted, dates):
    film = blank_film(tmp_path / "film.mov", 100, creation_time=noted)
    gammoneye("transcribe", film, "--length", 3)
    gammoneye("export", 1, "-o", "match.mat")
    assert [value for tag, value in read_match(tmp_path / "match.mat").record.tags if "Date" in tag] == dates


def test_export_gives_the_same_json_and_a_bug_report_that_replays(gammoneye, film, tmp_path):
    out = gammoneye("transcribe", film, "--length", 3, "--json")[1]
    gammoneye("export", 1, "-o", "match.json")
    gammoneye("export", 1, "-o", "bug.zip")
    assert (tmp_path / "match.json").read_text() == out
    assert json.loads(json.dumps(as_json(read_bug_report(tmp_path / "bug.zip").refereed_again()))) == json.loads(out)
    with zipfile.ZipFile(tmp_path / "bug.zip") as report:
        assert any(name.startswith("pictures/") for name in report.namelist())
        assert str(tmp_path).encode() not in report.read("events.jsonl")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--from 1:99", "not a time"),
        ("--from 20 --to 10", "later than"),
        ("--from 9:00:00", "before --from"),
        ("--score 3", "not a score"),
        ("--score 3-0", "already over"),
        ("--score 1-0 --post-crawford", "one point from winning"),
        ("--date 01/02/2024", "year first"),
        ("--date 2024-02-30", "not a day"),
        (f"-o {'n' * 300}.mat", "too long"),
        (f"{'n' * 300}.mp4", "too long"),
        ("absent.mp4", "no such file"),
        (".", "either one folder"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_used_is_refused_before_any_frame(gammoneye, vision, film, words, cause):
    status, _, err = gammoneye("transcribe", film, *words.split(), "--length", 3)
    assert (status, vision.looked_at) == (2, []) and cause in err


def test_no_two_recordings_in_a_folder_share_a_match_file(tmp_path):
    for name in ("a.MP4", "a-2.mp4", "b.mov", "B.mkv", "._a.mp4", "notes.txt"):
        (tmp_path / name).touch()
    files = [numbered(job.output, index, job.separator).name for job in jobs_in(tmp_path) for index in (0, 1)]
    assert len(files) == len({name.lower() for name in files}) == 8 and {"a.mat", "a-2.mat"} < set(files)


def test_a_speeded_up_film_is_named_as_such(gammoneye, vision, tmp_path):
    vision.observations = observed(play_match(0, 1, errors=0.0))[::12]
    err = gammoneye("transcribe", blank_film(tmp_path / "fast.mov", len(vision.observations)), "--length", 1)[2]
    assert "seems to be speeded up" in " ".join(err.split())


def test_a_hidden_edge_is_named_with_its_time(gammoneye, vision, film):
    vision.at = {50: lambda: setattr(vision, "edge_hidden", True)}
    status, _, err = gammoneye("transcribe", film, "--length", 3)
    assert status == 0 and "0:10 the edge of the board is hidden" in " ".join(err.split())
