"""Reads a deck file as sanitized text."""

import re
import unicodedata
from pathlib import Path

import webencodings

from voice_game.core.errors import UserError
from voice_game.decks.deck import Deck
from voice_game.decks.parser import normalize_name, parse_deck
from voice_game.decks.text import DeckParseError, sanitize_text, strip_control_characters

MAX_BYTES = 25_000_000
_DOCUMENT_SUFFIXES = ".xlsx .xlsm .xls .numbers .ods .docx .doc .pages .odt".split()
_DOCUMENT_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF-")
_SAVE_AS = 'save or export it as "CSV UTF-8" or as plain text in UTF-8'
_LINE_ENDS = ("\r\n", *"\r\v\f\x85\u2028\u2029")

# Composing accents is quadratic in the number of combining marks on one letter.
_EXCESS_COMBINING_MARKS = re.compile(r"([^\w\x00-\x7f]{30})[^\w\x00-\x7f]+")


def read_deck(path: Path) -> Deck:
    """Read the deck at `path`. Raise `UserError`, with the line number, if it is ambiguous."""
    name = normalize_name(sanitize_text(path.stem)) or "own deck"
    try:
        deck = parse_deck(_read_text(path), name, path.suffix.lower() in (".csv", ".tsv"))
    except DeckParseError as error:
        raise UserError(f"{sanitize_text(path)}, {error}.") from error
    if not (deck.cards or deck.sayings or deck.chaos):
        raise UserError(
            f"{sanitize_text(path)} has no cards; write one word or phrase on each line."
        )
    return deck


def _read_bytes(path: Path) -> bytes:
    document_error = UserError(
        f"{sanitize_text(path)} is a spreadsheet or document, not plain text; {_SAVE_AS}."
    )
    if path.suffix.lower() in _DOCUMENT_SUFFIXES:
        raise document_error
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"{sanitize_text(path)} cannot be read ({error.strerror}); "
            "a deck is a text or CSV file."
        ) from error
    if data.startswith(_DOCUMENT_SIGNATURES):
        raise document_error
    if len(data) > MAX_BYTES:
        raise UserError(
            f"{sanitize_text(path)} is over {MAX_BYTES // 10**6} MB; split it into smaller decks."
        )
    return data


def _read_text(path: Path) -> str:
    """Return the file's text, with LF line ends and no control characters except tabs."""
    data = _read_bytes(path)
    try:
        # A byte-order mark decides. Older encodings cannot be told apart, so none is guessed at.
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line_number = len(error.object[: error.end].splitlines())
        raise DeckParseError(
            line_number, f"an accent or symbol is not in UTF-8; {_SAVE_AS}"
        ) from error
    if "\0" in text.rstrip("\0"):
        raise UserError(f"{sanitize_text(path)} is not plain text; {_SAVE_AS}.")
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    text = strip_control_characters(text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _EXCESS_COMBINING_MARKS.sub(r"\1", text))
