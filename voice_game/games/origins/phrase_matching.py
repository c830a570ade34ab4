"""Finds the phrases in a story's transcript, despite recognition errors ("a pignet poke").

This is more lenient than the referee is with a guess, because the teller is trying to say the
phrases and the players can correct a mistake.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz import fuzz

from voice_game.lexicon import dictionary, phonetics
from voice_game.lexicon.function_words import ARTICLES
from voice_game.lexicon.normalization import split_words
from voice_game.referee.guesses import find_sayings

MIN_SIMILARITY = 75  # of the phonemes, out of 100
MIN_PHONEMES = 7  # a shorter phrase matches by chance too often


def _get_phonemes(word: str) -> str:
    return phonetics.strip_stress(next(iter(dictionary.get_entry(word).pronunciations), ""))


def find_phrases(phrases: Sequence[str], story: str) -> list[str]:
    """Return the `phrases` that `story` contains exactly or nearly, in order of first use."""
    story_words, exact = split_words(story), find_sayings(phrases, story)
    phonemes = [_get_phonemes(word) for word in story_words]
    ends = list(accumulate(map(len, phonemes)))
    for phrase in (phrase for phrase in phrases if phrase not in exact):
        spoken = split_words(phrase)
        target = "".join(
            _get_phonemes(w) for index, w in enumerate(spoken) if index or w not in ARTICLES
        )
        margin = " " * len(target)  # or half a phrase would match at either end of the story
        alignment = fuzz.partial_ratio_alignment(
            target, f"{margin}{''.join(phonemes)}{margin}", score_cutoff=MIN_SIMILARITY
        )
        if alignment and len(target) >= MIN_PHONEMES:
            index = bisect(ends, (alignment.dest_start + alignment.dest_end) // 2 - len(margin))
            story_words[index] = f"{phrase} {story_words[index]}"
    repaired = find_sayings(phrases, " ".join(story_words))
    return repaired + [phrase for phrase in exact if phrase not in repaired]
