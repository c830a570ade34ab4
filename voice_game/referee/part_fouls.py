"""Detects clues that contain the card, or part of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from voice_game.core.rulings import Foul
from voice_game.lexicon import dictionary, function_words, morphology, phonetics
from voice_game.lexicon.dictionary import get_entry
from voice_game.lexicon.normalization import get_readings, split_words
from voice_game.referee import matching
from voice_game.referee.clue import Clue, Finding


class Strength(IntEnum):
    """How strongly a part belongs to the card, which decides which related words are fouls."""

    DOUBTFUL = 0  # "son" in PERSON
    FRAGMENT = 1  # "see" in SEED: itself and its plural
    SYLLABLE = 2  # "car" in CARPET: its forms and homophones too
    WORD = 3  # a main word, or half of a compound: compounds built on it too


@dataclass(frozen=True, slots=True)
class CardParts:
    pieces: dict[str, Strength]
    roots: dict[str, Strength]  # the pieces and the words that they derive from
    pronunciations: dict[str, Strength]


def find_fouls(card: str, clue: Clue) -> Iterator[Finding]:
    yield from _find_whole_card(card, clue)
    parts = get_card_parts(card)
    for index, word in clue.enumerate_words():
        if clue.is_content_word(index) or parts.pieces.get(word) is Strength.WORD:
            if found := _match_part(word, parts):
                yield clue.create_finding(Foul.PART, index, index + 1, *found)
        elif word in parts.pieces:
            if word in function_words.PARTICLES:
                yield clue.create_finding(
                    Foul.PART, index, index + 1, "is part of the word", confident=False
                )
        elif _is_isolated(clue, index) and (
            _get_max_strength(
                parts.pronunciations, matching.get_spoken_pattern(word).pronunciations
            )
            is Strength.WORD
        ):
            yield clue.create_finding(
                Foul.PART, index, index + 1, "sounds like part of the word", confident=False
            )


def _is_isolated(clue: Clue, index: int) -> bool:
    """Return whether a function word ends a phrase, so may be a homophone: "be" for BEE."""
    return clue.has_pause_after(index) or (index == len(clue.words) - 1 and clue.finished)


def _find_whole_card(card: str, clue: Clue) -> Iterator[Finding]:
    spoken = [matching.get_spoken_pattern(word) for word in clue.words]
    for pattern in matching.get_text_patterns(card):
        printed = [slot.word for slot in pattern]
        for start, end in matching.find_spans(pattern, spoken):
            matched = clue.words[start:end]
            if matched == printed:
                yield clue.create_finding(Foul.PART, start, end, "is the word itself")
            elif len(matched) > 1 or len(printed) > 1 or spoken[start].is_estimated:
                # Function words can form another word by accident: "a corn" and ACORN.
                is_accidental = any(
                    (
                        function_words.is_function_word(word)
                        and len(word) > 1
                        and word not in printed
                    )
                    or (word == matched[0] == "a")
                    for word in matched
                )
                broken = any(clue.has_pause_after(index) for index in range(start, end - 1))
                yield clue.create_finding(
                    Foul.PART, start, end, "gives the word", not (is_accidental or broken)
                )


def _match_part(word: str, parts: CardParts) -> tuple[str, bool] | None:
    """Return the reason why `word` is a foul and whether that is confident, or None."""
    roots = morphology.get_roots(word)
    singular = morphology.get_lemmas(word, "n")
    checks = (
        ("is part of the word", _get_max_strength(parts.pieces, {word}), Strength.FRAGMENT),
        (
            "is a form of part of the word",
            _get_max_strength(parts.pieces, singular),
            Strength.FRAGMENT,
        ),
        ("is a form of part of the word", _get_max_strength(parts.roots, roots), Strength.SYLLABLE),
        (
            "sounds the same as part of the word",
            _get_max_strength(
                parts.pronunciations, matching.get_spoken_pattern(word).pronunciations
            ),
            Strength.SYLLABLE,
        ),
        (
            "is built on part of the word",
            _get_max_strength(parts.roots, _get_compound_roots(word, parts)),
            Strength.WORD,
        ),
    )
    found = [
        (reason, strength >= required)
        for reason, strength, required in checks
        if strength is not None
    ]
    return max(found, key=lambda candidate: candidate[1], default=None)


def _get_max_strength(
    strengths: dict[str, Strength], keys: set[str] | frozenset[str]
) -> Strength | None:
    return max((strengths[key] for key in keys if key in strengths), default=None)


def _get_compound_roots(word: str, parts: CardParts) -> set[str]:
    """Return the card's roots that are elements of the compound `word`."""
    if len(word) < 5 or Strength.WORD not in parts.roots.values():
        return set()
    return {
        root
        for whole in morphology.get_lemmas(word)
        for half in morphology.split_compound(whole)
        for root in morphology.get_roots(half)
        if parts.roots.get(root) is Strength.WORD
    }


@lru_cache(maxsize=256)
def get_card_parts(card: str) -> CardParts:
    pieces: dict[str, Strength] = {}
    for word in split_words(card):
        if word in function_words.PARTICLES:
            pieces[word] = Strength.DOUBTFUL
    main = function_words.get_main_words(get_readings(card)[0])
    for word in main:
        _update_strength(pieces, word, Strength.WORD)
        for whole in {word, *morphology.get_card_lemmas(word, "n")}:
            for piece, strength, at_start in _find_pieces(whole):
                outer = word == main[0 if at_start else -1]
                _update_strength(
                    pieces,
                    piece,
                    strength if outer or strength > Strength.FRAGMENT else Strength.DOUBTFUL,
                )
    parts = CardParts(pieces, {}, {})
    for piece, strength in pieces.items():
        if function_words.is_function_word(piece) and strength < Strength.WORD:
            continue
        for root in morphology.get_roots(piece, card=True):
            _update_strength(parts.roots, root, strength)
        forms = morphology.get_inflections(piece, "n") if strength is Strength.WORD else {piece}
        for form in forms:
            spoken = (
                dictionary.get_pronunciations(form)
                if form in main
                else get_entry(form).pronunciations
            )
            for pronunciation in spoken:
                _update_strength(
                    parts.pronunciations, phonetics.strip_stress(pronunciation), strength
                )
    return parts


def _update_strength(strengths: dict[str, Strength], key: str, strength: Strength) -> None:
    strengths[key] = max(strength, strengths.get(key, strength))


def _find_pieces(word: str) -> Iterator[tuple[str, Strength, bool]]:
    """Yield (piece, strength, at_start) for each word spelt and pronounced at an end of `word`."""
    halves, whole = morphology.split_compound(word), dictionary.get_pronunciations(word)
    for half, at_start in zip(halves, (True, False), strict=False):
        yield (
            half,
            Strength.DOUBTFUL if function_words.is_function_word(half) else Strength.WORD,
            at_start,
        )
    for split_index in range(1, min(len(word), dictionary.MAX_WORD_LENGTH)):
        for piece, at_start in ((word[:split_index], True), (word[split_index:], False)):
            found = dictionary.find_entry(piece)
            if len(piece) < 2 or (
                function_words.is_function_word(piece) and piece not in function_words.ALSO_NOUNS
            ):
                continue
            if not found or not found.pronunciations or found.frequency < 2.5:
                continue
            if morphology.is_pronounced_in(whole, piece, at_start=at_start):
                yield piece, _classify_piece(word, piece, at_start), at_start
            elif dictionary.is_common_word(piece) and morphology.is_pronounced_in(
                whole, piece, at_start=at_start, weakly=True
            ):
                # A word as long as "burger" is audible in HAMBURGER even without its stress.
                is_audible = (
                    phonetics.count_syllables(found.pronunciations[0]) > 1 and len(piece) > 5
                )
                yield (
                    piece,
                    _classify_piece(word, piece, at_start) if is_audible else Strength.DOUBTFUL,
                    at_start,
                )


def _classify_piece(word: str, piece: str, at_start: bool) -> Strength:
    found, whole = get_entry(piece), dictionary.get_pronunciations(word)[0]
    is_ending = (
        not at_start
        and piece.endswith("ing")
        and phonetics.count_syllables(found.pronunciations[0]) == 1
    )
    if len(piece) < 3 or (
        is_ending and len(morphology.get_lemmas(word, "v")) > 1
    ):  # "king" in BAKING
        return Strength.DOUBTFUL
    if piece in function_words.SPATIAL_PREPOSITIONS and not (
        at_start or morphology.is_content_word(word.removesuffix(piece))
    ):
        return Strength.DOUBTFUL  # "under" in THUNDER
    is_common = dictionary.is_common_word(piece)
    if phonetics.count_syllables(found.pronunciations[0]) == phonetics.count_syllables(whole):
        return Strength.FRAGMENT if is_common else Strength.DOUBTFUL
    return Strength.SYLLABLE if is_common else Strength.FRAGMENT
