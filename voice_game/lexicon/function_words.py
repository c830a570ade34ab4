"""Closed word classes, and the split of a phrase into function words and main words."""

from collections.abc import Sequence


def parse_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = parse_word_set("a an the")
POSSESSIVES = parse_word_set("my your his her its our their one's ones someone's somebody's thy")
PRONOUNS = parse_word_set(
    """i me you he him she her it we us they them someone somebody something yours hers ours
    theirs myself yourself himself herself itself oneself ourselves yourselves themselves"""
)
BE = parse_word_set("be am is are was were been being")
AUXILIARIES = BE | parse_word_set("have has had having do does did")
CONJUNCTIONS = parse_word_set("and or but nor so if as than then because though although while")
# Function words in "you can eat it", but main words in "a tin can".
ALSO_NOUNS = parse_word_set("can will may might mine being")
# Function words that still reveal part of a card: "up" for PUSH-UP.
PARTICLES = parse_word_set("up out off no not all")
# Main words in OVER THE MOON and HANGOVER, but no part of CLOVER.
SPATIAL_PREPOSITIONS = parse_word_set("under over after")
FUNCTION_WORDS = (
    ARTICLES | (POSSESSIVES - {"ones"}) | PRONOUNS | BE | CONJUNCTIONS | ALSO_NOUNS | PARTICLES
) | parse_word_set(
    """of in on at to for from by with without within into onto upon about per via through
    during until this that these those there here who whom whose which what when where why how
    do does did has have had having would could should shall must cannot some any each every
    both either neither such other another too very also yet anyone anybody anything everyone
    everybody everything nothing nobody whatever whenever wherever however
    oh ah uh um er erm hmm hey yeah yes okay gonna wanna gotta kinda de la le el da von"""
)
_CONTRACTION_SUFFIXES = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "'m": "am",
}
_CONTRACTIONS = tuple(_CONTRACTION_SUFFIXES)
_IRREGULAR_CONTRACTIONS = {
    "can't": ("can", "not"), "cannot": ("can", "not"), "won't": ("will", "not"),
    "shan't": ("shall", "not"), "let's": ("let", "us"), "gonna": ("going", "to"),
    "wanna": ("want", "to"), "gotta": ("got", "to"), "gimme": ("give", "me"),
}  # fmt: skip


def expand_contraction(word: str) -> tuple[str, ...]:
    """Return the words of a contraction ("don't" gives do, not), or else `(word,)`."""
    if word in _IRREGULAR_CONTRACTIONS:
        return _IRREGULAR_CONTRACTIONS[word]
    if word.endswith("'s"):
        return word[:-2], "is"
    suffix = next(filter(word.endswith, _CONTRACTION_SUFFIXES), "")
    return (word.removesuffix(suffix), _CONTRACTION_SUFFIXES[suffix]) if suffix else (word,)


def is_function_word(word: str) -> bool:
    return (
        word.removesuffix("'s") in FUNCTION_WORDS or word.endswith(_CONTRACTIONS) or word == "let's"
    )


def get_main_words(card: Sequence[str]) -> list[str]:
    """Return `card` without its function words, unless it has no others, as with IT."""
    main = [
        word
        for index, word in enumerate(card)
        if not is_function_word(word)
        or (word in ALSO_NOUNS and (index == 0 or card[index - 1] not in PRONOUNS))
    ]
    return main or [word for word in card if word not in ARTICLES] or list(card)
