"""Cuts a stream of JPEG pictures apart."""

from collections.abc import Iterator

START, END = b"\xff\xd8\xff", b"\xff\xd9"
SCAN_MARKER = 0xDA
SIZE_MARKERS = (0xC0, 0xC1, 0xC2)
"""Baseline, extended and progressive."""
MOST_HEADERS = 100
"""The most JPEG headers that may come before the picture's size. Cameras and browsers write fewer than ten."""
LONGEST_JPEG = 32 << 20
"""The most bytes of a JPEG: three times the noisiest picture from the largest sensor. Anything longer is garbage."""


class JpegSplitter:
    """Takes a stream in pieces of any size. Garbage and pictures that were cut short are dropped."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._searched = 0
        """How far the pending picture's compressed data is known to hold no end."""

    def feed(self, data: bytes) -> Iterator[bytes]:
        """The pictures that this piece completes."""
        self._pending += data
        while (start := self._pending.find(START)) >= 0:
            self._drop(start)
            scan = self._scan_offset()
            end = -1 if scan is None else self._pending.find(END, max(scan, self._searched))
            if scan is None or end < 0:
                self._searched = 0 if scan is None else len(self._pending) - 1
                if len(self._pending) > LONGEST_JPEG:
                    self._drop(len(self._pending))
                return
            if (restart := self._pending.find(START, scan, end)) >= 0:
                self._drop(restart)
                continue
            yield bytes(self._pending[: end + len(END)])
            self._drop(end + len(END))
        self._drop(max(0, len(self._pending) - len(START)))

    def _scan_offset(self) -> int | None:
        """Where the headers end. They are walked because one may hold a thumbnail, with a start and end of its own."""
        data, at = self._pending, 2
        while at + 4 <= len(data):
            if data[at] != 0xFF or data[at + 1] == SCAN_MARKER:
                return at
            at += 2 + int.from_bytes(data[at + 2 : at + 4])
        return None

    def _drop(self, count: int) -> None:
        if count:
            del self._pending[:count]
            self._searched = 0


def jpeg_size(jpeg: bytes) -> tuple[int, int] | None:
    """Width and height as the header states them, so that a huge picture can be refused without decoding it."""
    at = 2 if jpeg.startswith(START) else len(jpeg)
    for _ in range(MOST_HEADERS):
        if at + 9 > len(jpeg) or jpeg[at] != 0xFF:
            break
        if jpeg[at + 1] in SIZE_MARKERS:
            return int.from_bytes(jpeg[at + 7 : at + 9]), int.from_bytes(jpeg[at + 5 : at + 7])
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return None
