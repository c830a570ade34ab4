"""What the screens and the recognizer are given in place of the game state."""

from dataclasses import dataclass, replace

from voice_game.core.effects import Sound
from voice_game.core.hardware import MicrophoneSelection, PrivateChannel
from voice_game.core.outputs import Caption, Transcript
from voice_game.core.speech import Focus, Role
from voice_game.dialog.catalog import get_title
from voice_game.dialog.intent_parser import expand_phrasings, prepend_wake_word
from voice_game.dialog.lobby import LobbyPhase
from voice_game.dialog.responses import render_response
from voice_game.dialog.router import CommandRouter
from voice_game.games.base import Secret


@dataclass(frozen=True)
class PublicView:
    title: str
    status: str
    standings: list[tuple[str, int]]


class Views:
    def __init__(self, router: CommandRouter) -> None:
        self.router, self.session = router, router.session

    def get_public_view(self) -> PublicView:
        session = self.session
        return PublicView(
            get_title(session.game_name) if session.is_game_chosen else "Voice Game",
            render_response(session.get_status(), session.catalog),
            session.game.get_standings() if session.game else [],
        )

    def get_secrets(self, channel: PrivateChannel) -> list[Secret]:
        game = self.session.running_game
        return (
            [secret for secret in game.get_secrets() if secret.channel is channel] if game else []
        )

    def get_focus(self) -> Focus:
        session, router, slot_values = self.session, self.router, self.router.get_slot_values()
        focus = game.get_focus() if (game := session.running_game) else Focus()
        phrases = [
            prepend_wake_word(phrase) if router.needs_wake_word(command) else phrase
            for command in router.get_commands().values()
            if command.spoken
            for phrase in expand_phrasings(command, slot_values)
        ]
        is_roll_call = not session.game and session.lobby.phase is LobbyPhase.ROLL_CALL
        dictation = focus.dictation or is_roll_call
        return replace(focus, phrases=(*focus.phrases, *phrases), dictation=dictation)

    def get_microphones(self) -> MicrophoneSelection:
        if self.session.is_dictating:
            return MicrophoneSelection.HEADSET
        game = self.session.running_game
        if game and (focus := game.get_focus()).card and focus.role is Role.ROOM:
            giver_channel = game.setup.get_channel(game.setup.find_seat(focus.giver) or 0)
            if giver_channel is not PrivateChannel.EARPIECE:
                return MicrophoneSelection.ROOM
        return MicrophoneSelection.BOTH


def format_caption(caption: Caption) -> str:
    if isinstance(caption, Sound):
        return f"[{caption}]"
    prefix = "Heard: " if isinstance(caption, Transcript) else ""
    return prefix + "".join(filter(str.isprintable, caption.text))
