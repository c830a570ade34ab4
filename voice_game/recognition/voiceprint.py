"""Compares speech with samples of the players' voices, by nearest-neighbour spectra.

It complements the speaker embedding, which sees too little detail to show the pitch. Spectra are
compared by shape, so the level never matters. A sample is kept at three pitches, since people
enroll calmly and play excitedly.
"""

import math
from dataclasses import dataclass

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.acoustic_model import Matrix

FRAME_SIZE, HOP_SIZE, FFT_SIZE, BAND_COUNT = 400, 160, 512, 64
MIN_FRAMES, MAX_FRAMES = 12, 200  # in a voiceprint
_MIN_POWER = 1e-7  # a frame with less holds only rounding errors
_MIN_RELATIVE_POWER = 0.025  # quieter frames are mostly noise and reverberation
_NEIGHBOUR_COUNT = 4
_SIZE_CORRECTION = 0.15  # how fast distances shrink as a voiceprint grows, whoever is speaking
_OVERLAP_POWER = 0.5  # the giver's, relative to a guess that is shouted over them
_PITCH_FACTORS = (1.0, 1.2, 1.4)

_FREQUENCIES = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE).astype(np.float32)
_EDGES = np.geomspace(1200 + 60, 1200 + 7600, BAND_COUNT + 2) - 1200  # nearly linear to 1200 Hz
BAND_FILTERS = np.array(
    [np.interp(_FREQUENCIES, _EDGES[band : band + 3], [0, 1, 0]) for band in range(BAND_COUNT)],
    np.float32,
).T
_BAND_WEIGHTS = ((1 + (_EDGES[1:-1] / 500) ** 2) ** 0.25).astype(np.float32)
_WINDOW = np.hanning(FRAME_SIZE).astype(np.float32)


def _build_cosines(point_count: int, order_count: int) -> Matrix:
    angles = np.pi * np.outer(np.arange(point_count) + 0.5, np.arange(order_count)) / point_count
    return np.asarray(np.cos(angles), np.float32)


# The weights drop the level (order 0) and favour detail over tilt, which changes with the seat.
_CEPSTRAL_BASIS = _build_cosines(BAND_COUNT, 56) * np.arange(56, dtype=np.float32) ** 0.4
_ENVELOPE_BASIS = _build_cosines(len(_FREQUENCIES), 30)
_ENVELOPE_BASIS /= np.linalg.norm(_ENVELOPE_BASIS, axis=0)


def compute_spectra(samples: Samples) -> Matrix:
    """Return the power as [frame, frequency]."""
    padded = np.pad(samples, (0, max(0, FRAME_SIZE - len(samples))))
    frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME_SIZE)[::HOP_SIZE]
    return np.abs(np.fft.rfft(frames * _WINDOW, FFT_SIZE)).astype(np.float32) ** 2


def select_loud_spectra(samples: Samples) -> tuple[Matrix, float]:
    """Return the loud frames' spectra, relative to the peak power, and that power."""
    spectra = compute_spectra(samples)
    powers = spectra @ (BAND_FILTERS @ _BAND_WEIGHTS)
    peak = max(float(np.quantile(powers, 0.95)), _MIN_POWER / _MIN_RELATIVE_POWER)
    return spectra[powers > peak * _MIN_RELATIVE_POWER] / peak + 1e-10, peak


def create_voiceprint(spectra: Matrix) -> Matrix:
    """Return [frame, pitch, band]. Neighbouring frames are so alike that half will do."""
    logs = np.log(thin_frames(spectra[::2]))
    envelope, versions = logs @ _ENVELOPE_BASIS @ _ENVELOPE_BASIS.T, []
    for factor in _PITCH_FACTORS:  # a raised voice spreads its harmonics, and is brighter
        harmonics = (logs - envelope)[:, np.rint(np.arange(len(_FREQUENCIES)) / factor).astype(int)]
        tilt = (1 + (_FREQUENCIES / 1000) ** 2) ** (1.7 * (factor - 1))
        versions.append(np.exp(envelope + harmonics) * tilt @ BAND_FILTERS)
    return np.stack(versions, 1)


def thin_frames(frames: Matrix) -> Matrix:
    return frames[np.linspace(0, len(frames) - 1, min(len(frames), MAX_FRAMES)).astype(int)]


@dataclass(frozen=True, slots=True)
class Distances:
    """The log distance of some speech from each explanation of it."""

    giver: float
    rival: float  # the nearest other voice
    overlapped_rival: float  # the same, alone or over the giver's speech


class VoiceprintMatcher:
    def __init__(self, giver: Matrix, rivals: list[Matrix]) -> None:
        cepstra = [np.log(voice[:, 0]) @ _CEPSTRAL_BASIS for voice in (giver, *rivals)]
        self._offset = np.mean([frames.mean(0) for frames in cepstra], 0) / 2
        variances, axes = np.linalg.eigh(np.mean([np.cov(frames.T) for frames in cepstra], 0))
        # What varies most within one voice is the words, so that counts for less.
        self._axes = (axes * (variances + 0.3 * variances.mean() + 1e-6) ** -0.25).astype(
            np.float32
        )
        self._giver, rng = self._project(giver), np.random.default_rng(0)
        self._rivals = [
            (
                self._project(voice),
                self._project(
                    voice[:, :2] + _OVERLAP_POWER * rng.choice(giver[:, 0], (len(voice), 2))
                ),
            )
            for voice in rivals
        ]

    def compute_distances(self, spectra: Matrix) -> Distances:
        """The loudest frames count for most. With no rivals, their distances are the giver's."""
        bands = spectra @ BAND_FILTERS
        points, weights = self._project(bands), np.minimum(bands @ _BAND_WEIGHTS, 1) ** 0.8

        def get_distance(similarities: Matrix, frame_count: int) -> float:
            distances = np.maximum(2 - 2 * _select_nearest(similarities).mean(1), 1e-3)
            mean = float(np.average(np.log(distances), weights=weights))
            return mean + _SIZE_CORRECTION * math.log(frame_count)

        giver, alone, overlapped = get_distance(points @ self._giver.T, len(self._giver)), [], []
        for voice, mixture in self._rivals:
            nearest = _select_nearest(points @ voice.T)
            alone.append(get_distance(nearest, len(voice)))
            overlapped.append(get_distance(np.hstack([nearest, points @ mixture.T]), len(voice)))
        return Distances(giver, min(alone, default=giver), min(overlapped, default=giver))

    def _project(self, bands: Matrix) -> Matrix:
        """Return unit vectors, so that the product of two frames is their similarity."""
        cepstra = np.log(bands.reshape(-1, BAND_COUNT)) @ _CEPSTRAL_BASIS
        points: Matrix = (cepstra - self._offset) @ self._axes
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
        return points


def _select_nearest(similarities: Matrix) -> Matrix:
    return np.partition(similarities, -_NEIGHBOUR_COUNT, 1)[:, -_NEIGHBOUR_COUNT:]
