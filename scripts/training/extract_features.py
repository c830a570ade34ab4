"""Render scenes and store the encoder's features: extract_features.py DATA FIRST_SEED SEED_COUNT

Each seed gives one file of SCENES_PER_FILE scenes. The first VALIDATION_FILE_COUNT seeds use the
held-out speakers. Several copies can run at once, on different seeds.
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from constants import FRAME_SAMPLES, VALIDATION_FILE_COUNT
from dataset import load_dataset
from encoder import export_graph, load_encoder
from scenes import plan_batch

SCENES_PER_FILE = 4
CHUNK_FRAMES = (4, 6, 8, 8, 10, 12, 16, 20)  # play divides the audio in no fixed way


def encode_scene(session: onnxruntime.InferenceSession, samples: np.ndarray, caches: dict) -> list:
    features, start = [], 0
    while start < len(samples):
        end = start + FRAME_SAMPLES * random.choice(CHUNK_FRAMES)
        chunk, *updated = session.run(None, {"samples": samples[start:end], **caches})
        caches.update(zip(caches, updated, strict=True))
        features, start = [*features, *chunk], end
    return features


def main(directory: Path, seeds: range) -> None:
    torch.set_num_threads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as temporary:
        export_graph(load_encoder(), ["features"], Path(temporary) / "encoder.onnx")
        session = onnxruntime.InferenceSession(Path(temporary) / "encoder.onnx", options)
    empty = {value.name: np.zeros(value.shape, np.float32) for value in session.get_inputs()[1:]}
    datasets = [load_dataset(directory, held_out) for held_out in (False, True)]
    (directory / "features").mkdir(exist_ok=True)
    for seed in seeds:
        random.seed(seed), torch.manual_seed(seed)
        corpus, renderer = datasets[seed < VALIDATION_FILE_COUNT]
        plan, caches, scenes = plan_batch(corpus, seed, SCENES_PER_FILE), dict(empty), []
        tensors = {name: torch.as_tensor(array) for name, array in plan.items()}
        for samples in renderer.render_scenes(tensors, SCENES_PER_FILE).numpy():
            scenes.append(encode_scene(session, samples, caches))
            # The next scene starts either cold or in the middle of a stream.
            warm = {"peak": np.float32([random.uniform(-2, 0)]), "audio": empty["audio"]}
            caches |= empty if random.random() < 0.2 else warm
        np.savez(directory / f"features/{seed}.npz", features=np.half(scenes), **plan)


if __name__ == "__main__":
    first_seed, seed_count = map(int, sys.argv[2:])
    main(Path(sys.argv[1]), range(first_seed, first_seed + seed_count))
