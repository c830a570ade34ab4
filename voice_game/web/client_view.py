"""Builds what each client is sent: the public view, plus only what its token may see."""

from typing import Any

from voice_game.core.hardware import PrivateChannel
from voice_game.games.registry import GAMES
from voice_game.web.captions import CaptionHistory
from voice_game.web.controls import describe_offer
from voice_game.web.handlers import RequestHandler
from voice_game.web.invitation import Invitation
from voice_game.web.session_tokens import ClientRole, SessionToken


class ClientViewBuilder:
    """Reads the shared state once, for all the clients of one update."""

    def __init__(self, handler: RequestHandler, captions: CaptionHistory, invitation: Invitation):
        self.handler, self.captions, self.invitation = handler, captions, invitation
        dialog, self.session = handler.dialog, handler.session
        self._slot_values = dialog.router.get_slot_values()
        self._own_secrets = dialog.views.get_secrets(PrivateChannel.PHONE)
        self._shared_secrets = dialog.views.get_secrets(PrivateChannel.SHARED_PHONE)
        view = dialog.views.get_public_view()
        game, running = self.session.game, self.session.running_game
        self._public_fields = {
            "version": dialog.state_version,
            "title": view.title,
            "status": view.status,
            "standings": view.standings,
            "players": self._describe_players(),
            "in_match": bool(game),
            "over": bool(game and game.is_over),
            "running": bool(running),
            "word": bool(game and game.HAS_SECRET_WORDS),  # a secret is a word to describe
            "captions": captions.latest,
            "pace": captions.pace if running and running.needs_wake_word else "",
        }

    def _describe_players(self) -> list[dict[str, Any]]:
        setup, game_class = self.session.setup, GAMES.get(self.session.game_name)
        has_teams = game_class and game_class.has_teams(setup)
        tokens = self.handler.tokens.list_by_role(ClientRole.PLAYER)
        connected = {self.handler.get_seat(token) for token in tokens if token.is_connected}
        return [
            {
                "name": name,
                "team": setup.teams[seat % 2] if has_teams else "",
                "phone": seat in connected,
            }
            for seat, name in enumerate(setup.names)
        ]

    def build_view(self, token: SessionToken) -> dict[str, Any]:
        handler = self.handler
        role, seat = handler.get_role(token), handler.get_seat(token)
        secrets = [secret for secret in self._own_secrets if secret.seat == seat]
        secrets += self._shared_secrets if role is ClientRole.SHARED else []
        is_scoreboard = role is ClientRole.SCOREBOARD
        is_inviting = is_scoreboard and not self.session.game
        return self._public_fields | {
            "role": role,
            "name": token.name,
            "transcript": list(self.captions.recent) if is_scoreboard else None,
            "controls": [describe_offer(o, self._slot_values) for o in handler.list_offers(token)],
            "secrets": [secret.text for secret in secrets],
            "asking": handler.owns_confirmation(token),
            "may_leave": handler.can_leave(token),
            "elsewhere": handler.uses_other_channel(token),
            "invitation": self._describe_invitation() if is_inviting else None,
        }

    def _describe_invitation(self) -> dict[str, str]:
        invitation = self.invitation
        return {
            "address": invitation.address,
            "code": invitation.grouped_code,
            "image": invitation.image,
        }
