"""Made-up voices and rooms, from numbers alone, for tests of signal processing."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import fftconvolve, lfilter

from voice_game.core.speech import SAMPLE_RATE

VOWELS = [(730, 1090, 2440), (270, 2290, 3010), (530, 1840, 2480), (300, 870, 2240)]
SYLLABLE = SAMPLE_RATE // 5


@dataclass(frozen=True)
class Talker:
    pitch: float
    throat: float  # scales the vowels' resonances

    def says(self, seconds, seed=0):
        rng = np.random.default_rng([seed, round(self.pitch)])
        syllables = [self._syllable(rng) for _ in range(round(seconds * SAMPLE_RATE / SYLLABLE))]
        sound = np.concatenate(syllables)
        return (0.05 * sound / sound.std()).astype(np.float32)

    def excited(self):
        return replace(self, pitch=self.pitch * 1.3)

    def _syllable(self, rng):
        pitch = self.pitch * np.linspace(*rng.uniform(0.9, 1.1, 2), SYLLABLE)
        pulses = np.diff(np.floor(np.cumsum(pitch) / SAMPLE_RATE), prepend=0)
        sound = np.diff(pulses + 0.02 * rng.standard_normal(SYLLABLE), prepend=0)
        for hertz in (*VOWELS[rng.integers(len(VOWELS))], 3500, 4500, 6000):
            turn = 2 * np.pi * hertz * self.throat / SAMPLE_RATE
            sound = lfilter([1], [1, -1.9 * np.cos(turn), 0.9025], sound)
        return sound / sound.std() * np.hanning(SYLLABLE) ** 0.7 * rng.uniform(0.6, 1)


ANN, BOB, CAT = Talker(215, 1.15), Talker(105, 0.92), Talker(160, 1.03)


def in_room(sound, seat=0, delay=0.0):
    """With that seat's reverberation, at about the same loudness."""
    response = np.random.default_rng(seat).standard_normal(3200) * np.exp(-np.arange(3200) / 600)
    response[0] = 30
    response = np.pad(response / np.linalg.norm(response), (round(delay * SAMPLE_RATE), 0))
    return fftconvolve(sound, response)[: len(sound)].astype(np.float32)


def hiss(length, level=0.0005):
    return np.random.default_rng(length).standard_normal(length, np.float32) * level


def decibels(sound, beside):
    return 10 * np.log10(np.mean(sound**2) / np.mean(beside**2))
