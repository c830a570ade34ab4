"""CTC search over the acoustic model's probabilities, which are given as [frame, unit].

A pronunciation is a string of unstressed phonemes, with a space between words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from voice_game.recognition import acoustic_model
from voice_game.recognition.acoustic_model import PHONEMES, POSITION_COUNT, Matrix

type Indexes = NDArray[np.intp]
type Scores = NDArray[np.float64]

IMPOSSIBLE = -1e4  # stands for minus infinity, which cannot be subtracted from itself
FIRST_UNITS = {phoneme: 1 + POSITION_COUNT * index for index, phoneme in enumerate(PHONEMES)}


@lru_cache(maxsize=4096)
def encode_pronunciation(pronunciation: str) -> tuple[int, ...]:
    """Return the units. Spacing makes no difference, so a word boundary within is optional."""
    phonemes, positions = "", []
    for word in pronunciation.split():
        shared = bool(phonemes) and phonemes[-1] == word[0]  # "bus stop" has one "s" between
        phonemes += word[shared:]
        word_positions = [acoustic_model.INTERNAL] * len(word)
        word_positions[0] = word_positions[-1] = acoustic_model.ANYWHERE
        positions += word_positions[shared:]
    positions[0], positions[-1] = acoustic_model.INITIAL, acoustic_model.FINAL
    if len(positions) == 1:
        positions = [acoustic_model.WHOLE]
    return tuple(FIRST_UNITS[p] + position for p, position in zip(phonemes, positions, strict=True))


class WordNetwork:
    """Unit sequences end to end, with the forward recurrence over several rows at once."""

    def __init__(self, units: Indexes, lengths: Indexes) -> None:
        self.units = units
        self.lasts = lengths.cumsum() - 1
        self.firsts = self.lasts - lengths + 1

    @classmethod
    def from_pronunciations(cls, pronunciations: Sequence[str]) -> WordNetwork:
        sequences = [encode_pronunciation(pronunciation) for pronunciation in pronunciations]
        units = np.array([unit for sequence in sequences for unit in sequence], np.intp)
        return cls(units, np.array([len(sequence) for sequence in sequences], np.intp))

    def create_state(self, row_count: int) -> Scores:
        """Return the mass in each unit, and in that unit or the blank after it."""
        return np.zeros((2, row_count, len(self.units)))

    def advance(
        self, state: Scores, entry: Scores | float, emissions: Matrix, blank: Matrix | float
    ) -> Scores:
        """Take one frame, and return the mass that ends each word. `emissions` is by `units`."""
        in_unit, total = state
        entered = np.empty_like(total)
        entered[:, 1:] = total[:, :-1]
        entered[:, self.firsts] = entry
        in_unit += entered
        in_unit *= emissions
        total *= blank
        total[:, self.lasts] = 0  # a finished word's mass continues outside the network
        total += in_unit
        return np.asarray(in_unit[:, self.lasts])


@dataclass(frozen=True, slots=True)
class Alignment:
    frames: Indexes  # in which each unit is first emitted
    unit_scores: Matrix  # each unit's log probability there, relative to the likeliest unit's
    score: float  # the same for the whole path


def get_relative_scores(probabilities: Matrix) -> Matrix:
    """Return log probabilities relative to each frame's likeliest unit, so that 0 is the best."""
    scores: Matrix = np.log(probabilities / probabilities.max(-1, keepdims=True))
    return scores


def _accumulate_scores(scores: Matrix) -> Scores:
    """Return each unit's total over the first n frames, as [unit, n]."""
    totals = np.zeros((scores.shape[1], len(scores) + 1))
    totals[:, 1:] = scores.T.cumsum(1, dtype=float)
    return totals


def _advance_unit(ready: Scores, total: Scores, blank_total: Scores) -> tuple[Scores, Scores]:
    """Solve Viterbi's recurrence for one unit over all frames, given the scores of starting it.

    Return the scores of having just emitted it after n frames, and of that followed by blanks.
    """
    emitted = np.full(ready.shape, IMPOSSIBLE)
    emitted[..., 1:] = np.maximum.accumulate(ready - total, -1)[..., :-1] + total[..., 1:]
    return emitted, np.maximum.accumulate(emitted - blank_total, -1) + blank_total


def align_pronunciation(scores: Matrix, pronunciation: str) -> Alignment:
    """Return the best path that starts anywhere in relative `scores` and ends on the last frame."""
    units = encode_pronunciation(pronunciation)
    blank_total, *totals = _accumulate_scores(scores[:, [0, *units]])
    ready, steps = np.zeros(len(blank_total)), []
    for total in totals:
        emitted, following = _advance_unit(ready, total, blank_total)
        steps.append((ready - total, emitted - blank_total))
        ready = following
    frames, end = list[int](), len(scores)
    for starts, ends in reversed(steps):
        end = int(ends[: end + 1].argmax()) if frames else end
        end = int(starts[: max(end, 1)].argmax())
        frames.append(end)
    indexes = np.array(frames[::-1], np.intp)
    return Alignment(indexes, scores[indexes, units], float(emitted[-1]))


class PronunciationTrie:
    """Many pronunciations, scored together. Shared beginnings are scored once."""

    def __init__(self, pronunciations: Sequence[str]) -> None:
        sequences = [encode_pronunciation(pronunciation) for pronunciation in pronunciations]
        self.max_length = max(map(len, sequences), default=0)
        # For each depth of the trie: its nodes' parents and units, and the sequences ending there.
        self._levels: list[tuple[Indexes, Indexes, Indexes]] = []
        self._count, parents = len(sequences), dict[tuple[int, ...], int]({(): 0})
        for depth in range(1, self.max_length + 1):
            prefixes = dict.fromkeys(units[:depth] for units in sequences if len(units) >= depth)
            nodes = {prefix: index for index, prefix in enumerate(prefixes)}
            endings = [(row, nodes[s]) for row, s in enumerate(sequences) if len(s) == depth]
            self._levels.append(
                (
                    np.array([parents[prefix[:-1]] for prefix in nodes]),
                    np.array([prefix[-1] for prefix in nodes]),
                    np.array(endings, np.intp).reshape(-1, 2).T,
                )
            )
            parents = nodes

    def score_endings(self, scores: Matrix, is_anchored: bool = False) -> Scores:
        """Return each one's best path that ends on each frame of `scores`, as [sequence, frame].

        A path starts anywhere or, if `is_anchored`, has only blanks before it.
        """
        totals = _accumulate_scores(scores)
        ready = totals[:1] * is_anchored
        results = np.full((self._count, len(scores)), IMPOSSIBLE)
        for parents, units, (rows, nodes) in self._levels:
            emitted, ready = _advance_unit(ready[parents], totals[units], totals[0])
            results[rows] = emitted[nodes, 1:]
        return results
