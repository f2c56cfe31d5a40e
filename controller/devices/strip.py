"""An SK9822 or APA102 chain: colours in, SPI bytes out."""

from collections.abc import Callable, Mapping, Sequence

from controller.devices.ledmap import LedMap
from controller.devices.settings import LedSettings
from controller.feedback.lights import DARK, Colour, Lamp

CHANNEL_MA = 20.0
"""The current of one colour of one LED at full strength."""
IDLE_MA = 1.0
"""An LED's own chip."""
FULL_BRIGHTNESS = 31


def current_ma(pixels: Sequence[Colour], brightness: int) -> float:
    """What the strip draws while it shows these colours."""
    return IDLE_MA * len(pixels) + sum(map(sum, pixels)) / 255 * CHANNEL_MA * brightness / FULL_BRIGHTNESS


def capped(pixels: Sequence[Colour], settings: LedSettings) -> Sequence[Colour]:
    """The colours, all dimmed alike if they would draw more than the settings allow."""
    wanted = current_ma(pixels, settings.brightness)
    if wanted <= settings.max_ma:
        return pixels
    idle = IDLE_MA * len(pixels)
    share = (settings.max_ma - idle) / (wanted - idle)
    return [(int(red * share), int(green * share), int(blue * share)) for red, green, blue in pixels]


def encode(pixels: Sequence[Colour], settings: LedSettings) -> bytes:
    """The SPI bytes of one frame for the whole chain."""
    first, second, third = ("rgb".index(channel) for channel in settings.order)
    header = 0xE0 | settings.brightness
    leds = b"".join(bytes((header, pixel[first], pixel[second], pixel[third])) for pixel in pixels)
    # Each LED delays the stream by a clock edge, and an SK9822 shows a colour only after 32 more zero bits.
    # The datasheet's ending of four 0xFF bytes satisfies neither on a long chain.
    return bytes(4) + leds + b"\xff" + bytes(5 + len(pixels) // 16)


class Strip:
    """Shows lamps on the strip. LEDs keep their last colour for ever, so closing it makes it dark."""

    def __init__(self, settings: LedSettings, led_map: LedMap, write: Callable[[bytes], None]) -> None:
        self.settings = settings
        self.led_map = led_map
        self._write = write

    def show(self, colours: Mapping[Lamp, Colour]) -> None:
        """Lights these lamps and no others. Lamps with no LED are passed over."""
        self.show_leds({index: colour for lamp, colour in colours.items() for index in self.led_map.get(lamp, ())})

    def show_leds(self, colours: Mapping[int, Colour]) -> None:
        """Lights LEDs by their place in the chain, from 0."""
        pixels = [colours.get(index, DARK) for index in range(self.settings.count)]
        self._write(encode(capped(pixels, self.settings), self.settings))

    def close(self) -> None:
        self.show_leds({})
