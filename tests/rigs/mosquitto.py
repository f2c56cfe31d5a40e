"""A real Mosquitto broker on loopback, which can be stopped and started again on the same port."""

import getpass
import socket
import subprocess
from pathlib import Path
from typing import Self

from tests.rigs.waiting import wait_until


class Mosquitto:
    def __init__(self, program: str, folder: Path, *lines: str) -> None:
        """`lines` are configuration for the listener. Without any, everyone is let in."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        configuration = folder / "mosquitto.conf"
        head = [f"user {getpass.getuser()}", "log_dest none", f"listener {self.port} 127.0.0.1"]
        configuration.write_text("\n".join([*head, *(lines or ["allow_anonymous true"]), ""]))
        self._command = [program, "-c", str(configuration)]
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._process = subprocess.Popen(self._command)
        wait_until(self._listens)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _listens(self) -> bool:
        assert self._process.poll() is None, "Mosquitto did not accept its configuration"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
