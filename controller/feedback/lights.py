"""The lamps around the board, and how a lamp's glow changes with time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

Colour = tuple[int, int, int]
"""Red, green and blue, 0 to 255."""
DARK: Colour = (0, 0, 0)

PULSE_S = 1.6
BLINK_S = 0.8
FLASH_S = 1.2
"""Two flashes in this time stay below three a second, the limit for people with photosensitive epilepsy."""
PULSE_STEPS = 8
"""Levels in a pulse. Few enough that the strip is rewritten about ten times a second."""


class Fixture(StrEnum):
    """The lamps that are not points. Top and bottom are as the camera sees the board."""

    BAR = "bar"
    TRAY_TOP = "tray_top"
    TRAY_BOTTOM = "tray_bottom"
    CUBE_TOP = "cube_top"
    CUBE_MIDDLE = "cube_middle"
    CUBE_BOTTOM = "cube_bottom"
    TURN_TOP = "turn_top"
    TURN_BOTTOM = "turn_bottom"
    READY = "ready"
    ATTENTION = "attention"
    FAULT = "fault"


Lamp = int | Fixture
"""A point, by its index in `Observation.places`, or a fixture."""


class Pattern(StrEnum):
    """Every meaning has its own pattern as well as its own colour, for colour-blind players and plain LEDs."""

    STEADY = "steady"
    PULSE = "pulse"
    BLINK = "blink"
    FLASH = "flash"


@dataclass(frozen=True, slots=True)
class Glow:
    colour: Colour
    pattern: Pattern = Pattern.STEADY

    def at(self, t: float) -> Colour:
        """The colour `t` seconds after the glow began. Every pattern starts lit, so that news shows at once."""
        red, green, blue = (round(channel * _level(self.pattern, t)) for channel in self.colour)
        return red, green, blue


Lights = Mapping[Lamp, Glow]
"""The lamps that are not dark."""


def colours_at(lights: Lights, t: float) -> dict[Lamp, Colour]:
    """The lamps that shine `t` seconds after the lights were set."""
    return {lamp: colour for lamp, glow in lights.items() if (colour := glow.at(t)) != DARK}


def _level(pattern: Pattern, t: float) -> float:
    match pattern:
        case Pattern.STEADY:
            return 1.0
        case Pattern.PULSE:
            wave = 0.6 + 0.4 * math.cos(math.tau * t / PULSE_S)
            return round(wave * PULSE_STEPS) / PULSE_STEPS
        case Pattern.BLINK:
            return float(t % BLINK_S < BLINK_S * 0.625)
        case Pattern.FLASH:
            return float(int(t % FLASH_S / FLASH_S * 6) in (0, 2))
