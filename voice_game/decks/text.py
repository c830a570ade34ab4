"""Sanitizes deck text so that it is safe to display and speak."""

import re
from collections.abc import Sequence
from pathlib import Path

_ESCAPE = re.compile(
    "(?:\x1b\\[|\x9b)[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b\\][^\x07\x1b\n]{0,200}(?:\x1b\\\\)?"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
_STRAIGHT_QUOTES = {"'": "‘’‚ʼ´`", '"': "“”„", "-": "‑"}


class DeckParseError(Exception):
    """An error on one line of a deck. The caller adds the file name."""

    def __init__(self, line_number: int, cause: str) -> None:
        super().__init__(f"line {line_number}: {cause}")


def strip_control_characters(text: str) -> str:
    return _INVISIBLE.sub("", _ESCAPE.sub("", text))


def normalize_cells(texts: Sequence[str]) -> list[str]:
    """Return each of `texts` as one line, with single spaces and straight quotes."""
    joined = "\0".join(texts)  # which `read_text` never lets through
    for straight, curly in _STRAIGHT_QUOTES.items():
        for mark in curly:
            joined = joined.replace(mark, straight)
    return [" ".join(text.split()) for text in joined.split("\0")] if texts else []


def normalize_cell(text: str) -> str:
    return normalize_cells([text])[0]


def sanitize_text(name: str | Path) -> str:
    """Return a path or other untrusted text in a form that is safe to put in a message."""
    return " ".join(strip_control_characters(str(name)).split())


def is_printable(text: str) -> bool:
    return not _INVISIBLE.search(text)
