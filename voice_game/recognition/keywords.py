"""The sounds to listen for while a card is in play."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nsmallest

import numpy as np

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul
from voice_game.lexicon import dictionary, morphology
from voice_game.lexicon.function_words import POSSESSIVES
from voice_game.lexicon.normalization import split_words
from voice_game.lexicon.phonetics import strip_stress
from voice_game.recognition.search import PronunciationTrie, Scores
from voice_game.recognition.vocabulary import get_vocabulary
from voice_game.referee import matching
from voice_game.referee.confusables import get_foul_words
from voice_game.referee.fouls import find_foul
from voice_game.referee.guesses import contains_card

MAX_VARIANTS = 24  # of saying one answer
MAX_FOUL_WORDS = 70
MAX_COMPOUNDS = 8  # that are built on each word of the card
MIN_TENSE_FREQUENCY = 3.0  # Zipf
# Negative log priors: of another pronunciation of a word, of its plural, and of another tense.
VARIANT_COST, PLURAL_COST, TENSE_COST = 0.5, 2.0, 4.5

# A foul may follow these, so the sentence is worth transcribing.
_CUES = (
    *("starts with", "begins with", "starting with", "beginning with", "starts like", "as in"),
    *(
        "letter",
        "initials",
        "alphabet",
        "spelled",
        "spelt",
        "spell",
        "rhymes",
        "rhymes with",
        "sounds like",
    ),
)
_SYLLABLE_CUES = ("syllable", "syllables")
_LETTER_CLUES = (
    *("starts with {}", "begins with {}", "starts with a {}", "starts with an {}"),
    *("begins with a {}", "begins with an {}", "the letter {}", "first letter is {}"),
)


@dataclass(frozen=True, slots=True)
class Keyword:
    text: str
    pronunciation: str
    cost: float = 0.0


@dataclass(frozen=True)
class KeywordSet:
    """Keywords that lead to the same call, so that their probabilities add up."""

    keywords: tuple[Keyword, ...]

    @classmethod
    def create(cls, keywords: Iterable[Keyword]) -> KeywordSet:
        cheapest: dict[str, Keyword] = {}
        for keyword in sorted(keywords, key=lambda keyword: keyword.cost):
            if keyword.pronunciation.strip():
                cheapest.setdefault(keyword.pronunciation, keyword)
        return cls(tuple(cheapest.values()))

    @cached_property
    def trie(self) -> PronunciationTrie:
        return PronunciationTrie([keyword.pronunciation for keyword in self.keywords])

    @cached_property
    def costs(self) -> Scores:
        return np.array([keyword.cost for keyword in self.keywords])

    @cached_property
    def lengths(self) -> Scores:
        return np.array([len(k.pronunciation.replace(" ", "")) for k in self.keywords], float)


@dataclass(frozen=True)
class FoulKeywords:
    parts: KeywordSet
    rhymes: KeywordSet
    letters: KeywordSet  # whole clues that give the first letter, unless it is also a word
    cues: KeywordSet


@lru_cache(maxsize=16)
def get_card_keywords(card: Card) -> KeywordSet:
    patterns = matching.get_answer_patterns(card)
    return KeywordSet.create(
        keyword
        for pattern in patterns
        for keyword in _combine([_list_forms(card, word, len(pattern) > 1) for word in pattern])
    )


@lru_cache(maxsize=16)
def get_text_keywords(texts: tuple[str, ...]) -> KeywordSet:
    return KeywordSet.create(
        Keyword(text, keyword.pronunciation, keyword.cost)
        for text in texts
        for keyword in _combine([_list_variants(word) for word in split_words(text)], limit=3)
    )


@lru_cache(maxsize=4)
def get_foul_keywords(card: Card, syllables: bool) -> FoulKeywords:
    words = split_words(card.word)
    compounds = [c for word in words for c in get_vocabulary().find_compounds(word)[:MAX_COMPOUNDS]]
    winning = {keyword.pronunciation for keyword in get_card_keywords(card).keywords}
    by_foul: dict[Foul, list[Keyword]] = {foul: [] for foul in Foul}
    for word in dict.fromkeys([*get_foul_words(card, MAX_FOUL_WORDS), *compounds]):
        if (ruling := find_foul(card, word)) and ruling.confident:
            variants = _list_variants(word)[:2]
            by_foul[ruling.foul] += [k for k in variants if k.pronunciation not in winning]
    letter = next((word[0] for word in words if len(words) == 1 or word != "the"), "").upper()
    spelled = " ".join("".join(words)[:3])
    cues = (*_CUES, *_SYLLABLE_CUES * syllables, f"{letter} word", spelled)
    return FoulKeywords(
        KeywordSet.create(by_foul[Foul.PART]),
        KeywordSet.create(by_foul[Foul.RHYME]),
        get_text_keywords(
            tuple(clue.format(letter) for clue in _LETTER_CLUES if letter not in "AI")
        ),
        get_text_keywords(cues),
    )


def _list_variants(word: str, cost: float = 0.0) -> list[Keyword]:
    pronunciations = dictionary.get_pronunciations(word)
    if len(word) == 1:  # a letter's name, or the article
        pronunciations = (*pronunciations, "e" * (word == "a"))
    return [
        Keyword(word, strip_stress(pronunciation), cost + VARIANT_COST * (index > 0))
        for index, pronunciation in enumerate(filter(None, pronunciations))
    ]


def _list_forms(card: Card, pattern: matching.WordPattern, is_in_phrase: bool) -> list[Keyword]:
    forms = _list_variants(pattern.word)
    if "" in pattern.pronunciations:
        forms.append(Keyword("", "", VARIANT_COST))
    if is_in_phrase and pattern.word in POSSESSIVES:
        forms += [k for word in ("my", "your", "his", "her") for k in _list_variants(word, 1)[:1]]
    plurals = morphology.get_inflections(pattern.word, "n")
    for word in sorted(morphology.get_inflections(pattern.word, "nv") - {pattern.word}):
        entry = dictionary.get_entry(word)
        for pronunciation in map(strip_stress, entry.pronunciations[:1]):
            if pronunciation in pattern.pronunciations or (
                entry.frequency >= MIN_TENSE_FREQUENCY
                and contains_card(card, get_vocabulary().get_spelling(pronunciation))
            ):
                is_usual = is_in_phrase or word in plurals
                forms.append(Keyword(word, pronunciation, PLURAL_COST if is_usual else TENSE_COST))
    return forms


def _combine(words: Sequence[list[Keyword]], limit: int = MAX_VARIANTS) -> Iterator[Keyword]:
    """Yield the cheapest sequences that take one alternative for each word."""
    sequences = [Keyword("", "")]
    for alternatives in filter(None, words):
        extended = (
            Keyword(
                f"{head.text} {tail.text}".strip(),
                f"{head.pronunciation} {tail.pronunciation}".strip(),
                head.cost + tail.cost,
            )
            for head in sequences
            for tail in alternatives
        )
        sequences = nsmallest(limit, extended, key=lambda keyword: keyword.cost)
    yield from sequences
