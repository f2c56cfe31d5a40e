"""Pictures of throws, plays and cube actions, within a disk budget."""

import shutil
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import cv2

from calibration.whole_file import write_whole
from vision.frame import BrokenFrame, Frame, Picture

WIDTH_PX = 1280
"""Pictures are this wide, which is enough to read the dice of a board that fills the view."""
QUALITY = 80
NEWEST_KEPT = 16
"""Pictures kept whatever the budget, since a turn is found illegal or unsure only after its pictures were taken."""
RESERVE_BYTES = 50_000_000
"""Free space that pictures leave to the journal."""

_ORDINARY, _PROTECTED = ".jpg", ".kept.jpg"


def jpeg(picture: Picture, width: int, quality: int) -> bytes:
    """The picture, no wider than `width`."""
    scale = min(1.0, width / picture.shape[1])
    small = cv2.resize(
        picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    )
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class EvidencePictures:
    """One JPEG file for each moment of a match. The oldest go first, and protected ones never.

    One thread keeps and protects; any thread or process may ask for a picture.
    """

    def __init__(self, folder: Path, budget_mb: float = 2000) -> None:
        self.folder = folder
        self.budget_bytes = budget_mb * 1e6
        self._used_bytes = 0
        self._protected: set[tuple[int, float]] = set()

    def keep(self, number: int, t: float, frame: Frame) -> None:
        """A picture that cannot be written is lost, and play goes on."""
        path, ordinary = self._path(number, t, _ORDINARY), self._ordinary
        if path in ordinary or self._path(number, t, _PROTECTED).exists():
            return
        with suppress(OSError, BrokenFrame):
            data = jpeg(frame.at_least(WIDTH_PX), WIDTH_PX, QUALITY)
            path.parent.mkdir(parents=True, exist_ok=True)
            if not self._make_room(len(data)):
                return
            write_whole(path, data, durable=False)
            ordinary[path] = len(data)
            self._used_bytes += len(data)

    def protect(self, number: int, times: Iterable[float]) -> None:
        """Keeps the pictures of these moments for good, even over the budget."""
        for t in times:
            if (number, t) not in self._protected:
                path = self._path(number, t, _ORDINARY)
                with suppress(OSError):
                    self._ordinary.pop(path, None)
                    path.replace(self._path(number, t, _PROTECTED))
                    self._protected.add((number, t))

    def picture(self, number: int, t: float) -> bytes | None:
        for suffix in (_ORDINARY, _PROTECTED):
            with suppress(OSError):
                return self._path(number, t, suffix).read_bytes()
        return None

    def folder_of(self, number: int) -> Path:
        """Holds a match's pictures, and whatever else is kept about it. It may not exist yet."""
        return self.folder / f"{number:06}"

    def delete(self, number: int) -> None:
        shutil.rmtree(self.folder_of(number), ignore_errors=True)

    def move(self, number: int, to: int) -> None:
        """Gives all that is kept about a match to another, which keeps its own pictures of the same moments."""
        with suppress(OSError):
            self.folder_of(to).mkdir(exist_ok=True)
            for path in self.folder_of(number).iterdir():
                if not (new := self.folder_of(to) / path.name).exists():
                    path.rename(new)
        self.delete(number)

    def _path(self, number: int, t: float, suffix: str) -> Path:
        """Names sort by age, which a Pi's file times do not: it has no clock until it finds a network."""
        return self.folder_of(number) / f"{t:016.3f}{suffix}"

    @cached_property
    def _ordinary(self) -> OrderedDict[Path, int]:
        """The size of each picture that may be dropped, oldest first."""
        sizes = {}
        with suppress(OSError):
            for path in sorted(self.folder.glob(f"*/*{_ORDINARY}")):
                sizes[path] = path.stat().st_size
        self._used_bytes = sum(sizes.values())
        return OrderedDict((path, size) for path, size in sizes.items() if not path.name.endswith(_PROTECTED))

    def _make_room(self, size: int) -> bool:
        spare = shutil.disk_usage(self.folder).free - RESERVE_BYTES - size
        while len(self._ordinary) >= NEWEST_KEPT and (spare < 0 or self._used_bytes + size > self.budget_bytes):
            path, freed = self._ordinary.popitem(last=False)
            path.unlink(missing_ok=True)
            self._used_bytes -= freed
            spare += freed
        return spare >= 0
