"""Fitting an ensemble with scikit-learn, and saving it where the bots read it."""

import warnings
from pathlib import Path

import numpy
from msgspec import json
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import kahvehane_okey.bot
from kahvehane_okey.bot.network import Ensemble, Network

MEMBERS = 4
DIGITS = 5


def fit(
    features: ArrayLike,
    targets: ArrayLike,
    hands: ArrayLike,
    *,
    is_chance: bool,
    units: int = 16,
    members: int = MEMBERS,
    epochs: int = 30,
) -> Ensemble:
    """`hands` numbers each row's hand. Each member learns from a half of the hands, drawn for it alone.

    With `is_chance`, the targets lie between 0 and 1, and the networks give their log-odds.
    """
    features = numpy.asarray(features, dtype=float)
    targets = numpy.asarray(targets, dtype=float)
    hands = numpy.asarray(hands)
    ensemble = []
    for member in range(members):
        is_drawn = numpy.random.default_rng(member).random(hands.max() + 1) < (0.5 if members > 1 else 1)
        own = is_drawn[hands]
        ensemble.append(_fit_one(features[own], targets[own], is_chance, units, epochs, member))
    return ensemble


def predict(ensemble: Ensemble, features: ArrayLike) -> numpy.ndarray:
    """The members' mean output, for many rows at once."""
    rows = numpy.asarray(features, dtype=float)
    outputs = [
        numpy.maximum(rows @ numpy.transpose(each.weights) + each.biases, 0) @ each.output_weights
        + each.output_bias
        for each in ensemble
    ]
    return numpy.mean(outputs, axis=0)


def save(name: str, ensembles: dict[str, Ensemble]) -> None:
    path = Path(kahvehane_okey.bot.__file__).parent / "models" / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(json.encode(ensembles) + b"\n")


def _fit_one(
    features: numpy.ndarray, targets: numpy.ndarray, is_chance: bool, units: int, epochs: int, seed: int
) -> Network:
    """Features and targets are standardised for learning, and the weights then undo that."""
    centre = features.mean(axis=0)
    spread = features.std(axis=0) + 1e-6
    rows = (features - centre) / spread
    shift, stretch = (0, 1) if is_chance else (targets.mean(), targets.std())
    kind = MLPClassifier if is_chance else MLPRegressor
    learner = kind(
        hidden_layer_sizes=[units],
        alpha=0.03,
        batch_size=512,
        learning_rate_init=0.004,
        warm_start=True,
        random_state=seed,
    )
    if is_chance:  # a chance is a row that won and a row that lost, weighted by it
        data = (
            numpy.vstack([rows, rows]),
            numpy.repeat([1, 0], len(rows)),
            numpy.append(targets, 1 - targets),
        )
    else:
        data = (rows, (targets - shift) / stretch)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        learner.set_params(max_iter=epochs).fit(*data)
        learner.set_params(max_iter=epochs // 3, learning_rate_init=0.0004).fit(*data)
    hidden, output = learner.coefs_
    weights = hidden / spread[:, None]
    return Network(
        weights.T.round(DIGITS).tolist(),
        (learner.intercepts_[0] - centre @ weights).round(DIGITS).tolist(),
        (stretch * output[:, 0]).round(DIGITS).tolist(),
        round(float(shift + stretch * learner.intercepts_[1][0]), DIGITS),
    )
