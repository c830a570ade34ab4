"""A data directory written by release 0.1 must open whole in every later release."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from support.command import play_typed, run_command
from support.web_clients import GameServer

from voice_game.core.settings import Settings
from voice_game.games.registry import GAMES
from voice_game.storage.data_directory import DataDirectory
from voice_game.storage.deck_repository import load_library
from voice_game.web.session_tokens import ClientRole

RELEASE = Path(__file__).parents[1] / "data/release-0.1"


@pytest.fixture(autouse=True)
def stored_home(home):
    shutil.copytree(RELEASE / "home", home)


def keep_only_match(home, number):
    for path in home.glob("matches/*.json"):
        if path.stem != str(number):
            path.unlink()


def test_settings_load_and_keep_their_comment(home):
    rules = {"timer": "2", "gestures": "banned", "chaos": "none"}
    expected = Settings(
        speed=1.2, verbosity="brief", speech_volume=5, effects_volume=6, rules=rules
    )
    assert DataDirectory().load_settings({}) == expected
    original = (home / "settings.toml").read_text()
    play_typed("volume 4\n")
    assert (home / "settings.toml").read_text() == original.replace("volume = 5", "volume = 4")


def test_decks_load():
    decks = {deck["name"]: deck for deck in json.loads(run_command("decks", "--json").stdout)}
    counts = {name: (d["cards"], d["with_clues"]) for name, d in decks.items() if d["own"]}
    assert counts == {
        "our trip": (5, 0),
        "house": (3, 3),
        "family sayings": (2, 0),
        "our chaos": (2, 0),
    }


def test_the_one_undealt_card_is_drawn_next():
    library = load_library()
    assert library.warnings == []
    assert library.draw_card("our trip").word == "ready, steady, go"


def test_a_sheet_set_prints_the_same_text(tmp_path):
    assert run_command("sheets", "--set", 991, "--out", tmp_path).returncode == 0
    for name in "sheet-991-team-1.txt", "sheet-991-team-2.txt":
        assert (tmp_path / name).read_bytes() == (RELEASE / "printed" / name).read_bytes()


@pytest.mark.parametrize(
    ("number", "typed", "expected"),
    [
        (1, "", ["sheet set 991", "Lions 0 and Tigers 2"]),
        (2, "final answer kettle\n", ["Red 0 and Blue 1", "Red 0 and Blue 2"]),
    ],
)
def test_word_game_resumes(home, number, typed, expected):
    keep_only_match(home, number)
    output = play_typed(f"resume\n{typed}")
    assert [text for text in expected if text not in output] == []


def test_origins_resumes_with_its_phones_and_answer():
    server = GameServer("resume", library=load_library())
    try:
        assert (
            "Ann on 0, Ben on 2 and Cat on 0" in server.spoken_text
            and "full Nelson" in server.spoken_text
        )
        assert server.session.game.round.written_answers == {2: "It began at a wedding"}
        assert [t.name for t in server.web_server.tokens.list_by_role(ClientRole.PLAYER)] == [
            "Ann",
            "Ben",
            "Cat",
        ]
    finally:
        server.stop()


@pytest.mark.parametrize("number", [1, 2, 3])
def test_match_is_encoded_with_the_same_keys_and_values(home, number):
    saved = json.loads((home / f"matches/{number}.json").read_bytes())
    game = GAMES[saved["game"]].from_snapshot(saved["state"], load_library())
    assert json.loads(msgspec.json.encode(game)) == saved["state"]
