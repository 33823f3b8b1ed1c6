"""T5, as far as the first word of its answer, which is all that a yes or a no needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from connect_site.ai.graphs.graph import Graph


def first_word(g: Graph) -> str:
    """The decoder's state, followed by the logit of every word."""
    state = _decoder(g, _encoder(g))
    return g.op("Concat", state, _project(g, state, "lm_head"), axis=2)


def _encoder(g: Graph) -> str:
    hidden = g.op("Gather", g.weight("shared"), "input_ids")
    buckets = g.op("Slice", g.constant(_buckets(g.config)), g.ints(0, 0), g.op("Tile", g.length, g.ints(2)))
    by_distance = g.tensor("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    bias = g.op("Add", g.op("Gather", g.constant(by_distance.T), buckets, axis=1), g.mask)
    for number in range(g.config["num_layers"]):
        layer = f"encoder.block.{number}.layer"
        normed = _norm(g, hidden, f"{layer}.0.layer_norm")
        query, key, value = (g.by_head(_project(g, normed, f"{layer}.0.SelfAttention.{n}")) for n in "qkv")
        shares = g.op("Softmax", g.op("Add", g.op("MatMul", query, g.flip(key)), bias))
        context = g.joined(g.op("MatMul", shares, value))
        hidden = g.op("Add", hidden, _project(g, context, f"{layer}.0.SelfAttention.o"))
        hidden = _feed_forward(g, hidden, f"{layer}.1")
    return _norm(g, hidden, "encoder.final_layer_norm")


def _decoder(g: Graph, encoded: str) -> str:
    start = g.constant(g.tensor("shared.weight")[g.config["decoder_start_token_id"]])
    hidden = g.op("Expand", start, g.op("Shape", g.first(encoded)))
    for number in range(g.config["num_decoder_layers"]):
        layer = f"decoder.block.{number}.layer"
        # The only token attends wholly to itself, so its self-attention is one matrix.
        value, output = (g.tensor(f"{layer}.0.SelfAttention.{name}.weight") for name in "vo")
        normed = _norm(g, hidden, f"{layer}.0.layer_norm")
        hidden = g.op("Add", hidden, g.op("MatMul", normed, g.constant((output @ value).T)))
        hidden = _feed_forward(g, _look_back(g, hidden, encoded, f"{layer}.1"), f"{layer}.2")
    return _norm(g, hidden, "decoder.final_layer_norm")


def _look_back(g: Graph, hidden: str, encoded: str, layer: str) -> str:
    """The keys' and values' matrices are applied to the one query, and not to each of the many tokens."""
    to_key, to_value = (
        g.tensor(f"{layer}.EncDecAttention.{name}.weight").reshape(g.heads, g.head_size, g.width)
        for name in "kv"
    )
    query = g.by_head(_project(g, _norm(g, hidden, f"{layer}.layer_norm"), f"{layer}.EncDecAttention.q"))
    query = g.op("Transpose", g.op("MatMul", query, g.constant(to_key)), perm=[0, 2, 1, 3])
    tokens = g.op("Unsqueeze", encoded, g.ints(1))
    shares = g.op("Softmax", g.op("Add", g.op("MatMul", query, g.flip(tokens)), g.mask))
    seen = g.op("Transpose", g.op("MatMul", shares, tokens), perm=[0, 2, 1, 3])
    context = g.joined(g.op("MatMul", seen, g.constant(to_value.transpose(0, 2, 1))))
    return g.op("Add", hidden, _project(g, context, f"{layer}.EncDecAttention.o"))


def _feed_forward(g: Graph, hidden: str, layer: str) -> str:
    normed = _norm(g, hidden, f"{layer}.layer_norm")
    gate = g.op("Gelu", _project(g, normed, f"{layer}.DenseReluDense.wi_0"), approximate="tanh")
    widened = g.op("Mul", gate, _project(g, normed, f"{layer}.DenseReluDense.wi_1"))
    return g.op("Add", hidden, _project(g, widened, f"{layer}.DenseReluDense.wo"))


def _project(g: Graph, value: str, layer: str) -> str:
    return g.op("MatMul", value, g.constant(g.tensor(f"{layer}.weight").T))


def _norm(g: Graph, value: str, layer: str) -> str:
    square = g.op("ReduceMean", g.op("Mul", value, value), g.ints(-1))
    size = g.op("Sqrt", g.op("Add", square, g.floats(g.config["layer_norm_epsilon"])))
    return g.op("Mul", g.op("Div", value, size), g.weight(layer))


def _buckets(config: dict[str, Any]) -> NDArray[np.int64]:
    """For each two positions, the row of their distance: exact when near, logarithmic when far."""
    each_way = config["relative_attention_num_buckets"] // 2
    near, furthest = each_way // 2, config["relative_attention_max_distance"]
    distance = -np.subtract.outer(np.arange(config["n_positions"]), np.arange(config["n_positions"]))
    size = np.abs(distance)
    far = near + np.floor(np.log(np.maximum(size, near) / near) / np.log(furthest / near) * near + 1e-6)
    return (np.where(size < near, size, np.minimum(far, each_way - 1)) + each_way * (distance > 0)).astype(
        np.int64
    )
