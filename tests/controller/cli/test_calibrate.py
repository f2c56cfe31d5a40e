"""Real vision on a drawn table, through a stand-in rpicam-vid and gpiozero's mock pins."""

from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from calibration.seating import expected_counts
from calibration.store import load_profile
from controller.cli.main import build_app
from controller.cli.refusal import Refusal
from controller.devices.ledmap import load_map
from controller.devices.settings import LedSettings
from controller.rules import OPENING, Move, Side, moved
from tests.rigs.camera import StandInCamera
from tests.rigs.pins import mock_pi
from vision.profile import Seating
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio

SEATING = Seating(light_on_top=True, home_on_left=False)


@pytest.fixture(scope="module")
def studio():
    return Studio()


@pytest.fixture
def camera(tmp_path, monkeypatch):
    camera = StandInCamera(tmp_path)
    monkeypatch.setenv("PATH", camera.path)
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    return camera


def scene_of(studio, position=OPENING):
    return Scene(studio.dimensions.arrange(expected_counts(position.light, position.dark, SEATING)))


def calibrate(*flags, answers=None):
    return CliRunner().invoke(build_app("calibrate"), ["calibrate", "--camera=pi", *flags], answers, None, False)


def test_it_saves_the_corners_and_seats_and_says_what_is_wrong_with_the_view(studio, camera, tmp_path):
    camera.show(studio.draw(replace(scene_of(studio), brightness=0.15)))
    result = calibrate()
    profile = load_profile(tmp_path / "profile.json")
    assert profile.seating == SEATING
    assert np.array(profile.corners) == pytest.approx(np.array(studio.corners), abs=8)
    assert "top right" in result.stdout and "too dark" in result.stdout
    assert (tmp_path / "calibration.jpg").stat().st_size > 5000


def test_a_misplaced_checker_is_named_and_nothing_is_saved(studio, camera, tmp_path):
    camera.show(studio.draw(scene_of(studio, moved(OPENING, Side.LIGHT, [Move(8, 7)]))))
    with pytest.raises(Refusal, match="Light's 7-point has 1 light and needs none"):
        calibrate("--wait=6")
    assert not (tmp_path / "profile.json").exists()


def test_an_empty_table_is_refused_with_its_picture(camera, tmp_path):
    with pytest.raises(Refusal, match=r"No board is in the picture.*calibration\.jpg"):
        calibrate("--wait=1")


def test_the_strip_is_mapped_by_hand_in_the_players_terms(studio, camera, tmp_path):
    camera.show(studio.draw(scene_of(studio)))
    with mock_pi() as pi:
        result = calibrate("--leds=hand", answers="51\n+\n\n85\n\n39\n--\n\nwhat\n4\n\n")
        assert pi.strip.colours() == {}
    led_map = load_map(LedSettings(), tmp_path / "leds.json")
    assert all(led in led_map[place] for place, led in {0: 52, 11: 85, 12: 37, 23: 4}.items())
    assert "light's 12-point" in result.stderr and "The view is good" in result.stdout


def test_a_strip_that_the_camera_cannot_see_keeps_its_map(studio, camera, tmp_path):
    camera.show(studio.draw(scene_of(studio)))
    with mock_pi():
        result = calibrate()
    assert "--leds hand" in result.stderr and not (tmp_path / "leds.json").exists()
    assert camera.runs()[-1]["shutter"]
