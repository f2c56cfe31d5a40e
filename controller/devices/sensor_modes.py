"""The ways in which a Pi camera's sensor can be read out, and the choice of one that shows the whole sensor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

WHOLE_SENSOR = 0.99
"""A mode with this share of the widest mode's area spans the sensor. Some lose a few rows at the edge."""
TALL_ENOUGH = 0.9
"""The share of the wanted height that will do.

Module 2's 1232 rows do for 1296, and its next mode has four times the pixels.
"""
LEAST_BITS = 10
"""The fewest bits a pixel. With fewer, dark checkers on dark points lose their edges."""

_CAMERA = re.compile(r"(?m)^\d+ : .*")
_MODE = re.compile(
    r"(?:'[A-Z]+(?P<bits>\d+)(?P<packed>_CSI2P)?' *: *)?(?P<width>\d+)x(?P<height>\d+) +"
    r"\[(?P<fps>[\d.]+) fps - \(\d+, \d+\)/(?P<across>\d+)x(?P<down>\d+) crop\]"
)


@dataclass(frozen=True, slots=True)
class SensorMode:
    width: int
    height: int
    bits: int
    packed: bool
    fps: float
    area: int
    """How many of the sensor's pixels it spans."""

    def __str__(self) -> str:
        """As `--mode` takes it."""
        return f"{self.width}:{self.height}:{self.bits}:{'P' if self.packed else 'U'}"


def listed_cameras(listing: str) -> list[list[SensorMode]]:
    """The modes of each Pi camera in the output of `rpicam-vid --list-cameras`."""
    cameras = zip(_CAMERA.findall(listing), _CAMERA.split(listing)[1:], strict=True)
    # Webcams are listed too, with no I2C bus in their address, and rpicam-vid cannot film with them.
    return [_modes(text) for title, text in cameras if "i2c" in title]


def _modes(text: str) -> list[SensorMode]:
    modes, bits, packed = [], LEAST_BITS, True
    for found in _MODE.finditer(text):
        if found["bits"]:  # A format is named once, before the first of its sizes.
            bits, packed = int(found["bits"]), bool(found["packed"])
        area = int(found["across"]) * int(found["down"])
        modes.append(SensorMode(int(found["width"]), int(found["height"]), bits, packed, float(found["fps"]), area))
    return modes


def uncropped_mode(modes: Sequence[SensorMode], height: int, fps: float) -> SensorMode | None:
    """The smallest mode that spans the whole sensor and gives about this height. Left to itself, rpicam-vid takes the
    nearest in size and shape, which on most sensors is a cropped one.
    """
    widest = max((mode.area for mode in modes), default=0)

    def shortcomings(mode: SensorMode) -> tuple[float, ...]:
        lacking_rows = max(0.0, TALL_ENOUGH * height - mode.height)
        return mode.fps < fps, lacking_rows, mode.height, mode.bits < LEAST_BITS, mode.bits

    return min((mode for mode in modes if mode.area >= WHOLE_SENSOR * widest), key=shortcomings, default=None)
