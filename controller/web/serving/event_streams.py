"""Server-sent events that carry the newest state, never a backlog.

Whoever publishes only stores a value. A slow viewer skips to the newest, and a new one starts from it, so catching
up after a lost connection needs nothing more.
"""

import asyncio
import json
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Collection, Hashable, Iterator, Mapping
from contextlib import ExitStack, aclosing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sse_starlette import EventSourceResponse, ServerSentEvent

HEARTBEAT_S = 10
"""Lets both ends notice a connection that died silently. live.js gives up after two and a half of these."""
HEARTBEAT = ServerSentEvent("0", event="heartbeat", sep="\n")
COMMENT = ServerSentEvent(comment="", sep="\n")
"""The heartbeat for other people's programs, since every client skips a comment."""

Value = TypeVar("Value")


def json_text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


class Channel(Generic[Value]):
    """The newest value of something that viewers follow."""

    def __init__(self, first: Value) -> None:
        self.value = first
        self.closed = False
        self._lock = threading.Lock()
        self._wakers: set[Callable[[], None]] = set()
        self._rendered: tuple[Value, dict[Hashable, str]] = (first, {})

    def publish(self, value: Value) -> None:
        """Stores a new value. It may be called from any thread, and never waits for a viewer."""
        self.value = value
        with self._lock:
            for wake in self._wakers:
                wake()

    def close(self) -> None:
        """Ends every stream that follows the channel, so that the server can stop at once."""
        self.closed = True
        self.publish(self.value)

    @contextmanager
    def waking(self, wake: Callable[[], None]) -> Iterator[None]:
        """Calls `wake` at each new value while the block runs."""
        with self._lock:
            self._wakers.add(wake)
        try:
            yield
        finally:
            with self._lock:
                self._wakers.remove(wake)

    def text(self, render: Callable[[Value], object]) -> str:
        """The newest value as JSON, rendered once for all viewers. Only the server's thread may call it."""
        value = self.value
        if self._rendered[0] is not value:
            self._rendered = (value, {})
        texts = self._rendered[1]
        if render not in texts:
            texts[render] = json_text(render(value))
        return texts[render]


@dataclass(frozen=True, slots=True)
class Feed:
    """A channel as one audience sees it. Viewers who share the same `render` share its work."""

    channel: Channel[Any]
    render: Callable[[Any], object]

    def text(self) -> str:
        return self.channel.text(self.render)


def stream(
    feeds: Mapping[str, Feed], visit: Channel[None] | None = None, heartbeat: ServerSentEvent = HEARTBEAT
) -> EventSourceResponse:
    """Sends several feeds, each under its name, on one connection: a browser opens only six to a host.

    The stream ends when a feed's channel closes, or the viewer's `visit`.
    """
    channels = {feed.channel for feed in feeds.values()} | ({visit} if visit else set())
    return stream_of_texts(lambda: {name: feed.text() for name, feed in feeds.items()}, _changes(channels), heartbeat)


def stream_of_texts(
    newest: Callable[[], Mapping[str, str]], beats: AsyncGenerator[None, None], heartbeat: ServerSentEvent = HEARTBEAT
) -> EventSourceResponse:
    """At each beat, sends those of the newest texts that have changed. The first word of a text's key names its event.

    Nothing is repeated, and the heartbeat keeps its own time: in silent mode, any extra message would tell a spectator
    that the director had been told something.
    """

    async def news() -> AsyncIterator[bytes]:
        sent: Mapping[str, str] = {}
        async with aclosing(beats):
            async for _ in beats:
                earlier, sent = sent, newest()
                fresh = [(key.partition(" ")[0], text) for key, text in sent.items() if text != earlier.get(key)]
                if fresh:
                    yield b"".join(ServerSentEvent(text, event=name, sep="\n").encode() for name, text in fresh)

    return EventSourceResponse(news(), ping=HEARTBEAT_S, ping_message_factory=lambda: heartbeat)


async def _changes(channels: Collection[Channel[Any]]) -> AsyncGenerator[None, None]:
    """Yields at once, and then whenever a channel has a new value, until one of them closes."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The server has stopped.
            if not changed.is_set():
                loop.call_soon_threadsafe(changed.set)

    with ExitStack() as stack:
        for channel in channels:
            stack.enter_context(channel.waking(wake))
        while not any(channel.closed for channel in channels):
            changed.clear()
            yield
            await changed.wait()
