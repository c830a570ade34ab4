"""Whisper's log-mel spectrogram."""

import numpy as np
from numpy.typing import NDArray

from voice_game.core.speech import SAMPLE_RATE, Samples

HOP_SIZE, FFT_SIZE, MEL_COUNT = 160, 400, 80
PEAK_LEVEL = 0.5  # every window is normalized to it, so the microphone's gain does not matter


def _build_mel_filters() -> NDArray[np.float32]:
    """Return triangles of equal area on Slaney's scale: linear to 1 kHz, then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, MEL_COUNT + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(bins, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners], np.float32)


MEL_FILTERS, _WINDOW = _build_mel_filters(), np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)


def compute_mel_power(samples: Samples) -> NDArray[np.float32]:
    """Return the power as [band, frame]."""
    padded = np.pad(samples, (FFT_SIZE // 2, FFT_SIZE))
    frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SIZE)[::HOP_SIZE]
    # Unlike a matrix product, einsum wakes no pool of threads to spin on the other cores.
    return np.asarray(
        np.einsum("bf,tf->bt", MEL_FILTERS, np.abs(np.fft.rfft(frames * _WINDOW)) ** 2)
    )


def compute_log_mel(samples: Samples, frame_count: int) -> NDArray[np.float32]:
    """Return [band, frame], padded with silence to `frame_count`."""
    gain = PEAK_LEVEL / (np.abs(samples).max(initial=0) + 1e-9)
    power = compute_mel_power(samples * gain)[:, :frame_count]
    logs = np.log10(np.maximum(np.pad(power, ((0, 0), (0, frame_count - power.shape[1]))), 1e-10))
    return np.ascontiguousarray((np.maximum(logs, logs.max() - 8) + 4) / 4, np.float32)
