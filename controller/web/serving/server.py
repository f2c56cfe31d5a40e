"""Runs a web application on a thread of its own, so that no visitor can delay the referee."""

import asyncio
import errno
import ipaddress
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import anyio.to_thread
import uvicorn
from starlette.types import ASGIApp

from controller.feedback.language import language
from controller.stopping import in_background
from controller.table.settings import WebSettings
from controller.web.serving.connections import Listener

HTTPS_SHARE = 0.1
"""The share of the most connections that HTTPS gets. It serves only a phone as the camera."""
MOST_WORKERS = 6
"""Threads for requests that read the disk. They stay once started, and more would only slow the referee."""
FAREWELL_S = 1
"""How long a stopping server waits for a viewer that has stopped reading."""
LAST_PORT = 65535
PORTS_TRIED = 20
"""So many ports are tried in a row, so that a link stays the same from day to day.

After them, any free port is taken.
"""
_ANY_OUTSIDE_ADDRESS = ("192.0.2.1", 9)
"""Reserved for documentation. Only the route to it is looked up; nothing is sent."""


class CannotListen(Exception):
    """The address cannot be served. The message says why, and what to do."""


class UsualPort(int):
    """A port that nobody asked for. If it is taken, the next free one will do."""


@dataclass(frozen=True, slots=True)
class Address:
    """Where visitors find the server."""

    host: str
    port: int
    scheme: str = "http"

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}/"


@contextmanager
def listening(
    app: ASGIApp, host: str, port: int, certificate: Path | None = None, language_code: str = "en"
) -> Iterator[Address]:
    """Serves the application while the block runs. Port 0 takes any free port, and a `UsualPort` may move on.

    With a `certificate`, a PEM file that also holds its key, it speaks HTTPS.
    """
    listener = Listener(_bound(host, port), HTTPS_SHARE if certificate else 1)
    config = uvicorn.Config(
        listener.tracking(app),
        lifespan="off",
        ws="none",
        ssl_certfile=certificate,
        log_config=None,
        log_level="error",
        access_log=False,  # It would hold the token.
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=FAREWELL_S,
    )
    server = uvicorn.Server(config)
    with listener:
        bound_host, bound_port = listener.getsockname()[:2]
        if port and bound_port != port:
            _ = language(language_code).gettext
            print(
                _("Port {usual} is taken, so port {port} is used instead.", usual=port, port=bound_port),
                file=sys.stderr,
            )
        with in_background(lambda: _run(server, listener), "web", lambda: setattr(server, "should_exit", True)):
            yield Address(reached_at(bound_host), bound_port, "https" if certificate else "http")


def _run(server: uvicorn.Server, listener: Listener) -> None:
    async def serve() -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = MOST_WORKERS
        await server.serve([listener])

    # Other event loops accept connections without asking the listener.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(serve())


def port_in(web: WebSettings) -> int:
    """The port that the settings or a flag name, or else the usual one."""
    return web.port if "port" in web.model_fields_set else UsualPort(web.port)


def _bound(host: str, port: int) -> socket.socket:
    if not isinstance(port, UsualPort):
        return _bound_exactly(host, port)
    for nearby in range(port, LAST_PORT + 1)[:PORTS_TRIED]:
        with suppress(CannotListen):
            return _bound_exactly(host, nearby)
    return _bound_exactly(host, 0)


def _bound_exactly(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(
                f"port {port} is busy: another gammoneye, or some other program, is listening there. "
                "Stop it, or choose another port."
            ) from error
        if error.errno == errno.EACCES:
            raise CannotListen(f"port {port} is reserved for the system. Choose one above 1023.") from error
        raise CannotListen(
            f"cannot listen on {host!r}, which is not an address of this machine. "
            "Use 127.0.0.1 for this machine alone, or 0.0.0.0 for the local network."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # A verdict must not wait for more to send.
    return listener


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def own_end(host: str) -> str:
    """Where a program on this machine finds a server that listens on the host, with or without a network."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def reached_at(host: str) -> str:
    """Where visitors find a server that listens on the host. For any address, that is where a phone finds it."""
    if host not in ("0.0.0.0", "::"):
        return host
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(_ANY_OUTSIDE_ADDRESS)
        except OSError:  # The network is not up yet, so only the name is known.
            return f"{socket.gethostname()}.local"
        return str(probe.getsockname()[0])
