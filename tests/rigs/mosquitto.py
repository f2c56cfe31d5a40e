"""A real Mosquitto broker on loopback, which can be stopped and started again on the same port."""

import getpass
import socket
import subprocess
from pathlib import Path

from tests.rigs.waiting import wait_until


class Mosquitto:
    def __init__(self, program, folder, *lines):
        """`lines` are configuration for the listener. Without any, everyone is let in."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        configuration = Path(folder) / "mosquitto.conf"
        head = [f"user {getpass.getuser()}", "log_dest none", f"listener {self.port} 127.0.0.1"]
        configuration.write_text("\n".join([*head, *(lines or ["allow_anonymous true"]), ""]))
        self._command = [program, "-c", configuration]
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._process = subprocess.Popen(self._command)
        wait_until(self._listens)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None, "Mosquitto did not accept its configuration"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
