"""Plays a recording through the live pipeline, as one turn of Catch Phrase."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, repeat
from random import Random
from typing import Literal

import numpy as np

from voice_game.core.actions import Actor, Source, TextInput, Tick
from voice_game.core.cards import Card
from voice_game.core.hardware import Equipment, PrivateChannel
from voice_game.core.outputs import Enrollment
from voice_game.core.settings import Settings
from voice_game.core.speech import Focus, Samples, SpeechEvent
from voice_game.dialog.manager import DialogManager
from voice_game.dialog.session import GameSession
from voice_game.recognition.listener import Listener
from voice_game.recognition.vad import BLOCK_SIZE
from voice_game.runtime.pipeline import RecognitionPipeline
from voice_game.storage.deck_repository import load_library

GIVER = "giver"
TRAILING_BLOCKS = 50  # of silence: a room goes quiet after the last word, where a recording stops

# "guess" is the room's microphone while the giver's headset is silent, "clue" is the reverse, and
# "room" is one microphone for everyone.
type Microphone = Literal["guess", "clue", "room"]


def get_turn_focus() -> Focus:
    """Return what Catch Phrase listens for during a turn, under the default settings."""
    equipment = Equipment({PrivateChannel.SCREEN})
    dialog = DialogManager(GameSession(load_library(seed=0), Settings(), equipment, Random(0)))
    dialog.greet("catchphrase")
    for line in "start", "ready", "ready":
        dialog.dispatch(dialog.create_action(TextInput(line), Actor(Source.KEYBOARD)))
        dialog.handle_tick(Tick(0.1))
    return dialog.views.get_focus()


class TurnPlayer:
    def __init__(self, listener: Listener, syllables: bool = False) -> None:
        self.listener, self._focus = listener, replace(get_turn_focus(), syllables=syllables)

    def play_turn(
        self,
        card: Card,
        source: Microphone,
        blocks: Iterable[Samples],
        voices: Mapping[str, Samples],
    ) -> Iterator[SpeechEvent]:
        """`voices` are the samples from the roll call, with the giver's under GIVER."""
        self.listener.reset()
        pipeline = RecognitionPipeline(self.listener)
        pipeline.enrollments.extend(Enrollment(*voice) for voice in voices.items())
        pipeline.focus = replace(self._focus, card=card, giver=GIVER)
        silence = np.zeros(BLOCK_SIZE, np.float32)
        for block in chain(blocks, repeat(silence, TRAILING_BLOCKS)):
            block = (
                np.pad(block, (0, BLOCK_SIZE - len(block))) if len(block) < BLOCK_SIZE else block
            )
            room, headset = (silence, block) if source == "clue" else (block, silence)
            yield from pipeline.process_samples(
                room, silence, None if source == "room" else headset, silence
            )
