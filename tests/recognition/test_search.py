"""The vectorized searches, against enumeration of every path."""

from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_game.recognition.acoustic_model import UNIT_COUNT
from voice_game.recognition.search import (
    PronunciationTrie,
    WordNetwork,
    align_pronunciation,
    encode_pronunciation,
    get_relative_scores,
)

FRAME_COUNT = 6
PRONUNCIATIONS = st.text("kæt", min_size=1, max_size=3)
SEEDS = st.integers(0, 1000)


def create_probabilities(seed):
    return np.random.default_rng(seed).dirichlet(np.ones(UNIT_COUNT), FRAME_COUNT).astype("f")


def list_path_scores(scores, pronunciation):
    """Return the score of each path that starts on any frame and ends on the last."""
    units = list(encode_pronunciation(pronunciation))
    return [
        sum(scores[FRAME_COUNT - length + index, unit] for index, unit in enumerate(path))
        for length in range(1, FRAME_COUNT + 1)
        for path in product([0, *units], repeat=length)
        if path[0] and path[-1] and [unit for unit, _ in groupby(path) if unit] == units
    ]


@given(st.lists(PRONUNCIATIONS, min_size=1, max_size=3), SEEDS)
def test_the_trie_and_the_alignment_find_the_best_path(pronunciations, seed):
    scores = get_relative_scores(create_probabilities(seed))
    endings = PronunciationTrie(pronunciations).score_endings(scores)
    for pronunciation, row in zip(pronunciations, endings, strict=True):
        expected = pytest.approx(max(list_path_scores(scores, pronunciation)), abs=1e-3)
        alignment = align_pronunciation(scores, pronunciation)
        assert (row[-1], alignment.score) == (expected, expected)
        assert (np.diff(alignment.frames) > 0).all()


@given(PRONUNCIATIONS, SEEDS)
def test_the_network_sums_every_path(pronunciation, seed):
    probabilities = create_probabilities(seed)
    network = WordNetwork.from_pronunciations(["tæk", pronunciation])
    state = network.create_state(1)
    for frame in probabilities:
        ended = network.advance(state, 1.0, frame[network.units], frame[0])
    expected = np.exp(list_path_scores(np.log(probabilities), pronunciation)).sum()
    assert ended[0, 1] == pytest.approx(expected, rel=1e-3)


def test_a_phoneme_shared_across_a_space_is_said_once():
    assert len(encode_pronunciation("bʌs stap")) == len("bʌstap")
