"""A deck's distinct rows, normalized one column at a time, which is fast for huge decks."""

import re
from collections.abc import Mapping

from voice_game.decks.columns import Column, parse_header
from voice_game.decks.deck import normalize_key
from voice_game.decks.layout import Layout
from voice_game.decks.text import DeckParseError, normalize_cells

MAX_CARDS = 200_000
MAX_COLUMNS = 50
MAX_WORD_LENGTH = 100  # characters in a word, phrase, title or category
MAX_CELL_LENGTH = 1_000  # characters in any other cell

_EMPTY_MARKERS = {"-", "–", "—", "n/a", "N/A", "#N/A", "#NAME?", "#REF!", "#VALUE!", "#ERROR!"}
_SPEAKABLE = re.compile(r"[^\W_]")
_LIMITS: Mapping[Column, int] = {Column.WORD: MAX_WORD_LENGTH, Column.CATEGORY: MAX_WORD_LENGTH}


class ColumnarTable:
    def __init__(self, layout: Layout, warnings: list[str]) -> None:
        line, headings = layout.header
        self.kind, self._indexes = parse_header(line, headings)
        used = {column_index for indexes in self._indexes.values() for column_index in indexes}
        warnings.extend(
            f'line {line}: the column "{heading[:MAX_WORD_LENGTH]}" is not used'
            for column_index, heading in enumerate(headings)
            if heading and column_index not in used
        )
        self.line_numbers: list[int] = []
        self._rows: list[tuple[str, ...]] = []  # tuples cost the garbage collector less
        self.words: list[str] = []
        self._load_rows(layout)
        self._drop_duplicates(warnings)

    def get_column(self, column: Column) -> list[str]:
        """Return one cell per card. List items and repeated columns are joined by "|"."""
        indexes = self._indexes.get(column, [])
        if not indexes:
            return [""] * len(self._rows)
        is_list = column in (Column.ANSWERS, Column.CLUES) and len(indexes) == 1
        line_break = "|" if is_list else " "
        limit = _LIMITS.get(column, MAX_CELL_LENGTH)
        columns = []
        for column_index in indexes:
            cells = normalize_cells(
                [row[column_index].replace("\n", line_break) for row in self._rows]
            )
            if max(map(len, cells), default=0) > limit:
                line = next(
                    self.line_numbers[index]
                    for index, cell in enumerate(cells)
                    if len(cell) > limit
                )
                raise DeckParseError(line, f"the {column} is over {limit:,} characters; shorten it")
            columns.append(["" if cell in _EMPTY_MARKERS else cell for cell in cells])
        return list(map("|".join, zip(*columns, strict=True)))

    def _load_rows(self, layout: Layout) -> None:
        line, headings = layout.header
        width = max(column_index for column_index, heading in enumerate(headings) if heading) + 1
        if width > MAX_COLUMNS:
            raise DeckParseError(line, f"a deck may have {MAX_COLUMNS} columns; remove some")
        for line, row in layout.rows:
            if len(self._rows) == MAX_CARDS:
                raise DeckParseError(line, f"a deck may have {MAX_CARDS:,} cards; split the file")
            if width > 1 and row == headings:  # as when two decks are pasted together
                continue
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise DeckParseError(
                        line,
                        "there are more cells than headings; add a heading, or put "
                        "quotation marks round a cell that has a comma or semicolon in it",
                    )
                row = row[:width] + [""] * (width - len(row))
            self.line_numbers.append(line)
            self._rows.append(tuple(row))

    def _drop_duplicates(self, warnings: list[str]) -> None:
        cards = zip(self.line_numbers, self._rows, self.get_column(Column.WORD), strict=True)
        self.line_numbers, self._rows = [], []
        seen: dict[str, int] = {}
        for line, row, word in cards:
            if not _SPEAKABLE.search(word):
                if "".join(row).strip():
                    warnings.append(f"line {line}: left out, because it has no word to say")
            elif (first := seen.setdefault(normalize_key(word), line)) != line:
                warnings.append(
                    f'line {line}: "{word}" is left out, because it repeats line {first}'
                )
            else:
                self.line_numbers.append(line)
                self._rows.append(row)
                self.words.append(word)
