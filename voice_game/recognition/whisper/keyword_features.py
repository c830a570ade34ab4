"""Whisper's evidence that a keyword was said at a known time.

The keyword is scored in two ways: among the words of the greedy hypothesis, and as the first word
of the audio from that time on. Only the second finds a guess that was called out over a clue.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from voice_game.core.cards import Card
from voice_game.recognition.classifier import Features
from voice_game.recognition.pronunciation import find_similar_words, get_phonemes
from voice_game.recognition.whisper.decoding import Hypothesis, tokenize_casings
from voice_game.recognition.whisper.model import STEP_SECONDS, DecodingTree, Tokens, WhisperModel
from voice_game.referee.confusables import get_longer_words, get_sound_alikes

MAX_TRIALS, MAX_RIVAL_TRIALS = 4, 4  # token sequences that are scored in full
MIN_SCORE = -22.0


def compute_features(hypothesis: Hypothesis, spellings: Sequence[str], start: float) -> Features:
    model = hypothesis.model
    recent = [word for word in hypothesis.words if word.end >= start + 0.1]
    similarity, span = find_similar_words([word.text for word in recent], spellings)
    heard = "".join(get_phonemes(word.text) for word in recent[span])
    keyword = get_phonemes(spellings[0])
    cropped = hypothesis.tree.crop(
        max(0, round((start - hypothesis.window.start) / STEP_SECONDS) - 4)
    )
    cropped.expand([model.prompt])
    scores = {
        "sentence": _score_keyword(
            hypothesis.tree, hypothesis.boundaries[-len(recent) - 2 :], spellings
        ),
        "cropped": _score_keyword(cropped, [model.prompt], spellings),
    }
    return {f"{name}_{key}": value for name in scores for key, value in scores[name].items()} | {
        "text_prior": _compute_prior(model, spellings[0]),
        "text_similarity": similarity,
        "text_is_exact": heard in map(get_phonemes, spellings),
        "text_is_longer": len(heard) > len(keyword) and heard.startswith(keyword),
        "text_confidence": math.log(min((w.confidence for w in recent[span]), default=0) + 1e-3),
        "text_word_count": min(len(hypothesis.words), 5),
        "text_no_speech": math.log(hypothesis.no_speech_probability + 1e-4),
    }


def _score_keyword(tree: DecodingTree, paths: list[Tokens], spellings: Sequence[str]) -> Features:
    model = tree.model
    candidates = dict.fromkeys(t for text in spellings for t in tokenize_casings(model, text))
    trials = sorted(
        ((path, tokens) for path in paths for tokens in candidates),
        key=lambda trial: -tree.get_upper_bound(*trial),
    )[:MAX_TRIALS]
    rivals = sorted(
        _tokenize_rivals(model, spellings[0]),
        key=lambda rival: -tree.get_upper_bound(trials[0][0], rival),
    )[:MAX_RIVAL_TRIALS]
    tree.expand(
        [path + tokens for path, tokens in trials] + [trials[0][0] + r[:-1] for r in rivals]
    )
    scores = [
        tree.score_tokens(*trial) + tree.score_word_end(trial[0] + trial[1]) for trial in trials
    ]
    path, tokens = trials[int(np.argmax(scores))]
    score = max(float(np.logaddexp.reduce(scores)), MIN_SCORE)
    rival_score = max((tree.score_tokens(trials[0][0], r) for r in rivals), default=MIN_SCORE)
    return {
        "score": score,
        "probability": math.exp(score / 2),
        "first_token": max(tree.score_tokens(path, tokens[:1]), MIN_SCORE),
        "word_end": tree.score_word_end(path + tokens),
        "top_token": math.log(tree.get_probabilities(path).max()),
        "rival_lead": min(max(rival_score - score, -6), 10),
    }


@lru_cache(maxsize=64)
def _tokenize_rivals(model: WhisperModel, text: str) -> list[Tokens]:
    """Return the words that are one phoneme from `text`, or that only begin with it."""
    rivals = get_sound_alikes(Card(text), 24) + get_longer_words(Card(text), 12)
    return [tokens for rival in rivals for tokens in tokenize_casings(model, rival)]


@lru_cache(maxsize=64)
def _compute_prior(model: WhisperModel, text: str) -> float:
    """Return the log probability that the model would write `text`, having heard nothing."""
    tree, casings = model.create_tree(), tokenize_casings(model, text)
    tree.expand(model.prompt + tokens[:-1] for tokens in casings)
    return max(MIN_SCORE, *(tree.score_tokens(model.prompt, tokens) for tokens in casings))
