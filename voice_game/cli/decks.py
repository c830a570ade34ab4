"""`voice-game decks`: list the content, or show what one file holds."""

import argparse
import io
import json
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from voice_game.core.cards import Difficulty
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.text import sanitize_text
from voice_game.storage.deck_repository import get_decks_directory, load_decks
from voice_game.storage.deck_text import read_deck
from voice_game.storage.sheet_sets import get_sheets_directory

# These keep a check of a huge deck to a few seconds, and its warnings readable.
MAX_WARNINGS = 100
MAX_CHECKED_CARDS = 3_000  # cards


def run(args: argparse.Namespace) -> None:
    if args.action == "check":
        _check_deck(args.file)
        return
    warnings: list[str] = []
    entries = [_summarize_deck(deck) for deck in load_decks((), warnings)[0]]
    if args.json:
        print(json.dumps(entries, indent=2))
    else:
        _print_summaries(entries)
    for warning in warnings:
        print(warning, file=sys.stderr)


def _summarize_deck(deck: Deck) -> dict[str, Any]:
    difficulty_counts = Counter(card.difficulty for card in deck.cards)
    return {
        "name": deck.name,
        "kind": deck.kind,
        "cards": len(deck.card_texts),
        "with_clues": sum(bool(card.clues) for card in deck.cards),
        **{difficulty: difficulty_counts[difficulty] for difficulty in Difficulty},
        "own": deck.is_custom,
    }


def _print_summaries(entries: list[dict[str, Any]]) -> None:
    """Print sentences, which suit a screen reader better than a table does."""
    for entry in entries:
        print(f"{entry['name']}{' (yours)' if entry['own'] else ''}: {_format_counts([entry])}")
    if words := [entry for entry in entries if entry["kind"] is DeckKind.WORDS]:
        print(f"In all: {_format_counts(words)}")
    print(f"Your own decks go in {sanitize_text(get_decks_directory())}")
    print(f"Sets of word sheets are kept in {sanitize_text(get_sheets_directory())}")


def _format_counts(entries: list[dict[str, Any]]) -> str:
    cards, easy, clued = (
        sum(entry[key] for entry in entries) for key in ("cards", Difficulty.EASY, "with_clues")
    )
    kind = entries[0]["kind"]
    counted = _format_card_count(cards, kind)
    return f"{counted}, {easy:,} easy, {clued:,} with clues" if kind is DeckKind.WORDS else counted


def _format_card_count(count: int, kind: DeckKind) -> str:
    name = {DeckKind.WORDS: "word", DeckKind.ORIGINS: "Origins", DeckKind.CHAOS: "chaos"}[kind]
    return f"{count:,} {name} card{'' if count == 1 else 's'}"


def _check_deck(path: Path) -> None:
    from voice_game.cli.deck_warnings import find_warnings  # a listing has no need of the referee

    deck = read_deck(path)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, the output is itself a deck
    print("\n".join(deck.card_texts), flush=True)
    _print_warnings(f"{sanitize_text(path)}, {note}." for note in deck.warnings)
    _print_warnings(find_warnings(deck.cards[:MAX_CHECKED_CARDS]))
    if len(deck.cards) > MAX_CHECKED_CARDS:
        print(
            f"Sounds and clues are checked on the first {MAX_CHECKED_CARDS:,} cards.",
            file=sys.stderr,
        )
    print(
        f'"{deck.name}" has {_format_card_count(len(deck.card_texts), deck.kind)}.', file=sys.stderr
    )


def _print_warnings(warnings: Iterable[str]) -> None:
    for count, warning in enumerate(warnings):
        if count == MAX_WARNINGS:
            print("There are more warnings like these; only the first are shown.", file=sys.stderr)
            return
        print(warning, file=sys.stderr)
