"""Requests to stop, from Ctrl-C or from the end of a block, so that work ends when its record is whole."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

EXIT_INTERRUPTED = 130
"""The status with which a shell reports a program that Ctrl-C has ended."""


@contextmanager
def on_stop(stop: Callable[[], None]) -> Iterator[None]:
    """In this block, Ctrl-C or the system's request to end calls `stop`, and interrupts nothing."""
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop()))
        yield


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """The event is set by Ctrl-C, or when the system asks the program to end."""
    asked = threading.Event()
    with on_stop(asked.set):
        yield asked


@contextmanager
def in_background(work: Callable[[], None], name: str, stop: Callable[[], None]) -> Iterator[None]:
    """Runs the work on a thread. At the block's end, calls `stop` and waits for the work to return."""
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop()
        thread.join()


def wait_for(asked: threading.Event, seconds: int = sys.maxsize) -> bool:
    """True once the event is set. It waits a second at a time, as Windows delivers no signal during a long wait."""
    return any(asked.wait(1) for _ in range(seconds))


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
