"""When a table can spare the time to analyse its stored matches."""

import time
from collections.abc import Callable

from controller.feedback.view import Role
from controller.table.snapshot import Snapshot

LEFT_ALONE_S = 300.0
"""A game in which nothing has happened for this long has been left for another day."""


class Idleness:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._events: object = None
        self._since = now()

    def holds(self, snapshot: Snapshot) -> bool:
        """True between games and matches, and during practice. Call it every few seconds."""
        view = snapshot.view(Role.DIRECTOR)
        if snapshot.events is not self._events:
            self._events, self._since = snapshot.events, self._now()
        playing = bool(view.state.game.entries or view.state.roll) and not (view.state.over or view.coaching.exercise)
        return not playing or self._now() - self._since >= LEFT_ALONE_S
