"""Synthesizes the sound effects. Each has a distinct pitch, duration and envelope."""

from functools import cache

import numpy as np

from voice_game.core.effects import Sound
from voice_game.core.speech import Samples

PURE, BELL = (1.0,), (1.0, 0.3, 0.1)
# Shouting is loudest below 1.5 kHz and small speakers are weak there, so the buzz keeps its
# overtones level up to 4 kHz, where hearing is keenest.
HARSH = (1.0,) * 18


def _render_tone(
    rate: int,
    pitch: float | Samples,
    seconds: float,
    overtones: tuple[float, ...],
    decay: float = 0,
) -> Samples:
    time = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(pitch, time.shape)) / rate
    # Staggered phases keep the peaks low, which lets the whole be louder.
    wave = sum(
        weight * np.sin(n * phase + np.pi * n * n / len(overtones))
        for n, weight in enumerate(overtones, 1)
    )
    edges = np.minimum(1, np.minimum(time, seconds - time) / 0.005)
    shaped: Samples = (wave / np.abs(wave).max() * edges * np.exp(-decay * time)).astype("float32")
    return shaped


@cache
def render_sound(sound: Sound, rate: int) -> Samples:
    def render_notes(*pitches: float, last: float) -> Samples:
        lengths = [0.09] * (len(pitches) - 1) + [last]
        pairs = zip(pitches, lengths, strict=True)
        return np.concatenate(
            [_render_tone(rate, pitch, length, BELL, 6) for pitch, length in pairs]
        )

    def create_ramp(seconds: float) -> Samples:
        return np.linspace(0, 1, round(seconds * rate), dtype="float32")

    match sound:
        case Sound.BEEP:
            return 0.3 * _render_tone(rate, 880, 0.06, PURE)
        case Sound.HURRY:
            return 0.35 * _render_tone(rate, 1109, 0.06, PURE)
        case Sound.CHIME:
            return 0.7 * render_notes(1568, 2093, last=0.3)
        case Sound.SKIP:
            return 0.4 * _render_tone(rate, 700 - 400 * create_ramp(0.15), 0.15, BELL)
        case Sound.FOUL:
            return 0.7 * _render_tone(rate, 2800 + 150 * np.sin(110 * create_ramp(0.6)), 0.6, PURE)
        case Sound.BUZZ:
            return _render_tone(rate, 220, 1.0, HARSH)
        case Sound.WIN:
            return 0.6 * render_notes(523, 659, 784, 659, 784, 1047, last=0.5)
