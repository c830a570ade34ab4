"""Inflections, derivations and compounds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from voice_game.lexicon import dictionary, phonetics
from voice_game.lexicon.dictionary import find_entry, get_entry
from voice_game.lexicon.function_words import is_function_word, parse_word_set

# Second elements of compounds whose vowel is reduced, as in "postman".
_REDUCED_TAILS = parse_word_set("man men land board berry berries")
# Words that are usually affixes when they are joined to another.
_PREFIXES = parse_word_set("con pro dis mis sub per pre inter com ex for fore non")
_SUFFIXES = parse_word_set(
    "less able ability age ages ate ion ions let lets ally ant ants ward ship hood ton ting ding"
)
_VESSELS = parse_word_set("air battle flag gun light long mother rocket space star steam war")
_LEADING_PARTICLES = parse_word_set("up out off")
_AFFIXED = re.compile("(?:un|non|re|mini|super)(.{4,})|(.{3,}?)(?:ness|less|ful|like|ish|ly|er|y)")
_RARE_FREQUENCY = 3.0  # Zipf frequency


def get_lemmas(word: str, parts_of_speech: str = "nvar") -> set[str]:
    """Return `word` and the lemmas of which it is an inflection."""
    word_entry = get_entry(word)
    base_forms = {
        lemma for part_of_speech, lemma in word_entry.lemmas if part_of_speech in parts_of_speech
    }
    if word.endswith("'s"):
        base_forms |= get_lemmas(word[:-2], parts_of_speech)
    elif not word_entry.is_dictionary_word and len(word) > 3 and re.search("[^s]s$", word):
        base_forms.add(word[:-1])
    return base_forms | {word}


def get_card_lemmas(word: str, parts_of_speech: str = "nvar") -> set[str]:
    """Like `get_lemmas`, but prefer nouns: ROSE and SAW are not tenses of "rise" and "see"."""
    word_entry = get_entry(word)
    if "n" in word_entry.parts_of_speech and not word.endswith(("ing", "ed", "s")):
        return get_lemmas(word, "n" if "n" in parts_of_speech else "")
    return get_lemmas(word, parts_of_speech) - set(word_entry.false_friends)


def get_inflections(word: str, parts_of_speech: str) -> set[str]:
    """Return a card's `word` with its plurals (n), tenses (v) or comparatives (a)."""
    forms = get_card_lemmas(word, parts_of_speech)
    for lemma in list(forms):
        forms |= {
            form
            for part_of_speech, form in get_entry(lemma).forms
            if part_of_speech in parts_of_speech
        }
        if (
            not get_entry(lemma).is_dictionary_word
            and not is_function_word(lemma)
            and not lemma.endswith("'s")
        ):
            forms.add(lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s"))
    return forms


@lru_cache(maxsize=4096)
def get_roots(word: str, *, card: bool = False) -> frozenset[str]:
    """Return `word` and the words that it derives from: bakeries, bakery, baker, bake."""
    word_entry = get_card_lemmas(word) if card else get_lemmas(word)
    for _ in range(2):
        word_entry |= {
            base
            for known in word_entry
            for base in _get_bases(known)
            if base not in get_entry(known).false_friends
        }
    return frozenset(word_entry)


def _get_bases(word: str) -> Iterator[str]:
    word_entry = get_entry(word)
    yield from word_entry.bases
    if (
        not word_entry.bases and "a" in word_entry.parts_of_speech and word.endswith("y")
    ):  # icy, cheesy, woolly
        for stem in word[:-1], word[:-1] + "e", word[:-2]:
            pronunciations = {
                phonetics.strip_stress(pronunciation) + "i"
                for pronunciation in get_entry(stem).pronunciations
            }
            if is_content_word(stem) and not pronunciations.isdisjoint(
                map(phonetics.strip_stress, word_entry.pronunciations)
            ):
                yield stem
    # A nonce word, such as "penguinish", is in no list but is transparent.
    if (
        not word_entry.bases
        and word_entry.frequency < _RARE_FREQUENCY
        and (match := _AFFIXED.fullmatch(word))
    ):
        stem = match[1] or match[2]
        if is_content_word(stem) and _is_pronounced_at_edge(word, stem):
            yield stem


def _is_pronounced_at_edge(word: str, stem: str) -> bool:
    return get_entry(word).is_estimated or is_pronounced_in(
        get_entry(word).pronunciations, stem, at_start=word.startswith(stem)
    )


def is_content_word(text: str) -> bool:
    """Return whether `text` is a common word and not a function word."""
    word_entry = find_entry(text)
    if not word_entry or word_entry.frequency < 2.7 or is_function_word(text):
        return False
    return bool(word_entry.bases) or dictionary.is_common_word(text)


def _is_agent_noun(text: str) -> bool:
    """Return whether `text` is a verb plus "-er", such as "pecker", which is rare alone."""
    verb = text.removesuffix("er")
    return (
        verb != text
        and len(verb) > 3
        and is_content_word(verb)
        and "v" in get_entry(verb).parts_of_speech
    )


def is_pronounced_in(
    whole: tuple[str, ...], part: str, *, at_start: bool, weakly: bool = False
) -> bool:
    """Return whether `part` is pronounced at the start or end of a pronunciation in `whole`.

    With `weakly`, reduced vowels match too, as for "nut" in "peanut".
    """

    def normalize(pronunciation: str) -> str:
        return (
            re.sub("[ʌɪɜ]", phonetics.SCHWA, phonetics.strip_stress(pronunciation))
            if weakly
            else phonetics.strip_stress(pronunciation)
        )

    has_affix = str.startswith if at_start else str.endswith
    return any(
        has_affix(normalize(pronunciation), normalize(end))
        for pronunciation in whole
        for end in get_entry(part).pronunciations
    )


@lru_cache(maxsize=4096)
def split_compound(word: str) -> tuple[str, ...]:
    """Return the two words of a compound ("rain", "bow"), or `()` for a word like "carpet"."""
    word_entry = get_entry(word)
    if len(word) > dictionary.MAX_WORD_LENGTH:
        return ()
    unrelated = {friend for lemma in get_lemmas(word) for friend in get_entry(lemma).false_friends}
    splits = [
        (head, tail)
        for split_index in range(2, len(word) - 2)
        if (
            is_content_word(tail := word[split_index:])
            or _is_agent_noun(tail)
            or tail in _LEADING_PARTICLES
        )
        and (is_content_word(head := word[:split_index]) or head in _LEADING_PARTICLES)
        and unrelated.isdisjoint({head, *get_lemmas(tail)})
        and _is_compound(word_entry, head, tail)
    ]
    return max(splits, key=lambda pair: min(get_entry(half).frequency for half in pair), default=())


def _is_compound(whole: dictionary.Entry, head: str, tail: str) -> bool:
    if len(head) < 3 and head not in ("up", "ox"):
        return False
    if head in _PREFIXES or (get_lemmas(tail) & _SUFFIXES and head not in _VESSELS):
        return False
    if tail.endswith("ing") and not get_entry(tail).lemmas and "v" in dict(whole.lemmas):
        return False  # "par" and "king" in "parking"
    if whole.is_estimated:
        return True
    if not is_pronounced_in(whole.pronunciations, head, at_start=True):
        return False
    if tail in _REDUCED_TAILS:
        return True
    # A compound is stressed on its first element, which "carnation" is not.
    before_stress = whole.pronunciations[0].partition(phonetics.STRESS)[0]
    is_head_stressed = phonetics.count_syllables(before_stress) < phonetics.count_syllables(
        get_entry(head).pronunciations[0]
    )
    return (is_head_stressed or len(head) > 3) and is_pronounced_in(
        whole.pronunciations, tail, at_start=False, weakly=True
    )
