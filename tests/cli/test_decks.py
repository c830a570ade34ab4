"""`voice-game decks`, as players and scripts see it."""

import json

import pytest

from voice_game.cli import decks
from voice_game.cli.main import main


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["voice-game", "decks", *map(str, arguments)])
        return main(), *capsys.readouterr()

    return run


@pytest.fixture
def deck(home):
    (home / "decks").mkdir(parents=True)
    return home / "decks" / "our-trip.csv"


def test_closed_output_is_no_fault(run, monkeypatch):
    with monkeypatch.context() as closed:
        closed.setattr("sys.stdout", None)
        assert run() == (0, "", "")


def test_own_decks_are_listed_and_a_broken_one_is_reported(run, deck):
    deck.write_text("word,difficulty,clue\nferry,easy,It carries cars\ntent,,\n")
    deck.with_name("ideas.xlsx").write_bytes(b"")
    status, out, err = run("--json")
    assert status == 0
    assert json.loads(out)[-1] == {
        "name": "our trip",
        "kind": "words",
        "cards": 2,
        "with_clues": 1,
        "easy": 1,
        "medium": 1,
        "hard": 0,
        "own": True,
    }
    assert "ideas.xlsx" in err
    listing = run()[1]
    assert "our trip (yours): 2 word cards, 1 easy, 1 with clues" in listing
    assert str(deck.parent) in listing


def test_a_good_deck_prints_its_cards_and_no_warning(run, deck):
    deck.write_text("word,clue\nferry,It carries cars\nsleeping bag,Zip yourself in\n")
    assert run("check", deck) == (0, "ferry\nsleeping bag\n", '"our trip" has 2 word cards.\n')


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("Zxqvort", "not in the dictionary"),
        ("eye", "very short"),
        ("R2-D2", 'write "2" as it is said'),
        ("flour\nflower", '"flower" sounds the same as "flour"'),
        ("lighthouse,A light by the sea", 'Clue 1 for "lighthouse" is a foul'),
        ("ferry\nFerry", "repeats line 2"),
    ],
)
def test_doubtful_cards_are_warned_of(run, deck, rows, warning):
    deck.write_text(f"word,clue\n{rows}\n")
    status, _, err = run("check", deck)
    assert status == 0
    assert warning in err


def test_a_huge_deck_is_printed_whole_with_few_warnings(run, deck):
    cards = [f"room {number}" for number in range(decks.MAX_CHECKED_CARDS + 1)]
    deck.write_text("\n".join(cards))
    _, out, err = run("check", deck)
    assert out.splitlines() == cards
    assert len(err.splitlines()) == decks.MAX_WARNINGS + 3


def test_an_ambiguous_deck_prints_no_cards(run, deck):
    deck.write_text("ferry\ntent,camping\n")
    status, out, err = run("check", deck)
    assert (status, out) == (1, "")
    assert err.startswith(f"{deck}, line 2: ")
