"""Respells a phrase in a Vosk model's vocabulary, since a grammar silently drops other words."""

import unicodedata
from collections.abc import Callable
from itertools import islice, product

from voice_game.lexicon import dictionary
from voice_game.lexicon.normalization import get_readings
from voice_game.lexicon.phonetics import SCHWA, strip_stress

type WordFilter = Callable[[str], bool]

_MAX_SPELLINGS = 6
_MAX_WORD_PHONEMES = 12
_DELETION_COST = 2.5  # of leaving out a phoneme, where each word costs 1


def get_spellings(text: str, is_known: WordFilter) -> list[str]:
    """Return spellings of `text`, best first. There are none if any word of it has none."""
    spellings: list[str] = []
    for reading in get_readings(text):
        # Normalization decomposes letters to drop accents, and a model uses composed ones.
        words = [_respell_word(unicodedata.normalize("NFC", word), is_known) for word in reading]
        spellings += (" ".join(s) for s in islice(product(*words), _MAX_SPELLINGS) if s)
    return list(dict.fromkeys(spellings))[:_MAX_SPELLINGS]


def _respell_word(word: str, is_known: WordFilter) -> list[str]:
    if is_known(word):
        return [word]
    if len(word) > dictionary.MAX_WORD_LENGTH:
        return []
    pronunciations = dictionary.get_pronunciations(word)[:2] if word.isascii() else ()
    spellings = [_segment_phonemes(strip_stress(p), is_known) for p in pronunciations]
    return list(dict.fromkeys(filter(None, [*spellings, _split_word(word, is_known)])))


def _split_word(word: str, is_known: WordFilter) -> str:
    cuts = sorted(range(2, len(word) - 1), key=lambda cut: abs(2 * cut - len(word)))
    halves = ((word[:cut], word[cut:]) for cut in cuts)
    return next((" ".join(pair) for pair in halves if all(map(is_known, pair))), "")


def _segment_phonemes(phonemes: str, is_known: WordFilter) -> str:
    """Return the fewest known words that sound like `phonemes`, with few of them deleted."""
    best: list[tuple[float, int, tuple[str, ...]]] = [(0.0, 0, ())]  # cost, deletions, words
    for end in range(1, len(phonemes) + 1):
        cost, deletions, words = best[-1]
        choices = [(cost + _DELETION_COST, deletions + 1, words)]
        for start in range(max(0, end - _MAX_WORD_PHONEMES), end):
            if word := _find_known_word(phonemes[start:end], is_known):
                cost, deletions, words = best[start]
                choices.append((cost + 1, deletions, (*words, word)))
        best.append(min(choices))
    _, deletions, words = best[-1]
    return " ".join(words) if deletions <= len(phonemes) // 3 else ""


def _find_known_word(phonemes: str, is_known: WordFilter) -> str:
    """A reduced vowel is a full one in a word that stands alone."""
    find_words = dictionary.get_source().find_by_pronunciation
    unreduced = [phonemes.replace(SCHWA, vowel) for vowel in "ʌɪɛɜ"]
    return next(filter(is_known, find_words([phonemes]) + find_words(unreduced)), "")
