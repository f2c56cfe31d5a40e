"""Runs under MicroPython: `micropython pico_launcher.py MAIN.PY LOG`.

Replaces `machine` alone, with pins and a bus that log what the board's panel would get, then runs the firmware.
A record is the data/command line, four bytes of length and the bytes.
"""

import select
import sys

PANEL_SELECT, IS_DATA, RESET, BACKLIGHT, TOUCH_SELECT, CARD_SELECT = 9, 8, 15, 13, 16, 22
BACKLIGHT_RECORD = 2

levels = {}
log = open(sys.argv[2], "ab")  # noqa: PTH123, SIM115
hang_up = select.poll()
hang_up.register(sys.stdin, select.POLLHUP)


def record(kind, data):
    if hang_up.poll(0):
        # The test has died. The firmware would outlast any error, and log for ever.
        sys.exit()
    # Unbuffered. To flush would be to wait for the disk, which can take longer than the host waits for a reply.
    log.write(bytes((kind,)) + len(data).to_bytes(4, "big"))
    log.write(data)


class Pin:
    OUT = 1

    def __init__(self, number, mode=None, value=None):
        self.number = number
        if mode == Pin.OUT:
            self.value(value)

    def value(self, level):
        levels[self.number] = level
        if self.number == BACKLIGHT:
            record(BACKLIGHT_RECORD, bytes((level,)))


class SPI:
    def __init__(self, bus, baudrate, sck, mosi, miso):
        assert (bus, sck.number, mosi.number) == (1, 10, 11)

    def write(self, data):
        if [levels.get(pin) for pin in (PANEL_SELECT, RESET, TOUCH_SELECT, CARD_SELECT)] == [0, 1, 1, 1]:
            record(levels[IS_DATA], data)


class Machine:
    Pin = Pin
    SPI = SPI


sys.modules["machine"] = Machine
sys.path.insert(0, sys.argv[1].rpartition("/")[0])
__import__("main").main()
