"""The words that compete with a keyword to explain a sound.

A near miss is refused when it is another word, and forgiven when it is not.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache

import numpy as np

from voice_game.lexicon import dictionary
from voice_game.recognition import acoustic_model
from voice_game.recognition.acoustic_model import UNIT_COUNT, Matrix
from voice_game.recognition.search import FIRST_UNITS, Indexes, Scores, WordNetwork

MIN_FREQUENCY = 2.7  # Zipf
MAX_PHONEMES = 13
SHORTLIST_SIZE = 300
UNIFORM_PRIOR = 1e-4
UNKNOWN_PHONEME_PRIOR = 2e-3  # for each phoneme of a word outside the vocabulary


class Vocabulary:
    def __init__(self) -> None:
        rows = dictionary.get_source().list_pronunciations(MIN_FREQUENCY, MAX_PHONEMES)
        pronunciations, self._spellings, frequencies = zip(*rows, strict=True)
        self._text = "\n".join(["", *self._spellings, ""])
        self._indexes = {text: index for index, text in enumerate(pronunciations)}
        self._log_priors = (np.array(frequencies, np.float32) - 9) * np.log(np.float32(10))
        codes = np.array(pronunciations, f"U{MAX_PHONEMES}").view(np.uint32)
        codes = codes.reshape(-1, MAX_PHONEMES)
        self._lengths = np.count_nonzero(codes, axis=1)
        first_units = np.zeros(codes.max() + 1, np.intp)
        first_units[[ord(phoneme) for phoneme in FIRST_UNITS]] = list(FIRST_UNITS.values())
        positions = np.full(codes.shape, acoustic_model.INTERNAL)
        positions[np.arange(len(codes)), self._lengths - 1] = acoustic_model.FINAL
        positions[:, 0] = np.where(self._lengths > 1, acoustic_model.INITIAL, acoustic_model.WHOLE)
        self._units = np.where(codes > 0, first_units[codes] + positions, 0).astype(np.uint8)
        self._units_by_position = np.ascontiguousarray(self._units.T)

    def get_frequency(self, pronunciation: str) -> float:
        """Return the Zipf frequency of the commonest word that sounds so."""
        index = self._indexes.get(pronunciation.replace(" ", ""))
        return 2.0 if index is None else float(self._log_priors[index] / np.log(10) + 9)

    def get_spelling(self, pronunciation: str) -> str:
        """Return the commonest word that sounds so, or "" if there is none."""
        index = self._indexes.get(pronunciation)
        return "" if index is None else str(self._spellings[index])

    def find_compounds(self, word: str) -> list[str]:
        """Return the words that add three or more letters to one end of `word`."""
        found = []
        for match in re.finditer(re.escape(word), self._text) if len(word) > 2 else ():
            start, end = (
                self._text.rfind("\n", 0, match.start()),
                self._text.find("\n", match.end()),
            )
            is_at_edge = start + 1 == match.start() or end == match.end()
            if is_at_edge and end - start > len(word) + 3:
                found.append(self._text[start + 1 : end])
        return found

    def compute_margins(
        self, probabilities: Matrix, keywords: Mapping[str, float], end_frames: range
    ) -> Scores:
        """Return the log odds that a keyword ended in `end_frames`, against other words alone.

        `keywords` gives each pronunciation's cost. There are two results: with the other words
        weighted by frequency, and with all weighted about equally.
        """
        shortlist = self._select_words(probabilities, keywords)
        units = self._units[shortlist]
        words = WordNetwork(units[units > 0].astype(np.intp), self._lengths[shortlist])
        targets = WordNetwork.from_pronunciations(list(keywords))
        target_priors = np.exp(-np.array(list(keywords.values())))
        frequent = np.exp(self._log_priors[shortlist])
        # Rows 0 and 1 hold the paths with no keyword, under each prior; 2 and 3, those after one.
        priors = np.array([frequent, np.maximum(frequent / 10, UNIFORM_PRIOR)] * 2)
        word_state, target_state = words.create_state(4), targets.create_state(2)
        between, ended = np.array([1.0, 1.0, 0.0, 0.0]), np.zeros(4)
        for index, frame in enumerate(probabilities / probabilities.max(1, keepdims=True)):
            entry, blank = between + ended, float(frame[0])
            by_word = words.advance(word_state, entry[:, None] * priors, frame[words.units], blank)
            ended = by_word.sum(1)
            target_entry = entry[:2, None] * target_priors
            found = targets.advance(target_state, target_entry, frame[targets.units], blank)
            if index in end_frames:
                ended[2:] += found.sum(1)
            between = entry * (blank + UNKNOWN_PHONEME_PRIOR * (1 - float(probabilities[index, 0])))
        word_state[1][:, words.lasts] = 0
        totals = np.log(between + ended + word_state[1].sum(1) + 1e-200)
        return np.asarray(totals[2:] - totals[:2])

    def _select_words(self, probabilities: Matrix, excluded: Collection[str]) -> Indexes:
        """Return the words that could fit best, judged by each unit's peak in any frame."""
        gains = np.zeros(UNIT_COUNT, np.float32)
        gains[1:] = np.log(probabilities[:, 1:].max(0)) + 2  # longer words explain more frames
        bounds = gains.take(self._units_by_position).sum(0) + self._log_priors / 2
        known = (self._indexes.get(text.replace(" ", "")) for text in excluded)
        bounds[[index for index in known if index is not None]] = -np.inf
        return np.argpartition(-bounds, SHORTLIST_SIZE)[:SHORTLIST_SIZE]


get_vocabulary = cache(Vocabulary)
