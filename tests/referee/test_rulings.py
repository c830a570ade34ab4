from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.core.rulings import Foul
from voice_game.lexicon.database import LexiconDatabase
from voice_game.lexicon.normalization import MAX_TEXT_LENGTH, split_words
from voice_game.referee import confusables
from voice_game.referee.fouls import find_foul
from voice_game.referee.guesses import contains_card, find_sayings, is_answer


def read_cases():
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            role, verdict = line.strip("[]").split()
        elif not line.startswith("#"):
            card, texts = line.split(" = ")
            yield from ((card, role, text, verdict) for text in texts.split(" | "))


def get_verdict(card, clue, **options):
    ruling = find_foul(Card(card), clue, **options)
    return ruling.foul if ruling and ruling.confident else "none"


CARDS = st.sampled_from(sorted({case[0] for case in read_cases()}))
TALK = st.lists(st.sampled_from([w for case in read_cases() for w in case[2].split()])).map(
    " ".join
)


@pytest.mark.parametrize(("card", "role", "text", "verdict"), list(read_cases()))
def test_listed_case(card, role, text, verdict):
    if role == "guess":
        assert contains_card(Card(card), text) == (verdict == "correct")
    else:
        assert get_verdict(card, text) == verdict


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Dr. No’s 2nd café", "doctor no's second cafe"),
        ("1905, 2001 & the 1980s", "nineteen oh five two thousand one and the nineteen eighties"),
        (
            "1,250 or 3.5 or 007",
            "one thousand two hundred fifty or three point five or double oh seven",
        ),
        ("rock'n'roll 40th", "rock and roll fortieth"),
    ],
)
def test_words(text, spoken):
    assert split_words(text) == spoken.split()


def test_no_prefix_of_a_fair_clue_is_called():
    for card, role, text, verdict in read_cases():
        if (role, verdict) == ("clue", "none"):
            said = text.split()
            for end in range(len(said)):
                assert get_verdict(card, " ".join(said[:end]) + ".", finished=False) == "none", text


def test_a_sure_foul_beats_an_earlier_doubt():
    assert not find_foul(Card("person"), "a son").confident
    assert find_foul(Card("person"), "a son that starts with P").foul is Foul.LETTER


def test_syllables_are_a_house_rule():
    assert get_verdict("tiger", "it has 2 syllables") == "none"
    assert get_verdict("tiger", "it has 2 syllables", syllables=True) is Foul.SYLLABLES


def test_a_steal_takes_one_answer():
    card = Card("sofa", answers=("couch",))
    assert is_answer(card, "um, I think it's a couch")
    assert not is_answer(card, "chair or sofa")
    assert not is_answer(card, "it's a")


@pytest.mark.parametrize(
    ("story", "used"),
    [
        ("She spilled all the beans and bit her tongue", [0, 2]),
        ("The cat was let out of the bag once the beans were spilled", [1, 0]),
        ("he spilled the beams", [0]),
        ("I ate beans and the cat sat on a bag", []),
    ],
)
def test_sayings_in_a_story(story, used):
    phrases = ["spill the beans", "let the cat out of the bag", "bite your tongue"]
    assert find_sayings(phrases, story) == [phrases[index] for index in used]


def test_rivals():
    assert {"bat", "cap"} <= set(confusables.get_sound_alikes(Card("cat")))
    assert "teacher" in confusables.get_longer_words(Card("teach"))
    assert {"light", "house", "mouse"} <= set(confusables.get_foul_words(Card("lighthouse")))


@given(CARDS, TALK, TALK)
def test_the_card_wins_for_a_guesser_and_fouls_for_the_giver(card, before, after):
    text = f"{before}; {card}; {after}"
    assert contains_card(Card(card), text)
    assert get_verdict(card, text) != "none"


@given(st.text(max_size=30) | CARDS, st.text() | TALK)
def test_any_text_gets_a_ruling_that_quotes_it(word, text):
    card = Card(word)
    ruling = find_foul(card, text, syllables=True)
    assert ruling is None or (ruling.quote and ruling.quote in ruling.reason)
    assert contains_card(card, text) or not is_answer(card, text)
    assert not any(contains_card(card, rival) for rival in confusables.get_sound_alikes(card))


def test_too_long_a_clue_is_refused():
    with pytest.raises(UserError, match="too long"):
        find_foul(Card("cat"), "a" * (MAX_TEXT_LENGTH + 1))


def test_names_are_sounded_out_without_espeak(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert LexiconDatabase().estimate_pronunciation("zorp") == ""
    assert get_verdict("Zorp", "a warp") is Foul.RHYME


def test_a_damaged_index_is_rebuilt_while_threads_wait(tmp_path, monkeypatch):
    monkeypatch.setenv("VOICE_GAME_CACHE", str(tmp_path))
    database = LexiconDatabase()
    database.path.write_bytes(b"not a database" * 100)
    with ThreadPoolExecutor(4) as threads:
        assert all("cat" in found for found in threads.map(database.find_by_rhyme, ["æt"] * 4))


def test_a_coarse_word_is_not_read_out():
    ruling = find_foul(Card("duck"), "it rhymes with fuck")
    assert ruling.confident
    assert ruling.reason.startswith("I heard a rude word, which")
