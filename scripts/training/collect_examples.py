"""Collect examples for the classifiers: collect_examples.py DATA STAGE FIRST_SEED SEED_COUNT

Each seed is one turn by speakers that the acoustic model never heard. STAGE `turns` renders it,
runs the acoustic model, and lists keyword and speaker examples. STAGE `verified` needs the fitted
keyword classifier, and adds Whisper's evidence to the examples that play would ask Whisper about.
"""

import pickle
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from constants import FRAME_SAMPLES, SAMPLE_RATE
from dataset import load_dataset
from rapidfuzz import distance, process
from scenes import FRAME_COUNT, Scene, get_window, pack_scenes

from voice_game.core.cards import Card
from voice_game.lexicon import database, dictionary
from voice_game.lexicon.function_words import is_function_word
from voice_game.recognition import speakers, verification
from voice_game.recognition.acoustic_model import AcousticModel, Frames
from voice_game.recognition.channel import Channel, SampleBuffer
from voice_game.recognition.engines import load_whisper
from voice_game.recognition.keywords import KeywordSet, get_card_keywords, get_foul_keywords
from voice_game.recognition.pronunciation import get_phonemes, get_similarity
from voice_game.recognition.spotter import SETTLING_FRAMES, Detection, find_detections
from voice_game.recognition.turn import FOUL_STRICTNESS
from voice_game.recognition.vocabulary import get_vocabulary
from voice_game.recognition.voices import UNKNOWN_VOICE, Voice, extract_voice
from voice_game.recognition.whisper.engine import WhisperEngine
from voice_game.referee.guesses import contains_card
from voice_game.storage.deck_repository import load_library

MAX_VERIFIED_ODDS = 3.5
ROLL_CALL_SECONDS = (0.0, 3.0, 4.7, 6.4, 8.0)  # where each talker's sample begins and ends
TARGET_WORDS, UNRELATED_CARDS, UNRELATED_RHYME_SETS = 5, 6, 2  # for each turn


@dataclass
class Trial:
    """One keyword set against one span of a turn. It has no detection if none was found."""

    kind: str
    is_true: bool
    detections: list[Detection]


class TurnSampler:
    def __init__(self, directory: Path) -> None:
        self.corpus, self.renderer = load_dataset(directory, held_out=True)
        self.renderer.severity = 0
        self.model, vocabulary = AcousticModel(), get_vocabulary()
        cards = [c for d in load_library(seed=0).decks for c in d.cards if isinstance(c, Card)]
        self.cards = cards + [card for card in cards if len(card.word) < 7] * 4
        self.short_cards = [card for card in cards if len(card.word) < 8][::8]
        self.rhyme_sets = [get_foul_keywords(card, False).rhymes for card in self.short_cards]
        self.rows = dictionary.get_source().list_pronunciations(3.0, 10)
        self.vocabulary, self.phonemes = vocabulary, [row[0] for row in self.rows]

    def render_scene(self, scene: Scene, seed: int) -> np.ndarray:
        """The same seed gives the same room and microphone."""
        torch.manual_seed(seed)
        plan = {name: torch.as_tensor(array) for name, array in pack_scenes([scene]).items()}
        return self.renderer.render_scenes(plan, 1)[0].numpy()

    def compute_frames(self, samples: np.ndarray, rng: random.Random) -> Frames:
        frames, caches = Frames.create_silence(0, 0), self.model.create_caches()
        while frames.end < FRAME_COUNT:
            chunk = samples[frames.end * FRAME_SAMPLES :][: rng.randint(6, 12) * FRAME_SAMPLES]
            frames = frames.concatenate(self.model.compute_frames(chunk, frames.end, caches))
        return frames

    def take_roll_call(self, turn: Scene, seed: int) -> list[Voice]:
        scene, rng = Scene(self.corpus, turn.rng, turn.talkers), turn.rng
        bounds = [round(seconds * SAMPLE_RATE) for seconds in ROLL_CALL_SECONDS]
        for index, talker in enumerate(turn.talkers):
            start = bounds[index]
            while start < bounds[index + 1] - SAMPLE_RATE * 0.8:
                row = rng.choice(talker.utterances)
                room = (bounds[index + 1] - start) / 1.2 + row["words"][0][0]
                count = max(1, sum(word[1] < room for word in row["words"]))
                start = scene.add_excerpt(index, row, range(count), start, 0, False) + 2000
        samples = np.split(self.render_scene(scene, seed), bounds[1:-1])
        return [extract_voice(self.model, sample) for sample in samples]

    def find_neighbours(self, text: str, rng: random.Random) -> list[str]:
        """Return words that `text` must not win: one a phoneme off, and one that only begins it."""
        phonemes = get_phonemes(text)
        options = {"scorer": distance.Levenshtein.distance, "score_cutoff": 1, "limit": None}
        near = [
            self.rows[i][1] for _, d, i in process.extract(phonemes, self.phonemes, **options) if d
        ]
        prefixes = [self.vocabulary.get_spelling(phonemes[:n]) for n in range(2, len(phonemes))]
        groups = (
            [word for word in rng.sample(words, min(4, len(words))) if is_other_word(word, text)]
            for words in (near, prefixes)
        )
        return [words[0] for words in groups if words]

    def list_trials(self, scene: Scene, frames: Frames) -> Iterator[Trial]:
        rng = scene.rng
        spans = [(p, i) for p in scene.phrases for i, word in enumerate(p.words) if is_target(word)]
        lone_spans = [(phrase, index) for phrase, index in spans if len(phrase.words) < 3]
        for phrase, index in (lone_spans + rng.sample(spans, len(spans)))[:TARGET_WORDS]:
            words = phrase.words[max(0, index - rng.choice([0, 0, 0, 0, 1, 2])) : index + 1]
            *before, text = (word[2] for word in words)
            last = get_window(words[-1])[1]
            span, kind = range(last - 11, last + 2), "lone" if len(phrase.words) < 3 else "sentence"
            for word in text, *self.find_neighbours(text, rng):
                keywords = get_card_keywords(Card(" ".join([*before, word])))
                found = search_frames(frames, keywords, span, rng)
                yield Trial(f"{kind} word" if word == text else "near miss", word == text, found)
            if before and not is_function_word(before[-1]):
                keywords = get_card_keywords(Card(f"{rng.choice(self.short_cards).word} {text}"))
                yield Trial("near miss", False, search_frames(frames, keywords, span, rng))
            if rng.random() < 0.3 and (rhymes := self.find_rhyme_set(text)):
                yield Trial("rhyme", True, search_frames(frames, rhymes, span, rng, True))
        said = " ".join(get_phonemes(word[2]) for p in scene.phrases for word in p.words)
        cards = [get_card_keywords(card) for card in rng.sample(self.cards, UNRELATED_CARDS)]
        for keywords in cards + rng.sample(self.rhyme_sets, UNRELATED_RHYME_SETS):
            is_rhyme = not any(keywords is card for card in cards)
            text = f" {said} " if is_rhyme else said.replace(" ", "")
            sounds = [k.pronunciation.replace(" ", "") for k in keywords.keywords]
            if not any((f" {sound} " if is_rhyme else sound) in text for sound in sounds):
                spans = (range(first, first + 25) for first in range(0, FRAME_COUNT, 25))
                found = [
                    d for s in spans for d in search_frames(frames, keywords, s, rng, is_rhyme)
                ]
                yield Trial("unrelated rhymes" if is_rhyme else "unrelated card", False, found)

    def find_rhyme_set(self, text: str) -> KeywordSet | None:
        sets = (s for s in self.rhyme_sets if any(k.text == text for k in s.keywords))
        return next(sets, None)

    def list_speaker_examples(
        self, scene: Scene, frames: Frames, audio: SampleBuffer, voices: list[Voice]
    ) -> Iterator[tuple]:
        """Each word is judged with and without a roll call, after the turn's speech or alone."""
        rng = scene.rng
        for phrase in scene.phrases:
            targets = [word for word in phrase.words if is_target(word)]
            for word in rng.sample(targets, min(2, len(targets))):
                last = get_window(word)[1]
                keywords = get_card_keywords(Card(word[2]))
                for found in search_frames(frames, keywords, range(last - 11, last + 2), rng)[:1]:
                    for giver, others in [
                        (UNKNOWN_VOICE, []),
                        (voices[0], rng.sample(voices[1:], rng.choice([0, 2, 3, 3, 3]))),
                    ]:
                        start = 0 if rng.random() < 0.7 else max(0, phrase.window[0] - 2)
                        features = speakers.compute_speaker_features(
                            found, audio, start, giver, others
                        )
                        yield features, phrase.talker == 0

    def collect_turn(self, seed: int) -> dict:
        rng = random.Random(seed)
        scene = Scene(self.corpus, rng, self.corpus.sample_talkers(rng, 4))
        for talker in scene.talkers:
            talker.speed = 1.0
        scene.plan_turn()
        samples = self.render_scene(scene, seed)
        frames = self.compute_frames(samples, rng)
        trials = list(self.list_trials(scene, frames))
        audio = SampleBuffer()
        audio.append(samples)
        examples = self.list_speaker_examples(
            scene, frames, audio, self.take_roll_call(scene, seed)
        )
        return {
            "samples": samples.astype(np.float16),
            "keyword": [(t.kind, t.is_true, [detach(d) for d in t.detections]) for t in trials],
            "speaker": list(examples),
            "is_giver_dominant": scene.is_giver_dominant,
        }


def is_target(word: tuple) -> bool:
    is_whole = word[3] and get_window(word)[1] + SETTLING_FRAMES < FRAME_COUNT
    is_content = len(word[2]) > 2 and "'" not in word[2] and not is_function_word(word[2])
    return bool(is_whole and is_content and dictionary.get_entry(word[2]).frequency < 5.7)


def is_other_word(card: str, text: str) -> bool:
    is_content = len(card) > 2 and dictionary.get_entry(card).is_dictionary_word
    is_same = get_similarity(get_phonemes(card), get_phonemes(text)) == 1
    return is_content and not (is_same or is_function_word(card) or contains_card(Card(card), text))


def search_frames(
    frames: Frames, keywords: KeywordSet, span: range, rng: random.Random, is_foul: bool = False
) -> list[Detection]:
    """Each detection sees only as many later frames as it might in play."""
    detections = find_detections(frames, keywords, span, FOUL_STRICTNESS if is_foul else 1)
    later = SETTLING_FRAMES if is_foul else rng.randint(0, SETTLING_FRAMES + 1)
    return [replace(d, frames=frames.select(0, d.end_frame + 1 + later)) for d in detections]


def detach(detection: Detection) -> Detection:
    """Return a copy that keeps its features but not the frames, which are large."""
    copy = replace(
        detection,
        frames=Frames.create_silence(detection.frames.end, 0),
        keywords=KeywordSet(detection.keywords.keywords),
    )
    vars(copy)["features"] = detection.features
    return copy


def verify_turn(turn: dict, model: AcousticModel, whisper: WhisperEngine, seed: int) -> list[tuple]:
    """Unrelated keywords are many, so each is taken with probability 1/2 and counts double."""
    examples, rng = [], random.Random(seed)
    for kind, is_true, detections in turn["keyword"]:
        for detection in detections:
            weight = 1 if is_true else 2
            is_asked = abs(detection.log_odds) < MAX_VERIFIED_ODDS
            if is_asked and rng.random() < 1 / weight:
                channel = Channel(model)
                channel.audio.append(turn["samples"][: detection.frames.end * FRAME_SAMPLES])
                features = verification.compute_text_features(detection, channel, whisper)
                examples.append((kind, is_true, features, weight))
    return examples


def main(directory: Path, stage: str, seeds: range) -> None:
    dictionary.set_source(database.LexiconDatabase())
    torch.set_num_threads(1)
    (output := directory / stage).mkdir(exist_ok=True)
    if stage == "turns":
        collect = TurnSampler(directory).collect_turn
    else:
        model, whisper = AcousticModel(), WhisperEngine(load_whisper("base"))

        def collect(seed: int) -> list[tuple]:
            turn = pickle.loads((directory / f"turns/{seed}.pickle").read_bytes())
            return verify_turn(turn, model, whisper, seed)

    for seed in seeds:
        (output / f"{seed}.pickle").write_bytes(pickle.dumps(collect(seed)))


if __name__ == "__main__":
    first_seed, seed_count = map(int, sys.argv[3:])
    main(Path(sys.argv[1]), sys.argv[2], range(first_seed, first_seed + seed_count))
