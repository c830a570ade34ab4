"""Looks up pronunciations, frequencies and word forms. Every function is thread-safe.

This module does no I/O of its own. The application passes in a `LexiconSource` with `set_source`
before the first lookup, so the rules that import it depend on neither SQLite nor espeak-ng.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

from voice_game.lexicon.letter_to_sound import pronounce_by_rule
from voice_game.lexicon.phonetics import SECONDARY_STRESS, STRESS, add_plural_suffix

MAX_WORD_LENGTH = 40  # letters; longer words are not analysed
_MIN_COMPOUND_FREQUENCY = 3.3  # of each element, for a pronunciation to be composed from them


@dataclass(frozen=True, slots=True)
class Entry:
    """The parts of speech are n, v, a and r: noun, verb, adjective and adverb."""

    pronunciations: tuple[str, ...]  # in the notation of `phonetics`, most common first
    is_estimated: bool  # the pronunciation is derived from the spelling
    frequency: float = 0  # Zipf: 3 is once in a million words, and 6 once in a thousand
    parts_of_speech: str = ""  # those for which this word is a lemma
    lemmas: tuple[tuple[str, str], ...] = ()  # (part of speech, word): "teeth" has (n, tooth)
    forms: tuple[tuple[str, str], ...] = ()  # the inverse of `lemmas`
    bases: tuple[str, ...] = ()  # the words that it derives from: "teacher" has teach
    false_friends: tuple[str, ...] = ()  # apparent but unrelated bases: "evening" has even

    @property
    def is_dictionary_word(self) -> bool:
        """False for a name, an abbreviation or an interjection."""
        return bool(self.parts_of_speech or self.lemmas)


class LexiconSource(Protocol):
    """The searches take unstressed phonemes, and return the most frequent words first."""

    def find_entry(self, word: str) -> Entry | None: ...
    def find_by_pronunciation(self, pronunciations: Collection[str]) -> list[str]: ...
    def find_by_prefix(self, phonemes: str) -> list[str]: ...
    def find_by_rhyme(self, rhyme: str) -> list[str]: ...
    def list_pronunciations(
        self, min_frequency: float, max_length: int
    ) -> list[tuple[str, str, float]]: ...
    def is_listed_noun(self, word: str) -> bool: ...
    def estimate_pronunciation(self, word: str) -> str: ...


_source: LexiconSource | None = None


def set_source(source: LexiconSource) -> None:
    """Provide the data. Call this once in each process, with a `database.LexiconDatabase`."""
    global _source
    _source = source


def load_source() -> None:
    """Open the source now, building it if necessary, so that the first ruling does not wait."""
    get_source().find_entry("")


def get_source() -> LexiconSource:
    if _source is None:
        raise RuntimeError("call dictionary.set_source(LexiconDatabase()) before any lookup")
    return _source


@lru_cache(maxsize=8192)
def find_entry(word: str) -> Entry | None:
    return get_source().find_entry(word)


@lru_cache(maxsize=4096)
def get_entry(word: str) -> Entry:
    """Return an entry for any `word`, with a fast rule-based pronunciation if none is listed."""
    entry = find_entry(word) or Entry((), is_estimated=True)
    if entry.pronunciations:
        return entry
    composed = _compose_pronunciation(word)
    phonemes = composed or pronounce_by_rule(word[:MAX_WORD_LENGTH])
    return replace(entry, pronunciations=(phonemes,) if phonemes else (), is_estimated=not composed)


@lru_cache(maxsize=1024)
def get_pronunciations(word: str) -> tuple[str, ...]:
    """Like `get_entry`, with a slower and better estimate first. Use it for a card's words."""
    entry = get_entry(word)
    if entry.is_estimated and word.isascii():
        estimate = get_source().estimate_pronunciation(word)
        return tuple(dict.fromkeys(filter(None, (estimate, *entry.pronunciations))))
    return entry.pronunciations


def is_common_word(word: str) -> bool:
    """Return True for a dictionary word, or a noun such as "burger" that is indexed as a name."""
    return get_entry(word).is_dictionary_word or get_source().is_listed_noun(word)


def _compose_pronunciation(word: str) -> str:
    """Return the pronunciation of `word` as a plural or compound of listed words, or ""."""
    if len(word) > MAX_WORD_LENGTH:
        return ""
    if word.endswith("s") and (stem := _get_listed_pronunciation(word[:-1].removesuffix("'"))):
        return add_plural_suffix(stem)
    for split_index in range(len(word) - 3, 2, -1):
        elements = word[:split_index], word[split_index:]
        entries = map(find_entry, elements)
        if all(
            e and e.is_dictionary_word and e.frequency > _MIN_COMPOUND_FREQUENCY for e in entries
        ):
            head, tail = map(_get_listed_pronunciation, elements)
            if head and tail:
                return head + tail.replace(STRESS, SECONDARY_STRESS)
    return ""


def _get_listed_pronunciation(word: str) -> str:
    entry = find_entry(word)
    return entry.pronunciations[0] if entry and entry.pronunciations else ""
