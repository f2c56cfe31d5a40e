"""Which LEDs of the strip stand for which lamp, worked out from where they lie around the board."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt, ValidationError

from calibration.whole_file import write_whole
from controller.devices.lampnames import LAMPS, NAMES, LampName
from controller.devices.settings import LedSettings
from controller.feedback.lights import Fixture, Lamp
from controller.formats.errors import phrase
from vision.profile import Spot

LedMap = Mapping[Lamp, tuple[int, ...]]

BAR_WIDTH = 0.068
"""The bar's share of a usual field's width.

Boards range from 0.04 to 0.10, which moves no point by a quarter of its width.
"""
POINT_WIDTH = (1 - BAR_WIDTH) / 12
POINT_AXES = tuple((column + 0.5) * POINT_WIDTH + (BAR_WIDTH if column > 5 else 0) for column in range(12))
POINT_REACH = 0.38 * POINT_WIDTH
"""LEDs this close to a point's axis are its own. Those further out stay dark and part it from its neighbours."""
RAIL_DEPTH = 0.08
"""LEDs nearer than this to the field's top or bottom edge, or beyond it, lie on a long rail."""
END_FIXTURES = (Fixture.TURN_TOP, Fixture.CUBE_TOP, Fixture.CUBE_MIDDLE, Fixture.CUBE_BOTTOM, Fixture.TURN_BOTTOM)
"""The short piece of strip along one end of the board, from the top down."""
USUAL_END_LEDS = 6
TRAY_REACH = 0.09
"""How far a rail's LEDs run on past the field, beside the tray."""
TOP_RAIL_Y, BOTTOM_RAIL_Y, END_X = -0.02, 1.02, 1.14


class LedMapError(Exception):
    """The saved map cannot be used. The message names the file and what to do."""


class _SavedMap(BaseModel):
    version: Literal[1]
    lamps: dict[LampName, tuple[NonNegativeInt, ...]]


def standard_spots(count: int = 90) -> tuple[Spot, ...]:
    """The route in hardware.md: along the top rail, down the right end and back along the bottom rail."""
    rail = max(count - USUAL_END_LEDS, 0) // 2
    along = [float(x) for x in np.linspace(-0.077, 1.077, rail)]
    end = [(END_X, float(y)) for y in np.linspace(0.1, 0.9, count - 2 * rail)]
    return (*((x, TOP_RAIL_Y) for x in along), *end, *((x, BOTTOM_RAIL_Y) for x in reversed(along)))


STANDARD_SPOTS = standard_spots()


def standard_map(count: int = 90) -> LedMap:
    return map_from_spots(dict(enumerate(standard_spots(count))))


def map_from_spots(spots: Mapping[int, Spot]) -> LedMap:
    """The map for LEDs at these field coordinates. A lamp with no LED near it is left out."""
    top = {index: x for index, (x, y) in spots.items() if y < RAIL_DEPTH}
    bottom = {index: x for index, (x, y) in spots.items() if y > 1 - RAIL_DEPTH}
    between = sorted(spots.keys() - top.keys() - bottom.keys(), key=lambda index: spots[index][1])
    lamps: dict[Lamp, tuple[int, ...]] = {}
    for first, rail in ((0, top), (12, bottom)):
        lamps |= {first + column: _at_point(rail, axis) for column, axis in enumerate(POINT_AXES)}
    taken = {index for indices in lamps.values() for index in indices}
    free = {index: spots[index] for index in sorted(spots.keys() - taken)}
    lamps[Fixture.BAR] = tuple(index for index, (x, _) in free.items() if abs(x - 0.5) < BAR_WIDTH / 2)
    for tray, rail in ((Fixture.TRAY_TOP, top), (Fixture.TRAY_BOTTOM, bottom)):
        lamps[tray] = tuple(index for index in free if index in rail and not 0 <= rail[index] <= 1)
    lamps |= _along_end([index for index in between if not 0 <= spots[index][0] <= 1])
    return {lamp: indices for lamp, indices in lamps.items() if indices}


def _at_point(rail: Mapping[int, float], axis: float) -> tuple[int, ...]:
    distances = {index: abs(x - axis) for index, x in rail.items()}
    nearest = min(distances.values(), default=1.0)
    reach = max(POINT_REACH, nearest) if nearest < POINT_WIDTH / 2 else 0.0
    return tuple(sorted(index for index, distance in distances.items() if distance <= reach))


def _along_end(leds: Sequence[int]) -> dict[Lamp, tuple[int, ...]]:
    """Shares the LEDs out evenly. The cube comes first when they are few, and its middle gets the spare ones."""
    fixtures = END_FIXTURES if len(leds) >= len(END_FIXTURES) else END_FIXTURES[1:-1]
    each, spare = divmod(len(leds), len(fixtures))
    waiting = iter(leds)
    return {
        fixture: tuple(sorted(next(waiting) for _ in range(each + (spare if fixture is Fixture.CUBE_MIDDLE else 0))))
        for fixture in fixtures
    }


def spots_from_ends(top: tuple[int, int], bottom: tuple[int, int], count: int) -> dict[int, Spot]:
    """Where the LEDs lie, given for each row the LED at its leftmost point and the LED at its rightmost."""
    spots: dict[int, Spot] = {}
    for index in range(count):
        places = [(_across(index, *ends), y) for ends, y in ((top, TOP_RAIL_Y), (bottom, BOTTOM_RAIL_Y))]
        x, y = min(places, key=lambda spot: abs(spot[0] - 0.5))
        if abs(x - 0.5) <= 0.5 + TRAY_REACH:
            spots[index] = (x, y)
    # What is left between the two rails runs along an end.
    first, last = sorted((sum(top) / 2, sum(bottom) / 2))
    end = [index for index in range(count) if index not in spots and first < index < last]
    downwards = end if sum(top) < sum(bottom) else end[::-1]
    return spots | {
        index: (END_X, float(y)) for index, y in zip(downwards, np.linspace(0.1, 0.9, len(end)), strict=True)
    }


def _across(index: int, left: int, right: int) -> float:
    return POINT_AXES[0] + (index - left) / (right - left) * (POINT_AXES[-1] - POINT_AXES[0])


def save_map(led_map: LedMap, path: Path) -> None:
    saved = _SavedMap(version=1, lamps={NAMES[lamp]: indices for lamp, indices in led_map.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, saved.model_dump_json() + "\n")


def load_map(settings: LedSettings, path: Path) -> LedMap:
    """The saved map, or else the standard one, with the lamps that the settings name laid over it."""
    try:
        lamps = {LAMPS[name]: leds for name, leds in _SavedMap.model_validate_json(path.read_bytes()).lamps.items()}
    except FileNotFoundError:
        lamps = dict(standard_map(settings.count))
    except (OSError, ValidationError):
        raise LedMapError(
            phrase("{path} is not an LED map that this version reads. Run `gammoneye calibrate`.", path=path)
        ) from None
    return lamps | {LAMPS[name]: leds for name, leds in settings.map.items()}
