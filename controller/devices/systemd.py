"""What the table tells systemd and asks of it."""

import os
import socket
import subprocess
import time
from contextlib import suppress

UNIT = "gammoneye"
ALIVE_EVERY_S = 2.0
"""Far inside the unit's WatchdogSec."""


def runs_as_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def writes_to_journal() -> bool:
    """True if messages go to systemd's journal, which other users may read and which is pasted into bug reports."""
    with suppress(OSError):
        # A terminal inherits the variable from its desktop, so it counts only if it names this very stream.
        stream = os.fstat(2)
        return runs_as_service() or os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
    return False


class Notifier:
    """Reports to the service manager, if there is one."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET")
        self._address = f"\0{address[1:]}" if address and address.startswith("@") else address
        self._next_alive = 0.0

    def ready(self) -> None:
        self._send(b"READY=1")

    def alive(self) -> None:
        """Feeds the watchdog. Call it from the loop whose stall should restart the service, as often as is handy."""
        if (now := time.monotonic()) >= self._next_alive:
            self._next_alive = now + ALIVE_EVERY_S
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message, socket.MSG_DONTWAIT, self._address)


def power_off() -> bool:
    """Shuts the computer down, and says whether that has begun. Only the service does: a laptop is left alone."""
    return _systemctl("poweroff")


def reboot() -> bool:
    """Restarts the computer, on the same terms."""
    return _systemctl("reboot")


def _systemctl(verb: str) -> bool:
    try:
        return runs_as_service() and subprocess.run(["systemctl", verb, "--no-ask-password"]).returncode == 0
    except OSError:
        return False
