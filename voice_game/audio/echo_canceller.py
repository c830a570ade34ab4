"""Removes the game's own output from the microphone signal.

An adaptive filter predicts and subtracts the echo, which leaves near-end speech intact. A
suppressor then attenuates the residual to the noise floor, except where a player is louder.
"""

import numpy as np

from voice_game.audio.echo_filter import (
    BIN_COUNT,
    BLOCK_SIZE,
    PARTITION_COUNT,
    EchoFilter,
    Prediction,
    compute_fft,
    compute_inverse_fft,
    compute_power,
)
from voice_game.core.speech import Samples

LATENCY = BLOCK_SIZE  # samples

_SILENCE_THRESHOLD = 1e-4  # a block with no larger sample makes no echo
_OVERLAP = BLOCK_SIZE // 2
_WINDOW_RAMP = np.sin(np.pi / 2 * (np.arange(_OVERLAP) + 0.5) / _OVERLAP)
_WINDOW = np.concatenate([_WINDOW_RAMP, np.ones(BLOCK_SIZE - _OVERLAP), _WINDOW_RAMP[::-1]]).astype(
    np.float32
)
_BINS_PER_BAND = 4  # bins that share a gain
_BAND_COUNT = BIN_COUNT // _BINS_PER_BAND
_NOISE_INTERVAL, _NOISE_HISTORY = 4, 40  # blocks between noise estimates, and estimates kept
_HANGOVER_BLOCKS = 12  # keeps the quiet end of a word from being suppressed


class EchoCanceller:
    """The echo canceller for one microphone. It is not thread-safe."""

    def __init__(self) -> None:
        self._filter, self._suppressor = EchoFilter(), _ResidualSuppressor()
        self._pending_input = np.zeros((2, 0), np.float32)  # less than one block of each input
        self._pending_output = np.zeros(LATENCY - _OVERLAP, np.float32)
        self._frame = np.zeros((2, BLOCK_SIZE + _OVERLAP), np.float32)  # the error and the echo
        self._tail = np.zeros(_OVERLAP, np.float32)
        self._block_count = self._echoing_until = 0

    def cancel(self, microphone: Samples, reference: Samples) -> Samples:
        """Return `microphone` without the echo of `reference`, in whole 10 ms frames."""
        incoming = np.array([microphone, reference], np.float32)
        incoming[~np.isfinite(incoming)] = 0  # one such sample would corrupt the filter permanently
        pending = np.concatenate([self._pending_input, incoming], axis=1)
        usable = pending.shape[1] // BLOCK_SIZE * BLOCK_SIZE
        blocks = [
            self._process_block(*pending[:, index : index + BLOCK_SIZE])
            for index in range(0, usable, BLOCK_SIZE)
        ]
        ready = np.concatenate([self._pending_output, *blocks])
        self._pending_input, self._pending_output = pending[:, usable:], ready[len(microphone) :]
        return ready[: len(microphone)]

    def _process_block(self, microphone: Samples, reference: Samples) -> Samples:
        self._block_count += 1
        if np.abs(reference).max() > _SILENCE_THRESHOLD:
            self._echoing_until = self._block_count + PARTITION_COUNT
        echoing = self._block_count <= self._echoing_until
        prediction = self._filter.predict(microphone, reference) if echoing else None
        self._frame[:, :_OVERLAP] = self._frame[:, BLOCK_SIZE:]
        self._frame[1, _OVERLAP:] = echo = prediction.echo if prediction else 0
        self._frame[0, _OVERLAP:] = microphone - echo
        windowed = self._frame * _WINDOW
        error: Samples = windowed[0]
        if self._block_count % _NOISE_INTERVAL == 0:
            self._suppressor.update_noise(error, echoing)
        if prediction:
            error = self._suppressor.suppress_residual(windowed, prediction)
        error = error * _WINDOW
        error[:_OVERLAP] += self._tail
        self._tail = error[BLOCK_SIZE:]
        return error[:BLOCK_SIZE]


class _ResidualSuppressor:
    """Suppresses the echo that remains from filter misadjustment and speaker distortion."""

    def __init__(self) -> None:
        self._noise_history = np.zeros((0, _BAND_COUNT), np.float32)
        self._noise, self._echo, self._residual = np.zeros((3, _BAND_COUNT), np.float32)
        self._leakage = np.ones(_BAND_COUNT, np.float32)  # measured residual / expected residual
        self._safety_factor = 1.0  # high until the filter converges
        self._hangover = 0  # blocks until double talk is taken to have ended

    def update_noise(self, error: Samples, echoing: bool) -> None:
        band_power = _sum_bands(compute_power(compute_fft(error, 2 * BLOCK_SIZE)))
        if echoing:  # a band that may hold only echo says nothing new
            band_power = np.where(
                band_power > 2 * self._residual, band_power, np.minimum(band_power, self._noise / 2)
            )
        self._noise_history = np.vstack([self._noise_history[1 - _NOISE_HISTORY :], band_power])
        fifth = len(self._noise_history) // 5
        self._noise = 2 * np.partition(self._noise_history, fifth, axis=0)[fifth]

    def suppress_residual(self, windowed: Samples, prediction: Prediction) -> Samples:
        spectra = compute_fft(windowed, 2 * BLOCK_SIZE)
        error, echo = _sum_bands(compute_power(spectra))
        self._residual = residual = self._estimate_residual(error, echo, prediction)
        unexplained = np.maximum(error - 2 * (self._noise + residual), 0)
        is_double_talk = unexplained[1:].sum() > residual[1:].sum() / 3  # the lowest band is rumble
        self._hangover = _HANGOVER_BLOCKS if is_double_talk else self._hangover - 1
        # A recogniser copes far better with a little echo in a word than with holes in it.
        over_subtraction = 0 if is_double_talk else 0.2 if self._hangover > 0 else 5
        # Keep the noise floor: its return after a dip would resemble a speech onset.
        kept = np.maximum(error - over_subtraction * residual, 2.5 * self._noise)
        gains = np.sqrt(np.minimum(kept / (error + 1e-12), 1))
        spectra[0, :-1] *= np.repeat(gains, _BINS_PER_BAND)
        return compute_inverse_fft(spectra[0])[: len(_WINDOW)]

    def _estimate_residual(self, error: Samples, echo: Samples, prediction: Prediction) -> Samples:
        self._echo = np.maximum(echo, 0.7 * self._echo)
        spread = self._echo + 0.3 / _BAND_COUNT * self._echo.sum()  # distortion reaches every band
        expected = _sum_bands(prediction.residual_power) + 0.03 * spread
        # Equal steps up and down converge on the median, which occasional speech cannot move.
        steps = np.sign(error - self._noise - self._leakage * expected) * (expected > self._noise)
        self._leakage = np.minimum(np.maximum(self._leakage * (1 + 0.03 * steps), 0.01), 5)
        self._safety_factor = 1.0 if prediction.path_changed else 0.92 * self._safety_factor
        residual: Samples = 3 * self._leakage * expected + self._safety_factor * (
            expected + 2 * spread
        )
        return residual


def _sum_bands(powers: Samples) -> Samples:
    bands: Samples = (
        powers[..., :-1].reshape(*powers.shape[:-1], _BAND_COUNT, _BINS_PER_BAND).sum(-1)
    )
    return bands
