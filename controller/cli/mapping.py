"""Maps the LED strip to the board, by camera or by hand."""

from rich.console import Console
from rich.progress import track

from controller.cli.dialogue import Dialogue
from controller.devices.lampnames import NAMES
from controller.devices.ledmap import LedMap, map_from_spots, spots_from_ends
from controller.devices.setup.survey import WHITE, Survey, tidied
from controller.devices.setup.viewfinder import Viewfinder
from controller.devices.strip import Strip
from vision.geometry import field_to_picture
from vision.observation import POINTS
from vision.profile import Corners, Seating

LOCK_S = 8.0
"""A camera that has not locked its exposure by now cannot."""
CORNER_PLACES = (0, 11, 12, 23)
BY_HAND = "`gammoneye calibrate --leds hand` maps them without the camera."


def map_by_camera(strip: Strip, viewfinder: Viewfinder, corners: Corners, dialogue: Dialogue) -> LedMap | None:
    dialogue.say("Finding the LEDs. Keep your hands out of the picture.")
    viewfinder.camera.lock()
    start = viewfinder.next().t
    while not viewfinder.camera.locked and viewfinder.next().t - start < LOCK_S:
        pass
    survey = Survey(strip, viewfinder.next, field_to_picture(corners))
    if not survey.sees_strip():
        dialogue.say(f"The camera sees no LED strip. If there is one, and `gammoneye doctor` lights it, {BY_HAND}")
        return None
    if survey.spills:
        dialogue.say("The strip shines on the checkers. Turn it away from the field, or lower `brightness` in [leds].")
    looks = track(survey.spots(), "LEDs", strip.settings.count, console=Console(stderr=True), transient=True)
    led_map = map_from_spots(tidied({index: spot for index, spot in looks if spot}))
    if lacking := [NAMES[place] for place in range(POINTS) if place not in led_map]:
        dialogue.say(f"No LED was seen at {', '.join(lacking)}, so the map stays as it was. {BY_HAND}")
        return None
    return led_map


def map_by_hand(strip: Strip, seating: Seating, dialogue: Dialogue) -> LedMap | None:
    """Asks for the LED at each corner point, in the players' terms, as nobody at the table sees what is top."""
    points = {seating.place(point, light=True): point for point in range(1, POINTS + 1)}
    dialogue.say("Move the light to each point that is named. Light's 24-point holds its two back checkers.")
    leds = [_steered(strip, place, f"light's {points[place]}-point", dialogue) for place in CORNER_PLACES]
    strip.show_leds({})
    top, bottom = (leds[0], leds[1]), (leds[2], leds[3])
    if len(set(leds)) == len(leds):
        led_map = map_from_spots(spots_from_ends(top, bottom, strip.settings.count))
        if all(place in led_map for place in range(POINTS)):
            return led_map
    dialogue.say("Those four do not span two separate rows of twelve LEDs or more, so the map stays as it was.")
    return None


def _steered(strip: Strip, place: int, name: str, dialogue: Dialogue) -> int:
    last = strip.settings.count - 1
    led = min(next(iter(strip.led_map.get(place, ())), 0), last)
    while True:
        strip.show_leds({led: WHITE})
        answer = dialogue.ask(f"LED {led} is lit. Enter if it is at {name}; else +, - or a number up to {last}:")
        if not answer:
            return led
        wanted = int(answer) if answer.isdecimal() and len(answer) < 5 else led + answer.count("+") - answer.count("-")
        led = max(0, min(wanted, last))
