"""Dims the strip when its light on the field changes what the camera reads."""

import time
from collections.abc import Callable, Mapping

from controller.devices.lamps import Lamps
from controller.feedback.lights import Colour, Fixture, Lamp
from vision.observation import BAR_PLACE, POINTS, Observation

ANSWER_S = 1.0
"""A reading that changes this soon after its LEDs did, with no hand about, was changed by them."""
REPEAT_S = 60.0
"""The strip is dimmed when it misleads vision twice at one point in this time. Once could be a very quick hand."""
DIMMEST = 1 / 8
"""The least share of the set brightness to which the strip is dimmed. Below that the lights could not be seen."""


def _lit_by(lamp: Lamp) -> set[int]:
    """The places on which a lamp's light may fall."""
    if not isinstance(lamp, int):
        return {BAR_PLACE} if lamp is Fixture.BAR else set()
    row = POINTS // 2
    return {place for place in (lamp - 1, lamp, lamp + 1) if place // row == lamp // row}


class Dimmer:
    """Stands between the table and its lamps. A play changes the reading first and the lights after it; only glare
    works the other way round. Each time that is seen, the strip's brightness is halved until the table restarts.
    """

    def __init__(
        self,
        lamps: Lamps,
        observation: Callable[[], Observation | None],
        say: Callable[[str], object],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._lamps = lamps
        self._observation = observation
        self._say = say
        self._now = now
        self._lit: set[Lamp] = set()
        self._before: Observation | None = None
        """The last clear reading, unless a hand has been seen since."""
        self._clear_at = 0.0
        self._watched: dict[int, float] = {}
        """Places whose light has just come or gone, and until when."""
        self._blamed: dict[int, float] = {}

    def show(self, colours: Mapping[Lamp, Colour]) -> None:
        self.check()
        switched, self._lit = self._lit ^ colours.keys(), set(colours)
        if self._before:
            self._watched |= {place: self._now() + ANSWER_S for lamp in switched for place in _lit_by(lamp)}
        self._lamps.show(colours)

    def check(self) -> bool:
        """Compares the newest reading with the last, and says whether to do so again soon."""
        now, seen = self._now(), self._observation()
        self._watched = {place: until for place, until in self._watched.items() if now < until}
        # Changing light can pass for movement at its own points. Anything more is a hand.
        if seen is None or any(place.hidden and at not in self._watched for at, place in enumerate(seen.places)):
            self._before, self._watched = None, {}
        elif seen.clear:
            before, self._before = self._before or seen, seen
            changed = {at for at, place in enumerate(seen.places) if place.count != before.places[at].count}
            if changed <= self._watched.keys() and now - self._clear_at < ANSWER_S:
                self._blame(changed, now)
            self._clear_at = now
        return bool(self._watched)

    def _blame(self, places: set[int], now: float) -> None:
        again = any(now - self._blamed[place] < REPEAT_S for place in places & self._blamed.keys())
        self._blamed |= dict.fromkeys(places, now)
        if again and self._lamps.strength > DIMMEST:
            self._blamed, self._watched = {}, {}
            self._lamps.dim(self._lamps.strength / 2)
            self._say(f"The LEDs' light changed what the camera read, so they now shine at {self._lamps.strength:.0%}.")
