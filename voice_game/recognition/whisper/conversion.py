"""Converts OpenAI's published Whisper weights into the files that `model.py` runs, without PyTorch.

The encoder goes to CTranslate2. Its decoder can follow only one hypothesis at a time, so ours is a
small ONNX graph that takes a whole tree of hypotheses in one pass.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open

from voice_game.core.speech import SAMPLE_RATE
from voice_game.recognition.whisper.model import (
    FORMAT_VERSION,
    HEAD_SIZE,
    SILENCE_FILE,
    SILENCE_STRIDE,
    Encoder,
)


class Weights:
    def __init__(self, source: Path) -> None:
        self._file = safe_open(source / "model.safetensors", "numpy")

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"model.{name}"), np.float32)

    def get_layer(self, *names: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The weight and bias of one layer, or of several side by side. Keys have no bias."""
        matrices = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, matrix in zip(names, matrices, strict=True)
        ]
        return np.concatenate(matrices), np.concatenate(biases)


def convert_model(source: Path, directory: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    weights = Weights(source)
    (directory / "encoder").mkdir(parents=True)
    _save_encoder(weights, shape["encoder_layers"], shape["d_model"], directory / "encoder")
    layers, alignment_heads = range(shape["decoder_layers"]), decoding["alignment_heads"]
    vocabulary = json.loads((source / "tokenizer.json").read_bytes())["model"]["vocab"]
    quotes = [vocabulary[piece] for piece in ('"', 'Ġ"', "Ġ'")]
    _build_memory_graph(weights, layers, shape["d_model"]).save(directory / "memory.onnx")
    _build_decoder_graph(weights, layers, shape["d_model"], alignment_heads, quotes).save(
        directory / "decoder.onnx"
    )
    weights["decoder.embed_tokens.weight"].astype(np.float16).tofile(directory / "embed_tokens")
    positions = weights["decoder.embed_positions.weight"]
    np.save(directory / "embed_positions", positions.astype(np.float16))
    (directory / "format").write_text(FORMAT_VERSION, "ascii")
    for name in "tokenizer.json", "generation_config.json":
        shutil.copy(source / name, directory)
    # Whisper expects 30 s, and without the silence at its end it loops and skips words.
    # A sample of that silence, encoded once and put after every window, does as well.
    noise = np.random.default_rng(0).standard_normal(SAMPLE_RATE, np.float32)
    np.save(directory / SILENCE_FILE, Encoder(directory).encode(noise, 30)[100::SILENCE_STRIDE])


def _save_encoder(weights: Weights, layers: int, width: int, directory: Path) -> None:
    spec = WhisperSpec(layers, width // HEAD_SIZE, 1, 1)
    encoder = spec.encoder
    encoder.position_encodings.encodings = weights["encoder.embed_positions.weight"]
    norms = [(encoder.layer_norm, "encoder.layer_norm")]
    linears = [(encoder.conv1, ["encoder.conv1"]), (encoder.conv2, ["encoder.conv2"])]
    for index, layer in enumerate(encoder.layer):
        name = f"encoder.layers.{index}"
        norms += [
            (layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm"),
            (layer.ffn.layer_norm, f"{name}.final_layer_norm"),
        ]
        linears += [
            (layer.self_attention.linear[0], [f"{name}.self_attn.{x}_proj" for x in "qkv"]),
            (layer.self_attention.linear[1], [f"{name}.self_attn.out_proj"]),
            (layer.ffn.linear_0, [f"{name}.fc1"]),
            (layer.ffn.linear_1, [f"{name}.fc2"]),
        ]
    for part, name in norms:
        part.gamma, part.beta = weights.get_layer(name)
    for part, names in linears:
        part.weight, part.bias = weights.get_layer(*names)

    # CTranslate2 insists on a decoder and a vocabulary, so it gets the smallest that will load.
    decoder, (block,) = spec.decoder, spec.decoder.layer
    for part in decoder, block.self_attention, block.attention, block.ffn:
        part.layer_norm.gamma = part.layer_norm.beta = np.ones(4, np.float32)
    unused = [*block.self_attention.linear, *block.attention.linear, block.ffn.linear_0]
    for part in *unused, block.ffn.linear_1, decoder.embeddings, decoder.projection:
        part.weight = np.ones((4, 4), np.float32)
    spec.register_vocabulary(["<|endoftext|>", "<|startoftranscript|>", "<|notimestamps|>", ""])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(directory))


class GraphBuilder:
    """Builds an ONNX graph. A value is its name; an array given as an input becomes a constant."""

    def __init__(self, weights: Weights, width: int) -> None:
        self.weights, self.width = weights, width
        self.graph = onnx.GraphProto(name="whisper")

    def add_input(self, name: str) -> str:
        self.graph.input.append(onnx.helper.make_tensor_value_info(name, 1, None))
        return name

    def add_outputs(self, *names: str) -> None:
        self.graph.output.extend(onnx.helper.make_tensor_value_info(n, 1, None) for n in names)

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        name, names = f"{operator}{len(self.graph.node)}", []
        for index, value in enumerate(inputs):
            names.append(value if isinstance(value, str) else f"{name}.{index}")
            if not isinstance(value, str):
                self.graph.initializer.append(onnx.numpy_helper.from_array(value, names[-1]))
        self.graph.node.append(onnx.helper.make_node(operator, names, [name], **attributes))
        return name

    def add_matmul(self, rows: str, matrix: NDArray[np.float32]) -> str:
        """In int8. Each row has its own scale, so that one token cannot coarsen another."""
        scale = np.abs(matrix).max(axis=1) / 127 + 1e-12
        quantized = np.round(matrix.T / scale).astype(np.int8)
        peak = self("ReduceMax", self("Abs", rows), axes=[-1])
        scaled = self("Div", rows, peak)
        product = self("DynamicQuantizeMatMul", scaled, quantized, scale, domain="com.microsoft")
        return self("Mul", product, peak)

    def add_linear(self, rows: str, name: str) -> str:
        matrix, bias = self.weights.get_layer(name)
        return self("Add", self.add_matmul(rows, matrix), bias)

    def add_layer_norm(self, rows: str, name: str) -> str:
        return self("LayerNormalization", rows, *self.weights.get_layer(name))

    def project_heads(self, rows: str, name: str) -> str:
        """Project, then split into (head, feature, row) for keys, or else (head, row, feature)."""
        shape = np.array([-1, self.width // HEAD_SIZE, HEAD_SIZE], np.int64)
        split = self("Reshape", self.add_linear(rows, name), shape)
        return self("Transpose", split, perm=[1, 2, 0] if name.endswith("k_proj") else [1, 0, 2])

    def add_attention(self, rows: str, name: str, keys: str, values: str, mask: str) -> list[str]:
        """Return the layer's output, and each head's attention weights."""
        scores = self("MatMul", self.project_heads(rows, f"{name}.q_proj"), keys)
        scores = self("Mul", scores, np.array(HEAD_SIZE**-0.5, np.float32))
        attention = self("Softmax", self("Add", scores, mask))
        attended = self("Transpose", self("MatMul", attention, values), perm=[1, 0, 2])
        joined = self("Reshape", attended, np.array([-1, self.width], np.int64))
        return [self.add_linear(joined, f"{name}.out_proj"), attention]

    def save(self, path: Path) -> None:
        opsets = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
        model = onnx.helper.make_model(self.graph, opset_imports=opsets, ir_version=9)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _build_memory_graph(weights: Weights, layers: range, width: int) -> GraphBuilder:
    """From the encoder's output to each layer's keys and values for it."""
    graph = GraphBuilder(weights, width)
    encoded = graph.add_input("sound")
    for layer in layers:
        name = f"decoder.layers.{layer}.encoder_attn"
        graph.add_outputs(
            graph.project_heads(encoded, f"{name}.k_proj"),
            graph.project_heads(encoded, f"{name}.v_proj"),
        )
    return graph


def _build_decoder_graph(
    weights: Weights, layers: range, width: int, alignment_heads: list[list[int]], quotes: list[int]
) -> GraphBuilder:
    """From new tokens to the extended cache, next-token probabilities and cross-attention."""
    graph = GraphBuilder(weights, width)
    rows, mask = graph.add_input("tokens"), graph.add_input("mask")
    memory = [[graph.add_input(f"sound_{x}{layer}") for x in "kv"] for layer in layers]
    bias = graph.add_input("emphasis")
    alignments = []
    for layer in layers:
        name = f"decoder.layers.{layer}"
        normed = graph.add_layer_norm(rows, f"{name}.self_attn_layer_norm")
        past = []
        for x, axis in ("k", 2), ("v", 1):
            new = graph.project_heads(normed, f"{name}.self_attn.{x}_proj")
            past.append(graph("Concat", graph.add_input(f"past_{x}{layer}"), new, axis=axis))
        graph.add_outputs(*past)
        keys, values = past
        rows = graph(
            "Add", rows, graph.add_attention(normed, f"{name}.self_attn", keys, values, mask)[0]
        )

        normed = graph.add_layer_norm(rows, f"{name}.encoder_attn_layer_norm")
        keys, values = memory[layer]
        attended, attention = graph.add_attention(
            normed, f"{name}.encoder_attn", keys, values, bias
        )
        rows = graph("Add", rows, attended)
        if heads := [head for at, head in alignment_heads if at == layer]:
            alignments.append(graph("Gather", attention, np.array(heads, np.int64)))

        hidden = graph.add_linear(
            graph.add_layer_norm(rows, f"{name}.final_layer_norm"), f"{name}.fc1"
        )
        hidden = graph("Gelu", hidden, domain="com.microsoft")
        rows = graph("Add", rows, graph.add_linear(hidden, f"{name}.fc2"))
    normed = graph.add_layer_norm(rows, "decoder.layer_norm")
    embeddings = weights["decoder.embed_tokens.weight"]
    logit_bias = np.zeros(len(embeddings), np.float32)
    logit_bias[quotes] = -100  # a lone word often gets one, which would halve its probability
    graph.add_outputs(
        graph("Softmax", graph("Add", graph.add_matmul(normed, embeddings), logit_bias))
    )
    graph.add_outputs(
        graph("ReduceMean", graph("Concat", *alignments, axis=0), axes=[0], keepdims=0)
    )
    return graph
