"""Runs Whisper on a few seconds of audio, and scores any token sequence against it."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.whisper.features import compute_log_mel

FORMAT_VERSION = "1"  # of a converted model's directory
HEAD_SIZE = 64
STEP_SECONDS = 0.02  # between the encoder's outputs
MIN_PADDING, MIN_DURATION = 0.28, 2.5  # seconds of silence after the audio, and of both together
# Of the encoded silence that would fill 30 s, one step in so many is kept, with the weight of all.
SILENCE_STRIDE = 23
SILENCE_FILE = "hush.npy"

type Tokens = tuple[int, ...]
type Array = NDArray[np.float32]


class Encoder:
    def __init__(self, directory: Path) -> None:
        import ctranslate2

        self._create_view = ctranslate2.StorageView.from_array
        self._model = ctranslate2.models.Whisper(
            str(directory / "encoder"), compute_type="int8", intra_threads=1
        )

    def encode(self, samples: Samples, duration: float) -> Array:
        """Return a row for each step of `samples`, padded with silence to `duration` seconds."""
        mel = compute_log_mel(samples, 2 * round(duration / STEP_SECONDS))[None]
        return np.array(self._model.encode(self._create_view(mel)), np.float32)[0, ...]


class WhisperModel:
    def __init__(self, directory: Path) -> None:
        if (version := (directory / "format").read_text("ascii")) != FORMAT_VERSION:
            raise ValueError(f"format version is {version}, expected {FORMAT_VERSION}")
        import onnxruntime
        from tokenizers import Tokenizer

        self._encoder, self._silence = Encoder(directory), np.load(directory / SILENCE_FILE)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._memory, self._decoder = (
            onnxruntime.InferenceSession(directory / name, options, ["CPUExecutionProvider"])
            for name in ("memory.onnx", "decoder.onnx")
        )
        self._input_names = [value.name for value in self._decoder.get_inputs()]
        self._embeddings_path = directory / "embed_tokens"  # 50 MB; a pass reads a few rows
        self._positions = np.load(directory / "embed_positions.npy")

        self._tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json")).compile()
        config = json.loads((directory / "generation_config.json").read_bytes())
        self.end_token: int = config["eos_token_id"]
        self.no_speech_token: int = config["no_timestamps_token_id"] - 1
        english = ["<|en|>", "<|transcribe|>"] if config["is_multilingual"] else []
        prompt = ["<|startoftranscript|>", *english, "<|notimestamps|>"]
        self.prompt: Tokens = tuple(self._tokenizer.token_to_id(name) or 0 for name in prompt)
        # In the vocabulary, Ġ stands for a space.
        self.pieces = [self._tokenizer.id_to_token(token) or "" for token in range(self.end_token)]
        token_count = self._embeddings_path.stat().st_size // self._positions[0].nbytes
        self.continuation_mask = np.zeros(token_count, np.float32)  # 1 where a word goes on
        self.continuation_mask[: self.end_token] = [
            piece[:1].isalnum() and piece[0] != "Ġ" for piece in self.pieces
        ]
        self.punctuation = [self.pieces.index(mark) for mark in (",", ".", "!", "?", "...")]
        self.allowed_mask = np.ones(token_count, np.float32)
        self.allowed_mask[config["suppress_tokens"]] = self.allowed_mask[self.end_token + 1 :] = 0

    def tokenize(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def detokenize(self, tokens: Tokens) -> str:
        return str(self._tokenizer.decode(list(tokens))).strip()

    def encode(self, samples: Samples) -> DecodingTree:
        duration = max(len(samples) / SAMPLE_RATE + MIN_PADDING, MIN_DURATION)
        # The encoder keeps a megabyte of generated code for every length that it has seen.
        granularity = MIN_PADDING if duration < 4 else 4 * MIN_PADDING
        encoded = self._encoder.encode(samples, math.ceil(duration / granularity) * granularity)
        return self.create_tree(encoded)

    def create_tree(self, encoded: Array | None = None) -> DecodingTree:
        """With nothing `encoded`, the tree shows what the model expects of English alone."""
        encoded = self._silence[:0] if encoded is None else encoded
        rows = np.concatenate([encoded, self._silence])
        bias = np.zeros(len(rows), np.float32)
        bias[len(encoded) :] = math.log(SILENCE_STRIDE)
        return DecodingTree(self, [*self._memory.run(None, {"sound": rows}), bias])

    def run_decoder(self, paths: Sequence[Tokens], mask: Array, state: list[Array]) -> Any:
        rows = self._positions[[len(path) - 1 for path in paths]].astype(np.float32)
        row_size = self._positions[0].nbytes
        with self._embeddings_path.open("rb", buffering=0) as file:
            for row, path in zip(rows, paths, strict=True):
                file.seek(path[-1] * row_size)
                row += np.frombuffer(file.read(row_size), np.float16)
        inputs = dict(zip(self._input_names, [rows, mask, *state], strict=True))
        return self._decoder.run(None, inputs)


class DecodingTree:
    """The token sequences tried for one window. A path is a sequence from the prompt's start.

    A decoder pass costs much the same for one path as for several, so callers `expand` all the
    paths that they need at once.
    """

    def __init__(self, model: WhisperModel, memory: list[Array]) -> None:
        self.model, self._memory = model, memory
        head_count = len(memory[0])
        shapes = [(head_count, HEAD_SIZE, 0), (head_count, 0, HEAD_SIZE)] * (len(memory) // 2)
        self._cache = [np.zeros(shape, np.float32) for shape in shapes]
        self._cache_indexes: dict[Tokens, list[int]] = {(): []}
        self._probabilities: dict[Tokens, Array] = {}
        self._attention: dict[Tokens, Array] = {}

    def crop(self, first_step: int) -> DecodingTree:
        """Return a new tree, which cannot attend to the audio before `first_step`."""
        parts = (
            part[:, first_step:] if index % 2 else part[..., first_step:]
            for index, part in enumerate(self._memory)
        )
        return DecodingTree(self.model, [np.ascontiguousarray(part) for part in parts])

    def expand(self, paths: Iterable[Tokens]) -> None:
        indexes, added = self._cache_indexes, list[Tokens]()
        for path in paths:
            for length in range(1, len(path) + 1):
                if (prefix := path[:length]) not in indexes:
                    indexes[prefix] = [*indexes[prefix[:-1]], len(indexes) - 1]
                    added.append(prefix)
        if not added:
            return
        mask = np.full((len(added), len(indexes) - 1), -np.inf, np.float32)
        for row, path in enumerate(added):
            mask[row, indexes[path]] = 0
        outputs = self.model.run_decoder(added, mask, self._memory + self._cache)
        *self._cache, probabilities, attention = outputs
        self._probabilities.update(zip(added, probabilities, strict=True))
        self._attention.update(zip(added, attention, strict=True))

    def get_probabilities(self, path: Tokens) -> Array:
        """Return the probability of each token following `path`."""
        if path not in self._probabilities:
            self.expand([path])
        return self._probabilities[path]

    def get_attention(self, path: Tokens) -> Array:
        """Return the cross-attention on each step of the audio, for the token after `path`."""
        self.get_probabilities(path)
        return self._attention[path]

    def get_upper_bound(self, path: Tokens, tokens: Tokens) -> float:
        """Return the most that `score_tokens` could be, from the paths already expanded."""
        total = 0.0
        for token in tokens:
            if path not in self._probabilities:
                break
            total += math.log(self._probabilities[path].item(token) + 1e-30)
            path += (token,)
        return total

    def score_tokens(self, path: Tokens, tokens: Tokens) -> float:
        """Return the log probability that `tokens` follow `path`."""
        self.get_probabilities(path + tokens[:-1])
        return self.get_upper_bound(path, tokens)

    def score_word_end(self, path: Tokens) -> float:
        """Return the log probability that the last word of `path` does not continue."""
        continued = np.einsum("t,t", self.get_probabilities(path), self.model.continuation_mask)
        return math.log(max(1 - float(continued), 1e-5))
