"""The changes to the seating that a phone causes by joining or leaving."""

from voice_game.core.actions import PhoneClaim
from voice_game.core.effects import StopSpeech, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import ClaimGranted, Steps
from voice_game.dialog.lobby import normalize_name
from voice_game.dialog.session import GameSession
from voice_game.games.commands import IllegalMoveError


def resolve_player_name(session: GameSession, text: str) -> str:
    """Return the name that a phone gets by entering `text`. During a match it must be seated."""
    name = normalize_name(text)
    if (seat := session.setup.find_seat(name)) is not None:
        return session.setup.players[seat].name
    if session.game:
        raise IllegalMoveError("match_under_way")
    return name


def handle_claim(session: GameSession, claim: PhoneClaim) -> Steps:
    def grant_and_resume() -> Steps:
        yield from _grant_claim(session, claim)
        yield from game.resume_play() if (game := session.running_game) else ()

    if claim.needs_confirmation:
        question = say(
            "wants_seat" if claim.player_name else "wants_sharing", name=claim.player_name
        )
        yield from (StopSpeech.ROOM, session.request_confirmation(question, grant_and_resume))
    else:
        yield from _grant_claim(session, claim)


def _grant_claim(session: GameSession, claim: PhoneClaim) -> Steps:
    setup, session.idle_seconds = session.setup, 0
    if claim.player_name is None:
        # Only the default changes, so players with their own phones keep them.
        if PrivateChannel.SHARED_PHONE not in setup.channels:
            setup.default_channel = PrivateChannel.SHARED_PHONE
        yield say("shared")
    else:
        name = resolve_player_name(session, claim.player_name)
        if (seat := setup.find_seat(name)) is not None and session.game:
            setup.players[seat].channel = PrivateChannel.PHONE
            yield say("joined", player=name)
        else:
            yield from session.lobby.seat_player(name, by_phone=True)
    yield ClaimGranted(claim)


def leave_seat(session: GameSession, seat: int | None) -> Steps:
    if seat is None or session.game:
        raise IllegalMoveError("not_now")
    session.lobby.phone_names.discard(session.setup.players[seat].name.casefold())
    yield from session.lobby.remove_player(seat)
