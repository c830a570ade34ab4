"""Whisper's greedy hypothesis for a window, divided into timed words."""

import math
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from voice_game.core.speech import SAMPLE_RATE
from voice_game.recognition.transcriber import Window, Word
from voice_game.recognition.whisper.model import STEP_SECONDS, Tokens, WhisperModel

MAX_TOKENS_PER_SECOND = 7
MAX_SPELLING_TOKENS = 24
NO_SPEECH_THRESHOLD = 0.3
_SMOOTHING_WINDOW = np.hanning(7)


@lru_cache(maxsize=2048)
def tokenize_casings(model: WhisperModel, text: str) -> tuple[Tokens, ...]:
    casings = dict.fromkeys([text, text.lower(), text.capitalize(), text.title()])
    return tuple(model.tokenize(casing)[:MAX_SPELLING_TOKENS] for casing in casings)


class Hypothesis:
    def __init__(self, model: WhisperModel, window: Window, draft: Tokens = ()) -> None:
        """`draft` is a prediction of the path, which costs one pass as far as it is right."""
        self.model, self.window, self.tree = model, window, model.encode(window.samples)
        self.tree.expand([model.prompt, draft])
        self.path = self._decode_greedily()
        first = len(model.prompt)
        # The prefixes of `path` after which a word begins, or could be added.
        self.boundaries = [
            self.path[:index]
            for index in range(first, len(self.path) + 1)
            if index in (first, len(self.path)) or model.pieces[self.path[index]].startswith("Ġ")
        ]

    @cached_property
    def words(self) -> list[Word]:
        pairs = pairwise(self.boundaries)
        words = (self._create_word(before, after[len(before) :]) for before, after in pairs)
        return [word for word in words if any(map(str.isalnum, word.text))]

    @property
    def no_speech_probability(self) -> float:
        """Given only noise, Whisper says so in a token of its own, and still writes "Thank you"."""
        return float(self.tree.get_probabilities(self.path[:1])[self.model.no_speech_token])

    @property
    def is_speech(self) -> bool:
        return self.no_speech_probability < NO_SPEECH_THRESHOLD

    def estimate_time(self, path: Tokens, earliest: float = 0.0) -> float:
        """Return when the token after `path` begins, from the peak of the cross-attention."""
        start = self.window.start
        step_count = math.ceil((self.window.end - start) / STEP_SECONDS) + 5
        first = min(max(0, round((earliest - start) / STEP_SECONDS)), step_count - 1)
        attention = np.convolve(self.tree.get_attention(path), _SMOOTHING_WINDOW, "same")
        return start + (first + int(attention[first:step_count].argmax())) * STEP_SECONDS

    def _decode_greedily(self) -> Tokens:
        path = self.model.prompt
        for _ in range(3 + MAX_TOKENS_PER_SECOND * len(self.window.samples) // SAMPLE_RATE):
            probabilities = self.tree.get_probabilities(path)
            token = int((probabilities * self.model.allowed_mask).argmax())
            is_noise = probabilities[token] < 0.02 and probabilities.max() > 0.3  # "[MUSIC]"
            is_looping = any(path[-4 * n :] == path[-n:] * 4 for n in range(1, 5))
            if token == self.model.end_token or is_noise or is_looping:
                break
            path += (token,)
        return path

    def _create_word(self, path: Tokens, tokens: Tokens) -> Word:
        text = self.model.detokenize(tokens)
        while len(tokens) > 1 and not any(map(str.isalnum, self.model.pieces[tokens[-1]])):
            tokens = tokens[:-1]
        start = self.estimate_time(path)
        end = min(self.estimate_time(path + tokens, start + 0.06), self.window.end)
        return Word(text, min(start, end), end, math.exp(self.tree.score_tokens(path, tokens)))
