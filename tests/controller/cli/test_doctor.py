import os
import subprocess
import tty
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

import firmware
from controller.cli import bringup
from controller.cli.main import build_app
from controller.cli.refusal import Refusal
from controller.devices.holding import hold_devices
from controller.devices.settings import DisplaySettings
from controller.devices.setup import checks, flashing
from controller.devices.setup.testcard import draw_test_card
from tests.rigs.camera import StandInCamera
from tests.rigs.pico import Pico
from tests.rigs.pins import mock_pi
from tests.rigs.waiting import wait_until

NO_BUTTONS = "[buttons]\ntop = 0\nbottom = 0\nundo = 0\nmenu = 0\n"


@pytest.fixture(autouse=True)
def camera(tmp_path, monkeypatch):
    camera = StandInCamera(tmp_path)
    camera.show(np.full((720, 1280, 3), 128, np.uint8))
    monkeypatch.setenv("PATH", camera.path)
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    monkeypatch.setattr(checks, "SAMPLE_S", 0.3)
    monkeypatch.setattr(bringup, "GLANCE_S", 0)
    return camera


@pytest.fixture
def doctor(tmp_path):
    def run(*flags, settings="", answers=None, port=None):
        display = f'port = "{port}"' if port else "enabled = false"
        (tmp_path / "settings.toml").write_text(f"{settings}\n[display]\n{display}\n")
        result = CliRunner().invoke(build_app("doctor"), ["doctor", "--camera=pi", *flags], answers, None, False)
        return result.exit_code, [" ".join(line.split()) for line in result.stdout.splitlines()]

    return run


def line_with(lines, start):
    (line,) = [line for line in lines if line.startswith(start)]
    return line


def test_a_camera_alone_is_a_healthy_table(doctor):
    status, lines = doctor()
    assert (status, lines[-1]) == (0, "No faults found.")
    assert "1280x720" in line_with(lines, ("ok Camera", "warning Camera"))
    assert line_with(lines, "absent GPIO") and line_with(lines, "absent Display")


@pytest.mark.parametrize(
    ("spoil", "remedy"),
    [
        (lambda camera: camera.behave("unplugged"), "cable"),
        (lambda camera: camera.behave("frozen"), "same picture"),
        (lambda camera: camera.show(np.zeros((720, 1280, 3), np.uint8)), "Uncover the lens"),
    ],
)
def test_a_faulty_camera_fails_the_check_with_a_remedy(doctor, camera, spoil, remedy):
    spoil(camera)
    status, lines = doctor(settings="[camera]\nfrozen_after_s = 0.5")
    assert status == 1 and remedy in line_with(lines, "fault Camera")


def test_it_walks_every_led_shows_the_test_card_and_claims_nothing_unseen(doctor, program, tmp_path, monkeypatch):
    lit = []
    with mock_pi(count=6) as pi, Pico(program("micropython"), tmp_path) as pico:
        wait_until(lambda: pico.picture().any())
        monkeypatch.setattr(bringup, "time", SimpleNamespace(sleep=lambda _: lit.append(list(pi.strip.colours()))))
        status, lines = doctor(settings="[leds]\ncount = 6", port=pico.port)
        assert pico.shows(draw_test_card())
        assert pi.strip.colours() == {}
    assert status == 0 and [leds for leds in lit if len(leds) == 1] == [[index] for index in range(6)]
    assert "not checked" in line_with(lines, "ok LED strip")


def test_the_colours_that_the_user_sees_give_the_strips_order(doctor):
    # The strip takes green, red, blue. Sent as blue, green, red, our red is its blue and our green its red.
    with mock_pi(count=2):
        settings = f"[leds]\ncount = 2\npins = {{}}\n{NO_BUTTONS}"
        status, lines = doctor("--ask", settings=settings, answers="y\n\ny\nBlue\n?\nr\ng\ny\nn\n")
    assert status == 1 and 'order = "grb"' in line_with(lines, "fault LED strip")
    assert "passive piezo" in line_with(lines, "fault Buzzer")


def test_parts_that_were_left_out_are_no_faults(doctor):
    with mock_pi(count=2):
        status, lines = doctor("--ask", settings="[leds]\ncount = 2", answers="n\n" * 4)
    assert status == 0 and sum(line.endswith("not wired") for line in lines) == 4


def test_a_button_on_the_wrong_pin_is_named(doctor, monkeypatch):
    settings = "[leds]\ncount = 0\npins = {}\n[buzzer]\npin = 0\n[buttons]\nbottom = 0\n"
    wired = {"top": 5, "undo": 26}
    monkeypatch.setattr(bringup, "PRESS_S", 0.1)
    with mock_pi() as pi:
        monkeypatch.setattr(
            bringup.Dialogue, "say", lambda _, text: (pin := wired.get(text.split()[2])) and pi.press(pin)
        )
        _, lines = doctor("--ask", settings=settings, answers="y\n")
    assert line_with(lines, "ok Button top")
    assert "wired as menu" in line_with(lines, "fault Button undo")
    assert "no press came" in line_with(lines, "fault Button menu")


def test_it_says_how_to_stop_the_service(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    with hold_devices(tmp_path), pytest.raises(Refusal, match="systemctl stop gammoneye"):
        doctor()


def test_flashing_copies_the_firmware_through_micropythons_prompt(program, tmp_path):
    (flash := tmp_path / "flash").mkdir()
    device_end, host_end = os.openpty()
    tty.setraw(host_end)
    with subprocess.Popen([program("micropython")], stdin=device_end, stdout=device_end, cwd=flash) as pico:
        try:
            flashing.flash(DisplaySettings(port=os.ttyname(host_end)))
        finally:
            pico.kill()
            os.close(device_end)
            os.close(host_end)
    assert (flash / "main.py").read_bytes() == Path(firmware.__file__).with_name("main.py").read_bytes()


def test_flashing_with_no_pico_is_a_fault(doctor, tmp_path):
    status, lines = doctor("--flash", port=tmp_path / "ttyNone")
    assert status == 1 and line_with(lines, "fault Firmware")
