"""ONNX graphs for the checkpoints that are published without one.

The weights stay fp32. int8 by the tensor broke the entailment model and made scores depend on the batch;
int8 by the block is sound, but was no more than 1.4 times as fast.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors import safe_open

from connect_site.ai.graphs import bert, t5
from connect_site.ai.graphs.graph import Graph
from connect_site.ai.sessions import pack

ARCHITECTURES = {
    "BertModel": bert.encoder,
    "BertForSequenceClassification": bert.classifier,
    "DebertaV2ForSequenceClassification": bert.deberta_classifier,
    "T5ForConditionalGeneration": t5.first_word,
}


def build(checkpoint: Path, target: Path) -> None:
    """Turn a folder's config.json and model.safetensors into model.onnx and its weights, in `target`."""
    config = json.loads((checkpoint / "config.json").read_text())
    with TemporaryDirectory(dir=target.parent) as name:
        plain = Path(name)
        with (
            safe_open(checkpoint / "model.safetensors", "np") as tensors,
            (plain / "weights").open("wb") as weights,
        ):
            graph = Graph(config, tensors, weights)
            graph.save(ARCHITECTURES[config["architectures"][0]](graph), plain / "model.onnx")
        pack(plain / "model.onnx", target / "model.onnx")
