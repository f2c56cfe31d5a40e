"""Lets one command at a time have the camera, pins and display, and tells the next how to stop the first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from controller.devices.systemd import UNIT, runs_as_service

STOP_SERVICE = (
    f"the {UNIT} service is using the table's devices. Stop it with `sudo systemctl stop {UNIT}`, "
    f"and start it again afterwards with `sudo systemctl start {UNIT}`."
)
STOP_COMMAND = "another gammoneye is using the table's devices. Stop it with Ctrl-C in its terminal"


class DevicesHeld(Exception):
    """Another process has the devices. The message says how to stop it."""


@contextmanager
def hold_devices(folder: Path) -> Iterator[None]:
    """The system drops the lock with its process, so a crash or a power cut leaves none behind."""
    lock = FileLock(folder / "devices.lock", blocking=False)
    holder = folder / "devices.holder"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise DevicesHeld(_how_to_stop(holder)) from None
    except PermissionError:
        raise DevicesHeld(f"{folder} belongs to another user. Run this as the user who installed gammoneye.") from None
    except OSError:
        # A full or read-only disk must not keep a table from playing.
        pass
    with suppress(OSError):
        holder.write_text(UNIT if runs_as_service() else str(os.getpid()), encoding="ascii")
    try:
        yield
    finally:
        lock.release()


def _how_to_stop(holder: Path) -> str:
    try:
        name = holder.read_text(encoding="ascii", errors="replace")
    except OSError:
        name = ""
    if name.isdigit():
        return f"{STOP_COMMAND}, or with `kill {name}`."
    return STOP_SERVICE if name == UNIT else f"{STOP_COMMAND}."
