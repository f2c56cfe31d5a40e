"""A virtual set under a virtual camera. Frames are all that leaves it for the referee."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from controller.rules import Side
from controller.simulation.pieces import Pieces
from controller.stopping import in_background
from vision.frame import Frame
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio

FRAME_S = 0.1
SLOWEST_FRAME_S = 30.0
COLLECTING_S = 0.7
"""The pause between picking dice up and throwing them: quick for a person, and several frames for the camera."""

Acting = Iterable[tuple[float, Scene]]


@dataclass(frozen=True, slots=True)
class Arrangement:
    """How the table stands, for whoever draws it. `serial` grows with every change."""

    pieces: Pieces
    colours: Mapping[str, str]
    acting: bool
    serial: int = 0


@lru_cache(maxsize=2)
def studio_for(set_number: int) -> Studio:
    return Studio(set_number)


class VirtualTable:
    """The simulator's set.

    Its methods may be called from any thread. While it acts, only `take_over` has any effect.
    """

    def __init__(self, pieces: Pieces, luck: Random, acting: Acting | None = None) -> None:
        self.luck = luck
        self.arrangement = Arrangement(pieces, studio_for(pieces.set_number).colours, acting is not None)
        self.on_change: Callable[[Arrangement], None] = lambda _: None
        self._scenes = iter(acting or ())
        self._acted: tuple[float, Scene] | None = None
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._filming = threading.Condition()
        self._filmed_serial = -1

    def change(self, how: Callable[[Pieces], Pieces]) -> None:
        with self._lock:
            if not self.arrangement.acting:
                self._lay(how(self.arrangement.pieces), acting=False)

    def throw(self, side: Side | None, values: tuple[int, int] | None) -> None:
        """Dice that are still on the board are picked up first, which takes a moment."""
        if self.arrangement.pieces.dice:
            self.change(lambda pieces: replace(pieces, dice=()))
            time.sleep(COLLECTING_S)
        self.change(lambda pieces: pieces.thrown(side, values, self.luck))

    def await_frame(self) -> None:
        """Returns once the camera has passed on a picture of the table as it now stands, or seems to have stopped."""
        serial = self.arrangement.serial
        with self._filming:
            self._filming.wait_for(lambda: self._filmed_serial >= serial, SLOWEST_FRAME_S)

    def take_over(self) -> None:
        with self._lock:
            if self.arrangement.acting:
                self._lay(replace(self.arrangement.pieces.tidied(), hand=None, hand_from_top=False), acting=False)

    @contextmanager
    def filmed(self, on_frame: Callable[[Frame], None]) -> Iterator[None]:
        """Runs the camera on a thread of its own. Frames are stamped with `time.monotonic`."""
        stop = threading.Event()

        def film() -> None:
            began = time.monotonic()
            while not stop.is_set():
                self._wake.clear()
                t = time.monotonic()
                with self._lock:
                    studio = studio_for(self.arrangement.pieces.set_number)
                    scene = self._act(t - began, studio) if self.arrangement.acting else None
                    pieces, serial = self.arrangement.pieces, self.arrangement.serial
                on_frame(Frame(t, studio.draw(scene or pieces.scene(studio.dimensions))))
                with self._filming:
                    self._filmed_serial = serial
                    self._filming.notify_all()
                self._wake.wait(FRAME_S - (time.monotonic() - t))

        with in_background(film, "virtual camera", stop.set):
            yield

    def _act(self, elapsed: float, studio: Studio) -> Scene | None:
        """The next scene once the last one's time is up. None is skipped, so a busy machine slows the players down."""
        last = self._acted
        if last is None or last[0] <= elapsed:
            self._acted = next(self._scenes, None)
        if self._acted is None:
            self.take_over()
            return None
        scene = self._acted[1]
        if last is None or scene is not last[1]:
            self._lay(self.arrangement.pieces.following(scene, studio.dimensions), acting=True)
        return scene

    def _lay(self, pieces: Pieces, *, acting: bool) -> None:
        self.arrangement = Arrangement(
            pieces, studio_for(pieces.set_number).colours, acting, self.arrangement.serial + 1
        )
        self.on_change(self.arrangement)
        if not acting:
            self._wake.set()
