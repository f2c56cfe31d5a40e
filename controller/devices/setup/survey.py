"""Finds where each LED lies, by lighting one at a time under the camera."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from math import dist
from statistics import median

import cv2
import numpy as np

from controller.devices.strip import Strip
from vision.frame import Frame, Picture
from vision.profile import Spot

SURVEY_WIDTH_PX = 960
"""Neighbouring LEDs of a 60 a metre strip are then about 18 pixels apart."""
LEAST_GLOW = 24
"""The grey levels by which a lit LED must show. That is well above a sensor's noise once it is blurred."""
LARGEST_GLOW = 0.01
"""The most of the picture that a glow covers. More than this changed for another reason, such as a hand."""
SLOWEST_S = 3.0
"""The longest time from lighting the strip to seeing it. A phone's stream can lag by a second or two."""
LONGEST_GAP = 3
"""Hidden LEDs in a row that are put between their neighbours."""
SPILL_DEPTH = 0.085
"""A checker's width in field coordinates: the strip of the field beside each rail that the LEDs would tint."""
MOST_SPILL = 14
"""The most grey levels that the strip may add to the field's edge. That is less than a passing shadow does."""
WHITE = (255, 255, 255)


class Survey:
    def __init__(self, strip: Strip, next_frame: Callable[[], Frame], field_to_picture: np.ndarray) -> None:
        self._strip = strip
        self._next_frame = next_frame
        strip.show_leds({})
        first = next_frame()
        scale = min(1.0, SURVEY_WIDTH_PX / first.picture.shape[1])
        self._size = (round(first.picture.shape[1] * scale), round(first.picture.shape[0] * scale))
        self._to_field = np.linalg.inv(np.diag([scale, scale, 1.0]) @ field_to_picture)
        self._dark = self._small(first)
        self._lag = 0.0
        self.spills = False
        """True if the strip lights the checkers enough to change their colour."""

    def sees_strip(self) -> bool:
        """Lights every LED, to learn whether and how late the camera shows it. To be called first."""
        self._strip.show_leds(dict.fromkeys(range(self._strip.settings.count), WHITE))
        lit_at = self._next_frame().t
        while (frame := self._next_frame()).t - lit_at < SLOWEST_S:
            if self._glow(frame).max() >= LEAST_GLOW:
                self._lag = frame.t - lit_at
                self.spills = self._spill(self._glow(self._next_frame())) > MOST_SPILL
                return True
        return False

    def spots(self) -> Iterator[tuple[int, Spot | None]]:
        """Each LED and its field coordinates, or None if it did not show."""
        for index in range(self._strip.settings.count):
            self._strip.show_leds({index: WHITE})
            # The first frame may have waited since before the LED was lit, so only the next tells the time.
            self._next_frame()
            lit_at = self._next_frame().t
            while (frame := self._next_frame()).t - lit_at < self._lag * 0.9:
                pass
            yield index, self._locate(self._glow(frame))
        self._strip.show_leds({})

    def _small(self, frame: Frame) -> Picture:
        return np.asarray(cv2.resize(frame.picture, self._size, interpolation=cv2.INTER_AREA), np.uint8)

    def _glow(self, frame: Frame) -> Picture:
        brighter = cv2.blur(cv2.subtract(self._small(frame), self._dark), (3, 3))
        return np.asarray(np.maximum.reduce(cv2.split(brighter)), np.uint8)

    def _locate(self, glow: Picture) -> Spot | None:
        peak = int(glow.max())
        core = (glow >= 0.6 * peak).astype(np.uint8)
        if peak < LEAST_GLOW or core.mean() > LARGEST_GLOW:
            return None
        # A reflection in a checker can be as bright as the LED, but is smaller.
        _, _, stats, centres = cv2.connectedComponentsWithStats(core)
        centre = centres[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]
        x, y = cv2.perspectiveTransform(centre.reshape(1, 1, 2), self._to_field).ravel()
        return float(x), float(y)

    def _spill(self, glow: Picture) -> float:
        field = cv2.warpPerspective(glow, np.diag([200.0, 200.0, 1.0]) @ self._to_field, (200, 200))
        rows = round(200 * SPILL_DEPTH)
        return max(float(np.mean(field[:rows])), float(np.mean(field[-rows:])))


def tidied(spots: Mapping[int, Spot]) -> dict[int, Spot]:
    """Drops LEDs that were seen far from their neighbours in the chain, and fills short gaps in a straight run."""
    steps = [dist(spots[index], spots[index + 1]) for index in spots if index + 1 in spots]
    if not steps:
        return dict(spots)
    step = median(steps)

    def in_line(one: int, other: int, slack: float) -> bool:
        return other in spots and dist(spots[one], spots[other]) <= slack * step * abs(other - one)

    kept = {
        index: spot
        for index, spot in sorted(spots.items())
        if any(in_line(index, index + offset, 6 / abs(offset)) for offset in (-2, -1, 1, 2))
    }
    for before, after in pairwise(list(kept)):
        if after - before - 1 <= LONGEST_GAP and in_line(before, after, 1.3):
            line = np.linspace(kept[before], kept[after], after - before + 1)
            kept |= {before + offset: (float(x), float(y)) for offset, (x, y) in enumerate(line)}
    return kept
