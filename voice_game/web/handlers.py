"""Authorizes a client's requests, and turns them into actions. It never changes game state itself.

Invariants:
- Nothing is taken from a phone that is connected.
- A claim that could reveal another player's secret needs a spoken confirmation, which no phone
  can give. That is any claim during a match, and any claim to a disconnected phone's role.
- A refusal goes only to the phone that caused it, since it may concern a secret.
"""

import asyncio

from voice_game.core.actions import Action, Actor, LeaveSeat, Move, Payload, PhoneClaim, Source
from voice_game.core.hardware import PrivateChannel
from voice_game.dialog.phone_claims import resolve_player_name
from voice_game.dialog.responses import render_response
from voice_game.dialog.runner import DialogRunner
from voice_game.dialog.session import Confirmation
from voice_game.games.commands import IllegalMoveError
from voice_game.games.setup import MAX_PLAYERS
from voice_game.web import controls
from voice_game.web.messages import ClientRequest, Leave, Play, RequestError, Share, Sit, Watch
from voice_game.web.rate_limits import TokenBucket
from voice_game.web.session_tokens import ClientRole, SessionToken, TokenRegistry

CONFIRMATION_TIMEOUT = 30.0  # seconds, after which a claim is refused and play continues


class RequestHandler:
    def __init__(self, runner: DialogRunner, tokens: TokenRegistry) -> None:
        self.runner, self.tokens = runner, tokens
        self.dialog, self.session = runner.dialog, runner.dialog.session
        self._last_confirmation: tuple[Confirmation, SessionToken] | None = None  # and its cause
        self._confirmation_limit = TokenBucket(burst=MAX_PLAYERS, interval=CONFIRMATION_TIMEOUT)

    def get_seat(self, token: SessionToken) -> int | None:
        return self.session.setup.find_seat(token.name) if token.role is ClientRole.PLAYER else None

    def get_role(self, token: SessionToken) -> ClientRole:
        is_unseated = token.role is ClientRole.PLAYER and self.get_seat(token) is None
        return ClientRole.NEWCOMER if is_unseated else token.role

    def release_unseated(self) -> None:
        """Drop the names that a match has started without. A roll call does not drop them."""
        for token in self.tokens.list_by_role(ClientRole.PLAYER):
            if self.session.game and self.get_seat(token) is None:
                self.tokens.assign_role(token, ClientRole.NEWCOMER)

    def uses_other_channel(self, token: SessionToken) -> bool:
        """Return whether the player's secrets have been redirected away from their phone."""
        seat = self.get_seat(token)
        return seat is not None and self.session.setup.get_channel(seat) is not PrivateChannel.PHONE

    def owns_confirmation(self, token: SessionToken) -> bool:
        return self._last_confirmation == (self.session.confirmation, token)

    def can_leave(self, token: SessionToken) -> bool:
        is_in_match = self.get_seat(token) is not None and bool(self.session.game)
        return self.get_role(token) is not ClientRole.NEWCOMER and not is_in_match

    def list_offers(self, token: SessionToken) -> list[controls.Offer]:
        can_play = self.get_role(token) in (ClientRole.PLAYER, ClientRole.SHARED)
        if not can_play or (self.session.confirmation and not self.owns_confirmation(token)):
            return []
        return controls.list_offers(self.dialog.router, self.get_seat(token))

    def handle_request(self, token: SessionToken, request: ClientRequest) -> None:
        is_newcomer = self.get_role(token) is ClientRole.NEWCOMER
        if is_newcomer and self.owns_confirmation(token):
            raise RequestError("Wait for the table to answer.")
        match request:
            case Play():
                self._play_move(token, request)
            case Leave() if self.can_leave(token):
                if self.get_seat(token) is not None:
                    self._submit_action(token, LeaveSeat())
                self.tokens.assign_role(token, ClientRole.NEWCOMER)
            case Sit() if self.uses_other_channel(token) and request.name == token.name:
                self._submit_claim(token, token.name, needs_confirmation=False)
            case Sit() if is_newcomer:
                self._claim_seat(token, request.name)
            case Share() if is_newcomer:
                self._claim_shared_phone(token)
            case Watch() if is_newcomer:
                self.tokens.assign_role(token, ClientRole.SCOREBOARD)
            case _:
                raise RequestError(controls.NOT_NOW)

    def apply_claim(self, claim: PhoneClaim) -> None:
        """Give its role to the client whose `claim` the dialog manager has granted."""
        assert isinstance(claim.client, SessionToken)
        role = ClientRole.PLAYER if claim.player_name else ClientRole.SHARED
        self.tokens.assign_role(claim.client, role, claim.player_name or "")

    def _play_move(self, token: SessionToken, play: Play) -> None:
        offer = next((offer for offer in self.list_offers(token) if offer.name == play.move), None)
        if not offer:
            raise RequestError(controls.NOT_NOW)
        slots = controls.parse_slots(offer, play.slots, self.dialog.router.get_slot_values())
        self._submit_action(token, Move(offer.name, slots), play.state_version)

    def _claim_seat(self, token: SessionToken, text: str) -> None:
        try:
            name = resolve_player_name(self.session, text)
        except IllegalMoveError as error:
            raise RequestError(render_response(error.response, self.session.catalog)) from None
        is_seated = self.session.setup.find_seat(name) is not None
        holder = self.tokens.find_holder(ClientRole.PLAYER, name) if is_seated else None
        if holder and holder.is_connected:
            raise RequestError(f"Another phone is playing as {name}. Choose a different name.")
        self._submit_claim(token, name, needs_confirmation=bool(holder or self.session.game))

    def _claim_shared_phone(self, token: SessionToken) -> None:
        holder = self.tokens.find_holder(ClientRole.SHARED)
        if holder and holder.is_connected:
            raise RequestError("Another phone is already being passed around.")
        # Where players have their own phones, a shared one could act for any of them.
        channels = self.session.setup.channels
        is_unexpected = (
            PrivateChannel.PHONE in channels and PrivateChannel.SHARED_PHONE not in channels
        )
        self._submit_claim(token, None, bool(holder or self.session.game or is_unexpected))

    def _submit_claim(
        self, token: SessionToken, name: str | None, needs_confirmation: bool
    ) -> None:
        # A "yes" that was meant for another question must not grant the claim.
        is_busy = "yes" in self.dialog.router.get_handlers()
        if needs_confirmation and (is_busy or not self._confirmation_limit.try_acquire()):
            raise RequestError("The table is busy. Try again in a moment.")
        self._submit_action(token, PhoneClaim(name, needs_confirmation, token))
        if needs_confirmation:
            loop = asyncio.get_running_loop()
            loop.call_later(CONFIRMATION_TIMEOUT, self._expire_claim, self.session.confirmation)

    def _expire_claim(self, confirmation: Confirmation | None) -> None:
        if self.session.confirmation is confirmation:
            self.runner.submit_input(Move("no"), Source.TIMEOUT)

    def _submit_action(
        self, token: SessionToken, payload: Payload, version: int | None = None
    ) -> None:
        actor, previous = Actor(Source.PHONE, self.get_seat(token)), self.session.confirmation
        action = Action(payload, actor, self.dialog.state_version if version is None else version)
        if refusal := self.runner.submit_private_action(action):
            raise RequestError(refusal)
        if (confirmation := self.session.confirmation) and confirmation is not previous:
            self._last_confirmation = confirmation, token
