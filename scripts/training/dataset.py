"""The aligned corpus as one array, with a slowed copy: dataset.py DATA

Slowed speech stands for the drawn-out words that players shout.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from augment import Renderer
from constants import SAMPLE_RATE, is_held_out
from scenes import STRETCH_FACTOR, Corpus
from torch import Tensor

WINDOW_SAMPLES, BATCH_SIZE = 30 * SAMPLE_RATE, 256
GRAIN_HOP, SEARCH_RADIUS = 240, 100  # samples


def stretch_time(windows: Tensor, factor: float) -> Tensor:
    """Waveform-similarity overlap-add, on each row of int16 `windows`."""
    size, length = 2 * GRAIN_HOP, round(windows.shape[1] * factor)
    padded = F.pad(windows, (SEARCH_RADIUS + GRAIN_HOP, 3 * size))
    output = torch.zeros(len(windows), length + 2 * size, dtype=torch.int16)
    taper, offsets = torch.hann_window(size), torch.arange(size + GRAIN_HOP)
    continuation = torch.zeros(len(windows), size)
    for start in range(0, length + GRAIN_HOP, GRAIN_HOP):
        first = round(start / factor)
        region = padded[:, first : first + 2 * SEARCH_RADIUS + size + GRAIN_HOP].float()
        spectrum = torch.fft.rfft(region, 1024) * torch.fft.rfft(continuation, 1024).conj()
        lag = torch.fft.irfft(spectrum)[:, : 2 * SEARCH_RADIUS].argmax(1, keepdim=True)
        grain = region.gather(1, lag + offsets)
        output[:, start : start + size] += (grain[:, :size] * taper).short()
        continuation = grain[:, GRAIN_HOP:]
    return output[:, GRAIN_HOP : GRAIN_HOP + length]


def write_dataset(directory: Path) -> None:
    shards, utterances = [], []
    for path in sorted(directory.glob("*.words")):
        offset = sum(map(len, shards))
        rows = pickle.loads(path.read_bytes())
        utterances += [row | {"offset": row["offset"] + offset} for row in rows]
        shards.append(np.load(path.with_suffix(".npy"), "r"))
    shards.append(np.zeros(-sum(map(len, shards)) % WINDOW_SAMPLES, np.int16))
    windows = torch.from_numpy(np.concatenate(shards)).view(-1, WINDOW_SAMPLES)
    slowed = [stretch_time(batch, STRETCH_FACTOR).flatten() for batch in windows.split(BATCH_SIZE)]
    np.save(directory / "audio.npy", torch.cat([windows.flatten(), *slowed]).numpy())
    (directory / "utterances.pickle").write_bytes(pickle.dumps((utterances, windows.numel())))


def load_dataset(directory: Path, held_out: bool) -> tuple[Corpus, Renderer]:
    utterances, sample_count = pickle.loads((directory / "utterances.pickle").read_bytes())
    corpus = Corpus([row for row in utterances if is_held_out(row) == held_out], sample_count)
    environment = np.load(directory / "environment.npz")
    responses, noises = (
        torch.tensor(environment[name]).float() for name in ("responses", "noises")
    )
    return corpus, Renderer(
        torch.from_numpy(np.load(directory / "audio.npy", "c")), responses, noises
    )


if __name__ == "__main__":
    write_dataset(Path(sys.argv[1]))
