"""The stored state of an Origins match, and the operations that every variant shares.

Invariants:
- `scores` changes only when a turn or round is settled, so a pending ruling has no effect.
- Every move that changes the match validates first, then yields a `Checkpoint`, then mutates.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from msgspec import Struct

from voice_game.core.cards import ChaosCard, Saying
from voice_game.core.effects import Effects, Say, Sound, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.serialization import stored
from voice_game.games.base import Game
from voice_game.games.origins.house_rules import (
    DEFAULT_LENGTHS,
    InputMethod,
    MatchLength,
    OriginsRules,
    SabotageMethod,
    Variant,
)
from voice_game.games.origins.scoring import PhraseUse, Stance, get_leaders
from voice_game.games.setup import Player

MIN_PLAYERS = 3
MAX_LISTED_PLAYERS = 3  # longer lists of leaders or totals are not announced


class Phase(StrEnum):
    READY = "ready"  # between rounds
    WRITING = "writing"  # answers, stances and sabotage are being settled in secret
    STANCE = "stance"  # the teller is asked for theirs
    TELLING = "telling"
    TRUTH = "truth"  # the dealer says which answers were true
    BEST = "best"  # the dealer picks one: favourite, best wrong answer, best spin or fastest flip
    SABOTAGE = "sabotage"  # those on paper are announced
    BETTING = "betting"  # on a number of Potluck cards
    VERDICT = "verdict"  # the players check what the speaker heard in a story
    OVER = "over"


class ReplyState(StrEnum):
    """Whether the next utterance can be taken as the reply to the speaker's question."""

    ASKING = "asking"  # the speaker is still talking
    OPEN = "open"
    CHATTING = "chatting"  # other speech has intervened


class Sabotage(Struct, frozen=True):
    """One player's sabotage."""

    method: SabotageMethod | None = stored("method", None)  # None: it came too late
    target: int = stored("target", 0)


class Round(Struct):
    dealer: int = stored("dealer", 0)
    cards: list[Saying] = stored("cards", list)
    chaos: ChaosCard | None = stored("chaos", None)
    # Given in secret
    written_answers: dict[int, str] = stored("written", dict)
    stances: dict[int, Stance] = stored("stances", dict)
    sabotages: dict[int, Sabotage] = stored("plots", dict)
    submitted_seats: list[int] = stored("sealed", list)
    paper_ready: bool = stored("paper_ready", False)
    # Told
    teller: int = stored("teller", 0)
    story: str = stored("story", "")  # the tail of the transcript
    passed_seats: list[int] = stored("passed", list)
    answer_order: list[int] = stored("lineup", list)  # seats
    # Ruled
    is_revealed: bool = stored("revealed", False)
    true_seats: list[int] = stored("true", list)
    best_seat: int | None = stored("best", None)
    pending_ruling: list[int] | None = stored("proposed", None)  # awaits confirmation
    # Daisy chain and Potluck
    remaining_cards: int = stored("bet", 0)
    heard_indexes: list[int] = stored("heard", list)  # into `cards`
    uses: list[PhraseUse] = stored("uses", list)

    @property
    def effect(self) -> str:
        return self.chaos.effect.casefold() if self.chaos else ""


class OriginsState(Game[OriginsRules], kw_only=True):
    phase: Phase = stored("phase", Phase.READY)
    scores: list[int] = stored("scores", list)
    round_count: int = stored("rounds", 0)  # finished
    round: Round = stored("round", Round)
    saboteurs: list[int] = stored("saboteurs", list)  # have used theirs
    drawn_chaos_titles: list[str] = stored("chaos_seen", list)
    reply_state: ReplyState = stored("floor", ReplyState.OPEN)
    silence_seconds: float = stored("waited", 0.0)  # since the last prompt
    phase_start: float = stored("since", 0.0)  # by `clock`
    reminder_count: int = stored("reminders", 0)  # in this phase

    @property
    def variant(self) -> Variant:
        return self.setup.rules.variant

    @property
    def length(self) -> tuple[int, str]:
        """The (count, unit) that ends the match, where the unit is "points" or "rounds"."""
        length = self.setup.rules.length
        if length is MatchLength.DEFAULT:
            length = DEFAULT_LENGTHS[self.variant]
        number, unit = length.split()
        return int(number), unit

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def is_between_rounds(self) -> bool:
        return self.phase in (Phase.READY, Phase.OVER)

    def is_consistent(self) -> bool:
        round_, seats = self.round, range(len(self.setup.players))
        referenced_seats = [
            *(round_.dealer, round_.teller, round_.best_seat or 0, *self.saboteurs),
            *(*round_.written_answers, *round_.stances, *round_.sabotages),
            *(*round_.submitted_seats, *round_.passed_seats, *round_.answer_order),
            *(*round_.true_seats, *(sabotage.target for sabotage in round_.sabotages.values())),
        ]
        return (
            len(self.scores) == len(seats) >= MIN_PLAYERS
            and all(seat in seats for seat in referenced_seats)
            and all(index in range(len(round_.cards)) for index in round_.heard_indexes)
            and (bool(round_.cards) or self.is_between_rounds or self.phase is Phase.BETTING)
            and (self.phase is not Phase.VERDICT or len(round_.uses) == len(round_.cards))
            and super().is_consistent()
        )

    def get_turn_key(self) -> object:
        return self.phase, self.round_count, self.round.teller, tuple(self.round.cards)

    # Players

    @property
    def dealer(self) -> int:
        """The round's dealer or, between rounds, the next."""
        if self.is_between_rounds:
            return (self.setup.first_seat + self.round_count) % len(self.scores)
        return self.round.dealer

    def get_seats_after(self, seat: int) -> list[int]:
        """Return the other seats, clockwise from `seat`."""
        return [(seat + step) % len(self.scores) for step in range(1, len(self.scores))]

    def get_name(self, seat: int) -> str:
        return self.setup.players[seat].name

    def get_names(self, seats: Iterable[int]) -> list[str]:
        return [self.get_name(seat) for seat in seats]

    def get_spoken_names(self, seats: Iterable[int]) -> dict[str, int]:
        """Return `seats` by every spoken name, with the players' own names last."""
        selected = set(seats)
        known = self.setup.get_seats_by_name().items()
        return {name: seat for name, seat in known if isinstance(seat, int) and seat in selected}

    def get_seat_numbers(self, seats: Iterable[int]) -> dict[str, int]:
        """Return `seats` by bare number, which is accepted as the reply to a question."""
        selected = set(seats)
        return {n: seat for n, seat in self.setup.get_seats_by_number().items() if seat in selected}

    def get_input_method(self, seat: int) -> InputMethod:
        if self.setup.get_channel(seat) is PrivateChannel.PHONE:
            return InputMethod.PHONE
        configured = self.setup.rules.input_method
        has_shared_phone = self.setup.get_channel(seat) is PrivateChannel.SHARED_PHONE
        equipped = self.setup.has_headset or self.setup.has_keyboard or has_shared_phone
        needs_paper = configured is InputMethod.IN_TURN and not equipped
        return InputMethod.PAPER if needs_paper else configured

    def replace_players(self, players: list[Player]) -> None:
        """Keep totals and used sabotages with their players, and keep dealing clockwise."""
        totals, saboteur_names = dict(self.get_standings()), self.get_names(self.saboteurs)
        due = self.get_names([self.dealer, *self.get_seats_after(self.dealer)])
        super().replace_players(players)
        seats = {name: seat for seat, name in enumerate(self.setup.names)}
        self.scores = [totals.get(name, 0) for name in seats]
        self.saboteurs = [seats[name] for name in saboteur_names if name in seats]
        dealer = next(seats[name] for name in due if name in seats)
        self.setup.first_seat = (dealer - self.round_count) % len(seats)
        self.round = Round(cards=self.round.cards, is_revealed=self.round.is_revealed)

    def get_standings(self) -> list[tuple[str, int]]:
        return [(self.get_name(seat), total) for seat, total in enumerate(self.scores)]

    # Operations of every variant

    def enter_phase(self, phase: Phase) -> None:
        self.phase, self.reply_state = phase, ReplyState.OPEN
        self.silence_seconds, self.reminder_count = 0.0, 0
        self.phase_start, self.round.pending_ruling = self.clock, None

    def draw_saying(self) -> Saying:
        return self.library.draw_saying(self.setup.category)

    def announce_chaos(self) -> Effects:
        if card := self.round.chaos:
            yield say("chaos", title=card.title, text=card.text)

    def announce_points(self, points: Mapping[int, int]) -> Effects:
        for value in sorted(set(points.values()) - {0}, reverse=True):
            players = self.get_names(seat for seat in sorted(points) if points[seat] == value)
            yield say("gain" if value > 0 else "loss", points=abs(value), players=players)
        if not any(points.values()):
            yield say("no_points")

    def award_points(self, points: Mapping[int, int]) -> Effects:
        for seat, value in points.items():
            self.scores[seat] += value
        yield from self.announce_points(points)

    def close_round(self, name_leader: bool = True) -> Effects:
        self.round_count += 1
        yield from self.check_match_end(name_leader)

    def check_match_end(self, name_leader: bool = True) -> Effects:
        """End the match if its length is reached and one player leads. A tie plays on."""
        leading_seats, top_score = get_leaders(self.scores), max(self.scores)
        number, unit = self.length
        # A Potluck deal is one player's turn, so a round of it is a deal each.
        laps = self.round_count // (len(self.scores) if self.variant is Variant.POTLUCK else 1)
        finished = (top_score if unit == "points" else laps) >= number
        self.enter_phase(Phase.OVER if finished and len(leading_seats) == 1 else Phase.READY)
        if self.is_over:
            yield Sound.WIN
            yield self.describe_result()
            return
        if finished:
            yield say("tied", players=self.get_names(leading_seats), points=top_score)
        elif name_leader and len(leading_seats) <= MAX_LISTED_PLAYERS:
            key = "leads" if len(leading_seats) == 1 else "level"
            yield say(key, players=self.get_names(leading_seats), points=top_score)
        yield say("next")

    def describe_result(self) -> Say:
        return say(
            "over", player=self.get_name(get_leaders(self.scores)[0]), points=max(self.scores)
        )
