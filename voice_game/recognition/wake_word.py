"""Listens for the wake word and its command while a card is in play."""

import math

from voice_game.core.speech import WAKE_WORD
from voice_game.recognition import phrases
from voice_game.recognition.channel import Channel, to_frame
from voice_game.recognition.keywords import get_text_keywords
from voice_game.recognition.spotter import find_detections
from voice_game.recognition.transcriber import Transcriber

WAKE_THRESHOLD = -2.0  # log odds. It can be low, since the whole command is then verified.
# All in seconds.
COMMAND_PAUSE = 0.2  # after which a command has ended
WAKE_PAUSE = 1.2  # allowed between the wake word and its command
GUESS_PAUSE = 0.8  # the same, while the wake word may be a guess that is waiting for its chime
TIMEOUT = 3.5  # from the start of the wake word to the end of its command
RETRY_INTERVAL = 0.6  # while other speech goes on
MIN_COMMAND_SECONDS = 0.2


class WakeWordDetector:
    def __init__(self, channel: Channel, transcriber: Transcriber, is_card: bool) -> None:
        self._channel, self._transcriber = channel, transcriber
        self._max_pause = GUESS_PAUSE if is_card else WAKE_PAUSE
        self.start: float | None = None  # of the wake word, while its command is awaited
        self._end = self._attempt_time = -math.inf
        self._phrase: str | None = None  # at the last attempt

    def search_frames(self, end_frames: range) -> None:
        keywords = get_text_keywords((WAKE_WORD,))
        for detection in find_detections(self._channel.frames, keywords, end_frames):
            if detection.end > self._end + 0.4 and detection.log_odds >= WAKE_THRESHOLD:
                self.start, self._end = detection.start, detection.end
                self._attempt_time, self._phrase = detection.end, None

    def find_command(self, legal: tuple[str, ...]) -> str | None:
        """Return the command once it has ended. `start` is None again when none is awaited."""
        if (start := self.start) is None:
            return None
        channel, speech_end = self._channel, self._channel.vad.last_speech_time
        has_expired = channel.pause >= self._max_pause or channel.now - start > TIMEOUT
        has_stopped = has_expired or channel.pause >= COMMAND_PAUSE
        has_new_speech = speech_end > max(self._attempt_time, self._end + MIN_COMMAND_SECONDS)
        is_overdue = channel.now - self._attempt_time >= RETRY_INTERVAL
        # A word's soft end may not count as speech, so a failed attempt in a pause is repeated.
        is_repeated = is_overdue and self._end < self._attempt_time < speech_end + RETRY_INTERVAL
        if (has_new_speech and has_stopped) or is_repeated or (is_overdue and not has_stopped):
            previous, self._phrase = self._phrase, self._recognize(start, legal, has_stopped)
            self._attempt_time = channel.now
            # In other speech, a command has ended when more of that has not changed it.
            if self._phrase and (has_stopped or self._phrase == previous):
                self.start = None
                return self._phrase
        if has_expired:
            self.start = None
        return None

    def _recognize(self, start: float, legal: tuple[str, ...], has_stopped: bool) -> str | None:
        frames = self._channel.update_frames().select(to_frame(start))
        if has_stopped:
            scores = phrases.score_phrases(frames, legal, is_whole=True)
            if phrase := phrases.find_clear_phrase(scores):
                return phrase
        transcript = self._transcriber.transcribe(self._channel.get_window(start - 0.3))
        scores = phrases.score_phrases(frames, legal, is_whole=False)
        return transcript.match_phrase(scores, start) if scores else None
