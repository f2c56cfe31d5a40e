"""Decodes a film on several cores at once, and skips what its key frames show to be still.

The film is cut at key frames into stretches of about a second, and each goes to a decoder of its own. As soon as a
frame looks like the key frame that begins the next stretch, it stands for the rest of its own. So whatever lasts
longer than `VOUCHED_S` is seen, and a still second costs one frame.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

import av

from controller.devices.film_frames import Converter, FilmFrame
from vision.profile import Profile
from vision.stillness import look_alike

VOUCHED_S = 1.02
"""Two like frames vouch for those between them if they are no further apart. A phone's key frames come each second."""
LONGEST_USUAL_S, MOST_PACKETS = 2.1, 600
"""A film whose key frames are usually further apart, or ever so many frames apart, is decoded from end to end."""
AHEAD = 2
"""Stretches in hand beside those that are being decoded. Each holds a frame, and more save little time."""
AMPLE_PX = 800
"""A field with sides this long shows a die with twice the pixels that are read of it. A larger one is held smaller."""

Packet: TypeAlias = "av.Packet[av.VideoStream]"


class Pace(NamedTuple):
    """How a film's stamps turn into seconds, and which frames are wanted."""

    origin: int
    tick: float
    step: float
    """Seconds from one frame of the film to the next."""
    interval: float
    """Seconds from one wanted frame to the next."""

    def seconds(self, stamp: int | None) -> float:
        return -math.inf if stamp is None else (stamp - self.origin) * self.tick


def cuts_in(stream: av.VideoStream) -> frozenset[int]:
    """The places in the file at which stretches begin. Empty if it cannot be skimmed: that takes an MP4's index."""
    entries = stream.index_entries
    if "mp4" not in stream.container.format.name or not stream.frames or not stream.time_base:
        return frozenset()
    tick, count = float(stream.time_base), len(entries)
    keys = [(at, entry.timestamp * tick, entry.pos) for at, entry in enumerate(entries) if entry.is_keyframe]
    cuts = keys[:1]
    for key, following in pairwise(keys[1:]):
        if following[1] - cuts[-1][1] > VOUCHED_S:
            cuts.append(key)
    cuts += keys[1:][-1:]
    numbers, times = [at for at, _, _ in cuts], [t for _, t, _ in cuts]
    if len(cuts) < 2 or max(b - a for a, b in pairwise([0, *numbers, count])) > MOST_PACKETS:
        return frozenset()
    usual = median(b - a for a, b in pairwise(times))
    return frozenset(place for _, _, place in cuts if usual <= LONGEST_USUAL_S)


class _Tools(NamedTuple):
    decoder: av.VideoCodecContext
    glancer: Converter
    copier: Converter


@dataclass
class _Stretch:
    packets: list[Packet]
    since: float
    until: float
    last: float
    """The time of its last frame."""
    following: "_Stretch | None" = None
    first: FilmFrame | None = None
    """Its first frame, with a time that nobody changes."""
    frames: deque[FilmFrame] = field(default_factory=deque)
    """Decoded, and not yet taken."""
    skipped: list[float] = field(default_factory=list)
    """The times for which the last of its frames stands."""
    done: bool = False


class Skimmer:
    """Iterate `frames` once, and close that generator."""

    def __init__(
        self,
        decoders: list[av.VideoCodecContext],
        pace: Pace,
        pixel_shape: Fraction | None,
        profile: Callable[[], Profile | None],
        ahead_pixels: int,
    ) -> None:
        """It takes two decoders or more, as one waits for the next key frame. All share the `ahead_pixels`."""
        self._idle = deque(_Tools(decoder, Converter(), Converter()) for decoder in decoders)
        self._pace, self._pixel_shape, self._profile = pace, pixel_shape, profile
        self._pixels_each = ahead_pixels / len(decoders)
        self._whole, self._changed, self._closed = Converter(), threading.Condition(), False
        self.reached = 0.0
        """The end of the last stretch that had a picture."""

    def frames(self, packets: Iterable[Packet], cuts: frozenset[int], start: float) -> Generator[FilmFrame]:
        """The wanted frames of the stretches that end after `start`."""
        in_hand: deque[tuple[_Stretch, Future[None]]] = deque()
        most = len(self._idle) + AHEAD
        with ThreadPoolExecutor(len(self._idle), "recording") as pool:
            try:
                wanted = (each for each in self._stretches(packets, cuts) if each.until > start)
                for number, stretch in enumerate(_linked(wanted)):
                    # The board's place is taken here, so that what is skipped does not depend on how the threads run.
                    in_hand.append((stretch, pool.submit(self._decode, stretch, self._profile())))
                    # Few at first, as the search for the board in the first frame needs the memory.
                    if len(in_hand) >= min(2 + number // 2, most):
                        yield from self._taken(*in_hand.popleft())
                while in_hand:
                    yield from self._taken(*in_hand.popleft())
            finally:
                with self._changed:
                    self._closed = True
                    self._changed.notify_all()
                pool.shutdown(cancel_futures=True)

    def _stretches(self, packets: Iterable[Packet], cuts: frozenset[int]) -> Iterator[_Stretch]:
        seconds = self._pace.seconds
        for own, following in pairwise(chain(_split(packets, cuts), [[]])):
            last = max(seconds(packet.pts) for packet in own)
            until = seconds(following[0].pts) if following else last + self._pace.step
            # Frames that are shown before a key frame may be stored after it, and depend on both stretches.
            if leading := [packet for packet in following if seconds(packet.pts) < until]:
                own = [*own, following[0], *leading]
            yield _Stretch(own, max(seconds(own[0].pts), 0.0), until, last)

    def _taken(self, stretch: _Stretch, job: Future[None]) -> Iterator[FilmFrame]:
        frame = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: stretch.frames or stretch.done)
                if not stretch.frames:
                    break
                frame = stretch.frames.popleft()
                self._changed.notify_all()
            yield frame
        job.result()
        if frame:
            self.reached = stretch.last
            yield from map(frame.again_at, stretch.skipped)

    def _decode(self, stretch: _Stretch, profile: Profile | None) -> None:
        """Runs on a thread of the pool, and keeps it until the frames have been taken. That limits the memory."""
        tools = self._idle.pop()
        try:
            self._sample(stretch, tools, profile)
        finally:
            tools.decoder.flush_buffers()
            self._idle.append(tools)
            stretch.packets = []
            with self._changed:
                stretch.done = True
                self._changed.notify_all()
                self._changed.wait_for(lambda: len(stretch.frames) <= 1 or self._closed)

    def _sample(self, stretch: _Stretch, tools: _Tools, profile: Profile | None) -> None:
        pace, span = self._pace, stretch.until - stretch.since
        count = max(round(span / max(pace.interval, pace.step)), 1)
        due = deque(stretch.since + span * number / count for number in range(count))
        for decoded in _decoded(tools.decoder, stretch.packets):
            t = pace.seconds(decoded.pts)
            if not due[0] - pace.step / 2 <= t < stretch.until:
                continue
            while due and due[0] <= t + pace.step / 2:
                due.popleft()
            frame = FilmFrame(t, decoded, self._pixel_shape, self._whole, tools.glancer)
            # A decoder never gives back the memory of frames that it has lent.
            frame.hold(held := tools.copier.copy(decoded, _shrink_for(frame, profile)))
            self._give(stretch, frame, room=max(round(self._pixels_each / (held.width * held.height)), 2))
            if not due or self._closed:
                return
            ahead = self._first_of(stretch.following) if stretch.until - t <= VOUCHED_S else None
            if ahead and ahead.t - t <= VOUCHED_S and look_alike(frame, ahead, profile):
                stretch.skipped += due
                return

    def _give(self, stretch: _Stretch, frame: FilmFrame, room: int) -> None:
        with self._changed:
            stretch.first = stretch.first or frame.again_at(frame.t)
            stretch.frames.append(frame)
            self._changed.notify_all()
            self._changed.wait_for(lambda: len(stretch.frames) < room or self._closed)

    def _first_of(self, stretch: _Stretch | None) -> FilmFrame | None:
        with self._changed:
            self._changed.wait_for(lambda: not stretch or stretch.first or stretch.done or self._closed)
        return stretch.first if stretch else None


def _shrink_for(frame: FilmFrame, profile: Profile | None) -> int:
    if profile is None or profile.picture_size != frame.size:
        return 1
    return max(int(min(map(math.dist, profile.corners, (*profile.corners[1:], profile.corners[0]))) // AMPLE_PX), 1)


def _split(packets: Iterable[Packet], cuts: frozenset[int]) -> Iterator[list[Packet]]:
    group: list[Packet] = []
    for packet in packets:
        if group and packet.pos in cuts:
            yield group
            group = []
        if packet.pts is not None:
            group.append(packet)
    if group:
        yield group


def _linked(stretches: Iterable[_Stretch]) -> Iterator[_Stretch]:
    for stretch, following in pairwise(chain(stretches, [None])):
        if stretch:
            stretch.following = following
            yield stretch


def _decoded(decoder: av.VideoCodecContext, packets: list[Packet]) -> Iterator[av.VideoFrame]:
    """Steps over what is damaged."""
    for packet in (*packets, None):
        with suppress(av.FFmpegError):
            yield from decoder.decode(packet)
