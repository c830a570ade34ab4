"""Detects clues that rhyme with the card."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from voice_game.core.rulings import Foul
from voice_game.lexicon import dictionary, function_words, morphology, phonetics
from voice_game.lexicon.dictionary import get_entry
from voice_game.lexicon.function_words import parse_word_set
from voice_game.lexicon.normalization import split_words
from voice_game.referee.clue import Clue, Finding

_COMMON_FREQUENCY = 5.5  # Zipf frequency of about the 300th most common word
_RHYME = parse_word_set("rhyme rhymes rhymed rhyming rime rimes")
_SOUND = parse_word_set("sound sounds sounded sounding")
_HEDGES = parse_word_set(
    "a bit little lot kind sort of kinda just almost exactly very much rather quite"
)
_NAMING = parse_word_set("word think")
_VERSE_MODIFIERS = parse_word_set(
    "nursery a the this that old children's famous counting playground"
)


@dataclass(frozen=True, slots=True)
class CardRhymes:
    primary: frozenset[str]  # of the last main word, and of the end of a compound
    secondary: frozenset[str]  # the "-ile" of CROCODILE
    all_words: frozenset[str]  # those, and the endings of all other main words


def find_fouls(card: str, clue: Clue) -> Iterator[Finding]:
    card_rhymes, own = get_card_rhymes(card), split_words(card)
    for index, word in clue.enumerate_words():
        if word in _RHYME or word in _SOUND:
            yield from _find_cued_rhymes(clue, index, card_rhymes)
        if word in own or not clue.is_content_word(index):
            continue
        said = get_entry(word)
        unelided = _drop_elisions(said.pronunciations)
        perfect = not card_rhymes.primary.isdisjoint(map(phonetics.get_rhyme, unelided))
        secondary = not card_rhymes.secondary.isdisjoint(
            map(phonetics.get_secondary_rhyme, unelided)
        )
        # A word that is being named, and not used, does not merely happen to rhyme.
        alone = len(clue.words) == 1 and said.parts_of_speech == "n"
        named = (alone or clue[index - 1] in _NAMING) and clue.ends_phrase(index)
        if (perfect or secondary) and (named or not _is_common(word)):
            trusted = (
                not said.is_estimated or phonetics.count_syllables(said.pronunciations[0]) == 1
            )
            confident = perfect and trusted and len(word) > 2 and _has_vowel(word)
            confident = confident or (perfect and said.is_dictionary_word and len(word) == 2)
            yield clue.create_finding(
                Foul.RHYME, index, index + 1, "rhymes with the word", confident
            )


def _drop_elisions(variants: tuple[str, ...]) -> tuple[str, ...]:
    """Remove variants that elide a consonant, by which "spends" would rhyme with LENS."""
    sizes = [
        len(phonetics.strip_stress(variant)) - phonetics.count_syllables(variant)
        for variant in variants
    ]
    return tuple(
        variant
        for variant, size in zip(variants, sizes, strict=True)
        if size >= sizes[0] or "y" in variants[0]
    )


def _has_vowel(word: str) -> bool:
    """Return False for letter names such as "DVD" or "C", which rhyme with too many words."""
    return any(letter in "aeiouy" for letter in word)


def _is_common(word: str) -> bool:
    return get_entry(word).frequency >= _COMMON_FREQUENCY


def _find_cued_rhymes(clue: Clue, start: int, card_rhymes: CardRhymes) -> Iterator[Finding]:
    """Match "rhymes with" anything, or "sounds like" followed by a rhyme."""
    link = start + 1
    while clue[link] in _HEDGES and link < start + 5:
        link += 1
    link += clue[link] in ("similar", "close")
    if not clue[link + 1] or clue.has_pause_after(start):
        return
    is_verse = clue[start - 1] == "nursery" or (
        clue[start] == "rhyme" and clue[start - 1] in _VERSE_MODIFIERS
    )
    if clue[start] in _RHYME and clue[link] == "with" and not is_verse:
        last = next(
            (index for index in range(link + 1, link + 6) if clue.has_pause_after(index)), link + 6
        )
        yield clue.create_finding(Foul.RHYME, start, last + 1, "gives a rhyme")
    elif clue[link] in ("like", "to") or (clue[start] in _RHYME and clue[link] in ("for", "is")):
        index = link + 1 + (2 if clue.has_phrase(link + 1, "the word") else 0)
        index += clue[index] in function_words.ARTICLES
        for last in range(index, min(index + 3, len(clue.words))):
            rhymes = not card_rhymes.all_words.isdisjoint(
                map(phonetics.get_secondary_rhyme, get_entry(clue[last]).pronunciations)
            )
            # "It sounds like you are crying" offers no rhyme for SHOE.
            offered = (clue.is_content_word(last) and last == index) or _ends_clause(clue, last)
            if rhymes and offered:
                yield clue.create_finding(Foul.RHYME, start, last + 1, "gives a rhyme")
            if clue.has_pause_after(last) or not clue.is_content_word(last):
                break


def _ends_clause(clue: Clue, index: int) -> bool:
    return (
        clue.ends_phrase(index)
        and clue[index + 1] not in function_words.BE | function_words.ARTICLES
    )


@lru_cache(maxsize=256)
def get_card_rhymes(card: str) -> CardRhymes:
    main = function_words.get_main_words(split_words(card))
    last = {
        phonetics.get_rhyme(pronunciation)
        for word in main[-1:]
        for pronunciation in _get_rhyming_pronunciations(word)
    }
    secondary = {
        phonetics.get_secondary_rhyme(pronunciation)
        for word in main[-1:]
        for pronunciation in _get_rhyming_pronunciations(word)
    }
    every = {
        ending(pronunciation)
        for word in main
        for piece in (
            word,
            *morphology.split_compound(word),
            *morphology.get_card_lemmas(word, "n"),
        )
        for pronunciation in _get_full_pronunciations(piece)
        for ending in (phonetics.get_rhyme, phonetics.get_secondary_rhyme)
    }
    return CardRhymes(
        *(frozenset(group - {""}) for group in (last, secondary | last, every | last))
    )


def _get_full_pronunciations(word: str) -> tuple[str, ...]:
    return _drop_elisions(
        dictionary.get_pronunciations(word)[: 1 if get_entry(word).is_estimated else None]
    )


def _get_rhyming_pronunciations(word: str) -> Iterator[str]:
    """Yield the pronunciations of `word` and of its last element: "phone" in TELEPHONE."""
    whole = _get_full_pronunciations(word)
    yield from whole
    ends = list(morphology.split_compound(word)[1:])
    for split_index in range(3, min(len(word) - 3, dictionary.MAX_WORD_LENGTH)):
        if morphology.is_content_word(end := word[split_index:]) and morphology.is_pronounced_in(
            whole, end, at_start=False
        ):
            stressed = {phonetics.get_secondary_rhyme(pronunciation) for pronunciation in whole}
            ends += (
                [end] if phonetics.get_rhyme(get_entry(end).pronunciations[0]) in stressed else []
            )
    for end in ends:
        # Of the two ways to say "bow", only one ends RAINBOW.
        said = get_entry(end).pronunciations
        fitting = [
            s for s in said if phonetics.strip_stress(whole[0]).endswith(phonetics.strip_stress(s))
        ]
        yield from fitting or said[:1]
