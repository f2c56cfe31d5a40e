"""Opens every part of a table but the camera. A part that is absent or broken never stops the others."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import gpiozero

from controller.devices import gpio
from controller.devices.buttons import OnPress, open_button
from controller.devices.buzzer import Buzzer
from controller.devices.display import Display
from controller.devices.lampnames import LAMPS
from controller.devices.lamps import Lamps, PlainLamps
from controller.devices.ledmap import LedMapError, load_map
from controller.devices.serial_port import SerialPort
from controller.devices.settings import UNWIRED, DeviceSettings
from controller.devices.strip import Strip
from controller.feedback.buttons import Button
from controller.formats.errors import Phrase, message_of, phrase


@dataclass(slots=True)
class Wiring:
    """The parts on the Pi's header."""

    strip: Strip | None = None
    plain: PlainLamps = field(default_factory=lambda: PlainLamps({}))
    buzzer: Buzzer | None = None
    buttons: dict[Button, gpiozero.Button] = field(default_factory=dict)
    faults: list[Phrase] = field(default_factory=list)
    """The parts that could not be opened. Each phrase is made of a `part` and a `fault`."""

    @contextmanager
    def opening(self, part: str) -> Iterator[None]:
        """Notes a part's failure to open."""
        try:
            yield
        except (gpio.GpioFault, LedMapError) as fault:
            self.faults.append(phrase("{part}: {fault}", part=part, fault=message_of(fault)))
        except Exception as error:
            # Each pin library has errors of its own, and lgpio's are not even importable off a Pi.
            held = phrase("{error}. Another program or an overlay in config.txt may hold its pin.", error=error)
            self.faults.append(phrase("{part}: {fault}", part=part, fault=held))


@dataclass(frozen=True, slots=True)
class Hardware:
    lamps: Lamps
    buzzer: Buzzer | None
    display: Display | None
    faults: tuple[Phrase, ...]
    """The parts that the settings ask for and that cannot be used, each with what to do."""


@contextmanager
def open_wiring(settings: DeviceSettings, led_map_path: Path, on_press: OnPress) -> Iterator[Wiring]:
    """Off a Pi there is nothing, and that is no fault. Everything is dark and silent afterwards."""
    wiring = Wiring()
    with ExitStack() as stack:
        if gpio.has_pins():
            with wiring.opening("GPIO"):
                gpio.open_pins(settings.gpio)
                _open_lamps(wiring, stack, settings, led_map_path)
                _open_controls(wiring, stack, settings, on_press)
        yield wiring


def _open_lamps(wiring: Wiring, stack: ExitStack, settings: DeviceSettings, led_map_path: Path) -> None:
    if settings.leds.count:
        with wiring.opening(phrase("LED strip")):
            strip = Strip(settings.leds, {}, stack.enter_context(gpio.open_spi()).write)
            # A run that was killed has left its last colours.
            strip.show({})
            wiring.strip = stack.enter_context(closing(strip))
            strip.led_map = load_map(settings.leds, led_map_path)
    switches = {}
    for name, pin in settings.leds.pins.items():
        if pin != UNWIRED:
            with wiring.opening(phrase("{name} LED on GPIO{pin}", name=name, pin=pin)):
                switches[LAMPS[name]] = gpio.switch_of(stack.enter_context(gpiozero.LED(pin)))
    wiring.plain = stack.enter_context(closing(PlainLamps(switches)))


def _open_controls(wiring: Wiring, stack: ExitStack, settings: DeviceSettings, on_press: OnPress) -> None:
    for name, pin in settings.buttons:
        if pin != UNWIRED:
            with wiring.opening(phrase("{name} button on GPIO{pin}", name=name, pin=pin)):
                wiring.buttons[Button(name)] = stack.enter_context(open_button(Button(name), pin, on_press))
    if settings.buzzer.pin != UNWIRED:
        with wiring.opening(phrase("buzzer on GPIO{pin}", pin=settings.buzzer.pin)):
            wiring.buzzer = stack.enter_context(closing(Buzzer(settings.buzzer.pin)))


@contextmanager
def open_hardware(settings: DeviceSettings, led_map_path: Path, on_press: OnPress) -> Iterator[Hardware]:
    with open_wiring(settings, led_map_path, on_press) as wiring, ExitStack() as stack:
        lamps = Lamps(wiring.strip, wiring.plain)
        stack.callback(lamps.close)
        display = None
        if settings.display.enabled:
            display = stack.enter_context(closing(Display(settings.display, lambda: SerialPort(settings.display))))
        yield Hardware(lamps, wiring.buzzer, display, tuple(wiring.faults))
