"""Keeps a laptop from going to sleep while nobody touches it."""

from contextlib import AbstractContextManager

from wakepy import keep


def kept_awake(*, screen: bool) -> AbstractContextManager[object]:
    """Keeps the computer awake while the block runs, and with `screen` its screen on.

    Without a desktop it does nothing.
    """
    return keep.presenting(on_fail="pass") if screen else keep.running(on_fail="pass")
