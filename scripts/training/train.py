"""Train the head on the stored features: train.py DATA STEP_COUNT OUTPUT"""

import random
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from constants import VALIDATION_FILE_COUNT
from head import HEAD_DELAY, Head, build_distances
from losses import LOSS_WEIGHTS, compute_losses
from scenes import FRAME_COUNT
from torch import Tensor

LEARNING_RATE = 9e-4
FILES_PER_STEP, WARMUP_STEPS, REPORT_COUNT = 3, 30, 10
FEATURE_DROPOUT = 0.12
SWAP_COST = 1.5
DISTANCES = build_distances(FRAME_COUNT)
# Newton-Schulz coefficients. torch.optim.Muon iterates in bfloat16, which is slow on most CPUs.
ITERATIONS = ((4.08, -6.89, 2.93), (3.95, -6.30, 2.64), (3.74, -5.59, 2.30), (2.88, -3.14, 1.20))


def load_file(path: Path) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in np.load(path).items()}


def run_head(head: Head, plan: dict, swap_cost: float = SWAP_COST) -> dict[str, Tensor]:
    centred = (plan["features"].float() - head.mean).transpose(1, 2)
    features = head.mean + F.dropout1d(centred, FEATURE_DROPOUT, head.training).transpose(1, 2)
    outputs = head(
        features,
        lambda layer, x: layer(x, DISTANCES),
        lambda x: F.pad(x, (0, 0, HEAD_DELAY, -HEAD_DELAY)),
    )
    return compute_losses(*outputs, plan, swap_cost)


def orthogonalize(matrix: Tensor) -> Tensor:
    is_tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if is_tall else matrix) / (matrix.norm() + 1e-9)
    for a, b, c in ITERATIONS:
        gram = x @ x.T
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x.T if is_tall else x


@torch.no_grad()
def apply_muon(momenta: dict[Tensor, Tensor], rate: float) -> None:
    for weight, momentum in momenta.items():
        update = orthogonalize(weight.grad.lerp(momentum.lerp_(weight.grad, 0.1), 0.9))
        weight.mul_(1 - 0.12 * rate).sub_(update, alpha=0.17 * rate * max(weight.shape) ** 0.5)


def main(directory: Path, step_count: int, output: Path) -> None:
    random.seed(0), torch.manual_seed(0)
    paths = sorted((directory / "features").glob("*.npz"), key=lambda path: int(path.stem))
    validation, paths = paths[:VALIDATION_FILE_COUNT], paths[VALIDATION_FILE_COUNT:]
    head, batches = Head(), cycle(random.sample(paths, len(paths)))
    sample = torch.cat([load_file(path)["features"] for path in paths[:28]]).flatten(0, 1).float()
    head.mean[:], head.scale[:] = sample.mean(0), 1 / sample.std(0)
    momenta = {
        weight: torch.zeros_like(weight)
        for name, weight in head.named_parameters()
        if weight.ndim == 2 and name.endswith("weight") and "output" not in name
    }
    optimizer = torch.optim.AdamW(
        [p for p in head.parameters() if p not in momenta], betas=(0.9, 0.98)
    )
    for step in range(1, step_count + 1):
        progress = step / step_count
        for _ in range(FILES_PER_STEP):
            # The streams keep their first order until the model has learned to use it.
            swap_cost = max(SWAP_COST, 100 * (1 - 6 * progress))
            losses = run_head(head.train(), load_file(next(batches)), swap_cost)
            sum(LOSS_WEIGHTS[name] * loss for name, loss in losses.items()).backward()
        rate = LEARNING_RATE * min(step / WARMUP_STEPS, 1, 2 * (1.01 - progress))
        if torch.nn.utils.clip_grad_norm_(head.parameters(), 3).isfinite():
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            apply_muon(momenta, rate)
        head.zero_grad()
        if step % max(1, step_count // REPORT_COUNT) == 0 or step == step_count:
            with torch.no_grad():
                rows = [run_head(head.eval(), load_file(path)) for path in validation]
            means = (f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in LOSS_WEIGHTS)
            print(f"step {step}:", *means, flush=True)
            torch.save(head.state_dict(), output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
