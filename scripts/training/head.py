"""The trained part of the acoustic model: causal layers from the encoder's features to phonemes
and a speaker embedding, for two simultaneous talkers."""

import torch
import torch.nn.functional as F
from constants import EMBEDDING_SIZE, MEL_COUNT, STREAM_COUNT, UNIT_COUNT
from torch import Tensor, nn

FEATURE_SIZES = 4 * MEL_COUNT, 512, 512, 1024  # log-mel, then the encoder's layers 2, 4 and 6
WIDTH, SPEAKER_WIDTH = 256, 192
HEAD_DELAY = 2  # frames
HEAD_SIZE, KERNEL_SIZE = 64, 7
CONTEXT_FRAMES = 32  # earlier frames that each attention layer sees


class Layer(nn.Module):
    """Causal attention and a depthwise convolution side by side, then a feed-forward block."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.kernel = nn.Parameter(torch.zeros(KERNEL_SIZE, width))
        self.qkv, self.out_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        slopes = 0.5 ** torch.linspace(1, 6, width // HEAD_SIZE)
        self.position_bias = nn.Parameter(-slopes[:, None] * torch.arange(CONTEXT_FRAMES + 1))
        for parameter in [*self.out_proj.parameters(), *self.fc2.parameters()]:
            nn.init.zeros_(parameter)

    def feed_forward(self, x: Tensor) -> Tensor:
        return x + self.fc2(F.gelu(self.fc1(self.final_layer_norm(x))))

    def get_attention_bias(self, distances: Tensor) -> Tensor:
        is_visible = (distances >= 0) & (distances <= CONTEXT_FRAMES)
        return F.pad(self.position_bias, (0, 1), value=-1e4)[
            :, torch.where(is_visible, distances, CONTEXT_FRAMES + 1)
        ]

    def forward(self, x: Tensor, distances: Tensor) -> Tensor:
        """A batch of whole scenes, each with an empty cache."""
        normalized = self.self_attn_layer_norm(x)
        padded = F.pad(normalized, (0, 0, KERNEL_SIZE - 1, 0)).transpose(1, 2)
        convolved = F.conv1d(padded, self.kernel.T[:, None], groups=x.shape[-1]).transpose(1, 2)
        queries, *memory = (
            self.qkv(normalized).unflatten(-1, (3, -1, HEAD_SIZE)).permute(2, 0, 3, 1, 4)
        )
        keys, values = (F.pad(tensor, (0, 0, CONTEXT_FRAMES, 0)) for tensor in memory)
        bias = self.get_attention_bias(distances)[None].to(queries.dtype)
        attended = F.scaled_dot_product_attention(queries, keys, values, bias)
        output = self.out_proj(attended.transpose(1, 2).flatten(2)) + convolved
        return self.feed_forward(x + output)


def build_distances(frame_count: int | Tensor) -> Tensor:
    """How far each key, cached ones first, lies before each query."""
    return torch.arange(frame_count)[:, None] - torch.arange(-CONTEXT_FRAMES, frame_count)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(sum(FEATURE_SIZES)))
        self.register_buffer("scale", torch.ones(sum(FEATURE_SIZES)))
        self.unit_input = nn.Linear(sum(FEATURE_SIZES[2:]), WIDTH)
        self.lookahead_input = nn.Linear(sum(FEATURE_SIZES[2:]), WIDTH, bias=False)
        self.layers = nn.ModuleList(Layer(WIDTH) for _ in range(3))
        self.unit_output = nn.Linear(WIDTH, STREAM_COUNT * UNIT_COUNT)
        self.speaker_input = nn.Linear(sum(FEATURE_SIZES[:2]), SPEAKER_WIDTH)
        self.speaker_layers = nn.ModuleList(Layer(SPEAKER_WIDTH) for _ in range(2))
        self.speaker_context = nn.Linear(WIDTH, SPEAKER_WIDTH)
        self.unit_context = nn.Linear(SPEAKER_WIDTH, WIDTH)
        self.speaker_output = nn.Linear(SPEAKER_WIDTH, STREAM_COUNT * EMBEDDING_SIZE)
        nn.init.zeros_(self.lookahead_input.weight)
        self.unit_output.bias.data[::UNIT_COUNT] = 6.0  # most frames are blank

    def forward(self, features: Tensor, apply_layer, delay) -> tuple[Tensor, Tensor]:
        """Return unit logits and speaker embeddings, with the streams side by side.

        `delay` shifts frames later by HEAD_DELAY, so that the newest frames act as lookahead.
        """
        sizes = [sum(FEATURE_SIZES[:2]), sum(FEATURE_SIZES[2:])]
        acoustic, phonetic = ((features - self.mean) * self.scale).split(sizes, -1)
        voice = apply_layer(self.speaker_layers[0], self.speaker_input(acoustic))
        x = self.unit_input(phonetic) + self.unit_context(F.layer_norm(voice, (SPEAKER_WIDTH,)))
        x, voice = delay(torch.cat([x, voice], -1)).split([WIDTH, SPEAKER_WIDTH], -1)
        x = x + self.lookahead_input(phonetic)
        for layer in self.layers:
            x = apply_layer(layer, x)
        x = F.layer_norm(x, (WIDTH,))
        voice = apply_layer(self.speaker_layers[1], voice + self.speaker_context(x))
        return self.unit_output(x), self.speaker_output(voice)
