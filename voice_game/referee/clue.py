"""A tokenized clue, with the context queries that the foul detectors share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from voice_game.core.rulings import Foul, Ruling
from voice_game.lexicon import function_words
from voice_game.lexicon.normalization import tokenize

_BEFORE_NOUNS = function_words.ARTICLES | (function_words.POSSESSIVES - {"her"})
_CLAUSE_OPENERS = (
    function_words.CONJUNCTIONS
    | function_words.ARTICLES
    | function_words.BE
    | function_words.parse_word_set(
        "it it's its you you're i we they they're he he's she she's this that like has ends for"
    )
)

# A ruling is read out to the family, and what it quotes may have been misheard.
_PROFANITY = re.compile(
    r"fuck|shit(?!ake)|\bcunt|bitch|whore|slut|\bnigg[ae]|\btwat|\bwank|\bpiss"
    r"|\b(?:arse|ass|crap|dick|fag|tit)(?:e?s)?\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Finding:
    index: int  # of the foul's first word
    ruling: Ruling


class Clue:
    def __init__(self, text: str, finished: bool) -> None:
        self._tokens = tokenize(text)
        self.words = [word.text for word in self._tokens]
        self.finished = finished
        self._has_case = not text.isupper() and not text.istitle()

    def __getitem__(self, index: int) -> str:
        """Return the word at `index`, or "" if `index` is out of range."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def enumerate_words(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.words)

    def has_phrase(self, index: int, phrase: str) -> bool:
        return all(self[index + offset] == word for offset, word in enumerate(phrase.split()))

    def has_pause_after(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self._tokens[index].pause_after

    def is_uppercase(self, index: int) -> bool:
        return self._has_case and self._tokens[index].written.isupper()

    def is_content_word(self, index: int) -> bool:
        if self[index] in function_words.ALSO_NOUNS:
            return self[index - 1] in _BEFORE_NOUNS
        return bool(self[index]) and not function_words.is_function_word(self[index])

    def ends_phrase(self, index: int) -> bool:
        """Return whether a phrase ends at `index`. A transcript's final stop is ignored."""
        if index >= len(self.words) - 1:
            return self.finished
        return self.has_pause_after(index) or self[index + 1] in _CLAUSE_OPENERS

    def create_finding(
        self, foul: Foul, start: int, end: int, reason: str, confident: bool = True
    ) -> Finding:
        quote = " ".join(word.written for word in self._tokens[start:end])
        quoted = "a rude word" if _PROFANITY.search(quote) else f'"{quote}"'
        return Finding(start, Ruling(foul, quote, f"I heard {quoted}, which {reason}.", confident))
