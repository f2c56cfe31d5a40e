"""`python -m controller.devices.blank` puts the strip out. The service runs it after it stops, as a crash cannot."""

from contextlib import suppress

from controller.devices import gpio
from controller.devices.settings import MOST_LEDS, GpioSettings, LedSettings
from controller.devices.strip import Strip


def main() -> None:
    """Needs no settings, which may be the very reason why the service stopped: it darkens the longest chain."""
    gpio.open_pins(GpioSettings())
    with gpio.open_spi() as bus:
        Strip(LedSettings(count=MOST_LEDS, max_ma=2 * MOST_LEDS), {}, bus.write).close()


if __name__ == "__main__":
    # Without pins or SPI nothing was lit, and `play` has already said why.
    with suppress(gpio.GpioFault):
        main()
