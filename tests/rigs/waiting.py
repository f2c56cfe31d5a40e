"""Waits for what other threads and processes bring about."""

import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE_S = 60

Value = TypeVar("Value")


def wait_until(condition: Callable[[], Value], patience: float = PATIENCE_S) -> Value:
    """The condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value
