"""Listens with no card in play: for commands, names, stories and a steal's answer.

Nothing here is urgent until the speech stops, so it is transcribed only in pauses and when the
window is full. A full window moves up to a recent word, and the words before that are kept as text.
"""

from dataclasses import replace

from voice_game.core.cards import Card
from voice_game.core.speech import Focus, Utterance
from voice_game.recognition import phrases
from voice_game.recognition.adjudicator import GUESS_THRESHOLD
from voice_game.recognition.channel import PRE_ROLL, Channel, to_frame
from voice_game.recognition.keywords import get_card_keywords
from voice_game.recognition.pronunciation import find_similar_words, get_phonemes, get_similarity
from voice_game.recognition.spotter import find_detections
from voice_game.recognition.transcriber import Transcriber, Word, join_words
from voice_game.recognition.verification import verify_detection

# All in seconds.
COMMAND_PAUSE = 0.15  # after which a command is acted on
PREFIX_PAUSE = 0.4  # the same, where it could be the start of a longer command
UTTERANCE_PAUSE, DICTATION_PAUSE = 0.5, 1.1
MAX_COMMAND_SECONDS, MAX_WINDOW_SECONDS, WINDOW_OVERLAP = 5.0, 10.0, 2.0
MAX_SAMPLE_SECONDS = 15.0  # of an utterance's audio
MAX_WORDS, MAX_DICTATION_WORDS = 30, 300  # after which speech is reported before it ends
MIN_LEAD_IN_SIMILARITY = 0.75
MIN_ACTIVITY = 0.6  # phoneme frames: below it a sound is a beep or a clatter


class Conversation:
    """One segment of speech."""

    def __init__(self, channel: Channel, transcriber: Transcriber, start: float) -> None:
        self._channel, self._transcriber = channel, transcriber
        self._start = self._window_start = self._transcribed_time = start
        self._earlier_words: list[Word] = []
        self._words: list[Word] = []  # in the window
        self._phrase: str | None = None  # what those words were, if a command
        self.is_finished = False

    def process_block(self, focus: Focus, is_latest: bool) -> list[Utterance]:
        """Work that can wait is done only for the latest block."""
        channel, speech_end = self._channel, self._channel.vad.last_speech_time
        length = channel.now - self._window_start
        has_ended = channel.pause >= (DICTATION_PAUSE if focus.dictation else UTTERANCE_PAUSE)
        is_brief = bool(focus.phrases) and not self._earlier_words and length < MAX_COMMAND_SECONDS
        has_paused = is_latest and is_brief and not focus.card and channel.pause >= COMMAND_PAUSE
        if self._transcribed_time <= speech_end:
            self._phrase, is_due = None, has_paused or has_ended
        else:  # speech that was no command at a short pause is tried again once it has ended
            was_early = self._transcribed_time < speech_end + PREFIX_PAUSE
            is_due = has_ended and is_brief and was_early and not self._phrase
        if is_due or length >= MAX_WINDOW_SECONDS:
            self._transcribe(focus, is_brief)
        if self._phrase and not has_ended:
            is_prefix = phrases.is_prefix_phrase(self._phrase, focus.phrases)
            has_ended = channel.pause >= PREFIX_PAUSE or not is_prefix
        if has_ended:
            self.is_finished = True
            channel.discard_speech(min(channel.now, speech_end + 0.2))
            text = self._phrase or join_words(self._earlier_words + self._words)
            return self._create_utterance(text, speech_end)
        if length >= MAX_WINDOW_SECONDS:
            self._advance_window()
        if len(self._earlier_words) < (MAX_DICTATION_WORDS if focus.dictation else MAX_WORDS):
            return []
        utterance = self._create_utterance(join_words(self._earlier_words), self._window_start)
        self._earlier_words, self._start = [], self._window_start
        return utterance

    def _transcribe(self, focus: Focus, is_brief: bool) -> None:
        channel = self._channel
        self._transcribed_time, self._words, self._phrase = channel.now, [], None
        frames = channel.update_frames().select(to_frame(self._window_start))
        if frames.activity.sum() < MIN_ACTIVITY:
            return
        scores = phrases.score_phrases(frames, focus.phrases, is_whole=True) if is_brief else {}
        if not focus.card and (phrase := phrases.find_clear_phrase(scores)):
            self._phrase = phrase
            return
        transcript = self._transcriber.transcribe(channel.get_window(self._window_start))
        self._words = transcript.words
        self._phrase = transcript.match_phrase(scores) if scores else None
        if focus.card and self._is_card_said(focus.card):
            self._respell_card(focus.card, focus.phrases)

    def _is_card_said(self, card: Card) -> bool:
        channel = self._channel
        end_frames = range(to_frame(self._window_start), channel.frames.end)
        return any(
            verify_detection(detection, GUESS_THRESHOLD, channel, self._transcriber)
            >= GUESS_THRESHOLD
            for detection in find_detections(channel.frames, get_card_keywords(card), end_frames)
        )

    def _respell_card(self, card: Card, legal: tuple[str, ...]) -> None:
        """Write the card as printed, and the words before it as the command that they resemble."""
        texts = [word.text for word in self._words]
        if not texts:
            return
        _, span = find_similar_words(texts, [card.spoken or card.word, *card.answers])
        self._words[span] = [replace(self._words[span.start], text=card.word)]
        lead_in = get_phonemes(" ".join(texts[: span.start]))
        similarity, phrase = max(
            ((get_similarity(lead_in, get_phonemes(phrase)), phrase) for phrase in legal),
            default=(0.0, ""),
        )
        if span.start and similarity >= MIN_LEAD_IN_SIMILARITY:
            self._words[: span.start] = [replace(self._words[0], text=phrase)]

    def _advance_window(self) -> None:
        target = self._channel.now - WINDOW_OVERLAP
        starts = [word.start for word in self._words if abs(word.start - target) < 0.5]
        cut = min(starts, key=lambda start: abs(start - target), default=target)
        self._earlier_words += [word for word in self._words if word.start < cut]
        self._words = [word for word in self._words if word.start >= cut]
        self._window_start = cut - 0.03

    def _create_utterance(self, text: str, end: float) -> list[Utterance]:
        start = max(self._start, end - MAX_SAMPLE_SECONDS)
        samples = self._channel.audio.get_samples(start, end + PRE_ROLL)
        return [Utterance(text, end, samples)] if text else []
