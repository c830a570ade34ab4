"""Whisper's encoder, frozen, run on a chunk of audio at a time with a cache of earlier frames.

The last LOOKAHEAD_FRAMES of each call only give context, and are encoded again in the next.
"""

import tempfile
from pathlib import Path

import onnx
import torch
import torch.nn.functional as F
from constants import (
    FFT_SIZE,
    FRAME_SAMPLES,
    HOP_SIZE,
    MEL_COUNT,
    PHONEMES,
    SAMPLE_CONTEXT,
)
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn

from voice_game.recognition.whisper.features import MEL_FILTERS

FORMAT_VERSION = 1
WIDTH, HEAD_COUNT, HEAD_SIZE, LAYER_COUNT = 512, 8, 64, 6
LOOKAHEAD_FRAMES = 2
CONTEXT_STEPS = 80  # the encoder takes two steps for each frame
POSITION_COUNT = 1500
# In log10 of power. The peak level follows the audio, so the microphone's gain does not matter.
INITIAL_PEAK, MIN_PEAK, PEAK_DECAY = -0.5, -4.0, 0.012


class EncoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.out_proj = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)


class StreamingEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        basis = torch.fft.rfft(torch.diag(torch.hann_window(FFT_SIZE))).T
        self.fourier = torch.cat([basis.real, basis.imag])[:, None].contiguous()
        self.filters = torch.tensor(MEL_FILTERS).repeat(1, 2)[..., None]
        self.conv1 = nn.Conv1d(MEL_COUNT, WIDTH, 3)
        self.conv2 = nn.Linear(3 * WIDTH, WIDTH)  # as a matrix product, which can be quantized
        self.embed_positions, self.layer_norm = (
            nn.Embedding(POSITION_COUNT, WIDTH),
            nn.LayerNorm(WIDTH),
        )
        self.layers = nn.ModuleList(EncoderLayer() for _ in range(LAYER_COUNT))

    @staticmethod
    def create_caches() -> dict[str, Tensor]:
        caches = {
            "audio": torch.zeros(LOOKAHEAD_FRAMES * FRAME_SAMPLES + SAMPLE_CONTEXT),
            "peak": torch.zeros(1),
            "position": torch.zeros(1),
            "is_cached": torch.zeros(CONTEXT_STEPS),
        }
        for index in range(LAYER_COUNT):
            for name in "keys", "values":
                caches[f"encoder_{name}_{index}"] = torch.zeros(
                    HEAD_COUNT, CONTEXT_STEPS, HEAD_SIZE
                )
        return caches

    def forward(self, samples: Tensor, *caches: Tensor) -> tuple[Tensor, ...]:
        """Return a row of features for each frame, then the next caches."""
        audio, peak, position, is_cached, *memory = caches
        samples = torch.cat([audio, samples])
        spectrum = F.conv1d(samples[None, None], self.fourier, stride=HOP_SIZE)
        mel = F.conv1d(spectrum * spectrum, self.filters).clamp(min=1e-12).log10()
        decayed = peak + INITIAL_PEAK - PEAK_DECAY / 4 * mel.shape[2]
        peak = torch.maximum(decayed, mel.max()).clamp(min=MIN_PEAK)
        mel = ((mel - peak + 1).clamp(min=-7) + 4) / 4
        x = F.gelu(self.conv1(mel))[0].T
        x = F.gelu(self.conv2(torch.cat([x[:-1].reshape(-1, 2 * WIDTH), x[2::2]], 1)))
        steps, lookahead = torch.arange(x.shape[0]), 2 * LOOKAHEAD_FRAMES
        positions = (position.long() + steps) % POSITION_COUNT
        x = x + self.embed_positions.weight[positions]
        is_visible = torch.cat([is_cached, torch.ones_like(steps).float()])
        kept, mask = slice(-CONTEXT_STEPS - lookahead, -lookahead), (is_visible - 1) * 1e4
        updated = [
            samples[-LOOKAHEAD_FRAMES * FRAME_SAMPLES - SAMPLE_CONTEXT :],
            peak - INITIAL_PEAK,
            positions[-lookahead:][:1].float(),
            is_visible[kept],
        ]
        taps = []
        for index, layer in enumerate(self.layers):
            heads = layer.qkv(layer.self_attn_layer_norm(x)).reshape(-1, 3 * HEAD_COUNT, HEAD_SIZE)
            queries, keys, values = heads.transpose(0, 1).split(HEAD_COUNT)
            keys = torch.cat([memory[2 * index], keys], 1)
            values = torch.cat([memory[2 * index + 1], values], 1)
            updated += [keys[:, kept], values[:, kept]]
            attended = (queries @ keys.transpose(1, 2) + mask).softmax(-1) @ values
            x = x + layer.out_proj(attended.transpose(0, 1).reshape(-1, WIDTH))
            x = x + layer.fc2(F.gelu(layer.fc1(layer.final_layer_norm(x))))
            if index in (1, 3):
                taps.append(F.layer_norm(x[:-lookahead], (WIDTH,)).reshape(-1, 2, WIDTH).mean(1))
        final = self.layer_norm(x[:-lookahead]).reshape(-1, 2 * WIDTH)
        bands = mel[0].T[3 + 2 * lookahead :].reshape(-1, 4 * MEL_COUNT)
        return torch.cat([bands, *taps, final], 1), *updated


def load_encoder() -> StreamingEncoder:
    published = load_file(hf_hub_download("openai/whisper-base.en", "model.safetensors"))
    state = {
        name.removeprefix("model.encoder.").replace("self_attn.", ""): weight
        for name, weight in published.items()
        if name.startswith("model.encoder.")
    }
    state["conv2.weight"] = state["conv2.weight"].transpose(1, 2).flatten(1)
    for layer in (f"layers.{index}." for index in range(LAYER_COUNT)):
        state[f"{layer}k_proj.bias"] = torch.zeros(WIDTH)
        for kind in "weight", "bias":
            query, key, value = (state.pop(f"{layer}{name}_proj.{kind}") for name in "qkv")
            state[f"{layer}qkv.{kind}"] = torch.cat([query * HEAD_SIZE**-0.5, key, value])
    encoder = StreamingEncoder()
    encoder.load_state_dict(state)
    return encoder


def export_graph(model: nn.Module, output_names: list[str], path: Path) -> None:
    """Write a module that takes samples and the caches from its `create_caches`, in int8."""
    caches = model.create_caches()
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory) / "float.onnx"
        torch.onnx.export(
            model.eval(),
            (torch.zeros(8 * FRAME_SAMPLES), *caches.values()),
            source,
            input_names=["samples", *caches],
            output_names=[*output_names, *(f"next_{name}" for name in caches)],
            dynamic_axes={"samples": {0: "sample_count"}},
            opset_version=20,
            dynamo=False,
        )
        # Without reduce_range, int8 products saturate on x86 processors that lack VNNI.
        options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
        quantize_dynamic(source, path, ["MatMul", "Gemm"], **options)
    graph = onnx.load(path)
    onnx.helper.set_model_props(graph, {"version": str(FORMAT_VERSION), "phonemes": PHONEMES})
    onnx.save(graph, path)
