"""Plain LEDs, one to a pin, and the whole of a table's lamps."""

import threading
from collections.abc import Callable, Mapping
from typing import Protocol

from controller.feedback.lights import DARK, Colour, Lamp

LIT_FROM = 100
"""A plain LED is on from this strength of 255, so that it still shows a pulse as a slow blink."""


class Shows(Protocol):
    def show(self, colours: Mapping[Lamp, Colour]) -> None: ...

    def close(self) -> None: ...


class PlainLamps:
    """LEDs of one colour, which show a lamp's pattern only."""

    def __init__(self, switches: Mapping[Lamp, Callable[[bool], None]]) -> None:
        self.switches = switches

    def show(self, colours: Mapping[Lamp, Colour]) -> None:
        for lamp, switch in self.switches.items():
            switch(max(colours.get(lamp, DARK)) >= LIT_FROM)

    def close(self) -> None:
        self.show({})


class Lamps:
    """Shows the same colours on every part. Once closed it stays dark, whatever another thread still sends."""

    def __init__(self, *parts: Shows) -> None:
        self._parts = parts
        self._lock = threading.Lock()

    def show(self, colours: Mapping[Lamp, Colour]) -> None:
        with self._lock:
            for part in self._parts:
                part.show(colours)

    def close(self) -> None:
        with self._lock:
            parts, self._parts = self._parts, ()
        for part in parts:
            part.close()
