from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from controller.devices import film_frames
from controller.devices.film_frames import Converter, FilmFrame
from vision.geometry import resample, scaling, turning

PICTURE = cv2.resize(np.random.default_rng(1).integers(20, 235, (6, 8, 3), np.uint8), (320, 240))
PARTLY_OUTSIDE = scaling(2.5, 2.5, 30, -20) @ turning(0.2)


def film_frame(pixels="yuv420p", pixel_shape=None, **tags):
    decoded = av.VideoFrame.from_ndarray(PICTURE, "bgr24").reformat(format=pixels)
    for name, value in tags.items():
        setattr(decoded, name, value)
    return FilmFrame(0.0, decoded, pixel_shape, Converter(), Converter())


def difference(frame):
    """Between a view of the frame and the same view of its whole picture."""
    view = frame.view(PARTLY_OUTSIDE, (96, 80))
    return cv2.absdiff(view, resample(frame.picture, PARTLY_OUTSIDE, (96, 80))).mean()


@pytest.mark.parametrize(
    "pixels", ["yuv420p", "yuvj422p", "yuv444p", "yuv420p10le", "nv12", "p010le", "nv21", "rgb24", "gray"]
)
def test_a_view_is_the_same_in_every_layout(pixels):
    assert difference(film_frame(pixels)) < 2


@pytest.mark.parametrize(
    "tags", [{"colorspace": 1}, {"colorspace": 9, "color_trc": 16}, {"color_range": 2}, {"pixel_shape": Fraction(3, 2)}]
)
def test_a_view_follows_what_the_file_says_of_its_colours_and_pixels(tags):
    frame = film_frame(**tags)
    inside = scaling(2, 2, 20, 20)
    assert cv2.absdiff(frame.view(inside, (96, 80)), resample(frame.picture, inside, (96, 80))).mean() < 3


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_view_of_a_turned_frame_is_upright(monkeypatch, turns):
    monkeypatch.setattr(film_frames, "_quarter_turns", lambda _: turns)
    assert difference(film_frame()) < 2


@pytest.mark.parametrize("shrink", [1, 2])
@pytest.mark.parametrize(
    ("pixels", "tags"),
    [
        ("yuv420p", {"colorspace": 1}),
        ("yuvj420p", {"color_range": 2}),
        ("yuv420p10le", {"color_range": 2}),
        ("yuv420p10le", {"colorspace": 9, "color_trc": 16}),
        ("p010le", {"colorspace": 9, "color_trc": 18}),
    ],
)
def test_a_smaller_copy_of_a_frame_shows_the_same(pixels, tags, shrink):
    whole, held = (film_frame(pixels, **tags) for _ in range(2))
    held.hold(copy := Converter().copy(held._decoded_frame, shrink))
    assert (copy.width, copy.format.components[0].bits, held.picture.shape) == (320 // shrink, 8, PICTURE.shape)
    assert cv2.absdiff(held.picture, whole.picture).mean() < 3
    assert cv2.absdiff(*(frame.view(PARTLY_OUTSIDE, (96, 80)) for frame in (held, whole))).mean() < 2


def test_a_narrower_picture_is_made_directly_and_never_a_wider_one():
    frame = film_frame()
    assert cv2.absdiff(frame.at_least(160), cv2.resize(frame.picture, (160, 120))).mean() < 2
    assert frame.at_least(1280).shape == PICTURE.shape
