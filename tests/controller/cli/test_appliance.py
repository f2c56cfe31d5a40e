"""The set-up page of a running `play`, with mock pins and stand-ins for the camera, nmcli and systemctl."""

import os
import re
import socket
import subprocess
import sys
from contextlib import closing, suppress

import httpx
import numpy as np
import pytest

from controller.cli.commands.link import command as link
from controller.cli.links import running_table
from controller.devices import streams
from controller.devices.ledmap import load_map
from controller.devices.settings import LedSettings
from controller.devices.setup import checks
from controller.library.paths import Paths
from tests.rigs.camera import StandInCamera
from tests.rigs.pins import mock_pi
from tests.rigs.playing import free_port, played_while
from tests.rigs.services import StandInServices
from tests.rigs.waiting import PATIENCE_S, wait_until

CREDENTIAL = "only the director"


class RunningAppliance:
    def __init__(self, home, services):
        self.paths, self.services, self.port = Paths(home), services, free_port()
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=PATIENCE_S, trust_env=False)

    def ask(self, address):
        with suppress(httpx.TransportError):
            return self.client.get(address)

    def enter(self):
        wait_until(lambda: self.ask("/watch"))
        self.client.get("/", params={"token": self.paths.token.read_text()})

    def post(self, address, **form):
        return self.client.post(f"/setup/{address}", json=form).status_code

    def chore(self, address, **form):
        assert self.post(address, **form) == 200
        report = wait_until(lambda: not (report := self.ask("/setup/report").json())["running"] and report)
        return {finding["part"]: (finding["verdict"], finding["text"]) for finding in report["findings"]}

    def restart(self):
        before = self.ask("/setup/run").text
        assert self.post("restart") == 200
        wait_until(lambda: (answer := self.ask("/setup/run")) and answer.text != before)


@pytest.fixture
def pi(tmp_path, monkeypatch, program):
    camera = StandInCamera(tmp_path)
    camera.show(np.full((720, 1280, 3), 128, np.uint8))
    monkeypatch.setenv("PATH", camera.path)
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    monkeypatch.setattr(checks, "SAMPLE_S", 0.3)
    with closing(StandInServices(tmp_path, program("dbus-daemon"))) as services:
        services.set_state("connected")
        for name, value in services.environment().items():
            monkeypatch.setenv(name, value)
        appliance = RunningAppliance(tmp_path, services)
        appliance.paths.settings.write_text(f"[web]\nport = {appliance.port}\n[display]\nenabled = false\n")
        with appliance.client:
            yield appliance


def test_checks_leds_wifi_and_power_need_no_terminal(pi, capsys, monkeypatch):
    def look_after():
        wait_until(lambda: pi.ask("/watch"))
        assert {pi.ask("/setup").status_code, pi.post("restart"), pi.ask("/setup/settings").status_code} == {403}
        pi.enter()
        found = pi.chore("chores/check")
        assert found["Storage"][0] == "ok" and "1280x720" in found["Camera"][1]
        pi.client.cookies["gammoneye-language"] = "da"
        found = pi.chore("chores/check")
        assert " GB fri i " in found["Lager"][1] and found["Kamera"][1].startswith("Pi-kameraet, 1280x720 ved ")
        del pi.client.cookies["gammoneye-language"]
        pi.post("led", led=7)
        wait_until(lambda: list(pins.strip.colours()) == [7])
        assert pi.chore("corner-leds", leds=[1, 2, 3, 3])["LED strip"][0] == "fault"
        assert pi.chore("corner-leds", leds=[52, 85, 37, 4])["LED strip"][0] == "ok"
        assert "No board" in pi.chore("chores/map-leds")["LED strip"][1]
        assert pi.post("wifi", name="Club", password="short") == 422
        assert pi.chore("wifi", name="Club", password="long enough")["Wi-Fi"][0] == "ok"
        assert [pi.post("reboot"), pi.post("shut-down")] == [200, 200]

    with mock_pi() as pins:
        played_while(look_after)
    assert 52 in load_map(LedSettings(), pi.paths.led_map)[0]
    assert {each["psk"] for each in pi.services.connections()} == {"long enough"}
    assert [call[:2] for call in pi.services.calls()] == [
        ["systemctl", "reboot"],
        ["systemctl", "poweroff"],
    ]
    capsys.readouterr()
    monkeypatch.delenv("NOTIFY_SOCKET")
    link()
    assert f":{pi.port}/?token={pi.paths.token.read_text()}" in capsys.readouterr().err


def test_a_restart_applies_the_settings_and_in_a_tournament_the_page_is_the_directors(pi, capsys):
    def change():
        pi.enter()
        good = pi.paths.settings.read_text()
        pi.paths.settings.write_text("[web]\nprot = 1")
        pi.restart()
        pi.paths.settings.write_text(good)
        changes = {"tournament.enabled": True, "tournament.director_credential": CREDENTIAL}
        assert pi.post("settings", changes=changes) == 200
        pi.restart()
        assert {pi.post(address) for address in ("settings", "restart", "reboot", "chores/check", "wifi")} == {403}
        pi.client.post("/director/sign-in", json={"credential": CREDENTIAL})
        page = pi.ask("/setup").text
        assert 'id="pass"' in page and CREDENTIAL not in page + pi.ask("/setup/settings").text

    played_while(change)
    assert "goes on with its earlier settings" in capsys.readouterr().err
    pi.services.manager.setblocking(False)
    told = []
    with suppress(BlockingIOError):
        while True:
            told.append(pi.services.manager.recv(99))
    assert b"STOPPING=1" not in told[:-1] and told.count(b"READY=1") == 3


def test_with_no_camera_a_phone_is_offered_and_not_taken_unasked(pi, monkeypatch, capsys):
    monkeypatch.setattr(streams, "_first_webcam", lambda: str(pi.paths.home / "no-webcam"))
    (pi.paths.home / "camera" / "mood").write_text("unplugged")
    played_while(pi.enter)
    assert "--camera phone" in capsys.readouterr().err and not pi.paths.certificate.exists()


def test_the_log_holds_no_token_and_link_finds_a_phones_page_that_had_to_move(pi, capsys):
    def ask_for_the_links():
        wait_until(lambda: running_table(pi.paths.home).phone)
        wait_until(lambda: log.append(capsys.readouterr().err) or "gammoneye link" in "".join(log))
        asked = [sys.executable, "-c", "from controller.cli.main import main; main()", "link"]
        terminal = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        printed = subprocess.run(asked, env=terminal, capture_output=True, text=True).stderr
        camera = re.search(r"https://\S+", printed)[0]
        assert httpx.get(camera, verify=False, trust_env=False).status_code == 303
        assert f":{pi.port}/?token={pi.paths.token.read_text()}" in printed

    log = []
    with socket.create_server(("127.0.0.1", pi.port + 1)):
        played_while(ask_for_the_links, camera="phone", host="127.0.0.1")
    log = "".join([*log, *capsys.readouterr()])
    assert f"Port {pi.port + 1} is taken" in log and f":{pi.port}/watch" in log
    assert pi.paths.token.read_text() not in log and "▀" not in log and running_table(pi.paths.home).phone is None
