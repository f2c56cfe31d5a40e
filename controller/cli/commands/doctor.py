"""`gammoneye doctor`: checks each part of a table and says how to mend it."""

import sys
import time
from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from controller.cli.bringup import try_display, try_wiring
from controller.cli.dialogue import Dialogue
from controller.cli.options import CameraOption
from controller.cli.refusal import EXIT_FAULT_FOUND, Refusal
from controller.devices.display import DisplayFault
from controller.devices.holding import DevicesHeld, hold_devices
from controller.devices.setup import flashing
from controller.devices.setup.checks import CheckResult, Verdict, check_camera, check_pi, check_storage
from controller.library.paths import Paths, find_paths
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings

RESTART_S = 3.0
"""How long a Pico takes to restart and be found on USB again."""
_STYLES = {Verdict.OK: "green", Verdict.ABSENT: "dim", Verdict.WARNING: "yellow", Verdict.FAULT: "bold red"}


def command(
    camera: CameraOption = None,
    flash: Annotated[bool, typer.Option("--flash", help="Copy the firmware to the display, and check that.")] = False,
    ask: Annotated[
        bool | None,
        typer.Option("--ask/--no-ask", help="Ask what you see and hear.", show_default="in a terminal"),
    ] = None,
) -> None:
    """Check camera, pins, LEDs, buttons, buzzer and display, and say how to mend each fault."""
    dialogue = Dialogue(attended=sys.stdin.isatty() if ask is None else ask)
    paths, faults = find_paths(), 0
    try:
        settings = load_settings()
        with hold_devices(paths.home):
            for finding in _flashed(settings, dialogue) if flash else _findings(settings, paths, camera, dialogue):
                _report(finding)
                faults += finding.verdict is Verdict.FAULT
    except (SettingsError, DevicesHeld) as error:
        raise Refusal(str(error)) from error
    if faults:
        print(f"\n{faults} {'fault' if faults == 1 else 'faults'} to mend. Then run `gammoneye doctor` again.")
        raise typer.Exit(EXIT_FAULT_FOUND)
    print("\nNo faults found.")


def _findings(settings: Settings, paths: Paths, source: str | None, dialogue: Dialogue) -> Iterator[CheckResult]:
    in_use = str(paths.settings) if paths.settings.exists() else f"the defaults; to change them, write {paths.settings}"
    yield CheckResult("Settings", Verdict.OK, in_use)
    yield check_storage(paths.home)
    yield from check_pi(settings)
    yield check_camera(settings.camera, source)
    yield from try_wiring(settings, paths.led_map, dialogue)
    yield try_display(settings.display, dialogue)


def _flashed(settings: Settings, dialogue: Dialogue) -> Iterator[CheckResult]:
    try:
        flashing.flash(settings.display)
    except DisplayFault as fault:
        yield CheckResult("Firmware", Verdict.FAULT, str(fault))
        return
    yield CheckResult("Firmware", Verdict.OK, "copied to the Pico")
    time.sleep(RESTART_S)
    yield try_display(settings.display, dialogue)


def _report(finding: CheckResult) -> None:
    row = Table.grid(padding=(0, 1))
    row.add_column(width=7)
    row.add_column(width=13)
    row.add_column(overflow="fold")
    row.add_row(Text(finding.verdict, _STYLES[finding.verdict]), Text(finding.part), Text(finding.text))
    # A log keeps each finding on one line.
    Console(width=None if sys.stdout.isatty() else 1000).print(row)
