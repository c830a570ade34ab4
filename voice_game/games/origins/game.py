"""Origins' `Game`. Each variant is a list of components, which hold its rules."""

from voice_game.core.actions import Tick
from voice_game.core.effects import Checkpoint, Effects, Say, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.speech import Focus, SpeechEvent, Utterance
from voice_game.decks.library import Library
from voice_game.games.base import Secret
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.dealing import Dealing
from voice_game.games.origins.flip_it import FlipIt
from voice_game.games.origins.house_rules import InputMethod, MatchLength, OriginsRules, Variant
from voice_game.games.origins.judging import Judging
from voice_game.games.origins.settlement import METHOD_PHRASES, SABOTAGE_VARIANTS, Settlement
from voice_game.games.origins.state import MIN_PLAYERS, OriginsState, Phase, ReplyState
from voice_game.games.origins.storytelling import ends_with_done
from voice_game.games.origins.telling import Telling
from voice_game.games.origins.weaving import DaisyChain, Potluck
from voice_game.games.origins.writing import Writing
from voice_game.games.setup import Player, Setup, get_default_name

MAX_ADJUSTMENT = 10  # points given or taken by hand at one time
REMINDER_DELAYS = (20.0, 40.0, 60.0, 120.0)  # seconds of silence; the last repeats
WRITING_DELAY = 25.0  # seconds more while answers are being written
AMBIGUOUS_DONE_DELAY = 4.0  # seconds, after a "done" that was taken as part of the story

ORIGIN_ROUND: tuple[type[OriginsComponent], ...] = (Dealing, Writing, Telling, Judging, Settlement)
COMPONENTS: dict[Variant, tuple[type[OriginsComponent], ...]] = {
    Variant.KNOW_IT: ORIGIN_ROUND,
    Variant.BEST_STORY: ORIGIN_ROUND,
    Variant.PLACE_YOUR_BETS: ORIGIN_ROUND,
    Variant.FLIP_IT: (FlipIt,),
    Variant.DAISY_CHAIN: (DaisyChain,),
    Variant.POTLUCK: (Potluck,),
}


def _has_card_in_play(game: Origins) -> bool:
    return bool(game.round.cards) and not game.is_between_rounds


class Origins(OriginsState, kw_only=True):
    NAME, RULES = "origins", OriginsRules

    def __post_init__(self) -> None:
        self.scores = self.scores or [0] * len(self.setup.players)

    @classmethod
    def list_categories(cls, library: Library) -> list[str]:
        return library.list_saying_decks()

    @classmethod
    def prepare_setup(cls, setup: Setup[OriginsRules], library: Library) -> None:
        if not library.list_saying_decks():
            raise IllegalMoveError("no_sayings")
        if 0 < len(setup.players) < MIN_PLAYERS:
            raise IllegalMoveError("needs_three")
        if setup.category not in library.list_saying_decks():
            setup.category = ""
        setup.players = setup.players or [
            Player(get_default_name(n + 1)) for n in range(MIN_PLAYERS)
        ]

    def start_match(self) -> Effects:
        players, (number, unit) = self.setup.players, self.length
        if all(player.name == get_default_name(n) for n, player in enumerate(players, 1)):
            yield say("numbered_players", number=len(players))
        if self.setup.rules.sabotage.methods and self.variant not in SABOTAGE_VARIANTS:
            yield say("without_sabotage")
        if self.setup.rules.length is MatchLength.DEFAULT:  # others are announced as house rules
            yield say(f"to_{unit}", number=number)
        yield say(f"teach_{self.variant}")
        yield from self.get_components()[0].deal_round()

    # Delegation to the components

    def get_components(self) -> list[OriginsComponent]:
        return [component(self) for component in COMPONENTS[self.variant]]

    def _get_active_component(self) -> OriginsComponent | None:
        return next((c for c in self.get_components() if self.phase in c.PHASES), None)

    def _find_owner(self, name: str) -> OriginsComponent | None:
        return next((c for c in self.get_components() if name in c.get_legal_moves()), None)

    def is_consistent(self) -> bool:
        has_component = self.is_between_rounds or bool(self._get_active_component())
        return has_component and super().is_consistent()

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        if component := self._find_owner(name):
            return component.is_allowed_for_seat(seat, name)
        return seat == self.dealer or name not in ("ready", "give", "take")

    def is_allowed_for_room(self, name: str) -> bool:
        component = self._find_owner(name)
        return not component or component.is_allowed_for_room(name)

    def get_slot_values(self) -> SlotValues:
        slot_values: SlotValues = {
            "player": self.setup.get_seats_by_name(),
            "points": {"a point": 1, "1 point": 1}
            | {f"{points} points": points for points in range(2, MAX_ADJUSTMENT + 1)},
        }
        for component in self.get_components():
            slot_values |= component.get_slot_values()
        return slot_values

    def get_status(self) -> Say:
        if component := self._get_active_component():
            return component.get_status()
        if self.is_over:
            return self.describe_result()
        return say("ready", dealer=self.get_name(self.dealer))

    # Speech and time

    @property
    def dictating_seat(self) -> int | None:
        return Writing(self).dictating_seat

    @property
    def needs_wake_word(self) -> bool:
        return self.phase is Phase.TELLING or self.dictating_seat is not None

    def get_focus(self) -> Focus:
        return Focus(dictation=self.needs_wake_word)

    def get_secrets(self) -> list[Secret]:
        """Return what each phone has submitted this round, until the origin is revealed."""
        round_, secrets = self.round, []
        for seat in [] if round_.is_revealed else Writing(self).get_seats(InputMethod.PHONE):
            entries = [round_.written_answers.get(seat), round_.stances.get(seat)]
            if (sabotage := round_.sabotages.get(seat)) and sabotage.method:
                method, target = METHOD_PHRASES[sabotage.method][-1], self.get_name(sabotage.target)
                entries.append(f"{method} {target}")
            if text := " · ".join(filter(None, entries)):
                secrets.append(Secret(text, seat, PrivateChannel.PHONE))
        return secrets

    def handle_speech(self, event: SpeechEvent) -> Effects:
        if not isinstance(event, Utterance) or not (component := self._get_active_component()):
            return
        if event.timestamp < self.phase_start:
            yield from component.handle_late_utterance(event.text)
            return
        if self.reply_state is ReplyState.CHATTING:  # a "yes" now would be about something else
            self.round.pending_ruling = None
        elif self.reply_state is ReplyState.OPEN:
            self.reply_state = ReplyState.CHATTING
        yield from component.handle_utterance(event.text)

    def handle_text(self, text: str) -> Effects:
        if not (component := self._get_active_component()):
            raise IllegalMoveError("not_understood")
        yield from component.handle_text(text)

    def handle_tick(self, tick: Tick) -> Effects:
        if not tick.output_idle:
            self.reply_state = ReplyState.ASKING
        elif self.reply_state is ReplyState.ASKING:
            self.reply_state = ReplyState.OPEN
        if tick.speech_active and self.needs_wake_word:
            self.silence_seconds = 0
        if not tick.output_idle or tick.speech_active or self.is_over:
            return
        self.silence_seconds += tick.seconds
        if self.silence_seconds > self._get_reminder_delay():
            self.silence_seconds, self.round.pending_ruling = 0, None
            self.reminder_count += 1
            component = self._get_active_component()
            yield component.get_reminder() if component else self.get_status()

    def _get_reminder_delay(self) -> float:
        telling = self.phase is Phase.TELLING
        if telling and not self.reminder_count and ends_with_done(self.round.story):
            return AMBIGUOUS_DONE_DELAY
        delay = REMINDER_DELAYS[min(self.reminder_count, len(REMINDER_DELAYS) - 1)]
        return delay + WRITING_DELAY * (self.phase is Phase.WRITING)

    def resume_play(self) -> Effects:
        self.enter_phase(self.phase)
        if not self.is_between_rounds and not self.round.is_revealed:
            yield from self.announce_chaos()
        component = self._get_active_component()
        yield from component.resume_play() if component else [self.get_status()]

    # Moves of every variant

    @move("ready", Phase.READY)
    def start_round(self) -> Effects:
        yield Checkpoint()
        yield from self.get_components()[0].deal_round()

    @move("phrase", when=_has_card_in_play)
    def repeat_phrase(self) -> Effects:
        yield say("phrase", phrase="; ".join(card.phrase for card in self.round.cards))
        yield from self.announce_chaos()

    @move("meaning", when=_has_card_in_play)
    def explain_meaning(self) -> Effects:
        for card in self.round.cards:
            yield say(
                "means" if card.meaning else "no_meaning", phrase=card.phrase, meaning=card.meaning
            )

    @move("lesson")
    def explain_rules(self) -> Effects:
        yield say(f"rules_{self.variant}")

    @move("give", Phase.READY)
    def give_points(self, player: int, points: int) -> Effects:
        """Adjust a score by hand, as for a custom chaos card or a corrected ruling."""
        yield Checkpoint()
        yield from self.award_points({player: points})
        yield from self.check_match_end()

    @move("take", Phase.READY)
    def take_points(self, player: int, points: int) -> Effects:
        yield from self.give_points(player, -points)
