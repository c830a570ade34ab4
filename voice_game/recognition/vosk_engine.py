"""Vosk as the transcriber, for boards that are too slow for Whisper and for players' own models.

A command that the transcript narrowly misses is decoded again under a grammar. A grammar turns any
sound into a listed phrase, so its choice must fit nearly as well as the transcript's own words.
"""

import importlib.util
import json
import math
import shutil
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from voice_game.core.downloads import fetch_model
from voice_game.core.errors import UserError
from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.transcriber import Window, Word, join_words
from voice_game.recognition.vosk_spelling import get_spellings

DEFAULT_MODEL = "vosk-small-en"
_UNKNOWN_WORDS = ("[unk]", "<UNK>", "<unk>")  # models differ in their name for it
_PEAK_LEVEL, _MAX_GAIN = 0.5, 30.0
# How much worse than the transcript a phrase may fit, in log likelihood. A transcript of many short
# words has adapted to the sound, and is harder to match.
_TOLERANCE_PER_WORD, _TOLERANCE_PER_SECOND = 3.0, 7.0


def load_vosk(model: str | None) -> VoskEngine:
    """Load the official small English model, or the one in the directory `model`."""
    if not importlib.util.find_spec("vosk"):
        raise UserError("Vosk is not installed: run `pip install vosk` and start again.")
    directory = Path(model).expanduser() if model else fetch_model(DEFAULT_MODEL, _extract_model)
    if not directory.is_dir():
        raise UserError(f"There is no folder called {model}: name a Vosk model's folder, or none.")
    return VoskEngine(directory)


def _extract_model(unpacked: Path, directory: Path) -> None:
    """The archive holds the model in a directory named after its version."""
    for path in unpacked.glob("*/am/final.mdl"):
        shutil.move(path.parents[1], directory)
        return
    shutil.rmtree(unpacked)
    raise UserError(
        f"The download of {DEFAULT_MODEL} held no model: name a model's folder with --model."
    )


class VoskEngine:
    def __init__(self, directory: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(directory))  # given no directory, it would go online
        except Exception as error:  # the library raises nothing narrower
            raise UserError(
                f"{directory} holds no Vosk model that the game can use: "
                "name the folder that has `am` and `conf` in it."
            ) from error
        self._create_recognizer = vosk.KaldiRecognizer

    def has_word(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)

    def transcribe(self, window: Window) -> VoskTranscript:
        recognizer = self._create_recognizer(self._model, SAMPLE_RATE)
        recognizer.SetWords(True)
        words = [
            Word(
                word["word"], window.start + word["start"], window.start + word["end"], word["conf"]
            )
            for word in _decode_samples(recognizer, window.samples).get("result", ())
            if word["word"] not in _UNKNOWN_WORDS
        ]
        return VoskTranscript(self, window, words)

    def decode_grammar(self, samples: Samples, texts: Iterable[str]) -> tuple[str, float]:
        """Return `samples` as a sequence of `texts`, with its log likelihood."""
        known = [
            text for text in (*texts, *_UNKNOWN_WORDS) if all(map(self.has_word, text.split()))
        ]
        if not known or not len(samples):
            return "", -math.inf
        # A new recognizer each time, since changing one's grammar in an utterance ends the process.
        grammar = json.dumps(known, ensure_ascii=False)
        recognizer = self._create_recognizer(self._model, SAMPLE_RATE, grammar)
        recognizer.SetMaxAlternatives(1)
        for best in _decode_samples(recognizer, samples).get("alternatives", ()):
            words = (word for word in best["text"].split() if word not in _UNKNOWN_WORDS)
            return " ".join(words), best["confidence"]
        return "", -math.inf


def _decode_samples(recognizer: Any, samples: Samples) -> Any:
    """Sixteen bits would lose a quiet microphone's signal, so it is amplified first."""
    gain = _PEAK_LEVEL / max(float(np.abs(samples).max(initial=0)), _PEAK_LEVEL / _MAX_GAIN)
    recognizer.AcceptWaveform((samples * (gain * 32767)).astype("<i2").tobytes())
    return json.loads(recognizer.FinalResult())


class VoskTranscript:
    def __init__(self, engine: VoskEngine, window: Window, words: list[Word]) -> None:
        self._engine, self._window, self.words = engine, window, words

    def match_phrase(self, phrases: Mapping[str, float], start: float | None = None) -> str | None:
        words = [word for word in self.words if start is None or word.end > start + 0.2]
        if not words:
            return None
        by_spelling, text = _index_phrases(self._engine, tuple(phrases)), join_words(words)
        if text in by_spelling:
            return by_spelling[text]
        first = max(0, round((words[0].start - 0.2 - self._window.start) * SAMPLE_RATE))
        samples = self._window.samples[first:]
        choice, score = self._engine.decode_grammar(samples, by_spelling)
        if choice not in by_spelling:
            return None
        duration = words[-1].end - words[0].start
        tolerance = _TOLERANCE_PER_WORD * len(words) + _TOLERANCE_PER_SECOND * duration
        is_close = self._engine.decode_grammar(samples, [text])[1] - score <= tolerance
        return by_spelling[choice] if is_close else None

    def score_keyword(self, spellings: Sequence[str], start: float) -> None:
        """No classifier is fitted to Vosk, so the acoustic model decides alone."""


@lru_cache(maxsize=8)
def _index_phrases(engine: VoskEngine, phrases: tuple[str, ...]) -> dict[str, str]:
    return {
        s: phrase for phrase in reversed(phrases) for s in get_spellings(phrase, engine.has_word)
    }
