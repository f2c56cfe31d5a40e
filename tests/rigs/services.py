"""Stand-ins for `nmcli` and `systemctl`, first on PATH, and for NetworkManager's bus. Nothing reaches the real ones."""

import os
import socket
from pathlib import Path

from tests.rigs.bus import StandInBusService

SCRIPT = """#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
*device) printf 'loopback:connected (externally)\\nethernet:unavailable\\nwifi:'; cat state; exit ;;
esac
printf '%s\\n' "$(basename "$0")" "$@" "" >> calls
case "$*" in
*"connection up"*)
    if [ "$(grep -c '^up$' calls)" -le "$(cat refusals)" ]; then echo "Error: Secrets were required" >&2; exit 4; fi
    echo connected > state ;;
esac
"""


class StandInServices:
    def __init__(self, folder, dbus_daemon):
        self.folder = Path(folder) / "services"
        self.folder.mkdir()
        for name in ("nmcli", "systemctl"):
            (self.folder / name).write_text(SCRIPT)
            (self.folder / name).chmod(0o755)
        (self.folder / "calls").touch()
        self.set_state("disconnected")
        self.refuse_to_join(0)
        self.bus = StandInBusService(dbus_daemon, "org.freedesktop.NetworkManager", {"AddConnection": ("o", ("/1",))})
        self.manager = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.manager.bind(str(self.folder / "notify"))

    def environment(self):
        """Under which `play` takes itself for the service."""
        return {
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "NOTIFY_SOCKET": self.manager.getsockname(),
            "DBUS_SYSTEM_BUS_ADDRESS": self.bus.address,
        }

    def set_state(self, state):
        (self.folder / "state").write_text(f"{state}\n")

    def refuse_to_join(self, times):
        (self.folder / "refusals").write_text(str(times))

    def connections(self):
        """The properties of each connection that was added."""
        return [
            {name: value for group in settings.values() for name, (_, value) in group.items()}
            for _, (settings,) in self.bus.calls
        ]

    def calls(self):
        """The words of each call that would change something."""
        return [call.split("\n") for call in (self.folder / "calls").read_text().split("\n\n")[:-1]]

    def close(self):
        self.manager.close()
        self.bus.close()
