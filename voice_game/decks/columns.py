"""The columns that a deck may have, and the headings that are accepted for each."""

import re
from collections.abc import Sequence
from enum import StrEnum

from voice_game.decks.deck import DeckKind
from voice_game.decks.text import DeckParseError


class Column(StrEnum):
    WORD = "word"  # or an Origins card's phrase, or a chaos card's title
    NAME = "name"  # the word, unless another column is
    CATEGORY = "category"
    DIFFICULTY = "difficulty"
    ANSWERS = "answers"
    SPOKEN = "spoken"
    CLUES = "clues"
    ORIGIN = "origin"
    MEANING = "meaning"
    FACT = "fact"
    CERTAINTY = "certainty"
    SOURCE = "source"
    TEXT = "text"
    EFFECT = "effect"


_CLUE_ORDER = {
    **dict.fromkeys(["first", "one", "hard", "hardest"], 1),
    **dict.fromkeys(["second", "two", "medium"], 2),
    **dict.fromkeys(["third", "three", "easy", "easiest"], 3),
}
_CLUE_ORDINAL = f"(?:{'|'.join(_CLUE_ORDER)}|[0-9]+)"
_HEADINGS = {
    Column.WORD: "(the|secret|target)?(word|phrase|card|term|saying|idiom|expression|title)s?"
    "|words?(or|and)?phrases?|catchphrases?|cardtext",
    Column.NAME: "names?|items?",
    Column.CATEGORY: "categor(y|ies)|topics?|themes?|group|subject",
    Column.DIFFICULTY: "difficulty(level)?|level",
    Column.ANSWERS: "(other|also|accepted|alternate|alternative|alt|extra)*answers?[0-9]*"
    "|alternat(iv)?es?|alsoaccept(ed)?|accept(ed)?|synonyms?|alias(es)?|aka",
    Column.SPOKEN: "spoken(as|form)?|say(it)?as|pronunciation|pronounced",
    Column.CLUES: f"{_CLUE_ORDINAL}?(host)?(clue|hint)s?({_CLUE_ORDINAL}|[abc])?",
    Column.ORIGIN: "(real|true)?origins?|originstory",
    Column.MEANING: "meanings?|means",
    Column.FACT: "(fun)?facts?|curiosity",
    Column.CERTAINTY: "certainty|howcertain|howsure",
    Column.SOURCE: "sources?|references?",
    Column.TEXT: "text|rules?|instructions?",
    Column.EFFECT: "effects?",
}
_HEADING = re.compile("|".join(f"(?P<{column}>{names})" for column, names in _HEADINGS.items()))
_HEADING_NOISE = re.compile(r"\([^()]*\)|[^a-z0-9]")  # "Clue 1 (hardest)"
_MAX_HEADING_LENGTH = 60

COLUMNS_BY_KIND = {
    DeckKind.WORDS: {
        Column.WORD,
        Column.CATEGORY,
        Column.DIFFICULTY,
        Column.ANSWERS,
        Column.SPOKEN,
        Column.CLUES,
    },
    DeckKind.ORIGINS: {
        Column.WORD,
        Column.ORIGIN,
        Column.MEANING,
        Column.FACT,
        Column.CERTAINTY,
        Column.SOURCE,
    },
    DeckKind.CHAOS: {Column.WORD, Column.TEXT, Column.EFFECT},
}


def _normalize_heading(heading: str) -> str:
    return _HEADING_NOISE.sub("", heading[:_MAX_HEADING_LENGTH].casefold())


def identify_column(heading: str) -> Column | None:
    match = _HEADING.fullmatch(_normalize_heading(heading))
    return Column(match.lastgroup) if match and match.lastgroup else None


def parse_header(
    line_number: int, headings: Sequence[str]
) -> tuple[DeckKind, dict[Column, list[int]]]:
    """Return the deck's kind and each column's indexes. Only answers and clues may repeat."""
    indexes: dict[Column, list[int]] = {}
    for index, heading in enumerate(headings):
        if column := identify_column(heading):
            indexes.setdefault(column, []).append(index)
    if Column.WORD not in indexes:
        _infer_word_column(line_number, headings, indexes)
    if Column.ORIGIN in indexes:
        kind = DeckKind.ORIGINS
    elif (
        Column.TEXT in indexes and _normalize_heading(headings[indexes[Column.WORD][0]]) == "title"
    ):
        kind = DeckKind.CHAOS
    else:
        kind = DeckKind.WORDS
    indexes = {
        column: matches for column, matches in indexes.items() if column in COLUMNS_BY_KIND[kind]
    }
    for column, matches in indexes.items():
        if len(matches) > 1 and column not in (Column.ANSWERS, Column.CLUES):
            first, second = (headings[index][:_MAX_HEADING_LENGTH] for index in matches[:2])
            raise DeckParseError(
                line_number,
                f'both "{first}" and "{second}" could be the {column} column; rename one',
            )
    indexes.get(Column.CLUES, []).sort(key=lambda index: _parse_clue_number(headings[index]))
    return kind, indexes


def _parse_clue_number(heading: str) -> int:
    ordinal = re.search(_CLUE_ORDINAL, _normalize_heading(heading))
    return (_CLUE_ORDER.get(ordinal[0]) or int(ordinal[0])) if ordinal else 0


def _infer_word_column(
    line_number: int, headings: Sequence[str], indexes: dict[Column, list[int]]
) -> None:
    """Use a column headed "answer", "text" or "name" as the word column."""
    for column in (Column.ANSWERS, Column.TEXT, Column.NAME):
        for index in indexes.get(column, []):
            if column is Column.NAME or _normalize_heading(headings[index]) in ("answer", "text"):
                indexes[column].remove(index)
                indexes[Column.WORD] = [index]
                return
    raise DeckParseError(
        line_number, 'no column is headed "word" or "phrase"; give the cards that heading'
    )
