"""Finds the fouls that take several words: "it starts with B", "it sounds like hat".

The acoustic model listens for a cue. The sentence around one is transcribed, and the referee rules
on it as on a typed clue.
"""

from voice_game.core.rulings import Foul, Ruling
from voice_game.recognition.adjudicator import Adjudicator
from voice_game.recognition.channel import Channel
from voice_game.recognition.keywords import FoulKeywords
from voice_game.recognition.spotter import Detection, find_detections
from voice_game.recognition.transcriber import Transcriber, Word, join_words

CUE_THRESHOLD, LETTER_THRESHOLD = -2.5, 0.0  # log odds
MIN_LETTER_SCORE = -4.5  # of each phoneme in a clue that gives the letter
MIN_WORD_CONFIDENCE = 0.02
# All in seconds.
CONTEXT = 1.5  # before the cue
SENTENCE_PAUSE = 0.45  # after which "it starts with a" will not go on "gun"
TIMEOUT = 2.0  # after the cue


class CuedFoulDetector:
    def __init__(self, channel: Channel, transcriber: Transcriber) -> None:
        self._channel, self._transcriber = channel, transcriber
        self._cue: Detection | None = None
        self._letter: Detection | None = None  # a whole clue that gives the first letter
        self._transcribed_time = 0.0

    def clear(self) -> None:
        self._cue = self._letter = None

    def search_frames(self, keywords: FoulKeywords, end_frames: range) -> None:
        frames = self._channel.frames
        for detection in find_detections(frames, keywords.cues, end_frames, strictness=1.6):
            if not self._cue and detection.log_odds >= CUE_THRESHOLD:
                self._cue = detection
        for detection in find_detections(frames, keywords.letters, end_frames, strictness=1.7):
            if detection.worst_score >= MIN_LETTER_SCORE and detection.log_odds >= LETTER_THRESHOLD:
                self._letter, self._cue = detection, self._cue or detection

    def find_fouls(self, adjudicator: Adjudicator) -> list[tuple[Ruling, Detection, bool]]:
        """Return the ruling, its cue and whether it was clear, once the sentence is over."""
        if not (cue := self._cue):
            return []
        channel = self._channel
        has_paused = channel.pause >= SENTENCE_PAUSE
        is_new = self._transcribed_time < channel.vad.last_speech_time
        has_expired = channel.now >= cue.end + TIMEOUT
        if not (has_expired or (has_paused and is_new and channel.now >= cue.end + 0.3)):
            return []
        self._transcribed_time, words = channel.now, list[Word]()
        if is_new:
            words = self._transcriber.transcribe(channel.get_window(cue.start - CONTEXT)).words
        fouls = self._judge_words(words, cue, adjudicator, has_paused) + self._judge_letter(
            adjudicator
        )
        if has_expired or any(ruling.confident and is_clear for ruling, _, is_clear in fouls):
            self.clear()
        return fouls

    def _judge_words(
        self, words: list[Word], cue: Detection, adjudicator: Adjudicator, is_finished: bool
    ) -> list[tuple[Ruling, Detection, bool]]:
        """Single words are left to the acoustic model, which knows who said each."""
        for first in range(len(words)):
            ruling = adjudicator.find_foul(join_words(words[first:]), is_finished)
            if ruling is None:
                break
            if ruling.foul is not Foul.PART and " " in ruling.quote.replace("-", " "):
                quoted = [word for word in words if word.text.strip(".,!?") in ruling.quote]
                confidence = min((word.confidence for word in quoted), default=1.0)
                return [(ruling, cue, confidence >= MIN_WORD_CONFIDENCE)]
        return []

    def _judge_letter(self, adjudicator: Adjudicator) -> list[tuple[Ruling, Detection, bool]]:
        """A lone letter is often transcribed as a word, so it is also listened for."""
        if not (letter := self._letter):
            return []
        after = self._channel.frames.select(letter.end_frame + 2, letter.end_frame + 11)
        is_last = after.activity[:, letter.stream].sum() < 1
        ruling = adjudicator.find_foul(letter.keyword.text) if is_last else None
        return [(ruling, letter, True)] if ruling else []
