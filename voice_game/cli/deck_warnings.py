"""Warns about cards that may be hard to recognize, and clues that are fouls."""

import re
from collections.abc import Iterator, Sequence

from voice_game.core.cards import Card
from voice_game.lexicon import dictionary, phonetics
from voice_game.lexicon.normalization import split_words
from voice_game.referee.fouls import find_foul

_MIN_PHONEMES = 3
_SYMBOL = re.compile(r"[^\w\s'\".,!?:;&-]|[\d_]")


def find_warnings(cards: Sequence[Card]) -> Iterator[str]:
    """Yield warnings lazily, so that the caller can stop early."""
    cards_by_phonemes: dict[str, Card] = {}
    for card in cards:
        card_words = split_words(card.word)
        phonemes = "".join(_get_phonemes(word) for word in card_words)
        if symbol := _SYMBOL.search(card.word):
            yield f'"{card.word}" may be hard to hear: write "{symbol[0]}" as it is said.'
        elif unknown := [word for word in card_words if dictionary.get_entry(word).is_estimated]:
            yield f'"{card.word}" may be hard to hear: "{unknown[0]}" is not in the dictionary.'
        elif len(phonemes) < _MIN_PHONEMES:
            yield f'"{card.word}" may be hard to hear: it is very short.'
        if phonemes and (first := cards_by_phonemes.setdefault(phonemes, card)) is not card:
            yield f'"{card.word}" sounds the same as "{first.word}".'
        yield from find_fouling_clues(card)


def find_fouling_clues(card: Card) -> Iterator[str]:
    for number, clue in enumerate(card.clues, 1):
        if (ruling := find_foul(card, clue)) and ruling.confident:
            yield f'Clue {number} for "{card.word}" is a foul. {ruling.reason}'


def _get_phonemes(word: str) -> str:
    return phonetics.strip_stress("".join(dictionary.get_entry(word).pronunciations[:1]))
