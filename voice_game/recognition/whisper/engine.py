"""The `Transcriber` interface over Whisper."""

import math
from collections.abc import Mapping, Sequence

from voice_game.recognition.transcriber import Window, Word
from voice_game.recognition.whisper import keyword_features
from voice_game.recognition.whisper import phrases as phrase_search
from voice_game.recognition.whisper.decoding import Hypothesis
from voice_game.recognition.whisper.model import Tokens, WhisperModel


class WhisperTranscript:
    def __init__(self, hypothesis: Hypothesis) -> None:
        self._hypothesis = hypothesis

    @property
    def words(self) -> list[Word]:
        words = self._hypothesis.words
        is_speech = self._hypothesis.is_speech or any(word.confidence > 0.7 for word in words[1:])
        return words if is_speech else []

    def match_phrase(self, phrases: Mapping[str, float], start: float | None = None) -> str | None:
        if not self._hypothesis.is_speech:
            return None
        return phrase_search.match_phrase(self._hypothesis, phrases, start)

    def score_keyword(self, spellings: Sequence[str], start: float) -> dict[str, float]:
        return keyword_features.compute_features(self._hypothesis, spellings, start)


class WhisperEngine:
    def __init__(self, model: WhisperModel) -> None:
        self._model = model
        self._previous: tuple[float, Tokens] = (math.nan, ())

    def transcribe(self, window: Window) -> WhisperTranscript:
        start, path = self._previous
        hypothesis = Hypothesis(self._model, window, path if start == window.start else ())
        self._previous = window.start, hypothesis.path
        return WhisperTranscript(hypothesis)
