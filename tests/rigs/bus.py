"""A D-Bus of the test's own, and a stand-in for one service on it."""

import subprocess
import threading
from contextlib import suppress

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection


class StandInBusService:
    def __init__(self, daemon, name, answers):
        """`answers` gives each method's signature and values. Any other method is denied."""
        self.answers, self.calls = answers, []
        self._daemon = subprocess.Popen(
            [daemon, "--session", "--nofork", "--print-address"], stdout=subprocess.PIPE, text=True
        )
        self.address = self._daemon.stdout.readline().strip()
        self._connection = open_dbus_connection(self.address)
        self._connection.send_and_get_reply(message_bus.RequestName(name))
        self._server = threading.Thread(target=self._serve, daemon=True)
        self._server.start()

    def _serve(self):
        with suppress(OSError), self._connection as connection:
            while message := connection.receive():
                if message.header.message_type is MessageType.method_call:
                    self.calls.append((method := message.header.fields[HeaderFields.member], message.body))
                    denied = new_error(message, "org.freedesktop.DBus.Error.AccessDenied", "s", ("Not allowed",))
                    answer = self.answers.get(method)
                    connection.send(new_method_return(message, *answer) if answer else denied)

    def close(self):
        self._daemon.terminate()
        self._daemon.communicate()
        self._server.join()
