"""Compares texts by their phonemes."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from voice_game.lexicon.dictionary import get_entry
from voice_game.lexicon.normalization import split_words
from voice_game.lexicon.phonetics import VOWELS, strip_stress

_CLASSES = ("ptkbdg", "fθhvð", "szʃʒCJ", "mnŋ", "lrwy", VOWELS)
_TO_CLASS = str.maketrans({phoneme: group[0] for group in _CLASSES for phoneme in group})


@lru_cache(maxsize=4096)
def get_pronunciation(text: str) -> str:
    """Return the usual unstressed phonemes, with a space between words."""
    usual = (p for word in split_words(text) for p in get_entry(word).pronunciations[:1])
    return strip_stress(" ".join(usual))


def get_phonemes(text: str) -> str:
    return get_pronunciation(text).replace(" ", "")


def get_similarity(one: str, other: str) -> float:
    """Return a value from 0 to 1. A substitution within a class of phonemes counts as half."""
    by_class = Levenshtein.normalized_similarity(*(p.translate(_TO_CLASS) for p in (one, other)))
    return (Levenshtein.normalized_similarity(one, other) + by_class) / 2


def find_similar_words(words: Sequence[str], texts: Collection[str]) -> tuple[float, slice]:
    """Return the run of `words` that sounds most like one of `texts`, with its similarity."""
    heard, targets = [get_phonemes(word) for word in words], {get_phonemes(t) for t in texts}
    max_length = max(len(text.split()) for text in texts) + 2
    similarity, start, end = max(
        (
            (get_similarity("".join(heard[start:end]), target), start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + max_length, len(words)) + 1)
            for target in targets
        ),
        default=(0.0, 0, 0),
    )
    return similarity, slice(start, end)
