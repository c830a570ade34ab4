"""Export the encoder and a trained head as one int8 ONNX graph: export.py HEAD OUTPUT

Inputs: `samples`, any number of whole frames, then the caches, which start as zeros.
Outputs: `log_probabilities` and `embeddings`, as [frame, stream, :], then the next caches.
"""

import sys
from pathlib import Path

import constants
import torch
from constants import STREAM_COUNT
from encoder import StreamingEncoder, export_graph, load_encoder
from head import (
    CONTEXT_FRAMES,
    HEAD_DELAY,
    HEAD_SIZE,
    KERNEL_SIZE,
    SPEAKER_WIDTH,
    WIDTH,
    Head,
    Layer,
    build_distances,
)
from torch import Tensor, nn


class StreamingModel(nn.Module):
    def __init__(self, encoder: StreamingEncoder, head: Head) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def create_caches(self) -> dict[str, Tensor]:
        caches, head = self.encoder.create_caches(), self.head
        for index, layer in enumerate(
            [head.speaker_layers[0], *head.layers, head.speaker_layers[1]]
        ):
            width = layer.out_proj.in_features
            caches[f"convolution_{index}"] = torch.zeros(KERNEL_SIZE - 1, width)
            for name in "keys", "values":
                caches[f"{name}_{index}"] = torch.zeros(
                    width // HEAD_SIZE, CONTEXT_FRAMES, HEAD_SIZE
                )
            if index == 0:
                caches["delayed"] = torch.zeros(HEAD_DELAY, WIDTH + SPEAKER_WIDTH)
        return caches

    def forward(self, samples: Tensor, *caches: Tensor) -> tuple[Tensor, ...]:
        encoder_cache_count = len(self.encoder.create_caches())
        x, *updated = self.encoder(samples, *caches[:encoder_cache_count])
        distances = build_distances(x.shape[0])
        taps = torch.arange(x.shape[0])[:, None] + torch.arange(KERNEL_SIZE)
        remaining = iter(caches[encoder_cache_count:])

        def extend_cache(new: Tensor, axis: int) -> Tensor:
            cache = next(remaining)
            extended = torch.cat([cache, new], axis)
            kept = slice(-int(cache.shape[axis]), None)
            updated.append(extended[(slice(None),) * axis + (kept,)])
            return extended

        def apply_layer(layer: Layer, x: Tensor) -> Tensor:
            width, normalized = layer.out_proj.in_features, layer.self_attn_layer_norm(x)
            convolved = (extend_cache(normalized, 0)[taps] * layer.kernel).sum(1)
            heads = layer.qkv(normalized).reshape(-1, 3 * width // HEAD_SIZE, HEAD_SIZE)
            queries, keys, values = heads.transpose(0, 1).split(width // HEAD_SIZE)
            scores = queries @ extend_cache(keys, 1).transpose(1, 2) * HEAD_SIZE**-0.5
            weights = (scores + layer.get_attention_bias(distances)).softmax(-1)
            attended = (weights @ extend_cache(values, 1)).transpose(0, 1).reshape(-1, width)
            return layer.feed_forward(x + layer.out_proj(attended) + convolved)

        logits, embeddings = self.head(x, apply_layer, lambda x: extend_cache(x, 0)[:-HEAD_DELAY])
        return (
            logits.reshape(-1, STREAM_COUNT, constants.UNIT_COUNT).log_softmax(-1),
            embeddings.reshape(-1, STREAM_COUNT, constants.EMBEDDING_SIZE),
            *updated,
        )


if __name__ == "__main__":
    trained = Head()
    trained.load_state_dict(torch.load(sys.argv[1]))
    model = StreamingModel(load_encoder(), trained)
    export_graph(model, ["log_probabilities", "embeddings"], Path(sys.argv[2]))
