"""Recognizes which of the legal commands was said."""

import numpy as np

from voice_game.recognition.acoustic_model import Frames
from voice_game.recognition.keywords import get_text_keywords
from voice_game.recognition.pronunciation import get_phonemes
from voice_game.recognition.search import IMPOSSIBLE, get_relative_scores

# A phrase is accepted with no transcription if it has this many phonemes, scores at least this
# for each of them, and leads every other phrase by this much.
MIN_CLEAR_PHONEMES, MIN_CLEAR_SCORE, MIN_CLEAR_LEAD = 7, -0.3, 4.0


def score_phrases(frames: Frames, phrases: tuple[str, ...], is_whole: bool) -> dict[str, float]:
    """Return each phrase's score as all that was said or, unless `is_whole`, as a part of it."""
    keywords, results = get_text_keywords(phrases), dict.fromkeys(phrases, IMPOSSIBLE)
    if not keywords.keywords or frames.start == frames.end:
        return results
    scores = get_relative_scores(frames.probabilities[:, frames.activity.sum(0).argmax()])
    endings = keywords.trie.score_endings(scores, is_anchored=is_whole)
    if is_whole:
        endings += scores[:, 0].sum() - scores[:, 0].cumsum()
    for keyword, score in zip(keywords.keywords, np.max(endings, 1).tolist(), strict=True):
        results[keyword.text] = max(score, results[keyword.text])
    return results


def find_clear_phrase(scores: dict[str, float]) -> str | None:
    """Return the phrase that the acoustic model is sure of alone, given whole-utterance scores."""
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    length = len(get_phonemes(best))
    runner_up = max((score for text, score in scores.items() if text != best), default=IMPOSSIBLE)
    is_clear = length >= MIN_CLEAR_PHONEMES and scores[best] >= MIN_CLEAR_SCORE * length
    return best if is_clear and scores[best] - runner_up >= MIN_CLEAR_LEAD else None


def is_prefix_phrase(phrase: str, phrases: tuple[str, ...]) -> bool:
    """Return whether `phrase` may be only the start of a longer one."""
    return any(other.startswith((f"{phrase} ", f"{phrase},")) for other in phrases)
