"""A saved match that is well formed but impossible is set aside, with a message."""

import json
import shutil
from pathlib import Path

import pytest
from support.command import play_typed

from voice_game.storage.data_directory import DataDirectory
from voice_game.storage.deck_repository import load_library

RELEASE = Path(__file__).parents[1] / "data/release-0.1"
CATCH_PHRASE, HOST, ORIGINS = 1, 2, 3


@pytest.mark.parametrize("name", ["match-dispute-null.json", "match-unknown-rule.json"])
def test_damaged_match_is_set_aside_and_play_continues(home, name):
    (home / "matches").mkdir(parents=True)
    shutil.copy(RELEASE / "damaged" / name, home / "matches/1.json")
    output = play_typed("resume\nstart\n")
    assert "I've set it aside as 1.damaged-1" in output and "Red to start" in output
    assert (home / "matches/1.damaged-1").read_bytes() == (RELEASE / "damaged" / name).read_bytes()


@pytest.mark.parametrize(
    ("number", "path", "value"),
    [
        (CATCH_PHRASE, "at.team", 2),
        (CATCH_PHRASE, "at.scores", [0]),
        (CATCH_PHRASE, "at.timer.peak", 0),
        (CATCH_PHRASE, "doubts", []),
        (CATCH_PHRASE, "setup.first", 4),
        (CATCH_PHRASE, "setup.teams", ["", "Tigers"]),
        (CATCH_PHRASE, "setup.rules.timer", "11"),
        (CATCH_PHRASE, "setup.rules.way", "know_it"),
        (CATCH_PHRASE, "dispute", {"claim": "foul", "asked": 0, "phase": "guessing"}),
        (HOST, "card", None),
        (HOST, "clues_given", 4),
        (ORIGINS, "scores", [0, 2]),
        (ORIGINS, "round.dealer", 3),
        (ORIGINS, "round.cards", []),
        (ORIGINS, "round.written", {"7": "It began at a wedding"}),
        (ORIGINS, "phase", "verdict"),
        (ORIGINS, "setup.rules.secrets", "phone"),
    ],
)
def test_each_impossible_value_is_detected(home, number, path, value):
    saved = json.loads((RELEASE / f"home/matches/{number}.json").read_bytes())
    *parent_keys, key = path.split(".")
    parent = saved["state"]
    for parent_key in parent_keys:
        parent = parent[parent_key]
    parent[key] = value
    (home / "matches").mkdir(parents=True)
    (home / "matches/1.json").write_text(json.dumps(saved))
    storage = DataDirectory()
    assert storage.load_matches(load_library(seed=1)) == []
    assert storage.warnings == ["A saved match is damaged. I've set it aside as 1.damaged-1."]
