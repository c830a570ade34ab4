"""Parses the ways in which a clue can name a letter."""

from functools import cache
from string import ascii_lowercase

from voice_game.lexicon.function_words import parse_word_set
from voice_game.lexicon.normalization import split_words
from voice_game.referee.clue import Clue

# What recognisers write when they hear a letter.
_LETTERS_BY_NAME = {
    name: letter
    for letter, names in zip(
        ascii_lowercase,
        """ay,eh be,bee,bea see,sea,cee,si dee,di ee ef,eff gee,jee aitch,haitch eye,aye jay kay,cay
        el,ell,elle em,emm en oh,owe pea,pee cue,queue,kew are,ar,arr es,ess tea,tee you,ewe,yew
        vee doubleu ex why,wye zed,zee""".split(),
        strict=True,
    )
    for name in (letter, *names.split(","))
}
NATO_ALPHABET = {
    word: word[0]
    for word in """alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey yankee zulu""".split()
}
_JOINED_TO_LETTERS = parse_word_set("shirt shirts ray rays rex turn mail bone tip major minor")
_OFFSETS = {"after": 1, "following": 1, "follows": 1, "before": -1, "between": 1}


def parse_letter(clue: Clue, index: int) -> tuple[str, int]:
    """Return the letter that may be named at `index` (or ""), and the index after its name."""
    if clue[index] == "double" and _LETTERS_BY_NAME.get(clue[index + 1]) == "u":
        return "w", index + 2
    if clue[index + 1] in _JOINED_TO_LETTERS and not clue.has_pause_after(index):
        return "", index
    return _LETTERS_BY_NAME.get(clue[index], ""), index + 1


def is_unambiguous_letter(clue: Clue, index: int) -> bool:
    """Return whether the token at `index` can only be a letter, unlike "bee", "I" or "a"."""
    if clue[index] == "a":
        return clue.is_uppercase(index) and index > 0 and not clue.has_pause_after(index - 1)
    return (len(clue[index]) == 1 and clue[index] != "i") or clue.has_phrase(index, "double u")


def parse_letter_by_position(clue: Clue, index: int) -> tuple[str, int]:
    """Return the letter given by its position in the alphabet (or ""), and the end index."""
    if clue[index] == "letter" or clue[index] == "comes":
        link = index + 1
        while clue[link] in ("that", "which", "comes", "is", "just", "right") and link < index + 4:
            link += 1
        if clue[link] == "number":
            position, end = _parse_position(clue, link + 1, "")
            return ascii_lowercase[position - 1 : position] if position else "", end
        other, end = parse_letter(clue, link + 1)
        if other and clue[link] in _OFFSETS:
            letter = chr(ord(other) + _OFFSETS[clue[link]])
            if is_unambiguous_letter(clue, link + 1) or clue.ends_phrase(end - 1):
                return letter, end
        return "", index
    if "letter" not in clue.words[index + 1 : index + 5] or clue[index - 1] in (
        "twenty",
        "to",
        "from",
    ):
        return "", index
    position, end = _parse_position(clue, index, "th")
    if clue[index] in ("last", "final", "penultimate"):
        position, end = 25 if clue[index] == "penultimate" else 26, index + 1
    elif position or clue[index] == "next":
        for phrase in ("to last", "from last", "last"):
            if clue.has_phrase(end := max(end, index + 1), phrase):
                position, end = 27 - (position or 2), end + len(phrase.split())
                break
    if (
        not position
        or clue[end] != "letter"
        or (clue[index] == "last" and clue[index - 1] == "second")
    ):
        return "", index
    if clue[end + 3] == "alphabet":
        return ascii_lowercase[position - 1], end + 4
    # "The first letter is ..." and "the last letter of his name" are not about the alphabet.
    is_whole = clue.ends_phrase(end) and clue[end + 1] not in ("is", "as") and position > 1
    return ascii_lowercase[position - 1] if is_whole else "", end + 1


def _parse_position(clue: Clue, index: int, suffix: str) -> tuple[int, int]:
    for end in (index + 2, index + 1):
        if position := _get_position_names(suffix).get(tuple(clue.words[index:end])):
            return position, end
    return 0, index


@cache
def _get_position_names(suffix: str) -> dict[tuple[str, ...], int]:
    return {tuple(split_words(f"{position}{suffix}")): position for position in range(1, 27)}
