"""The cascade that decides whether a detected keyword was said.

The acoustic model settles the clear cases. Only the rest are worth a transcription.
"""

import math
from dataclasses import replace

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.channel import Channel
from voice_game.recognition.classifier import Features, load_classifier
from voice_game.recognition.spotter import Detection
from voice_game.recognition.transcriber import Transcriber

# Log odds from the acoustic model, relative to the threshold of the call, between which the
# transcriber is asked.
REJECT_MARGIN, ACCEPT_MARGIN = -3.9, 2.1
MIN_TEXT_GAIN = 4.0  # of the keyword's log probability, over that with no audio
MIN_PHRASE_SIMILARITY = 0.6  # of the transcript: half of a phrase gains as much, and falls below it
MAX_SPELLINGS = 3
# Seconds of audio on each side of the keyword. What precedes it is attenuated, since Whisper
# follows one voice and a guess may interrupt the giver.
CONTEXT_BEFORE, CONTEXT_AFTER, CONTEXT_GAIN = 0.8, 0.35, 0.5


def compute_text_features(
    detection: Detection, channel: Channel, transcriber: Transcriber
) -> Features | None:
    window = channel.get_window(detection.start - CONTEXT_BEFORE, detection.end + CONTEXT_AFTER)
    times = window.start + np.arange(len(window.samples)) / SAMPLE_RATE
    before, word, after = np.split(
        window.samples, times.searchsorted([detection.start, detection.end])
    )
    gains = np.interp(times, [detection.start - 0.05, detection.start], [CONTEXT_GAIN, 1])
    transcript = transcriber.transcribe(replace(window, samples=np.float32(window.samples * gains)))
    keywords = detection.keywords.keywords
    spellings = [detection.keyword.text]
    if sum(keyword.cost == 0 for keyword in keywords) <= MAX_SPELLINGS:
        spellings += [keyword.text for keyword in keywords[:MAX_SPELLINGS]]
    features = transcript.score_keyword(list(dict.fromkeys(spellings)), detection.start)
    levels = {
        "level_before": _get_level(before) - _get_level(word),
        "level_after": _get_level(after) - _get_level(word),
    }
    return features and detection.features | features | levels | {"log_odds": detection.log_odds}


def _get_level(samples: Samples) -> float:
    return 10 * math.log10(float(np.square(samples).sum()) / (len(samples) + 1) + 1e-10)


def verify_detection(
    detection: Detection, threshold: float | None, channel: Channel, transcriber: Transcriber
) -> float:
    """Return the log odds that the keyword was said, as exactly as any `threshold` requires."""
    if detection.is_function_word and detection.features["speech_after"] > 0.6:
        return -math.inf  # "would" in a sentence is not WOOD
    if threshold is not None and not REJECT_MARGIN < detection.log_odds - threshold < ACCEPT_MARGIN:
        return detection.log_odds
    if not (features := compute_text_features(detection, channel, transcriber)):
        return detection.log_odds
    text_score = max(features["sentence_score"], features["cropped_score"])
    is_incomplete = (
        features["word_count"] > 1 and features["text_similarity"] < MIN_PHRASE_SIMILARITY
    )
    if detection.log_odds < 0 and (
        is_incomplete or text_score - features["text_prior"] < MIN_TEXT_GAIN
    ):
        return -math.inf  # neither model heard it
    return load_classifier("verified").compute_log_odds(features)
