"""A bounded buffer between a device callback and the recognizer."""

import threading
from collections import deque

import numpy as np
import soxr

from voice_game.core.speech import SAMPLE_RATE, Samples

FRAME_SIZE = SAMPLE_RATE // 100  # the echo canceller takes whole 10 ms frames
MAX_BLOCKS = 500  # about 10 s; beyond that the oldest sound is lost
MAX_SURPLUS = 4 * FRAME_SIZE
DRIFT_CHECK_INTERVAL = 2 * SAMPLE_RATE


class RingBuffer:
    """Written at the device's rate and channel count, and read as mono at `SAMPLE_RATE`."""

    def __init__(self, rate: int) -> None:
        self.data_ready = threading.Event()
        self.peak = 0.0  # of all that has been read
        self._blocks: deque[Samples] = deque(maxlen=MAX_BLOCKS)
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1, quality="LQ")
        self._samples = np.zeros(0, "float32")
        self._samples_since_check, self._min_surplus = 0, DRIFT_CHECK_INTERVAL

    def write(self, block: Samples) -> None:
        self._blocks.append(block)
        self.data_ready.set()

    def read(self) -> Samples:
        """Return all the complete frames that have been written."""
        self._resample_pending()
        return self._pop_samples(len(self._samples) // FRAME_SIZE * FRAME_SIZE)

    def read_exactly(self, count: int) -> Samples:
        """Return `count` samples, to align with as many from a device with another clock.

        An underrun is padded with silence and a persistent surplus is dropped, so that the two stay
        within a few frames despite clock drift.
        """
        self._resample_pending()
        self._samples_since_check += count
        self._min_surplus = min(self._min_surplus, len(self._samples) - count)
        if self._samples_since_check >= DRIFT_CHECK_INTERVAL:
            if self._min_surplus > MAX_SURPLUS:
                self._pop_samples(self._min_surplus - FRAME_SIZE)
            self._samples_since_check, self._min_surplus = 0, DRIFT_CHECK_INTERVAL
        taken = self._pop_samples(count)
        return np.pad(taken, (0, count - len(taken))) if len(taken) < count else taken

    def _resample_pending(self) -> None:
        if blocks := [self._blocks.popleft() for _ in range(len(self._blocks))]:
            channels = blocks[0].shape[1]
            mono = np.concatenate(blocks) @ np.full(channels, 1 / channels, np.float32)
            self.peak = max(self.peak, float(np.abs(mono).max()))
            self._samples = np.concatenate([self._samples, self._resampler.resample_chunk(mono)])

    def _pop_samples(self, count: int) -> Samples:
        taken, self._samples = self._samples[:count], self._samples[count:]
        return taken
