"""The built-in cards keep to their rules."""

import re
import unicodedata
from collections import Counter

import pytest
from msgspec.structs import astuple

from voice_game.cli.deck_warnings import find_fouling_clues
from voice_game.core.cards import Difficulty
from voice_game.decks.deck import normalize_key
from voice_game.referee.guesses import contains_card
from voice_game.storage.deck_repository import list_built_in_files
from voice_game.storage.deck_text import read_deck

DECKS = [read_deck(path) for path in list_built_in_files()]
CARDS = [card for deck in DECKS for card in deck.cards]
CLUED = [card for card in CARDS if card.clues]
SAYINGS = [saying for deck in DECKS for saying in deck.sayings]
CHAOS = [card for deck in DECKS for card in deck.chaos]


def find_duplicates(texts):
    counts = Counter(normalize_key(re.sub("^(a|an|the) ", "", text.lower())) for text in texts)
    return [text for text, count in counts.items() if count > 1]


def find_unspeakable(texts):
    """Those with anything but letters, digits and the punctuation of ordinary sentences."""
    allowed = re.compile("[A-Za-z\u0300-\u036f0-9 '\".,!?:;-]*")
    return [text for text in texts if not allowed.fullmatch(unicodedata.normalize("NFD", text))]


def test_there_are_enough_words():
    assert len(CARDS) >= 6_000
    assert len({card.category for card in CARDS}) >= 12
    assert sum(card.difficulty is Difficulty.EASY for card in CARDS) >= 600


def test_host_has_three_clues_in_every_category_and_difficulty():
    assert [card.word for card in CLUED if len(set(card.clues)) != 3] == []
    assert len(CLUED) >= 1_200
    expected = {(card.category, difficulty) for card in CARDS for difficulty in Difficulty}
    assert expected - {(card.category, card.difficulty) for card in CLUED} == set()


def test_there_are_enough_sayings_with_every_field():
    assert [saying.phrase for saying in SAYINGS if not all(astuple(saying))] == []
    assert len(SAYINGS) >= 200


def test_there_are_enough_chaos_cards():
    assert len(CHAOS) >= 24


def test_the_reader_passes_nothing_over():
    assert [(deck.name, note) for deck in DECKS for note in deck.warnings] == []


def test_no_card_is_there_twice():
    assert find_duplicates(card.word for card in CARDS) == []
    assert find_duplicates(saying.phrase for saying in SAYINGS) == []
    assert find_duplicates(card.title for card in CHAOS) == []


def test_no_clue_is_a_foul():
    assert [foul for card in CLUED for foul in find_fouling_clues(card)] == []


def test_no_clue_says_an_accepted_answer():
    """The speaker would be giving the word away."""
    told = [(card.word, clue) for card in CLUED for clue in card.clues if contains_card(card, clue)]
    assert told == []


@pytest.mark.parametrize(
    "texts",
    [
        [text for card in CARDS for text in (card.word, card.spoken, *card.answers, *card.clues)],
        [text for card in SAYINGS for text in (card.phrase, card.meaning, card.origin, card.fact)],
        [text for card in CHAOS for text in (card.title, card.text)],
    ],
    ids=["words", "sayings", "chaos"],
)
def test_nothing_is_unspeakable(texts):
    assert find_unspeakable(texts) == []
