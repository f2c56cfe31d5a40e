"""Push buttons between a pin and ground."""

import time
from collections.abc import Callable

import gpiozero

from controller.feedback.buttons import Button

OnPress = Callable[[Button, bool], object]
"""Is told the button and whether it was held. It runs on a GPIO thread, so it must not block."""

STEADY_S = 0.02
"""lgpio reports an edge only once the level has been steady this long, so a longer time swallows quick taps."""
LOCKOUT_S = 0.15
"""A push this soon after the last edge is the contact chattering, or a slapped button bouncing back."""
HOLD_S = 1.0
TURN_BUTTONS = (Button.TOP, Button.BOTTOM)


class Presses:
    """Turns one button's edges into presses.

    A turn button stops a clock, so it counts as it goes down, and once more if it is held. The others count when
    they come up, unless they were held, so that a long press is never a short one too.
    """

    def __init__(self, button: Button, on_press: OnPress, clock: Callable[[], float] = time.monotonic) -> None:
        self._button = button
        self._on_press = on_press
        self._clock = clock
        self._last_edge = float("-inf")
        self._undecided = False

    def pushed(self) -> None:
        now = self._clock()
        chatter, self._last_edge = now - self._last_edge < LOCKOUT_S, now
        self._undecided = not chatter
        if not chatter and self._button in TURN_BUTTONS:
            self._on_press(self._button, False)

    def held(self) -> None:
        self._undecided = False
        self._on_press(self._button, True)

    def released(self) -> None:
        self._last_edge = self._clock()
        short, self._undecided = self._undecided, False
        if short and self._button not in TURN_BUTTONS:
            self._on_press(self._button, False)


def open_button(button: Button, pin: int, on_press: OnPress) -> gpiozero.Button:
    device = gpiozero.Button(pin, bounce_time=STEADY_S, hold_time=HOLD_S)
    presses = Presses(button, on_press)
    device.when_pressed, device.when_held, device.when_released = presses.pushed, presses.held, presses.released
    return device
