"""Observations as a file, so that a match can be refereed again without its video.

The file is gzipped JSON lines: a header with the version, then one line for each observation with the fields that
differ from the line before.
"""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import IO, Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json

from vision.observation import BAR_PLACE, Count, Observation, Place

VERSION = 1
LONGEST_LINE = 1 << 20
"""Bytes. A real line has a few thousand."""
_WRITTEN_APART = ("places", "off")


class UnreadableStream(ValueError):
    """The file is damaged, or was written by a later release."""


class ObservationWriter:
    """Writes observations one by one to a binary file. Close it to complete the file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zipped = gzip.GzipFile("", "wb", fileobj=file, mtime=0, compresslevel=5)
        self._last = Observation(-1.0, ())
        self._write({"version": VERSION})

    def add(self, observation: Observation) -> None:
        line: dict[str, Any] = {}
        for name, adapter in _adapters().items():
            if (value := getattr(observation, name)) != getattr(self._last, name):
                line[name] = (
                    round(value, 3) if name == "t" else json.loads(adapter.dump_json(value), parse_float=_rounded)
                )
        old = dict(enumerate(self._last.places))
        if places := {i: _place_json(place) for i, place in enumerate(observation.places) if place != old.get(i)}:
            line["places"] = places
        if (off := observation.off) != self._last.off:
            line["off"] = off and _place_json(off)
        self._write(line)
        self._last = observation

    def flush(self) -> None:
        """A reader can then get all that has been added, before it finds the file unfinished."""
        self._zipped.flush()

    def close(self) -> None:
        self._zipped.close()

    def _write(self, line: dict[str, Any]) -> None:
        self._zipped.write(to_json(line) + b"\n")


def write_observations(file: IO[bytes], observations: Iterable[Observation]) -> None:
    writer = ObservationWriter(file)
    for observation in observations:
        writer.add(observation)
    writer.close()


def read_observations(file: IO[bytes]) -> Iterator[Observation]:
    """Raises UnreadableStream."""
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as zipped:
            lines = map(json.loads, iter(lambda: zipped.readline(LONGEST_LINE), b""))
            if (version := next(lines)["version"]) != VERSION:
                raise UnreadableStream(f"the observations have version {version!r}, and this release reads {VERSION}")
            last = Observation(-1.0, ())
            for line in lines:
                yield (last := _next(last, line))
    except UnreadableStream:
        raise
    except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, AttributeError, StopIteration) as error:
        raise UnreadableStream("the file of observations is damaged") from error


@cache
def _adapters() -> dict[str, TypeAdapter[Any]]:
    return {name: TypeAdapter(kind) for name, kind in get_type_hints(Observation).items() if name not in _WRITTEN_APART}


def _next(last: Observation, line: dict[str, Any]) -> Observation:
    changes = {name: adapter.validate_python(line[name]) for name, adapter in _adapters().items() if name in line}
    if "places" in line:
        places = dict(enumerate(last.places)) | {int(i): _place(place) for i, place in line["places"].items()}
        changes["places"] = tuple(places[i] for i in range(len(places)))
    if "off" in line:
        changes["off"] = line["off"] and _place(line["off"])
    if len(changes.get("places", last.places)) != BAR_PLACE + 1:
        raise ValueError("an observation has every point and the bar")
    return replace(last, **changes)


def _place_json(place: Place) -> list[Any]:
    return [place.hidden, *([*count, _rounded(chance)] for count, chance in place.chances.items())]


def _place(stored: list[Any]) -> Place:
    hidden, *chances = stored
    return Place({Count(int(light), int(dark)): float(chance) for light, dark, chance in chances}, bool(hidden))


def _rounded(number: str | float) -> float:
    """Four digits keep all that the referee can tell apart, and halve the file."""
    return float(f"{float(number):.4g}")
