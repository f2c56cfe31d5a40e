"""The one thread that touches the table. Frames and orders come in through one queue, and snapshots go out."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import NamedTuple

from controller.feedback.view import Role
from controller.match.orders import Objection, Refused
from controller.table.orders import Order
from controller.table.snapshot import Snapshot
from controller.table.table import Table
from vision.frame import Frame

TICK_S = 0.1
"""How often time passes when no frame comes: the clock's seconds must not visibly limp."""
MOST_WAITING = 256
"""Orders in the queue. People cannot press this many before the loop has looked at one frame."""
FAREWELL_S = 2.0
"""How long an output may take to finish when the loop ends."""
FAILING_S = 30.0
"""When every frame has failed for this long, the table only seems to watch. A restart resumes the match."""

log = logging.getLogger(__name__)


class _Waiting(NamedTuple):
    t: float
    order: Order
    by: Role
    done: Future[None]


class Loop:
    """`now` is the clock that the frames are stamped with. Every method but `run` may be called from any thread."""

    def __init__(self, table: Table, now: Callable[[], float] = time.monotonic) -> None:
        self.table = table
        self.snapshot = table.snapshot
        self._now = now
        self._arrival = threading.Condition()
        self._orders: deque[_Waiting] = deque()
        self._frame: Frame | None = None
        self._stopping = False
        self._watchers: list[_Watcher] = []
        self._failing_since: float | None = None
        self._logged = ""

    def offer(self, frame: Frame) -> None:
        """Gives the loop a frame without waiting. A frame that is still waiting gives way to the newer one."""
        with self._arrival:
            self._frame = frame
            self._arrival.notify()

    def submit(self, order: Order, by: Role = Role.PLAYER) -> Future[None]:
        """The future is done once the order's effect is in `snapshot`, or holds `Refused`."""
        done: Future[None] = Future()
        with self._arrival:
            if self._stopping or len(self._orders) >= MOST_WAITING:
                done.set_exception(Refused(Objection.BUSY))
            else:
                self._orders.append(_Waiting(self._now(), order, by, done))
                self._arrival.notify()
        return done

    def watch(self, output: Callable[[Snapshot], float | None]) -> None:
        """Calls the output with each new snapshot, on a thread of its own. A slow one skips to the newest.

        An output that returns a number is called again after that many seconds even if nothing has changed.
        """
        self._watchers.append(_Watcher(output, lambda: self.snapshot))

    def run(self, alive: Callable[[], None] = lambda: None) -> None:
        """Runs the table until `stop`. `alive` is called on every round, for a watchdog."""
        try:
            while self._round():
                alive()
        finally:
            self.stop()
            for waiting in self._orders:
                if waiting.done.set_running_or_notify_cancel():
                    waiting.done.set_exception(Refused(Objection.BUSY))
            for watcher in self._watchers:
                watcher.close()

    def stop(self) -> None:
        with self._arrival:
            self._stopping = True
            self._arrival.notify()

    def _round(self) -> bool:
        with self._arrival:
            self._arrival.wait_for(lambda: self._stopping or self._orders or self._frame, TICK_S)
            if self._stopping:
                return False
            frame, self._frame = self._frame, None
            orders, self._orders = self._orders, deque()
        # In the order in which they happened, so that a player never pays for the time that a frame takes to read.
        for waiting in orders:
            if frame and frame.t < waiting.t:
                self._see(frame)
                frame = None
            self._carry_out(waiting)
        if frame:
            self._see(frame)
        elif not orders:
            with self._survived():
                self.table.tick(self._now())
        self._publish()
        return True

    def _see(self, frame: Frame) -> None:
        if self._failing_since is None:
            self._failing_since = frame.t
        with self._survived(unless=frame.t - self._failing_since > FAILING_S):
            self.table.see(frame)
            self._failing_since = None

    @contextmanager
    def _survived(self, *, unless: bool = False) -> Iterator[None]:
        """A fault in one frame or order must not end the match. The same fault is not logged again and again."""
        try:
            yield
        except Exception as error:
            if unless:
                raise
            if repr(error) != self._logged:
                self._logged = repr(error)
                log.exception("A frame or an order failed. The table goes on with the next.")

    def _carry_out(self, waiting: _Waiting) -> None:
        if not waiting.done.set_running_or_notify_cancel():
            return
        refused: Refused | None = Refused(Objection.BUSY)
        with self._survived():
            self.table.tick(waiting.t)
            try:
                self.table.obey(waiting.order, waiting.by)
                refused = None
            except Refused as error:
                refused = error
        self._publish()
        if refused:
            waiting.done.set_exception(refused)
        else:
            waiting.done.set_result(None)

    def _publish(self) -> None:
        if self.table.snapshot is not self.snapshot:
            self.snapshot = self.table.snapshot
            for watcher in self._watchers:
                watcher.wake.set()


class _Watcher:
    def __init__(self, output: Callable[[Snapshot], float | None], newest: Callable[[], Snapshot]) -> None:
        self.wake = threading.Event()
        self.wake.set()
        self._closing = False
        self._thread = threading.Thread(target=self._follow, args=(output, newest), name="output", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self.wake.set()
        self._thread.join(FAREWELL_S)

    def _follow(self, output: Callable[[Snapshot], float | None], newest: Callable[[], Snapshot]) -> None:
        again, shown, closing, failed = None, None, False, False
        while not closing:
            self.wake.wait(again)
            self.wake.clear()
            closing = self._closing
            if newest() is shown and again is None:
                continue
            try:
                again, failed = output(shown := newest()), False
            except Exception:
                # The game matters more than any one lamp or page.
                if not failed:
                    log.exception("An output failed. The table goes on without it until it works again.")
                again, failed = None, True
