"""Synthetic voices across a noisy room, and the live pipeline to play them to."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from benchmarks.corpus import MARGIN, Corpus

from voice_game.core.speech import SAMPLE_RATE, Focus, Samples, SpeechEvent
from voice_game.recognition.listener import Listener
from voice_game.recognition.vad import BLOCK_SIZE
from voice_game.runtime.pipeline import RecognitionPipeline
from voice_game.synthesis.synthesizer import Synthesizer

ESPEAK_VOICES = ["en-us", "en-us+f3", "en-gb+m3", "en-us+f5", "en-us+m2", "en-us+f2"]
PIPER_VOICES = ["john", "natural"]
TRAILING_SECONDS = 1.25  # of noise after the speech

get_synthesizer = cache(Synthesizer)


def synthesize_clip(text: str, voice: str) -> Samples:
    """Return the speech with MARGIN on each side, as a recorded clip has."""
    samples = get_synthesizer().render(text, voice, 0.9, SAMPLE_RATE)
    loud = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max())
    return np.pad(samples[loud[0] : loud[-1]], MARGIN)


def place_in_room(corpus: Corpus, clip: Samples) -> Samples:
    heard = corpus.reverberate(clip, corpus.random.randrange(len(corpus.seats)))
    padded = pad_to_blocks(heard, MARGIN, round(TRAILING_SECONDS * SAMPLE_RATE) - MARGIN)
    return padded + corpus.create_noise(len(padded))


def pad_to_blocks(samples: Samples, before: int, after: int) -> Samples:
    return np.pad(samples, (before, after + -(before + len(samples) + after) % BLOCK_SIZE))


def create_pipeline(listener: Listener, focus: Focus) -> RecognitionPipeline:
    listener.reset()
    pipeline = RecognitionPipeline(listener)
    pipeline.focus = focus
    return pipeline


def feed_pipeline(
    pipeline: RecognitionPipeline, room: Samples, speaker: Samples | None = None
) -> Iterator[SpeechEvent]:
    """`room` is in whole blocks, and `speaker` is what the game played meanwhile."""
    speaker = np.zeros_like(room) if speaker is None else speaker
    for blocks in zip(room.reshape(-1, BLOCK_SIZE), speaker.reshape(-1, BLOCK_SIZE), strict=True):
        yield from pipeline.process_samples(*blocks)
