"""The streaming acoustic model: samples in, phoneme probabilities and speaker embeddings out.

Each output frame depends on earlier audio only. It has two streams, so that two simultaneous
talkers each get their own phonemes. `models/acoustic/README.md` describes the model.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from voice_game.core.errors import UserError
from voice_game.core.paths import BUNDLE_DIRECTORY
from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.lexicon.phonetics import CONSONANTS, VOWELS

MODEL_DIRECTORY = BUNDLE_DIRECTORY / "models/acoustic"
FORMAT_VERSION = 1
PHONEMES = VOWELS + CONSONANTS
FRAME_SIZE = 640  # samples
FRAME_SECONDS = FRAME_SIZE / SAMPLE_RATE
DELAY_FRAMES = 4  # from the start of a phoneme to its emission
STREAM_COUNT, EMBEDDING_SIZE = 2, 128

# Unit 0 is the CTC blank. Each phoneme then has a unit for each position in a word, and one for
# any position.
INITIAL, INTERNAL, FINAL, WHOLE, ANYWHERE = range(5)
POSITION_COUNT = 5
UNIT_COUNT = 1 + POSITION_COUNT * len(PHONEMES)
_POSITION_SMOOTHING = 0.02  # the share of a phoneme's probability that every position receives
_MIN_PROBABILITY = 1e-7

type Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Frames:
    """Consecutive frames of the model's output."""

    start: int  # the index of the first, counted from the listener's first sample
    probabilities: Matrix  # [frame, stream, unit]
    embeddings: Matrix  # [frame, stream, EMBEDDING_SIZE], weighted by `activity`

    @classmethod
    def create_silence(cls, start: int, frame_count: int) -> Frames:
        shape = frame_count, STREAM_COUNT
        probabilities = np.full((*shape, UNIT_COUNT), _MIN_PROBABILITY, np.float32)
        probabilities[..., 0] = 1
        return cls(start, probabilities, np.zeros((*shape, EMBEDDING_SIZE), np.float32))

    @property
    def end(self) -> int:
        return self.start + len(self.probabilities)

    @cached_property
    def activity(self) -> Matrix:
        """The probability of a phoneme, as [frame, stream]."""
        return 1 - self.probabilities[..., 0]

    def select(self, start: int, end: int | None = None) -> Frames:
        """Return those of the frames from `start` up to `end` that are held."""
        first = min(max(start, self.start), self.end)
        span = slice(first - self.start, None if end is None else max(end - self.start, 0))
        return Frames(first, self.probabilities[span], self.embeddings[span])

    def concatenate(self, later: Frames) -> Frames:
        return Frames(
            self.start,
            np.concatenate([self.probabilities, later.probabilities]),
            np.concatenate([self.embeddings, later.embeddings]),
        )


class AcousticModel:
    def __init__(self) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        path = MODEL_DIRECTORY / "model.onnx"
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        expected = {"version": str(FORMAT_VERSION), "phonemes": PHONEMES}
        if not expected.items() <= self._session.get_modelmeta().custom_metadata_map.items():
            raise UserError(f"{path} is for another version of the game: install the game again.")
        self._caches = {
            value.name: np.zeros(value.shape, np.float32)
            for value in self._session.get_inputs()[1:]
        }

    def create_caches(self) -> dict[str, Matrix]:
        return dict(self._caches)

    def compute_frames(self, samples: Samples, start: int, caches: dict[str, Matrix]) -> Frames:
        """`samples` are whole frames, from frame `start` on. `caches` is updated."""
        log_probabilities, embeddings, *updated = self._session.run(
            None, {"samples": samples, **caches}
        )
        caches.update(zip(caches, updated, strict=True))
        raw = np.exp(log_probabilities) + np.float32(_MIN_PROBABILITY)
        by_position = raw[..., 1:].reshape(len(raw), STREAM_COUNT, len(PHONEMES), ANYWHERE)
        anywhere = by_position.sum(-1, keepdims=True)
        smoothed = by_position + _POSITION_SMOOTHING * (anywhere - by_position)
        units = np.concatenate([smoothed, anywhere], -1).reshape(len(raw), STREAM_COUNT, -1)
        probabilities = np.concatenate([raw[..., :1], units], -1)
        return Frames(start, probabilities, embeddings * (1 - raw[..., :1]))

    def process_clip(self, samples: Samples) -> Frames:
        """Return the frames of a whole clip, including those emitted after its end."""
        padding = 0, -len(samples) % FRAME_SIZE + DELAY_FRAMES * FRAME_SIZE
        return self.compute_frames(np.pad(samples, padding), 0, self.create_caches())
