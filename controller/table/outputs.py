"""Lamps, display and buzzer, each following the players' view."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from controller.feedback.layout import draw_screen
from controller.feedback.lighting import lights_for
from controller.feedback.lights import Colour, Lamp, Lights, Pattern, colours_at
from controller.feedback.screen import Screen
from controller.feedback.sounds import Sound, sound_for
from controller.feedback.view import View
from controller.table.loop import Loop
from controller.table.snapshot import Snapshot

ANIMATION_STEP_S = 0.1
"""The time between two updates of the lamps, which is half the shortest flash."""


class LampOutput(Protocol):
    def show(self, colours: Mapping[Lamp, Colour], /) -> None: ...


class ScreenOutput(Protocol):
    def show(self, screen: Screen, /) -> None: ...


class SoundOutput(Protocol):
    def play(self, sound: Sound, /) -> None: ...


def attach(
    loop: Loop,
    lamps: LampOutput | None = None,
    display: ScreenOutput | None = None,
    buzzer: SoundOutput | None = None,
    after_lamps: Callable[[], bool] = lambda: False,
) -> None:
    """`after_lamps` is called on the lamps' thread after each step, and says whether it wants another soon."""
    if lamps:
        loop.watch(_Animation(lamps, after_lamps).step)
    if display:
        loop.watch(on_news(lambda _, view: display.show(draw_screen(view))))
    if buzzer:
        loop.watch(on_news(lambda before, view: _sound(buzzer, before, view)))


def on_news(show: Callable[[View | None, View], None]) -> Callable[[Snapshot], None]:
    """An output that is given the players' last view and their present one, whenever the two differ."""
    last = None

    def output(snapshot: Snapshot) -> None:
        nonlocal last
        before, last = last, snapshot.view()
        if last is not before:
            show(before, last)

    return output


def _sound(buzzer: SoundOutput, before: View | None, view: View) -> None:
    if before and (sound := sound_for(before, view)):
        buzzer.play(sound)


@dataclass
class _Animation:
    lamps: LampOutput
    after: Callable[[], bool]
    lights: Lights | None = None
    since: float = 0.0
    colours: Mapping[Lamp, Colour] | None = None

    def step(self, snapshot: Snapshot) -> float | None:
        lights = lights_for(snapshot.view())
        if lights != self.lights:
            self.lights, self.since = lights, time.monotonic()
        colours = colours_at(lights, time.monotonic() - self.since)
        if colours != self.colours:
            self.lamps.show(colours)
            self.colours = colours
        busy = self.after() or any(glow.pattern is not Pattern.STEADY for glow in lights.values())
        return ANIMATION_STEP_S if busy else None
