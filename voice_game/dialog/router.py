"""Finds the commands that are legal now, and the handler of each."""

from voice_game.dialog.catalog import Command
from voice_game.dialog.intent_parser import SLOT_PATTERN
from voice_game.dialog.lobby import LobbyPhase
from voice_game.dialog.match_options import MatchOptionCommands
from voice_game.dialog.seating import SeatingCommands
from voice_game.dialog.session import PAUSED_PHASES, GameSession, SessionPhase
from voice_game.games.commands import CommandHandler, SlotValues

CONFIRMATION_COMMANDS = ("yes", "no", "help", "repeat")


class CommandRouter:
    def __init__(self, session: GameSession) -> None:
        self.session = session
        self.global_handlers: list[list[CommandHandler]] = []  # see `_list_handler_groups`

    def _list_handler_groups(self) -> list[list[CommandHandler]]:
        """Return the active handlers, by priority. Within a group, catalog order decides."""
        session, game, groups = self.session, self.session.game, list(self.global_handlers)
        options = MatchOptionCommands(session)
        if not game:
            is_setting_up = session.lobby.phase is LobbyPhase.SETTING_UP
            return [[session.lobby], [options] if is_setting_up else [], *groups]
        if session.phase in PAUSED_PHASES:
            groups.append([options])
        else:
            groups = [[game], *groups, [options] if game.is_between_rounds else []]
        if game.is_between_rounds and not game.is_over:
            groups.append([SeatingCommands(game)])
        return groups

    def get_handlers(self, seat: int | None = None) -> dict[str, CommandHandler]:
        """Return the handler of each move that is legal for the room, or for `seat`'s phone."""
        game, order = self.session.game, list(self.session.catalog.commands)
        groups = self.global_handlers if self.session.confirmation else self._list_handler_groups()
        handlers: dict[str, CommandHandler] = {}
        for group in groups:
            legal = {name: handler for handler in group for name in handler.get_legal_moves()}
            for name in sorted(legal, key=order.index):
                if not game or legal[name] is not game:
                    is_allowed = not self.session.confirmation or name in CONFIRMATION_COMMANDS
                elif seat is None:
                    is_allowed = game.is_allowed_for_room(name)
                else:
                    is_allowed = game.is_allowed_for_seat(seat, name)
                if is_allowed:
                    handlers.setdefault(name, legal[name])
        return handlers

    def get_commands(self) -> dict[str, Command]:
        return {name: self.session.catalog.commands[name] for name in self.get_handlers()}

    def get_slot_values(self) -> SlotValues:
        session = self.session
        handlers = [handler for group in self.global_handlers for handler in group]
        handlers += [MatchOptionCommands(session)] if session.game_name else []
        handlers.append(session.game or session.lobby)
        return {slot: v for handler in handlers for slot, v in handler.get_slot_values().items()}

    def needs_wake_word(self, command: Command) -> bool:
        session = self.session
        if command.wake == "never" or session.confirmation:
            return False
        if not session.game:
            return session.phase is SessionPhase.ASLEEP
        is_paused = session.phase is SessionPhase.PAUSED
        return command.wake == "match" or session.game.needs_wake_word or is_paused

    def find_by_key(self, key: str) -> str | None:
        """Return the name of the legal command that is bound to `key`."""
        return next((name for name, c in self.get_commands().items() if c.key == key), None)

    def get_key_prefix(self, key: str) -> str | None:
        """Return the words before the first slot of `key`'s command, or None if it has no slot."""
        name = self.find_by_key(key)
        prefix, *slots = SLOT_PATTERN.split(self.get_commands()[name].phrasings[0] if name else "")
        return prefix if slots else None
