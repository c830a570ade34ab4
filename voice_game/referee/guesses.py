"""Matches guesses against a card, and stories against sayings."""

from collections.abc import Iterator, Sequence

from voice_game.core.cards import Card
from voice_game.lexicon import dictionary
from voice_game.lexicon.function_words import ARTICLES, parse_word_set
from voice_game.lexicon.normalization import check_length, get_readings, split_words
from voice_game.referee import matching, sayings

_FILLER = ARTICLES | parse_word_set(
    """it it's its is was that that's this they're i i'm i'll we we're we'll we'd our my final
    answer guess word think say reckon go going gonna with will would must be has got gotta to
    maybe probably perhaps definitely sure then so well okay oh ah uh um er erm hmm yes yeah
    please referee how what about some let's hang hold on wait"""
)


def contains_card(card: Card, text: str) -> bool:
    """Return whether `text` contains the whole card, in order."""
    return any(any(spans) for _, spans in _find_matches(card, text))


def is_answer(card: Card, text: str) -> bool:
    """Return whether `text` is the card plus only filler, such as "it's a". A list fails."""
    for tokens, spans in _find_matches(card, text):
        covered = {index for start, end in spans for index in range(start, end)}
        if covered and all(
            index in covered or word in _FILLER for index, word in enumerate(tokens)
        ):
            return True
    return False


def find_sayings(phrases: Sequence[str], story: str) -> list[str]:
    """Return the `phrases` that `story` uses, in any inflection, in order of first use."""
    check_length(story)
    tokens = [matching.get_spoken_pattern(word) for word in split_words(story)]
    indexes = {phrase: sayings.find_first_use(phrase, tokens) for phrase in phrases}
    used = {phrase: index for phrase, index in indexes.items() if index is not None}
    return sorted(used, key=used.__getitem__)


def _find_matches(
    card: Card, text: str
) -> Iterator[tuple[Sequence[str], Iterator[tuple[int, int]]]]:
    check_length(text)
    for reading in get_readings(text):
        tokens = [matching.get_spoken_pattern(word) for word in reading]
        for pattern in matching.get_answer_patterns(card):
            spans = matching.find_spans(pattern, tokens)
            yield (
                reading,
                (span for span in spans if not _is_unrelated_noun(pattern, reading, *span)),
            )


def _is_unrelated_noun(
    card: Sequence[matching.WordPattern], tokens: Sequence[str], start: int, end: int
) -> bool:
    """Return whether the match is a noun: "bowl" is a form of BOWLING, but "a bowl" is not."""
    is_gerund = len(card) == 1 and card[0].word.endswith("ing") and end == start + 1
    if (
        not is_gerund
        or "ing" in tokens[start][-4:]
        or "n" not in dictionary.get_entry(tokens[start]).parts_of_speech
    ):
        return False
    return not ARTICLES.isdisjoint(tokens[max(0, start - 2) : start])


def is_filler(text: str) -> bool:
    """Return whether `text` consists only of filler words."""
    return all(word in _FILLER for word in split_words(text))
