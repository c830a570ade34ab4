"""Matches a sentence against the legal commands, and lists the phrases to listen for.

A command must be the whole sentence, apart from politeness, so conversation that merely contains
one does not match.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz

from voice_game.core.actions import Move
from voice_game.core.speech import WAKE_WORD
from voice_game.dialog.catalog import Command
from voice_game.games.commands import IllegalMoveError, SlotValues
from voice_game.lexicon import dictionary
from voice_game.lexicon.normalization import split_words

SLOT_PATTERN = re.compile(r"\{(\w+)(\+?)\}")
LEADING_FILLERS = {
    "please",
    "ok",
    "okay",
    "oh",
    "um",
    "uh",
    "er",
    "hey",
    "well",
    "so",
    "alright",
    "and",
}
TRAILING_FILLERS = {"please", "thanks", "now"}
# Removed only from a sentence that is addressed to the game: a team that says "let's pass" may
# still be conferring.
REQUEST_PREFIX = re.compile(
    r"(?:(?:can|could|would|will) you|(?:can|could|shall) (?:we|i)|lets|(?:we|i) want(?: to)?"
    r"|(?:wed|id|we would|i would) like(?: to)?|i think) "
)
CONTRACTIONS = {
    ("i", "am"): "im",
    ("we", "are"): "were",
    ("do", "not"): "dont",
    ("is", "not"): "isnt",
    **{(word, "is"): f"{word}s" for word in ("it", "that", "there", "what", "who")},
}
NUMBER_WORD = re.compile(
    "(?:zero|one|two|three|fou?r|five|six|seven|eigh|nine|ten|elev|twel|twen|thir|fif)(?:t?teen|ty)?"
)
MAX_SLOT_WORDS = 8  # words
SHORT_WORD_LENGTH = 4  # letters
MIN_SIMILARITY, AMBIGUITY_MARGIN = 80, 5  # similarity, out of 100

type Slots = dict[str, object]


@dataclass(frozen=True)
class Word:
    normalized: str  # in lower case, with no punctuation
    written: str  # as typed or transcribed, which is how free text is kept


type Words = tuple[Word, ...]


@dataclass(frozen=True)
class Sentence:
    readings: tuple[Words, ...]  # whole, then with more and more politeness left out
    has_wake_word: bool  # it opened with the wake word

    @property
    def is_empty(self) -> bool:
        """Whether the sentence has only politeness and the wake word."""
        return () in self.readings


@lru_cache(maxsize=4096)
def _normalize(text: str) -> str:
    return "".join(split_words(text)).replace("'", "")


def parse_sentence(text: str, direct: bool = False) -> Sentence:
    """Tokenize `text`. If `direct`, treat it as addressed even without the wake word."""
    words = tuple(Word(_normalize(w), w) for w in re.sub(r"(?<=,)(?=\D)", " ", text).split())
    readings = [words]
    addressed = False
    while (filler_count := _count_leading_fillers(words, direct or addressed)) and len(
        readings
    ) < 5:
        addressed |= words[0].normalized == WAKE_WORD
        readings.append(words := words[filler_count:])
    if readings[0] and readings[0][-1].normalized in TRAILING_FILLERS:
        readings += [reading[:-1] for reading in readings]
    readings += [_contract_words(reading) for reading in readings]
    return Sentence(tuple(dict.fromkeys(readings)), addressed)


def _count_leading_fillers(words: Words, direct: bool) -> int:
    """Return the number of politeness words at the start of `words`."""
    if words and words[0].normalized in LEADING_FILLERS | {WAKE_WORD, ""}:
        return 1
    request = direct and REQUEST_PREFIX.match(" ".join(word.normalized for word in words[:5]))
    return len(request[0].split()) if request else 0


def _contract_words(words: Words) -> Words:
    joined: list[Word] = []
    for word in words:
        if joined and (short := CONTRACTIONS.get((joined[-1].normalized, word.normalized))):
            joined[-1] = Word(short, f"{joined[-1].written} {word.written}")
        else:
            joined.append(word)
    return tuple(joined)


def match_command(
    words: Sentence, commands: Mapping[str, Command], slot_values: SlotValues
) -> Move | None:
    """Return the first matching move: exact matches first, then fuzzy ones, then free text."""
    phrasings = [
        (name, candidate) for name, command in commands.items() for candidate in command.phrasings
    ]
    phrasings += [
        (name, candidate)
        for name, command in commands.items()
        for candidate in command.extra_phrasings
    ]
    for has_free_text, fuzzy in (False, False), (False, True), (True, True):
        for reading in words.readings:
            joined = "".join(word.normalized for word in reading)
            for name, phrasing in phrasings:
                parts = _split_phrasing(phrasing)
                # Slot matching is slow, so first check that the literals are present.
                if ("{text}" in parts) == has_free_text and all(
                    p in joined or p[0] == "{" for p in parts
                ):
                    for slots in _match_parts(parts, reading, slot_values, fuzzy):
                        return Move(name, _reject_ambiguity(slots))
    return None


def prepend_wake_word(phrase: str) -> str:
    """Return `phrase` starting with the wake word exactly once."""
    return f"{WAKE_WORD}, {phrase.removeprefix(f'{WAKE_WORD}, ')}"


def expand_phrasings(command: Command, slot_values: SlotValues) -> Iterator[str]:
    """Yield the phrasings of `command`, once per slot value for those with one listed slot."""
    for phrasing in command.phrasings:
        slots = SLOT_PATTERN.findall(phrasing)
        if not slots:
            yield phrasing
        elif len(slots) == 1:
            before, *_, after = SLOT_PATTERN.split(phrasing)
            yield from (before + choice + after for choice in slot_values.get(slots[0][0], ()))


@dataclass(frozen=True)
class _Ambiguity:
    names: list[str]


@cache
def _split_phrasing(phrasing: str) -> tuple[str, ...]:
    """Split `phrasing` into slots and literals. Spaces are removed from the literals."""
    pieces = re.split(r"(\{\w+\+?\})", phrasing)
    return tuple(filter(None, (p if SLOT_PATTERN.match(p) else _normalize(p) for p in pieces)))


def _match_parts(
    parts: tuple[str, ...], words: Words, slot_values: SlotValues, fuzzy: bool
) -> Iterator[Slots]:
    if not parts or not words:
        if not parts and not any(word.normalized for word in words):
            yield {}
        return
    for word_count, slots in _match_first_part(parts, words, slot_values, fuzzy):
        for rest in _match_parts(parts[1:], words[word_count:], slot_values, fuzzy):
            yield slots | rest


def _match_first_part(
    parts: tuple[str, ...], words: Words, slot_values: SlotValues, fuzzy: bool
) -> Iterator[tuple[int, Slots]]:
    """Yield (words consumed, slots) for each way in which `parts[0]` matches."""
    slot = SLOT_PATTERN.match(parts[0])
    if not slot:
        joined = ""
        for word_count, word in enumerate(words, 1):
            joined += word.normalized
            if joined == parts[0]:
                yield word_count, {}
            if not parts[0].startswith(joined):
                return
    elif slot[1] == "text":
        # Free text ends the sentence, or stops just short of the few words that do.
        min_count = max(1, len(words) - MAX_SLOT_WORDS * (len(parts) - 1))
        for word_count in range(len(words), min_count - 1, -1):
            yield word_count, {"text": " ".join(word.written for word in words[:word_count])}
    else:
        listed, start, chosen = slot_values.get(slot[1], {}), 0, list[object]()
        while len(chosen) <= len(listed) and (
            picks := _match_slot_value(words[start:], listed, fuzzy)
        ):
            if not slot[2]:
                yield from ((word_count, {slot[1]: slot_value}) for word_count, slot_value in picks)
                return
            start += picks[0][0]
            chosen.append(picks[0][1])
            yield start, {slot[1]: tuple(chosen)}
            start += start < len(words) and words[start].normalized == "and"


def _match_slot_value(
    words: Words, listed: Mapping[str, object], fuzzy: bool
) -> list[tuple[int, object]]:
    """Return (words consumed, value) for each match in `listed`: best first, then longest."""
    matches: list[tuple[float, int, object]] = []
    for word_count in range(1, min(len(words), MAX_SLOT_WORDS) + 1):
        joined = "".join(word.normalized for word in words[:word_count])
        scores = {
            name: _get_similarity(joined, _normalize(name), fuzzy) for name in listed if joined
        }
        best = max(scores.values(), default=0)
        if best >= (MIN_SIMILARITY if fuzzy else 100):
            margin = 0 if best == 100 else AMBIGUITY_MARGIN
            contenders = {listed[name]: name for name in scores if scores[name] >= best - margin}
            slot_value = (
                _Ambiguity(list(contenders.values()))
                if len(contenders) > 1
                else next(iter(contenders))
            )
            matches.append((best, word_count, slot_value))
    return [
        (word_count, slot_value)
        for _, word_count, slot_value in sorted(matches, key=lambda f: f[:2])[::-1]
    ]


@lru_cache(maxsize=4096)
def _get_similarity(words: str, choice: str, fuzzy: bool) -> float:
    """Return 0 to 100. Numbers and short words never match by spelling: "done" is not "one"."""
    if words == choice or not fuzzy:
        return 100 * (words == choice)
    ratio = fuzz.ratio(words, choice)
    if ratio < 50 or NUMBER_WORD.findall(words) != NUMBER_WORD.findall(choice):
        return 0
    if words == f"{choice}s":  # "Dan's"
        return 90
    if min(len(words), len(choice)) > SHORT_WORD_LENGTH:
        return ratio
    return 90 * bool(
        set(dictionary.get_pronunciations(words)) & set(dictionary.get_pronunciations(choice))
    )


def _reject_ambiguity(slots: Slots) -> Slots:
    for value in slots.values():
        for slot_value in value if isinstance(value, tuple) else [value]:
            if isinstance(slot_value, _Ambiguity):
                raise IllegalMoveError(
                    "ambiguous", one=slot_value.names[0], other=slot_value.names[1]
                )
    return slots
