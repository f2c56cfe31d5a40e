import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from controller.devices import camera as camera_module
from controller.devices import exposure, streams
from controller.devices.camera import CameraError, CameraState, open_camera
from controller.devices.rpicam import command_line
from controller.devices.settings import CameraSettings
from tests.rigs.camera import StandInCamera
from tests.rigs.waiting import wait_until

LIVE, FROZEN, DEAD, ENDED = CameraState.LIVE, CameraState.FROZEN, CameraState.DEAD, CameraState.ENDED


class Watcher:
    def __init__(self, source, **settings):
        self.frames, self.statuses = [], []
        self.camera = open_camera(CameraSettings(fps=20, **settings), source)
        self.camera.start(self.frames.append, self.statuses.append)
        self.close = self.camera.close

    def reaches(self, state):
        return wait_until(lambda: self.camera.status.state is state and self.camera.status)

    def sees(self, level):
        wait_until(lambda: self.frames and abs(self.frames[-1].picture.mean() - level) < 6)


def grey(level):
    return np.full((480, 640, 3), level, np.uint8)


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(camera_module, "RETRY_S", 0.1)
    for name, seconds in {"SETTLE_S": 0.2, "CHECK_S": 0.1, "DRIFT_S": 0.4}.items():
        monkeypatch.setattr(exposure, name, seconds)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    stand_in = StandInCamera(tmp_path)
    monkeypatch.setenv("PATH", stand_in.path)
    return stand_in


def test_the_pi_camera_is_found_and_its_jpegs_stay_undecoded(pi):
    with closing(Watcher("auto", distance_cm=50, mains_hz=60)) as watcher:
        watcher.sees(128)
        pi.show(grey(200))
        watcher.sees(200)
    assert isinstance(watcher.frames[0].source, bytes)
    assert [status.state for status in watcher.statuses] == [LIVE]
    (run,) = pi.runs()
    assert (run["lens_position"], run["flicker_period"], run["shutter"]) == ("2.00", "8333us", None)


def test_exposure_is_locked_as_metered_and_metered_again_when_the_light_changes(pi):
    with closing(Watcher("pi")) as watcher:
        watcher.camera.lock()
        wait_until(lambda: len(pi.runs()) == 2)
        pi.show(grey(30))
        wait_until(lambda: len(pi.runs()) == 4)
    locked = ("19994", "2.100", "1.812,2.250")
    assert [(run["shutter"], run["gain"], run["awbgains"]) for run in pi.runs()] == [(None,) * 3, locked] * 2
    focus = [(run["autofocus_mode"], run["lens_position"]) for run in pi.runs()]
    assert focus == [("continuous", None), *[("manual", "1.73")] * 3]
    assert {run["mode"] for run in pi.runs()} == {"2304:1296:10:P"}


@pytest.mark.parametrize(
    ("mood", "state", "words"),
    [("unplugged", DEAD, "no cameras available"), ("silent", DEAD, "stopped sending"), ("frozen", FROZEN, "same")],
)
def test_a_failed_camera_is_announced_sends_nothing_and_comes_back(pi, mood, state, words):
    with closing(Watcher("pi", frozen_after_s=0.5)) as watcher:
        watcher.reaches(LIVE)
        pi.behave(mood)
        assert words in watcher.reaches(state).detail
        frames, runs = len(watcher.frames), len(pi.runs())
        wait_until(lambda: len(pi.runs()) > runs + (mood != "silent"))
        assert len(watcher.frames) == frames
        pi.behave("well")
        watcher.reaches(LIVE)
    assert [status.state for status in watcher.statuses] == [LIVE, state, LIVE]


def test_the_users_options_replace_ours():
    words = command_line(CameraSettings(rpicam_options=("--quality", "70", "--rotation=180")))
    assert words.count("--quality") == 1 and words[-3:] == ["--quality", "70", "--rotation=180"]


def test_what_can_never_work_is_refused_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CameraError, match="apt install"):
        open_camera(CameraSettings(source="Pi"))
    with pytest.raises(CameraError, match=r"no such file.*A camera is"):
        open_camera(CameraSettings(), "wbecam")


def test_a_file_plays_at_its_own_pace_and_ends(film):
    with closing(Watcher(str(film("a.avi", 11, fps=10)))) as watcher:
        started = time.monotonic()
        watcher.reaches(ENDED)
    assert len(watcher.frames) == 11
    assert watcher.frames[-1].t - watcher.frames[0].t > 0.5 and abs(watcher.frames[0].t - started) < 60


class StreamingApp(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while self.server.level is not None:
                jpeg = cv2.imencode(".jpg", grey(self.server.level or 0)[:96, :160])[1].tobytes()
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
                self.wfile.write(jpeg + b"\r\n")
                time.sleep(0.02)

    def log_message(self, *_):
        pass


def test_a_network_stream_reconnects_and_its_password_is_never_shown(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), StreamingApp) as server:
        server.level = 60
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        with closing(Watcher(f"HTTP://me:secret@127.0.0.1:{server.server_port}/video?key=secret")) as watcher:
            watcher.sees(60)
            server.level = None
            detail = watcher.reaches(DEAD).detail
            server.level = 180
            watcher.sees(180)
        server.shutdown()
    assert f"127.0.0.1:{server.server_port}/video" in detail and "secret" not in detail


V4L2_MANUAL, V4L2_AUTOMATIC = 1, 3


class FakeWebcam:
    """Behaves as OpenCV's Video4Linux capture is documented to."""

    def __init__(self):
        self.plugged, self.controls, self.locks = True, {}, 0
        self.when_manual = lambda picture: picture

    def isOpened(self):
        return self.plugged

    def grab(self):
        time.sleep(0.01)
        return self.plugged

    def retrieve(self):
        picture = grey(90)
        picture[:, ::16] = 130
        picture[0, 0] = np.random.default_rng().integers(0, 256, 3)
        if self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == V4L2_MANUAL:
            picture = self.when_manual(picture)
        raw = self.controls.get(cv2.CAP_PROP_CONVERT_RGB) == 0
        return True, cv2.imencode(".jpg", picture)[1].reshape(1, -1) if raw else picture

    def set(self, control, value):
        self.controls[control] = value
        self.locks += (control, value) == (cv2.CAP_PROP_AUTO_EXPOSURE, V4L2_MANUAL)
        return True

    def get(self, control):
        return self.controls.get(control, 0)

    def release(self):
        pass


def test_a_webcam_is_locked_again_after_replugging_and_left_automatic(monkeypatch):
    webcam = FakeWebcam()
    monkeypatch.setattr(streams, "open_capture", lambda *_: webcam)

    def automatic():
        return [webcam.get(key) for key in (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)]

    with closing(Watcher("1")) as watcher:
        watcher.camera.lock()
        watcher.sees(90)
        wait_until(lambda: automatic() == [1, 0, 0])
        webcam.plugged = False
        assert "webcam 1" in watcher.reaches(DEAD).detail
        webcam.plugged = True
        wait_until(lambda: automatic() == [1, 0, 0])
    assert automatic() == [3, 1, 1]


@pytest.mark.parametrize("spoilt", [lambda picture: picture // 3, lambda picture: cv2.blur(picture, (7, 7))])
def test_a_webcam_that_jumps_when_it_is_locked_stays_automatic(monkeypatch, spoilt):
    webcam = FakeWebcam()
    webcam.when_manual = spoilt
    monkeypatch.setattr(streams, "open_capture", lambda *_: webcam)
    with closing(Watcher("1")) as watcher:
        watcher.camera.lock()
        wait_until(lambda: webcam.locks and webcam.get(cv2.CAP_PROP_AUTO_EXPOSURE) == V4L2_AUTOMATIC)
        seen = len(watcher.frames)
        wait_until(lambda: len(watcher.frames) > seen + 20)
        assert (webcam.locks, watcher.camera.locked) == (1, False)


def test_auto_finds_a_camera_of_the_other_kind_that_is_plugged_in_later(pi, monkeypatch):
    webcam = FakeWebcam()
    monkeypatch.setattr(streams, "open_capture", lambda *_: webcam)
    pi.behave("unplugged")
    with closing(Watcher("auto")) as watcher:
        watcher.sees(90)
        assert watcher.camera.name == "the webcam"
        pi.behave("well")
        webcam.plugged = False
        watcher.sees(128)
        assert watcher.camera.name == "the Pi camera"


def test_a_webcam_on_windows_is_locked_with_directshows_numbers(monkeypatch):
    webcam, opened = FakeWebcam(), []
    monkeypatch.setattr(streams, "DRIVER", streams.DRIVERS["win32"])
    monkeypatch.setattr(streams, "open_capture", lambda *how: opened.append(how) or webcam)
    automatic = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB)
    with closing(Watcher("1")) as watcher:
        watcher.camera.lock()
        wait_until(lambda: watcher.camera.locked)
        assert [webcam.controls.get(key) for key in automatic] == [0, 0, None]
    assert ([webcam.controls.get(key) for key in automatic], opened) == ([1, 1, None], [(1, cv2.CAP_DSHOW)])
