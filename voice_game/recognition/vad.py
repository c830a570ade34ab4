"""Detects speech by its level above the noise floor, which is cheap enough to run all the time."""

import math
from collections import deque

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples

BLOCK_SECONDS = 0.02
BLOCK_SIZE = round(SAMPLE_RATE * BLOCK_SECONDS)
FADE_IN_SECONDS = 0.05  # the echo canceller starts with silence, which is not the noise floor
STARTUP_SECONDS = 1.5  # in which the noise floor is unknown

# In decibels. Nothing depends on the microphone's gain, except that sound below MIN_LEVEL is none.
MIN_LEVEL = -72.0
SOUND_MARGIN, SPEECH_MARGIN = 5.0, 8.0  # above the noise floor
MAX_DYNAMIC_RANGE = 22.0  # of speech, below its recent peak
DECAY_DEPTH = 8.0  # a word is ending once the level is this far below its own peak
PEAK_DECAY = 5.0 * BLOCK_SECONDS

_WINDOW = np.hanning(BLOCK_SIZE).astype(np.float32)
_LOWEST_BIN = 4  # 200 Hz: hum and thumps lie below


class VoiceActivityDetector:
    def __init__(self) -> None:
        self._powers: deque[float] = deque(maxlen=5)
        self._levels: deque[float] = deque(maxlen=20)
        self._smoothed_levels: deque[float] = deque(maxlen=150)
        self._peak = MIN_LEVEL
        self.speech_block_count = 0  # consecutive, up to now
        self.last_sound_time = -math.inf  # of anything that might be faint speech
        self.last_speech_time = -math.inf
        self.last_peak_time = -math.inf  # of speech that was not decaying

    def process_block(self, block: Samples, now: float) -> None:
        if now < FADE_IN_SECONDS:
            return
        bins = np.fft.rfft(block * _WINDOW)[_LOWEST_BIN:]
        previous = self._powers[-1] if self._powers else 0.0
        self._powers.append(4 * float(np.vdot(bins, bins).real) / BLOCK_SIZE**2)
        level = _to_decibels((previous + self._powers[-1]) / 2)
        smoothed = _to_decibels(sum(self._powers) / len(self._powers))
        self._levels.append(level)
        self._smoothed_levels.append(smoothed)
        self._peak = max(smoothed, self._peak - PEAK_DECAY)

        noise = min(self._smoothed_levels)
        dynamic_range = min(MAX_DYNAMIC_RANGE, (self._peak - noise) / 2)
        threshold = max(noise + SPEECH_MARGIN, self._peak - dynamic_range, MIN_LEVEL)
        self.speech_block_count = self.speech_block_count + 1 if level > threshold else 0
        if smoothed > max(noise + SOUND_MARGIN, MIN_LEVEL):
            self.last_sound_time = now
        # A recording may open on a word, which shows only when the level falls.
        has_fallen = self._peak - max(smoothed, MIN_LEVEL) > 15
        if now < STARTUP_SECONDS and self.last_speech_time < 0 and has_fallen:
            self.speech_block_count = len(self._smoothed_levels)
            self.last_sound_time = self.last_speech_time = self.last_peak_time = now
        elif self.speech_block_count >= 2:
            self.last_sound_time = self.last_speech_time = now
            if level > max(self._levels) - DECAY_DEPTH:
                self.last_peak_time = now


def _to_decibels(power: float) -> float:
    return 10 * math.log10(power + 1e-12)
