"""Spoken help: the main commands, then one topic at a time, to keep each response short."""

import unicodedata
from dataclasses import dataclass
from typing import get_args

from voice_game.core.effects import say
from voice_game.core.outputs import Steps
from voice_game.dialog.catalog import Topic
from voice_game.dialog.router import CommandRouter
from voice_game.games.commands import CommandHandler, SlotValues, move

UNLISTED_COMMANDS = ("help", "help_with", "settings")  # the list of topics covers these


@dataclass
class HelpCommands(CommandHandler):
    router: CommandRouter

    def get_slot_values(self) -> SlotValues:
        legal_topics = {command.topic for command in self.router.get_commands().values()}
        return {"topic": {topic: topic for topic in get_args(Topic) if topic in legal_topics}}

    @move("help")
    def list_main_commands(self) -> Steps:
        yield from self.list_topic(None)
        if topics := list(self.get_slot_values()["topic"]):
            command = self.router.session.catalog.commands["help_with"]
            key = "topics_after_wake_word" if self.router.needs_wake_word(command) else "topics"
            yield say(key, most=", ".join(topics[:-1]), last=topics[-1])

    @move("help_with")
    def list_topic(self, topic: Topic | None) -> Steps:
        router = self.router
        commands = [
            command
            for name, command in router.get_commands().items()
            if command.spoken and command.topic == topic and name not in UNLISTED_COMMANDS
        ]
        for key, prefixed in ("can_say", False), ("can_say_after_wake_word", True):
            if names := [c.display_name for c in commands if router.needs_wake_word(c) == prefixed]:
                yield say(key, commands="; ".join(names))
        router.session.stop_clock_while_speaking()

    @move("settings")
    def list_settings(self) -> Steps:
        yield from self.list_topic("settings")

    @move("keys", when=lambda self: self.router.session.equipment.has_keyboard)
    def list_keys(self) -> Steps:
        commands = self.router.get_commands().values()
        yield say("keys", keys="; ".join(f"{_name_key(c.key)}, {c.display_name}" for c in commands))
        self.router.session.stop_clock_while_speaking()


def _name_key(key: str) -> str:
    """Spell out punctuation and case, which a synthesizer would not pronounce."""
    if key.isalnum():
        return f"capital {key}" if key.isupper() else key
    return unicodedata.name(key).lower()
