"""Chooses between the machine's hardware decoders and its processor, by trying them on a film's first frames."""

import math
import os
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import islice
from time import perf_counter

import av
from av.codec.hwaccel import HWAccel, hwdevices_available

from controller.devices.film_frames import Converter, FilmFrame
from vision.stillness import look_alike

SOFTWARE_ONLY = "GAMMONEYE_SOFTWARE_DECODING"
"""The variable of the environment that keeps a faulty driver out of it."""
TRIAL_FRAMES = 15

Decoding = Callable[[HWAccel | None], Generator[av.VideoFrame]]


def kinds_for(codec: av.Codec) -> list[str]:
    """The kinds of device on which PyAV could decode such a film. The machine may have none of them."""
    offered = {config.device_type.name for config in codec.hardware_configs if config.is_supported}
    return [] if os.environ.get(SOFTWARE_ONLY) else [kind for kind in hwdevices_available() if kind in offered]


def best_hardware(kinds: list[str], decoding: Decoding) -> HWAccel | None:
    """The first that gives the processor's picture, and sooner. Fetching frames from a device can cost all it saves."""
    for kind in kinds:
        took, picture = _trial(decoding, HWAccel(kind, allow_software_fallback=False))
        if picture:
            usual, expected = _trial(decoding, None)
            if expected and took < usual and look_alike(picture, expected, None):
                return HWAccel(kind)
    return None


def _trial(decoding: Decoding, hardware: HWAccel | None) -> tuple[float, FilmFrame | None]:
    """The seconds from the first frame to the last, and that frame."""
    with suppress(av.FFmpegError, RuntimeError, StopIteration), closing(decoding(hardware)) as frames:
        next(frames)
        began = perf_counter()
        last = next(islice(frames, TRIAL_FRAMES - 2, None))
        return perf_counter() - began, FilmFrame(0.0, last, None, Converter(), Converter())
    return math.inf, None
