"""A Raspberry Pi's header on gpiozero's mock pins, with an LED chain on SPI0 modelled bit by bit.

with mock_pi() as pi:
    ...                          # anything that opens the hardware, in this process
    pi.strip.colours()           # {LED index: (r, g, b)} of those that shine
    pi.strip.lamps()             # the same by lamp, under the standard map
    pi.press(16); pi.pin(17).state
"""

from contextlib import contextmanager

import gpiozero
from gpiozero.pins.mock import MockFactory, MockPWMPin, MockSPIDevice

from controller.devices.ledmap import standard_map

PI_5, PI_4 = "d04170", "c03114"
BUZZER_PIN = 12


class Chain:
    """APA102 or SK9822 LEDs.

    Each takes the first 32 bits after a start of 32 zeros, and passes the rest on one clock edge late. An APA102 shows
    its colour when it has it; an SK9822 only after 32 more zeros and one more edge.
    """

    def __init__(self, count=90, chip="SK9822"):
        self.count, self.chip = count, chip
        self.words = [0] * count
        self._bit = self._zeros = 0
        self._next = None
        self._word = self._length = 0
        self._taken = {}
        self._due = []

    def take(self, bit):
        self._bit += 1
        self._zeros = 0 if bit else self._zeros + 1
        if self._length or (bit and self._next is not None):
            self._word, self._length = self._word << 1 | bit, self._length + 1
            if self._length == 32:
                self._end_word()
        if self._zeros == 32:
            self._next, self._length = 0, 0
            self._due += [(self._bit + 1 + index // 2, index, word) for index, word in self._taken.items()]
            self._taken = {}
        while self._due and self._due[0][0] <= self._bit:
            _, index, word = self._due.pop(0)
            self.words[index] = word

    def _end_word(self):
        if self._next < self.count:
            if self.chip == "SK9822":
                self._taken[self._next] = self._word
            else:
                self._due.append((self._bit + self._next // 2, self._next, self._word))
        self._next, self._word, self._length = self._next + 1, 0, 0

    def write(self, data):
        for byte in data:
            for shift in range(7, -1, -1):
                self.take(byte >> shift & 1)

    def colours(self):
        lit = {index: word.to_bytes(4) for index, word in enumerate(self.words) if word & 0xFFFFFF and word >> 24 & 31}
        return {index: (red, green, blue) for index, (_, blue, green, red) in lit.items()}

    def lamps(self, led_map=None):
        colours = self.colours()
        return {lamp: colours[leds[0]] for lamp, leds in (led_map or standard_map()).items() if leds[0] in colours}

    def milliamps(self):
        return sum(1 + (word >> 24 & 31) / 31 * sum(word.to_bytes(4)[1:]) / 255 * 20 for word in self.words)


class _Listener(MockSPIDevice):
    def __init__(self, chain):
        super().__init__(clock_pin=11, mosi_pin=10, miso_pin=9, select_pin=8)
        self.chain = chain

    def on_bit(self):
        self.chain.take(int(self.rx_buf.pop()))

    def on_start(self):
        super().on_start()
        # Mock pins keep every state that they ever had.
        self.clock_pin.clear_states()
        self.mosi_pin.clear_states()


class _Pins(MockFactory):
    def pin(self, name, pin_class=None, **options):
        return super().pin(name, MockPWMPin if name == BUZZER_PIN else pin_class, **options)


class MockPi:
    def __init__(self, factory, strip):
        self.pin = factory.pin
        self.strip = strip

    def press(self, number):
        self.pin(number).drive_low()
        self.pin(number).drive_high()


@contextmanager
def mock_pi(revision=PI_5, count=90):
    factory = gpiozero.Device.pin_factory = _Pins(revision=revision)
    try:
        factory.reset()
        chain = Chain(count)
        with _Listener(chain):
            yield MockPi(factory, chain)
    finally:
        factory.reset()
        gpiozero.Device.pin_factory = None
