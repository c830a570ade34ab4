"""Decides whether the giver said a word, by comparing the room's microphone with the headset's.

Two things are measured: whether both microphones hold the same sound, and the level difference,
which is how much louder that sound is in the headset. The giver's is far above everyone else's, but
the gains shift all alike, so the threshold is learned. Until then only clear cases are confident.
"""

from collections import deque

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.voiceprint import BAND_FILTERS, HOP_SIZE, compute_spectra

MAX_SKEW = 0.3  # seconds by which either microphone may lag the other

_SEGMENT_FRAMES = SAMPLE_RATE // HOP_SIZE // 2
_MAX_SAMPLES = 20 * SAMPLE_RATE
# One voice in both microphones nearly always correlates above the first; two, below the second.
_SAME_CORRELATION, _DIFFERENT_CORRELATION = 0.77, 0.68
_MAX_UNCALIBRATED_ODDS = 0.75  # too low for a foul

# In decibels.
_FULL_SCALE = 46.0  # the power in a frame's bands
_MIN_SEPARATION = 12.0  # between the giver's level difference and the others'
_LEVEL_RANGE = 10.0  # how far the giver's levels fall below their usual
_SILENCE_LEVEL = -85.0  # of full scale
_MAX_LEAKAGE_LEVEL = -30.0  # of full scale: above it, the giver's own voice would clip


class HeadsetComparator:
    def __init__(self) -> None:
        self._segments: deque[tuple[float, float]] = deque(maxlen=120)  # difference and level
        self._thresholds: tuple[float, float] | None = None  # the giver's lowest of each

    def compute_room_odds(self, word: Samples, headset: Samples) -> float:
        """Return the log odds that a word heard in the room was the giver's.

        `headset` covers the same time and MAX_SKEW more on each side, or as much as has arrived.
        """
        bands = _compute_bands(word)
        correlation, aligned = _align_bands(bands, _compute_bands(headset))
        odds = self._compute_level_odds(_get_level(aligned), _get_level(bands))
        return min(odds, 13 * (correlation - _SAME_CORRELATION))

    def compute_headset_odds(self, word: Samples, room: Samples) -> float:
        """Return the log odds that a word heard in the headset was the giver's, not leakage."""
        bands = _compute_bands(word)
        correlation, aligned = _align_bands(bands, _compute_bands(room))
        level, room_level = _get_level(bands), _get_level(aligned)
        if level < _SILENCE_LEVEL:
            return 0.0
        odds = self._compute_level_odds(level, room_level)
        if correlation > _DIFFERENT_CORRELATION:
            return odds
        # The room holds some other sound, so the level difference says little.
        threshold = self._thresholds[1] if self._thresholds else room_level - 2 * _LEVEL_RANGE
        return max(odds, (level - threshold) / 3)

    def calibrate(self, room: Samples, headset: Samples) -> None:
        """Take the same span of play from both microphones, whoever spoke."""
        room_bands = _compute_bands(room)
        pair = room_bands, _align_bands(room_bands, _compute_bands(headset))[1]
        for start in range(0, len(room_bands) - _SEGMENT_FRAMES + 1, _SEGMENT_FRAMES):
            levels = [_get_level(bands[start : start + _SEGMENT_FRAMES]) for bands in pair]
            if any(map(_is_speech, levels, pair, strict=True)):
                self._segments.append((levels[1] - levels[0], levels[1]))
        self._thresholds = _estimate_thresholds(np.array(self._segments, np.float32).reshape(-1, 2))

    def _compute_level_odds(self, level: float, room_level: float) -> float:
        difference = level - room_level
        if self._thresholds:
            return (difference - self._thresholds[0]) / 2
        odds = (difference + _LEVEL_RANGE) / 6
        is_clear = level > _MAX_LEAKAGE_LEVEL or difference > 2 * _LEVEL_RANGE
        return odds if is_clear else min(odds, _MAX_UNCALIBRATED_ODDS)


def _compute_bands(samples: Samples) -> Samples:
    """Return the power as [frame, band]."""
    return np.asarray(compute_spectra(samples[-_MAX_SAMPLES:]) @ BAND_FILTERS)


def _get_level(bands: Samples) -> float:
    """Return the loud frames' power, in decibels from full scale."""
    return float(10 * np.log10(np.quantile(bands.sum(1), 0.85) + 1e-7)) - _FULL_SCALE


def _is_speech(level: float, bands: Samples) -> bool:
    quiet, loud = 10 * np.log10(np.quantile(bands.sum(1), [0.1, 0.95]) + 1e-7) - _FULL_SCALE
    return bool(level > max(quiet + _LEVEL_RANGE, loud - _LEVEL_RANGE))


def _align_bands(bands: Samples, other: Samples) -> tuple[float, Samples]:
    """Return the highest correlation of `bands` with a span of `other`, and that span.

    Each band's envelope is correlated separately, so no microphone's tone affects the result.
    """
    missing = max(0, len(bands) + 2 * round(MAX_SKEW * SAMPLE_RATE / HOP_SIZE) - len(other))
    other = np.pad(other, ((missing, missing), (0, 0)))
    envelopes = np.sqrt(bands) - np.sqrt(bands).mean(0)
    weights = np.linalg.norm(envelopes, axis=0)  # louder bands count for more
    spans = np.lib.stride_tricks.sliding_window_view(
        np.sqrt(other, dtype=float), len(bands), axis=0
    )
    covariances = np.einsum("lbt,tb->lb", spans, envelopes)
    variances = np.einsum("lbt,lbt->lb", spans, spans) - spans.sum(2) ** 2 / len(bands)
    correlations = (covariances / np.sqrt(variances.clip(1e-9))).sum(1) / (weights.sum() + 1e-9)
    lag = int(correlations.argmax())
    return float(correlations[lag]), other[lag : lag + len(bands)]


def _estimate_thresholds(segments: Samples) -> tuple[float, float] | None:
    """The giver talks most, so the upper differences are theirs, once lower ones have been seen."""
    if len(segments) < 6:
        return None
    differences = segments[:, 0]
    upper = np.quantile(differences, 0.75)
    lower = differences[differences < upper - _MIN_SEPARATION]
    if len(lower) < 2:
        return None
    threshold = max(upper - _LEVEL_RANGE, (upper + np.median(lower)) / 2)
    level = np.median(segments[differences > threshold, 1])
    return float(threshold), float(level) - _MIN_SEPARATION
