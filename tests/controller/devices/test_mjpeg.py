import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from controller.devices.mjpeg import JpegSplitter

JPEGS = [
    cv2.imencode(".jpg", np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8))[1].tobytes()
    for seed in range(3)
]


def split(stream, size):
    splitter = JpegSplitter()
    return [jpeg for at in range(0, len(stream), size) for jpeg in splitter.feed(stream[at : at + size])]


@given(st.integers(1, 5000), st.binary(max_size=40).filter(lambda garbage: b"\xff\xd8" not in garbage))
def test_pictures_come_out_whole_however_the_stream_is_cut(size, garbage):
    assert split(garbage + garbage.join(JPEGS), size) == JPEGS


@given(st.integers(1, 5000), st.integers(1, 500))
def test_a_picture_that_breaks_off_is_dropped(size, lost):
    assert split(JPEGS[0][: -lost - 1] + JPEGS[1] + JPEGS[2], size) == JPEGS[1:]


def test_a_thumbnail_does_not_end_its_picture():
    header = b"\xff\xe1" + (len(JPEGS[1]) + 2).to_bytes(2) + JPEGS[1]
    picture = JPEGS[0][:2] + header + JPEGS[0][2:]
    assert split(picture * 2, 100) == [picture] * 2
