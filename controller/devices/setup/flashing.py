"""Puts the firmware on the Pico with mpremote, MicroPython's own tool."""

import subprocess
import sys
from importlib.resources import as_file, files

from controller.devices.display import DisplayFault
from controller.devices.serial_port import find_port
from controller.devices.settings import DisplaySettings
from controller.formats.errors import phrase

FLASH_S = 30


def flash(settings: DisplaySettings) -> None:
    """Replaces main.py on a Pico that runs MicroPython, and restarts it. Raises DisplayFault."""
    port = find_port(settings)
    with as_file(files("firmware") / "main.py") as main:
        # `resume` spares a soft reset, which the full one at the end makes needless.
        steps = ["connect", f"port:{port}", "resume", "fs", "cp", str(main), ":main.py", "+", "reset"]
        try:
            done = subprocess.run(
                [sys.executable, "-m", "mpremote", *steps], capture_output=True, text=True, timeout=FLASH_S
            )
        except subprocess.TimeoutExpired:
            raise DisplayFault(
                phrase("the Pico on {port} does not answer. Plug it in again and repeat this.", port=port)
            ) from None
    if done.returncode:
        said = (done.stdout + done.stderr).strip().rpartition("\n")[2]
        raise DisplayFault(
            phrase("the firmware was not copied ({error}). Plug the Pico in again and repeat this.", error=said)
        )
