"""Mixing speech and sound effects, with no devices."""

from concurrent.futures import Future

import numpy as np

from voice_game.audio.mixer import Mixer
from voice_game.core.effects import Ear
from voice_game.core.settings import Settings
from voice_game.core.speech import SAMPLE_RATE
from voice_game.runtime.audio_output import AudioOutput


def create_future(level, frames):
    future = Future()
    future.set_result(np.full(frames, level, "float32"))
    return future


def test_speech_keeps_its_order_and_sounds_do_not_wait_for_it():
    mixer, slow = Mixer(SAMPLE_RATE, 1), Future()
    mixer.queue_speech(slow)
    mixer.queue_speech(create_future(0.5, 2))
    mixer.play_sound(np.full(1, 0.125, "float32"))
    assert mixer.read_block(2)[:, 0].tolist() == [0.125, 0]
    slow.set_result(np.full(1, 0.25, "float32"))
    assert mixer.read_block(4)[:, 0].tolist() == [0.25, 0.5, 0.5, 0]
    assert mixer.is_idle


def test_the_speaker_knows_its_own_words_only_while_it_says_them():
    mixer = Mixer(SAMPLE_RATE, 1)
    audio_output = AudioOutput(Settings(), lambda _: mixer)
    mixer.queue_speech(create_future(0.5, SAMPLE_RATE), text="Say ready.")
    mixer.read_block(2 * SAMPLE_RATE)
    assert audio_output.is_own_speech("Ready", age=1.1)
    assert not audio_output.is_own_speech("ready", age=0.5)
    assert not audio_output.is_own_speech("we're ready", age=1.1)


def test_a_secret_for_one_ear_is_never_played_in_both():
    stereo, mono, closed = Mixer(SAMPLE_RATE, 2), Mixer(SAMPLE_RATE, 1), Mixer(SAMPLE_RATE, 2)
    closed.close()
    for mixer in stereo, mono, closed:
        mixer.queue_speech(create_future(0.5, 1), Ear.RIGHT)
    assert [mixer.read_block(1).tolist() for mixer in (stereo, mono, closed)] == [
        [[0, 0.5]],
        [[0]],
        [[0, 0]],
    ]
