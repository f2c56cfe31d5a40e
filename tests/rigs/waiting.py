"""Waits for what other threads and processes bring about."""

import time

PATIENCE_S = 60


def wait_until(condition, patience=PATIENCE_S):
    """The condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value
