"""Finds the foul, if any, in a clue."""

from collections.abc import Iterator

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul, Ruling
from voice_game.lexicon.function_words import parse_word_set
from voice_game.lexicon.normalization import MAX_CARD_LENGTH, check_length
from voice_game.referee import letter_fouls, part_fouls, rhyme_fouls
from voice_game.referee.clue import Clue, Finding

_COUNTS = parse_word_set("one two three four five six seven eight nine ten single to too for")
_SYLLABLE = parse_word_set("syllable syllables")
_COUNTED = parse_word_set("monosyllable monosyllabic disyllabic bisyllabic trisyllabic")


def find_foul(
    card: Card, clue: str, *, syllables: bool = False, finished: bool = True
) -> Ruling | None:
    """Return the first confident foul in `clue`, or else the first doubtful one.

    `syllables` enables the house rule against counting them. While the giver is still speaking,
    pass `finished=False`: "it starts with a" may continue with "gun".
    """
    check_length(card.word, MAX_CARD_LENGTH)
    check_length(clue)
    parsed = Clue(clue, finished)
    # Ties go to the earlier detector: C A T is spelling, not the word CAT.
    findings = [
        *letter_fouls.find_fouls(card.word, parsed),
        *part_fouls.find_fouls(card.word, parsed),
        *rhyme_fouls.find_fouls(card.word, parsed),
        *(_find_syllable_counts(parsed) if syllables else ()),
    ]
    first = min(
        findings, key=lambda finding: (not finding.ruling.confident, finding.index), default=None
    )
    return first.ruling if first else None


def _find_syllable_counts(clue: Clue) -> Iterator[Finding]:
    reason = "gives the number of syllables"
    for index, word in clue.enumerate_words():
        if word in _COUNTED:
            yield clue.create_finding(Foul.SYLLABLES, index, index + 1, reason)
        elif word in _SYLLABLE and clue[index - 1] in _COUNTS:
            yield clue.create_finding(Foul.SYLLABLES, index - 1, index + 1, reason)
        elif word in _SYLLABLE:
            count = index + 1 + (clue[index + 1] == "count")
            count += clue[count] == "is"
            if clue[count] in _COUNTS and clue.is_content_word(count) and clue.ends_phrase(count):
                yield clue.create_finding(Foul.SYLLABLES, index, count + 1, reason)
