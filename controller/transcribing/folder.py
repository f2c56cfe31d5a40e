"""Every recording in a folder, each in a process of its own, so that a bad file harms no other."""

import multiprocessing
import os
import re
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from ctypes import c_bool
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import cv2

from controller.devices.video import VideoError
from controller.library.journal import JournalError
from controller.library.paths import Paths
from controller.record.export import ExportError, check_output, render
from controller.stopping import children_deaf_to_ctrl_c, stop_request
from controller.transcribing.outputs import Outputs
from controller.transcribing.request import Transcript, TranscriptionError, TranscriptionRequest
from controller.transcribing.transcription import Transcription

VIDEO_SUFFIXES = frozenset(
    ".3gp .avi .flv .h264 .m2ts .m4v .mjpeg .mjpg .mkv .mov .mp4 .mpeg .mpg .mts .ogv .ts .webm .wmv".split()  # noqa: SIM905
)
POLL_S = 0.2
"""How soon the workers hear of a request to stop."""


@dataclass(frozen=True, slots=True)
class FolderJob:
    video: Path
    output: Path
    """The file for the video's first match. It is written last, so its presence says that the recording is done."""
    separator: str = "-"
    """What stands before the number in the file name of a later match."""

    def why_skipped(self, paths: Paths) -> str:
        """Why the video is not to be transcribed, or an empty text if it is."""
        outputs = Outputs(paths.transcribing, [self.video])
        if not os.path.lexists(self.output):
            return ""
        if not outputs.outdated(self.output):
            return f"{self.output.name} is already there"
        if outputs.untouched(self.output):
            return ""
        return (
            f"{self.output.name} has been edited. The video has changed too: move that file away to have it done again"
        )


@dataclass(frozen=True, slots=True)
class Finished:
    transcript: Transcript
    files: tuple[Path, ...] = ()
    """One for each match, unless it was interrupted."""


def numbered(path: Path, index: int, separator: str = "-") -> Path:
    """The file for a recording's match, counted from 0: x.mat, x-2.mat and so on."""
    return path.with_stem(f"{path.stem}{separator}{index + 1}") if index else path


def jobs_in(folder: Path) -> list[FolderJob]:
    """No two share a match file: not x.mp4 and x.mov, nor the second match of x.mp4 and the first of x-2.mp4."""
    try:
        videos = sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() in VIDEO_SUFFIXES and not path.name.startswith(".") and not path.is_dir()
        )
    except OSError as error:
        raise TranscriptionError(f"{folder}: {error.strerror}. Give a folder that you may read.") from None
    if not videos:
        raise TranscriptionError(f"{folder} holds no recording. Give a folder with files such as .mp4 or .mov.")
    stems = Counter(video.stem.casefold() for video in videos)
    numbered_stems = {found[1] for stem in stems if (found := re.fullmatch("(.*)-[0-9]+", stem))}
    return [
        FolderJob(
            video,
            video.with_name(f"{video.stem if stems[video.stem.casefold()] == 1 else video.name}.mat"),
            "-match" if video.stem.casefold() in numbered_stems else "-",
        )
        for video in videos
    ]


@dataclass(frozen=True, slots=True)
class FolderRun:
    request: TranscriptionRequest
    """The request for each recording, which has no videos yet."""
    paths: Paths
    evidence_mb: int
    resume: bool = True

    def transcribe(
        self, jobs: Sequence[FolderJob], workers: int, stop: threading.Event
    ) -> Iterator[tuple[FolderJob, Finished | str]]:
        """Each job as it ends, with its transcript or why it failed. After `stop`, no more are begun."""
        context, waiting = multiprocessing.get_context("spawn"), deque(jobs)
        cores = max(cv2.getNumberOfCPUs() // max(min(workers, len(jobs)), 1), 1)
        running: dict[Connection, tuple[FolderJob, BaseProcess]] = {}
        # A flag and no signal, because on Windows the only signal for another process kills it in mid-write.
        halted = context.RawValue(c_bool)
        try:
            while running or (waiting and not stop.is_set()):
                while waiting and len(running) < workers and not stop.is_set():
                    job, (ours, theirs) = waiting.popleft(), context.Pipe(duplex=False)
                    process = context.Process(target=self._work, args=(job, cores, theirs, halted))
                    with children_deaf_to_ctrl_c():
                        process.start()
                    theirs.close()
                    running[ours] = job, process
                try:
                    ready = wait(list(running), POLL_S)
                except InterruptedError:  # Ctrl-C on Windows, even though it has a handler.
                    ready = []
                for connection in [each for each in running if each in ready]:
                    job, worker = running.pop(connection)
                    yield job, _answer(job, connection, worker, stopping=stop.is_set())
                halted.value = stop.is_set()
        finally:
            halted.value = True

    def _work(self, job: FolderJob, cores: int, answer: Connection, halted: c_bool) -> None:
        cv2.setNumThreads(1)
        parent = multiprocessing.parent_process()

        def go_on(_: float) -> bool:
            return not (halted.value or stop.is_set()) and (parent is None or parent.is_alive())

        with stop_request() as stop:
            try:
                answer.send(self._transcribe(job, cores, go_on))
            except (VideoError, JournalError, TranscriptionError, ExportError) as error:
                answer.send(str(error))
            except Exception as error:
                answer.send(f"{job.video}: gammoneye failed on it ({error!r}). Please report this.")

    def _transcribe(self, job: FolderJob, cores: int, go_on: Callable[[float], bool]) -> Finished:
        check_output(job.output)
        outputs = Outputs(self.paths.transcribing, [job.video])
        request = replace(self.request, videos=(job.video,), split=True)
        with closing(Transcription(request, self.paths, self.evidence_mb, resume=self.resume)) as transcription:
            transcript = transcription.run(go_on, cores)
        files = [
            outputs.write(
                numbered(job.output, index, job.separator), render(".mat", match.events).encode(errors="replace")
            )
            for index, match in reversed(list(enumerate(transcript.matches if transcript.finished else ())))
        ]
        return Finished(transcript, tuple(reversed(files)))


def _answer(job: FolderJob, connection: Connection, worker: BaseProcess, *, stopping: bool) -> Finished | str:
    try:
        with connection:
            answer: Finished | str = connection.recv()
    except EOFError:
        crashed = f"{job.video}: its transcription crashed, or ran out of memory. Try it alone, or with fewer --jobs."
        answer = Finished(Transcript((), 0.0, finished=False)) if stopping else crashed
    worker.join()
    return answer
