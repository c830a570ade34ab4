"""The random round timer, whose beeps accelerate without predicting the buzz."""

from random import Random
from typing import Self

from msgspec import Struct

from voice_game.core.effects import Sound
from voice_game.core.serialization import stored

MIN_DURATION, MAX_DURATION = 35.0, 60.0  # seconds
MAX_BEEP_INTERVAL, MIN_BEEP_INTERVAL = 1.1, 0.3  # seconds between beeps


class Timer(Struct):
    duration: float = stored("length", 0.0)
    # When the beeps reach full speed. It is random relative to `duration`, so the beep rate does
    # not determine the time of the buzz.
    peak_time: float = stored("peak", 0.0)
    elapsed: float = stored("elapsed", 0.0)
    next_beep: float = stored("next_beep", 0.0)

    @classmethod
    def create_random(cls, rng: Random, multiplier: float) -> Self:
        duration = rng.uniform(MIN_DURATION, MAX_DURATION) * multiplier
        return cls(duration, peak_time=duration * rng.uniform(0.6, 0.97))

    def advance(self, seconds: float) -> Sound | None:
        self.elapsed += seconds
        if self.elapsed >= self.duration:
            return Sound.BUZZ
        if self.elapsed < self.next_beep:
            return None
        progress = min(self.elapsed / self.peak_time, 1.0)
        self.next_beep = (
            self.elapsed + MAX_BEEP_INTERVAL + (MIN_BEEP_INTERVAL - MAX_BEEP_INTERVAL) * progress**2
        )
        return Sound.HURRY if progress == 1 else Sound.BEEP
