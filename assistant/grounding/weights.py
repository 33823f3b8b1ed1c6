"""The fitted part of grounding: three linear models. `python -m tests.quality.refit` fits them."""

import json
import math
from pathlib import Path
from typing import Any

Signals = dict[str, float]
Weights = dict[str, float]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# "shortlist", "choice" and "match" weigh signals. "state" weighs the judge's state, as part of the choice.
WEIGHTS: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text())


def weighed(signals: Signals, weights: Weights) -> float:
    """In log odds."""
    return weights.get("bias", 0.0) + sum(weights[name] * signals[name] for name in weights if name != "bias")


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
