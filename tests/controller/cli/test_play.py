"""`play` as it runs on a Pi: a stand-in rpicam-vid in, mock SPI pins and the real firmware out."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from calibration.tracker import BoardTracker
from controller.cli.commands.play import command as play
from controller.cli.refusal import Refusal
from controller.devices.holding import hold_devices
from controller.devices.settings import ButtonSettings
from controller.feedback import lighting
from controller.feedback.layout import draw_screen
from controller.feedback.lights import Fixture
from controller.feedback.palette import Ink
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.turns import Illegal
from controller.rules import Cube
from controller.simulation.hands import FRAME_S
from tests.controller.table.players import DARK, LIGHT, SEATING, Players
from tests.rigs.camera import StandInCamera
from tests.rigs.pico import Pico
from tests.rigs.pins import mock_pi
from tests.rigs.playing import played_while
from tests.rigs.waiting import wait_until
from vision.synthetic.studio import Studio


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    return Paths(tmp_path)


class FilmedPlayers(Players):
    """They play in real time under the camera. Their own table, which is told the scenes, says what should show.

    `looks` grows with each frame that the real table reads. They wait for it, so a busy machine only slows them down.
    """

    def __init__(self, camera, settings):
        self.camera, self.drawn, self.shown, self.looks = camera, Studio(), None, None
        super().__init__(settings)

    def film(self, scenes):
        for scene in scenes:
            super().film([scene])
            if scene is not self.shown:
                self.shown = scene
                self.camera.show(self.drawn.draw(scene))
            if self.looks is not None:
                before = self.looks
                time.sleep(FRAME_S)
                wait_until(lambda before=before: self.looks > before)

    def keep_pace(self, monkeypatch):
        look, self.looks = BoardTracker.look, 0

        def counted(tracker, frame):
            self.looks += 1
            return look(tracker, frame)

        monkeypatch.setattr(BoardTracker, "look", counted)


def test_a_drawn_match_reaches_the_leds_and_the_panel(home, monkeypatch, program, capsys):
    camera = StandInCamera(home.home)
    monkeypatch.setenv("PATH", camera.path)
    players = FilmedPlayers(camera, {"match": {"length": 5}})
    players.keep_pace(monkeypatch)

    def points(colour):
        lamps = pi.strip.lamps()
        return {point for point in range(1, 25) if lamps.get(SEATING.place(point, light=True)) == colour}

    def panel_agrees(headline):
        assert players.says.startswith(headline)
        pico.wait_for(draw_screen(players.view()))

    def match():
        panel_agrees("Opening roll")
        players.throw(LIGHT, 3, 1, opening=True)
        wait_until(lambda: (pico.screen()[60:100, 10:120] == Ink.WHITE).mean() > 0.5)
        players.move(LIGHT, (8, 5), (6, 5))
        players.lift(LIGHT)
        panel_agrees("Dark to roll Light 31: 8/5 6/5")
        players.throw(DARK, 4, 2)
        panel_agrees("Dark to play")
        players.move(DARK, (8, 4), (6, 4))
        players.lift(DARK)
        panel_agrees("Light to roll")

        players.throw(LIGHT, 6, 3)
        wait_until(lambda: points(lighting.WHITE) == {24, 13, 8, 6, 5})
        players.move(LIGHT, (13, 9), (13, 7))
        players.lift(LIGHT)
        panel_agrees("Illegal play Wrong distance")
        wait_until(lambda: pico.screen()[1, 1] == Ink.RED)
        wait_until(lambda: points(lighting.RED) == {9, 7} and points(lighting.GREEN) == {13})
        players.move(LIGHT, (9, 13), (8, 5))
        players.wait(3)
        panel_agrees("Dark to roll Light 63: 13/7 8/5")
        wait_until(lambda: not points(lighting.RED) and Fixture.TURN_TOP in pi.strip.lamps())

        players.offer_cube(DARK)
        panel_agrees("Dark doubles to 2")
        wait_until(lambda: pi.strip.lamps().get(Fixture.CUBE_BOTTOM) == lighting.AMBER)
        players.place_cube(LIGHT, LIGHT, 2)
        panel_agrees("Dark to roll Light takes.")
        wait_until(lambda: pi.strip.lamps().get(Fixture.CUBE_BOTTOM) == lighting.VIOLET)

        pi.press(ButtonSettings().menu)
        wait_until(lambda: pico.screen()[1, 1] == Ink.SLATE)
        pi.press(ButtonSettings().undo)
        camera.behave("unplugged")
        wait_until(lambda: pi.pin(22).state and not pi.strip.colours())
        camera.behave("well")
        panel_agrees("Dark to roll")

    with mock_pi() as pi, Pico(program("micropython"), home.home) as pico:
        home.settings.write_text(f"[display]\nport = '{pico.port}'\n[camera]\nfps = 5\n[web]\nport = 0")
        played_while(match, length=5, camera="pi")
        assert not pi.strip.colours()

    with Journal(home.journal) as journal:
        state = journal.last_played().state
    assert (state.game.entries[2].illegal, state.match.cube) == (Illegal.CORRECTED, Cube(2, LIGHT))
    assert "Illegal play: Wrong distance" in capsys.readouterr().out
    assert home.profile.exists() and any(run["shutter"] for run in camera.runs())


@contextmanager
def play_until_killed(log):
    """Gives a function that waits until the terminal has said the words."""
    command = [Path(sys.executable).with_name("gammoneye"), "play", "--camera=pi"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield lambda words: wait_until(lambda: words in log.read_text(), instead=log.read_text)
        finally:
            process.kill()


def test_play_that_is_killed_in_the_middle_of_a_turn_resumes_with_the_roll(home, monkeypatch):
    camera = StandInCamera(home.home)
    monkeypatch.setenv("PATH", camera.path)
    home.settings.write_text("[web]\nport = 0\n[display]\nenabled = false")
    players = FilmedPlayers(camera, {})
    with play_until_killed(home.home / "first.log") as says:
        says("Opening roll")
        players.throw(LIGHT, 3, 1, opening=True)
        says("(31)")
    with play_until_killed(home.home / "second.log") as says:
        says("Resuming match 1")
        says("(31)")
        players.move(LIGHT, (8, 5), (6, 5))
        players.lift(LIGHT)
        # These players wait for no frame. If the new process never saw the dice lie, only the next throw ends the turn.
        players.throw(DARK, 4, 2)
        says("31: 8/5 6/5")


@pytest.fixture
def blank_camera(home, monkeypatch):
    monkeypatch.setenv("PATH", StandInCamera(home.home).path)


def test_a_tournament_table_tells_systemd_it_lives_and_never_shows_the_credential(
    home, blank_camera, monkeypatch, capsys
):
    home.settings.write_text("[web]\nport = 0\n[display]\nenabled = false")
    heard = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home.home / "notify"))
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", systemd.getsockname())
        played_while(lambda: heard.extend([systemd.recv(99), systemd.recv(99)]), tournament=True, camera="pi")
    assert heard == [b"READY=1", b"WATCHDOG=1"]
    printed = "".join(capsys.readouterr())
    assert home.token.read_text().strip() not in printed and "Match to 7" in printed
    assert home.director_credential.read_text().strip() not in printed


def test_what_cannot_be_used_is_refused_with_its_cause(home, blank_camera):
    with pytest.raises(Refusal, match=r"nowhere\.mp4"):
        play(camera="nowhere.mp4")
    with hold_devices(home.home), pytest.raises(Refusal, match="using the table's devices"):
        play(camera="pi")
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(Refusal, match="port"):
        home.settings.write_text(f"[web]\nport = {busy.getsockname()[1]}\n[display]\nenabled = false")
        play(camera="pi")
    home.journal.write_text("not a journal" * 99)
    with pytest.raises(Refusal, match="Move it aside"):
        play(camera="pi")
    home.settings.write_text("[web]\nprot = 1")
    with pytest.raises(Refusal, match=r"web\.prot"):
        play()


def test_at_a_laptop_plain_play_takes_no_camera_until_one_is_chosen(home, monkeypatch):
    home.settings.write_text("[web]\nport = 0")
    links = []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", links.append)
    monkeypatch.setattr("controller.devices.streams.open_capture", lambda *_: pytest.fail("a camera was opened"))

    def choose():
        with httpx.Client(follow_redirects=True) as browser:
            assert "Show the QR code" in browser.get(wait_until(lambda: links)[0]).text

    played_while(choose)
