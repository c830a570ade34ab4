"""A game in progress, with its undo history."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from voice_game.core.outputs import SavedMatch
from voice_game.games.base import Game
from voice_game.games.commands import IllegalMoveError

MAX_UNDOS = 100


@dataclass
class Match:
    number: int
    game: Game
    undo_stack: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=MAX_UNDOS))
    redo_stack: list[dict[str, Any]] = field(default_factory=list)

    def save_checkpoint(self) -> None:
        self.undo_stack.append(self.game.take_snapshot())
        self.redo_stack.clear()

    def undo(self) -> None:
        if not self.undo_stack:
            raise IllegalMoveError("nothing_to_undo")
        self.redo_stack.append(self.game.take_snapshot())
        self._restore_snapshot(self.undo_stack.pop())

    def redo(self) -> None:
        self.undo_stack.append(self.game.take_snapshot())
        self._restore_snapshot(self.redo_stack.pop())

    def to_saved_match(self) -> SavedMatch:
        state = None if self.game.is_over else self.game.take_snapshot()
        return SavedMatch(self.number, self.game.NAME, state)

    def _restore_snapshot(self, state: dict[str, Any]) -> None:
        """Restore the play and the seating, but keep the rest of the current setup."""
        setup = self.game.setup
        self.game = self.game.from_snapshot(state, self.game.library)
        if (restored := self.game.setup).names != setup.names:
            setup.players, setup.first_seat = restored.players, restored.first_seat
        self.game.setup = setup
