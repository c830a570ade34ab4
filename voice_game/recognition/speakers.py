"""Decides by voice whether the giver said a word. Nothing here is ever written to disk.

The decision is open-set: a voice is the giver's or it is not, whoever else is known. The giver is
known from the roll call, from "ready", from their earlier turns, and from this turn, in which they
do most of the talking.
"""

import math
from collections.abc import Iterable

from voice_game.core.errors import UserError
from voice_game.recognition.acoustic_model import Frames, Matrix
from voice_game.recognition.channel import SampleBuffer
from voice_game.recognition.classifier import Features, load_classifier
from voice_game.recognition.spotter import Detection
from voice_game.recognition.voiceprint import VoiceprintMatcher, select_loud_spectra
from voice_game.recognition.voices import SAME_VOICE_SIMILARITY, UNKNOWN_VOICE, Voice, split_voices

MAX_VOICES = 40
MIN_LEARNED_WEIGHT = 30.0  # phoneme frames, of which speech has about 12 a second


def compute_speaker_features(
    detection: Detection, audio: SampleBuffer, turn_start: int, giver: Voice, others: list[Voice]
) -> Features:
    """`giver` is what was known of that voice before frame `turn_start`."""
    start, end, stream = detection.start_frame, detection.end_frame + 1, detection.stream
    word = Voice.from_frames(detection.frames.select(start, end), stream)
    lead_in = Voice.from_frames(detection.frames.select(start - 15, start), stream)
    context = Voice.from_frames(detection.frames.select(start - 6, end + 5), stream)
    earlier = detection.frames.select(turn_start, start - 2)
    dominant, background = split_voices(earlier, audio, giver)
    adapted = giver.merge(dominant)
    rivals = [word.get_similarity(other) for other in others]
    spectra, power = select_loud_spectra(audio.get_samples(detection.start, detection.end + 0.08))
    power_before = select_loud_spectra(audio.get_samples(detection.start - 1, detection.start))[1]
    return {
        "word_weight": math.log1p(word.weight),
        "giver_weight": math.log1p(giver.weight),
        "giver_similarity": word.get_similarity(giver),
        "adapted_similarity": word.get_similarity(adapted),
        "context_similarity": context.get_similarity(adapted),
        "dominant_weight": math.log1p(dominant.weight),
        "dominant_share": dominant.weight / (float(earlier.activity.sum()) + 1),
        "dominant_similarity": word.get_similarity(dominant),
        "dominant_is_giver": dominant.get_similarity(giver),
        "dominant_is_rival": max((dominant.get_similarity(other) for other in others), default=0),
        "background_similarity": word.get_similarity(background),
        "rival_count": min(len(others), 3),
        "rival_similarity": max(rivals, default=0),
        "lead_in_weight": math.log1p(lead_in.weight),
        "lead_in_similarity": word.get_similarity(lead_in) * min(lead_in.weight, 1),
        "overlap": detection.get_activity(start - 3, end, is_other_stream=True) / (end - start + 3),
        "level": (10 * math.log10(power) - dominant.level) * dominant.has_voiceprint,
        "level_before": max(10 * math.log10(power_before / power), -20),
        **_compare_voiceprints("enrolled", spectra, giver, others),
        **_compare_voiceprints("turn", spectra, dominant, [background, *others]),
    }


def _compare_voiceprints(name: str, spectra: Matrix, giver: Voice, others: list[Voice]) -> Features:
    values = [0.0] * 4
    if giver.has_voiceprint and len(spectra):
        rivals = [other.spectra for other in others if other.has_voiceprint]
        found = VoiceprintMatcher(giver.spectra, rivals).compute_distances(spectra)
        values = [
            1,
            found.giver - 1,
            found.rival - found.giver,
            found.overlapped_rival - found.giver,
        ]
    keys = "is_known", "distance", "lead", "overlapped_lead"
    return {f"{name}_{key}": value for key, value in zip(keys, values, strict=True)}


class SpeakerRegistry:
    """The players' voices, kept through a match."""

    def __init__(self) -> None:
        self._voices: dict[str, Voice] = {}
        self._enrolled: set[str] = set()
        self.ready_voice = UNKNOWN_VOICE  # of whoever said "ready" for this card

    def enroll(self, name: str, voice: Voice) -> None:
        if name not in self._voices and len(self._voices) >= MAX_VOICES:
            raise UserError(f"The referee can tell {MAX_VOICES} voices apart at most: enrol fewer.")
        self._voices[name] = voice
        self._enrolled.add(name)

    def set_players(self, names: Iterable[str]) -> None:
        self._voices = {name: self._voices[name] for name in names if name in self._voices}
        self._enrolled &= self._voices.keys()

    def learn_giver(self, name: str, turn: Frames, audio: SampleBuffer) -> None:
        """Keep the dominant voice of a finished turn. An enrolled voice is never replaced."""
        if not name or (name not in self._voices and len(self._voices) >= MAX_VOICES):
            return
        known = self._voices.get(name, self.ready_voice)
        if (dominant := split_voices(turn, audio, known)[0]).weight < MIN_LEARNED_WEIGHT:
            return
        if dominant.get_similarity(known) > SAME_VOICE_SIMILARITY:
            self._voices[name] = known.merge(dominant)
        elif name not in self._enrolled:
            self._voices[name] = dominant

    def compute_giver_odds(
        self, detection: Detection, audio: SampleBuffer, turn_start: int, name: str
    ) -> float:
        """Return the log odds that the giver, `name` if that is known, said the keyword."""
        giver = self._voices.get(name, self.ready_voice)
        others = [voice for other, voice in self._voices.items() if other != name]
        features = compute_speaker_features(detection, audio, turn_start, giver, others)
        is_contradicted = (
            features["turn_is_known"] and features["dominant_is_giver"] < SAME_VOICE_SIMILARITY
        )
        if giver.weight and name not in self._enrolled and is_contradicted:
            # A teammate may have said "ready", or talked most in the giver's earlier turn.
            features = compute_speaker_features(detection, audio, turn_start, UNKNOWN_VOICE, others)
        if not (features["enrolled_is_known"] or features["turn_is_known"]):
            return 0.0
        return load_classifier("speaker").compute_log_odds(features)
