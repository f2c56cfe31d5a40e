"""A phone's browser as the camera. The web server hands over what the phone sends, and only the newest is kept."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator

from controller.devices.mjpeg import jpeg_size
from controller.devices.source import Source
from controller.formats.errors import phrase
from vision.frame import Frame

MOST_BYTES = 4_000_000
"""The most bytes of one frame. The page's are a tenth of this."""
MOST_SIDE_PX = 4096
"""The page sends at most 2304."""
MOST_PER_S = 60
"""Frames in any second: twice the most that the settings can ask for."""
STALE_S = 2.0
"""A frame that the network held up for longer shows a board that may have changed since."""
CLOCKS_COMPARED_S = 10.0
"""How far back the quickest delivery is looked for. A phone's clock stops while it sleeps, so older ones mislead."""
PAGES_REMEMBERED = 16


class NotAFrame(Exception):
    """The bytes are no JPEG of a size that a camera gives."""


class TooManyFrames(Exception):
    """The sender is beyond `MOST_PER_S`."""


class PageReplaced(Exception):
    """Another page has begun to send. Two cameras taking turns would make nonsense of the board."""


class PhoneCamera(Source):
    name = phrase("the phone")
    remedy = phrase("Wake it, and keep its camera page in front and on this network.")
    connects_itself = True

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.lock_wanted = False
        """Told to the page in the answer to each frame."""
        self._now = now
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._interrupted = False
        self._can_lock = False
        self._pages: deque[str] = deque(maxlen=PAGES_REMEMBERED)
        self._arrivals: deque[float] = deque(maxlen=MOST_PER_S)
        self._delays: deque[tuple[float, float]] = deque()
        """For recent frames: when each came, and that time less its own timestamp."""
        self._last_t = -math.inf

    def receive(self, page: str, taken_s: float, jpeg: bytes, *, can_lock: bool = False) -> None:
        """Takes a frame with its time on the page's own clock. The page that began to send last is the camera."""
        with self._arrival:
            now = self._now()
            if len(self._arrivals) == MOST_PER_S and now - self._arrivals[0] < 1:
                raise TooManyFrames
            self._arrivals.append(now)
            if not 0 < max(jpeg_size(jpeg) or (0,)) <= MOST_SIDE_PX:
                raise NotAFrame
            if page not in self._pages:
                # A new page meters the light afresh, so it counts as a new connection.
                self._interrupted |= bool(self._pages)
                self._pages.append(page)
                self._delays.clear()
            elif page != self._pages[-1]:
                raise PageReplaced
            self._can_lock = can_lock
            t = self._on_our_clock(taken_s, now)
            if t > self._last_t and now - t < STALE_S:
                self._newest, self._last_t = Frame(t, jpeg), t
            self._arrival.notify()

    def pictures(self) -> Generator[Frame]:
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._newest or self._interrupted)
                if self._interrupted or self._newest is None:
                    self._interrupted = False
                    return
                frame, self._newest = self._newest, None
            yield frame

    def interrupt(self) -> None:
        with self._arrival:
            self._interrupted = True
            self._arrival.notify()

    def lock(self) -> bool:
        self.lock_wanted = self._can_lock
        return self.lock_wanted

    def unlock(self) -> None:
        self.lock_wanted = False

    def _on_our_clock(self, taken_s: float, now: float) -> float:
        """The quickest recent delivery is taken to have needed no time, so the network's jitter drops out."""
        self._delays.append((now, now - taken_s))
        while self._delays[0][0] < now - CLOCKS_COMPARED_S:
            self._delays.popleft()
        return min(now, taken_s + min(delay for _, delay in self._delays))
