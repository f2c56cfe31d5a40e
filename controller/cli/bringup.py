"""Tries out the parts that only a person can judge: LEDs, buzzer, buttons and the display's picture."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Event

from controller.cli.dialogue import Dialogue
from controller.devices.buzzer import Buzzer
from controller.devices.display import PING_S, DisplayFault, Link
from controller.devices.hardware import Wiring, open_wiring
from controller.devices.lampnames import NAMES
from controller.devices.serial_port import SerialPort
from controller.devices.settings import DeviceSettings, DisplaySettings
from controller.devices.setup.checks import CheckResult, Verdict, display_finding, wiring_finding
from controller.devices.setup.testcard import draw_test_card
from controller.devices.strip import Strip
from controller.feedback.buttons import Button
from controller.feedback.sounds import WIN
from controller.stopping import in_background

STEP_S = 0.04
GLANCE_S = 0.7
"""How long each lamp is lit: enough to see it and read its name."""
PRESS_S = 10.0
PRIMARIES = {"r": (255, 0, 0), "g": (0, 255, 0), "b": (0, 0, 255)}
UNSEEN = "not checked, as nobody was asked to look"


def try_wiring(settings: DeviceSettings, led_map: Path, dialogue: Dialogue) -> Iterator[CheckResult]:
    presses: Queue[Button] = Queue()
    with open_wiring(settings, led_map, lambda button, _: presses.put(button)) as wiring:
        yield from map(wiring_finding, wiring.faults)
        # Nothing on these pins can be sensed, and the defaults name every part.
        if strip := wiring.strip:
            yield from _if_fitted("LED strip", "an LED strip", dialogue, lambda: [_try_strip(strip, dialogue)])
        if wiring.plain.switches:
            yield from _if_fitted("Plain LEDs", "plain LEDs", dialogue, lambda: [_try_plain_leds(wiring, dialogue)])
        if buzzer := wiring.buzzer:
            pin = settings.buzzer.pin
            yield from _if_fitted("Buzzer", "a buzzer", dialogue, lambda: [_try_buzzer(buzzer, pin, dialogue)])
        if wiring.buttons:
            trials = (_try_button(button, wiring, presses, dialogue) for button in wiring.buttons)
            yield from _if_fitted("Buttons", "buttons", dialogue, lambda: trials)


def _if_fitted(
    part: str, what: str, dialogue: Dialogue, trial: Callable[[], Iterable[CheckResult]]
) -> Iterable[CheckResult]:
    if dialogue.confirm(f"Have you wired {what}?") is False:
        return [CheckResult(part, Verdict.ABSENT, "not wired")]
    return trial()


def _judged(part: str, done: str, right: bool | None, remedy: str) -> CheckResult:
    if right is False:
        return CheckResult(part, Verdict.FAULT, remedy)
    return CheckResult(part, Verdict.OK, done if right else f"{done}; {UNSEEN}")


def _try_strip(strip: Strip, dialogue: Dialogue) -> CheckResult:
    count, order = strip.settings.count, strip.settings.order
    dialogue.pause(f"Watch the strip: one light will walk along its {count} LEDs.")
    for index in range(count):
        strip.show_leds({index: (255, 255, 255)})
        time.sleep(STEP_S)
    strip.show_leds({})
    walked = dialogue.confirm("Did one light walk from the first LED to the last?")
    seen = {}
    for channel, colour in PRIMARIES.items() if walked is not False else ():
        strip.show_leds(dict.fromkeys(range(count), colour))
        time.sleep(0 if walked else GLANCE_S)
        seen[channel] = (dialogue.choose("What colour is the strip?", ("red", "green", "blue")) or channel)[0]
    strip.show_leds({})
    if walked is False:
        remedy = (
            "If it stayed dark, check 5 V, ground, and that data and clock enter where the arrows start. If the light "
            "stopped short, correct `count` under [leds]."
        )
    elif len(set(seen.values())) < len(PRIMARIES):
        remedy = "Its colours are garbled. Check the ground wire and the 74AHCT125, and keep data and clock short."
    elif (true_order := "".join(seen[channel] for channel in order)) != order:
        remedy = f'Its colours are swapped. Set `order = "{true_order}"` under [leds].'
    else:
        return _judged("LED strip", f"walked {count} LEDs, then showed red, green and blue", walked, "")
    return CheckResult("LED strip", Verdict.FAULT, remedy)


def _try_plain_leds(wiring: Wiring, dialogue: Dialogue) -> CheckResult:
    names = ", ".join(NAMES[lamp] for lamp in wiring.plain.switches)
    dialogue.pause(f"Watch the plain LEDs light in turn: {names}.")
    for switch in wiring.plain.switches.values():
        switch(True)
        time.sleep(GLANCE_S)
        switch(False)
    remedy = "Each LED's long leg goes through its resistor to the pin. List only those you have under [leds.pins]."
    return _judged("Plain LEDs", f"lit {names}", dialogue.confirm("Did each light, in that order?"), remedy)


def _try_buzzer(buzzer: Buzzer, pin: int, dialogue: Dialogue) -> CheckResult:
    buzzer.play(WIN)
    buzzer.wait()
    remedy = f"Wire a passive piezo, not an active buzzer, from GPIO{pin} to ground."
    return _judged("Buzzer", "played four notes", dialogue.confirm("Did you hear four rising notes?"), remedy)


def _try_button(button: Button, wiring: Wiring, presses: Queue[Button], dialogue: Dialogue) -> CheckResult:
    part, device = f"Button {button}", wiring.buttons[button]
    if device.is_pressed and not device.wait_for_release(1):
        return CheckResult(part, Verdict.FAULT, f"{device.pin} is down all the time. Use two diagonally opposite legs.")
    if not dialogue.attended:
        return CheckResult(part, Verdict.OK, f"up, on {device.pin}; not pressed, as nobody was asked to")
    while not presses.empty():
        presses.get()
    dialogue.say(f"Press the {button} button.")
    try:
        pressed = presses.get(timeout=PRESS_S)
    except Empty:
        remedy = f"Wire it from {device.pin} to ground, or set `{button} = 0` under [buttons]."
        return CheckResult(part, Verdict.FAULT, f"no press came. {remedy}")
    if pressed is not button:
        return CheckResult(
            part, Verdict.FAULT, f"it is wired as {pressed}. Swap the wires, or their pins under [buttons]."
        )
    return CheckResult(part, Verdict.OK, f"on {device.pin}")


def try_display(settings: DisplaySettings, dialogue: Dialogue) -> CheckResult:
    if not settings.enabled:
        return CheckResult("Display", Verdict.ABSENT, "switched off in the settings")
    try:
        with closing(SerialPort(settings)) as port:
            link = Link(port, settings)
            link.draw(draw_test_card())
            right = _ask_while_pinging(link, dialogue)
    except (DisplayFault, OSError) as fault:
        return display_finding(fault)
    remedy = (
        "Under [display], change `upside_down`, `mirrored`, `swap_red_blue` or, if the ground is white, `invert`. "
        "If it is blank, press the Pico fully home with its USB socket at the end marked on the panel."
    )
    return _judged("Display", f"showed the test card on {port.name}", right, remedy)


def _ask_while_pinging(link: Link, dialogue: Dialogue) -> bool | None:
    """The firmware would wipe the card after a few seconds of silence."""
    answered = Event()

    def ping() -> None:
        with suppress(DisplayFault, OSError):
            while not answered.wait(PING_S):
                link.ping()

    with in_background(ping, "test card", answered.set):
        return dialogue.confirm("Is the test card upright, white on black, and are its colours as named?")
