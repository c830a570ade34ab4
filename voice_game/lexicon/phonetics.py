"""Pronunciations as strings: one character per phoneme, with a mark before a stressed vowel.

CAT is "k'æt" and LIGHTHOUSE is "l'Yth,Ws". Contrasts that many accents lack (cot and caught, merry
and marry, unstressed vowels) are merged on input.
"""

import re
from collections.abc import Iterable

STRESS, SECONDARY_STRESS, SCHWA = "'", ",", "ə"
_VOWELS = {
    "AA": "a", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "W", "AY": "Y", "EH": "ɛ", "ER": "ɜr",
    "EY": "e", "IH": "ɪ", "IY": "i", "OW": "o", "OY": "O", "UH": "ʊ", "UW": "u",
}  # fmt: skip
_DIGRAPHS = {"CH": "C", "DH": "ð", "HH": "h", "JH": "J", "NG": "ŋ", "SH": "ʃ", "TH": "θ", "ZH": "ʒ"}
VOWELS = "aæʌɔWYɛɜeɪioOʊuə"
CONSONANTS = "bCdðfghJklmnŋprsʃtθvwyzʒ"
_PHONEMES = (
    {name: name.lower() for name in "BDFGKLMNPRSTVWYZ"}
    | _DIGRAPHS
    | {
        name + level: mark + vowel
        for name, vowel in _VOWELS.items()
        for level, mark in (("0", ""), ("1", STRESS), ("2", SECONDARY_STRESS))
    }
    | {"AH0": SCHWA, "IH0": SCHWA, "ER0": SCHWA + "r"}
)
_MERGERS = {
    "hw": "w", "ær": "ɛr", "ir": "ɪr", "or": "ɔr", "rr": "r", "əŋ": "ɪŋ", "iŋ": "ɪŋ", "ɔ": "a",
    "ɔr": "ɔr",
}  # fmt: skip
_MERGED = re.compile("|".join(sorted(_MERGERS, key=len, reverse=True)))
_SYLLABIC_R = re.compile(f"(?<=[YW])r(?![',{VOWELS}])")
_STRESS_REMOVAL = str.maketrans("", "", STRESS + SECONDARY_STRESS)
_VOWEL_NEUTRALIZATION = str.maketrans(VOWELS + "z", SCHWA * len(VOWELS) + "s")


def from_arpabet(phonemes: Iterable[str]) -> str:
    return apply_mergers("".join(_PHONEMES[phoneme] for phoneme in phonemes))


def apply_mergers(pronunciation: str) -> str:
    return _SYLLABIC_R.sub("ər", _MERGED.sub(lambda match: _MERGERS[match[0]], pronunciation))


def strip_stress(pronunciation: str) -> str:
    """Remove the stress marks. Homophones are equal in this form."""
    return pronunciation.translate(_STRESS_REMOVAL)


def neutralize_vowels(pronunciation: str) -> str:
    """Replace every vowel with schwa, to compare pronunciations derived from spelling."""
    return strip_stress(pronunciation).translate(_VOWEL_NEUTRALIZATION)


def count_syllables(pronunciation: str) -> int:
    return sum(phoneme in VOWELS for phoneme in pronunciation)


def get_rhyme(pronunciation: str) -> str:
    """Return the phonemes from the primary stress on, which a perfect rhyme shares."""
    return (
        strip_stress(pronunciation[pronunciation.rfind(STRESS) :])
        if STRESS in pronunciation
        else ""
    )


def get_secondary_rhyme(pronunciation: str) -> str:
    """Return the phonemes from the last stress of either level on: "-ile" in CROCODILE."""
    return get_rhyme(pronunciation.replace(SECONDARY_STRESS, STRESS))


def add_plural_suffix(pronunciation: str) -> str:
    last = pronunciation[-1:]
    return pronunciation + ("əz" if last in "szʃʒCJ" else "s" if last in "ptkfθ" else "z")
