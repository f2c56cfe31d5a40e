"""Maps the LED strip to the board, for `calibrate` and for the set-up page."""

from collections.abc import Callable, Iterable, Sequence

from controller.devices.lampnames import NAMES
from controller.devices.ledmap import LedMap, map_from_spots, spots_from_ends
from controller.devices.setup.survey import Survey, tidied
from controller.devices.setup.viewfinder import Viewfinder
from controller.devices.strip import Strip
from controller.formats.errors import phrase
from vision.geometry import field_to_picture
from vision.observation import POINTS
from vision.profile import Corners, Seating, Spot

LOCK_S = 8.0
"""A camera that has not locked its exposure by now cannot."""
CORNER_PLACES = (0, 11, 12, 23)
SPILLS = phrase("The strip shines on the checkers. Turn it away from the field, or lower its brightness.")

Looks = Iterable[tuple[int, Spot | None]]


class NotMapped(Exception):
    """No map with an LED for every point came of it. The message says why."""


def survey_strip(
    strip: Strip,
    viewfinder: Viewfinder,
    corners: Corners,
    warn: Callable[[str], object],
    followed: Callable[[Looks], Looks],
) -> LedMap:
    """Lights each LED under the camera. `followed` passes the looks on, and may show how far they have come."""
    viewfinder.camera.lock()
    start = viewfinder.next().t
    while not viewfinder.camera.locked and viewfinder.next().t - start < LOCK_S:
        pass
    survey = Survey(strip, viewfinder.next, field_to_picture(corners))
    if not survey.sees_strip():
        raise NotMapped(phrase("The camera sees no LED strip, so the map stays as it was."))
    if survey.spills:
        warn(SPILLS)
    led_map = map_from_spots(tidied({index: spot for index, spot in followed(survey.spots()) if spot}))
    if lacking := [NAMES[place] for place in range(POINTS) if place not in led_map]:
        raise NotMapped(phrase("No LED was seen at {places}, so the map stays as it was.", places=", ".join(lacking)))
    return led_map


def corner_points(seating: Seating) -> list[int]:
    """Light's numbers for the four corner points, since nobody at the table sees what the camera calls top."""
    points = {seating.place(point, light=True): point for point in range(1, POINTS + 1)}
    return [points[place] for place in CORNER_PLACES]


def map_from_corners(leds: Sequence[int], count: int) -> LedMap:
    """The map of a strip with these LEDs at the four corner points."""
    if len(set(leds)) == len(CORNER_PLACES) and max(leds) < count:
        led_map = map_from_spots(spots_from_ends((leds[0], leds[1]), (leds[2], leds[3]), count))
        if all(place in led_map for place in range(POINTS)):
            return led_map
    raise NotMapped(
        phrase("Those four do not span two separate rows of twelve LEDs or more, so the map stays as it was.")
    )
