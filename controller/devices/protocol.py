"""The display's line protocol, apart from any port. firmware/main.py is the other end.

A line is `<crc32> <sequence> <text>`, in ASCII, since byte 3 would interrupt MicroPython. The checksum is eight
hexadecimal digits and covers the rest of the line. Every request gets one reply with the request's number.
"""

import base64
import zlib

import numpy as np

from controller.devices.settings import DisplaySettings
from controller.feedback.palette import PALETTE
from controller.feedback.screen import Screen

VERSION = 1
HELLO = f"HELLO {VERSION}"
GREETING = f"OK gammoneye {VERSION}"
PING = "PING"
PALETTE_REQUEST = "PAL " + b"".join(map(bytes, PALETTE)).hex()
BAND_ROWS = 16
WINDOW_BITS = 10
"""The firmware sets a window of this size aside for each band that it inflates."""

# Bits of the ST7789's memory access register. Its rows run along the panel's short side.
MIRROR_ROWS, MIRROR_COLUMNS, EXCHANGE_AXES, BLUE_FIRST = 0x80, 0x40, 0x20, 0x08


class Garbled(Exception):
    """The line is not of this protocol, or was damaged on the way."""


def seal(sequence: int, text: str) -> bytes:
    body = f"{sequence} {text}".encode("ascii")
    return b"%08x %s\n" % (zlib.crc32(body), body)


def unseal(line: bytes) -> tuple[int, str]:
    """The sequence number and text of a line."""
    checksum, _, body = line.strip().partition(b" ")
    if checksum != b"%08x" % zlib.crc32(body):
        raise Garbled("wrong checksum")
    sequence, _, text = body.partition(b" ")
    try:
        return int(sequence), text.decode("ascii")
    except ValueError:
        raise Garbled("no sequence number, or not ASCII") from None


def panel_request(settings: DisplaySettings) -> str:
    access = EXCHANGE_AXES | (MIRROR_ROWS if settings.upside_down else MIRROR_COLUMNS)
    access ^= MIRROR_ROWS if settings.mirrored else 0
    access |= BLUE_FIRST if settings.swap_red_blue else 0
    return f"PANEL {access} {int(settings.invert)}"


def bands_of(screen: Screen) -> list[bytes]:
    """The screen in strips from the top, two pixels to a byte with the left one in the high half."""
    packed = (screen[:, 0::2] << 4 | screen[:, 1::2]).astype(np.uint8)
    return [packed[row : row + BAND_ROWS].tobytes() for row in range(0, len(packed), BAND_ROWS)]


def band_request(index: int, band: bytes) -> str:
    return f"BAND {index} {base64.b64encode(zlib.compress(band, 9, WINDOW_BITS)).decode()}"
