"""Estimates the echo path from the speaker to the microphone, and predicts the echo.

This is a partitioned-block frequency-domain Kalman filter. Each weight has a variance, which sets
its step size and estimates the residual echo. Near-end speech slows adaptation by itself, so no
double-talk detector is needed. A converged filter would mistake a path change for speech, so the
error is also correlated with the reference.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_game.core.speech import SAMPLE_RATE, Samples

BLOCK_SIZE = SAMPLE_RATE // 50
BIN_COUNT = BLOCK_SIZE + 1
PARTITION_COUNT = 40  # blocks: the delay, then the reverberation

Spectrum = NDArray[np.complex64]

_MAX_DELAY_BLOCKS = 22  # blocks by which the echo has begun
_CONSTRAINT_INTERVAL = 5  # blocks between gradient constraints on one partition
_PROCESS_NOISE = 5e-4  # the fraction of a weight's power that may change in that time
_CHECK_INTERVAL, _CHECK_BLOCKS = 8, 16  # for the search for echo in the error
_PEAK_THRESHOLD = 10.0  # standard deviations by which a true peak of correlation stands out
_PHASE = (np.pi * np.arange(BIN_COUNT) / BLOCK_SIZE).astype(np.float32)  # for each sample of delay
_ZERO_BLOCK = np.zeros(BLOCK_SIZE, np.float32)


@dataclass(frozen=True, slots=True)
class Prediction:
    echo: Samples
    residual_power: Samples  # per frequency bin
    path_changed: bool  # if True, `residual_power` is unreliable


class EchoFilter:
    def __init__(self) -> None:
        self._weights = np.zeros((PARTITION_COUNT, BIN_COUNT), np.complex64)
        self._variance = np.ones((PARTITION_COUNT, BIN_COUNT), np.float32) * _create_decay(
            _MAX_DELAY_BLOCKS
        )
        self._best_weights: Spectrum | None = None  # the last that converged
        # Each block is stored twice, so that the last PARTS of them are always one slice.
        self._spectra = np.zeros((2 * PARTITION_COUNT, BIN_COUNT), np.complex64)
        self._powers = np.zeros((2 * PARTITION_COUNT, BIN_COUNT), np.float32)
        self._reference = np.zeros((PARTITION_COUNT + _CHECK_BLOCKS) * BLOCK_SIZE, np.float32)
        self._microphone, self._error = np.zeros((2, _CHECK_BLOCKS * BLOCK_SIZE), np.float32)
        self._error_power = np.zeros(BIN_COUNT, np.float32)  # smoothed
        self._correlation = np.zeros(2)  # of the prediction with the error, and with itself
        self._drift = self._pending_shift = 0.0  # in samples: for each block, and yet to be applied
        self._block_count = 0
        self._echo_detected = False  # headphones have no echo

    def predict(self, microphone: Samples, reference: Samples) -> Prediction:
        """Adapt to one block of each signal, and return the predicted echo."""
        self._block_count += 1
        index = -self._block_count % PARTITION_COUNT
        _shift_in(self._reference, reference)
        self._spectra[index::PARTITION_COUNT] = newest = compute_fft(
            self._reference[-2 * BLOCK_SIZE :]
        )
        self._powers[index::PARTITION_COUNT] = compute_power(newest)
        spectra = self._spectra[index : index + PARTITION_COUNT]
        echo = compute_inverse_fft((self._weights * spectra).sum(0))[BLOCK_SIZE:]
        _shift_in(self._microphone, microphone)
        _shift_in(self._error, microphone - echo)

        halves = np.concatenate([_ZERO_BLOCK, microphone - echo, _ZERO_BLOCK, echo])
        error, predicted = compute_fft(halves.reshape(2, -1))
        shares = self._variance * self._powers[index : index + PARTITION_COUNT]
        residual = shares.sum(0)
        self._error_power += 0.5 * (compute_power(error) - self._error_power)
        inverse_variance = 1 / (residual + 2 * self._error_power + 1e-9)
        self._weights += self._variance * (spectra.conj() * (error * inverse_variance))
        self._variance *= 1 - shares * (0.5 * inverse_variance)
        self._constrain_partitions(
            slice(self._block_count % _CONSTRAINT_INTERVAL, None, _CONSTRAINT_INTERVAL)
        )
        self._compensate_drift(predicted, error, inverse_variance)
        changed = self._echo_detected and self._detect_gain_change(predicted, error)
        if self._block_count % _CHECK_INTERVAL == 0:
            changed |= self._detect_path_change()
        return Prediction(echo, residual / 2, changed)

    def _constrain_partitions(self, partitions: slice) -> None:
        """Truncate each of `partitions` to one block of taps, and add the process noise."""
        taps = compute_inverse_fft(self._weights[partitions])[:, :BLOCK_SIZE]
        self._weights[partitions] = weights = compute_fft(taps, 2 * BLOCK_SIZE)
        self._variance[partitions] += _PROCESS_NOISE * compute_power(weights)

    def _compensate_drift(
        self, predicted: Spectrum, error: Spectrum, inverse_variance: Samples
    ) -> None:
        """Track clock drift: independent devices diverge by a sample or two per second."""
        slope = _PHASE * predicted
        weighted = slope * inverse_variance
        late = float(-np.vdot(weighted, error).imag / (np.vdot(weighted, slope).real + 300))
        self._drift = min(max(self._drift + 0.004 * late, -0.1), 0.1)
        self._pending_shift += self._drift + 0.15 * late
        if abs(self._pending_shift) > 0.02:
            self._weights *= np.exp(-1j * self._pending_shift * _PHASE)
            self._pending_shift = 0.0

    def _detect_gain_change(self, predicted: Spectrum, error: Spectrum) -> bool:
        """Return whether the error correlates with the prediction, as after a volume change."""
        weighted = predicted / (self._error_power + compute_power(predicted) + 1e-9)
        self._correlation *= 0.8
        self._correlation += np.vdot(weighted, error).real, np.vdot(weighted, predicted).real
        gain_error = float(self._correlation[0] / (self._correlation[1] + 60))
        if abs(gain_error) < 0.45:
            return False
        np.maximum(self._variance, gain_error**2 * compute_power(self._weights), out=self._variance)
        return True

    def _detect_path_change(self) -> bool:
        """Return whether the error is largely echo. If so, re-estimate the delay."""
        error_power, microphone_power = (
            self._error @ self._error,
            self._microphone @ self._microphone,
        )
        if error_power < 0.1 * microphone_power:
            self._best_weights = self._weights.copy()
            return False
        reference = self._reference[-(_CHECK_BLOCKS + _MAX_DELAY_BLOCKS) * BLOCK_SIZE :]
        # Only speech gives a reliable delay. Beeps and onsets match anywhere.
        if (np.abs(reference.reshape(2, -1)) > 1e-3).mean(1).min() < 0.4:
            return False
        if (
            _estimate_delay(self._error, reference) is None
            or (delay := _estimate_delay(self._microphone, reference)) is None
        ):
            if not self._echo_detected and error_power > microphone_power:
                self._weights *= 0.5
                self._variance *= 0.5
            return False
        if self._best_weights is not None and self._realign_weights(self._best_weights):
            return True
        echo_gain = (
            error_power
            / _CHECK_BLOCKS
            / (reference @ reference / (_CHECK_BLOCKS + _MAX_DELAY_BLOCKS))
        )
        self._reset_variance(max(0, delay // BLOCK_SIZE - 1), float(echo_gain))
        return bool(error_power > 0.5 * microphone_power)

    def _reset_variance(self, first: int, echo_gain: float) -> None:
        """Prepare to learn an echo that starts at partition `first`."""
        self._weights[:first] *= 0.5
        self._variance[:first] *= 0.1
        if not self._echo_detected:
            self._variance, self._echo_detected = (
                np.minimum(self._variance, _create_decay(first + 3)),
                True,
            )
        min_variance = 0.7 * echo_gain * _create_decay(first + 1)
        self._variance[first:] = np.maximum(self._variance, min_variance)[first:]

    def _realign_weights(self, weights: Spectrum) -> bool:
        """Restore `weights` at a new delay, and return True, if only the delay has changed."""
        taps = compute_inverse_fft(weights)[:, :BLOCK_SIZE].ravel()
        reach = _MAX_DELAY_BLOCKS * BLOCK_SIZE // 2
        whole = compute_inverse_fft(
            compute_fft(taps, 1 << 15) * compute_fft(self._reference, 1 << 15)
        )
        around = whole[
            len(self._reference) - len(self._microphone) - reach : len(self._reference) + reach
        ]
        delay = _estimate_delay(self._microphone, around)
        if delay is None or delay == reach:
            return False
        echo = around[2 * reach - delay :][: len(self._microphone)]
        error = self._microphone - echo
        late = slice(-_CHECK_INTERVAL * BLOCK_SIZE, None)
        if error[late] @ error[late] > 0.5 * (self._error[late] @ self._error[late]):
            return False
        shifted = np.roll(taps, delay - reach).reshape(PARTITION_COUNT, BLOCK_SIZE)
        self._best_weights = compute_fft(shifted, 2 * BLOCK_SIZE)
        misfit = float(
            error[late] @ error[late] / (self._microphone[late] @ self._microphone[late])
        )
        self._weights, self._variance = (
            self._best_weights.copy(),
            (0.05 + 5 * misfit) * compute_power(self._best_weights),
        )
        self._error, self._correlation = error.astype(np.float32), np.zeros(2)
        return True


def compute_fft(sound: Samples, points: int | None = None) -> Spectrum:
    return np.asarray(np.fft.rfft(sound, points), np.complex64)


def compute_inverse_fft(spectrum: Spectrum) -> Samples:
    return np.asarray(np.fft.irfft(spectrum), np.float32)


def compute_power(spectrum: Spectrum) -> Samples:
    return np.abs(spectrum) ** 2


def _shift_in(recent: Samples, block: Samples) -> None:
    recent[:-BLOCK_SIZE], recent[-BLOCK_SIZE:] = recent[BLOCK_SIZE:], block


def _create_decay(partition: int) -> Samples:
    """Return a column of powers that decays from `partition` on, like reverberation."""
    return np.asarray(
        0.7 ** np.arange(-partition, PARTITION_COUNT - partition).clip(0)[:, None], np.float32
    )


def _estimate_delay(sound: Samples, source: Samples) -> int | None:
    """Return the GCC-PHAT delay of `sound` in the longer `source`, or None. Both end together."""
    cross = (
        compute_fft(_fade_edges(sound), 1 << 14) * compute_fft(_fade_edges(source), 1 << 14).conj()
    )
    magnitude = np.abs(cross)  # phase transform: sharpens the peak
    match = np.abs(compute_inverse_fft(cross / (magnitude + 0.01 * magnitude.mean() + 1e-12)))
    match = match[len(sound) - len(source) :]
    return (
        int(match.argmax()) if match.max() > _PEAK_THRESHOLD * np.sqrt(np.mean(match**2)) else None
    )


def _fade_edges(sound: Samples) -> Samples:
    """Fade both ends, since two abruptly cut signals would correlate at the cut."""
    from_edge = np.arange(len(sound), dtype=np.float32)
    return sound * np.minimum(1, np.minimum(from_edge, from_edge[::-1]) / BLOCK_SIZE)
