"""Turns a stream of audio into guesses, fouls and utterances.

Invariants: nothing is judged on audio that has not been fed, or that came before its card; a card
is won or fouled once; and one call does a bounded amount of recognition, however late it comes.
"""

from collections.abc import Iterable

import numpy as np

from voice_game.core.speech import Focus, Guessed, Role, Samples, SpeechEvent, Utterance
from voice_game.lexicon.normalization import split_words
from voice_game.recognition.acoustic_model import AcousticModel
from voice_game.recognition.attribution import Attribution
from voice_game.recognition.channel import PRE_ROLL
from voice_game.recognition.conversation import UTTERANCE_PAUSE, Conversation
from voice_game.recognition.transcriber import Transcriber
from voice_game.recognition.turn import Turn
from voice_game.recognition.vad import BLOCK_SECONDS, BLOCK_SIZE
from voice_game.recognition.voices import UNKNOWN_VOICE, extract_voice

MAX_BACKLOG = 5.0  # seconds; older audio is skipped, except in dictation
PHOTO_FINISH = 0.5  # seconds for which a withdrawn card is still listened for
CALIBRATION_INTERVAL = 5.0  # seconds of unbroken speech


class Listener:
    def __init__(self, model: AcousticModel, transcriber: Transcriber) -> None:
        self._model, self._transcriber = model, transcriber
        self.reset()

    def reset(self) -> None:
        """Forget all audio, voices and time."""
        self._attribution = Attribution(self._model)
        self._room, self._headset = self._attribution.room, self._attribution.headset
        self._remainder = np.zeros((3, 0), np.float32)  # less than a block of each input
        self._focus = Focus()
        self._conversation: Conversation | None = None
        self._turn: Turn | None = None
        self._withdrawn_turn: Turn | None = None  # while a word that was under way is finished
        self._change_time = 0.0  # when a card last came or went

    @property
    def now(self) -> float:
        """Seconds of audio processed."""
        return self._room.now

    @property
    def is_speech_active(self) -> bool:
        channels = self._room, self._headset
        return any(channel.segment_start is not None for channel in channels)

    def enroll_voice(self, name: str, samples: Samples) -> None:
        self._attribution.voices.enroll(name, extract_voice(self._model, samples))

    def set_players(self, names: Iterable[str]) -> None:
        self._attribution.voices.set_players(names)

    def set_focus(self, focus: Focus) -> None:
        self._focus, previous = focus, self._turn
        card = None if focus.role is Role.STEAL else focus.card
        if previous and previous.adjudicator.card == card:
            previous.adjudicator.focus = focus
        elif previous or card:
            self._turn = Turn(card, focus, self._attribution, self._transcriber) if card else None
            self._change_time, self._withdrawn_turn = self.now, None
            if previous:
                self._learn_giver(previous)
                is_unfinished = self.is_speech_active and not previous.adjudicator.is_decided
                self._withdrawn_turn = previous if is_unfinished else None
            if not self._withdrawn_turn:
                self._discard_speech(self.now)

    def process_audio(
        self, room: Samples, headset: Samples | None = None, playback: Samples | None = None
    ) -> list[SpeechEvent]:
        """Take all that has arrived since the last call. `playback` is the game's own sound."""
        if not self._withdrawn_turn:
            self._attribution.has_headset = headset is not None
        blocks = self._split_blocks(room, headset, playback)
        oldest = self.now + len(blocks) * BLOCK_SECONDS - MAX_BACKLOG
        events: list[SpeechEvent] = []
        for index, block in enumerate(blocks, 1):
            self._append_block(*block)
            if self.now < oldest and not self._focus.dictation:
                self._withdrawn_turn = None
                self._discard_speech(self.now)
            else:
                events += self._process_block(is_latest=index == len(blocks))
        return events

    def _split_blocks(self, room: Samples, *others: Samples | None) -> Samples:
        """Return whole blocks, each with a row for every input."""
        rows = np.zeros((3, len(room)), np.float32)
        for row, samples in zip(rows, (room, *others), strict=True):
            if samples is not None:
                row[: len(samples)] = samples[: len(room)]
        rows[np.isnan(rows)] = 0
        rows = np.concatenate([self._remainder, rows.clip(-1, 1)], axis=1)
        length = rows.shape[1] // BLOCK_SIZE * BLOCK_SIZE
        self._remainder = rows[:, length:].copy()
        return rows[:, :length].reshape(3, -1, BLOCK_SIZE).swapaxes(0, 1)

    def _append_block(self, room: Samples, headset: Samples, playback: Samples) -> None:
        turn = self._withdrawn_turn or self._turn
        self._attribution.playback.append(playback)
        if turn and self._attribution.separates_microphones(turn.adjudicator.focus):
            self._room.append(room)
            self._headset.append(headset)
        else:
            self._room.append(room + headset)
            self._headset.append_silence()

    def _process_block(self, is_latest: bool) -> list[SpeechEvent]:
        if turn := self._withdrawn_turn:
            is_final = self.now >= self._change_time + PHOTO_FINISH
            events = turn.process_block(is_final) if is_latest or is_final else []
            if is_final or turn.adjudicator.is_decided:
                self._withdrawn_turn = None
                self._discard_speech(self._change_time)
            return [event for event in events if isinstance(event, Guessed)]
        if self._turn:
            self._end_segments(self._turn)
            return self._turn.process_block() if is_latest else []
        if (start := self._room.segment_start) is None:
            return []
        conversation = self._conversation or Conversation(self._room, self._transcriber, start)
        utterances = [
            utterance
            for utterance in conversation.process_block(self._focus, is_latest)
            if utterance.text not in self._focus.phrases
            or not self._attribution.is_echoed_command(
                utterance.text, start + PRE_ROLL, utterance.timestamp
            )
        ]
        self._conversation = None if conversation.is_finished else conversation
        for utterance in utterances:
            self._learn_ready_voice(utterance)
        return [*utterances]

    def _end_segments(self, turn: Turn) -> None:
        for channel in self._room, self._headset:
            if (start := channel.segment_start) is None:
                continue
            if channel.pause >= UTTERANCE_PAUSE or self.now - start >= CALIBRATION_INTERVAL:
                channel.segment_start = None if channel.pause >= UTTERANCE_PAUSE else self.now
                is_separate = self._attribution.separates_microphones(turn.adjudicator.focus)
                if is_separate and channel is self._room:
                    self._attribution.calibrate_headset(start)

    def _learn_ready_voice(self, utterance: Utterance) -> None:
        """Between cards, the focus names a giver only while it waits for that giver's "ready"."""
        is_ready = self._focus.role is Role.ROOM and "ready" in split_words(utterance.text)
        if is_ready and utterance.samples is not None:
            self._attribution.voices.ready_voice = extract_voice(self._model, utterance.samples)

    def _learn_giver(self, turn: Turn) -> None:
        focus, voices = turn.adjudicator.focus, self._attribution.voices
        if focus.role is Role.ROOM:
            voices.learn_giver(
                focus.giver, self._room.frames.select(turn.start_frame), self._room.audio
            )
        voices.ready_voice = UNKNOWN_VOICE

    def _discard_speech(self, until: float) -> None:
        self._conversation = None
        self._room.discard_speech(until)
        self._headset.discard_speech(until)
