"""Turns Ctrl-C into a request to stop, so that a transcription ends between two frames with its record whole."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

EXIT_INTERRUPTED = 130
"""The status with which a shell reports a program that Ctrl-C has ended."""


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """The event is set by Ctrl-C, or when the system asks the program to end."""
    asked = threading.Event()
    before = {kind: signal.signal(kind, lambda *_: asked.set()) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started in this block ignores Ctrl-C, which would end it in a traceback while it loads."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
            stack.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, None, False)
        else:
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield
