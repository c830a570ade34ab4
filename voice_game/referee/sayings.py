"""Finds a saying in a story, allowing for inflection, insertions and recognition errors."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from voice_game.lexicon import dictionary, phonetics
from voice_game.lexicon.function_words import (
    ARTICLES,
    BE,
    POSSESSIVES,
    PRONOUNS,
    is_function_word,
    parse_word_set,
)
from voice_game.lexicon.normalization import MAX_CARD_LENGTH, check_length, split_words
from voice_game.referee import matching
from voice_game.referee.matching import WordPattern

_PERSONAL = PRONOUNS | POSSESSIVES
_PASSIVE = matching.create_pattern("was", BE | parse_word_set("get gets got gotten getting"), ())
_MAX_GAP = 2  # words inserted at one position, excluding articles and pronouns
_MAX_SKIPPED = 5  # including them


def find_first_use(phrase: str, spoken: Sequence[WordPattern]) -> int | None:
    orders = _get_word_orders(phrase)
    return next(
        (
            index
            for index in range(len(spoken))
            if any(_matches_at(order, spoken, index) for order in orders)
        ),
        None,
    )


@lru_cache(maxsize=256)
def _get_word_orders(phrase: str) -> list[tuple[WordPattern, ...]]:
    """Return patterns for `phrase` as printed and in the passive: "the beans were spilled"."""
    check_length(phrase, MAX_CARD_LENGTH)
    whole = split_words(phrase)
    kept = [word for word in whole if word not in ARTICLES | _PERSONAL]
    if len(kept) > 2 and kept[0] == "to":
        del kept[0]
    if len(kept) < 2:  # too little would be left of "break it"
        kept = whole
    patterns = matching.create_card_patterns(kept)
    if (
        len(kept) < 2
        or "v" not in dictionary.get_entry(kept[0]).parts_of_speech
        or is_function_word(kept[1])
    ):
        return [patterns] if patterns else []
    ends = [end for end in range(2, min(len(kept), 3) + 1) if not is_function_word(kept[end - 1])]
    return [patterns, *((*patterns[1:end], _PASSIVE, patterns[0], *patterns[end:]) for end in ends)]


def _matches_at(saying: Sequence[WordPattern], spoken: Sequence[WordPattern], start: int) -> bool:
    main = sum(not is_function_word(slot.word) and slot is not _PASSIVE for slot in saying)
    max_gap = _MAX_GAP if main > 1 else 0
    # Each state is (index in the saying, index in the story, errors still allowed).
    stack, visited = [(0, start, (main > 1) + (main > 3))], set()
    while stack:
        expected, index, errors_left = state = stack.pop()
        if expected == len(saying):
            return True
        if state in visited:
            continue
        visited.add(state)
        word = saying[expected]
        for next_index in _skip_gap(spoken, index, max_gap) if index > start else [index]:
            stack += [
                (*step, errors_left)
                for step in matching.find_next_boundaries(saying, spoken, expected, next_index)
            ]
            if (
                errors_left
                and word is not _PASSIVE
                and _is_near_match(word, spoken[next_index], len(saying))
            ):
                stack.append((expected + 1, next_index + 1, errors_left - 1))
        droppable = main > 3 or (is_function_word(word.word) and main > 2)
        if errors_left and droppable and word is not _PASSIVE:
            stack.append(
                (
                    expected + 1,
                    index,
                    errors_left - (1 if is_function_word(word.word) else errors_left),
                )
            )
    return False


def _skip_gap(spoken: Sequence[WordPattern], start: int, max_words: int) -> Iterator[int]:
    for index in range(start, min(start + _MAX_SKIPPED, len(spoken))):
        yield index
        max_words -= spoken[index].word not in ARTICLES and spoken[index].word not in _PERSONAL
        if max_words < 0:
            return


def _is_near_match(expected: WordPattern, spoken: WordPattern, length: int) -> bool:
    """Allow one wrong phoneme. In a short saying it must be a vowel, or in a long word."""
    from rapidfuzz.distance import Levenshtein  # only Origins needs it

    if is_function_word(expected.word) or is_function_word(spoken.word):
        return is_function_word(expected.word) and is_function_word(spoken.word) and length > 3
    return any(
        Levenshtein.distance(one, other, score_cutoff=1) <= 1
        and (
            length > 2
            or len(one) > 3
            or phonetics.neutralize_vowels(one) == phonetics.neutralize_vowels(other)
        )
        for one in expected.pronunciations
        for other in spoken.pronunciations
    )
