from dataclasses import dataclass

import numpy as np
import pytest
from support.talkers import ANN, BOB, hiss, in_room

from voice_game.core.speech import SAMPLE_RATE
from voice_game.recognition.adjudicator import GIVER_THRESHOLD, POSSIBLE_GIVER_THRESHOLD
from voice_game.recognition.headset import MAX_SKEW, HeadsetComparator

MARGIN = round(MAX_SKEW * SAMPLE_RATE)
CLUE, GUESS = (np.pad(talker.says(0.8, 1), SAMPLE_RATE // 2 + MARGIN) for talker in (BOB, ANN))
SILENCE = 0 * CLUE


@dataclass
class Microphones:
    """Bob wears the headset, where the others are 24 dB down."""

    room_gain: float = 1
    headset_gain: float = 1
    lag: float = 0
    leak: float = 1

    def record(self, giver, guesser):
        room = self.leak * in_room(giver, 1) + in_room(guesser, 2) + hiss(len(giver))
        headset = giver + self.leak * in_room(guesser, 3) / 16 + hiss(len(giver))[::-1] / 16
        return room * self.room_gain, np.roll(
            headset, round(self.lag * SAMPLE_RATE)
        ) * self.headset_gain

    def compute_odds(self, comparator, giver, guesser):
        """For the room's copy of the word, and for the headset's."""
        room, headset = self.record(giver, guesser)
        word = slice(MARGIN, -MARGIN)
        return comparator.compute_room_odds(room[word], headset), comparator.compute_headset_odds(
            headset[word], room
        )

    def create_calibrated(self):
        comparator = HeadsetComparator()
        for seed in range(2, 5):
            clue, guess = (
                np.pad(t.says(s, seed), SAMPLE_RATE // 2) for t, s in [(BOB, 3), (ANN, 0.8)]
            )
            comparator.calibrate(*self.record(clue, 0 * clue))
            comparator.calibrate(*self.record(0 * guess, guess))
        return comparator


@pytest.mark.parametrize("gains", [(1, 1), (0.1, 1), (1, 0.3)])
def test_with_no_leak_the_first_word_is_judged_rightly(gains):
    microphones = Microphones(*gains, leak=0)
    assert microphones.compute_odds(HeadsetComparator(), CLUE, SILENCE)[1] >= GIVER_THRESHOLD
    assert (
        microphones.compute_odds(HeadsetComparator(), SILENCE, GUESS)[0] <= POSSIBLE_GIVER_THRESHOLD
    )
    in_the_room, in_the_headset = microphones.compute_odds(HeadsetComparator(), CLUE, GUESS)
    assert in_the_room <= POSSIBLE_GIVER_THRESHOLD
    assert in_the_headset >= GIVER_THRESHOLD


@pytest.mark.parametrize("lag", [0, 0.25])
@pytest.mark.parametrize("gains", [(1, 1), (0.1, 3), (3, 0.1)])
def test_leakage_is_known_for_what_it_is_once_the_gains_are_learnt(gains, lag):
    microphones = Microphones(*gains, lag)
    comparator = microphones.create_calibrated()
    in_the_room, in_the_headset = microphones.compute_odds(comparator, CLUE, SILENCE)
    assert in_the_room > POSSIBLE_GIVER_THRESHOLD
    assert in_the_headset >= GIVER_THRESHOLD
    assert max(microphones.compute_odds(comparator, SILENCE, GUESS)) <= POSSIBLE_GIVER_THRESHOLD
    assert microphones.compute_odds(comparator, CLUE, 2 * GUESS)[0] < GIVER_THRESHOLD


@pytest.mark.parametrize("gains", [(1, 1), (0.1, 3), (3, 0.1)])
def test_no_guesser_is_blamed_before_the_gains_are_learnt(gains):
    assert (
        max(Microphones(*gains).compute_odds(HeadsetComparator(), SILENCE, GUESS)) < GIVER_THRESHOLD
    )


def test_guessers_alone_do_not_teach_that_they_are_the_giver():
    microphones, comparator = Microphones(0.3, 3), HeadsetComparator()
    for _ in range(20):
        comparator.calibrate(*microphones.record(SILENCE, GUESS))
    assert max(microphones.compute_odds(comparator, SILENCE, GUESS)) < GIVER_THRESHOLD


@pytest.mark.parametrize("length", [0, 100, SAMPLE_RATE])
def test_silence_blames_nobody(length):
    comparator, silence = HeadsetComparator(), np.zeros(length, np.float32)
    comparator.calibrate(silence, silence)
    assert comparator.compute_room_odds(silence, silence) < GIVER_THRESHOLD
    assert comparator.compute_headset_odds(silence, silence) < GIVER_THRESHOLD
