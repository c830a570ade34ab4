"""A game is one module and one content file."""

import os
import shutil
from pathlib import Path

import pytest
from support.command import run_command

import voice_game
from voice_game.core.paths import CONTENT_DIRECTORY
from voice_game.dialog.catalog import load_catalog
from voice_game.games.registry import GAMES

GUIDE = Path(__file__).parents[2] / "docs/adding-a-game.md"


def read_code_block(language):
    return GUIDE.read_text("utf-8").split(f"```{language}\n")[1].split("```")[0]


def test_the_guide_s_example_plays_and_resumes_with_no_other_edit(tmp_path):
    package = shutil.copytree(Path(voice_game.__file__).parent, tmp_path / "voice_game")
    content = shutil.copytree(CONTENT_DIRECTORY, package / "content")
    (package / "games/countdown.py").write_text(read_code_block("python"))
    (content / "games/countdown.toml").write_text(read_code_block("toml"))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    first = run_command("play", "countdown", "--text", typed="start\ntake 2\n", **options)
    assert first.stderr == "" and "5 left." in first.stdout
    second = run_command("--text", typed="resume\ntake 3\ntake 2\n", **options)
    assert "Catch Phrase, Countdown, Host or Origins" in second.stdout
    assert second.stderr == "" and "That was the last one!" in second.stdout


@pytest.mark.parametrize("name", GAMES)
def test_catalog_words_exactly_the_options_of_each_house_rule(name):
    worded = {key: set(rule.options) for key, rule in load_catalog(name).rules.items()}
    assert worded == {key: set(v) for key, v in GAMES[name].RULES.list_options().items()}
