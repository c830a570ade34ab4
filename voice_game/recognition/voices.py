"""Descriptions of voices, taken from a sample or found in a turn's speech."""

import math
from dataclasses import dataclass, field

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition import voiceprint
from voice_game.recognition.acoustic_model import (
    DELAY_FRAMES,
    EMBEDDING_SIZE,
    FRAME_SECONDS,
    AcousticModel,
    Frames,
    Matrix,
)
from voice_game.recognition.channel import SampleBuffer

MAX_SAMPLE_SECONDS, MAX_EMBEDDED_SECONDS = 10, 2  # of an enrollment's speech
SEGMENT_FRAMES = 8
SAME_VOICE_SIMILARITY = 0.5
# In phoneme frames, of which speech has about 12 a second.
MIN_SEGMENT_WEIGHT, MAX_VOICE_WEIGHT = 1.0, 300.0


@dataclass(frozen=True)
class Voice:
    embedding: Matrix = field(default_factory=lambda: np.zeros(EMBEDDING_SIZE, np.float32))  # a sum
    weight: float = 0.0  # the number of phoneme frames in that sum
    spectra: Matrix = field(default_factory=lambda: np.zeros((0, 3, voiceprint.BAND_COUNT), "f"))
    level: float = 0.0  # in decibels

    @classmethod
    def from_frames(
        cls, frames: Frames, stream: int | slice = slice(None), samples: Samples | None = None
    ) -> Voice:
        embedding = frames.embeddings[:, stream].reshape(-1, EMBEDDING_SIZE).sum(0)
        return cls(embedding, float(frames.activity[:, stream].sum())).add_samples(samples)

    @property
    def has_voiceprint(self) -> bool:
        return len(self.spectra) >= voiceprint.MIN_FRAMES

    def add_samples(self, samples: Samples | None) -> Voice:
        if samples is None:
            return self
        spectra, power = voiceprint.select_loud_spectra(samples)
        level = 10 * math.log10(power)
        return Voice(self.embedding, self.weight, voiceprint.create_voiceprint(spectra), level)

    def get_similarity(self, other: Voice) -> float:
        return float(_normalize(self.embedding) @ _normalize(other.embedding))

    def merge(self, other: Voice) -> Voice:
        weight = self.weight + other.weight
        scale = min(1.0, MAX_VOICE_WEIGHT / max(weight, 1))
        spectra = voiceprint.thin_frames(np.concatenate([self.spectra, other.spectra]))
        return Voice(
            (self.embedding + other.embedding) * scale, weight * scale, spectra, self.level
        )


UNKNOWN_VOICE = Voice()


def _normalize(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def extract_voice(model: AcousticModel, samples: Samples) -> Voice:
    """Return the voice of a sample in which one person speaks."""
    block_size = SAMPLE_RATE // 10
    blocks = np.pad(samples, (0, block_size - len(samples) % block_size)).reshape(-1, block_size)
    powers = np.square(blocks).mean(1)
    is_loud = np.convolve(powers > powers.max() / 30, np.ones(3))[1:-1] > 0
    speech = blocks[is_loud].ravel()[: MAX_SAMPLE_SECONDS * SAMPLE_RATE]
    frames = model.process_clip(speech[: MAX_EMBEDDED_SECONDS * SAMPLE_RATE])
    return Voice.from_frames(frames, samples=speech)


def split_voices(frames: Frames, audio: SampleBuffer, seed: Voice) -> tuple[Voice, Voice]:
    """Return the voice that talks most in `frames`, and all the others as one.

    Where voices talk about equally, the one more like `seed` is taken.
    """
    cuts = np.arange(0, frames.end - frames.start, SEGMENT_FRAMES)
    weights = np.add.reduceat(frames.activity.sum(1), cuts) if len(cuts) else np.zeros(0)
    if not (is_speech := weights > MIN_SEGMENT_WEIGHT).any():
        return UNKNOWN_VOICE, UNKNOWN_VOICE
    sums = np.add.reduceat(frames.embeddings.sum(1), cuts)[is_speech]
    cuts, weights, directions = cuts[is_speech], weights[is_speech], _normalize(sums)

    def get_memberships(centres: Matrix, threshold: float = SAME_VOICE_SIMILARITY) -> Matrix:
        return np.asarray(1 + np.tanh(6 * (_normalize(centres) @ directions.T - threshold))) / 2

    votes = weights * (1 + 2 * get_memberships(seed.embedding))
    centre = sums[(get_memberships(sums) @ votes).argmax()]
    for _ in range(3):
        centre = (get_memberships(centre) * votes / weights) @ sums
    # A voice's own segments vary, so the cut between voices follows their spread.
    similarities = directions @ _normalize(centre)
    is_member = similarities >= max(SAME_VOICE_SIMILARITY, float(np.median(similarities)) - 0.12)

    def create_voice(mask: np.ndarray) -> Voice:
        if not mask.any():
            return UNKNOWN_VOICE
        starts = (frames.start + cuts[mask] - DELAY_FRAMES + 1) * FRAME_SECONDS
        clips = [audio.get_samples(s, s + SEGMENT_FRAMES * FRAME_SECONDS) for s in starts[-25:]]
        return Voice(sums[mask].sum(0), float(weights[mask].sum())).add_samples(
            np.concatenate(clips)
        )

    return create_voice(is_member), create_voice(~is_member)
