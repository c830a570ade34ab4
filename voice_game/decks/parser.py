"""Parses a deck from plain text or CSV."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from voice_game.core.cards import Card, Certainty, ChaosCard, Difficulty, Saying
from voice_game.decks.columnar_table import MAX_WORD_LENGTH, ColumnarTable
from voice_game.decks.columns import Column
from voice_game.decks.deck import Deck, DeckKind, normalize_key
from voice_game.decks.layout import detect_layout
from voice_game.decks.text import DeckParseError, normalize_cell

MAX_CATEGORIES = 1_000

_DIFFICULTIES = {
    Difficulty.EASY: "easy e 1 kid kids child children childrens junior simple beginner low",
    Difficulty.MEDIUM: "medium m 2 med normal moderate average intermediate",
    Difficulty.HARD: "hard h 3 difficult tough tricky expert advanced high",
}
_CERTAINTIES = {
    Certainty.CERTAIN: "certain sure known true",
    Certainty.LIKELY: "likely probable probably",
    Certainty.DISPUTED: "disputed debated uncertain",
    Certainty.UNKNOWN: "unknown nobodyknows",
}
_NAME_SEPARATORS = re.compile(r"[\s_-]+")
_LISTING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


def parse_deck(text: str, name: str, spreadsheet: bool) -> Deck:
    """Parse `text`, or raise `DeckParseError`. See `detect_layout` for `spreadsheet`."""
    warnings: list[str] = []
    table = ColumnarTable(detect_layout(text, name, spreadsheet, warnings), warnings)
    return Deck(
        name,
        table.kind,
        cards=tuple(_parse_cards(table, name)) if table.kind is DeckKind.WORDS else (),
        sayings=tuple(_parse_sayings(table)) if table.kind is DeckKind.ORIGINS else (),
        chaos=tuple(_parse_chaos_cards(table)) if table.kind is DeckKind.CHAOS else (),
        warnings=tuple(warnings),
    )


def _parse_cards(table: ColumnarTable, deck: str) -> Iterator[Card]:
    return map(
        Card,
        table.words,
        _parse_categories(table, deck),
        _parse_enum_column(table, Column.DIFFICULTY, _DIFFICULTIES, Difficulty.MEDIUM),
        map(_parse_answers, table.get_column(Column.ANSWERS), table.words, strict=False),
        table.get_column(Column.SPOKEN),
        map(_split_list, table.get_column(Column.CLUES)),
        strict=False,
    )


def _parse_sayings(table: ColumnarTable) -> Iterator[Saying]:
    return map(
        Saying,
        table.words,
        _get_required_column(table, Column.ORIGIN),
        table.get_column(Column.MEANING),
        table.get_column(Column.FACT),
        _parse_enum_column(table, Column.CERTAINTY, _CERTAINTIES, None),
        table.get_column(Column.SOURCE),
        strict=False,
    )


def _parse_chaos_cards(table: ColumnarTable) -> Iterator[ChaosCard]:
    return map(
        ChaosCard,
        table.words,
        _get_required_column(table, Column.TEXT),
        table.get_column(Column.EFFECT),
        strict=False,
    )


def _get_required_column(table: ColumnarTable, column: Column) -> list[str]:
    cells = table.get_column(column)
    if "" in cells:
        index = cells.index("")
        raise DeckParseError(
            table.line_numbers[index], f'"{table.words[index]}" has no {column}; add one'
        )
    return cells


def _parse_categories(table: ColumnarTable, deck: str) -> list[str]:
    """Return each card's category, using the first spelling of each."""
    cells = table.get_column(Column.CATEGORY)
    names = {"": deck, normalize_key(deck): deck}
    normalized = {}
    for cell in dict.fromkeys(cells):
        name = normalize_name(cell)
        normalized[cell] = names.setdefault(normalize_key(name), name)
        if len(names) - 2 > MAX_CATEGORIES:
            line = table.line_numbers[cells.index(cell)]
            raise DeckParseError(line, f"a deck may have {MAX_CATEGORIES:,} categories; merge some")
    return [normalized[cell] for cell in cells]


def _parse_enum_column[T, Blank](
    table: ColumnarTable, column: Column, choices: Mapping[T, str], default: Blank
) -> list[T | Blank]:
    cells = table.get_column(column)
    values_by_name = {name: choice for choice, names in choices.items() for name in names.split()}
    parsed = {}
    for cell in dict.fromkeys(cells):
        name = normalize_key(cell.removesuffix(".0"))
        if name and name not in values_by_name:
            *others, last = map(str, choices)
            raise DeckParseError(
                table.line_numbers[cells.index(cell)],
                f'"{cell[:MAX_WORD_LENGTH]}" is not a {column}; '
                f"write {', '.join(others)} or {last}",
            )
        parsed[cell] = values_by_name.get(name, default)
    return [parsed[cell] for cell in cells]


def _parse_answers(cell: str, word: str) -> tuple[str, ...]:
    """Split `cell` into answers, but not at punctuation that `word` itself contains."""
    if "|" not in cell:
        if "," in cell and "," not in word and ";" not in cell:
            cell = _LISTING_COMMA.sub("|", cell)
        elif "/" not in word:
            cell = cell.replace("/", "|")
    return _split_list(cell)


def _split_list(cell: str) -> tuple[str, ...]:
    if not cell:
        return ()
    return tuple(filter(None, map(str.strip, cell.split("|" if "|" in cell else ";"))))


def normalize_name(name: str) -> str:
    """Return the spoken form of a file or category name."""
    name = unicodedata.normalize("NFKC", normalize_cell(name)).lower().replace("&", " and ")
    return _NAME_SEPARATORS.sub(" ", name).strip(" .,:;!?")
