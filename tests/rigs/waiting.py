"""Waits for what other threads and processes bring about."""

import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE_S = 60

Value = TypeVar("Value")


def wait_until(
    condition: Callable[[], Value],
    patience: float = PATIENCE_S,
    instead: Callable[[], str] = lambda: "the condition never came true",
) -> Value:
    """The condition's first true value. `instead` describes what was found if there is none."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, instead()
        time.sleep(0.03)
    return value
