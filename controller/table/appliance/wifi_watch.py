"""While the Pi has no network, looks for a Wi-Fi QR code under its camera, and joins that network."""

import hmac
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from controller.devices import wifi
from controller.devices.wifi import WifiError
from controller.feedback import sounds
from controller.feedback.sounds import Sound
from controller.referee.progress import Phase
from controller.table.loop import Loop
from vision.frame import BrokenFrame

LOOK_S = 2.0
SELDOM_S = 10.0
"""The time between looks during a game, which they must not slow, and between checks of a working network."""
RETRY_S = 30.0
"""The time before a code that failed is tried again. The phone may still be lying there."""
PASS_LASTS_S = 120.0


def directors_pass(credential: str) -> str:
    """The text of the QR code that lets a tournament table accept a Wi-Fi code. It does not reveal the credential."""
    return "GAMMONEYE:" + hmac.digest(credential.encode(), b"wifi", "sha256")[:10].hex().upper()


class WifiWatch:
    def __init__(
        self,
        loop: Loop,
        needs_pass: str | None,
        tell: Callable[[str, Sound], object],
        on_joined: Callable[[], object],
    ) -> None:
        """With `needs_pass`, that code must be shown first, so that no player can move a table to another network."""
        self._loop = loop
        self._pass = needs_pass
        self._tell = tell
        self._on_joined = on_joined
        self._open_until = -math.inf if needs_pass else math.inf
        self._answered = ("", -math.inf)
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="wifi", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def look(self) -> float:
        """Looks once, if there is no network. Gives the time until the next look."""
        with suppress(WifiError, BrokenFrame):
            if not wifi.is_connected():
                if (frame := self._loop.table.frame) and (code := wifi.read_code(frame.picture)):
                    self._answer(code)
                view = self._loop.snapshot.view()
                playing = view.live and view.state.game.entries and view.progress.phase is not Phase.RESTORE
                return SELDOM_S if playing else LOOK_S
        return SELDOM_S

    def _watch(self) -> None:
        wait = LOOK_S
        while not self._closed.wait(wait):
            wait = self.look()

    def _answer(self, code: str) -> None:
        if code == self._answered[0] and time.monotonic() - self._answered[1] < RETRY_S:
            return
        if code == self._pass:
            self._open_until = time.monotonic() + PASS_LASTS_S
            self._tell("The director's pass was read. Now show the Wi-Fi code.", sounds.MENDED)
        else:
            try:
                self._join(code)
            except WifiError as error:
                self._tell(f"The network was not joined: {error}", sounds.ERROR)
        self._answered = code, time.monotonic()

    def _join(self, code: str) -> None:
        if (network := wifi.network_in(code)) is None:
            return
        if time.monotonic() > self._open_until:
            raise WifiError("in a tournament, the director's pass must be shown first.")
        self._tell(f"Joining the network {network.name}.", sounds.START)
        wifi.join(network)
        self._tell(f"Joined the network {network.name}.", sounds.WIN)
        self._on_joined()
