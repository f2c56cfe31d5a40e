"""Several video files as one recording, whose time runs on across them."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from controller.devices.video import Haste, Recording
from controller.feedback.wording import time_text
from controller.match.details import SourceFile
from vision.frame import Frame

FRAMES_A_SECOND = 6.0
"""Dice that lie still for half a second are seen in the three frames that it takes to believe them."""
LOST_S = 5.0
"""A stretch without a picture that is this long may have hidden a turn."""
NEW_VIEW_S = 5.0
"""The camera may have been set up afresh for a later file, so for this long a new view is no cut to another table."""


class Footage:
    def __init__(self, paths: Sequence[Path]) -> None:
        """Opens every file, so that a bad one is refused before the long work. Raises VideoError."""
        self.paths = tuple(paths)
        self.date = ""
        """The day of filming as YYYY-MM-DD, if the camera noted it."""
        self.losses: list[str] = []
        """Sentences that say where the files proved to be cut short or damaged."""
        self._lengths: list[float | None] = []
        for path in paths:
            with Recording(path) as recording:
                self._lengths.append(recording.duration)
                self.date = self.date or (f"{recording.filmed:%Y-%m-%d}" if recording.filmed else "")

    @property
    def length(self) -> float | None:
        """The recording's length in seconds, if every file states its own."""
        return None if None in self._lengths else sum(filter(None, self._lengths))

    @property
    def sources(self) -> tuple[SourceFile, ...]:
        """Each file with its place in the recording: as it states, or once it has been read, as it proved."""
        sources = [SourceFile(printable(str(path.resolve()))) for path in self.paths]
        offset = 0.0
        for index, length in enumerate(self._lengths):
            sources[index] = replace(sources[index], offset=round(offset, 3), duration=length and round(length, 3))
            offset += length or 0
        return tuple(sources)

    def just_after_a_join(self, t: float) -> bool:
        return any(0 <= t - join < NEW_VIEW_S for join in accumulate(length or 0 for length in self._lengths[:-1]))

    def trust(self, sources: Sequence[SourceFile]) -> None:
        """Takes the files' lengths from an earlier run, so that time goes on as it did then."""
        self._lengths = [source.duration for source in sources]

    def frames(self, start: float, stop: float | None, haste: Haste) -> Generator[Frame, None, None]:
        offset, end = 0.0, math.inf if stop is None else stop
        for index, path in enumerate(self.paths):
            if offset >= end:
                return
            name = printable(str(path))
            if offset + (self._lengths[index] or math.inf) > start:
                with Recording(path, FRAMES_A_SECOND, max(0.0, start - offset), end - offset, haste) as recording:
                    last = max(0.0, start - offset)
                    for frame in recording:
                        if frame.t - last >= LOST_S:
                            since, until = time_text(last), time_text(frame.t)
                            self.losses.append(f"{name} is damaged, or has no pictures, from {since} to {until}.")
                        last = frame.t
                        frame.t = round(frame.t + offset, 3)
                        yield frame
                self._lengths[index] = recording.length
                if recording.broke_off:
                    self.losses.append(
                        f"{name} breaks off at {time_text(recording.reached)}. What came after it in that file is lost."
                    )
            offset += self._lengths[index] or end - offset


def printable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()
