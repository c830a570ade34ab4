"""Finds a phrase in a recording of the system voice, using none of the game's code.

espeak-ng is deterministic, so its own rendering of a phrase is a template for the spectrogram.
"""

import io
import subprocess
from functools import cache

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import resample_poly, spectrogram

SAMPLE_RATE = 16000
MIN_CORRELATION = 0.8


def contains_phrase(samples, phrase):
    return measure_correlation(samples, phrase) >= MIN_CORRELATION


def measure_correlation(samples, phrase):
    """Return the highest correlation of `phrase` with any segment of `samples`."""
    template = _render_template(phrase)
    windows = sliding_window_view(_compute_bands(samples), template.shape[1], axis=1)
    windows = windows - windows.mean(axis=2, keepdims=True)
    norms = np.sqrt(np.einsum("bwt,bwt->w", windows, windows)) + 1e-3
    return float(np.max(np.einsum("bwt,bt->w", windows, template) / norms))


@cache
def _render_template(phrase):
    wav = subprocess.check_output(["espeak-ng", "--stdout", f"{phrase}."])
    samples, rate = soundfile.read(io.BytesIO(wav))
    audible = np.flatnonzero(np.abs(samples) > 0.01)
    bands = _compute_bands(resample_poly(samples[audible[0] : audible[-1]], SAMPLE_RATE, rate))
    bands -= bands.mean(axis=1, keepdims=True)
    return bands / np.linalg.norm(bands)


def _compute_bands(samples):
    """Return the log power in 250 Hz bands up to 6 kHz, every 10 ms."""
    power = spectrogram(samples, SAMPLE_RATE, "hann", nperseg=512, noverlap=352)[2][:192]
    return np.log(power.reshape(24, 8, -1).mean(axis=1) + 1e-9).astype(np.float32)
