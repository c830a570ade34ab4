"""Choosing cards, and not seeing them again too soon."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_game.core.cards import Card, Difficulty
from voice_game.core.errors import UserError
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library
from voice_game.storage import deck_repository
from voice_game.storage.deck_repository import load_library, save_deal_history

ANIMALS = ["ant", "bee", "cat", "dog", "eel", "fox", "goat", "hen"]


def write_deck(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def small_content(tmp_path, monkeypatch):
    content = tmp_path / "content"
    monkeypatch.setattr(deck_repository, "CONTENT_DIRECTORY", content)
    write_deck(content / "words/animals.csv", "\n".join(ANIMALS))
    write_deck(
        content / "words/food-and-drink.csv",
        "word,difficulty,clues\njam,easy,Sticky\ntea,easy,\nquiche,hard,Eggy\n",
    )
    write_deck(
        content / "origins/sayings.csv", "phrase,origin\nby and large,Ships\nred tape,Files\n"
    )
    write_deck(content / "origins/chaos.csv", "title,text\nHush,Whisper.\n")


def draw_words(library, count, *choice):
    return [library.draw_card(*choice).word for _ in range(count)]


def play_session(count, *choice):
    library = load_library()
    drawn = draw_words(library, count, *choice)
    save_deal_history(library)
    return drawn


def test_cards_are_chosen_by_category_difficulty_and_clues():
    library = load_library()
    assert library.list_categories() == ["animals", "food and drink"]
    assert library.count_cards() == 11
    assert set(draw_words(library, 6, "", Difficulty.EASY)) == {"jam", "tea"}
    assert set(draw_words(library, 6, "food and drink", None, True)) == {"jam", "quiche"}
    assert set(draw_words(library, 2, "", Difficulty.HARD, True)) == {"quiche"}


def test_a_difficulty_that_the_category_lacks_is_ignored():
    assert load_library().count_cards("animals", Difficulty.EASY) == len(ANIMALS)


def test_an_empty_selection_raises_user_error():
    library = load_library()
    assert library.count_cards("animals", clued=True) == library.count_cards("planets") == 0
    with pytest.raises(UserError, match="no cards with clues in animals"):
        library.draw_card("animals", clued=True)


def test_own_decks_and_their_categories_get_names_of_their_own(home):
    write_deck(home / "decks/Animals.txt", "yak\ncat\n")
    write_deck(home / "decks/Our_Trip.csv", "word,category\nferry,Boats\npuffin,animals\ntent,\n")
    write_deck(home / "decks/.DS_Store", "\0")
    library = load_library()
    assert library.warnings == []
    assert library.list_categories()[2:] == ["my animals", "our trip", "boats", "our trip animals"]
    assert [library.count_cards(name) for name in library.list_categories()] == [8, 3, 2, 3, 1, 1]
    assert library.count_cards() == 15  # the two cats are one card


def test_an_invalid_custom_deck_is_reported_and_skipped(home):
    broken = write_deck(home / "decks/broken.csv", "cat,animals\n")
    write_deck(home / "decks/good.txt", "yak\n")
    library = load_library()
    assert library.list_categories()[2:] == ["good"]
    assert [warning.split(": ")[0] for warning in library.warnings] == [
        "A deck was left out. broken.csv, line 1"
    ]
    with pytest.raises(UserError, match="line 1"):
        load_library([broken])


def test_decks_asked_for_are_everything_of_their_kind(home):
    trip = write_deck(home / "decks/trip.txt", "ferry\ntent\n")
    library = load_library([trip, trip])
    assert library.requested_names == ["trip"]
    assert set(draw_words(library, 6)) == {"ferry", "tent"}
    assert library.count_cards("animals") == len(ANIMALS)
    assert {library.draw_saying().phrase for _ in range(2)} == {"by and large", "red tape"}
    assert [card.title for card in library.chaos_cards] == ["Hush"]

    library = load_library(
        [write_deck(home / "ours.csv", "phrase,origin\ndoing a Bob,He left early\n")]
    )
    assert library.list_saying_decks() == ["sayings", "ours"]
    assert {library.draw_saying().phrase for _ in range(3)} == {"doing a Bob"}
    assert library.draw_saying("sayings").origin in ("Ships", "Files")


def test_no_card_repeats_across_runs_until_the_deck_is_exhausted():
    drawn = [word for _ in range(8) for word in play_session(3, "animals")]
    assert [sorted(drawn[start : start + 8]) for start in (0, 8, 16)] == [ANIMALS] * 3


def test_a_card_dealt_under_one_choice_is_spent_under_the_others():
    drawn = play_session(2, "", Difficulty.EASY) + play_session(5, "animals") + play_session(4)
    assert len(set(drawn)) == 11


def test_using_up_the_easy_cards_does_not_bring_them_back_for_everyone():
    play_session(7, "", Difficulty.EASY)
    assert not {"jam", "tea"} & set(play_session(9))


@given(st.integers(2, 12), st.integers(), st.lists(st.booleans(), min_size=60, max_size=60))
def test_each_pass_is_whole_and_no_card_comes_straight_back(size, seed, restarts):
    deck = Deck(
        "pets", DeckKind.WORDS, tuple(Card(f"pet {number}", "pets") for number in range(size))
    )
    library = Library([deck], seed=seed)
    drawn = []
    for turn, restart in enumerate(restarts):
        if restart:
            library = Library([deck], history=library.history, seed=seed + turn)
        drawn.append(library.draw_card())
    for start in range(0, len(drawn) - size + 1, size):
        assert len(set(drawn[start : start + size])) == size
    gap = max(1, size // 4)
    assert all(card not in drawn[turn + 1 : turn + 1 + gap] for turn, card in enumerate(drawn))


def test_the_record_survives_edits_and_gives_no_word_away(home):
    planets = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn"]
    write_deck(home / "decks/space.txt", "\n".join(planets))
    before = play_session(4, "space")
    assert not any(word.lower() in (home / "dealt.json").read_text().lower() for word in planets)
    (home / "decks/space.txt").unlink()
    write_deck(home / "decks/sky.txt", "\n".join(["Neptune", *reversed(planets)]).upper())
    after = [word.title() for word in play_session(3, "sky")]
    assert sorted(before + after) == sorted([*planets, "Neptune"])


@pytest.mark.parametrize(
    "damage",
    ["", '{"version":1,"holds":{"turn":"x"}}', '{"version":2,"holds":{}}', "[" * 9999],
    ids=["empty", "wrong type", "later version", "nested"],
)
def test_a_damaged_record_is_set_aside(home, damage):
    for _ in range(2):
        write_deck(home / "dealt.json", damage)
        library = load_library()
        library.draw_card()
        save_deal_history(library)
        assert "dealt-unreadable" in library.warnings[0]
    assert [path.read_text() for path in home.glob("dealt-unreadable-*")] == [damage] * 2
    assert load_library().history.turn == 1


def test_a_seed_neither_reads_nor_changes_the_record(home):
    first = draw_words(load_library(seed=3), 20)
    play_session(5)
    record = (home / "dealt.json").read_bytes()
    library = load_library(seed=3)
    assert draw_words(library, 20) == first != draw_words(load_library(seed=4), 20)
    save_deal_history(library)
    assert (home / "dealt.json").read_bytes() == record
