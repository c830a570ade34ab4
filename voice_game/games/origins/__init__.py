"""Origins: players tell the history of a saying, true or invented."""

from voice_game.games.origins.game import Origins

__all__ = ["Origins"]
