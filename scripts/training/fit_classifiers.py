"""Fit one classifier to the collected examples: fit_classifiers.py DATA keyword|verified|speaker

The weights go to models/acoustic. Cross-validated rates are printed for several thresholds.
"""

import json
import pickle
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from voice_game.recognition.acoustic_model import MODEL_DIRECTORY

FORMAT_VERSION = 1
ENSEMBLE_SIZE, HIDDEN_SIZE, STEP_COUNT, FOLD_COUNT = 3, 8, 300, 3
UNUSUAL_TURN_WEIGHT = 0.15  # of a turn in which others talk as much as the giver
WEIGHT_DECAY = 4e-3
# The cost of getting one trial of each kind wrong, so that log odds of 0 is the cheapest threshold.
# An unrelated trial is a whole turn against one card.
COSTS = {
    "lone word": 0.6,
    "sentence word": 0.4,
    "rhyme": 0.2,
    "near miss": 0.45,
    "unrelated card": 8.0,
    "unrelated rhymes": 4.0,
}


def load_examples(directory: Path, name: str) -> tuple[list[tuple], Counter]:
    """Return (turn, kind, label, features, multiplicity) rows, and the trials of each kind."""
    rows, trial_counts = [], Counter()
    for path in sorted((directory / ("verified" if name == "verified" else "turns")).iterdir()):
        seed, turn = int(path.stem), pickle.loads((directory / "turns" / path.name).read_bytes())
        if name == "speaker":
            for features, is_giver in turn["speaker"]:
                kind = describe_speaker(features, is_giver)
                is_usual = turn["is_giver_dominant"] or kind.endswith("early")
                weight = 1 if is_usual else UNUSUAL_TURN_WEIGHT
                rows.append((seed, kind, is_giver, features, weight))
                trial_counts[kind] += weight
            continue
        trial_counts.update(kind for kind, _, _ in turn["keyword"])
        if name == "verified":
            rows += [(seed, *example) for example in pickle.loads(path.read_bytes())]
            continue
        for kind, is_true, detections in turn["keyword"]:
            # Of a true trial's detections, the other stream's is not the word.
            kept = sorted(detections, key=lambda d: d.score)[-1:] if is_true else detections
            rows += [(seed, kind, is_true, detection.features, 1) for detection in kept]
    return rows, trial_counts


def describe_speaker(features: dict, is_giver: bool) -> str:
    known = "roll call" if features["giver_weight"] else "no roll call"
    history = "after clues" if features["dominant_weight"] > 3 else "early"
    return f"{'giver' if is_giver else 'guesser'}, {known}, {history}"


def fit_ensemble(inputs: Tensor, labels: Tensor, weights: Tensor) -> list[Tensor]:
    """Return one wide network that averages the members' log odds."""
    hidden = torch.randn(ENSEMBLE_SIZE * HIDDEN_SIZE, inputs.shape[1]) * 0.1
    parameters = [hidden, *(torch.randn(len(hidden)) * 0.1 for _ in range(2)), torch.zeros(1)]
    optimizer = torch.optim.Adam([p.requires_grad_() for p in parameters], 0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEP_COUNT)
    hidden, biases, output, offset = parameters
    for _ in range(STEP_COUNT):
        units = torch.tanh(inputs @ hidden.T + biases) * output
        logits = 3 * units.view(len(inputs), ENSEMBLE_SIZE, -1).sum(2) + offset
        losses = F.softplus(torch.where(labels[:, None], -logits, logits)).sum(1)
        penalty = hidden.square().sum() + output.square().sum()
        optimizer.zero_grad()
        (losses @ weights / weights.sum() + WEIGHT_DECAY * penalty).backward()
        optimizer.step()
        schedule.step()
    return [p.detach() for p in (hidden, biases, output * 3 / ENSEMBLE_SIZE, offset)]


def main(directory: Path, name: str) -> None:
    torch.manual_seed(0)
    rows, trial_counts = load_examples(directory, name)
    seeds, kinds, labels, features, multiplicities = zip(*rows, strict=True)
    names, kinds = list(features[0]), np.array(kinds)
    raw = torch.tensor([[float(row[n]) for n in names] for row in features])
    minimums, maximums = raw.quantile(torch.tensor([0.003, 0.997]), 0)
    raw = raw.clamp(minimums, maximums)
    mean, deviation = raw.mean(0), raw.std(0) + 1e-3
    inputs, labels = (raw - mean) / deviation, torch.tensor(labels)
    shares = torch.tensor([m / trial_counts[k] for k, m in zip(kinds, multiplicities, strict=True)])
    weights = shares * torch.tensor([COSTS.get(kind, 1.0) for kind in kinds])

    logits, folds = torch.zeros(len(rows)), torch.tensor(seeds) % FOLD_COUNT
    for is_test in (folds == fold for fold in range(FOLD_COUNT)):
        hidden, biases, output, offset = fit_ensemble(
            *(t[~is_test] for t in (inputs, labels, weights))
        )
        logits[is_test] = torch.tanh(inputs[is_test] @ hidden.T + biases) @ output + offset
    thresholds = [-99, -3.5, -2, -1, 0, 1, 1.5, 2, 2.5, 3]
    print(f"{'% of trials above':40}", *(f"{threshold:5}" for threshold in thresholds))
    for kind in sorted(trial_counts):
        above = (shares[torch.tensor(kinds == kind) & (logits > t)].sum() for t in thresholds)
        print(f"{kind:34} {trial_counts[kind]:5.0f}", *(f"{100 * share:5.1f}" for share in above))

    hidden, biases, output, offset = fit_ensemble(inputs, labels, weights)
    fields = {
        "minimums": minimums,
        "maximums": maximums,
        "hidden_weights": hidden / deviation,
        "hidden_biases": biases - hidden @ (mean / deviation),
        "output_weights": output,
        "output_bias": offset[0],
    }
    rounded = {key: value.double().numpy().round(5).tolist() for key, value in fields.items()}
    document = {"version": FORMAT_VERSION, "features": names, **rounded}
    (MODEL_DIRECTORY / f"{name}.json").write_text(json.dumps(document) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
