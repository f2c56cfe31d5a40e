"""Connects a table's real drivers to virtual wires."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from controller.devices.display import Display
from controller.devices.lampnames import LAMPS
from controller.devices.lamps import Lamps, PlainLamps
from controller.devices.ledmap import standard_map
from controller.devices.settings import DisplaySettings, LedSettings
from controller.devices.strip import Strip
from controller.feedback.lights import Colour
from controller.feedback.sounds import Sound
from controller.simulation.wires import VirtualPanel, strip_colours
from controller.table.loop import Loop
from controller.table.outputs import attach
from vision.frame import Picture


@dataclass(frozen=True, slots=True)
class _Buzzer:
    play: Callable[[Sound], None]


@contextmanager
def virtual_devices(
    loop: Loop,
    *,
    on_leds: Callable[[tuple[Colour, ...]], None],
    on_lamps: Callable[[frozenset[str]], None],
    on_picture: Callable[[Picture], None],
    on_sound: Callable[[Sound], None],
) -> Iterator[None]:
    """The hardware that hardware.md describes. `on_lamps` gets the names of the plain LEDs that are lit."""
    leds = LedSettings()
    lit: set[str] = set()

    def switch(name: str, on: bool) -> None:
        if on != (name in lit):
            lit.symmetric_difference_update({name})
            on_lamps(frozenset(lit))

    strip = Strip(leds, standard_map(), lambda data: on_leds(strip_colours(data, leds.count)))
    plain = PlainLamps({LAMPS[name]: partial(switch, name) for name in leds.pins})
    with (
        closing(Lamps(strip, plain)) as lamps,
        closing(Display(DisplaySettings(), lambda: VirtualPanel(on_picture))) as display,
    ):
        attach(loop, lamps, display, _Buzzer(on_sound))
        yield
