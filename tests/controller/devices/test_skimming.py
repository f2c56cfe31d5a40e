import struct
import threading
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

from controller.devices import film_hardware, skimming, video
from controller.devices.video import Haste, Recording
from vision.profile import Profile

SIZE = 320, 192
BOARD = Profile(SIZE, ((100, 50), (220, 50), (220, 140), (100, 140)))
ON_BOARD, AT_CLOCK, AROUND = np.s_[90:98, 150:158], np.s_[80:110, 240:262], np.s_[0:30, 100:200]
CAMERAS = {
    "phone": ("libx264", 30, {"x264-params": "keyint=30:scenecut=0:bframes=0"}),
    "b-frames": ("libx264", Fraction(30000, 1001), {"x264-params": "keyint=30:scenecut=0:b-adapt=0"}),
    "open": ("libx264", 10, {"x264-params": "keyint=10:scenecut=0:b-adapt=0:open-gop=1"}),
    "hevc": ("libx265", 24, {"x265-params": "keyint=24:scenecut=0:b-adapt=0:bframes=7:log-level=none"}),
    "twice a second": ("libx264", 60, {"x264-params": "keyint=30:scenecut=0"}),
    "every two seconds": ("libx264", 30, {"x264-params": "keyint=60:scenecut=0:bframes=0"}),
    "key frames only": ("libx264", 25, {"x264-params": "keyint=1"}),
}


def filmed(path, seconds, spells=(), spot=ON_BOARD, camera=CAMERAS["phone"]):
    """A grey table. Something white lies at the spot during each spell, which is a pair of times."""
    codec, fps, options = camera
    with av.open(str(path), "w", container_options={"movflags": "faststart"}) as container:
        stream = container.add_stream(codec, fps, options={"preset": "veryfast", **options})
        stream.width, stream.height = SIZE
        for number in range(round(seconds * fps)):
            picture = np.full((*SIZE[::-1], 3), 90, np.uint8)
            picture[spot] = 230 if any(since <= number / fps < until for since, until in spells) else 90
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def skim(path, spot=ON_BOARD, *, cores=2, board=BOARD, **part):
    """For each frame's time, whether the white thing is there."""
    with Recording(path, 6, haste=Haste(cores, lambda: board), **part) as recording:
        return {frame.t: frame.picture[spot].mean() > 160 for frame in recording}, recording


@pytest.fixture
def decoded(monkeypatch):
    """Grows with each frame that skimming decodes."""
    stamps, decode = [], skimming._decoded
    monkeypatch.setattr(skimming, "_decoded", lambda *both: (stamps.append(f.pts) or f for f in decode(*both)))
    return stamps


@pytest.mark.parametrize("camera", CAMERAS)
def test_what_lies_for_a_second_is_seen_wherever_the_key_frames_fall(tmp_path, decoded, camera):
    spells = [(since, since + 1.02) for since in np.arange(2.03, 20, 4.2)]
    seen, recording = skim(filmed(tmp_path / "a.mp4", 22, spells, camera=CAMERAS[camera]))
    assert seen == {t: any(since <= t < until for since, until in spells) for t in seen}
    assert all(sum(since <= t < until for t in seen) >= 4 for since, until in spells)
    assert np.diff(list(seen)).min() > 0 and np.diff(list(seen)).max() < 0.35
    assert 0 < len(decoded) < 0.8 * 22 * CAMERAS[camera][1]
    assert (recording.length, recording.broke_off) == (pytest.approx(22, abs=0.05), False)


def test_a_still_second_costs_one_frame_and_gives_six(tmp_path, decoded):
    seen, _ = skim(filmed(tmp_path / "a.mp4", 10))
    assert list(seen) == pytest.approx([number / 6 for number in range(60)])
    assert len(decoded) == 9 + 26  # No key frame vouches for the last second.


@pytest.mark.parametrize(
    ("spot", "board", "matters"), [(AROUND, BOARD, False), (AROUND, None, True), (AT_CLOCK, BOARD, True)]
)
def test_only_what_moves_on_the_board_and_at_its_ends_is_followed(tmp_path, decoded, spot, board, matters):
    seen, _ = skim(filmed(tmp_path / "a.mp4", 6, [(1.5, 3.5)], spot), spot, board=board)
    assert min(t for t, there in seen.items() if there) == pytest.approx(1.5 if matters else 2)


def test_the_frames_depend_neither_on_the_cores_nor_on_where_the_reading_began(tmp_path):
    path = filmed(tmp_path / "a.mov", 20, [(3.2, 4.5), (13.4, 15.1)])
    whole = skim(path)[0]
    assert skim(path, cores=1)[0] == whole == skim(path, cores=8)[0]
    for start in (round(t, 3) + 1 / 6 for t in list(whole)[78:96:5]):
        assert skim(path, start=start, stop=18)[0] == {t: each for t, each in whole.items() if start - 0.1 < t < 18}


def test_key_frames_that_are_far_apart_vouch_for_nothing(tmp_path, decoded):
    camera = ("libx264", 30, {"x264-params": "keyint=150:scenecut=0:bframes=0"})
    seen, _ = skim(filmed(tmp_path / "a.mp4", 16, [(9.2, 9.7)], camera=camera))
    assert (decoded, sum(seen.values())) == ([], 3)


def test_a_film_that_breaks_off_gives_what_it_has_and_says_so(tmp_path, capfd):
    path = filmed(tmp_path / "a.mp4", 20)
    with av.open(str(path)) as container:
        end = container.streams.video[0].index_entries[315].pos
    path.write_bytes(path.read_bytes()[: end + 3])
    seen, recording = skim(path)
    assert (recording.broke_off, recording.reached) == (True, pytest.approx(10.5, abs=0.05))
    assert max(seen) > 10 and capfd.readouterr() == ("", "")


def test_damage_is_stepped_over_and_leaves_a_gap(tmp_path):
    path = filmed(tmp_path / "a.mp4", 20, [(15, 17)])
    with av.open(str(path)) as container:
        since, until = (container.streams.video[0].index_entries[number].pos for number in (120, 360))
    data = path.read_bytes()
    path.write_bytes(data[:since] + b"\xff" * (until - since) + data[until:])
    seen, recording = skim(path)
    assert [t for t in seen if 4 <= t < 12] == []
    assert (sum(seen.values()), len(seen), recording.broke_off) == (12, 72, False)


@pytest.mark.parametrize("ample_px", [800, 40])
def test_a_phone_held_upright_is_turned_as_its_file_says(tmp_path, decoded, monkeypatch, ample_px):
    monkeypatch.setattr(skimming, "AMPLE_PX", ample_px)
    data = (path := filmed(tmp_path / "a.mp4", 5, [(0, 5)])).read_bytes()
    matrix = data.index(b"tkhd") + 44
    quarter_turn = struct.pack(">9i", 0, 0x10000, 0, -0x10000, 0, 0, 0, 0, 0x40000000)
    path.write_bytes(data[:matrix] + quarter_turn + data[matrix + 36 :])
    with Recording(path, haste=Haste(2, lambda: replace(BOARD, picture_size=SIZE[::-1]))) as recording:
        assert {(frame.picture.shape, frame.picture[154, 98, 0] > 160) for frame in recording} == {((*SIZE, 3), True)}
    assert decoded


def test_leaving_early_stops_the_decoders(tmp_path):
    path = filmed(tmp_path / "a.mp4", 20, [(t + 0.5, t + 1.5) for t in range(0, 20, 2)])
    with Recording(path, haste=Haste(4, lambda: None)) as recording:
        next(frame for frame in recording if frame.t > 10)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("recording")]


def test_a_fault_on_a_decoders_thread_reaches_the_reader(tmp_path, monkeypatch):
    monkeypatch.setattr(skimming, "look_alike", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        skim(filmed(tmp_path / "a.mp4", 5))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize(("device", "used"), [("fast", True), ("slow", False), ("wrong", False), ("absent", False)])
def test_a_hardware_decoder_is_used_if_it_is_right_and_faster(tmp_path, monkeypatch, name, device, used):
    """The stand-in for a device is the processor, with a clock that says how long it took."""
    path, other = filmed(tmp_path / name, 5, [(2, 4)]), filmed(tmp_path / "other.mp4", 1, [(0, 1)])
    opened, usual = [], video._container

    def container(path, hardware=None):
        if hardware and device == "absent":
            raise av.PermissionError(1, "Operation not permitted")
        opened.append(bool(hardware))
        return usual(other if hardware and device == "wrong" else path)

    monkeypatch.setattr(video, "_container", container)
    monkeypatch.setattr(video, "kinds_for", lambda _: ["cuda"])
    monkeypatch.setattr(film_hardware, "perf_counter", iter([0, 3 if device == "slow" else 1, 0, 2]).__next__)
    assert (sum(skim(path)[0].values()), opened[-1]) == (12, used)


def test_hardware_can_be_kept_out_of_it(monkeypatch):
    monkeypatch.setattr(
        film_hardware, "hwdevices_available", lambda: [c.device_type.name for c in h264.hardware_configs]
    )
    h264 = av.Codec("h264")
    assert len(film_hardware.kinds_for(h264)) == sum(config.is_supported for config in h264.hardware_configs)
    monkeypatch.setenv("GAMMONEYE_SOFTWARE_DECODING", "1")
    assert film_hardware.kinds_for(h264) == []
