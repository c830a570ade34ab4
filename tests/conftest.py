import pytest
from hypothesis import Phase, settings

from voice_game.lexicon import database, dictionary

dictionary.set_source(database.LexiconDatabase())

# Shrinking a whole failed match takes minutes, so a failure is shown as it was found.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the developer's own settings, saves and decks."""
    directory = tmp_path / "home"
    monkeypatch.setenv("VOICE_GAME_HOME", str(directory))
    monkeypatch.setenv("VOICE_GAME_PHONES", "127.0.0.1:0")
    return directory
