"""The training objective: phonemes, and who spoke."""

import torch
import torch.nn.functional as F
from scenes import FRAME_COUNT, WILDCARD
from torch import Tensor

FORBIDDEN = -25.0  # the log probability of a unit outside its word's window
LOSS_WEIGHTS = {"units": 1.0, "contrast": 0.15, "pair": 0.4}


def compute_phrase_losses(log_probabilities: Tensor, plan: dict, lengths: list) -> Tensor:
    """CTC on each phrase as heard in each stream, relative to silence there, as [phrase, stream].

    Each target gets its own column, so that it can be confined to its word's window.
    """
    scene, _, first = plan["phrases"].T[:3]
    offsets = torch.arange(max(lengths[0]))
    frames = (first[:, None] + offsets).clamp(max=FRAME_COUNT - 1)
    ratios = log_probabilities - log_probabilities[..., :1]
    windows = ratios[scene[:, None], frames]
    silence = log_probabilities[..., 0][scene[:, None], frames][..., None]
    units, starts, ends = plan["targets"][:, None, None].unbind(-1)
    columns = torch.cat([windows, -silence], -1).gather(-1, units.expand(*windows.shape[:3], -1))
    is_inside = (offsets[:, None, None] >= starts) & (offsets[:, None, None] < ends)
    columns = torch.where(is_inside, columns, FORBIDDEN - silence)
    scores = F.pad(columns, (1, 0)).transpose(0, 1).flatten(1, 2)
    # ctc_loss's gradient holds only for normalised scores, so the normaliser is added back.
    normalizer = scores.logsumexp(-1)
    input_lengths, target_lengths = ([n for n in row for _ in range(2)] for row in lengths)
    targets = torch.arange(1, scores.shape[-1]).expand(scores.shape[1], -1)
    losses = F.ctc_loss(
        scores - normalizer[..., None], targets, input_lengths, target_lengths, 0, "none", True
    )
    is_used = offsets[:, None] < (plan["phrases"][:, 3] - first).repeat_interleave(2)
    return (losses - (normalizer * is_used).sum(0)).view(-1, 2)


def compute_losses(logits: Tensor, embeddings: Tensor, plan: dict, swap_cost: float) -> dict:
    """A group of phrases may swap its streams, for `swap_cost` nats."""
    log_probabilities = logits.unflatten(-1, (2, -1)).log_softmax(-1)
    _, group, first, last, stream, _, _, unit_counts = plan["phrases"].T
    lengths = [(last - first).tolist(), unit_counts.tolist()]
    by_stream = compute_phrase_losses(log_probabilities, plan, lengths)
    by_order = by_stream.gather(1, torch.stack([stream, 1 - stream], 1))
    by_group = torch.zeros(len(group), 2).index_add(0, group, by_order)
    by_group = torch.stack([by_group[:, 0], by_group[:, 1] + swap_cost], 1)
    total = by_group.amin(1).sum() - log_probabilities[..., 0].sum()
    units = plan["targets"][..., 0]
    activity = 1.01 - log_probabilities[..., 0].detach().exp()
    weighted = embeddings.unflatten(-1, (2, -1)) * activity[..., None]
    return {
        "units": total / ((units > 0) & (units < WILDCARD)).sum(),
        **compute_speaker_losses(weighted, plan, stream ^ by_group.argmin(1)[group]),
    }


def compute_speaker_losses(weighted: Tensor, plan: dict, stream: Tensor) -> dict:
    """A word's voice is compared with the voice of whole phrases from other excerpts."""
    scene, _, first, last, _, talker, excerpt, _ = plan["phrases"].T
    phrase, word_first, word_last = plan["words"].T
    sums = F.pad(weighted.cumsum(1), (0, 0, 0, 0, 1, 0))
    phrases = F.normalize(sums[scene, last, stream] - sums[scene, first, stream])
    at = scene[phrase], stream[phrase]
    words = F.normalize(sums[at[0], word_last, at[1]] - sums[at[0], word_first, at[1]])
    similarity = words @ phrases.T
    is_same_scene = scene[phrase, None] == scene
    is_other_excerpt = ~(is_same_scene & (excerpt[phrase, None] == excerpt))
    is_positive = (talker[phrase, None] == talker) & is_other_excerpt
    is_negative = talker[phrase, None] != talker
    negatives = (12 * similarity).masked_fill(~is_negative, -1e4).logsumexp(1, keepdim=True)
    logits = 12 * (similarity - 0.45)

    def compute_mean(values: Tensor, mask: Tensor) -> Tensor:
        return (values * mask).sum() / mask.sum().clamp(min=1)

    return {
        "contrast": compute_mean(F.softplus(negatives - 12 * similarity), is_positive),
        "pair": compute_mean(F.softplus(-logits), is_positive)
        + compute_mean(F.softplus(logits), is_negative & is_same_scene),
    }
