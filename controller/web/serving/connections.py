"""Keeps a flood of connections from locking visitors out, or from using up the files that the table needs.

Uvicorn's own limit cannot do this. It counts a connection that asks for nothing, never closes it, and turns the
newcomer away instead.
"""

import asyncio
import socket
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_CONNECTIONS = 600
"""The most that are open at once, for viewers and all other requests together."""
SHARE_OF_FILES = 0.6
"""The share of the process's open files that connections may take. The table needs the rest."""
IDLE_S = 10.0
"""How long a new connection may stay open without asking for anything."""
MOST_CLOSING = 16
"""While so many connections have been hung up on and still hold a file, no new one is accepted."""


@dataclass(slots=True)
class _Connection:
    socket: socket.socket
    host: str
    path: str | None = None
    """The path of the request that is being answered. It is None before the first request, and empty after one."""


class Listener(socket.socket):
    """A listening socket that makes room for each new connection. Only the server's thread may use it."""

    def __init__(self, bound: socket.socket, share: float = 1) -> None:
        """`share` is its part of the most connections, for a second server in the same process."""
        super().__init__(fileno=bound.detach())
        self._most = int(share * _most_connections())
        self._open: dict[tuple[str, int], _Connection] = {}
        self._closing: list[socket.socket] = []

    def accept(self) -> tuple[socket.socket, Any]:
        self._closing = [each for each in self._closing if each.fileno() >= 0]
        if len(self._closing) >= MOST_CLOSING:
            raise BlockingIOError
        accepted, address = super().accept()
        self._open = {at: each for at, each in self._open.items() if each.socket.fileno() >= 0}
        if len(self._open) >= self._most:
            self._hang_up(self._open.pop(self._most_dispensable()))
        new = self._open[address[:2]] = _Connection(accepted, address[0])
        asyncio.get_running_loop().call_later(IDLE_S, self._hang_up_if_silent, new)
        return accepted, address

    def tracking(self, app: ASGIApp) -> ASGIApp:
        """The application, with the path of each request noted on its connection."""

        async def tracked(scope: Scope, receive: Receive, send: Send) -> None:
            if connection := self._open.get(scope["client"]):  # Otherwise it has just been hung up on.
                connection.path = scope["path"]
                try:
                    await app(scope, receive, send)
                finally:
                    connection.path = ""
            else:
                await Response(status_code=503)(scope, receive, send)

        return tracked

    def _most_dispensable(self) -> tuple[str, int]:
        """The oldest on the commonest path, from the host with most of those. So a flood pushes out only itself."""
        [(path, _)] = Counter(each.path for each in self._open.values()).most_common(1)
        [(host, _)] = Counter(each.host for each in self._open.values() if each.path == path).most_common(1)
        return next(at for at, each in self._open.items() if (each.path, each.host) == (path, host))

    def _hang_up_if_silent(self, connection: _Connection) -> None:
        if connection.path is None:
            self._hang_up(connection)

    def _hang_up(self, connection: _Connection) -> None:
        """Ends the stream. The server notices that, and closes the socket."""
        self._closing.append(connection.socket)
        with suppress(OSError):
            connection.socket.shutdown(socket.SHUT_RDWR)


def _most_connections() -> int:
    if sys.platform == "win32":
        return int(512 * SHARE_OF_FILES)  # As many as its select() can wait for.
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return MAX_CONNECTIONS if files == resource.RLIM_INFINITY else min(MAX_CONNECTIONS, int(files * SHARE_OF_FILES))
