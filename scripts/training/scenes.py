"""Plans for training scenes: who says which excerpt when, and the labels that follow.

A phrase is one talker's words with no long pause. Phrases whose label windows overlap, directly or
through others, form a group, and must alternate between the model's two output streams.
"""

import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from constants import DELAY_FRAMES, FRAME_SAMPLES, SAMPLE_RATE, STREAM_COUNT, UNIT_COUNT

FRAME_COUNT = 200
SAMPLE_COUNT = FRAME_COUNT * FRAME_SAMPLES
SEAT_COUNT = 5  # each seat has an impulse response; one more track holds background babble
TRACK_COUNT = SEAT_COUNT + 1
SPEEDS = (0.88, 1.0, 1.0, 1.0, 1.1, 1.22)  # resampling factors
STRETCH_FACTOR = 1.4  # of the corpus's slowed copy
PHRASE_GAP = (DELAY_FRAMES + 2) * FRAME_SAMPLES
MAX_UNITS = 128  # in a phrase
WILDCARD = UNIT_COUNT  # stands for a word whose units are unknown
CORPUS_WEIGHTS = {
    "commonvoice": 0.46,
    "librispeech": 0.36,
    "speechocean": 0.12,
    "commands": 0.03,
    "espeak": 0.03,
}


@dataclass
class Talker:
    utterances: list[dict]
    speed: float
    gain_db: float
    seats: list[int]


@dataclass
class Phrase:
    words: list[tuple]  # start sample, end sample, text, units
    talker: int
    excerpt: int
    stream: int = 0

    @property
    def window(self) -> tuple[int, int]:
        return get_window(self.words[0])[0], min(get_window(self.words[-1])[1], FRAME_COUNT)


def get_window(word: tuple) -> tuple[int, int]:
    """The frames in which the word's units may be emitted, the end exclusive."""
    return int(word[0] / FRAME_SAMPLES) + 1, round(word[1] / FRAME_SAMPLES) + DELAY_FRAMES


class Corpus:
    def __init__(self, utterances: list[dict], sample_count: int) -> None:
        self.sample_count = sample_count
        self.word_counts = Counter(word[2] for row in utterances for word in row["words"])
        speakers = defaultdict(list)
        for row in utterances:
            speakers[row["corpus"], row["speaker"]].append(row)
        self.speakers = defaultdict(list)
        for (corpus, _), rows in speakers.items():
            self.speakers[corpus] += [rows] * round(len(rows) ** 0.6)

    def sample_talkers(self, rng: random.Random, count: int) -> list[Talker]:
        """Usually from one corpus, so that its recording channel does not identify the speaker."""
        names, talkers = list(self.speakers), []
        weights = [CORPUS_WEIGHTS[name] for name in names]
        corpus, is_mixed = rng.choices(names, weights)[0], rng.random() < 0.3
        is_moving, shared_speed = rng.random() < 0.35, rng.choice([None, rng.choice(SPEEDS[:-1])])
        for seat in range(count):
            corpus = rng.choices(names, weights)[0] if is_mixed else corpus
            rows = rng.choice(self.speakers[corpus])
            while any(rows is talker.utterances for talker in talkers):
                rows = rng.choice(self.speakers[rng.choice([corpus, "commonvoice"])])
            speed = shared_speed or rng.choice(SPEEDS[:-1] if corpus == "speechocean" else SPEEDS)
            seats = list(range(SEAT_COUNT)) if is_moving else [seat]
            gain_db = rng.uniform(-3, 3)
            talkers.append(Talker(rows, speed, gain_db, seats))
        return talkers

    def locate_sample(self, index: int, is_stretched: bool) -> int:
        """Where a sample of the corpus lies in the two copies, end to end."""
        return self.sample_count + round(index * STRETCH_FACTOR) if is_stretched else index


class Scene:
    """Talker 0 is the giver."""

    def __init__(self, corpus: Corpus, rng: random.Random, talkers: list[Talker]) -> None:
        self.corpus, self.rng, self.talkers = corpus, rng, talkers
        self.clips: list[tuple] = []  # source offset, output length, track, start, speed, gain
        self.phrases: list[Phrase] = []
        self.is_giver_dominant = False

    def plan_turn(self) -> None:
        rng = self.rng
        kinds = ["clue", "guesses", "lone", "monologue", "dialogue"]
        kind = rng.choices(kinds, [42, 26, 10, 14, 8])[0]
        self.is_giver_dominant = kind in ("clue", "monologue")
        if kind in ("clue", "monologue", "dialogue"):
            self.plan_talk(0, gain_db=0)
        if kind == "dialogue":
            self.plan_talk(1, gain_db=rng.uniform(-6, 6))
        gaps = {"clue": (0.4, 2.2), "guesses": (-0.1, 0.8), "lone": (0.5, 2.5)}
        if kind in gaps:
            self.plan_guesses(gaps[kind], is_over_clue=kind == "clue")
        if rng.random() < 0.55:
            self.plan_babble()

    def add_excerpt(
        self, index: int, row: dict, span: range, start: int, gain_db: float, is_guess: bool
    ) -> int:
        """Places the words of `row` in `span`, and returns the sample at which they end."""
        rng, talker, words = self.rng, self.talkers[index], row["words"]
        is_slow_corpus = row["corpus"] in ("speechocean", "commands")
        is_stretched = rng.random() < (0.1 if is_slow_corpus else 0.45 if is_guess else 0.15)
        rate = talker.speed / (STRETCH_FACTOR if is_stretched else 1)
        begin = max(words[span[0]][0] - 1600, words[span[0] - 1][1] - 160 if span[0] else 0)
        following = words[span.stop][0] + 160 if span.stop < len(words) else row["length"]
        length = int((min(words[span[-1]][1] + 2400, following) - begin) / rate) - 1
        gain_db += talker.gain_db + rng.uniform(-3, 3)
        source = self.corpus.locate_sample(row["offset"] + begin, is_stretched)
        self.clips.append((source, length, rng.choice(talker.seats), start, talker.speed, gain_db))
        end = -math.inf
        for first, last, text, units in words[span.start : span.stop]:
            word = start + (first - begin) / rate, start + (last - begin) / rate, text, units
            if get_window(word)[0] < FRAME_COUNT:
                if word[0] - end > PHRASE_GAP:
                    self.phrases.append(Phrase([], index, len(self.clips)))
                self.phrases[-1].words.append(word)
            end = word[1]
        return int(end)

    def plan_talk(self, index: int, gain_db: float) -> None:
        rng, start = self.rng, self.rng.randrange(SAMPLE_RATE // 2)
        while start < SAMPLE_COUNT:
            row = rng.choice(self.talkers[index].utterances)
            first = rng.randrange(len(row["words"])) if rng.random() < 0.5 else 0
            span = range(first, min(len(row["words"]), first + rng.randint(3, 18)))
            start = self.add_excerpt(index, row, span, start, gain_db, is_guess=False)
            start += int(rng.uniform(0.2, 1.0) * SAMPLE_RATE)

    def plan_guesses(self, gap_range: tuple[float, float], is_over_clue: bool) -> None:
        """Short excerpts. Rare, long words before a pause sound most like a guess."""
        rng, start = self.rng, int(self.rng.uniform(0, gap_range[1]) * SAMPLE_RATE)
        while start < SAMPLE_COUNT - SAMPLE_RATE // 2:
            index = rng.randrange(is_over_clue, len(self.talkers))
            row = rng.choice(self.talkers[index].utterances)
            starts = [word[0] for word in row["words"][1:]] + [math.inf]
            weights = [
                min(end - begin, 6000) ** 2
                * (4 if following - end > 800 else 1)
                * (self.corpus.word_counts[text] ** -0.2 if units else 0.001)
                for (begin, end, text, units), following in zip(row["words"], starts, strict=True)
            ]
            last = rng.choices(range(len(weights)), weights)[0]
            span = range(max(0, last - rng.choice([0, 0, 0, 0, 0, 1, 1, 2, 3])), last + 1)
            gain_db = rng.uniform(-1, 9) if is_over_clue else rng.uniform(-2, 2)
            end = self.add_excerpt(index, row, span, start, gain_db, is_guess=True)
            start = max(start + 3200, end + int(rng.uniform(*gap_range) * SAMPLE_RATE))

    def plan_babble(self) -> None:
        rng, pool = self.rng, self.corpus.speakers["commonvoice"]
        for _ in range(rng.randint(4, 7)):
            start = -rng.randrange(SAMPLE_RATE)
            while start < SAMPLE_COUNT:
                row = rng.choice(rng.choice(pool))
                self.clips.append((row["offset"], row["length"], SEAT_COUNT, start, 1.0, 0.0))
                start += row["length"]

    def group_phrases(self) -> list[list[Phrase]]:
        """Each phrase takes the first stream that is idle. A third talker is left unlabelled."""
        groups, idle_from = [], [0] * STREAM_COUNT
        for phrase in sorted(self.phrases, key=lambda phrase: phrase.words[0][0]):
            first, last = phrase.window
            idle = [stream for stream in range(STREAM_COUNT) if idle_from[stream] <= first]
            if len(idle) == STREAM_COUNT:
                groups.append([])
            if idle:
                phrase.stream, idle_from[idle[0]] = idle[0], last
                groups[-1].append(phrase)
        return groups


def build_targets(phrase: Phrase) -> list[tuple[int, int, int]]:
    """Each unit, with the window of its word relative to the phrase's."""
    targets, origin = [], phrase.window[0]
    for word in phrase.words:
        first, last = get_window(word)
        units = word[3] if word[3] and last <= FRAME_COUNT else [WILDCARD]
        targets += [(unit, first - origin, last - origin) for unit in units]
    return targets if len(targets) <= MAX_UNITS else [(WILDCARD, 0, FRAME_COUNT)]


def plan_batch(corpus: Corpus, seed: int, batch_size: int) -> dict[str, np.ndarray]:
    rng = random.Random(seed)
    scenes = [Scene(corpus, rng, corpus.sample_talkers(rng, 4)) for _ in range(batch_size)]
    for scene in scenes:
        scene.plan_turn()
    return pack_scenes(scenes)


def pack_scenes(scenes: list[Scene]) -> dict[str, np.ndarray]:
    clips, levels, phrases, targets, words = [], [], [], [], []
    group_count = 0
    for scene_index, scene in enumerate(scenes):
        for source, length, track, start, speed, gain_db in scene.clips:
            source, length, start = source - min(start, 0), length + min(start, 0), max(start, 0)
            if (length := min(length, SAMPLE_COUNT - start)) > 0:
                destination = (scene_index * TRACK_COUNT + track) * SAMPLE_COUNT + start
                clips.append((source, length, destination))
                levels.append((speed, gain_db))
        for group in scene.group_phrases():
            for phrase in group:
                talker = scene_index * len(scene.talkers) + phrase.talker
                words += [
                    (len(phrases), *get_window(word))
                    for word in phrase.words
                    if word[1] - word[0] > SAMPLE_RATE / 5 and get_window(word)[1] <= FRAME_COUNT
                ]
                targets.append(build_targets(phrase))
                labels = phrase.stream, talker, phrase.excerpt, len(targets[-1])
                phrases.append((scene_index, group_count, *phrase.window, *labels))
            group_count += 1
    padded = np.zeros((len(targets), max(map(len, targets)), 3), np.int64)
    for row, units in zip(padded, targets, strict=True):
        row[: len(units)] = units
    return {
        "clips": np.array(clips, np.int64),
        "levels": np.array(levels, np.float32),
        "phrases": np.array(phrases, np.int64),
        "targets": padded,
        "words": np.array(words, np.int64),
    }
