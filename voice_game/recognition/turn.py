"""Listens while a card is in play: for the guess, for fouls, and for a command.

Invariants: a card is judged only on speech that ended after it was dealt; a sound is verified
once; and nothing said after the wake word is called until it proves not to be a command.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul, Ruling
from voice_game.core.speech import WAKE_WORD, Focus, Fouled, Guessed, SpeechEvent, Utterance
from voice_game.recognition import adjudicator, verification
from voice_game.recognition.acoustic_model import DELAY_FRAMES, FRAME_SECONDS
from voice_game.recognition.adjudicator import FOUL_THRESHOLD, GUESS_THRESHOLD, Adjudicator
from voice_game.recognition.attribution import Attribution
from voice_game.recognition.channel import Channel, to_frame
from voice_game.recognition.cued_fouls import CuedFoulDetector
from voice_game.recognition.headset import MAX_SKEW
from voice_game.recognition.keywords import KeywordSet, get_card_keywords, get_foul_keywords
from voice_game.recognition.spotter import SETTLING_FRAMES, Detection, find_detections
from voice_game.recognition.transcriber import Transcriber
from voice_game.recognition.wake_word import WakeWordDetector

# Seconds between runs of the acoustic model, each of which has a fixed cost.
UPDATE_INTERVAL, MIN_UPDATE_INTERVAL = 0.4, 0.16
FOUL_STRICTNESS = 1.6  # a foul needs a closer match, so fewer candidates are examined
SHORT_UTTERANCE_PAUSE, MAX_SHORT_UTTERANCE = 0.36, 2.2  # seconds
SHORT_UTTERANCE_STRICTNESS, SHORT_UTTERANCE_PENALTY = 0.6, 0.5  # the penalty is in log odds
PART_DELAY = 1.0  # seconds
MIN_VERIFICATION_FRAMES = 3  # after a keyword, for the transcriber to hear that it has ended


@dataclass(frozen=True)
class PendingCall:
    end: float  # of the words that it is about
    earliest: float
    decide: Callable[[], Guessed | Fouled | None]


class ChannelSearch:
    """The progress of the search on one microphone."""

    def __init__(self, channel: Channel, transcriber: Transcriber, card: Card) -> None:
        self.channel = channel
        self.wake_word = WakeWordDetector(channel, transcriber, card.word.lower() == WAKE_WORD)
        self.cued_fouls = CuedFoulDetector(channel, transcriber)
        self.first_frame = self.searched_frame = to_frame(channel.now) + DELAY_FRAMES
        self.verified: Detection | None = None  # the latest of the card
        self.is_card_unsettled = False
        self.verified_segment: float | None = None  # its start

    def is_new(self, detection: Detection) -> bool:
        """A sound gets no second chance, in either stream, unless more of it fits better."""
        if not (last := self.verified) or detection.start_frame > last.end_frame:
            return True
        return detection.end_frame > last.end_frame + 1 and detection.score > last.score + 2

    def is_update_due(self, is_urgent: bool) -> bool:
        channel, pending = self.channel, self.channel.pending_seconds
        if pending < MIN_UPDATE_INTERVAL - 1e-6:
            return False
        # A word has ended where the level falls, and its phonemes follow within the model's delay.
        emitted = channel.vad.last_peak_time + (DELAY_FRAMES + 1) * FRAME_SECONDS
        has_word_ended = (
            channel.now - pending < emitted - FRAME_SECONDS <= channel.now - FRAME_SECONDS
        )
        is_early = is_urgent and (has_word_ended or self.is_card_unsettled)
        return is_early or pending >= UPDATE_INTERVAL - 1e-6


class Turn:
    def __init__(
        self, card: Card, focus: Focus, attribution: Attribution, transcriber: Transcriber
    ) -> None:
        self.adjudicator = Adjudicator(card, focus)
        self._attribution, self._transcriber = attribution, transcriber
        channels = attribution.room, attribution.headset
        self._searches = [ChannelSearch(channel, transcriber, card) for channel in channels]
        self.start_frame = self._searches[0].first_frame
        self._pending: list[PendingCall] = []

    def process_block(self, is_final: bool = False) -> list[SpeechEvent]:
        """With `is_final`, no more audio will come, so nothing is left waiting."""
        focus, now = self.adjudicator.focus, self._attribution.room.now
        for search in reversed(self._searches):
            channel = search.channel
            is_urgent = channel is self._attribution.room and not self.adjudicator.is_decided
            if is_final or search.is_update_due(is_urgent):
                channel.update_frames()
            if channel.frames.end > search.searched_frame:
                self._search_frames(search)
            if is_urgent:
                self._search_short_utterance(search)
            for ruling, detection, is_clear in search.cued_fouls.find_fouls(self.adjudicator):
                decide = partial(self._judge_foul, ruling, detection, is_clear, channel)
                self._pending.append(PendingCall(detection.end, 0.0, decide))
            start = search.wake_word.start
            if command := search.wake_word.find_command(focus.phrases):
                self._discard_command(start or 0.0)
                is_echo = self._attribution.is_echoed_command(command, start or 0.0, now)
                return [] if is_echo else [Utterance(command, now - channel.pause)]
        starts = [s.wake_word.start for s in self._searches if s.wake_word.start is not None]
        due = [
            call
            for call in self._pending
            if is_final
            or (call.earliest <= now and all(call.end < start + 0.1 for start in starts))
        ]
        self._pending = [call for call in self._pending if call not in due]
        return [event for call in due if (event := call.decide())]

    def _discard_command(self, start: float) -> None:
        """Both microphones may have heard it."""
        self._pending = [call for call in self._pending if call.end < start + 0.1]
        for search in self._searches:
            search.wake_word.start = None
            search.cued_fouls.clear()
            search.first_frame = to_frame(search.channel.now) + 2

    def _search_frames(self, search: ChannelSearch) -> None:
        channel, focus, card = search.channel, self.adjudicator.focus, self.adjudicator.card
        # A keyword is looked at again until the frames after it have arrived.
        first = max(search.searched_frame - SETTLING_FRAMES, search.first_frame)
        end = search.searched_frame = channel.frames.end
        search.is_card_unsettled = False
        if focus.phrases:
            search.wake_word.search_frames(range(first, end))
        if self.adjudicator.is_decided:
            return
        self._search_card(search, range(first, end))
        if self.adjudicator.is_refereeing and self._attribution.hears_giver(channel, focus):
            keywords, settled = get_foul_keywords(card, focus.syllables), end - SETTLING_FRAMES
            for foul_words in keywords.parts, keywords.rhymes:
                self._search_foul_words(channel, foul_words, range(first, settled))
            search.cued_fouls.search_frames(keywords, range(first, settled))

    def _search_card(self, search: ChannelSearch, end_frames: range) -> None:
        channel, keywords = search.channel, get_card_keywords(self.adjudicator.card)
        detections = find_detections(channel.frames, keywords, end_frames)
        if not (
            detection := max(
                filter(search.is_new, detections), key=lambda d: d.log_odds, default=None
            )
        ):
            return
        lead = detection.log_odds - GUESS_THRESHOLD
        if lead <= verification.REJECT_MARGIN:
            return
        # A short card may be only the start of a longer word, which more frames will show.
        may_continue = detection.phoneme_count < 6 and detection.features["speech_after"] > 0.6
        is_clear = lead >= verification.ACCEPT_MARGIN and detection.phoneme_count >= 6
        required = (
            SETTLING_FRAMES
            if may_continue or detection.is_function_word
            else MIN_VERIFICATION_FRAMES
        )
        search.is_card_unsettled = not is_clear and detection.following_frame_count < required
        if not search.is_card_unsettled:
            search.verified = detection
            log_odds = self._verify(detection, None if may_continue else GUESS_THRESHOLD, channel)
            self._queue_card(detection, log_odds, channel)

    def _search_short_utterance(self, search: ChannelSearch) -> None:
        """A short utterance is probably a guess, so it is verified however badly the card fits."""
        channel, start = search.channel, search.channel.segment_start
        if (
            start is None
            or start == search.verified_segment
            or channel.pause < SHORT_UTTERANCE_PAUSE
        ):
            return
        search.verified_segment = start
        if channel.vad.last_speech_time - start > MAX_SHORT_UTTERANCE:
            return
        speech = channel.update_frames().select(max(to_frame(start), search.first_frame))
        keywords, end_frames = (
            get_card_keywords(self.adjudicator.card),
            range(speech.start, speech.end),
        )
        if keywords.lengths.min(initial=math.inf) > 3 + speech.activity.sum():
            return
        for detection in find_detections(speech, keywords, end_frames, SHORT_UTTERANCE_STRICTNESS)[
            :1
        ]:
            if search.is_new(detection):
                search.verified = detection
                log_odds = self._verify(detection, None, channel) - SHORT_UTTERANCE_PENALTY
                self._queue_card(detection, log_odds, channel)

    def _queue_card(self, detection: Detection, log_odds: float, channel: Channel) -> None:
        if log_odds >= GUESS_THRESHOLD:
            # What may be the giver's voice leaking into the room waits for the headset.
            is_leak = self._attribution.may_be_leakage(detection, channel, self.adjudicator.focus)
            earliest = (detection.end + MAX_SKEW + 2 * UPDATE_INTERVAL) * is_leak
            decide = partial(self._judge_card, detection, log_odds, channel, is_leak)
            self._pending.append(PendingCall(detection.end, earliest, decide))

    def _search_foul_words(self, channel: Channel, keywords: KeywordSet, end_frames: range) -> None:
        for detection in find_detections(channel.frames, keywords, end_frames, FOUL_STRICTNESS):
            if (
                detection.log_odds > FOUL_THRESHOLD + verification.REJECT_MARGIN
                and self._get_giver_odds(detection, channel) > adjudicator.POSSIBLE_GIVER_THRESHOLD
                and (log_odds := self._verify(detection, FOUL_THRESHOLD, channel))
                >= adjudicator.DOUBT_THRESHOLD
                and (ruling := self.adjudicator.find_foul(detection.keyword.text))
            ):
                is_clear = log_odds >= FOUL_THRESHOLD
                decide = partial(self._judge_foul, ruling, detection, is_clear, channel)
                # A part may be the start of a right guess, which then comes first.
                must_wait = ruling.foul is Foul.PART and self._attribution.is_by_voice(
                    self.adjudicator.focus
                )
                self._pending.append(
                    PendingCall(detection.end, (detection.end + PART_DELAY) * must_wait, decide)
                )

    def _verify(self, detection: Detection, threshold: float | None, channel: Channel) -> float:
        log_odds = verification.verify_detection(detection, threshold, channel, self._transcriber)
        is_echo = log_odds >= adjudicator.DOUBT_THRESHOLD and self._attribution.is_echo(detection)
        return -math.inf if is_echo else log_odds

    def _get_giver_odds(self, detection: Detection, channel: Channel) -> float:
        focus = self.adjudicator.focus
        return self._attribution.compute_giver_odds(detection, channel, focus, self.start_frame)

    def _judge_card(
        self, detection: Detection, log_odds: float, channel: Channel, is_leak: bool
    ) -> Guessed | Fouled | None:
        # The headset has had time to claim a leaked word, so what remains is a doubtful guess.
        giver_odds = 0.1 if is_leak else self._get_giver_odds(detection, channel)
        if self._attribution.is_by_voice(self.adjudicator.focus):
            giver_odds += adjudicator.WHOLE_CARD_PRIOR
        return self.adjudicator.judge_card(detection.start, detection.end, log_odds, giver_odds)

    def _judge_foul(
        self, ruling: Ruling, detection: Detection, is_clear: bool, channel: Channel
    ) -> Fouled | None:
        if self._attribution.is_echo(detection):
            return None
        giver_odds = self._get_giver_odds(detection, channel)
        return self.adjudicator.judge_foul(ruling, detection.end, is_clear, giver_odds)
