"""Small neural networks, read from the files that `training/` writes. They are evaluated in plain Python."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul

from msgspec import Struct, json


class Network(Struct, frozen=True):
    """One hidden layer of rectified units, and one linear output."""

    weights: list[list[float]]
    """By unit, and then by feature."""
    biases: list[float]
    output_weights: list[float]
    output_bias: float

    def __call__(self, features: Sequence[float]) -> float:
        total = self.output_bias
        for weights, bias, output_weight in zip(self.weights, self.biases, self.output_weights, strict=True):
            if (activation := bias + sum(map(mul, weights, features))) > 0:
                total += output_weight * activation
        return total


Ensemble = list[Network]
"""Its members learnt from different hands. How much they disagree is the noise of their mean."""


@cache
def model(name: str) -> dict[str, Ensemble]:
    return json.decode(
        (files(__package__) / "models" / f"{name}.json").read_bytes(), type=dict[str, Ensemble]
    )
