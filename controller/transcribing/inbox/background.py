"""Gives the videos that wait to a worker, one after another, for as long as the site is served."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from controller.stopping import in_background
from controller.transcribing.inbox.inbox import Inbox
from controller.transcribing.inbox.video import DroppedVideo, Stage
from controller.transcribing.request import Cause

LOOK_S = 1.0
RETRY_S = 30.0
"""The wait after a worker has ended without being able to say how, as on a full disk."""
STOPPING_S = 20.0
"""How long a worker may take to finish its frame and store what it has."""
NICENESS = 19
"""The lowest priority: it gets only the time that a live table and the pages leave."""

if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
else:
    _WINDOWS_FLAGS = 0


@contextmanager
def background_transcription(inbox: Inbox, evidence_mb: int, on_done: Callable[[int], None]) -> Iterator[None]:
    """`on_done` is given each match's number. Of several programs with one library, one at a time does the work."""
    ending = threading.Event()

    def work_on(video: DroppedVideo) -> None:
        with _worker(inbox, video, evidence_mb) as worker:
            while worker.poll() is None and not ending.wait(LOOK_S):
                if not (now := inbox.video(video.id)) or now.entry != video.entry:
                    return
        if (now := inbox.video(video.id)) and now.stage is Stage.DONE:
            for number in now.run.matches:
                on_done(number)
        elif now and now.stage is Stage.PENDING and now.entry == video.entry and not ending.is_set():
            if worker.returncode:
                now.report(now.run.model_copy(update={"failure": Cause.CRASH}))
            else:
                ending.wait(RETRY_S)

    def supervise() -> None:
        while not ending.wait(LOOK_S):
            if pending := inbox.pending():
                # The lock's Timeout is an OSError. On a full disk the video waits until there is room.
                with suppress(OSError), FileLock(inbox.paths.videos / "queue.lock", blocking=False):
                    work_on(pending[0])

    with in_background(supervise, "videos", ending.set):
        yield


@contextmanager
def _worker(inbox: Inbox, video: DroppedVideo, evidence_mb: int) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a worker out of Ctrl-C's reach.

    It stays in our session, since Linux shares the processor equally between sessions.
    """
    module = "controller.transcribing.inbox.worker"
    command = [sys.executable, "-P", "-m", module, str(inbox.paths.home), video.id, str(evidence_mb)]
    group = None if sys.platform == "win32" else 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=group, creationflags=_WINDOWS_FLAGS) as worker:
        try:
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PGRP, worker.pid, NICENESS)
            yield worker
        finally:
            with suppress(subprocess.TimeoutExpired):
                worker.communicate(timeout=STOPPING_S)
            worker.kill()
