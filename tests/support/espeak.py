"""Speech from espeak-ng, which says a line the same way every time."""

import io
import subprocess

import numpy as np
import soundfile
import soxr

from voice_game.core.speech import SAMPLE_RATE


def synthesize_speech(text, voice="en-us", trailing_seconds=1.5):
    wave = subprocess.check_output(["espeak-ng", "--stdout", "-s", "150", "-v", voice, text])
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    padding = SAMPLE_RATE // 2, round(trailing_seconds * SAMPLE_RATE)
    return np.pad(soxr.resample(samples, rate, SAMPLE_RATE), padding)
