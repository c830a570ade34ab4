import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.talkers import ANN, BOB, decibels, hiss, in_room

from voice_game.audio.echo_canceller import LATENCY, EchoCanceller
from voice_game.core.speech import SAMPLE_RATE

FRAME = SAMPLE_RATE // 100
PLAYED = 2 * BOB.says(12)
NOISE = hiss(len(PLAYED))


def during(start, end):
    return slice(round(start * SAMPLE_RATE), round(end * SAMPLE_RATE))


def cancelled(heard, played=PLAYED):
    return np.roll(EchoCanceller().cancel(heard, played), -LATENCY)


def guess_at(start):
    sound = np.zeros_like(PLAYED)
    sound[during(start, start + 1)] = in_room(ANN.says(1), seat=3)
    return sound


@pytest.mark.parametrize("delay", [0.02, 0.17, 0.4])
@pytest.mark.parametrize("gain", [0.2, 2])
def test_the_echo_is_gone_from_the_first_word(delay, gain):
    echo = gain * in_room(PLAYED, delay=delay)
    left = cancelled(echo + NOISE)
    assert max(decibels(left[during(at, at + 1)], echo) for at in range(11)) < -20


@pytest.mark.parametrize("delay", [0.02, 0.4])
def test_a_guess_over_the_speaker_comes_through_whole(delay):
    guess, word = guess_at(9), during(9, 10)
    left = cancelled(in_room(PLAYED, delay=delay) / 2 + guess + NOISE)
    assert decibels((left - guess)[word], guess[word]) < -15


@pytest.mark.parametrize(
    "later",
    [
        pytest.param(in_room(PLAYED, delay=0.13), id="the delay grows"),
        pytest.param(in_room(PLAYED, delay=0.083), id="the delay shrinks"),
        pytest.param(in_room(PLAYED, delay=0.1) * 2.5, id="the volume is turned up"),
        pytest.param(in_room(PLAYED, seat=5, delay=0.102), id="the speaker is moved"),
    ],
)
def test_a_change_is_followed(later):
    echo = np.concatenate([in_room(PLAYED, delay=0.1)[: 6 * SAMPLE_RATE], later[6 * SAMPLE_RATE :]])
    assert decibels(cancelled(echo + NOISE)[during(7.5, 11.9)], later) < -20


def test_drifting_clocks_are_followed():
    moments = np.arange(len(PLAYED))
    drifted = np.interp(moments * (1 + 6e-5), moments, PLAYED)
    guess, word = guess_at(10), during(10, 11)
    left = cancelled(in_room(drifted, delay=0.1) / 2 + guess + NOISE)
    assert decibels((left - guess)[word], guess[word]) < -10


def test_headphones_leave_the_room_untouched():
    heard, word = guess_at(6) + NOISE, during(6, 7)
    assert decibels((cancelled(heard) - heard)[word], heard[word]) < -30


def test_while_the_speaker_is_silent_sound_is_only_delayed():
    heard = ANN.says(1)
    left = EchoCanceller().cancel(heard, np.zeros_like(heard))
    assert left.dtype == np.float32
    assert np.allclose(left[LATENCY:], heard[:-LATENCY], atol=1e-6)


@given(st.lists(st.integers(0, 30), max_size=6))
def test_the_size_of_the_blocks_makes_no_difference(cuts):
    played = PLAYED[: 30 * FRAME]
    heard, canceller = np.roll(played, 400) + ANN.says(0.4)[: len(played)], EchoCanceller()
    pieces = [np.split(sound, np.sort(cuts).astype(int) * FRAME) for sound in (heard, played)]
    left = list(map(canceller.cancel, *pieces, strict=False))
    assert list(map(len, left)) == list(map(len, pieces[0]))
    assert np.allclose(np.concatenate(left), EchoCanceller().cancel(heard, played), atol=1e-6)


def test_a_broken_sample_or_a_muted_microphone_does_no_lasting_harm():
    echo = in_room(PLAYED, delay=0.1)
    heard = echo + NOISE
    heard[SAMPLE_RATE], heard[during(2, 4)] = np.nan, 0
    left = cancelled(heard)
    assert np.isfinite(left).all()
    assert decibels(left[during(8, 11.9)], echo) < -20
