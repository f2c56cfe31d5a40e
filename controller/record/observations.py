"""What the camera saw of a match, kept beside its pictures so that the match can be refereed again without video.

Each run of the program adds one part, since a compressed file that a power cut has broken off cannot be continued.
"""

import json
import math
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter

from controller.record.evidence import RESERVE_BYTES, EvidencePictures
from controller.referee.options import Options
from controller.referee.stream import ObservationWriter, UnreadableStream, read_observations
from vision.observation import Observation

MOST_WAITING = 1_800
"""Observations held until a match has its first event: the last minute at a table, or five of a recording."""
MOST_BYTES = 40_000_000
"""The largest size of one file of observations.

A day's play takes less, so this only stops a table that watches a busy room for a week.
"""
MATCHES_KEPT = 50
"""Older matches lose their observations, and keep their pictures."""

_PARTS = "observations-*.jsonl.gz"
_OPTIONS = "options.json"


class ObservationLog:
    """Writes the observations of the match in hand. If they cannot be written they are lost, and play goes on."""

    def __init__(self, evidence: EvidencePictures) -> None:
        self._evidence = evidence
        self._waiting: deque[Observation] = deque(maxlen=MOST_WAITING)
        self._number: int | None = None
        self._options = Options()
        self._file: IO[bytes] | None = None
        self._writer: ObservationWriter | None = None
        self._given_up = False

    def turn_to(self, number: int | None) -> None:
        """Later observations belong to this stored match, or with None to one that is not stored yet."""
        self.close()
        self._waiting.clear()
        self._number, self._given_up = number, False

    def stored_as(self, number: int) -> None:
        """The match in hand has got its number, so what was seen of it so far can be written."""
        self._number = number
        with suppress(OSError):
            for folder in self._evidence.folder.iterdir():
                if folder.name.isdecimal() and int(folder.name) <= number - MATCHES_KEPT:
                    for part in (*folder.glob(_PARTS), *folder.glob(_OPTIONS)):
                        part.unlink()
        self._write_waiting()

    def add(self, observation: Observation, options: Options) -> None:
        """`options` are those by which the referee judges it."""
        self._waiting.append(observation)
        self._options = options
        self._write_waiting()

    def flush(self) -> None:
        """Lets another program read all that has been added, and stops if the disk is nearly full."""
        if self._writer and self._file:
            try:
                self._writer.flush()
                if self._file.tell() > MOST_BYTES or shutil.disk_usage(self._evidence.folder).free < RESERVE_BYTES:
                    self._give_up()
            except OSError:
                self._give_up()

    def close(self) -> None:
        for part in (self._writer, self._file):
            if part:
                with suppress(OSError):
                    part.close()
        self._writer = self._file = None

    def _write_waiting(self) -> None:
        if self._number is None or self._given_up:
            return
        try:
            while self._waiting:
                (self._writer or self._open(self._number)).add(self._waiting.popleft())
            if self._file and self._file.tell() > MOST_BYTES:
                self._give_up()
        except OSError:
            self._give_up()

    def _open(self, number: int) -> ObservationWriter:
        folder = self._evidence.folder_of(number)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _OPTIONS).write_text(json.dumps(asdict(self._options)), encoding="utf-8")
        self._file = (folder / _PARTS.replace("*", f"{len(list(folder.glob(_PARTS))):04}")).open("wb")
        self._writer = ObservationWriter(self._file)
        return self._writer

    def _give_up(self) -> None:
        self.close()
        self._given_up = True


def stored_observations(folder: Path) -> Iterator[Observation]:
    """All that can be read in a match's folder, in order of time. A run that began earlier yields to the next."""
    parts = sorted(folder.glob(_PARTS))
    starts = [next((first.t for first in _read(part)), math.inf) for part in parts]
    for index, part in enumerate(parts):
        end = min(starts[index + 1 :], default=math.inf)
        yield from (observation for observation in _read(part) if observation.t < end)


def stored_options(folder: Path) -> Options | None:
    """How the referee was told to judge the observations."""
    try:
        return TypeAdapter(Options).validate_json((folder / _OPTIONS).read_bytes())
    except (OSError, ValueError):
        return None


def _read(part: Path) -> Iterator[Observation]:
    """Up to where it breaks off, as a part does while it is being written."""
    with suppress(OSError, UnreadableStream), part.open("rb") as file:
        yield from read_observations(file)
