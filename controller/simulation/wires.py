"""The far ends of the table's wires. They get the bytes that a real strip and display would, and nothing else."""

import base64
import zlib
from collections import deque
from collections.abc import Callable

import numpy as np

from controller.devices import protocol
from controller.feedback.lights import DARK, Colour
from controller.feedback.screen import HEIGHT, WIDTH
from vision.frame import Picture

START_FRAME = bytes(4)
LED_MARK = 0xE0
"""The three set bits that begin each LED's four bytes. The other five are its brightness."""


def strip_colours(data: bytes, count: int) -> tuple[Colour, ...]:
    """What a chain of SK9822 or APA102 LEDs shows after one SPI frame.

    The five-bit brightness only tells dark from lit: the eye adapts to a dim strip, and a screen cannot show that.
    """
    if not data.startswith(START_FRAME):
        raise ValueError("an LED frame begins with 32 zero bits")
    words = [data[at : at + 4] for at in range(len(START_FRAME), len(START_FRAME) + 4 * count, 4)]
    if any(len(word) < 4 or word[0] & LED_MARK != LED_MARK for word in words):
        raise ValueError(f"the frame does not hold {count} LEDs")
    return tuple((red, green, blue) if header != LED_MARK else DARK for header, blue, green, red in words)


class VirtualPanel:
    """A serial port with a display behind it. `on_picture` gets the panel's pixels after each change."""

    def __init__(self, on_picture: Callable[[Picture], None]) -> None:
        self._on_picture = on_picture
        self._palette = np.zeros((16, 3), np.uint8)
        self._picture: Picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        self._replies: deque[bytes] = deque()

    def write(self, data: bytes, /) -> None:
        for line in filter(bytes.strip, data.splitlines()):
            try:
                sequence, request = protocol.unseal(line)
            except protocol.Garbled:
                self._replies.append(protocol.seal(0, "ERR checksum"))
                continue
            try:
                self._replies.append(protocol.seal(sequence, self._obey(request)))
            except (ValueError, zlib.error):
                self._replies.append(protocol.seal(sequence, "ERR arguments"))

    def readline(self) -> bytes:
        return self._replies.popleft() if self._replies else b""

    def close(self) -> None:
        self._replies.clear()

    def _obey(self, request: str) -> str:
        match request.split():
            case ["HELLO", _]:
                return protocol.GREETING
            case ["PAL", colours]:
                self._palette = np.frombuffer(bytes.fromhex(colours), np.uint8).reshape(16, 3)[:, ::-1]
            case ["BAND", index, packed]:
                self._draw(int(index) * protocol.BAND_ROWS, zlib.decompress(base64.b64decode(packed)))
            case ["PANEL", _, _] | ["PING"]:
                pass  # A virtual panel is always mounted the right way up.
            case _:
                return "ERR verb"
        return "OK"

    def _draw(self, row: int, band: bytes) -> None:
        if not 0 <= row < HEIGHT:
            raise ValueError("no such band")
        pairs = np.frombuffer(band, np.uint8)
        indices = np.stack([pairs >> 4, pairs & 0x0F], axis=1).reshape(protocol.BAND_ROWS, WIDTH)
        self._picture = self._picture.copy()
        self._picture[row : row + protocol.BAND_ROWS] = self._palette[indices]
        self._on_picture(self._picture)
