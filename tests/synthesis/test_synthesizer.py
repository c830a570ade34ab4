"""Text to speech, and splitting text into clauses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_game.core.speech import SAMPLE_RATE
from voice_game.synthesis.synthesizer import (
    MAX_CLAUSE_LENGTH,
    Synthesizer,
    list_voices,
    split_clauses,
)


@pytest.mark.parametrize("voice", list_voices())
def test_every_voice_speaks_again_and_again_and_up_to_screen_reader_speed(voice, capfd):
    synthesiser, line = Synthesizer(), "The quick brown fox jumps over the lazy dog."
    slow, usual, fast = (len(synthesiser.render(line, voice, s, SAMPLE_RATE)) for s in (0.6, 1, 3))
    assert slow > 1.3 * usual > 2.6 * fast > SAMPLE_RATE
    assert capfd.readouterr().out == ""


@given(st.text() | st.text("ab []<>/.,\n", max_size=400))
def test_clauses_are_short_and_hold_no_markup(text):
    for clause in split_clauses(text):
        assert len(clause) <= MAX_CLAUSE_LENGTH + 10
        assert not set(clause) & set("[]<>\0\n")


def test_clauses_lose_no_words():
    text = "Dr. Seuss wrote it. " + "It went on and on, " * 9 + "and then stopped!"
    assert split_clauses(text)[0] == "Dr. Seuss wrote it."
    assert " ".join(split_clauses(text)) == text
