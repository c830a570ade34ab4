"""Detects clues that give the first letter, the initials or the spelling.

A letter counts only if it is the card's, and a word such as "bee" or "a" counts as a letter only
where the context makes it one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

from voice_game.core.rulings import Foul
from voice_game.lexicon import dictionary, function_words, phonetics
from voice_game.lexicon.function_words import parse_word_set
from voice_game.lexicon.letter_to_sound import LETTER_NAMES
from voice_game.lexicon.normalization import split_words
from voice_game.referee import letter_names
from voice_game.referee.clue import Clue, Finding
from voice_game.referee.letter_names import parse_letter

_START = parse_word_set(
    "start starts started starting begin begins began beginning opens commences leads kicks"
)
_SPELL = parse_word_set("spell spells spelled spelt spelling")
_LETTER = parse_word_set("letter letters letter's initial initials initial's")
_FIRST = parse_word_set("first starting opening beginning initial front")
_LINKS = parse_word_set(
    """with in on by off out is are was would will be being it it's its of the this that word name
    his her their a an letter letters capital big like as um uh er just sound silent answer"""
)
_LABELS = parse_word_set("vitamin plan type size grade model hepatitis factor")
_PLACED_FIRST = (
    *("is the first letter", "is its first letter", "is how it starts", "starts it"),
    *("at the front", "at the start", "at the beginning", "in front", "comes first"),
)
_SAME_AS = ("is the same as", "is same as", "the same as", "same as")
_REASON = "gives away the first letter"


@dataclass(frozen=True, slots=True)
class Spelling:
    first_letters: frozenset[str]  # of the card, and of each main word
    initials: frozenset[str]
    words: frozenset[str]  # the main words, and the whole card run together
    first_phonemes: frozenset[str]
    is_initialism: bool  # as DVD is


@lru_cache(maxsize=256)
def _analyze_spelling(card: str) -> Spelling:
    whole = split_words(card)
    main = function_words.get_main_words(whole)
    unarticled = whole[1:] if len(whole) > 1 and whole[0] in function_words.ARTICLES else whole
    spellings = {text.replace("'", "") for text in (*main, "".join(unarticled))}
    pronunciations = {
        phonetics.strip_stress(pronunciation)
        for word in main
        for pronunciation in dictionary.get_pronunciations(word)
    }
    by_letters = phonetics.strip_stress(
        "".join(LETTER_NAMES.get(letter, "") for letter in "".join(whole))
    )
    return Spelling(
        frozenset(word[0] for word in spellings if word),
        frozenset(
            "".join(word[0] for word in run) for run in (whole, unarticled, main) if len(run) > 1
        ),
        frozenset(spellings),
        frozenset(pronunciation[0] for pronunciation in pronunciations if pronunciation),
        by_letters in pronunciations or all(len(word) == 1 for word in whole),
    )


def find_fouls(card: str, clue: Clue) -> Iterator[Finding]:
    spelling = _analyze_spelling(card)
    for index, word in clue.enumerate_words():
        if word in _START or word in _SPELL or word in _LETTER:
            yield from _find_cued_letters(clue, index, spelling)
            yield from _find_comparisons(clue, index, spelling)
        yield from _find_positions(clue, index, spelling)
        yield from _find_named_letters(clue, index, spelling)
        yield from _find_spellings(clue, index, spelling)


def _find_cued_letters(clue: Clue, cue: int, card: Spelling) -> Iterator[Finding]:
    """Match "starts with B", "the first letter is see", "spelt with a K", "the letter B"."""
    word = clue[cue]
    start = cue - (clue[cue - 1] in _FIRST)
    if word in _START and clue[cue + 1] not in ("with", "off", "out", "in", "on", "letter", "is"):
        return
    about_letters = word not in _START and (word not in ("letter", "letters") or start < cue)
    for index in range(cue + 1, min(cue + 9, len(clue.words))):
        if word == "letter" and start == cue and index > cue + 1:
            return
        letter, end = parse_letter(clue, index)
        named = about_letters or clue[index - 1] in ("letter", "capital")
        if letter in card.first_letters:
            if (confident := _classify_letter(clue, index, end, named)) is not None:
                bare = word == "letter" and start == cue and clue[cue - 1] != "the"
                confident = confident and not (
                    bare and not letter_names.is_unambiguous_letter(clue, index)
                )
                yield clue.create_finding(Foul.LETTER, start, end, _REASON, confident)
        elif letter and clue[end] == "sound" and letter in card.first_phonemes:
            yield clue.create_finding(Foul.LETTER, start, end + 1, "gives away the first sound")
        elif _is_card_prefix(clue[index], card) or (
            word == "initials" and clue[index] in card.initials
        ):
            yield clue.create_finding(
                Foul.LETTER, start, index + 1, _REASON, clue.ends_phrase(index)
            )
        elif clue[index] in ("vowel", "consonant"):
            yield clue.create_finding(
                Foul.LETTER, start, index + 1, "hints at the first letter", confident=False
            )
        elif letter_names.NATO_ALPHABET.get(clue[index]) in card.first_letters and clue.ends_phrase(
            index
        ):
            yield clue.create_finding(Foul.LETTER, start, index + 1, _REASON, confident=named)
        if clue[index] not in _LINKS:
            return


def _classify_letter(clue: Clue, index: int, end: int, named: bool) -> bool | None:
    """Return True for a certain letter, False for a doubtful one, and None for a word."""
    if letter_names.is_unambiguous_letter(clue, index):
        return True
    if clue[index] == "a" and clue[index - 1] == "an":
        return True
    if (
        clue[index] in ("a", "are", "be")
        and parse_letter(clue, end)[0]
        and not clue.has_pause_after(index)
    ):
        return None  # the article of "a B"; a run of letters is found elsewhere
    if clue.ends_phrase(end - 1) or clue[end] in ("sound", "word"):
        return not (clue[index] == "you" and not named and clue[end] in ("and", "a", "the"))
    if function_words.is_function_word(clue[index]):
        return False if end == len(clue.words) else None
    return named


def _is_card_prefix(word: str, card: Spelling) -> bool:
    """Return whether `word` is a prefix of the card and not a word: "starts with ch"."""
    opens = 2 <= len(word) <= 4 and any(whole.startswith(word) for whole in card.words)
    return (
        opens
        and not function_words.is_function_word(word)
        and not dictionary.get_entry(word).is_dictionary_word
    )


def _find_comparisons(clue: Clue, cue: int, card: Spelling) -> Iterator[Finding]:
    """Match "the same first letter as garden", "starts like garden"."""
    before = clue.words[max(cue - 5, 0) : cue]
    if clue[cue] in _LETTER:
        opening = clue[cue] != "letter" or any(word in _FIRST or word in _START for word in before)
        alike = any(word in ("same", "shares", "share") for word in before)
        borrowed = clue[cue - 1] == "first" and any(word in _START for word in before)
        link = cue + 1
        same = next((phrase for phrase in _SAME_AS if clue.has_phrase(link, phrase)), "")
        if (
            not (
                (alike and clue[link] in ("as", "with") and (opening or clue[cue - 1] == "same"))
                or (borrowed and clue[link] in ("of", "in"))
                or (clue[cue - 1] == "first" and same)
            )
            or "last" in before
        ):
            return
        link += same.count(" ")
        start, explicit = cue - min(2, cue), opening and not borrowed
    else:
        phrases = ("like", "the same as", "the same way as", "with the same sound as")
        phrase = next((phrase for phrase in phrases if clue.has_phrase(cue + 1, phrase)), None)
        if not phrase or clue[cue] not in _START:
            return
        start, link, explicit = cue, cue + len(phrase.split()), False
        if clue[link + 1] in function_words.ARTICLES and not clue.has_phrase(link + 1, "the word"):
            return
    index = link + 1 + 2 * clue.has_phrase(link + 1, "the word")
    index += clue[index] in function_words.ARTICLES
    if not clue[index] or clue[index] == "alphabet":
        return
    if clue[index][0] in card.first_letters and clue.is_content_word(index):
        confident = clue[cue] not in _START or clue.ends_phrase(index)
        yield clue.create_finding(Foul.LETTER, start, index + 1, _REASON, confident)
    elif explicit:  # the room knows the first letter of "my name", though the referee does not
        indirect = not clue.is_content_word(index) or (
            bool(clue[index + 1]) and not clue.ends_phrase(index)
        )
        yield clue.create_finding(Foul.LETTER, start, index + 1 + indirect, _REASON, indirect)


def _find_positions(clue: Clue, index: int, card: Spelling) -> Iterator[Finding]:
    """Match "the last letter of the alphabet", "the letter after A"."""
    letter, end = letter_names.parse_letter_by_position(clue, index)
    if letter in card.first_letters:
        before = clue.words[max(index - 7, 0) : index]
        cued = any(word in _START for word in before) or ("first" in before and "letter" in before)
        if cued or "alphabet" in clue.words[index:end] or clue[index] == "letter":
            yield clue.create_finding(Foul.LETTER, index, end, _REASON)


def _find_named_letters(clue: Clue, index: int, card: Spelling) -> Iterator[Finding]:
    """Match "a P word", "M as in Mary", "B is the first letter", or an isolated letter."""
    letter, end = parse_letter(clue, index)
    if letter not in card.first_letters or clue[index - 1] in _LABELS:
        return
    unambiguous = letter_names.is_unambiguous_letter(clue, index)
    article = clue[index - 1] in function_words.ARTICLES
    if clue[end] in ("word", "words") and (
        unambiguous or (article and not clue.has_pause_after(index))
    ):
        yield clue.create_finding(Foul.LETTER, index, end + 1, _REASON)
    for phrase in ("as in", "like in", "is for", "for", "like"):
        if clue.has_phrase(end, phrase) and (unambiguous or phrase == "as in"):
            example = end + len(phrase.split())
            if clue[example].startswith(letter) or (
                unambiguous and phrase in ("as in", "is for") and clue[example]
            ):
                yield clue.create_finding(Foul.LETTER, index, example + 1, _REASON)
    for phrase in _PLACED_FIRST:
        if clue.has_phrase(end, phrase) and (unambiguous or "letter" in phrase):
            yield clue.create_finding(Foul.LETTER, index, end + len(phrase.split()), _REASON)
    if unambiguous and clue[index] not in card.words:
        opens = index == 0 or clue.has_pause_after(index - 1) or clue[index - 1] == "think"
        closes = clue.finished if end == len(clue.words) else clue.has_pause_after(index)
        in_run = len(clue[index - 1]) == 1 or (len(clue[end]) == 1 and clue[end] != "a")
        filed = clue[index - 1] == "under" or (
            clue[index - 1] == "double" and letter * 2 in card.initials
        )
        if not in_run:
            yield clue.create_finding(Foul.LETTER, index, end, _REASON, filed or (opens and closes))


def _find_spellings(clue: Clue, start: int, card: Spelling) -> Iterator[Finding]:
    """Match "V I O", "H P", "NYC"."""
    word = clue[start]
    if word in card.initials and word not in card.words:
        is_word = (
            function_words.is_function_word(word) or dictionary.get_entry(word).is_dictionary_word
        )
        if clue.is_uppercase(start) or not is_word:
            confident = clue.is_uppercase(start) or not set(word) & set("aeiouy") or len(word) > 2
            yield clue.create_finding(
                Foul.LETTER, start, start + 1, "gives away the initials", confident
            )
    if card.is_initialism:
        return
    run, unambiguous, end, found = "", 0, start, None
    while len(run) < len(ascii_lowercase):
        end += bool(run) and clue[end] == "and" and len(clue[end + 1]) == 1
        letter, after = parse_letter(clue, end)
        if not letter:
            break
        run, unambiguous, end = (
            run + letter,
            unambiguous + letter_names.is_unambiguous_letter(clue, end),
            after,
        )
        cued = any(
            clue[index] in _SPELL or clue[index] == "initials" for index in range(start - 3, start)
        )
        if len(run) < 2 or not (cued or unambiguous >= 2 or len(run) > 2):
            continue
        if run in card.initials:
            found = clue.create_finding(Foul.LETTER, start, end, "gives away the initials")
        elif any(
            whole.startswith(run) if len(run) < 3 or unambiguous < 2 else run in whole
            for whole in card.words
        ):
            confident = bool(cued or unambiguous or run in card.words)
            found = clue.create_finding(Foul.LETTER, start, end, "spells out the word", confident)
    if found:
        yield found
