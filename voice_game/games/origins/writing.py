"""Collects secret answers, stances and sabotage before any story is heard.

Phones submit concurrently, the headset or keyboard is passed from player to player, and paper is
left to the players. The room hears the same prompts whatever a player chooses.
"""

from voice_game.core.effects import Checkpoint, Ear, Effects, Say, StopSpeech, say, say_privately
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.house_rules import InputMethod, SabotageMethod, Variant
from voice_game.games.origins.scoring import Stance
from voice_game.games.origins.settlement import Settlement
from voice_game.games.origins.state import Phase
from voice_game.games.origins.storytelling import (
    MAX_ANSWER_LENGTH,
    normalize_whitespace,
    split_sign_off,
    validate_answer,
)
from voice_game.games.origins.telling import STANCES, Telling

DEALER_MOVES = ("ready", "aloud")


def _is_dictating(component: Writing) -> bool:
    has_answer = component.dictating_seat in component.round.written_answers
    return component.game.setup.has_headset and has_answer


def _has_players_without_phones(component: Writing) -> bool:
    return bool(component.get_seats(InputMethod.PAPER, InputMethod.IN_TURN))


class Writing(OriginsComponent):
    PHASES = (Phase.WRITING,)

    def start_writing(self) -> Effects:
        self.game.enter_phase(Phase.WRITING)
        if self.get_seats(InputMethod.PHONE):
            yield say("to_phones_plot" if self._may_sabotage(InputMethod.PHONE) else "to_phones")
        yield from self._advance()

    # Pending secrets

    def get_seats(self, *methods: InputMethod) -> list[int]:
        players = self.game.get_seats_after(self.round.dealer)
        return [seat for seat in players if self.game.get_input_method(seat) in methods]

    def _may_sabotage(self, method: InputMethod) -> bool:
        return any(map(Settlement(self.game).can_sabotage, self.get_seats(method)))

    def _has_secret(self, seat: int) -> bool:
        return self.game.variant is not Variant.KNOW_IT or Settlement(self.game).can_sabotage(seat)

    @property
    def pending_seats(self) -> list[int]:
        in_turn = filter(self._has_secret, self.get_seats(InputMethod.IN_TURN))
        seats = [*in_turn, *self.get_seats(InputMethod.PHONE)]
        return [seat for seat in seats if seat not in self.round.submitted_seats]

    @property
    def dictating_seat(self) -> int | None:
        """The seat that has the headset or keyboard."""
        pending = self.pending_seats if self.phase is Phase.WRITING else []
        in_turn = self.get_seats(InputMethod.IN_TURN) if pending else []
        return next((seat for seat in pending if seat in in_turn), None)

    @property
    def _awaits_paper(self) -> bool:
        """Whether players without a device have yet to say that they are ready."""
        writing = any(map(self._has_secret, self.get_seats(InputMethod.PAPER)))
        may_sabotage = self._may_sabotage(InputMethod.ALOUD)
        return (writing or may_sabotage) and not self.round.paper_ready

    def _needs_stance(self, seat: int) -> bool:
        return self.game.variant is Variant.PLACE_YOUR_BETS and seat not in self.round.stances

    def _get_author(self, actor_seat: int | None = None) -> int:
        seat = self.dictating_seat if actor_seat is None else actor_seat
        assert seat is not None
        return seat

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        if name in DEALER_MOVES:
            return seat == self.round.dealer
        if seat not in self.get_seats(InputMethod.PHONE) or name in ("read_back", "start_again"):
            return False
        if name == "sabotage":
            return Settlement(self.game).can_sabotage(seat)
        if name == "done" and (self.is_best_story or self._needs_stance(seat)):
            return False
        return name in ("answer", "stance") or seat not in self.round.submitted_seats

    def is_allowed_for_room(self, name: str) -> bool:
        if (seat := self.dictating_seat) is None or name in DEALER_MOVES:
            return name in DEALER_MOVES
        if name == "answer":  # the other variants' stories are told aloud
            return self.is_best_story
        return name != "sabotage" or Settlement(self.game).can_sabotage(seat)

    def get_slot_values(self) -> SlotValues:
        return {"stance": STANCES}

    # Prompts

    def _get_paper_prompt(self) -> Say:
        if not self.get_seats(InputMethod.PAPER):
            return say("plot_aloud")
        may_sabotage = self._may_sabotage(InputMethod.PAPER)
        both = "_plot" if may_sabotage and self.game.variant is Variant.PLACE_YOUR_BETS else ""
        return say(f"write_{self.game.variant}{both}")

    def _get_prompt(self) -> Say:
        if (seat := self.dictating_seat) is not None:
            requested = "answer" if self.is_best_story else "plot"
            requested = "stance" if self._needs_stance(seat) else requested
            verb = "murmur" if self.game.setup.has_headset else "type"
            return say(f"{verb}_{requested}", player=self.game.get_name(seat))
        if self._awaits_paper or not self.pending_seats:
            return self._get_paper_prompt()
        return say("waiting_for", players=self.game.get_names(self.pending_seats))

    def get_status(self) -> Say:
        return say("with_phrase", phrase=self.phrase, question=self._get_prompt())

    def resume_play(self) -> Effects:
        # A house rule may have changed during the pause, leaving nothing to wait for.
        yield from (
            [self.get_status()] if self.pending_seats or self._awaits_paper else self._advance()
        )

    def _advance(self) -> Effects:
        self.game.enter_phase(Phase.WRITING)
        if self.dictating_seat is not None or self._awaits_paper:
            yield self._get_prompt()
        elif not self.pending_seats:
            yield from Telling(self.game).call_next_teller()

    def _mark_submitted(self, seat: int) -> Effects:
        in_turn = seat == self.dictating_seat
        self.round.submitted_seats = sorted({*self.round.submitted_seats, seat})
        if in_turn:
            yield StopSpeech.EARPIECE
        if in_turn or not (self.pending_seats or self._awaits_paper):
            yield from self._advance()

    def _cancel_pass(self, seat: int) -> None:
        """Let a phone that has passed submit after all."""
        if seat in self.round.passed_seats:
            self.round.passed_seats.remove(seat)
            self.round.submitted_seats.remove(seat)

    # Moves

    @move("ready", Phase.WRITING)
    def stop_waiting(self) -> Effects:
        """Mark the paper as ready or, if it already is, go on without the pending seats."""
        yield Checkpoint()
        if self._awaits_paper and self.pending_seats:
            self.round.paper_ready = True
            yield self._get_prompt()
        else:
            yield from Telling(self.game).call_next_teller()

    @move("aloud", Phase.WRITING, when=_has_players_without_phones)
    def switch_to_aloud(self) -> Effects:
        """Change the house rule mid-round, for players who cannot write."""
        self.game.setup.rules.input_method = InputMethod.ALOUD
        yield say("aloud")
        yield from self._advance()

    @move("answer", Phase.WRITING)
    def submit_answer(self, text: str, actor_seat: int | None) -> Effects:
        seat, answer = self._get_author(actor_seat), validate_answer(text)
        yield Checkpoint()
        self._cancel_pass(seat)
        self.round.written_answers[seat] = answer
        if not self._needs_stance(seat):
            yield from self._mark_submitted(seat)

    @move("stance", Phase.WRITING, when=lambda self: self.game.variant is Variant.PLACE_YOUR_BETS)
    def submit_stance(self, stance: Stance, actor_seat: int | None) -> Effects:
        seat = self._get_author(actor_seat)
        yield Checkpoint()
        self._cancel_pass(seat)
        self.round.stances[seat] = Stance(stance)
        if actor_seat is None and Settlement(self.game).can_sabotage(seat):
            yield self._get_prompt()
        elif actor_seat is None or seat in self.round.written_answers:
            yield from self._mark_submitted(seat)

    @move("sabotage", Phase.WRITING)
    def submit_sabotage(
        self, method: SabotageMethod, target: int, actor_seat: int | None
    ) -> Effects:
        seat = self._get_author(actor_seat)
        yield from Settlement(self.game).record_sabotage(seat, method, target)
        if actor_seat is None:
            yield from (
                [self._get_prompt()] if self._needs_stance(seat) else self._mark_submitted(seat)
            )

    @move("done", Phase.WRITING)
    def finish_entry(self, actor_seat: int | None = None) -> Effects:
        seat = self._get_author(actor_seat)
        if self._needs_stance(seat):
            raise IllegalMoveError("stance_first")
        if self.is_best_story and seat not in self.round.written_answers:
            raise IllegalMoveError("answer_first")
        yield Checkpoint()
        yield from self._mark_submitted(seat)

    @move("pass_turn", Phase.WRITING)
    def pass_turn(self, actor_seat: int | None) -> Effects:
        seat = self._get_author(actor_seat)
        yield Checkpoint()
        # Asked only for a sabotage, "pass" declines that and not the story.
        if actor_seat is not None or self.is_best_story or self._needs_stance(seat):
            self.round.passed_seats.append(seat)
            self.round.written_answers.pop(seat, None)
            self.round.stances.pop(seat, None)
        yield from self._mark_submitted(seat)

    @move("read_back", Phase.WRITING, when=_is_dictating)
    def read_back(self) -> Effects:
        answer = self.round.written_answers[self._get_author()]
        yield say_privately(Ear.BOTH, "read_back", answer=answer)

    @move("start_again", Phase.WRITING, when=_is_dictating)
    def clear_answer(self) -> Effects:
        yield Checkpoint()
        del self.round.written_answers[self._get_author()]
        yield say_privately(Ear.BOTH, "start_again")

    def handle_utterance(self, text: str) -> Effects:
        seat = self.dictating_seat
        # With no headset, speech comes from the room and is not part of a typed answer.
        if seat is None or not self.is_best_story or not self.game.setup.has_headset:
            return
        dictated, finished = split_sign_off(normalize_whitespace(text))
        answer = f"{self.round.written_answers.get(seat, '')} {dictated}".strip()
        if len(answer) > MAX_ANSWER_LENGTH:
            yield say_privately(Ear.BOTH, "answer_full")
        elif answer:
            self.round.written_answers[seat], self.game.silence_seconds = answer, 0
            yield from self.finish_entry() if finished else ()

    def handle_text(self, text: str) -> Effects:
        if self.dictating_seat is None:
            raise IllegalMoveError("not_understood")
        if not self.is_best_story:
            raise IllegalMoveError("secret_not_understood", question=self._get_prompt())
        yield from self.submit_answer(split_sign_off(text)[0], actor_seat=None)
