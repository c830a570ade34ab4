"""The sound effects are distinct and audible."""

import itertools

import numpy as np
from support.audio_rig import find_sound_times

from voice_game.core.effects import Sound
from voice_game.core.speech import SAMPLE_RATE
from voice_game.synthesis import sound_effects
from voice_game.synthesis.synthesizer import (
    Synthesizer,
)


def test_no_sound_can_be_taken_for_another():
    for played, sought in itertools.product(Sound, repeat=2):
        room = np.pad(sound_effects.render_sound(played, SAMPLE_RATE), SAMPLE_RATE)
        if {played, sought}.isdisjoint({Sound.BEEP, Sound.HURRY}):  # too short to seek this way
            assert bool(find_sound_times(sought, room)) == (played is sought)


def test_the_buzz_is_far_above_full_scale_speech_where_hearing_is_keenest():
    def measure_power(sound):
        spectrum = np.abs(np.fft.rfft(sound[:SAMPLE_RATE], SAMPLE_RATE)) ** 2
        return spectrum[2000:4000].sum()

    shout = Synthesizer().render("Oh no, come on, you all know this one!", "system", 1, SAMPLE_RATE)
    assert measure_power(sound_effects.render_sound(Sound.BUZZ, SAMPLE_RATE)) > 10 * measure_power(
        shout / np.abs(shout).max()
    )
