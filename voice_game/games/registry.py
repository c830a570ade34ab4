"""Discovers the games: for each content/games/NAME.toml, the `Game` in this package's NAME."""

import importlib
import inspect

from voice_game.core.paths import list_game_names
from voice_game.games.base import Game


def _import_game(name: str) -> type[Game]:
    classes = inspect.getmembers(importlib.import_module(f"{__package__}.{name}"), inspect.isclass)
    (game_class,) = (member for _, member in classes if vars(member).get("NAME") == name)
    assert issubclass(game_class, Game)
    return game_class


GAMES = {name: _import_game(name) for name in list_game_names()}
