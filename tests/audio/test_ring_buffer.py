"""Resampling and clock drift between a device and the recognizer."""

import numpy as np
import pytest

from voice_game.audio.ring_buffer import FRAME_SIZE, MAX_SURPLUS, RingBuffer
from voice_game.core.speech import SAMPLE_RATE


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (22050, 2), (44100, 6), (96000, 2)])
def test_any_microphone_reads_as_mono_at_the_listener_s_rate(rate, channels):
    tone = np.sin(2 * np.pi * 1000 * np.arange(rate) / rate, dtype="float32")
    tape, heard = RingBuffer(rate), []
    for block in np.array_split(np.tile(tone[:, None], channels), 47):
        tape.write(block)
        heard.append(tape.read())
    assert all(len(block) % FRAME_SIZE == 0 for block in heard)
    assert sum(map(len, heard)) == pytest.approx(SAMPLE_RATE, rel=0.07)
    assert np.abs(np.fft.rfft(np.concatenate(heard), SAMPLE_RATE)).argmax() == 1000


@pytest.mark.parametrize("written", [318, 322])
def test_a_drifting_clock_never_builds_a_backlog(written):
    tape = RingBuffer(SAMPLE_RATE)
    for _ in range(3000):
        tape.write(np.ones((written, 1), "float32"))
        assert len(tape.read_exactly(320)) == 320
    assert len(tape.read()) <= 2 * MAX_SURPLUS
