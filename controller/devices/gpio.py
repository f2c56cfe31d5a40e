"""Finds a Raspberry Pi's pins, and opens gpiozero and the SPI bus on them."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import gpiozero

from controller.devices.settings import GpioSettings
from controller.formats.errors import phrase

MODEL = Path("/proc/device-tree/model")
CHIPS = Path("/sys/bus/gpio/devices")
SPI_DEVICE = Path("/dev/spidev0.0")
HEADER_DRIVERS = {
    b"brcm,bcm2711-gpio",
    b"brcm,bcm2835-gpio",
    b"raspberrypi,rp1-gpio",
    b"raspberrypi,bcm2711-gpio",
    b"raspberrypi,bcm2835-gpio",
}
"""What the chip behind the 40-pin header is compatible with. Its number has changed from kernel to kernel."""


class GpioFault(Exception):
    """The pins cannot be used. The message says what to do."""


def pi_model() -> str | None:
    """The Pi's model, such as 'Raspberry Pi 5 Model B Rev 1.0', or None on any other computer."""
    try:
        model = MODEL.read_text(encoding="ascii", errors="replace").strip("\0\n")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def pi_memory() -> str:
    """The Pi's memory, such as '2GB', from the board's revision code."""
    with _importing("rpi-lgpio"):
        import RPi.GPIO
    return str(RPi.GPIO.RPI_INFO["RAM"])


@contextmanager
def _importing(library: str) -> Iterator[None]:
    """Importing lgpio makes a pipe in the working directory, and fails if it may not write there."""
    try:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            yield
    except (ImportError, OSError, RuntimeError) as error:
        raise GpioFault(
            phrase("{library} does not load ({error}). Run scripts/install-pi again.", library=library, error=error)
        ) from None


def has_pins() -> bool:
    """True on a Pi, or if gpiozero has been given pins some other way, such as its mock or remote ones."""
    return _pins_are_given() or pi_model() is not None


def _pins_are_given() -> bool:
    return gpiozero.Device.pin_factory is not None or "GPIOZERO_PIN_FACTORY" in os.environ


def find_chip(settings: GpioSettings) -> int:
    if settings.chip is not None:
        return settings.chip
    for compatible in sorted(CHIPS.glob("gpiochip*/of_node/compatible")):
        if HEADER_DRIVERS.intersection(compatible.read_bytes().split(b"\0")):
            return int(compatible.parts[-3].removeprefix("gpiochip"))
    raise GpioFault(
        phrase(
            "the header's GPIO chip was not found. Run `gpiodetect`, and put the number of the chip called pinctrl-rp1 "
            "or pinctrl-bcm2711 in the settings, as `chip` under [gpio]."
        )
    )


def open_pins(settings: GpioSettings) -> None:
    """Gives gpiozero its pins. Left alone it guesses the chip, and falls back through libraries that fail worse."""
    if _pins_are_given():
        gpiozero.Device.ensure_pin_factory()
        return
    chip = find_chip(settings)
    with _importing("lgpio"):
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory
    try:
        gpiozero.Device.pin_factory = LGPIOFactory(chip=chip)
    except (lgpio.error, gpiozero.GPIOZeroError) as error:
        raise GpioFault(
            phrase(
                "{path} does not open ({error}). Run `sudo usermod -aG gpio $USER` and log in again.",
                path=f"/dev/gpiochip{chip}",
                error=error,
            )
        ) from None


class SpiBus(gpiozero.SPIDevice):  # type: ignore[misc]
    """SPI0, for writing only. Its default of 500 kHz sends 90 LEDs in 6 ms."""

    def write(self, data: bytes) -> None:
        self._spi.write(list(data))


def open_spi() -> SpiBus:
    # With SPI off, gpiozero would fall back to software and then complain of a pin in use.
    if pi_model() and not SPI_DEVICE.exists():
        raise GpioFault(phrase("SPI is switched off. Run `sudo raspi-config nonint do_spi 0` and restart the Pi."))
    if pi_model() and not os.access(SPI_DEVICE, os.W_OK):
        raise GpioFault(
            phrase("{path} may not be written. Run `sudo usermod -aG spi $USER` and log in again.", path=SPI_DEVICE)
        )
    with warnings.catch_warnings(action="ignore", category=gpiozero.SPISoftwareFallback):
        return SpiBus(port=0, device=0)


def switch_of(led: gpiozero.LED) -> Callable[[bool], None]:
    return lambda on: led.on() if on else led.off()
