"""Transcribes one dropped video, as a process of its own. It stops between two frames when its input is closed."""

import os
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import cv2

from controller.devices.awake import kept_awake
from controller.devices.video import VideoError
from controller.library.journal import JournalError
from controller.library.paths import Paths
from controller.transcribing.inbox.video import Asked, DroppedVideo, Run, Stage, working_lock
from controller.transcribing.request import Cause, TranscriptionError
from controller.transcribing.transcription import Transcription

REPORT_S = 2.0
"""How often it says how far it has got."""


def transcribe(video: DroppedVideo, asked: Asked, paths: Paths, evidence_mb: int, stop: threading.Event) -> Run:
    try:
        with closing(Transcription(video.request(asked), paths, evidence_mb)) as transcription:
            began, first, reported = time.monotonic(), transcription.reached, time.monotonic()

            def go_on(t: float) -> bool:
                nonlocal reported
                if (now := time.monotonic()) - reported >= REPORT_S and t > first:
                    length, reported = transcription.footage.length, now
                    left_s = length and max(0.0, length - t) * (now - began) / (t - first)
                    with suppress(OSError):
                        video.report(Run(reached=t, left_s=left_s, matches=transcription.numbers))
                return not stop.is_set()

            transcript = transcription.run(go_on)
    except TranscriptionError as error:
        return Run(failure=error.cause)
    except VideoError:
        return Run(failure=Cause.VIDEO)
    except JournalError:
        return Run(failure=Cause.DISK)
    return Run(
        reached=transcript.reached,
        matches=tuple(match.number for match in transcript.matches),
        finished=transcript.finished and transcript.stored,
        failure=None if transcript.stored else Cause.DISK,
        gaps=bool(transcript.warnings),
    )


def main(home: str, video_id: str, evidence_mb: str) -> None:
    paths, stop = Paths(Path(home)), threading.Event()

    def await_the_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    threading.Thread(target=await_the_end_of_input, daemon=True).start()
    cv2.setNumThreads(max(1, cv2.getNumberOfCPUs() - 1))  # The decoder needs a core.
    with working_lock(paths), kept_awake(screen=False):
        video = DroppedVideo.read(paths.videos / video_id)
        if video and video.entry.asked and video.stage is Stage.PENDING:
            with suppress(OSError):  # It then stays pending, and is tried again.
                video.report(transcribe(video, video.entry.asked, paths, int(evidence_mb), stop))


if __name__ == "__main__":
    main(*sys.argv[1:])
