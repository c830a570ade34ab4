"""What the listener needs from a speech-to-text engine. All times are the listener's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from voice_game.core.speech import SAMPLE_RATE, Samples


@dataclass(frozen=True, slots=True)
class Window:
    """Recent audio. Windows with the same `start` hold the same speech, growing."""

    samples: Samples
    start: float
    trailing_silence: float = 0.0  # seconds

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / SAMPLE_RATE


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: float
    end: float
    confidence: float  # from 0 to 1


class Transcript(Protocol):
    @property
    def words(self) -> list[Word]: ...

    def match_phrase(self, phrases: Mapping[str, float], start: float | None = None) -> str | None:
        """Return the phrase that the whole window was or, given `start`, that began then.

        `phrases` gives each one's score from the acoustic model.
        """

    def score_keyword(self, spellings: Sequence[str], start: float) -> dict[str, float] | None:
        """Return evidence that one of `spellings` began at `start`, if the engine has any."""


class Transcriber(Protocol):
    def transcribe(self, window: Window) -> Transcript: ...


def join_words(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
