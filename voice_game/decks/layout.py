"""Detects the layout of a deck's text: a table with a header, or one card per line."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from voice_game.decks.columns import Column, identify_column
from voice_game.decks.deck import normalize_key
from voice_game.decks.text import DeckParseError, normalize_cell, normalize_cells

FORMAT_VERSION = 1
MAX_LINES = 1_100_000  # a little over a spreadsheet's, whose empty rows are sometimes saved
MAX_LINE_LENGTH = 20_000
_HEADER_SEARCH_LINES = 20  # non-blank lines that are searched for the header
_MAX_TITLE_ROWS = 3  # more rows of cells than this above a header are cards, sorted out of place
_LONE_HEADINGS = {"word", "words", "phrase", "phrases", "wordorphrase", "word/phrase"}
_EMPTY_CELL_CHARACTERS = ",;\t \xa0"

_VERSION = re.compile(r'["#\s]*voice.game deck,? version:? (\S*\w)"?', re.IGNORECASE)
_SEPARATOR = re.compile(r'"?sep=([^\w\s"]|\t)"?[,;\t ]*', re.IGNORECASE)
_COMMENT = re.compile(r"#+(\s|$)")
_HORIZONTAL_RULE = re.compile(r"[-=_*~]{3,}")
_BULLET = re.compile(
    r"(?:\(?\d{1,6}(?:[.)](?!\d)|\s?[-–:]\s|\t)|[-*+–—]\s|[-*](?=[^\W\d])|[•◦▪●○·‣⁃☐\uf0b7])\s*"
    r"(?:\[[ xX]\]\s*)?(?=\S)"
)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"|“([^“”]*)”')
# Prose has a space after its commas, except in numbers.
_CELL_SEPARATOR = re.compile(r'\t|;\S|(?<!\d),\S|,(?!\d{3}\b)\S|"\s*[,;]\s*"')

Row = tuple[int, list[str]]  # a line number, and the cells that start on it


@dataclass(frozen=True)
class Layout:
    header: Row
    rows: Iterator[Row]


def detect_layout(text: str, name: str, spreadsheet: bool, warnings: list[str]) -> Layout:
    """Locate the header and rows. `spreadsheet` is True if the file extension implies cells."""
    lines = _split_lines(text)
    first_lines = list(itertools.islice(_enumerate_nonblank(lines, 0), _HEADER_SEARCH_LINES))
    separators = "\t;,|"
    for number, line in first_lines:
        if directive := _SEPARATOR.fullmatch(lines[number - 1]):
            separators, lines[number - 1] = directive[1], ""
        elif directive := _VERSION.fullmatch(line):
            if directive[1] != str(FORMAT_VERSION):
                raise DeckParseError(
                    number,
                    f"the deck is version {directive[1][:20]} and this game reads "
                    f"version {FORMAT_VERSION}; update the game",
                )
            lines[number - 1] = ""
    first_lines = [(number, line) for number, line in first_lines if lines[number - 1]]

    if table := _find_table(lines, first_lines, separators, spreadsheet):
        start = table.header[0]
    else:
        start = _find_list_start(first_lines, name, spreadsheet, warnings)
    warnings.extend(
        _format_heading_warning(number, line)
        for number, line in first_lines
        if number < start + (not table)
        and not _COMMENT.match(line)
        and not _HORIZONTAL_RULE.fullmatch(line)
    )
    return table or Layout(
        (start, [Column.WORD]), _parse_list_rows(lines, start, spreadsheet, warnings)
    )


def _split_lines(text: str) -> list[str]:
    if text.count("\n") > MAX_LINES:
        raise DeckParseError(MAX_LINES + 1, f"a deck may have {MAX_LINES:,} lines; split the file")
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise DeckParseError(
            number, f"it is over {MAX_LINE_LENGTH:,} characters long; put one card on a line"
        )
    return lines


def _enumerate_nonblank(lines: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Yield (line number, text) for each non-blank line after the first `start`."""
    for number, line in enumerate(lines[start:], start + 1):
        if (line := line.strip().strip(_EMPTY_CELL_CHARACTERS)) and line.strip(
            f'{_EMPTY_CELL_CHARACTERS}"'
        ):
            yield number, line


def _find_table(
    lines: Sequence[str], first_lines: Sequence[tuple[int, str]], separators: str, spreadsheet: bool
) -> Layout | None:
    """Choose the header line and separator that identify the most columns."""
    best, best_count = None, 0
    for separator in separators:
        rows_above = 0
        for number, line in first_lines:
            if separator not in line or line.startswith("# "):
                continue
            cells = csv.reader([lines[number - 1]], delimiter=separator, skipinitialspace=True)
            headings = normalize_cells(next(cells))
            named = [identify_column(heading) for heading in headings if heading]
            if len(named) < 2:
                continue
            known = len(set(named) - {None})
            # "word,notes" is a header, but a list may hold "cards, dice and dominoes".
            in_cells = spreadsheet or _CELL_SEPARATOR.search(line)
            is_header = known > 1 or (Column.WORD in named and in_cells and not rows_above)
            if is_header and known > best_count and rows_above <= _MAX_TITLE_ROWS:
                best, best_count = (
                    Layout((number, headings), _parse_table_rows(lines, number, separator)),
                    known,
                )
            rows_above += 1
    return best


def _parse_table_rows(lines: Sequence[str], start: int, separator: str) -> Iterator[Row]:
    cell_edge = re.escape(separator)
    curly = re.compile(f"(?:^|(?<={cell_edge})) ?“([^“”]*)” ?(?={cell_edge}|$)")
    padded = re.compile(f'" +(?={cell_edge}|$)')

    def repair_quotes(line: str) -> str:
        """Repair curly or padded quotation marks."""
        if '"' in line:
            return padded.sub('"', line) if '" ' in line else line
        return curly.sub(r'"\1"', line) if "“" in line else line

    # Strictly, because an unclosed quote would otherwise swallow the cards after it.
    source = (f"{repair_quotes(line)}\n" for line in lines[start:])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            if any(cells) and not _COMMENT.match(cells[0]):
                yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise DeckParseError(
            number,
            "a cell starts with a quotation mark and does not end with one; add or remove it",
        ) from error


def _find_list_start(
    first_lines: Sequence[tuple[int, str]], name: str, spreadsheet: bool, warnings: list[str]
) -> int:
    """Return the last line number of a list's title and heading, or 0 if it has none."""
    first_lines = [(number, line) for number, line in first_lines if not _COMMENT.match(line)]
    for index, (number, line) in enumerate(first_lines[:4]):
        set_apart = index == 0 or spreadsheet or first_lines[index - 1][0] < number - 1
        if set_apart and normalize_key(line) in _LONE_HEADINGS:
            return number
        if spreadsheet and index == 0 and identify_column(line) is Column.WORD:
            return number
    if len(first_lines) < 3:
        return 0
    (number, first), (following, second), (after, third) = first_lines[:3]
    above_bullets = _BULLET.match(second) and _BULLET.match(third) and not _BULLET.match(first)
    above_gap = following > number + 1 and after == following + 1
    if (
        above_bullets
        or _HORIZONTAL_RULE.fullmatch(second)
        or (above_gap and normalize_key(first) == normalize_key(name))
    ):
        return number
    if above_gap and not first.endswith(":"):
        warnings.append(
            f'line {number}: "{normalize_cell(first)[:80]}" is read as a card; '
            'start a title with "# "'
        )
    return 0


def _parse_list_rows(
    lines: Sequence[str], start: int, spreadsheet: bool, warnings: list[str]
) -> Iterator[Row]:
    card_count, with_commas, with_cells = 0, [], []
    for number, line in _enumerate_nonblank(lines, start):
        if quoted := _QUOTED.fullmatch(line):
            line = (quoted[1] or quoted[2] or "").replace('""', '"').strip()
        if _COMMENT.match(line) or _HORIZONTAL_RULE.fullmatch(line):
            continue
        if line.endswith(":"):
            warnings.append(_format_heading_warning(number, line))
            continue
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :]
        if not quoted:
            if spreadsheet and line.startswith('"') and line.count('"') % 2:
                raise DeckParseError(
                    number,
                    "a quotation does not end on this line; remove the mark or the line break",
                )
            if _CELL_SEPARATOR.search(line):
                with_cells.append(number)
                if spreadsheet or "\t" in line:
                    raise _create_header_error(number)
            if "," in line or ";" in line:
                with_commas.append(number)
        card_count += 1
        yield number, [line]
    in_one_line = card_count == len(with_commas) == 1 and lines[with_commas[0] - 1].count(",") > 3
    if (
        in_one_line
        or len(with_cells) > card_count / 2
        or (spreadsheet and len(with_commas) == card_count > 1)
    ):
        raise _create_header_error(with_commas[0])


def _format_heading_warning(number: int, line: str) -> str:
    return f'line {number}: "{normalize_cell(line)[:80]}" is read as a heading, not a card'


def _create_header_error(line: int) -> DeckParseError:
    return DeckParseError(
        line,
        "there are several cells and no header to say what they are; "
        'put one card on a line, or add a first row such as "word,category,difficulty"',
    )
