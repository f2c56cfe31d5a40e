"""A transcription on a laptop: it keeps the laptop awake, and its terminal's Ctrl-C reaches every process."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import short_game
from controller.simulation.recorder import Recorder
from tests.rigs.bus import StandInBusService
from tests.rigs.waiting import PATIENCE_S, wait_until
from vision.frame import Frame
from vision.synthetic.studio import Studio

GAMMONEYE = [sys.executable, "-c", "from controller.cli.main import main; main()"]
GNOME_SUSPEND = 4


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path, studio = tmp_path_factory.mktemp("films") / "game.avi", Studio()
    with closing(Recorder(path)) as recorder:
        for t, scene in act(short_game(), studio.dimensions, Manners()):
            recorder.write(Frame(t, studio.draw(scene)))
    return path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_desktop_is_asked_not_to_sleep_until_the_film_is_done(film, program, monkeypatch):
    answers = {"Inhibit": ("u", (7,)), "Uninhibit": ("", ())}
    with closing(StandInBusService(program("dbus-daemon"), "org.gnome.SessionManager", answers)) as desktop:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.address)
        subprocess.run([*GAMMONEYE, "transcribe", film, "--length", "3", "--to", "3"], check=True, capture_output=True)
    assert [(method, values[-1]) for method, values in desktop.calls] == [("Inhibit", GNOME_SUSPEND), ("Uninhibit", 7)]


def a_worker_is_loading(run, home):
    children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
    return any(
        b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes()
        and "numpy" in Path(f"/proc/{child}/maps").read_text()
        for child in children
    )


def a_worker_has_begun(run, home):
    return list(home.glob("transcribing/*.json"))


@pytest.mark.parametrize("moment", [a_worker_is_loading, a_worker_has_begun])
def test_ctrl_c_in_a_folder_run_is_quiet_and_the_same_command_goes_on(film, home, tmp_path, moment):
    (folder := tmp_path / "films").mkdir()
    (folder / film.name).symlink_to(film)
    command = [*GAMMONEYE, "transcribe", folder, "--length", "3"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        wait_until(lambda: moment(run, home))
        os.killpg(run.pid, signal.SIGINT)
        said = run.communicate(timeout=PATIENCE_S)[1]
    assert (run.returncode, "Traceback" in said, "game.avi: interrupted." in said) == (130, False, True)
    assert "1 transcribed" in subprocess.run(command, capture_output=True, text=True).stderr
    assert subprocess.run([*GAMMONEYE, "matches"], capture_output=True, text=True).stdout.count("game.avi") == 1
