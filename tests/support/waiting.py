"""Polling for conditions that another thread or process brings about."""

import time

TIMEOUT = 20  # seconds


def poll_until(condition, timeout):
    """Return the first true result of `condition()` or, after `timeout` seconds, the last."""
    deadline = time.monotonic() + timeout
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.005)
    return result


def wait_until(condition, timeout=TIMEOUT, description="the condition"):
    result = poll_until(condition, timeout)
    assert result, f"timed out after {timeout} s waiting for {description}"
    return result
