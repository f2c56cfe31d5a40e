import re
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from controller.cli.main import main
from controller.formats import read_match, replay_text
from controller.match import events as ev
from controller.match.details import SourceFile
from controller.match.state import count_unsure, fold
from controller.match.transcript import as_record
from controller.match.turns import CubeCall, Doubt, Illegal
from controller.rules import CubeAction, Roll, Side
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.recorder import FRAMES_PER_S, Recorder
from controller.simulation.script import Script
from tests.controller.match.test_written import WHOLE, with_gap
from tests.controller.record.typed import PLAYS, played, with_turn
from tests.controller.web.editor.films import counting_film
from vision.frame import Frame
from vision.synthetic.studio import Studio

SHORT = [*PLAYS[:4], "double", "drop"]
TRUTH = fold(played([*PLAYS[:8], "double", "drop"], length=3))
BLACK_S, SIZE = 40, (960, 540)

FRAME_NUMBER = """number => {
    const video = document.querySelector("#video");
    if (video.readyState < 2 || video.seeking) return false;
    const canvas = new OffscreenCanvas(8, 1).getContext("2d");
    canvas.imageSmoothingEnabled = false;
    canvas.drawImage(video, 0, 0, 8, 1);
    const stripes = [...canvas.getImageData(0, 0, 8, 1).data].filter((_, index) => index % 4 === 0);
    return stripes.reduce((sum, grey) => 2 * sum + (grey > 128), 0) === number;
}"""


def keys(page, *strokes):
    """Presses named keys and types the rest, without waiting in between. Then waits until the editor is done."""
    for stroke in strokes:
        (page.keyboard.press if re.fullmatch(r"[A-Z][\w+]+", stroke) else page.keyboard.type)(stroke)
    expect(page.locator("#match")).to_have_attribute("aria-busy", "false")


def editor(visit, served, size=(1000, 560), **device):
    page = visit(served.link(), size, **device)
    keys(page)
    return page


def test_a_play_that_a_file_lacks_is_typed_in_and_the_rest_of_the_game_follows(visit, review):
    served = review(with_gap("???"))
    page = editor(visit, served)
    page.get_by_text("play not known").first.click()
    expect(page.locator("#remarks")).to_contain_text("The file gives no play")
    keys(page, "62")
    expect(page.locator("#choices li").first).to_contain_text("fits the later plays")
    keys(page, "Enter")
    expect(page.locator("#unsure")).to_be_hidden()
    assert as_record(served.state()) == replay_text(WHOLE).record


def film_with_a_blackout(path):
    """Black from the fourth throw until the seventh is lifted. The actors never think, so that time is stretched."""
    studio, throws, dice, late, black_since = Studio(size=SIZE), 0, (), 0.0, None
    with closing(Recorder(path, SIZE)) as recorder:
        for t, scene in act(Script(TRUTH.games), studio.dimensions, Manners()):
            throws, dice = throws + bool(scene.dice and not dice), scene.dice
            if 4 <= throws < 7 or (throws == 7 and dice):
                black_since = black_since or t
                late = BLACK_S - (t - black_since) - 1 / FRAMES_PER_S
                recorder.write(Frame(t + late, np.zeros((*SIZE[::-1], 3), np.uint8)))
            else:
                recorder.write(Frame(t + late, studio.draw(scene)))
    return path


def test_a_blackout_and_a_false_double_are_mended_from_the_keyboard(review, visit, program, tmp_path, monkeypatch):
    gnubg, film = program("gnubg"), film_with_a_blackout(tmp_path / "film.mp4")
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "argv", ["gammoneye", "transcribe", str(film), "--length", "3"])
    with pytest.raises(SystemExit, match="0"):
        main()
    served = review()
    t = served.state().games[0].entries[0].t + 1
    false_double = CubeCall(t, Side.DARK, CubeAction.DOUBLE), CubeCall(t, Side.LIGHT, CubeAction.TAKE)
    served.journal.append(1, [ev.Rewritten.revising(t, 0, 1, 1, *false_double)])

    page = editor(visit, served)
    keys(page, "Home", "ArrowDown", "Delete", "Home", "n")
    first_unseen = int(re.search(r"turn (\d+)", page.locator("#place").inner_text())[1]) - 1
    for play in PLAYS[first_unseen:7]:
        keys(page, play, "Enter")
    for _ in range(count_unsure(served.state())):  # The turns just after the gap, which are right.
        keys(page, "Enter")
    expect(page.locator("#unsure")).to_be_hidden()
    keys(page, "h")
    keys(page, "Ann B", "Tab", "Bob C", "Enter")
    expect(page.locator("#title")).to_have_text("Ann B 1 – 0 Bob C")  # noqa: RUF001
    with page.expect_download() as download:
        keys(page, "w")
    download.value.save_as(mat := tmp_path / "match.mat")

    replay = read_match(mat)
    assert replay.record.games == as_record(TRUTH).games and not (replay.illegal or replay.warnings)
    script = "import mat match.mat\nshow score\nexport match mat again.mat\n"
    home = {"HOME": str(tmp_path)}
    said = subprocess.run(
        [gnubg, "-t", "-q", "-r"], input=script, text=True, capture_output=True, cwd=tmp_path, env=home
    )
    assert "Ann B 1, Bob C 0" in said.stdout
    assert read_match(tmp_path / "again.mat").record.games == replay.record.games


def test_every_kind_of_edit_is_made_from_the_keyboard(review, visit):
    served = review([*played(SHORT, SHORT), ev.Flagged(45, ev.Breach.PREMATURE_ROLL)])
    page, whole = editor(visit, served), [turn.play for turn in served.state().games[0].entries[:4]]

    keys(page, "f", "Delete", "PageDown", "m", "ArrowDown", "ArrowDown", "Enter")
    assert (served.state().flags, len(served.state().games)) == ((), 1)

    keys(page, "Home", "ArrowDown", "x", "x")
    expect(page.locator("#turn")).to_contain_text("does not fit")
    keys(page, "g", "Enter", "Control+z")
    expect(page.locator("#unsure")).to_contain_text("1 to check")
    keys(page, "y")
    assert [turn.play for turn in served.state().games[0].entries[:4] if not turn.unsure] == whole

    keys(page, "End", "31 8/5 6/4", "Enter")
    expect(page.locator("#remarks")).to_contain_text("Illegal play. Wrong distance")
    keys(page, "Enter")
    assert not served.state().game.entries
    keys(page, "31 8/5 6/4", "Enter", "ArrowDown", "Enter", "d", "t", "r", *["ArrowDown"] * 3, "Enter")
    assert served.state().games[1].entries[0].illegal is Illegal.STOOD
    expect(page.locator("#title")).to_have_text("Ann 1 – 2 Bob")  # noqa: RUF001


def test_the_video_jumps_to_the_turn_steps_by_frames_and_plays_on_into_the_next_file(review, visit, tmp_path):
    as_it_is = counting_film(tmp_path / "first.mp4", "libx264", range(100))
    in_clips = counting_film(tmp_path / "second.mp4", "mpeg4", range(100, 200))
    events = played(PLAYS[:2], sources=(SourceFile(str(as_it_is), 30.0), SourceFile(str(in_clips), 40.0)))
    page = editor(visit, review(events))
    for strokes, frame in [
        ((), 40),
        (("..",), 42),
        ((",",), 41),
        (("ArrowDown",), 140),
        (("ArrowRight", "ArrowRight", ","), 179),
        (("..",), 181),
    ]:
        keys(page, *strokes)
        page.wait_for_function(FRAME_NUMBER, arg=frame, polling=200)
    keys(page, "ArrowUp")
    keys(page, "ArrowRight", "ArrowRight", "+++", "Space")
    page.wait_for_function(FRAME_NUMBER, arg=199, polling=200)


def test_on_a_phone_board_and_dice_come_first_and_a_turn_is_corrected_by_taps(review, visit, tmp_path):
    film = counting_film(tmp_path / "film.mp4", "libx264", range(10))
    events = played(PLAYS[:3], sources=(SourceFile(str(film)),))
    served = review(with_turn(events, 1, roll=Roll(4, 3), doubts=(Doubt.DICE,)))
    page = editor(visit, served, size=(390, 844), has_touch=True, is_mobile=True)
    expect(page.locator("#video")).to_be_visible()
    tops = [page.locator(part).bounding_box()["y"] for part in ("#board", "#dice", "#video")]
    assert tops == sorted(tops) and tops[1] < 700
    page.get_by_role("group", name="First die").get_by_role("button", name="4").tap()
    page.get_by_role("group", name="Second die").get_by_role("button", name="2").tap()
    page.get_by_role("option", name="8/4 6/4").tap()
    expect(page.locator("#unsure")).to_be_hidden()
    assert served.state().game.entries[1].roll == Roll(4, 2)
