"""Places recordings of people in measured rooms.

The directory holds `index.tsv` (file, text, speaker and group), the clips, `rooms/` and
`noise/`, at 16 kHz.
"""

import argparse
import csv
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import fftconvolve

from voice_game.core.errors import UserError
from voice_game.core.speech import SAMPLE_RATE, Samples

LEVEL = 0.05  # of speech at the microphone, as a root mean square
MARGIN = SAMPLE_RATE // 4  # kept round the loud part of a clip, for its soft sounds


def add_corpus_arguments(parser: argparse.ArgumentParser, count: int) -> None:
    parser.add_argument("--recordings", type=Path, required=True, help="their folder")
    parser.add_argument("--count", type=int, default=count, help="cases for each figure")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other cases")


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    speaker: str
    group: str

    def load_speech(self) -> Samples:
        """Return the loud part, with MARGIN on each side."""
        samples = np.pad(soundfile.read(self.path, dtype="float32")[0], 2 * MARGIN)
        energy = fftconvolve(samples**2, np.ones(400), "same")
        loud = np.flatnonzero(energy > energy.max() * 0.003)
        return samples[loud[0] - MARGIN : loud[-1] + MARGIN]


class Corpus:
    def __init__(self, directory: Path, seed: int) -> None:
        if not (directory / "index.tsv").is_file():
            raise UserError(f"{directory} holds no index.tsv: name the folder of recordings.")
        self.random = random.Random(seed)
        self.sets: dict[str, list[Clip]] = defaultdict(list)
        with (directory / "index.tsv").open(encoding="utf-8") as index:
            for row in csv.DictReader(index, delimiter="\t"):
                clip = Clip(directory / row["file"], row["text"], row["speaker"], row["group"])
                self.sets[clip.path.parent.name].append(clip)
        responses = [soundfile.read(path)[0] for path in sorted(directory.glob("rooms/*.flac"))]
        self.seats = [taps[max(0, np.abs(taps).argmax() - 16) :] for taps in responses]
        self._noise = soundfile.read(min(directory.glob("noise/*.flac")))[0]

    def pick_word(self) -> Clip:
        name = self.random.choices(["picture-words", "command-words", "phrases"], [2, 2, 1])[0]
        return self.random.choice(self.sets[name])

    def reverberate(self, speech: Samples, seat: int) -> Samples:
        """Return `speech` as the microphone hears it, at LEVEL between the margins."""
        heard = fftconvolve(speech, self.seats[seat])[: len(speech)]
        return (heard * LEVEL / heard[MARGIN:-MARGIN].std()).astype(np.float32)

    def create_noise(self, length: int, snr_db: float = 20) -> Samples:
        noise = np.resize(np.roll(self._noise, self.random.randrange(len(self._noise))), length)
        return (noise * LEVEL / noise.std() * 10 ** (-snr_db / 20)).astype(np.float32)
