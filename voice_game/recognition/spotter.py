"""Finds keywords in the acoustic model's output, and measures the evidence for each."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voice_game.lexicon.function_words import is_function_word
from voice_game.recognition.acoustic_model import DELAY_FRAMES, FRAME_SECONDS, STREAM_COUNT, Frames
from voice_game.recognition.classifier import Features, load_classifier
from voice_game.recognition.keywords import Keyword, KeywordSet
from voice_game.recognition.search import align_pronunciation, get_relative_scores
from voice_game.recognition.vocabulary import get_vocabulary

# A candidate's score is at least minus the first, less the second for each phoneme.
SCORE_TOLERANCE, PHONEME_TOLERANCE = 2.5, 2.6
MAX_FRAMES_PER_PHONEME = 4
CONTEXT_FRAMES = 10  # before a keyword, in which a competing word may begin
SETTLING_FRAMES = 5  # after a keyword, by which it cannot be the start of a longer word
FINAL_PHONEME_FRAMES = 3
_MIN_ACTIVITY = 0.5  # phonemes


@dataclass(frozen=True)
class Detection:
    keywords: KeywordSet
    keyword: Keyword
    frames: Frames  # all that were known when it was found
    stream: int
    start_frame: int  # in which the first phoneme was emitted
    end_frame: int  # and the last
    score: float  # relative to the likeliest phonemes, so 0 is a perfect match
    worst_score: float  # of a single phoneme

    @property
    def phoneme_count(self) -> int:
        return len(self.keyword.pronunciation.replace(" ", ""))

    @property
    def end(self) -> float:
        """When the keyword ended, in seconds."""
        return (self.end_frame - DELAY_FRAMES + FINAL_PHONEME_FRAMES) * FRAME_SECONDS

    @property
    def start(self) -> float:
        return (self.start_frame - DELAY_FRAMES - 0.5) * FRAME_SECONDS

    @property
    def following_frame_count(self) -> int:
        return self.frames.end - self.end_frame - 1

    @property
    def is_settled(self) -> bool:
        return self.following_frame_count >= SETTLING_FRAMES

    @property
    def is_function_word(self) -> bool:
        """Whether the commonest word with this sound is one."""
        return is_function_word(get_vocabulary().get_spelling(self.keyword.pronunciation))

    def get_activity(self, start: int, end: int, is_other_stream: bool = False) -> float:
        """Return the expected number of phoneme frames from `start` up to `end`."""
        return float(
            self.frames.select(start, end).activity[:, self.stream ^ is_other_stream].sum()
        )

    @cached_property
    def features(self) -> Features:
        start, end, vocabulary = self.start_frame, self.end_frame + 1, get_vocabulary()
        window = self.frames.select(start - CONTEXT_FRAMES, end + SETTLING_FRAMES)
        probabilities, last = window.probabilities[:, self.stream], self.end_frame - window.start
        costs = {keyword.pronunciation: keyword.cost for keyword in self.keywords.keywords}
        margins = vocabulary.compute_margins(probabilities, costs, range(last - 2, last + 4))
        peaks = probabilities[start - window.start : last + 1].max(1)
        return {
            "score": self.score,
            "mean_score": self.score / self.phoneme_count,
            "worst_score": self.worst_score,
            "margin": float(margins[0]),
            "uniform_margin": float(margins[1]),
            "cost": self.keyword.cost,
            "phoneme_count": math.log(self.phoneme_count),
            "word_count": len(self.keyword.pronunciation.split()),
            "set_size": math.log(max(1, sum(k.cost == 0 for k in self.keywords.keywords))),
            "frequency": vocabulary.get_frequency(self.keyword.pronunciation),
            "duration": math.log((end - start) / self.phoneme_count),
            "clarity": float(np.log(peaks).sum()) / self.phoneme_count,
            "speech_before": self.get_activity(start - CONTEXT_FRAMES, start),
            "speech_just_before": self.get_activity(start - 3, start),
            "speech_after": self.get_activity(end, end + SETTLING_FRAMES),
            "frames_after": min(self.following_frame_count, SETTLING_FRAMES),
            "overlap": self.get_activity(start - 3, end, is_other_stream=True) / (end - start + 3),
            "stream": self.stream,
        }

    @cached_property
    def log_odds(self) -> float:
        """That the keyword was said, from the acoustic model alone."""
        return load_classifier("keyword").compute_log_odds(self.features)


def find_detections(
    frames: Frames, keywords: KeywordSet, end_frames: range, strictness: float = 1.0
) -> list[Detection]:
    """Return each stream's best candidate that ends in `end_frames`, if it is near enough."""
    if not keywords.keywords or not end_frames:
        return []
    max_frames = 8 + MAX_FRAMES_PER_PHONEME * keywords.trie.max_length
    window = frames.select(end_frames.start - max_frames, end_frames.stop)
    first, detections = max(end_frames.start - window.start, 0), []
    for stream in range(STREAM_COUNT):
        if window.activity[max(first - 2, 0) :, stream].sum() < _MIN_ACTIVITY:
            continue
        scores = get_relative_scores(window.probabilities[:, stream])
        endings = keywords.trie.score_endings(scores)[:, first:] - keywords.costs[:, None]
        slack = (
            endings + (SCORE_TOLERANCE + PHONEME_TOLERANCE * keywords.lengths[:, None]) / strictness
        )
        if not slack.size or slack.max() < 0:
            continue
        index, last = np.unravel_index(slack.argmax(), slack.shape)
        keyword, end = keywords.keywords[index], first + int(last)
        alignment = align_pronunciation(scores[: end + 1], keyword.pronunciation)
        span = window.start + int(alignment.frames[0]), window.start + end
        worst_score = float(alignment.unit_scores.min())
        detections.append(
            Detection(keywords, keyword, frames, stream, *span, alignment.score, worst_score)
        )
    return detections
