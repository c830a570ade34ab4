"""The word that the speaker listens for is the one printed beside the number it calls."""

import html
import re
import shutil
from collections import Counter

import pytest

from voice_game.cli import sheets
from voice_game.cli.main import create_parser
from voice_game.core.errors import UserError
from voice_game.storage.deck_repository import load_library, save_deal_history
from voice_game.storage.sheet_sets import get_sheet_set_path

PETS = ["ant", "bee", "cat", "dog", "eel", "fox", "goat", "hen"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def make(out, capsys):
    def make(*options):
        sheets.run(create_parser().parse_args(["sheets", "--out", str(out), *map(str, options)]))
        return int(re.match(r"Sheet set (\d+)", capsys.readouterr().out)[1])

    return make


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "pets.txt"
    path.write_text("\n".join(PETS))
    return path


def read_printed(out, number, team, size=""):
    page = (out / f"sheet-{number}-team-{team + 1}{size}.html").read_text(encoding="utf-8")
    assert f"<h1>Team {team + 1}, sheet set {number}</h1>" in page
    items = re.findall(r"<li><b>(\d+)</b> ([^<]*)</li>", page)
    return {int(place): html.unescape(word) for place, word in items}


def draw_numbered_words(number, team, count):
    library = load_library()
    calls = [library.draw_numbered(number, team) for _ in range(count)]
    save_deal_history(library)
    return [(place, card.word) for place, card in calls]


def test_every_number_is_called_once_and_matches_the_paper(make, out):
    number = make()
    paper = [read_printed(out, number, team) for team in (0, 1)]
    assert not set(paper[0].values()) & set(paper[1].values())
    for team in (0, 1):
        calls = draw_numbered_words(number, team, 50) + draw_numbered_words(number, team, 70)
        assert dict(calls) == paper[team]
        assert calls != sorted(calls)


def test_the_teams_have_equally_hard_sheets(make):
    number = make()
    teams = load_library().get_sheet_set(number).teams
    first, second = (Counter(card.difficulty for card in cards) for cards in teams)
    assert all(abs(first[level] - second[level]) <= 1 for level in first | second)


def test_a_set_works_on_another_machine_without_its_deck(make, out, deck, tmp_path, monkeypatch):
    number = make("--deck", deck)
    stored = get_sheet_set_path(number)
    deck.unlink()
    monkeypatch.setenv("VOICE_GAME_HOME", str(tmp_path / "pi"))
    get_sheet_set_path(number).parent.mkdir(parents=True)
    shutil.copy(stored, get_sheet_set_path(number))
    assert dict(draw_numbered_words(number, 1, 4)) == read_printed(out, number, 1)


def test_a_new_set_has_new_words_and_keeps_the_old_set(make, out, deck):
    old, new = (make("--deck", deck, "--words", 2) for _ in range(2))
    assert load_library().list_sheet_sets() == [new, old]
    sheets = [read_printed(out, number, team) for number in (old, new) for team in (0, 1)]
    assert sorted(word for sheet in sheets for word in sheet.values()) == PETS
    assert dict(draw_numbered_words(old, 0, 2)) == sheets[0]


def test_a_reshuffle_puts_no_card_on_both_sheets(make, out, deck):
    make("--deck", deck, "--words", 3)
    number = make("--deck", deck)
    assert (
        sorted(word for team in (0, 1) for word in read_printed(out, number, team).values()) == PETS
    )


def test_a_set_can_be_printed_again_in_large_type(make, out):
    number = make("--seed", 1, "--category", "Animals", "--difficulty", "easy", "--words", 9)
    assert make("--set", number, "--large") == number
    assert read_printed(out, number, 0, "-large") == read_printed(out, number, 0)
    cards = load_library().get_sheet_set(number).teams[0]
    assert {(card.category, card.difficulty) for card in cards} == {("animals", "easy")}


def test_the_same_seed_makes_the_same_set(make):
    assert make("--seed", 5) == make("--seed", 5) != make("--seed", 6)


def test_cards_stay_text_on_the_page_and_fit_a_braille_line(make, out, deck):
    cards = {"<script>alert(1)</script> & {title}", "a piñata as big as a double-decker bus"}
    deck.write_text("\n".join(cards), encoding="utf-8")
    number = make("--deck", deck)
    assert {read_printed(out, number, team)[1] for team in (0, 1)} == cards
    lines = [line for path in out.glob("*.txt") for line in path.read_text("ascii").splitlines()]
    assert max(map(len, lines)) <= 32
    assert any(line.startswith("1. a pinata") for line in lines)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--words", 5], "1 to 4 words"),
        (["--words", 0], "1 to 4 words"),
        (["--category", "nonsense"], "no category"),
        (["--set", 12], "not on this machine"),
    ],
)
def test_a_refusal_leaves_nothing_behind(make, out, deck, home, options, message):
    with pytest.raises(UserError, match=message):
        make("--deck", deck, *options)
    assert not out.exists()
    assert not home.exists()


@pytest.mark.parametrize(
    ("old", "new"), [('"version":1', '"version":2'), ("]]", ""), ("goat", "\\u001b[2J")]
)
def test_a_damaged_set_is_reported_and_kept(make, deck, old, new):
    path = get_sheet_set_path(make("--deck", deck))
    damaged = path.read_text().replace(old, new)
    path.write_text(damaged)
    library = load_library()
    assert library.list_sheet_sets() == []
    assert path.name in library.warnings[0]
    make("--deck", deck)
    assert path.read_text() == damaged


def test_two_sets_with_one_number_are_both_left_out(make, deck):
    path = get_sheet_set_path(make("--deck", deck))
    path.with_name("copy.json").write_text(path.read_text().replace('"cat"', '"yak"'))
    library = load_library()
    assert library.list_sheet_sets() == []
    assert "Two sets" in library.warnings[0]


def test_a_set_that_cannot_be_kept_is_not_offered_for_printing(make, home, capsys):
    home.mkdir(exist_ok=True)
    (home / "sheets").touch()
    with pytest.raises(UserError, match="cannot be written"):
        make()
    assert capsys.readouterr().out == ""
