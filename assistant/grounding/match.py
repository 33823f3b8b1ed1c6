"""Signals to a probability, by a logistic model. `tests/assistant/calibration/refit.py` fits its weights."""

import json
import math
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text())


def match_of(signals: dict[str, float]) -> float:
    logit = WEIGHTS["bias"] + sum(WEIGHTS[name] * value for name, value in signals.items())
    return 1 / (1 + math.exp(-logit))
