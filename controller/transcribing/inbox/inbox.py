"""The folder of dropped videos, and what a person can do with each."""

import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from calibration.locating import locate
from calibration.whole_file import write_whole
from controller.devices.video import Recording
from controller.library.paths import Paths
from controller.record.evidence import jpeg
from controller.transcribing.inbox.video import ENTRY, FRAME, Asked, DroppedVideo, Run, Stage, VideoEntry, working_lock

MOST_BYTES = 50 * 10**9
"""The largest upload, which is two hours of 4K video from a phone."""
SPARE_BYTES = 200 * 10**6
"""What an upload leaves free, for the match, its pictures and its analysis."""
ABANDONED_S = 600
"""An upload that has not grown for this long was cut off with its program."""
RELEASE_S = 30.0
"""How long deleting a video waits for the worker to let go of it."""
GLANCES = (0.0, 0.1, 0.5)
"""A board is looked for at these shares of a video's length."""
FRAME_WIDTH_PX, FRAME_QUALITY = 960, 80
VIDEO_ID = "[0-9a-f]{12}"


class NoRoom(Exception):
    def __init__(self, free: int) -> None:
        self.free = free
        """The bytes that an upload may take."""


class Inbox:
    """The dropped videos, safe to use from any thread. Methods that write raise OSError."""

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self._lock = threading.RLock()
        self._arriving: dict[Path, int] = {}
        """The size that each upload will have."""

    def videos(self) -> list[DroppedVideo]:
        """All the videos, newest first."""
        found = filter(None, map(DroppedVideo.read, self.paths.videos.glob("*/")))
        return sorted(found, key=lambda video: -video.entry.dropped)

    def video(self, video_id: str) -> DroppedVideo | None:
        return DroppedVideo.read(self.paths.videos / video_id) if re.fullmatch(VIDEO_ID, video_id) else None

    def pending(self) -> list[DroppedVideo]:
        """The videos that wait, in the order in which they are transcribed. The first is under way."""
        pending = (video for video in self.videos() if video.stage is Stage.PENDING)
        return sorted(pending, key=lambda video: video.entry.asked.time if video.entry.asked else 0)

    def free(self) -> int:
        """The bytes that an upload may take, beside those that are arriving."""
        with self._lock:
            to_come = sum(size - (path.stat().st_size if path.exists() else 0) for path, size in self._arriving.items())
        nearest = next(folder for folder in (self.paths.videos, *self.paths.videos.parents) if folder.exists())
        return max(0, shutil.disk_usage(nearest).free - to_come - SPARE_BYTES)

    def check_room(self, size: int) -> None:
        """Raises NoRoom unless an upload of this size fits on the disk."""
        self._sweep()
        if size > (free := self.free()):
            raise NoRoom(free)

    @contextmanager
    def arrival(self, name: str, size: int) -> Iterator[Path]:
        """Where to write an upload. It is deleted afterwards unless it was given to `add`. Raises NoRoom."""
        folder = self._new_folder()
        path = folder / folder.name / (re.sub(r"[^\w.() -]", "_", name)[-60:].strip(". ") or "video")
        with self._lock:
            self.check_room(size)
            self._arriving[path] = size
        try:
            path.parent.mkdir(parents=True)
            yield path
        finally:
            with self._lock:
                del self._arriving[path]
            if DroppedVideo.read(folder) is None:
                shutil.rmtree(folder, ignore_errors=True)

    def add(self, path: Path) -> DroppedVideo:
        """An upload, or a file that is used where it lies. Raises VideoError."""
        duration, frame, outline = _glance(path)
        uploaded = path in self._arriving
        folder = path.parents[1] if uploaded else self._new_folder()
        file = path.relative_to(folder) if uploaded else path.resolve()
        video = DroppedVideo(folder, VideoEntry(files=(str(file),), dropped=time.time(), duration=duration))
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / FRAME, frame)
        video.change(outline=outline)
        return video

    def start(self, video: DroppedVideo, length: int, light: str, dark: str) -> None:
        """Puts a video in the queue. With the same answers as before, its transcription goes on where it stopped."""
        video.report(Run(reached=video.run.reached, matches=video.run.matches))
        video.change(asked=Asked(length=length, light=light, dark=dark, time=time.time()), cancelled=False)

    def join(self, video: DroppedVideo, sequel: DroppedVideo) -> None:
        """Makes two new videos one recording, as a camera splits a long one into files."""
        for part in sequel.folder.glob("*/"):
            part.rename(video.folder / part.name)
        first, second = video.entry.duration, sequel.entry.duration
        video.change(files=video.entry.files + sequel.entry.files, duration=first and second and first + second)
        shutil.rmtree(sequel.folder)

    def delete(self, video: DroppedVideo) -> None:
        """Deletes a video. Its matches stay."""
        under_way = [each.id for each in self.pending()[:1]] == [video.id]
        with suppress(OSError):  # A disk too full to note this is just when a video must go.
            video.change(cancelled=True)
        if under_way:
            with suppress(TimeoutError), working_lock(self.paths).acquire(RELEASE_S):
                pass
        shutil.rmtree(video.folder)

    def _new_folder(self) -> Path:
        return self.paths.videos / secrets.token_hex(6)

    def _sweep(self) -> None:
        for folder in self.paths.videos.glob("*/"):
            with suppress(OSError):
                if re.fullmatch(VIDEO_ID, folder.name) and not (folder / ENTRY).exists():
                    newest = max(path.stat().st_mtime for path in (folder, *folder.rglob("*")))
                    if time.time() - newest > ABANDONED_S:
                        shutil.rmtree(folder)


def _glance(path: Path) -> tuple[float | None, bytes, tuple[tuple[float, float], ...] | None]:
    """The video's length, a frame, and the board's outline in it if one of a few frames shows a board."""
    duration, shown = None, b""
    for share in GLANCES:
        with Recording(path, start=share * (duration or 0)) as recording:
            duration, frame = recording.duration, next(iter(recording), None)
            picture = frame.picture if frame else None
        if picture is None:
            continue
        shown = jpeg(picture, FRAME_WIDTH_PX, FRAME_QUALITY)
        if board := locate(picture):
            height, width = picture.shape[:2]
            return duration, shown, tuple((x / width, y / height) for x, y in board.straight.corners)
    return duration, shown, None
