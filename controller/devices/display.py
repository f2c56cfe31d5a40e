"""Keeps the serial display showing the newest screen, through unplugging, garbage and crashes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Protocol

from controller.devices import protocol
from controller.devices.settings import DisplaySettings
from controller.feedback.screen import Screen
from controller.formats.errors import phrase

PING_S = 1.0
"""The firmware gives the host up after three times this."""
RETRY_S = 1.0
TRIES = 3
PATIENCE_S = 3.0
"""How long one reply may take, however much else arrives meanwhile."""
RESTART = b"\r\x03\x02\x04"
"""Brings MicroPython from either of its prompts to a soft reset, which runs the firmware again."""


class Port(Protocol):
    """A serial line. Its methods raise OSError once it is unplugged."""

    def write(self, data: bytes, /) -> object: ...

    def readline(self) -> bytes:
        """What arrived up to a line's end, or up to a timeout."""

    def close(self) -> None: ...


class DisplayFault(Exception):
    """The display is absent or does not answer as it should. The message says what to do."""


class Link:
    """A conversation with the firmware, which remembers what the panel shows."""

    def __init__(self, port: Port, settings: DisplaySettings) -> None:
        self._port = port
        self._sequence = 0
        self._shown: dict[int, bytes] = {}
        # Ends whatever half line an earlier host left behind.
        port.write(b"\n")
        if self._ask(protocol.HELLO) != protocol.GREETING:
            raise DisplayFault(phrase("the display runs another version's firmware. Run `gammoneye doctor --flash`."))
        self._ask(protocol.panel_request(settings))
        self._ask(protocol.PALETTE_REQUEST)

    def draw(self, screen: Screen) -> None:
        for index, band in enumerate(protocol.bands_of(screen)):
            if self._shown.get(index) != band:
                self._ask(protocol.band_request(index, band))
                self._shown[index] = band

    def ping(self) -> None:
        self._ask(protocol.PING)

    def _ask(self, request: str) -> str:
        reply = None
        for _ in range(TRIES):
            self._sequence = self._sequence % 9999 + 1
            self._port.write(protocol.seal(self._sequence, request))
            reply = self._reply()
            if reply and reply.startswith("OK"):
                return reply
        if reply:
            raise DisplayFault(
                phrase(
                    "the display answered {reply}. If that goes on, run `gammoneye doctor --flash`.", reply=repr(reply)
                )
            )
        raise DisplayFault(phrase("the display does not answer. Plug it in again, or run `gammoneye doctor --flash`."))

    def _reply(self) -> str | None:
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline and (line := self._port.readline()):
            try:
                sequence, text = protocol.unseal(line)
            except protocol.Garbled:
                if b">>>" in line:
                    self._port.write(RESTART)
                    raise DisplayFault(
                        phrase("the Pico is not running the firmware. Run `gammoneye doctor --flash`.")
                    ) from None
                continue
            # Any other answers an earlier line, or one so damaged that the firmware could not read its number.
            if sequence == self._sequence:
                return text
        return None


class Display:
    """Draws on a thread of its own, so that no fault of the display holds up the game."""

    def __init__(self, settings: DisplaySettings, connect: Callable[[], Port]) -> None:
        """`connect` opens the port, or raises DisplayFault. It is tried again for as long as it fails."""
        self._settings = settings
        self._connect = connect
        self._screen: Screen | None = None
        self._news = threading.Event()
        self._closed = threading.Event()
        self._port_in_use = threading.Lock()
        self._port_wanted = False
        self.fault: DisplayFault | OSError | None = None
        """Why nothing is shown at present."""
        self._thread = threading.Thread(target=self._keep_connected, name="display", daemon=True)
        self._thread.start()

    def show(self, screen: Screen) -> None:
        """Returns at once. A screen that is overtaken before its turn is never sent."""
        self._screen = screen
        self._news.set()

    @contextmanager
    def port_released(self) -> Iterator[None]:
        """Leaves the port to another program while the block runs."""
        self._port_wanted = True
        self._news.set()
        with self._port_in_use:
            self._port_wanted = False
            yield

    def close(self) -> None:
        """Sends the last screen, if the display is there, and lets the port go."""
        self._closed.set()
        self._news.set()
        self._thread.join(PATIENCE_S)

    def _keep_connected(self) -> None:
        while True:
            try:
                with self._port_in_use, closing(self._connect()) as port:
                    self._serve(Link(port, self._settings))
            except (DisplayFault, OSError) as fault:
                self.fault = fault
            if self._closed.wait(RETRY_S):
                return

    def _serve(self, link: Link) -> None:
        self.fault = None
        while True:
            self._news.clear()
            last = self._closed.is_set() or self._port_wanted
            if (screen := self._screen) is not None:
                link.draw(screen)
            if last:
                return
            while not self._news.wait(PING_S):
                link.ping()
