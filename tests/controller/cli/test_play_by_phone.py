"""From an empty folder to a recorded match, with Chromium's fake camera as the phone's, over HTTPS."""

from dataclasses import replace
from itertools import groupby

import cv2
from playwright.sync_api import expect

from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.turns import Turn
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import short_game
from controller.simulation.script import Script
from tests.rigs.phone import as_video_frame, phone_over
from tests.rigs.playing import free_port, playing
from tests.rigs.waiting import PATIENCE_S, wait_until
from vision.synthetic.studio import Studio

FPS = 5
"""Of the drawn film and of the fake camera, so that each of the film's frames is delivered once."""
RESTING_FPS = 2
CONTROLS = """
window.applied = [];
MediaStreamTrack.prototype.applyConstraints = async (constraints) => applied.push(constraints);
MediaStreamTrack.prototype.getCapabilities = () => ({
  focusMode: ["manual", "single-shot", "continuous"],
  whiteBalanceMode: ["manual", "continuous"],
});
"""
"""The fake camera has none of its own to lock."""
LOCKED = [{"whiteBalanceMode": "manual"}, {"focusMode": "manual"}]


def shorter_game():
    """Four turns, the last with a miscount that is put right, then a double and a drop."""
    (game,) = short_game().games
    return Script((replace(game, entries=game.entries[:4] + game.entries[-2:]),))


def summary(game):
    """A miscount that was soon put right may have been a misreading, so it need not be sure."""
    return [
        (entry.side, entry.roll, entry.after, entry.illegal or entry.unsure)
        if isinstance(entry, Turn)
        else (entry.side, entry.action, entry.unsure)
        for entry in game.entries
    ]


def test_a_match_is_recorded_across_a_reload_of_the_page_and_a_restart_of_the_table(tmp_path, program):
    script, studio, home = shorter_game(), Studio(), tmp_path / "table"
    scenes = (scene for _, scene in act(script, studio.dimensions, Manners()))
    shots = [(scene, len(list(run))) for scene, run in groupby(scenes)]
    flags = ("--camera=phone", f"--port={free_port()}", "--length=3")
    expect.set_options(timeout=PATIENCE_S * 1000)

    def film(turns, upside_down=False):
        """Until the dice have been lifted that many times."""
        had_dice = False
        while shots and turns:
            scene, frames = shots.pop(0)
            phone.show(as_video_frame(cv2.flip(studio.draw(scene), -1) if upside_down else studio.draw(scene)))
            phone.deliver(frames)
            if not scene.hands:
                turns, had_dice = turns - (had_dice and not scene.dice), bool(scene.dice)

    with phone_over(studio.draw(shots[0][0]), program("chromium"), tmp_path, FPS) as phone:
        page = phone.page
        page.add_init_script(CONTROLS)
        with playing(home, *flags) as terminal:
            phone.open(link := terminal.says(r"https://\S+/phone-camera\?token=\S+"))
            expect(page.locator("#advice")).to_contain_text("The view is good")
            expect(page.locator("#guide")).to_contain_text("throws one die")
            assert len(page.locator("#outline polygon").get_attribute("points").split()) == 4
            assert "▀" in terminal.text and "token" not in page.url
            film(turns=1)
            wait_until(lambda: page.evaluate("applied.at(-1)?.advanced") == LOCKED)
            page.reload()
            # As when a knock turns the screen of a phone that lies flat. The table waits to see whether it turns back.
            phone.show(as_video_frame(cv2.flip(studio.draw(shots[0][0]), -1)))
            phone.deliver(2 * FPS + 5 * RESTING_FPS)
            film(turns=1, upside_down=True)
            terminal.says("62: 24/18 13/11")
            certificate = Paths(home).certificate.read_bytes()
        expect(page.locator("#trouble")).to_contain_text("cannot be reached")
        with playing(home, *flags) as terminal:
            terminal.says("Light to roll")
            assert link in terminal.text and Paths(home).certificate.read_bytes() == certificate
            expect(page.locator("#trouble")).to_be_hidden()
            film(turns=99)
            terminal.says("Light wins 1 point")
            page.close()
            terminal.says("The phone is gone")
        assert not phone.faults

    with Journal(Paths(home).journal) as journal:
        (match,) = journal.matches()
    assert summary(match.state.past[0]) == summary(script.games[0])
    assert match.state.past[0].outcome == script.games[0].outcome
