"""Keeps a laptop from going to sleep while nobody touches it."""

from contextlib import AbstractContextManager

from wakepy import keep


def kept_awake(*, screen: bool) -> AbstractContextManager[object]:
    """While the block runs; with `screen`, the screen stays on too. Without a desktop, as on a Pi, it does nothing."""
    return keep.presenting(on_fail="pass") if screen else keep.running(on_fail="pass")
