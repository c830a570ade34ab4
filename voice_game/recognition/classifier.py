"""A small multilayer perceptron, from named features to log odds."""

from functools import cache

import msgspec
import numpy as np

from voice_game.recognition.acoustic_model import MODEL_DIRECTORY

type Features = dict[str, float]


class Weights(msgspec.Struct):
    version: int
    features: list[str]
    minimums: list[float]  # features are clipped to the range that the weights were fitted on
    maximums: list[float]
    hidden_weights: list[list[float]]  # [unit, feature]
    hidden_biases: list[float]
    output_weights: list[float]
    output_bias: float


class Classifier:
    def __init__(self, name: str) -> None:
        weights = msgspec.json.decode((MODEL_DIRECTORY / f"{name}.json").read_bytes(), type=Weights)
        self._names, self._output_bias = weights.features, weights.output_bias
        self._minimums, self._maximums = np.array([weights.minimums, weights.maximums])
        self._hidden_weights = np.array(weights.hidden_weights)
        self._hidden_biases, self._output_weights = np.array(
            [weights.hidden_biases, weights.output_weights]
        )

    def compute_log_odds(self, features: Features) -> float:
        inputs = np.clip([features[name] for name in self._names], self._minimums, self._maximums)
        hidden = np.tanh(self._hidden_weights @ inputs + self._hidden_biases)
        return float(self._output_weights @ hidden + self._output_bias)


load_classifier = cache(Classifier)
