"""Rule-based pronunciations for words that are not in the dictionary."""

import re

from voice_game.lexicon import phonetics

LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        """'e b'i s'i d'i 'i 'ɛf J'i 'eC 'Y J'e k'e 'ɛl 'ɛm 'ɛn 'o p'i ky'u 'ar 'ɛs t'i y'u v'i
        d'ʌbəlyu 'ɛks w'Y z'i""".split(),
        strict=True,
    )
)

_IPA = {
    "tʃ": "C", "dʒ": "J", "aɪ": "Y", "aʊ": "W", "eɪ": "e", "oʊ": "o", "ɔɪ": "O", "ɜː": "ɜr",
    "ɚ": "ər", "n̩": "ən", "ɑ": "a", "ɐ": "ə", "ᵻ": "ə", "ɹ": "r", "ɾ": "t", "ʔ": "t", "ɡ": "g",
    "j": "y", "x": "k", "ɬ": "l", "ˈ": phonetics.STRESS, "ˌ": phonetics.SECONDARY_STRESS,
}  # fmt: skip
_IPA_SYMBOL = re.compile("|".join([*_IPA, f"[{phonetics.VOWELS}{phonetics.CONSONANTS}]"]))

_SILENT_E = "(?=[^aeiouxw]e[sd]?$)"
# Spelling -> phonemes. At each position, the first matching rule applies.
_RULES = [
    rule.split(">")
    for rule in f"""
    ^kn>n ^wr>r ^ps>s ^x>z mb$>m tion>ʃən sion>ʒən ture$>Cər t?ch>C sh>ʃ ph>f th>θ wh>w ck>k
    que$>k qu>kw dge?>J n(?=k)>ŋ ng>ŋ eigh>e igh>Y [ao]ugh>a gh>g x>ks c(?=[eiy])>s [cq]+>k
    ge$>J j>J (?<=[^aeioul])le$>əl (?:air|are$)>ɛr e[ae]r>ɪr ar(?![aeiouyr])>ar (?:oa|oo|o)re?>ɔr
    [eiu]r(?![aeiouyr])>ɜr (?:ee|ea|ie|ey$)>i (?:a[iy]|e[iy])>e (?:oa|oe|ow$|oh)>o
    (?:oo|ew|ue|ui)>u o[uw]>W o[iy]>O a[uwh]>a a(?=ll)>a a{_SILENT_E}>e e{_SILENT_E}>i
    [iy]{_SILENT_E}>Y o{_SILENT_E}>o u{_SILENT_E}>u (?<=..)e(?=s?$)> a$>ə [eiy]$>i o$>o u$>u
    y(?=[aeiou])>y a>æ e>ɛ [iy]>ɪ o>a u>ʌ (?<=[bdglmnrve])s$>z
    """.split()
] + [[f"{letter}+", letter] for letter in "bdfghklmnprstvwz"]
_RULE = re.compile("|".join(f"({spelling})" for spelling, _ in _RULES))


def pronounce_by_rule(word: str) -> str:
    """Return an approximate pronunciation of `word`, stressed on the first syllable."""
    if not re.search("[aeiouy]", word):
        return "".join(LETTER_NAMES.get(letter, "") for letter in word)
    pronunciation = "".join(_RULES[(match.lastindex or 0) - 1][1] for match in _RULE.finditer(word))
    return _reduce_vowels(
        re.sub(f"(?=[{phonetics.VOWELS}])", phonetics.STRESS, pronunciation, count=1)
    )


def convert_ipa(ipa: str) -> str:
    """Convert espeak-ng's IPA output to the notation of `phonetics`."""
    return _reduce_vowels("".join(_IPA.get(symbol, symbol) for symbol in _IPA_SYMBOL.findall(ipa)))


def _reduce_vowels(pronunciation: str) -> str:
    return phonetics.apply_mergers(re.sub("(?<![',])[ɪʌɜ]", phonetics.SCHWA, pronunciation))
