"""Decks read the same however they were saved, or say why they cannot be read."""

import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_game.core.cards import Card, Certainty, ChaosCard, Difficulty, Saying
from voice_game.core.errors import UserError
from voice_game.decks import columnar_table, layout
from voice_game.decks.deck import DeckKind, normalize_key
from voice_game.storage import deck_text
from voice_game.storage.deck_text import read_deck

ROWS = [
    ["word", "category", "difficulty", "other answers", "clue 1", "clue 2"],
    ["piñata", "Party", "easy", "", "Full of sweets, briefly", 'Say "ouch"; it cannot'],
    ["Grandma's sofa", "", "", "Grandma's couch", "", ""],
    ["ready, steady, go", "Races", "hard", "ready, set, go", "", ""],
]
CARDS = (
    Card(
        "piñata",
        "party",
        Difficulty.EASY,
        clues=("Full of sweets, briefly", 'Say "ouch"; it cannot'),
    ),
    Card("Grandma's sofa", "family", answers=("Grandma's couch",)),
    Card("ready, steady, go", "races", Difficulty.HARD, answers=("ready, set, go",)),
)
WORDS = [card.word for card in CARDS]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    directory = tmp_path_factory.mktemp("decks")

    def read(saved, name="family.csv"):
        path = directory / name
        path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return read_deck(path)

    return read


def format_csv(rows, **dialect):
    saved = io.StringIO()
    csv.writer(saved, lineterminator="\n", **dialect).writerows(rows)
    return saved.getvalue()


@given(
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    order=st.permutations(range(6)),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    form=st.sampled_from(["NFC", "NFD"]),
    above=st.sampled_from([[], [["Our words"]], [["Words", "for Sunday"], [""] * 6]]),
    sep_line=st.booleans(),
    blanks=st.booleans(),
    curly=st.booleans(),
    name=st.sampled_from(["family.csv", "Family.TXT", "family.tsv"]),
)
def test_a_table_reads_the_same_however_it_is_saved(
    read,
    separator,
    quoting,
    line_end,
    encoding,
    order,
    case,
    form,
    above,
    sep_line,
    blanks,
    curly,
    name,
):
    rows = [[case(heading) for heading in ROWS[0]], *ROWS[1:], ["PINATA"] + [""] * 5]
    rows = [[row[place] for place in order] for row in rows]
    if blanks:
        rows = [spaced for row in rows for spaced in ([*row, ""], [""] * 7, [])]
    saved = format_csv(above + rows, delimiter=separator, quoting=quoting)
    saved = f"sep={separator}\n{saved}" if sep_line else saved
    saved = unicodedata.normalize(form, saved.replace("'", "’") if curly else saved)
    assert read(saved.replace("\n", line_end).encode(encoding), name).cards == CARDS


@pytest.mark.parametrize(
    "line",
    ["{}", "  {}\t", "7. {}", "7) {}", "7.\t{}", "7 - {}", "- {}", "* {}", "•\t{}", '"{}"', "{},"],
)
@pytest.mark.parametrize("name", ["family.txt", "family.csv"])
def test_a_list_may_be_numbered_bulleted_or_quoted(read, line, name):
    assert read("\n".join(map(line.format, WORDS)), name).card_texts == WORDS


@pytest.mark.parametrize(
    "above",
    [
        "Words\n",
        "Our deck\n\nWORD\n",
        "# Our deck\n",
        "Our deck:\n",
        "Our deck\n=====\n",
        "Family\n\n",
        "# voice-game deck version 1\n",
    ],
)
def test_a_list_may_have_a_title(read, above):
    assert read(above + "\n".join(WORDS), "family.txt").card_texts == WORDS


@pytest.mark.parametrize(
    "cards",
    [
        ["7 dwarfs", "3.14", "7-Eleven", "20,000 leagues", "#1 fan", '"Weird" music'],
        ["cat", "word", "card", "dog"],
        ["cards, dice and dominoes", "lock, stock and barrel", "salt,pepper"],
        ["word 1", "word 2"],
    ],
)
def test_cards_that_look_like_layout_are_kept(read, cards):
    assert read("\n".join(cards), "family.txt").card_texts == cards


def test_what_is_passed_over_is_noted(read):
    deck = read("Sunday\nword,owner\ncat,me\nCAT,you\n,nobody\nword,owner\n")
    assert deck.card_texts == ["cat"]
    assert deck.warnings == (
        'line 1: "Sunday" is read as a heading, not a card',
        'line 2: the column "owner" is not used',
        'line 4: "CAT" is left out, because it repeats line 3',
        "line 5: left out, because it has no word to say",
    )


def test_headings_and_lists_are_written_naturally(read):
    deck = read(
        "Word or phrase;Topic;Level;Also accept;Hints (hardest first)\n"
        'sofa;Home & Garden;Kids;couch, settee;"Soft\nSeats three"\n'
        "AC/DC;home and garden.;3;AC/DC band;Loud|Electric\n"
        "“stop; go”;;Children;n/a;\n"
    )
    assert deck.cards == (
        Card("sofa", "home and garden", "easy", ("couch", "settee"), "", ("Soft", "Seats three")),
        Card("AC/DC", "home and garden", "hard", ("AC/DC band",), "", ("Loud", "Electric")),
        Card("stop; go", "family", "easy"),
    )


def test_a_quiz_calls_its_word_the_answer(read):
    assert read("Clue,Answer\nIt purrs,cat").cards == (Card("cat", "family", clues=("It purrs",)),)


def test_a_name_is_the_word_unless_another_column_is(read):
    assert read("Name,Category\nElvis,music").card_texts == ["Elvis"]
    assert read("Name,Word\nAnn,sofa").card_texts == ["sofa"]


def test_a_spreadsheets_errors_are_not_cards(read):
    assert read("word,category\n#NAME?,x\n#REF!,x\n#1 fan,x").card_texts == ["#1 fan"]


def test_the_header_tells_the_kind(read):
    sayings = read("Saying,Origin,Fun fact,Certainty\nby and large,From sailing,Old,Likely")
    assert sayings.kind is DeckKind.ORIGINS
    assert sayings.sayings == (Saying("by and large", "From sailing", "", "Old", Certainty.LIKELY),)
    chaos = read("title,text,effect\nHush,Whisper your story.,")
    assert (chaos.kind, chaos.chaos) == (
        DeckKind.CHAOS,
        (ChaosCard("Hush", "Whisper your story."),),
    )


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("cat\r\npiñata".encode("cp1252"), "line 2: .* UTF-8"),
        ("cat\r\ndog\r\npiñata".encode("mac-roman"), "line 3: .* UTF-8"),
        ("café\n".encode() + "piñata".encode("cp1252"), "line 2: .* UTF-8"),
        ("cat, dog, horse, cow, sheep", "line 1: .* one card on a line"),
        ("cat".encode("utf-16-le"), "not plain text"),
        (b"PK\x03\x04 a renamed workbook", "spreadsheet or document"),
        (rb"{\rtf1 cat}", "spreadsheet or document"),
        ("cat,animals\ndog,animals", "line 1: .* no header"),
        ("cat, animals\ndog, animals", "line 1: .* no header"),
        ("a,x\nb,x\nc,x\nd,x\nword,category\nzoo,x", "line 1: .* no header"),
        ("word,category\ncat,animals\nstop, go,games", "line 3: .* more cells than headings"),
        ('word,category\n"cat,animals\ndog,animals', "line 2: .* quotation mark"),
        ('word,clues\ncat,"a\nb"\n"dog,c\n"hen",d', "line 4: .* quotation mark"),
        ("word,difficulty\ncat,easy\ndog,purple", 'line 3: "purple" is not a difficulty'),
        ("word,phrase,category\na,b,c", 'line 1: both "word" and "phrase"'),
        ("thing,category,difficulty\na,b,easy", 'line 1: no column is headed "word"'),
        ("phrase,origin\nby and large,", "line 2: .* has no origin"),
        ("# voice-game deck version 2\ncat", "line 1: the deck is version 2"),
        ("cat\n" + "o" * 101, "line 2: .* over 100 characters"),
        ("word,clue\ncat," + "o" * 1001, "line 2: .* over 1,000 characters"),
        ("cat\n" + "o" * 20_001, "line 2: .* over 20,000 characters"),
        ("word" + ",clue" * 50 + "\ncat", "line 1: .* 50 columns"),
        ("word,topic\n" + "".join(f"a{n},b{n}\n" for n in range(1002)), "1,000 categories"),
        ("", "has no cards"),
        ("word,category\n,,\n", "has no cards"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_file_that_cannot_be_read_safely_says_where_and_why(read, saved, message):
    with pytest.raises(UserError, match=rf"family\.csv.*{message}"):
        read(saved)


@pytest.mark.parametrize("name", ["family.xlsx", "family.numbers"])
def test_a_workbook_is_to_be_exported(tmp_path, name):
    with pytest.raises(UserError, match='export it as "CSV UTF-8"'):
        read_deck(tmp_path / name)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (deck_text, "MAX_BYTES", "MB"),
        (columnar_table, "MAX_CARDS", "3 cards"),
        (layout, "MAX_LINES", "3 lines"),
    ],
)
def test_a_deck_over_a_limit_is_refused(read, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(UserError, match=message):
        read("ant\nbee\ncat\ndog\neel\n")


def test_terminal_escapes_are_removed(read):
    saved = "\x1b[31mcat\x1b[0m\n\x1b]0;title\x07dog\nh\u202een\x08\n\x9b2Jowl"
    assert read(saved, "pe\x1b[1mts.txt").card_texts == ["cat", "dog", "hen", "owl"]


def test_accents_heaped_on_one_letter_are_cut_short(read):
    (card,) = read("cat" + "\u0301\u0316" * 5_000).card_texts
    assert normalize_key(card) == "cat"


PIECES = [*ROWS[0], "origin", "sep=", "cat", "1.", "é", *',;\t|"“”#: \n\r\x1b[\x07\x85\u202e']


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text() | st.binary(),
    st.sampled_from(["family.txt", "family.csv"]),
)
def test_any_file_gives_clean_distinct_cards_or_user_error(read, saved, name):
    try:
        deck = read(saved, name)
    except UserError as error:
        printed = [str(error)]
        assert name in printed[0]
    else:
        printed = [
            *deck.card_texts,
            *deck.warnings,
            *(clue for card in deck.cards for clue in card.clues),
        ]
        assert len(set(map(normalize_key, deck.card_texts))) == len(deck.card_texts) > 0
    assert not [mark for mark in "".join(printed) if unicodedata.category(mark) == "Cc"]
