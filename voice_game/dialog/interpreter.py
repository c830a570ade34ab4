"""Resolves speech, typed lines and button presses to moves.

Input that is not a command goes to the running game, as a guess, a clue or a story.
"""

from collections.abc import Iterator
from dataclasses import replace

from voice_game.core.actions import Move, Tick
from voice_game.core.effects import Effect, say
from voice_game.core.outputs import Transcript
from voice_game.core.speech import WAKE_WORD, Focus, Role, SpeechEvent, Utterance
from voice_game.dialog.intent_parser import Sentence, match_command, parse_sentence
from voice_game.dialog.match_options import MatchOptionCommands
from voice_game.dialog.router import CommandRouter
from voice_game.dialog.session import SessionPhase
from voice_game.games.commands import IllegalMoveError

MAX_LINE_LENGTH = 1000  # characters
WAKE_WINDOW_SECONDS = 3.0  # speech this soon after a lone wake word continues it
ECHO_TAIL_SECONDS = 0.5
MAX_REMARK_WORDS = 4
# The button makes the first of these moves that is legal.
PRESS_COMMANDS = ("yes", "resume", "ready", "got_it", "done", "start", "again", "wake")
HOLD_COMMANDS = ("no", "skip", "no_answer", "repeat")

type Interpretation = Iterator[Move | Transcript | Effect]  # the caller executes any `Move`


class InputInterpreter:
    def __init__(self, router: CommandRouter) -> None:
        self.router, self.session = router, router.session
        self.has_apologized = False  # since the last move
        self._output_idle_seconds = 0.0
        self._wake_seconds_left = 0.0

    def handle_tick(self, tick: Tick) -> None:
        self._wake_seconds_left -= tick.seconds
        self._output_idle_seconds = (self._output_idle_seconds + tick.seconds) * tick.output_idle

    def interpret_button(self, held: bool) -> Interpretation:
        handlers = self.router.get_handlers()
        names = [name for name in (HOLD_COMMANDS if held else PRESS_COMMANDS) if name in handlers]
        yield from map(Move, names[:1])

    def interpret_speech(self, event: SpeechEvent, age: float) -> Interpretation:
        session = self.session
        if isinstance(event, Utterance):
            text = f"{WAKE_WORD}, " * (self._wake_seconds_left > 0) + event.text
            sentence = parse_sentence(text, direct=session.phase is SessionPhase.LOBBY)
            is_lone_wake_word = sentence.has_wake_word and sentence.is_empty
            self._wake_seconds_left = WAKE_WINDOW_SECONDS * is_lone_wake_word
            session.lobby.utterance_samples = event.samples
            move = self._match_move(sentence, is_spoken=True)
            is_private = move and session.catalog.commands[move.name].private
            is_secret = is_private or (session.game and session.game.may_reveal_secret(event.text))
            if not is_secret and (move or session.phase is not SessionPhase.ASLEEP):
                yield Transcript(event.text)
            if move:
                yield move
                return
            if not is_lone_wake_word and self._is_addressed(sentence, age):
                self.has_apologized = True
                raise self._explain_mismatch(sentence)
        if game := session.running_game:
            yield from game.handle_speech(replace(event, timestamp=game.clock - age))

    def interpret_text(self, line: str) -> Interpretation:
        if len(line) > MAX_LINE_LENGTH:
            raise IllegalMoveError("too_long", longest=MAX_LINE_LENGTH)
        sentence, game = parse_sentence(line, direct=True), self.session.running_game
        self.session.lobby.utterance_samples = None
        if name := self.router.find_by_key(line):
            prefix = self.router.get_key_prefix(line)
            yield Move(name) if prefix is None else say("type_more", opening=prefix)
        elif move := self._match_move(sentence, is_spoken=False):
            yield move
        elif game and line and (not sentence.has_wake_word or sentence.is_empty):
            try:
                yield from game.handle_text(line)
            except IllegalMoveError as error:
                if error.response.key != "not_understood":
                    raise
                raise self._explain_mismatch(sentence) from None
        elif line:
            raise self._explain_mismatch(sentence)

    def _is_addressed(self, sentence: Sentence, age: float) -> bool:
        """Return whether an unmatched `sentence` was probably meant as a command.

        A short remark counts, once, when a reply is expected, unless it could be an echo.
        """
        expects_reply = self.session.phase is SessionPhase.LOBBY or bool(self.session.confirmation)
        is_short = len(sentence.readings[0]) <= MAX_REMARK_WORDS
        may_be_echo = self._output_idle_seconds <= age + ECHO_TAIL_SECONDS
        is_reply = expects_reply and is_short and not (may_be_echo or self.has_apologized)
        return sentence.has_wake_word or is_reply

    def _match_move(self, sentence: Sentence, is_spoken: bool) -> Move | None:
        game, router = self.session.running_game, self.router
        # A typed line needs the wake word only where it could be a guess.
        focus = game.get_focus() if game else Focus()
        is_guessing = focus.card is not None and focus.role is not Role.STEAL
        lacks_wake_word = not sentence.has_wake_word and (is_spoken or is_guessing)
        commands = {
            name: command
            for name, command in router.get_commands().items()
            if (command.spoken or not is_spoken)
            and not (lacks_wake_word and router.needs_wake_word(command))
        }
        return match_command(sentence, commands, router.get_slot_values())

    def _explain_mismatch(self, sentence: Sentence) -> IllegalMoveError:
        """Distinguish a command that is not legal now from text that is no command."""
        session, slot_values = self.session, self.router.get_slot_values()
        if session.game:  # include the values that were legal only before the match
            options = MatchOptionCommands(session).get_slot_values(include_fixed=True)
            slot_values = session.lobby.get_slot_values() | slot_values | options
        is_command = match_command(sentence, session.catalog.commands, slot_values)
        return IllegalMoveError("not_now" if is_command else "not_understood")
