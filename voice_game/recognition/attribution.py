"""Attributes each word to the giver, a guesser or the game's own speaker."""

import numpy as np

from voice_game.core.speech import Focus, Role
from voice_game.recognition.acoustic_model import AcousticModel
from voice_game.recognition.adjudicator import GIVER_THRESHOLD, POSSIBLE_GIVER_THRESHOLD
from voice_game.recognition.channel import Channel, SampleBuffer, to_frame
from voice_game.recognition.headset import MAX_SKEW, HeadsetComparator
from voice_game.recognition.keywords import KeywordSet, get_text_keywords
from voice_game.recognition.pronunciation import get_phonemes
from voice_game.recognition.speakers import SpeakerRegistry
from voice_game.recognition.spotter import Detection, find_detections
from voice_game.recognition.vad import BLOCK_SECONDS, BLOCK_SIZE
from voice_game.recognition.voices import Voice

MAX_ECHO_DELAY = 0.6  # seconds
MIN_PLAYBACK_SECONDS = 0.2  # longer than a beep
ECHO_SIMILARITY = 0.75
MIN_ECHO_SCORE = -1.5  # for each phoneme of a command


class Attribution:
    def __init__(self, model: AcousticModel) -> None:
        self.room, self.headset = Channel(model), Channel(model)
        self.playback = SampleBuffer()  # what the speaker and the earpiece played
        self.voices, self._comparator = SpeakerRegistry(), HeadsetComparator()
        self.has_headset = False  # whether the giver wears one
        self._model = model

    def separates_microphones(self, focus: Focus) -> bool:
        """Return whether the two microphones are searched separately. Otherwise they are mixed."""
        return self.has_headset and focus.role is Role.ROOM

    def is_by_voice(self, focus: Focus) -> bool:
        return focus.role is Role.ROOM and not self.has_headset

    def hears_giver(self, channel: Channel, focus: Focus) -> bool:
        return channel is self.headset or not self.separates_microphones(focus)

    def may_be_leakage(self, detection: Detection, channel: Channel, focus: Focus) -> bool:
        if self.hears_giver(channel, focus):
            return False
        return self.compute_giver_odds(detection, channel, focus, 0) > POSSIBLE_GIVER_THRESHOLD

    def compute_giver_odds(
        self, detection: Detection, channel: Channel, focus: Focus, turn_start: int
    ) -> float:
        """Return the log odds that the giver said the keyword, or 0 if there is no telling."""
        if focus.role is not Role.ROOM:
            return -GIVER_THRESHOLD
        if not self.has_headset:
            return self.voices.compute_giver_odds(detection, channel.audio, turn_start, focus.giver)
        start, end = detection.start - 0.05, detection.end + 0.1
        word, span = channel.audio.get_samples(start, end), (start - MAX_SKEW, end + MAX_SKEW)
        if channel is self.room:
            return self._comparator.compute_room_odds(word, self.headset.audio.get_samples(*span))
        return self._comparator.compute_headset_odds(word, self.room.audio.get_samples(*span))

    def calibrate_headset(self, start: float) -> None:
        microphones = self.room.audio, self.headset.audio
        self._comparator.calibrate(*(audio.get_samples(start) for audio in microphones))

    def is_echo(self, detection: Detection) -> bool:
        frames = detection.frames.select(detection.start_frame, detection.end_frame + 1)
        voice, min_score = Voice.from_frames(frames, detection.stream), min(2 * detection.score, -3)
        return self._matches_playback(
            detection.keywords, min_score, voice, detection.start, detection.end
        )

    def is_echoed_command(self, phrase: str, start: float, end: float) -> bool:
        voice = Voice.from_frames(self.room.frames.select(to_frame(start)))
        min_score = MIN_ECHO_SCORE * len(get_phonemes(phrase))
        return self._matches_playback(get_text_keywords((phrase,)), min_score, voice, start, end)

    def _matches_playback(
        self, keywords: KeywordSet, min_score: float, voice: Voice, start: float, end: float
    ) -> bool:
        """Return whether the game itself has just said a keyword, or spoken in that voice.

        Echo cancelling leaves a residue, above all while it adapts to a new delay.
        """
        played = self.playback.get_samples(start - MAX_ECHO_DELAY, end)
        blocks = played[: len(played) // BLOCK_SIZE * BLOCK_SIZE].reshape(-1, BLOCK_SIZE)
        is_loud = np.abs(blocks).max(1, initial=0) > 1e-3
        longest_run = np.diff(np.flatnonzero(~np.pad(is_loud, 1))).max() - 1
        if longest_run * BLOCK_SECONDS < MIN_PLAYBACK_SECONDS:
            return False
        frames = self._model.process_clip(played)
        if any(d.score >= min_score for d in find_detections(frames, keywords, range(frames.end))):
            return True
        playback_voice = Voice.from_frames(frames)
        return playback_voice.weight > 3 and voice.get_similarity(playback_voice) > ECHO_SIMILARITY
