"""Word lists for the recognizer to score audio against. Each is short, and sorted best first."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rapidfuzz.distance import Levenshtein

from voice_game.core.cards import Card
from voice_game.lexicon import dictionary, function_words, morphology, phonetics
from voice_game.lexicon.dictionary import get_entry
from voice_game.lexicon.normalization import split_words
from voice_game.referee import part_fouls, rhyme_fouls
from voice_game.referee.fouls import find_foul
from voice_game.referee.guesses import contains_card
from voice_game.referee.matching import get_spoken_pattern

_MIN_FREQUENCY = 3.0  # Zipf frequency below which a recogniser seldom writes a word
_MIN_NAME_FREQUENCY = 4.0


def get_sound_alikes(card: Card, limit: int = 24) -> list[str]:
    """Return words and phrases about one phoneme from the card that do not win it."""
    card_words = split_words(card.word)
    near = list(_find_neighbours(card_words))
    for index, word in enumerate(card_words if len(card_words) > 1 else ()):
        if not function_words.is_function_word(word):
            near += [
                (cost, " ".join([*card_words[:index], other, *card_words[index + 1 :]]))
                for cost, other in _find_neighbours([word])
            ]
    return _take_distinct(
        (text for _, text in sorted(near) if not contains_card(card, text)), limit
    )


def get_longer_words(card: Card, limit: int = 12) -> list[str]:
    """Return words that start with the card's phonemes and do not win it: "catalog" for CAT."""
    card_words = split_words(card.word)
    if not card_words:
        return []
    *first, last = card_words
    longer = {
        word
        for pronunciation in _get_unstressed([last])
        for word in dictionary.get_source().find_by_prefix(pronunciation)
    }
    ranked = sorted((word for word in longer if _is_frequent(word, 2.5)), key=_get_rarity_key)
    plain = (word for word in ranked if not (morphology.get_lemmas(word, "n") - {word}) & longer)
    phrases = (" ".join([*first, word]) for word in plain)
    return _take_distinct((text for text in phrases if not contains_card(card, text)), limit)


def get_foul_words(card: Card, limit: int = 24) -> list[str]:
    """Return single words that are confident fouls: parts, their forms, then common rhymes."""
    found = part_fouls.get_card_parts(card.word)
    pieces = [
        piece
        for piece in sorted(found.pieces, key=lambda piece: -found.pieces[piece])
        if found.pieces[piece] is part_fouls.Strength.WORD or get_entry(piece).is_dictionary_word
    ]
    forms = {form for root in found.roots for form in morphology.get_inflections(root, "nva")}
    rhyming = {
        word
        for ending in rhyme_fouls.get_card_rhymes(card.word).primary
        for word in dictionary.get_source().find_by_rhyme(ending)
    }
    candidates = [
        *pieces,
        *sorted(filter(_is_frequent, forms), key=_get_rarity_key)[: limit // 3],
        *sorted((word for word in rhyming if _is_frequent(word)), key=_get_rarity_key),
    ]
    return _take_distinct(
        (word for word in candidates if (r := find_foul(card, word)) and r.confident), limit
    )


def _get_unstressed(card_words: list[str]) -> set[str]:
    if len(card_words) == 1:
        return {
            phonetics.strip_stress(pronunciation)
            for pronunciation in dictionary.get_pronunciations(card_words[0])
        }
    return {
        phonetics.strip_stress(
            "".join(s for word in card_words for s in dictionary.get_pronunciations(word)[:1])
        )
    }


def _find_neighbours(card_words: list[str]) -> Iterator[tuple[float, str]]:
    """Yield (cost, word) for similar words. The cost grows with distance and rarity."""
    pronunciations = {
        pronunciation
        for pronunciation in _get_unstressed(card_words)
        if 0 < len(pronunciation) <= dictionary.MAX_WORD_LENGTH
    }
    found = dictionary.get_source().find_by_pronunciation(
        {edit for pronunciation in pronunciations for edit in _generate_edits(pronunciation)}
    )
    # Long words have few such neighbours, and are confused over more: Austria and Australia.
    found += [
        word
        for pronunciation in pronunciations
        if len(pronunciation) > 5
        for word in dictionary.get_source().find_by_prefix(pronunciation[:3])
    ]
    for word in found:
        if _is_frequent(word, 2.5):
            distance = min(
                _get_distance(pronunciation, other)
                for pronunciation in pronunciations
                for other in get_spoken_pattern(word).pronunciations
            )
            if 0 < distance <= 3.5:
                yield distance - min(get_entry(word).frequency, 4.5) / 4, word


def _get_distance(one: str, other: str) -> float:
    """Return the edit distance in phonemes, plus 0.5 if the vowels differ."""
    vowels = [
        [phoneme for phoneme in pronunciation if phoneme in phonetics.VOWELS]
        for pronunciation in (one, other)
    ]
    return Levenshtein.distance(one, other) + (vowels[0] != vowels[1]) / 2


def _generate_edits(pronunciation: str) -> Iterator[str]:
    for index in range(len(pronunciation) + 1):
        for phoneme in ("", *phonetics.VOWELS, *phonetics.CONSONANTS):
            yield pronunciation[:index] + phoneme + pronunciation[index:]
            yield pronunciation[:index] + phoneme + pronunciation[index + 1 :]


def _is_frequent(word: str, min_frequency: float = _MIN_FREQUENCY) -> bool:
    found = get_entry(word)
    return "'" not in word and found.frequency >= (
        min_frequency if found.is_dictionary_word else _MIN_NAME_FREQUENCY
    )


def _get_rarity_key(word: str) -> tuple[float, str]:
    return -get_entry(word).frequency, word


def _take_distinct(texts: Iterable[str], limit: int) -> list[str]:
    def iterate_distinct() -> Iterator[str]:
        seen = set()
        for text in texts:
            if text.casefold() not in seen:
                seen.add(text.casefold())
                yield text

    return list(islice(iterate_distinct(), limit))
