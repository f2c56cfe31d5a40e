"""The Pico's USB serial port."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import serial
from serial.tools import list_ports

from controller.devices.display import DisplayFault
from controller.devices.settings import DisplaySettings
from controller.formats.errors import phrase

MICROPYTHON_USB_ID = (0x2E8A, 0x0005)
TIMEOUT_S = 1.0
"""A Pico answers in a tenth of this."""
LONGEST_REPLY = 256

if sys.platform == "win32":
    TerminalError = OSError
else:
    from termios import error as TerminalError


class DisplayAbsent(DisplayFault):
    """No Pico is plugged in."""


def find_port(settings: DisplaySettings) -> str:
    if settings.port != "auto":
        return settings.port
    ports = [port.device for port in list_ports.comports() if (port.vid, port.pid) == MICROPYTHON_USB_ID]
    if not ports:
        raise DisplayAbsent(
            phrase(
                "no Pico with MicroPython is plugged in. Use a USB cable that carries data, not one for charging only."
            )
        )
    return min(ports)


@contextmanager
def _as_os_error() -> Iterator[None]:
    """Unplugging raises termios.error as well, which is no OSError."""
    try:
        yield
    except TerminalError as error:
        raise OSError(*error.args) from error


class SerialPort:
    def __init__(self, settings: DisplaySettings) -> None:
        self.name = find_port(settings)
        with _as_os_error():
            # USB ignores the speed.
            self._serial = serial.Serial(self.name, 115200, timeout=TIMEOUT_S, write_timeout=TIMEOUT_S, exclusive=True)

    def write(self, data: bytes) -> None:
        with _as_os_error():
            self._serial.write(data)

    def readline(self) -> bytes:
        with _as_os_error():
            return self._serial.read_until(size=LONGEST_REPLY)

    def close(self) -> None:
        with _as_os_error():
            self._serial.close()
