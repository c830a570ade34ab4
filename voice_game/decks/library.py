"""Selects and deals cards from all the loaded decks."""

import random
from collections.abc import Iterable, Sequence

from voice_game.core.cards import Card, ChaosCard, Difficulty, Saying
from voice_game.core.errors import UserError
from voice_game.decks.dealing import DealHistory, Pile
from voice_game.decks.deck import Deck, DeckKind, get_card_text, normalize_key, reserve_name
from voice_game.decks.sheets import SheetSet


class Library:
    def __init__(
        self,
        decks: Sequence[Deck],
        *,
        requested: Sequence[str] = (),
        sheets: Sequence[SheetSet] = (),
        warnings: Sequence[str] = (),
        history: DealHistory | None = None,
        seed: int | None = None,
    ) -> None:
        self.decks = list(decks)
        self.requested_names = list(requested)
        self.warnings = list(warnings)
        self.history = history or DealHistory()
        self.seed = seed
        self.chaos_cards: Sequence[ChaosCard] = _deduplicate(
            deck.chaos for deck in self._get_default_decks(DeckKind.CHAOS)
        )
        self._rng = random.Random(seed)
        self._sheets = {sheet_set.number: sheet_set for sheet_set in sheets}
        self._categories = _group_by_category(self.decks)
        self._selections: dict[str, Sequence[Card]] = {}
        self._sayings = {deck.name: deck.sayings for deck in self.decks if deck.sayings}
        self._sayings[""] = _deduplicate(
            deck.sayings for deck in self._get_default_decks(DeckKind.ORIGINS)
        )
        self._piles: dict[str, Pile] = {}

    def list_categories(self) -> list[str]:
        """Return the built-in categories, then each custom deck followed by its categories."""
        return list(self._categories)

    def count_cards(
        self, category: str = "", difficulty: Difficulty | None = None, clued: bool = False
    ) -> int:
        """Return the number of cards that `draw_card` chooses from, dealt or not."""
        return len(self._select_cards(category, difficulty, clued)[1])

    def draw_card(
        self, category: str = "", difficulty: Difficulty | None = None, clued: bool = False
    ) -> Card:
        """Deal a card, with clues if `clued`. A `difficulty` with no cards is ignored."""
        name, cards = self._select_cards(category, difficulty, clued)
        if not cards:
            description = "cards with clues" if clued else "cards"
            raise UserError(
                f"There are no {description} in {category or 'this deck'}; choose another."
            )
        return cards[self._deal_index(name, cards)]

    def list_saying_decks(self) -> list[str]:
        return [name for name in self._sayings if name]

    def draw_saying(self, deck: str = "") -> Saying:
        sayings = self._sayings.get(deck)
        if not sayings:
            raise UserError(f"There are no sayings in {deck or 'this deck'}; choose another.")
        return sayings[self._deal_index(self._get_pile_name(DeckKind.ORIGINS, deck), sayings)]

    def list_sheet_sets(self) -> list[int]:
        """Return the numbers of the printed sets, newest first."""
        return sorted(
            self._sheets, key=lambda number: self._sheets[number].created_at, reverse=True
        )

    def get_sheet_set(self, number: int) -> SheetSet:
        if number not in self._sheets:
            raise UserError(f"Sheet set {number} is not on this machine; copy its file here.")
        return self._sheets[number]

    def draw_numbered(self, sheet_set: int, team: int) -> tuple[int, Card]:
        """Deal from the sheet of `team` (0 or 1), and return the number and its card."""
        cards = self.get_sheet_set(sheet_set).teams[team]
        name = f"sheets/{sheet_set}/{team}"
        # A sheet starts full, whatever was played before it was printed.
        self.history.shuffles.setdefault(name, self.history.turn)
        index = self._deal_index(name, cards)
        return index + 1, cards[index]

    def _get_default_decks(self, kind: DeckKind) -> list[Deck]:
        """Return the requested decks of `kind` or, if there are none, all decks of `kind`."""
        decks = [deck for deck in self.decks if deck.kind is kind]
        return [deck for deck in decks if deck.name in self.requested_names] or decks

    def _get_pile_name(self, kind: DeckKind, chosen: str) -> str:
        return f"{kind}/{chosen or '+'.join(self.requested_names)}"

    def _select_cards(
        self, category: str, difficulty: Difficulty | None, clued: bool
    ) -> tuple[str, Sequence[Card]]:
        name = f"{self._get_pile_name(DeckKind.WORDS, category)}/{difficulty or 'any'}/{clued:d}"
        if name not in self._selections:
            if category:
                cards = self._categories.get(category, ())
            else:
                cards = [
                    card for deck in self._get_default_decks(DeckKind.WORDS) for card in deck.cards
                ]
            cards = [card for card in cards if card.clues or not clued]
            matching = [card for card in cards if card.difficulty is difficulty]
            self._selections[name] = _deduplicate([matching or cards])
        return name, self._selections[name]

    def _deal_index(self, name: str, cards: Sequence[Card | Saying]) -> int:
        if name not in self._piles:
            texts = [get_card_text(card) for card in cards]
            self._piles[name] = Pile(name, texts, self.history, self._rng)
        return self._piles[name].deal_index()


def _deduplicate[C: (Card, Saying, ChaosCard)](groups: Iterable[Iterable[C]]) -> tuple[C, ...]:
    cards: dict[str, C] = {}
    for group in groups:
        for card in group:
            cards.setdefault(normalize_key(get_card_text(card)), card)
    return tuple(cards.values())


def _group_by_category(decks: Sequence[Deck]) -> dict[str, Sequence[Card]]:
    categories: dict[str, Sequence[Card]] = {}
    taken = {normalize_key(deck.name) for deck in decks}
    for deck in decks:
        if deck.cards:
            categories[deck.name] = deck.cards
        subcategories: dict[str, list[Card]] = {}
        for card in deck.cards:
            if card.category != deck.name:
                subcategories.setdefault(card.category, []).append(card)
        for name, cards in subcategories.items():
            categories[reserve_name(name, deck.name, taken)] = cards
    return categories
