"""Runs the one site of `open`, `play` and `simulate`, and at it whichever table is asked for."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

from controller.cli.consoles import messages
from controller.cli.edited_library import edited_library
from controller.cli.refusal import Refusal
from controller.devices.camera import CameraError
from controller.devices.holding import DevicesHeld
from controller.devices.systemd import Notifier, runs_as_service
from controller.feedback.language import N_
from controller.hall.broker import BrokerError
from controller.library.journal import JournalError
from controller.progress.store import ProgressStore
from controller.stopping import on_stop
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings
from controller.web.house import CannotStart, House, NoCamera, Wish
from controller.web.serving.server import CannotListen, is_loopback
from controller.web.site import Server, Site

LOOK_S = 0.1
"""How often a site with no table looks whether it is to stop, or to start one."""

Opener = Callable[[ExitStack, Server], Loop]
"""Sets a table up at the site. The loop is ready to run, and the stack closes all."""

_UNUSABLE = (SettingsError, CameraError, DevicesHeld, JournalError, CannotListen, BrokerError)
_CAUSES: dict[type[Exception], str] = {
    CameraError: N_("The camera gives no picture."),
    DevicesHeld: N_("Another gammoneye is using the camera. Stop that one first."),
}
_OTHER_CAUSE = N_("The table cannot be started. The terminal says why.")


class Runs:
    """Serves until it is stopped, and afresh from the settings whenever a restart is asked for."""

    def __init__(self, overrides: dict[str, dict[str, Any]], *, host_given: bool = False) -> None:
        """`overrides` are the settings that flags give."""
        self._overrides, self._host_given = overrides, host_given
        self._notifier = Notifier()
        self._wishes: queue.SimpleQueue[tuple[Wish, Future[None]]] = queue.SimpleQueue()
        self._opener: Opener | None = None
        self._ends_with_table = False
        self._loop: Loop | None = None
        self._again = self._stopped = False

    def run(self, table: Opener | None, welcome: Callable[[House, Site], None] = lambda *_: None) -> None:
        """A program that begins with a `table` ends with it. One that begins with none is given to `welcome`."""
        self._opener, self._ends_with_table = table, table is not None
        try:
            settings = load_settings(overrides=self._overrides)
            with on_stop(self._stop):
                self._serve(settings, welcome)
                while self._again and not self._stopped:
                    try:
                        self._serve(newer := load_settings(overrides=self._overrides))
                        settings = newer
                    except _UNUSABLE as error:
                        # Its page must come back, since there may be no other way to mend the settings.
                        messages.print(f"{error} The table goes on with its earlier settings.", style="yellow")
                        self._serve(settings)
        except CannotListen as error:
            raise Refusal(f"{error} The options are --host and --port.") from error
        except _UNUSABLE as error:
            raise Refusal(str(error)) from error

    def real_table(self, camera: str | None = None) -> Opener:
        """Opens a real table with this camera, or else with that of the settings."""
        length = self._overrides.get("match", {}).get("length")

        def open_table(stack: ExitStack, server: Server) -> Loop:
            from controller.cli.live_table import open_live_table  # The home page does not wait for the drivers.

            nonlocal length
            settings = server.house.settings.changed("camera", {"source": camera})
            # A phone cannot reach the usual address, which is this computer's own. One given as a flag is obeyed.
            phone_host = "0.0.0.0" if is_loopback(settings.web.host) and not self._host_given else settings.web.host
            asked, length = length, None  # After a restart, the match on the table goes on whatever its length.
            return open_live_table(stack, server, settings, phone_host, asked, self._restart)

        return open_table

    def _serve(self, settings: Settings, welcome: Callable[[House, Site], None] = lambda *_: None) -> None:
        self._again = False
        with ExitStack() as stack:
            library = stack.enter_context(edited_library(settings.storage.evidence_mb))
            progress = ProgressStore(library.paths.progress, library.catalogue)
            server = Server(stack, House(settings, library, progress, None if runs_as_service() else self._switch))
            stack.callback(self._refuse_wishes)
            server.work_in_background()
            if self._opener:
                self._run_table(server, self._opener)
            else:
                welcome(server.house, server.without_table())
            while not (self._stopped or self._again or (self._ends_with_table and self._wishes.empty())):
                if self._wishes.empty():
                    time.sleep(LOOK_S)
                else:
                    self._grant(server, *self._wishes.get())
            if not self._again or self._stopped:
                self._notifier.stopping()

    def _grant(self, server: Server, wish: Wish, granted: Future[None]) -> None:
        from controller.cli.virtual_table import open_virtual_table

        self._ends_with_table = False
        openers: dict[Wish, Opener | None] = {NoCamera.SIMULATOR: open_virtual_table, NoCamera.NO_TABLE: None}
        self._opener = self.real_table(wish) if isinstance(wish, str) else openers[wish]
        try:
            if self._opener:
                self._run_table(server, self._opener, lambda: granted.set_result(None))
        except _UNUSABLE as error:
            messages.print(str(error), style="yellow")
            if not granted.done():
                granted.set_exception(CannotStart(_CAUSES.get(type(error), _OTHER_CAUSE)))
        finally:
            server.without_table()
            if not granted.done():
                granted.set_result(None)

    def _run_table(self, server: Server, opener: Opener, on_start: Callable[[], None] = lambda: None) -> None:
        with ExitStack() as stack:
            self._loop = loop = opener(stack, server)
            self._notifier.ready()
            on_start()
            if self._stopped or self._again or not self._wishes.empty():
                loop.stop()
            loop.run(self._notifier.alive)

    def _switch(self, wish: Wish) -> Future[None]:
        granted: Future[None] = Future()
        self._wishes.put((wish, granted))
        self._end_table()
        return granted

    def _refuse_wishes(self) -> None:
        while not self._wishes.empty():
            self._wishes.get()[1].set_exception(CannotStart(_OTHER_CAUSE))

    def _restart(self) -> None:
        self._again = True
        self._end_table()

    def _stop(self) -> None:
        self._stopped = True
        self._end_table()

    def _end_table(self) -> None:
        if self._loop:
            self._loop.stop()
