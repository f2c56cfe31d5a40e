"""A match's video for the browser: each file as it is, and as short H.264 clips for a browser that cannot play that."""

import statistics
import tempfile
import threading
from collections import OrderedDict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from pathlib import Path

import av

from controller.devices.video import USUAL_FPS, Recording, VideoError
from controller.match.details import SourceFile

CLIP_S = 8
"""The length of a clip. It is made while the transcriber reads the turn, and shows most turns whole."""
CLIP_WIDTH_PX = 1280
"""Clips are this wide, which is enough to read the dice of a board that fills the view."""
MOST_FPS = 30
CLIPS_KEPT = 50
BROWSER_TYPES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/mp4", ".webm": "video/webm"}
"""Containers in which a browser can seek. Only it can say whether it knows the compression inside."""
_TICK = Fraction(1, 1000)


@dataclass(frozen=True, slots=True)
class PlayableFile:
    """A source file that is there and can be decoded."""

    path: Path
    duration: float | None
    frame_s: float


def find_footage(source: SourceFile) -> PlayableFile | None:
    """Where the file was transcribed, or else under its name in the current folder."""
    for path in (Path(source.path), Path(Path(source.path).name)):
        try:
            if path.is_file():
                return _footage(path.resolve(), path.stat().st_mtime_ns)
        except (OSError, ValueError, VideoError):
            continue
    return None


@lru_cache(64)
def _footage(path: Path, _changed: int) -> PlayableFile:
    with Recording(path, rate=1000) as recording:
        times = [frame.t for frame in islice(recording, 6)]
    steps = [later - earlier for earlier, later in pairwise(times)]
    return PlayableFile(path, recording.duration, statistics.median(steps) if steps else 1 / USUAL_FPS)


class Clips:
    """Makes clips when they are asked for, one at a time, and keeps the latest in a temporary folder."""

    def __init__(self) -> None:
        self._making = threading.Lock()
        self._kept: OrderedDict[tuple[PlayableFile, int], Path] = OrderedDict()
        self._made = 0

    def clip(self, footage: PlayableFile, index: int) -> Path | None:
        """The file's seconds from `index * CLIP_S` on. None past its end. Raises VideoError."""
        if kept := self._kept.get((footage, index)):
            return kept
        with self._making:
            if (footage, index) not in self._kept:
                self._made += 1
                path = Path(self._folder.name) / f"{self._made}.mp4"
                if not _write_clip(footage.path, index * CLIP_S, path):
                    return None
                self._kept[footage, index] = path
                if len(self._kept) > CLIPS_KEPT:
                    self._kept.popitem(last=False)[1].unlink()
            return self._kept[footage, index]

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="gammoneye-clips-")


def _write_clip(video: Path, start: float, clip: Path) -> bool:
    """The frames are those that the referee read, upright and at the same times. False if there are none."""
    try:
        with (
            Recording(video, MOST_FPS, start, start + CLIP_S) as recording,
            av.open(str(clip), "w", options={"movflags": "faststart"}) as container,
        ):
            stream, ticks = None, -1
            for frame in recording:
                if stream is None:
                    height, width = frame.picture.shape[:2]
                    scale = min(1.0, CLIP_WIDTH_PX / max(width, height))
                    options = {"preset": "ultrafast", "crf": "23", "g": "15"}
                    stream = container.add_stream("libx264", MOST_FPS, options=options, time_base=_TICK)
                    codec = stream.codec_context
                    codec.width, codec.height = (max(2, int(side * scale) // 2 * 2) for side in (width, height))
                encoded = av.VideoFrame.from_ndarray(frame.picture, "bgr24")
                ticks = max(ticks + 1, round((frame.t - start) / _TICK)) if ticks >= 0 else 0
                encoded.pts, encoded.time_base = ticks, _TICK
                container.mux(stream.encode(encoded))
            if stream:
                container.mux(stream.encode())
    except (av.FFmpegError, OSError) as error:
        raise VideoError(f"{video}: no clip of it can be made ({error.strerror}).") from None
    return stream is not None
