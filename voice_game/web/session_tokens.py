"""Authenticates clients. A correct room code is exchanged for a token, which the page keeps.

Invariants:
- Each player's name, and the shared phone, belongs to at most one token.
- The room code is new on every run. A token outlives a run only for its own match, and is valid
  only once that match is resumed. Only digests of tokens are saved.
"""

import hashlib
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

from voice_game.core.serialization import stored
from voice_game.web.messages import Hello, RequestError
from voice_game.web.rate_limits import LoginBackoff, TokenBucket, create_per_address

CODE_DIGITS = 6
MAX_TOKENS = 48

type MatchKey = tuple[int, int]  # the match's number, which can be reused, and its seed


class ClientRole(StrEnum):
    NEWCOMER = "newcomer"
    PLAYER = "player"
    SHARED = "shared"
    SCOREBOARD = "scoreboard"


@dataclass(eq=False)
class SessionToken:
    role: ClientRole = ClientRole.NEWCOMER
    name: str = ""  # of a player; the seat is looked up from it, because seats can shift
    is_connected: bool = False
    rate_limit: TokenBucket = field(default_factory=lambda: TokenBucket(burst=20, interval=0.25))


class SavedTokens(Struct):
    match_key: MatchKey = stored("match")
    roles: dict[str, tuple[ClientRole, str]] = stored("held")  # digest -> (role, name)


def _hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenRegistry:
    def __init__(self, save_tokens: Callable[[SavedTokens | None], None]) -> None:
        self.code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self.suspended: SavedTokens | None = None  # from an earlier run, until its match resumes
        self._tokens: dict[str, SessionToken] = {}
        self._get_backoff = create_per_address(LoginBackoff)
        self._get_issue_limit = create_per_address(lambda: TokenBucket(burst=24, interval=10))
        self._save_tokens = save_tokens
        self._last_saved: SavedTokens | None = None

    def is_suspended(self, secret: str) -> bool:
        return bool(self.suspended and _hash_secret(secret) in self.suspended.roles)

    def authenticate(self, hello: Hello, address: str) -> tuple[str, SessionToken]:
        """Return the client's secret and its token, or raise `RequestError`."""
        if token := self._tokens.get(_hash_secret(hello.token)):
            return hello.token, token
        if not hello.code:
            raise RequestError("")
        backoff = self._get_backoff(address)
        if seconds := math.ceil(backoff.remaining_lockout):
            raise RequestError(f"Too many wrong codes. Try again in {seconds} seconds.")
        if not secrets.compare_digest(hello.code.encode(), self.code.encode()):
            backoff.record_failure()
            raise RequestError(
                "That isn't the room code. To hear it, say: referee, how do we join?"
            )
        if not self._get_issue_limit(address).try_acquire():
            raise RequestError("This device has joined too often. Try again in a minute.")
        if len(self._tokens) >= MAX_TOKENS:
            self._evict_token()
        secret = hello.token if self.is_suspended(hello.token) else secrets.token_urlsafe()
        return secret, self._tokens.setdefault(_hash_secret(secret), SessionToken())

    def _evict_token(self) -> None:
        for role in ClientRole.NEWCOMER, ClientRole.SCOREBOARD:
            for digest, token in self._tokens.items():
                if token.role is role and not token.is_connected:
                    del self._tokens[digest]
                    return
        raise RequestError("The room is full. Close the page on another device, then try again.")

    def list_by_role(self, role: ClientRole) -> list[SessionToken]:
        return [token for token in self._tokens.values() if token.role is role]

    def find_holder(self, role: ClientRole, name: str = "") -> SessionToken | None:
        tokens = self.list_by_role(role)
        return next((token for token in tokens if token.name.casefold() == name.casefold()), None)

    def assign_role(self, token: SessionToken, role: ClientRole, name: str = "") -> None:
        is_exclusive = role in (ClientRole.PLAYER, ClientRole.SHARED)
        if is_exclusive and (holder := self.find_holder(role, name)):
            holder.role, holder.name = ClientRole.NEWCOMER, ""
        token.role, token.name = role, name

    def sync_with_match(self, match_key: MatchKey | None) -> None:
        """Restore the suspended tokens if their match has resumed, and save the current ones."""
        if self.suspended and self.suspended.match_key == match_key:
            for digest, (role, name) in self.suspended.roles.items():
                self.assign_role(self._tokens.setdefault(digest, SessionToken()), role, name)
            self.suspended = None
        roles: dict[str, tuple[ClientRole, str]] = {
            digest: (token.role, token.name)
            for digest, token in self._tokens.items()
            if token.role is not ClientRole.NEWCOMER
        }
        current = SavedTokens(match_key, roles) if match_key and roles else None
        if current != self._last_saved:
            self._last_saved = current
            self._save_tokens(current)
