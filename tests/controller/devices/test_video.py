import random
import struct
import threading
import time
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorTrc

from controller.devices.video import Recording, VideoError


def read(path, rate=5):
    with Recording(path, rate) as video:
        return video, list(video)


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("Zápas 100%d.MP4", "mp4v"), ("a.mkv", "mp4v")])
def test_frames_are_sampled_with_their_own_times(film, name, codec):
    video, frames = read(film(name, 100, codec=codec))
    assert [frame.t for frame in frames] == pytest.approx([n / 5 for n in range(20)])
    assert [frame.picture.mean() for frame in frames] == pytest.approx([10 * n for n in range(20)], abs=5)
    assert (video.duration, video.broke_off) == (pytest.approx(4), False)


@pytest.mark.parametrize(("fps", "expected"), [(29.97, 50), (24, 50), (5, 50), (2, 20)])
def test_the_rate_holds_whatever_the_file_has(film, fps, expected):
    assert len(read(film("a.avi", round(10 * fps), fps))[1]) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("name", ["a.avi", "a.mkv"])
def test_a_file_that_breaks_off_gives_what_it_has_and_says_so(film, capfd, name):
    path = film(name, 250)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video, frames = read(path)
    assert video.broke_off
    assert 2 < frames[-1].t <= video.reached < 6
    assert capfd.readouterr() == ("", "")


def test_damage_in_the_middle_is_stepped_over(film):
    path = film("a.avi", 250)
    data = path.read_bytes()
    middle = len(data) // 2
    path.write_bytes(data[:middle] + data[middle : middle + 5000].replace(b"\xff", b"\0") + data[middle + 5000 :])
    video, frames = read(path)
    assert frames[-1].t > 9.5 and not video.broke_off


def test_a_bare_stream_of_jpegs_is_a_video(tmp_path):
    jpeg = cv2.imencode(".jpg", np.zeros((96, 160, 3), np.uint8))[1].tobytes()
    (tmp_path / "a.mjpeg").write_bytes(jpeg * 50)
    video, frames = read(tmp_path / "a.mjpeg")
    assert len(frames) >= 10 and not video.broke_off


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", None, "no such file"),
        ("a.mp4", b"", "empty"),
        ("a.mp4", random.Random(0).randbytes(9000), "not a video"),
        ("a.txt", b"1) 31: 8/5 6/5\n" * 900, "not a video"),
        ("a.png", cv2.imencode(".png", np.zeros((96, 160, 3), np.uint8))[1].tobytes(), "still picture"),
        ("a.mp4", cv2.imencode(".jpg", np.zeros((96, 160, 3), np.uint8))[1].tobytes(), "still picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_video_gets_one_message(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(VideoError, match=f"{name}: .*{cause}"):
        Recording(tmp_path / name)
    assert capfd.readouterr() == ("", "")


def test_an_mp4_without_its_index_is_explained(film):
    path = film("a.mp4", 100, codec="mp4v")
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(VideoError, match="cut short"):
        Recording(path)


def test_a_phone_held_upright_is_turned_as_its_file_says(film):
    path = film("a.mp4", 10, codec="mp4v")
    data = path.read_bytes()
    matrix = data.index(b"tkhd") + 44
    quarter_turn = struct.pack(">9i", 0, 0x10000, 0, -0x10000, 0, 0, 0, 0, 0x40000000)
    path.write_bytes(data[:matrix] + quarter_turn + data[matrix + 36 :])
    assert read(path)[1][0].picture.shape == (160, 96, 3)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(VideoError, match="directory"):
        Recording(tmp_path)


def test_leaving_early_stops_the_decoder(film):
    with Recording(film("a.avi", 250)) as video:
        next(iter(video))
    assert not video.broke_off
    assert "recording" not in [thread.name for thread in threading.enumerate()]


def encode(path, pictures, fps=30, *, pixels="yuv420p", metadata=(), **tags):
    """H.264 as a camera writes it, with frames that no other depends on."""
    with av.open(str(path), "w", container_options={"movflags": "use_metadata_tags"} if metadata else {}) as container:
        container.metadata.update(metadata)
        stream = container.add_stream("libx264", fps, options={"preset": "veryfast", "g": "60"})
        stream.height, stream.width, stream.pix_fmt = *pictures[0].shape[:2], pixels
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def greys(count):
    return [np.full((48, 64, 3), number // 4, np.uint8) for number in range(count)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_stretch_from_the_middle_keeps_the_times_of_the_file(tmp_path, name):
    with Recording(encode(tmp_path / name, greys(780)), 5, start=21, stop=25) as video:
        frames = list(video)
    assert [frame.t for frame in frames] == pytest.approx([21 + n / 5 for n in range(20)], abs=0.11)
    assert [frame.picture.mean() for frame in frames] == pytest.approx([7.5 * frame.t for frame in frames], abs=5)
    assert not video.broke_off


def test_the_true_length_is_known_after_reading(film):
    path = film("a.avi", 250)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video, frames = read(path, 25)
    assert (video.duration, video.length) == pytest.approx((10, frames[-1].t + 0.04))


def test_frames_after_a_long_damaged_stretch_keep_their_times(tmp_path, monkeypatch):
    def with_a_straggler(container, stream):
        """As H.264 comes out: one frame from before the damage follows the first one after it."""
        frames = list(container.decode(stream))
        return [*frames[:30], frames[210], frames[30], *frames[211:]]

    encode(path := tmp_path / "a.mp4", [np.zeros((32, 32, 3), np.uint8)] * 300)
    monkeypatch.setattr("controller.devices.video._decoded", with_a_straggler)
    monkeypatch.setattr("controller.devices.video.SPARE_FRAMES", 100)
    assert read(path)[0].length == pytest.approx(10)


def test_time_runs_on_where_two_files_were_joined(tmp_path):
    path = encode(tmp_path / "a.ts", greys(150))
    path.write_bytes(path.read_bytes() * 2)
    assert read(path)[1][-1].t == pytest.approx(9.8, abs=0.25)


@pytest.mark.parametrize(("pixel_shape", "shape"), [(Fraction(3, 2), (48, 96, 3)), (Fraction(3, 4), (64, 64, 3))])
def test_anamorphic_video_is_stretched(tmp_path, pixel_shape, shape):
    frame = read(encode(tmp_path / "a.mp4", greys(9), sample_aspect_ratio=pixel_shape))[1][0]
    assert frame.picture.shape == shape
    assert frame.glance.shape[1] / frame.glance.shape[0] == pytest.approx(shape[1] / shape[0])


@pytest.mark.parametrize(("transfer", "white_paper"), [(ColorTrc.ARIB_STD_B67, 191), (ColorTrc.SMPTE2084, 148)])
def test_white_paper_in_hdr_video_is_as_bright_as_in_any_other(tmp_path, transfer, white_paper):
    pictures = [np.full((48, 64, 3), white_paper, np.uint8)] * 9
    path = encode(tmp_path / "a.mp4", pictures, pixels="yuv420p10le", color_trc=transfer, color_primaries=9)
    assert read(path)[1][0].picture.mean() == pytest.approx(190, abs=8)


def test_a_title_in_an_old_encoding_does_not_keep_a_film_from_being_read(tmp_path):
    path = encode(tmp_path / "a.mp4", greys(30), metadata={"title": "Z?pas"})
    path.write_bytes(path.read_bytes().replace(b"Z?pas", "Zápas".encode("cp1250")))
    assert len(read(path)[1]) == 5


@pytest.mark.parametrize(
    ("zone", "tags", "local_time"),
    [
        ("EST5", {"creation_time": "2025-03-05T01:30:00Z"}, "2025-03-04 20:30"),
        ("JST-9", {"creation_time": "2025-03-04T23:30:00Z"}, "2025-03-05 08:30"),
        ("JST-9", {"com.apple.quicktime.creationdate": "2025-03-04T20:30:00-0500"}, "2025-03-04 20:30"),
    ],
)
def test_a_film_is_dated_in_local_time(tmp_path, monkeypatch, zone, tags, local_time):
    path = encode(tmp_path / "a.mov", greys(9), metadata=tags)
    try:
        monkeypatch.setenv("TZ", zone)
        time.tzset()
        filmed = read(path)[0].filmed
    finally:
        monkeypatch.undo()
        time.tzset()
    assert f"{filmed:%Y-%m-%d %H:%M}" == local_time
