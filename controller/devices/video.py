"""Reads a recording as frames, a few a second, with the file's own timestamps."""

import math
import queue
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

import av
import cv2
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition

from controller.devices.film_frames import Converter, FilmFrame, keep_pictures_off_the_heap
from controller.devices.film_hardware import best_hardware, kinds_for
from controller.devices.skimming import Pace, Skimmer, cuts_in
from vision.frame import Frame
from vision.profile import Profile

READ_AHEAD_PIXELS = 8 * 1920 * 1080
"""25 MB of ordinary video. Vision works in bursts of a second or two of film, and the decoder must not wait."""
DECODED_PIXELS = 12 * 1920 * 1080
"""The most pixels in the frames that are decoded side by side. Each decoder keeps several more frames."""
MOST_DECODERS = 6
"""The most decoders for one film. More would only wait for vision, which has one thread."""
MOST_PIXELS = 8192 * 4320
"""8K video. No camera over a table makes more."""
USUAL_FPS = 25.0
"""Spaces the frames of a bare stream, which has neither timestamps nor a rate."""
SPARE_FRAMES = 3.5
"""With this many frames for each one that is wanted, those that no other frame depends on are not decoded."""
SHORTFALL_S = 2.0
"""A sound track or a rounded frame count makes a whole file end up to this much before its stated length."""
SEEK_AHEAD_S = 10.0
"""How long before the wanted time a seek aims. Some formats land between key frames, and show nothing till the next."""
DAMAGED_FRAMES = 300
"""Undecodable frames in a row that are stepped over: ten seconds, and more than lie between two key frames."""
EARLIEST_YEAR = 2000
"""A camera whose clock was never set dates its films in this year or before."""
_WITH_ITS_ZONE = "com.apple.quicktime.creationdate"
TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")
"""FFmpeg will play a text file as a film of a terminal."""
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
"""PyAV 18, the last for Python 3.11, refuses a file whose tags are not UTF-8. Later ones take it, and not this key."""

_Item = TypeVar("_Item")


class VideoError(Exception):
    """The file cannot be read as a video. The message names the file, the cause and what to do."""


class Haste(NamedTuple):
    """Lets a recording be skimmed if it can be, and decoded by the machine's hardware if that is faster."""

    cores: int
    profile: Callable[[], Profile | None]
    """Where the board is by now. Only what moves there counts."""


class Recording:
    """A video file, to be iterated once inside a `with` block."""

    def __init__(
        self, path: Path, rate: float = 5.0, start: float = 0.0, stop: float | None = None, haste: Haste | None = None
    ) -> None:
        """`rate` is the most frames a second that are wanted, from `start` until before `stop`, in seconds."""
        self.path = path
        self._interval, self._start, self._stop = 1 / rate, start, math.inf if stop is None else stop
        self._container, self._stream = _open_video(path)
        fps = float(self._stream.average_rate or self._stream.guessed_rate or 0)
        self._step = 1 / (fps if 0 < fps <= 1000 else USUAL_FPS)
        self.duration = _stated_length(self._container, self._stream, self._step)
        """The film's length in seconds, if the file states it."""
        self.length = self.duration
        """The stated length until the file has been read to its end, and then the length that it proved to have."""
        self.filmed = _time_of_filming(self._container)
        """When it was filmed, in local time, if the camera noted that."""
        self.reached = 0.0
        """The time of the last frame that was decoded."""
        self.broke_off = False
        """True if the frames ran out well before the stated length. Known once they have all been read."""
        self._tick, self._origin = float(self._stream.time_base or 0), self._stream.start_time or 0
        self._pixels = max(self._stream.codec_context.width * self._stream.codec_context.height, 1)
        self._room = min(max(READ_AHEAD_PIXELS // self._pixels, 2), 32)
        self._closed = threading.Event()
        self._hardware = best_hardware(kinds_for(self._stream.codec_context.codec), self._trial) if haste else None
        cuts = cuts_in(self._stream) if haste else None
        self._frames = self._skimmed(cuts, haste) if cuts and haste else self._read_through()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        keep_pictures_off_the_heap()
        return self._frames

    def close(self) -> None:
        self._closed.set()
        self._frames.close()
        self._container.close()

    def _trial(self, hardware: HWAccel | None) -> Generator[av.VideoFrame]:
        with _container(self.path, hardware) as container:
            stream = _films_in(container)[0]
            stream.codec_context.thread_count = 1
            yield from container.decode(stream)

    def _opened_again(self) -> InputContainer:
        try:
            return _container(self.path, self._hardware)
        except av.FFmpegError as error:
            raise VideoError(f"{self.path}: it can no longer be opened ({error.strerror}). Try again.") from None

    def _skimmed(self, cuts: frozenset[int], haste: Haste) -> Generator[Frame]:
        count = max(min(haste.cores + 1, DECODED_PIXELS // self._pixels, MOST_DECODERS), 2)
        pace = Pace(self._origin, self._tick, self._step, self._interval)
        decoders = [self._own_decoder() for _ in range(count)]
        skimmer = Skimmer(decoders, pace, self._stream.sample_aspect_ratio, haste.profile, READ_AHEAD_PIXELS)
        self._seek()
        packets = _despite_damage(lambda: self._container.demux(self._stream))
        with closing(skimmer.frames(packets, cuts, self._start)) as frames:
            for frame in frames:
                if frame.t >= self._stop:
                    return
                if frame.t >= self._start - self._interval / 2 and frame.t >= self.reached:
                    self.reached = frame.t
                    yield frame
        self.reached = skimmer.reached
        self._note_end()

    def _own_decoder(self) -> av.VideoCodecContext:
        """A decoder that is made from the file, and so knows how to turn and colour its frames.

        It outlives the file.
        """
        with self._opened_again() as container:
            return self._prepared(_films_in(container)[0].codec_context, threads=1)

    def _prepared(self, decoder: av.VideoCodecContext, threads: int) -> av.VideoCodecContext:
        """The decoder, ready for use. With 0 threads, FFmpeg takes one for each core."""
        decoder.thread_type, decoder.thread_count = "AUTO", threads
        if self.duration and self._interval >= SPARE_FRAMES * self._step:
            decoder.skip_frame = "NONREF"
        return decoder

    def _read_through(self) -> Generator[Frame]:
        if self._hardware:
            self._container.close()
            self._container = self._opened_again()
            self._stream = _films_in(self._container)[0]
        # Reading every frame takes longer than decoding it, and needs a core.
        threads = max(cv2.getNumberOfCPUs() - 1, 1) if self._interval < 2 * self._step else 0
        self._prepared(self._stream.codec_context, threads)
        ahead: queue.Queue[Frame | Exception | None] = queue.Queue(self._room)
        decoder = threading.Thread(target=self._read_ahead, args=[ahead], name="recording", daemon=True)
        decoder.start()
        try:
            while (item := ahead.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            self._closed.set()
            # Room for the frame in hand and the end mark, so that the decoder cannot stay blocked.
            while not ahead.empty():
                ahead.get()
            decoder.join()

    def _read_ahead(self, ahead: "queue.Queue[Frame | Exception | None]") -> None:
        try:
            for frame in self._sampled():
                ahead.put(frame)
        except Exception as error:
            ahead.put(error)
        else:
            ahead.put(None)

    def _sampled(self) -> Iterator[Frame]:
        due, converters = self._start, (Converter(), Converter())
        for t, decoded in self._timed():
            if t >= self._stop or self._closed.is_set():
                return
            if t >= due - self._step / 2:
                # Keeps the rhythm from frame to frame, and starts it again after a gap.
                due = due + self._interval if t - due < self._interval else t + self._interval
                yield FilmFrame(t, decoded, self._stream.sample_aspect_ratio, *converters)
        self._note_end()

    def _note_end(self) -> None:
        self.length = self.reached + self._step
        self.broke_off = self.duration is not None and self.duration - self.length > SHORTFALL_S

    def _seek(self) -> None:
        if self.duration and self._tick and self._start > SEEK_AHEAD_S:
            with suppress(av.FFmpegError):  # A file without an index is decoded from its beginning instead.
                aim = min(self._start, self.duration) - SEEK_AHEAD_S
                self._container.seek(self._origin + round(max(aim, 0) / self._tick), stream=self._stream)

    def _timed(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames with times that only grow, also where files were joined and the stamps start again."""
        self._seek()
        last, shift, gap = -self._step, 0.0, (-math.inf, -math.inf)
        for decoded in _decoded(self._container, self._stream):
            t = last + self._step if decoded.pts is None else (decoded.pts - self._origin) * self._tick + shift
            if t > last + SHORTFALL_S:
                gap = last, t
            elif t < last - SHORTFALL_S:
                if abs(t - gap[0]) < SHORTFALL_S and last - gap[1] < SHORTFALL_S:
                    continue  # The decoder held it back from before a damaged stretch.
                shift += last + self._step - t
            self.reached = last = t if t > last and t >= 0 else last + self._step
            yield last, decoded


def _decoded(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    return _despite_damage(lambda: container.decode(stream))


def _despite_damage(reading_on: Callable[[], Iterator[_Item]]) -> Iterator[_Item]:
    """Steps over what is damaged, and ends where the file can be read no further."""
    failures = 0
    while failures < DAMAGED_FRAMES:
        try:
            for item in reading_on():
                failures = 0
                yield item
        except av.FFmpegError:
            failures += 1
        else:
            return


def _stated_length(container: InputContainer, stream: av.VideoStream, step: float) -> float | None:
    """An AVI file that is cut short betrays that only by its count of frames."""
    if stream.frames and container.format.name == "avi":
        return stream.frames * step
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def _time_of_filming(container: InputContainer) -> datetime | None:
    """An iPhone notes its time zone. The usual field is UTC, and is taken into this computer's zone."""
    for key in (_WITH_ITS_ZONE, "creation_time"):
        with suppress(KeyError, ValueError, OverflowError, OSError):
            # FFmpeg joins the values of a tag that the file holds twice.
            noted = datetime.fromisoformat(container.metadata[key].partition(";")[0])
            if noted.year > EARLIEST_YEAR:
                return noted if key == _WITH_ITS_ZONE else noted.astimezone()
    return None


def _open_video(path: Path) -> tuple[InputContainer, av.VideoStream]:
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except FileNotFoundError:
        raise VideoError(f"{path}: there is no such file. Check its name and folder.") from None
    except OSError as error:
        raise VideoError(f"{path}: {error.strerror}. Give a video file that you may read.") from None
    if not head:
        raise VideoError(f"{path}: the file is empty. Copy the recording again.")
    if fault := _fault_in(path, head):
        raise VideoError(f"{path}: {fault}")
    container = _container(path)
    return container, _films_in(container)[0]


def _container(path: Path, hardware: HWAccel | None = None) -> InputContainer:
    # An absolute path cannot be mistaken for one of FFmpeg's protocols. Opening decodes a frame, hence the limit.
    options = {"max_pixels": str(2 * MOST_PIXELS)}
    return cast(InputContainer, av.open(str(path.resolve()), options=options, hwaccel=hardware, **_LENIENT_TAGS))


def _films_in(container: InputContainer) -> list[av.VideoStream]:
    """The file's video streams, the largest first, without cover pictures."""
    films = [
        stream
        for stream in container.streams.video
        if stream.codec_context and Disposition.attached_pic not in stream.disposition
        if stream.codec_context.name not in TEXT_CODECS
    ]
    return sorted(films, key=lambda stream: -stream.codec_context.width)


def _fault_in(path: Path, head: bytes) -> str | None:
    """Tries the file's first two frames."""
    frames = 0
    with suppress(av.FFmpegError), _container(path) as trial:
        for stream in _films_in(trial)[:1]:
            width, height = stream.codec_context.width, stream.codec_context.height
            if width * height > MOST_PIXELS:
                return f"its frames are {width}x{height} pixels, more than 8K. Scale the video down."
            frames = len(list(islice(_decoded(trial, stream), 2))) if width else 0
    if frames < 2:
        from controller.devices.photo_file import is_photo  # Its libraries take 10 MB, and a film needs none of them.

        if is_photo(path):
            return "this is a still picture, not a video. `gammoneye read` reads one."
    if frames:
        return None
    if head[4:8] == b"ftyp":
        return (
            "this MP4 or MOV file holds no video that can be played. If it was cut short, its index is lost: "
            "copy the recording again, or mend it with a tool such as untrunc."
        )
    return "this is not a video that can be played, or it is damaged. Give an MP4, MOV, MKV, WebM or AVI file."
