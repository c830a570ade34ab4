"""Deals cards without repeats.

A pile is any selection of cards, and piles overlap, so cards are never removed from one. The
history records the turn on which each card was last dealt, from any pile, and the turn on which
each pile was last shuffled. A card is available in a pile if it has not been dealt since then.
"""

import hashlib
import random
from collections.abc import Sequence

import msgspec

from voice_game.core.serialization import stored
from voice_game.decks.deck import normalize_key


class DealHistory(msgspec.Struct):
    """Cards are keyed by digest, which survives edits to a deck and reveals no word."""

    turn: int = stored("turn", 0)
    cards: dict[str, int] = stored("cards", {})
    shuffles: dict[str, int] = stored("shuffles", {})


def hash_card(text: str) -> str:
    return hashlib.blake2b(normalize_key(text).encode(), digest_size=8).hexdigest()


class Pile:
    def __init__(self, name: str, texts: Sequence[str], history: DealHistory, rng: random.Random):
        self._name = name
        self._digests = [hash_card(text) for text in texts]
        self._history = history
        self._rng = rng
        self._available = self._shuffle_available()

    def deal_index(self) -> int:
        """Deal a card, and return its index in `texts`."""
        while self._available and not self._is_available(self._available[-1]):
            self._available.pop()
        if not self._available:
            self._history.shuffles[self._name] = self._history.turn
            self._available = self._shuffle_available()
        index = self._available.pop()
        self._history.turn += 1
        self._history.cards[self._digests[index]] = self._history.turn
        return index

    def _get_last_turn(self, index: int) -> int:
        return self._history.cards.get(self._digests[index], 0)

    def _is_available(self, index: int) -> bool:
        return self._get_last_turn(index) <= self._history.shuffles.get(self._name, 0)

    def _shuffle_available(self) -> list[int]:
        """Return the available indexes, top last, with the more recently dealt half underneath."""
        indexes = sorted(
            filter(self._is_available, range(len(self._digests))), key=self._get_last_turn
        )
        if not indexes:
            return []
        median_turn = self._get_last_turn(indexes[(len(indexes) - 1) // 2])
        self._rng.shuffle(indexes)
        return sorted(indexes, key=lambda index: self._get_last_turn(index) <= median_turn)
