import json
import sys
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from controller.cli.main import main
from controller.formats import read_match, write_xgid
from controller.match.state import fold
from controller.match.transcript import as_json, as_situation
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import short_game
from controller.simulation.recorder import FRAMES_PER_S, Recorder
from vision.frame import Frame
from vision.synthetic.studio import Studio

OPENING_XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:3:10"


def film(script, path):
    studio = Studio()
    with closing(Recorder(path)) as recorder:
        for t, scene in act(script, studio.dimensions, Manners()):
            recorder.write(Frame(t, studio.draw(scene)))
    return path


def turns(record):
    keys = ("player", "cube", "roll", "after", "illegal", "unsure")
    return [[turn.get(key) for key in keys] for game in record["games"] for turn in game["turns"]]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return film(short_game(), tmp_path_factory.mktemp("films") / "whole.avi")


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    return film(short_game().joined_at(4), tmp_path_factory.mktemp("films") / "late.avi")


@pytest.fixture
def gammoneye(monkeypatch, capsys, tmp_path):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["gammoneye", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    return run


def cut(film, paths, frames):
    """The same JPEG frames in several files, which begin at the given frames."""
    with closing(av.open(str(film))) as source:
        packets = [packet for packet in source.demux(video=0) if packet.size]
        for path, first, end in zip(paths, frames, [*frames[1:], None], strict=False):
            with closing(av.open(str(path), "w")) as part:
                stream = part.add_stream_from_template(source.streams.video[0])
                for packet in packets[first:end]:
                    packet.stream, packet.pts, packet.dts = stream, packet.pts - first, packet.dts - first
                    part.mux(packet)
    return paths


def test_a_film_cut_into_three_files_in_mid_turn_gives_the_same_match_as_the_whole(gammoneye, whole, tmp_path):
    uncut = json.loads(gammoneye("transcribe", whole, "--length", 3, "--json")[1])
    ends = [turn["t"] for turn in uncut["games"][0]["turns"]]
    joins = [round((ends[index] + ends[index + 1]) / 2 * FRAMES_PER_S) for index in (1, 3)]
    parts = cut(whole, [tmp_path / f"{name}.avi" for name in "cab"], [0, *joins])
    status, out, _ = gammoneye("transcribe", *parts, "--length", 3, "--json")
    assert (status, json.loads(out)) == (0, uncut)


def test_a_folder_is_transcribed_past_a_bad_file_and_what_is_done_is_skipped(gammoneye, whole, tmp_path):
    (folder := tmp_path / "weekend").mkdir()
    cut(whole, [folder / "final.avi"], [0, 20 * FRAMES_PER_S])
    for name in ("broken.mp4", "done.mp4", "done.mat"):
        (folder / name).write_text("as it was")
    status, out, err = gammoneye("transcribe", folder, "--length", 3, "--json")
    assert (status, json.loads(out)["file"]) == (2, str(folder / "final.mat"))
    assert read_match(folder / "final.mat").record.games[0].actions[0].after == short_game().games[0].entries[0].after
    assert "broken.mp4: this is not a video" in err and "1 transcribed, 1 already done, 1 failed." in err
    assert (folder / "done.mat").read_text() == "as it was"
    (folder / "broken.mp4").unlink()
    assert gammoneye("transcribe", folder, "--length", 3, "--json")[:2] == (0, "")


def test_a_recording_becomes_json_a_match_file_a_report_and_a_stored_match(gammoneye, whole, tmp_path):
    mat, report = tmp_path / "match.MAT", tmp_path / "report.html"
    status, out, _ = gammoneye(
        "transcribe", whole, "--length", 3, "--light", "<Ann>", "--json", "-o", mat, "-o", report
    )
    assert status == 0
    assert turns(json.loads(out)) == turns(as_json(short_game().truth))
    assert read_match(mat).score == (1, 0)
    page = report.read_text(encoding="utf-8")
    assert "data:image/jpeg" in page
    assert "&lt;Ann&gt;" in page
    assert "<Ann>" in gammoneye("matches")[1]


def test_a_recording_that_breaks_off_yields_the_turns_so_far(gammoneye, whole, tmp_path):
    cut = tmp_path / "cut.avi"
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 3])
    status, out, err = gammoneye("transcribe", cut, "--length", 3)
    assert status == 0
    assert "Light 31: 8/5 6/5" in out
    assert "Unfinished" in out
    assert "breaks off" in err


def test_a_recording_that_begins_in_mid_game_may_be_told_its_start(gammoneye, late):
    script = short_game().joined_at(4)
    status, out, _ = gammoneye(
        "transcribe", late, "--start", write_xgid(as_situation(fold([script.started]))), "--json"
    )
    told, true = turns(json.loads(out)), turns(as_json(script.truth))
    assert (status, [turn[:-1] for turn in told]) == (0, [turn[:-1] for turn in true])
    assert not any(unsure for *_, illegal, unsure in told if not illegal)


def test_a_recording_with_no_board_is_refused(gammoneye, tmp_path):
    with closing(Recorder(tmp_path / "dark.avi")) as recorder:
        recorder.write(Frame(0, np.zeros((720, 1280, 3), np.uint8)))
        recorder.write(Frame(1, np.zeros((720, 1280, 3), np.uint8)))
    status, out, err = gammoneye("transcribe", tmp_path / "dark.avi", "--length", 3, "--json")
    assert (status, out) == (2, "")
    assert "no backgammon board" in err


@pytest.mark.parametrize(
    "content, cause",
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"3 point match\n" * 50, "not a video"),
        (cv2.imencode(".png", np.zeros((64, 64), np.uint8))[1].tobytes(), "still picture"),
    ],
    ids=["missing", "empty", "text", "picture"],
)
def test_a_file_that_is_no_video_is_refused_by_name(gammoneye, tmp_path, content, cause):
    path = tmp_path / "match.mp4"
    if content is not None:
        path.write_bytes(content)
    status, _, err = gammoneye("transcribe", path, "--length", 3)
    assert status == 2
    assert str(path) in err
    assert cause in err


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "--length"),
        (["--start", OPENING_XGID.replace("E", "O")], "--start"),
        (["--start", OPENING_XGID.replace(":0:0:0:3:", ":2:0:0:3:"), "--length", 1], "already over"),
        (["--length", 3, "-o", "match.doc"], ".mat"),
        (["--length", 3, "-o", "nowhere/match.mat"], "no folder"),
        (["--length", 3, "--corners", "1,2,3"], "eight numbers"),
        (["--length", 3, "--corners", "0,0,0,9,9,9,9,0"], "clockwise"),
    ],
)
def test_unusable_options_are_refused_before_the_work(gammoneye, late, words, cause):
    status, _, err = gammoneye("transcribe", late, *words)
    assert status == 2
    assert cause in err


def test_a_folder_is_refused_as_output_before_the_work(gammoneye, tmp_path):
    (tmp_path / "match.mat").mkdir()
    status, _, err = gammoneye("transcribe", "absent.mp4", "--length", 3, "-o", tmp_path / "match.mat")
    assert status == 2 and "is a folder" in err
