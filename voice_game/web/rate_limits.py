"""Rate limits. Each address is limited separately, so that no device can lock out another."""

import time
from collections.abc import Callable
from functools import lru_cache

MAX_ADDRESSES = 4096  # remembered at once; a home network has a few hundred
FREE_ATTEMPTS = 5
INITIAL_BACKOFF, MAX_BACKOFF = 10.0, 900.0  # seconds


class TokenBucket:
    """Allows `burst` events at once, then one every `interval` seconds."""

    def __init__(self, burst: int, interval: float) -> None:
        self.burst, self.interval = burst, interval
        self._full_at = 0.0

    def try_acquire(self) -> bool:
        now = time.monotonic()
        if self._full_at - now > (self.burst - 1) * self.interval:
            return False
        self._full_at = max(self._full_at, now) + self.interval
        return True


class LoginBackoff:
    """After `FREE_ATTEMPTS` wrong room codes, each one doubles the lockout."""

    def __init__(self) -> None:
        self._attempts_left, self._backoff, self._unlock_time = FREE_ATTEMPTS, INITIAL_BACKOFF, 0.0

    @property
    def remaining_lockout(self) -> float:
        return max(0.0, self._unlock_time - time.monotonic())

    def record_failure(self) -> None:
        self._attempts_left -= 1
        if self._attempts_left <= 0:
            self._unlock_time = time.monotonic() + self._backoff
            self._backoff = min(2 * self._backoff, MAX_BACKOFF)


def create_per_address[T](factory: Callable[[], T]) -> Callable[[str], T]:
    """Return a function that gives each of the most recently seen addresses its own limiter."""
    return lru_cache(MAX_ADDRESSES)(lambda _address: factory())
