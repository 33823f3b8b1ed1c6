"""BERT and its relatives."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from connect_site.ai.graphs.graph import Graph


def classifier(g: Graph) -> str:
    first = _encoded(g, "bert.", first_only=True)
    return g.dense(g.op("Tanh", g.dense(first, "bert.pooler.dense")), "classifier")


def encoder(g: Graph) -> str:
    return _encoded(g, "", first_only=False)


def _encoded(g: Graph, root: str, *, first_only: bool) -> str:
    hidden = g.op(
        "Sum",
        g.op("Gather", g.weight(f"{root}embeddings.word_embeddings"), "input_ids"),
        g.op("Gather", g.weight(f"{root}embeddings.token_type_embeddings"), "token_type_ids"),
        g.cut(g.weight(f"{root}embeddings.position_embeddings"), g.ints(0), g.length, axis=0),
    )
    hidden = g.norm(hidden, f"{root}embeddings.LayerNorm")
    for left, layer in _layers(g, root):
        # A classifier reads only the first token, so its last layer need not work out the others.
        asking = g.first(hidden) if first_only and not left else hidden
        query = g.by_head(g.dense(asking, f"{layer}.attention.self.query"))
        key = g.by_head(g.dense(hidden, f"{layer}.attention.self.key"))
        value = g.by_head(g.dense(hidden, f"{layer}.attention.self.value"))
        scores = g.op("Div", g.op("MatMul", query, g.flip(key)), g.floats(math.sqrt(g.head_size)))
        hidden = _attend(g, layer, asking, scores, value)
    return hidden


def deberta_classifier(g: Graph) -> str:
    hidden = g.op("Gather", g.weight("deberta.embeddings.word_embeddings"), "input_ids")
    hidden = g.norm(hidden, "deberta.embeddings.LayerNorm")
    distances = g.norm(g.weight("deberta.encoder.rel_embeddings"), "deberta.encoder.LayerNorm")
    distances = g.op("Unsqueeze", distances, g.ints(0))
    buckets = g.op("Slice", g.constant(_buckets(g.config)), g.ints(0, 0), g.op("Tile", g.length, g.ints(2)))
    flat = g.op("Reshape", buckets, g.ints(-1))
    low, high = g.op("ReduceMin", flat), g.op("Add", g.op("ReduceMax", flat), g.ints(1))
    buckets = g.op("Unsqueeze", g.op("Sub", buckets, low), g.ints(0, 1))
    for left, layer in _layers(g, "deberta."):
        asking, rows = (hidden, buckets) if left else (g.first(hidden), g.first(buckets, axis=2))
        to_query, to_key = f"{layer}.attention.self.query_proj", f"{layer}.attention.self.key_proj"
        query, key = g.by_head(g.dense(asking, to_query)), g.by_head(g.dense(hidden, to_key))
        value = g.by_head(g.dense(hidden, f"{layer}.attention.self.value_proj"))
        # The runtime folds these projections into constants; only the distances in this text are kept.
        distance_query, distance_key = (
            g.cut(g.flip(g.by_head(g.dense(distances, projection))), low, high, axis=3)
            for projection in (to_query, to_key)
        )
        content = g.op("MatMul", query, g.flip(key))
        rows = g.op("Expand", rows, g.op("Shape", content))
        to_position = g.op("GatherElements", g.op("MatMul", query, distance_key), rows, axis=3)
        from_position = g.op("GatherElements", g.op("MatMul", key, distance_query), g.flip(rows), axis=3)
        scores = g.op("Sum", content, to_position, g.flip(from_position))
        hidden = _attend(g, layer, asking, g.op("Div", scores, g.floats(math.sqrt(3 * g.head_size))), value)
    return g.dense(g.op("Gelu", g.dense(hidden, "pooler.dense")), "classifier")


def _buckets(config: dict[str, Any]) -> NDArray[np.int64]:
    """For each two positions, the row of their distance: exact when near, logarithmic when far."""
    longest, count = config["max_position_embeddings"], config["position_buckets"]
    near = count // 2
    distance = np.subtract.outer(np.arange(longest), np.arange(longest))
    size = np.maximum(np.abs(distance), near)
    far = np.ceil(np.log(size / near) / np.log((longest - 1) / near) * (near - 1)) + near
    bucket = np.where(size > near, far * np.sign(distance), distance)
    return np.clip(bucket + count, 0, 2 * count - 1).astype(np.int64)


def _layers(g: Graph, root: str) -> list[tuple[int, str]]:
    """Each layer's name, after the number of layers that follow it."""
    count = g.config["num_hidden_layers"]
    return [(count - 1 - number, f"{root}encoder.layer.{number}") for number in range(count)]


def _attend(g: Graph, layer: str, asking: str, scores: str, value: str) -> str:
    context = g.joined(g.op("MatMul", g.op("Softmax", g.op("Add", scores, g.mask)), value))
    attended = g.op("Add", g.dense(context, f"{layer}.attention.output.dense"), asking)
    attended = g.norm(attended, f"{layer}.attention.output.LayerNorm")
    widened = g.op("Gelu", g.dense(attended, f"{layer}.intermediate.dense"))
    output = g.op("Add", g.dense(widened, f"{layer}.output.dense"), attended)
    return g.norm(output, f"{layer}.output.LayerNorm")
