"""Transcribes a story until the teller says "done"."""

import re

from voice_game.core.effects import Checkpoint, Effects, Say, say
from voice_game.games.commands import IllegalMoveError, move
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.state import Phase
from voice_game.lexicon.function_words import parse_word_set
from voice_game.lexicon.normalization import split_words

MAX_ANSWER_LENGTH = 400  # characters, typed or dictated
STORY_TAIL_LENGTH = 200  # characters of a spoken story: enough to find a phrase that a pause split

_SIGN_OFF = re.compile(
    r"(?:\b(?:and |so )?(?:I['’]?m|I am) (?:all )?)?\b(?:done|dunn?)\W*$", re.IGNORECASE
)
# "Done" belongs to the sentence after one of these, with or without padding ("was never done"),
_LEADS_TO_DONE = parse_word_set(
    """am is are was were be been being isn't aren't wasn't weren't it's that's he's she's what's
    they're we're you're he'd she'd they'd we'd i'd you'd i've we've they've you've hadn't hasn't
    haven't well half once when than as and or job deed damage harm said says shouted cried yelled
    word"""
)
_PADDING = parse_word_set(
    """not never ever always often already just all almost quite very so too yet thus now soon
    still first last best it this that"""
)
# and after one of these, alone ("what he had done") or with an object ("got the job done"),
_TAKES_AN_OBJECT = parse_word_set(
    "get gets got gotten getting have has had having want wants wanted need needs needed consider"
)
# if that is something that gets done. "The sailors had rum, done" is often heard with no comma.
_GETS_DONE = parse_word_set(
    """it them this that thing things everything something anything nothing much more lot enough
    job jobs work task tasks chore chores business deal washing laundry shopping cooking cleaning
    repairs harvest homework hair nails teeth portrait roof"""
)


def split_sign_off(text: str) -> tuple[str, bool]:
    """Return the story in `text`, and whether it ended with a closing "done".

    An ambiguous "done" does not count: repeating it is easier than undoing it.
    """
    end = _SIGN_OFF.search(text)
    if not end:
        return text, False
    story = text[: end.start()].rstrip()
    sentence = re.split(r"[.!?]", re.sub(r"\.{2,}", " ", story))[-1]
    content_words = [
        word for word in split_words(sentence) if word not in _PADDING and word[-2:] != "ly"
    ]
    clause = split_words(re.split(r"[,;:]", sentence)[-1])
    last = {*clause[-1:], *content_words[-1:]}
    governed = _TAKES_AN_OBJECT & set(clause[-4:]) and last & (_TAKES_AN_OBJECT | _GETS_DONE)
    if _LEADS_TO_DONE & set(content_words[-1:]) or governed:
        return text, False
    return story.rstrip(",;:-– "), True


def ends_with_done(story: str) -> bool:
    """Return whether `story` ends with a "done" that was kept as part of it."""
    return bool(_SIGN_OFF.search(story))


def normalize_whitespace(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def validate_answer(text: str) -> str:
    answer = normalize_whitespace(text)
    if len(answer) > MAX_ANSWER_LENGTH or not re.search(r"\w", answer):
        raise IllegalMoveError("answer_length", longest=MAX_ANSWER_LENGTH)
    return answer


def format_as_sentence(answer: str) -> str:
    """Return `answer` with an initial capital and final punctuation."""
    return answer[:1].upper() + answer[1:] + "." * answer[-1:].isalnum()


class StoryListener(OriginsComponent):
    """The base class for the TELLING phase of every variant."""

    def finish_turn(self) -> Effects:
        """Continue after the teller has finished."""
        raise NotImplementedError

    def append_story(self, text: str) -> None:
        self.round.story = f"{self.round.story} {text}".strip()[-STORY_TAIL_LENGTH:]

    def call_teller(self, seat: int) -> None:
        self.round.teller, self.round.story = seat, ""
        self.game.enter_phase(Phase.TELLING)

    def get_reminder(self) -> Say:
        if self.phase is not Phase.TELLING:
            return self.get_status()
        return say("still_telling" if self.round.story else "not_begun", player=self.teller_name)

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return seat == self.round.teller

    def handle_utterance(self, text: str) -> Effects:
        if self.phase is Phase.TELLING:
            story, finished = split_sign_off(normalize_whitespace(text))
            self.append_story(story)
            self.game.silence_seconds = 0
            if finished:
                yield from self.end_story()

    def handle_text(self, text: str) -> Effects:
        if self.phase is not Phase.TELLING:
            raise IllegalMoveError("not_understood")
        yield from self.handle_utterance(text)
        if not split_sign_off(normalize_whitespace(text))[1]:
            yield say("go_on")

    @move("done", Phase.TELLING)
    def end_story(self) -> Effects:
        yield Checkpoint()
        yield from self.finish_turn()

    @move("answer", Phase.TELLING)
    def submit_story(self, text: str) -> Effects:
        """Accept a typed story, which the speaker reads out."""
        story = validate_answer(text)
        yield Checkpoint()
        self.append_story(story)
        yield say("says", player=self.teller_name, answer=format_as_sentence(story))
        yield from self.finish_turn()
