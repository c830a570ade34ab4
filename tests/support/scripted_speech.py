"""An acoustic model and a transcriber that read from a script, with tones for speech."""

import math

import numpy as np

from voice_game.core.speech import SAMPLE_RATE
from voice_game.lexicon.normalization import split_words
from voice_game.recognition import acoustic_model
from voice_game.recognition.acoustic_model import DELAY_FRAMES, FRAME_SECONDS, FRAME_SIZE, Frames
from voice_game.recognition.listener import Listener
from voice_game.recognition.pronunciation import get_phonemes
from voice_game.recognition.search import encode_pronunciation
from voice_game.recognition.transcriber import Word

WORD_SECONDS = 0.4


def create_frames(units_by_frame, start, frame_count):
    """Return sharp probabilities in stream 0, in one voice."""
    frames = Frames.create_silence(start, frame_count)
    frames.probabilities[..., 1:] = 1e-5
    for index in range(frame_count):
        if unit := units_by_frame.get(start + index):
            first = unit - (unit - 1) % acoustic_model.POSITION_COUNT
            row = frames.probabilities[index, 0]
            row[first : first + acoustic_model.ANYWHERE] = 0.02
            row[[0, unit, first + acoustic_model.ANYWHERE]] = 0.02, 0.9, 0.96
            frames.embeddings[index, 0, 0] = 1
    return frames


class Script:
    """`lines` maps the time at which each line begins to its text."""

    def __init__(self, lines):
        self.spoken = [
            Word(text, start + WORD_SECONDS * index, start + WORD_SECONDS * (index + 1), 1.0)
            for start, line in lines.items()
            for index, text in enumerate(line.split())
        ]
        self.windows, self.frame_count, self.units = [], 0, {}
        for word in self.spoken:
            units = encode_pronunciation(get_phonemes(word.text))
            step = WORD_SECONDS / FRAME_SECONDS / len(units)
            first = round(word.start / FRAME_SECONDS) + DELAY_FRAMES
            self.units |= {first + int(index * step): unit for index, unit in enumerate(units)}

    def create_listener(self):
        return Listener(self, self)

    def render(self, seconds=None):
        seconds = seconds or max(word.end for word in self.spoken) + 2.5
        time = np.arange(math.ceil(seconds * 50) * SAMPLE_RATE // 50) / SAMPLE_RATE
        vowel = sum(
            np.sin(2 * np.pi * 140 * n * time + 3 * np.sin(9 * time) * n) / n for n in range(1, 20)
        )
        envelope = sum(
            np.sin(np.pi * ((time - word.start) / WORD_SECONDS).clip(0, 1)).clip(0) ** 0.7
            for word in self.spoken
        )
        noise = np.random.default_rng(0).normal(0, 3e-4, len(time))
        return (0.1 * vowel * envelope + noise).astype(np.float32)

    def create_caches(self):
        return {}

    def compute_frames(self, samples, start, caches):
        self.frame_count += len(samples) // FRAME_SIZE
        return create_frames(self.units, start, len(samples) // FRAME_SIZE)

    def process_clip(self, samples):
        """A clip holds the whole script."""
        return create_frames(self.units, 0, max(self.units) + 10)

    def transcribe(self, window):
        self.windows.append(window)
        self.words = [
            word
            for word in self.spoken
            if window.start <= word.start + 0.1 and word.end - 0.08 <= window.end
        ]
        return self

    def match_phrase(self, phrases, start=None):
        words = [word.text for word in self.words if start is None or word.start >= start - 0.1]
        return next((p for p in phrases if split_words(p) == split_words(" ".join(words))), None)

    def score_keyword(self, spellings, start):
        return None
