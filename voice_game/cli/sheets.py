"""`voice-game sheets`: write each team's numbered words, to print."""

import argparse
import sys
from pathlib import Path

from voice_game.core.cards import Card, Difficulty
from voice_game.core.errors import UserError
from voice_game.decks.deck import normalize_key
from voice_game.decks.library import Library
from voice_game.decks.sheet_rendering import render_html, render_text
from voice_game.decks.sheets import MAX_SHEET_WORDS, SheetSet
from voice_game.decks.text import sanitize_text
from voice_game.storage.deck_repository import load_library, save_deal_history
from voice_game.storage.sheet_sets import create_sheet_set, get_sheet_set_path, save_sheet_set
from voice_game.storage.store import write_file

DEFAULT_WORDS = 120  # one side of paper at normal size


def run(args: argparse.Namespace) -> None:
    library = load_library(args.deck, args.seed)
    for warning in library.warnings:
        print(warning, file=sys.stderr)
    if args.set is not None:
        print(_write_sheets(library.get_sheet_set(args.set), args.out or Path(), args.large))
        return
    difficulty = Difficulty(args.difficulty) if args.difficulty else None
    cards = _draw_cards(library, _resolve_category(library, args.category), difficulty, args.words)
    # Dealt in turn from cards in order of difficulty, so that neither team has the harder sheet.
    cards.sort(key=lambda card: list(Difficulty).index(card.difficulty))
    sheet_set = create_sheet_set(cards[::2], cards[1::2])
    written = _write_sheets(sheet_set, args.out or Path(), args.large)
    save_sheet_set(sheet_set)
    save_deal_history(library)
    print(written)  # only after saving, since unsaved sheets are unusable
    path = sanitize_text(get_sheet_set_path(sheet_set.number))
    print(
        f"To play with them on another machine, copy {path} "
        "into the sheets folder there, which `voice-game decks` names."
    )


def _resolve_category(library: Library, requested: str) -> str:
    names = {normalize_key(name): name for name in library.list_categories()} | {
        "": "",
        "everything": "",
    }
    if normalize_key(requested) not in names:
        raise UserError(
            f'There is no category called "{sanitize_text(requested)}"; see `voice-game decks`.'
        )
    return names[normalize_key(requested)]


def _draw_cards(
    library: Library, category: str, difficulty: Difficulty | None, word_count: int | None
) -> list[Card]:
    """Return enough distinct cards for two sheets of `word_count` words."""
    card_count = library.count_cards(category, difficulty)
    if card_count < 2:
        raise UserError(
            "Two sheets need at least two cards; choose another category or difficulty."
        )
    max_words = min(card_count // 2, MAX_SHEET_WORDS)
    word_count = min(DEFAULT_WORDS, max_words) if word_count is None else word_count
    if not 1 <= word_count <= max_words:
        raise UserError(f"These cards make sheets of 1 to {max_words} words; change --words.")
    cards: dict[Card, None] = {}
    while len(cards) < 2 * word_count:  # the deck may be reshuffled on the way
        cards[library.draw_card(category, difficulty)] = None
    return list(cards)


def _write_sheets(sheet_set: SheetSet, directory: Path, large: bool) -> str:
    """Write both teams' sheets to `directory`, and return the message for the user."""
    paths = []
    for team in (0, 1):
        name = f"sheet-{sheet_set.number}-team-{team + 1}"
        page = directory / f"{name}{'-large' if large else ''}.html"
        text = directory / f"{name}.txt"
        write_file(page, render_html(sheet_set, team, large).encode())
        write_file(text, render_text(sheet_set, team).encode())
        paths += [page, text]
    return (
        f"Sheet set {sheet_set.number} has {len(sheet_set.teams[0])} words for each team. "
        "Print the pages from a browser, or emboss the text files:\n"
    ) + "\n".join(map(sanitize_text, paths))
