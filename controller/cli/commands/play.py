"""`gammoneye play`: the live table."""

import signal
import sys
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from controller.cli.consoles import messages
from controller.cli.dialogue import Dialogue
from controller.cli.live_table import open_live_table
from controller.cli.options import CameraOption, LengthOption, TournamentOption
from controller.cli.refusal import Refusal
from controller.devices.awake import kept_awake
from controller.devices.camera import CameraError, finds_a_camera
from controller.devices.holding import DevicesHeld
from controller.devices.systemd import Notifier
from controller.hall.broker import BrokerError
from controller.library.journal import JournalError
from controller.library.paths import find_paths
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings
from controller.web.serving.server import CannotListen, is_loopback

_UNUSABLE = (SettingsError, CameraError, DevicesHeld, JournalError, CannotListen, BrokerError)

HostOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Where the pages listen: 127.0.0.1, or 0.0.0.0 for the local network."),
]
PortOption = Annotated[
    int | None, typer.Option(min=0, max=65535, help="The pages' port. A phone as the camera takes the next one.")
]


def command(
    tournament: TournamentOption = False,
    length: LengthOption = None,
    camera: CameraOption = None,
    host: HostOption = None,
    port: PortOption = None,
) -> None:
    """Referee a live board, on LEDs, display, web page and this terminal. Ctrl-C stops it and loses nothing."""
    flags: dict[str, dict[str, Any]] = {
        "tournament": {"enabled": tournament or None},
        "match": {"length": length},
        "camera": {"source": camera or None},
        "web": {"host": host or None, "port": port},
    }
    overrides = {section: given for section, keys in flags.items() if (given := _given(keys))}
    try:
        if _phone_is_wanted(load_settings(overrides=overrides)):
            overrides["camera"] = {"source": "phone"}
        _Runs(overrides).play()
    except _UNUSABLE as error:
        raise Refusal(str(error)) from error


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flags.items() if value is not None}


def _phone_is_wanted(settings: Settings) -> bool:
    """It is offered where there is no camera. It opens a port to the network, so it is never taken unasked."""
    if settings.camera.source.strip().lower() != "auto" or finds_a_camera():
        return False
    messages.print("No camera was found. A phone will do, with no app: `gammoneye play --camera phone`.")
    return bool(Dialogue(attended=sys.stdin.isatty()).confirm("Use a phone as the camera now?"))


class _Runs:
    """Runs the table until it is stopped, and afresh from the settings whenever a restart is asked for."""

    def __init__(self, overrides: dict[str, dict[str, Any]]) -> None:
        self._overrides = overrides
        self._notifier = Notifier()
        self._loop: Loop | None = None
        self._again = self._stopped = False

    def play(self) -> None:
        settings = load_settings(overrides=self._overrides)
        with kept_awake(screen=True), ExitStack() as stack:
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: self._stop()))
            self._run(settings, self._overrides.get("match", {}).get("length"))
            while self._again and not self._stopped:
                try:
                    self._run(newer := load_settings(overrides=self._overrides))
                    settings = newer
                except _UNUSABLE as error:
                    # Its page must come back, since there may be no other way to mend the settings.
                    messages.print(f"{error} The table goes on with its earlier settings.", style="yellow")
                    self._run(settings)

    def _run(self, settings: Settings, length: int | None = None) -> None:
        self._again = False
        # A phone cannot reach the usual address, which is this computer's own. One given as a flag is obeyed.
        everywhere = is_loopback(settings.web.host) and "host" not in self._overrides.get("web", {})
        with ExitStack() as stack:
            phone_host = "0.0.0.0" if everywhere else settings.web.host
            self._loop = open_live_table(stack, settings, find_paths(), phone_host, length, self._restart)
            self._notifier.ready()
            if self._stopped or self._again:
                self._loop.stop()
            self._loop.run(self._notifier.alive)
            if self._stopped or not self._again:
                self._notifier.stopping()

    def _restart(self) -> None:
        self._again = True
        if self._loop:
            self._loop.stop()

    def _stop(self) -> None:
        self._stopped = True
        if self._loop:
            self._loop.stop()
