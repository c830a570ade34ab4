"""Finds a card in a word sequence, by spelling or pronunciation, ignoring where spaces fall.

A match starts and ends on word boundaries: ICE is not in "that's nice". Between two boundaries that
the card and the speech share, they must agree entirely in spelling or entirely in pronunciation.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from voice_game.core.cards import Card
from voice_game.lexicon import dictionary, morphology, phonetics
from voice_game.lexicon.function_words import (
    ARTICLES,
    AUXILIARIES,
    POSSESSIVES,
    expand_contraction,
    is_function_word,
)
from voice_game.lexicon.normalization import MAX_CARD_LENGTH, check_length, get_readings

_SPELLING, _PRONUNCIATION, _NEUTRALIZED = range(3)
_FULL_VOWELS = "[əæʌɛɪɜao]"
_MAX_COMBINATIONS = 32  # of the pronunciations of a word sequence


@dataclass(frozen=True, slots=True)
class WordPattern:
    """One word, with every form that matches it."""

    word: str
    forms: tuple[frozenset[str], ...]  # spellings, pronunciations, and those neutralized
    is_estimated: bool = False  # its pronunciation is derived from its spelling

    @property
    def pronunciations(self) -> frozenset[str]:
        return self.forms[_PRONUNCIATION]


def create_pattern(
    word: str, spellings: Iterable[str], spoken: Iterable[str], is_estimated: bool = False
) -> WordPattern:
    unstressed = frozenset(map(phonetics.strip_stress, spoken))
    normalized = frozenset(spelling.replace("'s", "s") for spelling in spellings)
    neutralized = frozenset(map(phonetics.neutralize_vowels, unstressed))
    return WordPattern(word, (normalized, unstressed, neutralized), is_estimated)


@lru_cache(maxsize=4096)
def get_spoken_pattern(word: str) -> WordPattern:
    entry = dictionary.get_entry(word)
    spellings = {word, word.removesuffix("'s")}
    if word.endswith("in") and not entry.is_dictionary_word:  # singin'
        spellings.add(word + "g")
    return create_pattern(word, spellings, entry.pronunciations, entry.is_estimated)


def create_card_patterns(card: Sequence[str]) -> tuple[WordPattern, ...]:
    return tuple(
        _create_card_pattern(word, card[spoken_index + 1 :], len(card) > 1)
        for spoken_index, word in enumerate(card)
    )


def _create_card_pattern(word: str, rest: Sequence[str], in_phrase: bool) -> WordPattern:
    if rest and (word in ARTICLES or (word == "one" and rest[0] in ("hundred", "thousand"))):
        return create_pattern(word, {word, ""}, {*dictionary.get_entry(word).pronunciations, ""})
    if rest and word in POSSESSIVES:
        return create_pattern(
            word, POSSESSIVES | ARTICLES, dictionary.get_entry(word).pronunciations
        )
    card_pronunciations = dictionary.get_pronunciations(word)
    if is_function_word(word) and rest and word not in AUXILIARIES:
        return create_pattern(word, {word}, card_pronunciations)
    forms = morphology.get_inflections(word, "nv")
    if word.endswith("in") and not dictionary.get_entry(word).is_dictionary_word:
        forms.add(word + "g")
    # Alone, "toad" is another word, not the past tense of TOE.
    voiced = forms if in_phrase else morphology.get_inflections(word, "n")
    spoken = {
        *card_pronunciations,
        *(sound for form in voiced for sound in dictionary.get_entry(form).pronunciations),
    }
    return create_pattern(word, forms, spoken, dictionary.get_entry(word).is_estimated)


@lru_cache(maxsize=256)
def get_text_patterns(text: str) -> tuple[tuple[WordPattern, ...], ...]:
    check_length(text, MAX_CARD_LENGTH)
    return tuple(create_card_patterns(reading) for reading in get_readings(text) if reading)


def get_answer_patterns(card: Card) -> Iterator[tuple[WordPattern, ...]]:
    for text in (card.word, *card.answers, card.spoken):
        yield from get_text_patterns(text)


def find_spans(
    card: Sequence[WordPattern], spoken: Sequence[WordPattern]
) -> Iterator[tuple[int, int]]:
    """Yield each (start, end) in `spoken` that matches the whole `card`."""
    for start in range(len(spoken)):
        stack, visited = [(0, start)], set()
        while stack:
            card_index, spoken_index = state = stack.pop()
            if state in visited:
                continue
            visited.add(state)
            if card_index == len(card):
                yield start, spoken_index
            elif spoken_index < len(spoken):
                stack += find_next_boundaries(card, spoken, card_index, spoken_index)
                if (
                    spoken_index > start
                    and spoken[spoken_index].word in ARTICLES
                    and spoken[spoken_index - 1].word not in ARTICLES
                ):
                    stack.append((card_index, spoken_index + 1))


def find_next_boundaries(
    card: Sequence[WordPattern], spoken: Sequence[WordPattern], card_index: int, spoken_index: int
) -> Iterator[tuple[int, int]]:
    """Yield the next (card index, speech index) boundaries up to which the two agree."""
    if (
        card[card_index].word in POSSESSIVES
        and spoken[spoken_index].word.endswith("'s")
        and card_index
    ):
        yield card_index + 1, spoken_index + 1
    yield from _match_contraction(card, spoken, card_index, spoken_index)
    yield from _match_form(card, spoken, card_index, spoken_index, _SPELLING)
    yield from _match_form(card, spoken, card_index, spoken_index, _PRONUNCIATION)
    for card_end, spoken_end in _match_form(card, spoken, card_index, spoken_index, _NEUTRALIZED):
        is_estimated = any(
            word.is_estimated
            for word in (*card[card_index:card_end], *spoken[spoken_index:spoken_end])
        )
        neutralized = "".join(min(word.forms[_NEUTRALIZED]) for word in card[card_index:card_end])
        vowels = phonetics.count_syllables(neutralized)
        # Short words differ only in their vowels all the time: "shriek" is not SHREK.
        respelt = is_estimated and vowels >= 2 and len(neutralized) - vowels >= 3
        split = (
            card_end == card_index + 1
            and spoken_end > spoken_index + 1
            and (vowels > 2 or len(neutralized) - vowels > 3)
        )
        if respelt or (
            split and _matches_unreduced(card[card_index], spoken[spoken_index:spoken_end])
        ):
            yield card_end, spoken_end


def _match_contraction(
    card: Sequence[WordPattern], spoken: Sequence[WordPattern], card_index: int, spoken_index: int
) -> Iterator[tuple[int, int]]:
    """Match "do not" with "don't", without letting half of "don't" match KNOT."""
    printed, spoken_words = (
        expand_contraction(card[card_index].word),
        expand_contraction(spoken[spoken_index].word),
    )
    if len(printed) == 2 and printed == tuple(
        word_pattern.word for word_pattern in spoken[spoken_index : spoken_index + 2]
    ):
        yield card_index + 1, spoken_index + 2
    if len(spoken_words) == 2 and spoken_words == tuple(
        word_pattern.word for word_pattern in card[card_index : card_index + 2]
    ):
        yield card_index + 2, spoken_index + 1
    if len(printed) == 2 and printed == spoken_words:
        yield card_index + 1, spoken_index + 1


def _matches_unreduced(word: WordPattern, spoken: Sequence[WordPattern]) -> bool:
    """Return whether `spoken` is `word` with full vowels for schwas: "clean x" for KLEENEX."""
    pattern = "|".join(word.pronunciations).replace(phonetics.SCHWA, _FULL_VOWELS)
    combinations = islice(
        product(*(sorted(word_pattern.pronunciations) for word_pattern in spoken)),
        _MAX_COMBINATIONS,
    )
    return any(re.fullmatch(pattern, "".join(form_index)) for form_index in combinations)


def _match_form(
    card: Sequence[WordPattern],
    spoken: Sequence[WordPattern],
    card_index: int,
    spoken_index: int,
    form_index: int,
) -> Iterator[tuple[int, int]]:
    # `card_rest` is the part of the card that is not yet matched, and `spoken_rest` the same for
    # the speech.
    stack, visited = (
        [
            (card_index + 1, spoken_index, card_rest, "")
            for card_rest in card[card_index].forms[form_index]
        ],
        set(),
    )
    while stack:
        card_index, spoken_index, card_rest, spoken_rest = state = stack.pop()
        if state in visited:
            continue
        visited.add(state)
        if card_rest and spoken_index < len(spoken):
            for text in spoken[spoken_index].forms[form_index]:
                if card_rest.startswith(text) or text.startswith(card_rest):
                    stack.append(
                        (
                            card_index,
                            spoken_index + 1,
                            card_rest[len(text) :],
                            text[len(card_rest) :],
                        )
                    )
        elif spoken_rest and card_index < len(card):
            for text in card[card_index].forms[form_index]:
                if spoken_rest.startswith(text) or text.startswith(spoken_rest):
                    stack.append(
                        (
                            card_index + 1,
                            spoken_index,
                            text[len(spoken_rest) :],
                            spoken_rest[len(text) :],
                        )
                    )
        elif not card_rest and not spoken_rest:
            yield card_index, spoken_index
