"""Decides which of many known phrases an utterance was, if any, by beam search over a trie."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest

from voice_game.core.speech import WAKE_WORD
from voice_game.lexicon.normalization import split_words
from voice_game.recognition.pronunciation import get_phonemes, get_similarity
from voice_game.recognition.whisper.decoding import Hypothesis, tokenize_casings
from voice_game.recognition.whisper.model import Tokens, WhisperModel

BEAM_SIZE = 6
SHORTLIST_SIZE = 5  # phrases that sound most like the transcript, and are never pruned
MIN_BEAM_SCORE = -30.0
FINAL_SILENCE = 0.45  # seconds, after which a pause is no longer a breath in other speech
_NUMBER_WORDS = "one two three four five six seven eight nine ten".split()
_NUMERALS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)}


@dataclass(eq=False)
class TrieNode:
    phrases: set[str] = field(default_factory=set)  # all that pass through it
    phrase: str | None = None  # the one that ends here
    children: dict[str, TrieNode] = field(default_factory=dict)


@dataclass(frozen=True)
class Beam:
    score: float
    path: Tokens
    node: TrieNode


@lru_cache(maxsize=8)
def _build_trie(phrases: tuple[str, ...]) -> TrieNode:
    root = TrieNode()
    for phrase in phrases:
        node = root
        for word in split_words(phrase):
            node = node.children.setdefault(word, TrieNode())
            node.phrases.add(phrase)
        node.phrase = node.phrase or phrase
    return root


def match_phrase(
    hypothesis: Hypothesis, acoustic_scores: Mapping[str, float], start: float | None
) -> str | None:
    """Without `start`, the phrase must be all that was said. With it, speech may follow."""
    model, prefix, is_whole = hypothesis.model, hypothesis.boundaries[0], start is None
    if start is not None:
        prefix = min(hypothesis.boundaries, key=lambda p: abs(hypothesis.estimate_time(p) - start))
    tokens = hypothesis.path[len(prefix) :]
    text = model.detokenize(tokens)
    heard, wake_word = get_phonemes(text), get_phonemes(WAKE_WORD)
    phrases = tuple(acoustic_scores)
    exact = next((phrase for phrase in phrases if get_phonemes(phrase) == heard), None)
    if exact or heard in ("", wake_word):
        return exact

    def get_command_similarity(phrase: str) -> float:
        """The wake word proves nothing about what follows it."""
        phonemes = get_phonemes(phrase)
        first = len(wake_word) * phonemes.startswith(wake_word)
        return get_similarity(phonemes[first:], heard[first : None if is_whole else len(phonemes)])

    shortlist = nlargest(SHORTLIST_SIZE, phrases, key=get_command_similarity)
    shortlist += nlargest(2, phrases, key=acoustic_scores.__getitem__)
    scores = _search_trie(hypothesis, Beam(0, prefix, _build_trie(phrases)), is_whole, shortlist)
    greedy_score = max(hypothesis.tree.score_tokens(prefix, (*tokens, model.end_token)), -8)

    def compute_log_odds(phrase: str) -> float:
        """A long phrase seldom fits by accident, so it may score less, as may any phrase where
        the model was unsure of its own hypothesis."""
        phonemes = get_phonemes(phrase)
        length = min(len(phonemes.removeprefix(wake_word)), 12)
        evidence = 0.41 * scores[phrase] + 0.33 * acoustic_scores[phrase] - greedy_score / 5
        return evidence + 1.45 * length + 2.3 * phonemes.startswith(wake_word) - 2.4

    threshold = 2 * (is_whole and hypothesis.window.trailing_silence < FINAL_SILENCE)
    best = max(scores, key=compute_log_odds, default=None)
    if best is None or compute_log_odds(best) < threshold:
        return None
    is_only_prefix = is_whole and split_words(text)[: len(split_words(best))] == split_words(best)
    return None if is_only_prefix else best


def _search_trie(
    hypothesis: Hypothesis, root: Beam, is_whole: bool, shortlist: list[str]
) -> dict[str, float]:
    tree, model = hypothesis.tree, hypothesis.model
    beams, scores = [root], dict[str, float]()
    while beams:
        steps = [
            (beam.score + tree.get_upper_bound(beam.path, tokens), beam, tokens, node)
            for beam in beams
            for word, node in beam.node.children.items()
            for tokens in _tokenize_word(model, word)
        ]
        steps = sorted((s for s in steps if s[0] > MIN_BEAM_SCORE), key=lambda step: -step[0])
        listed = {s[3]: s for s in reversed(steps) if s[3].phrases.intersection(shortlist)}
        steps = steps[:BEAM_SIZE] + [s for s in listed.values() if s not in steps[:BEAM_SIZE]]
        tree.expand(beam.path + tokens for _, beam, tokens, _ in steps)
        beams = [
            Beam(beam.score + tree.score_tokens(beam.path, tokens), beam.path + tokens, node)
            for _, beam, tokens, node in steps
        ]
        punctuated = []
        for beam in beams:
            probabilities = tree.get_probabilities(beam.path)
            mark = max(model.punctuation, key=probabilities.item)
            if probabilities[mark] > 0.1:  # punctuation is no part of the sound
                score = beam.score + math.log(probabilities[mark])
                punctuated.append(Beam(score, (*beam.path, mark), beam.node))
        tree.expand(beam.path for beam in punctuated)
        beams += punctuated
        for beam in beams:
            if phrase := beam.node.phrase:
                ending = math.log(tree.get_probabilities(beam.path)[model.end_token] + 1e-9)
                if not is_whole:
                    ending = max(ending, tree.score_word_end(beam.path) - 2)
                scores[phrase] = max(beam.score + ending, scores.get(phrase, -math.inf))
    return scores


def _tokenize_word(model: WhisperModel, word: str) -> tuple[Tokens, ...]:
    numeral = tokenize_casings(model, _NUMERALS[word]) if word in _NUMERALS else ()
    return tokenize_casings(model, word) + numeral
