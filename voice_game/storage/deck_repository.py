"""Finds the deck files, and loads them into a `Library`."""

from collections.abc import Sequence
from copy import replace
from pathlib import Path

from voice_game.core.errors import UserError
from voice_game.core.paths import CONTENT_DIRECTORY, get_data_directory
from voice_game.decks.dealing import DealHistory
from voice_game.decks.deck import Deck, reserve_name
from voice_game.decks.library import Library
from voice_game.decks.text import sanitize_text
from voice_game.storage.deck_text import read_deck
from voice_game.storage.sheet_sets import load_sheet_sets
from voice_game.storage.store import VersionedFile

# What file managers and editors leave beside people's files.
_IGNORED_FILES = (".*", "~*", "*~", "*.bak", "*.tmp", "Thumbs.db", "desktop.ini")


def get_decks_directory() -> Path:
    return get_data_directory() / "decks"


def list_built_in_files() -> list[Path]:
    return [
        path
        for kind in ("words", "origins")
        for path in sorted((CONTENT_DIRECTORY / kind).glob("*.csv"))
    ]


def load_decks(extra: Sequence[Path], warnings: list[str]) -> tuple[list[Deck], list[str]]:
    """Return every deck, and the names of those in `extra`. Other invalid decks are skipped."""
    requested = {path.absolute(): read_deck(path) for path in extra}
    built_in = list_built_in_files()
    decks: dict[Path, Deck] = {}
    taken = {"everything"}
    paths = [*built_in, *_list_custom_files(), *extra]
    for path in dict.fromkeys(path.absolute() for path in paths):
        try:
            deck = requested.get(path) or read_deck(path)
        except UserError as error:
            message = str(error).replace(sanitize_text(path), sanitize_text(path.name))
            warnings.append(f"A deck was left out. {message}")
            continue
        deck = _rename_deck(deck, reserve_name(deck.name, "my", taken))
        decks[path] = replace(deck, is_custom=path not in built_in)
    return list(decks.values()), [decks[path].name for path in requested]


def _list_custom_files() -> list[Path]:
    return sorted(
        path for path in get_decks_directory().glob("*") if not any(map(path.match, _IGNORED_FILES))
    )


def _rename_deck(deck: Deck, name: str) -> Deck:
    if name == deck.name:
        return deck
    cards = (
        replace(card, category=name) if card.category == deck.name else card for card in deck.cards
    )
    return replace(deck, name=name, cards=tuple(cards))


def load_library(extra: Sequence[Path] = (), seed: int | None = None) -> Library:
    """Load the built-in decks, the custom decks and `extra`. Only errors in `extra` raise."""
    warnings: list[str] = []
    decks, names = load_decks(extra, warnings)
    sheets = load_sheet_sets(warnings)
    history = _load_deal_history(warnings) if seed is None else None
    return Library(
        decks, requested=names, sheets=sheets, warnings=warnings, history=history, seed=seed
    )


def get_history_file() -> VersionedFile[DealHistory]:
    return VersionedFile(get_data_directory() / "dealt.json", DealHistory, "holds", 50_000_000)


def _load_deal_history(warnings: list[str]) -> DealHistory:
    file = get_history_file()
    try:
        return file.load()
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError, ValueError:
        name = file.set_aside("dealt-unreadable-{}.json")
        warnings.append(
            "The record of cards already played could not be read, so some may come up again"
            + (f"; it is kept as {name}." if name else ".")
        )
    return DealHistory()


def save_deal_history(library: Library) -> None:
    """Write which cards have been dealt. Seeded play neither reads nor writes the history."""
    if library.seed is None:
        get_history_file().save(library.history)
