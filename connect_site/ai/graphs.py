"""ONNX graphs for the BERT, RoBERTa and DeBERTa checkpoints that are published without one.

The weights stay fp32: int8 broke the entailment model and made scores depend on the batch.
"""

import json
import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

PAGE = 65_536  # Aligned weights are mapped, not read, so words that nobody uses cost no memory.
MASKED = -1e9


def build(checkpoint: Path, target: Path) -> None:
    """Turn a folder's config.json and model.safetensors into model.onnx and its weights, in `target`."""
    config = json.loads((checkpoint / "config.json").read_text())
    with (
        safe_open(checkpoint / "model.safetensors", "np") as tensors,
        (target / "weights").open("wb") as weights,
    ):
        graph = _Graph(config, tensors, weights)
        graph.save(ARCHITECTURES[config["architectures"][0]](graph), target / "model.onnx")


class _Graph:
    """Collects nodes. Every value is known by its name, and large constants go to the weights file."""

    def __init__(self, config: dict[str, Any], tensors: Any, weights: BinaryIO) -> None:
        self.config, self.tensor, self.weights = config, tensors.get_tensor, weights
        self.heads: int = config["num_attention_heads"]
        self.head_size: int = config["hidden_size"] // self.heads
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.length = self.op("Shape", "input_ids", start=1, end=2)
        padding = self.op("Sub", self.floats(1), self.op("Cast", "attention_mask", to=TensorProto.FLOAT))
        self.mask = self.op("Unsqueeze", self.op("Mul", padding, self.floats(MASKED)), self.ints(1, 2))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        if array.nbytes < PAGE:
            self.constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        self.weights.write(bytes(-self.weights.tell() % PAGE))
        for key, value in (
            ("location", "weights"),
            ("offset", self.weights.tell()),
            ("length", array.nbytes),
        ):
            tensor.external_data.add(key=key, value=str(value))
        self.weights.write(np.ascontiguousarray(array).data)
        self.constants.append(tensor)
        return name

    def ints(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def floats(self, *values: float) -> str:
        return self.constant(np.array(values, np.float32))

    def weight(self, layer: str) -> str:
        return self.constant(self.tensor(f"{layer}.weight"))

    def bias(self, layer: str) -> str:
        return self.constant(self.tensor(f"{layer}.bias"))

    def dense(self, value: str, layer: str) -> str:
        product = self.op("MatMul", value, self.constant(self.tensor(f"{layer}.weight").T))
        return self.op("Add", product, self.bias(layer))

    def norm(self, value: str, layer: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", value, self.weight(layer), self.bias(layer), epsilon=epsilon)

    def by_head(self, value: str) -> str:
        split = self.op("Reshape", value, self.ints(0, 0, self.heads, self.head_size))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def flip(self, value: str) -> str:
        return self.op("Transpose", value, perm=[0, 1, 3, 2])

    def cut(self, value: str, start: str, end: str, *, axis: int) -> str:
        return self.op("Slice", value, start, end, self.ints(axis))

    def first(self, value: str, *, axis: int = 1) -> str:
        return self.cut(value, self.ints(0), self.ints(1), axis=axis)

    def save(self, logits: str, path: Path) -> None:
        self.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
        used = {name for node in self.nodes for name in node.input}
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
            if name in used
        ]
        output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", "positions", "labels"])
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        path.write_bytes(model.SerializeToString())


def _bert_classifier(g: _Graph) -> str:
    hidden = _bert(g, "bert", types="token_type_ids", first_position=0, first_token_only=True)
    return g.dense(g.op("Tanh", g.dense(hidden, "bert.pooler.dense")), "classifier")


def _roberta_reader(g: _Graph) -> str:
    after_padding = g.config["pad_token_id"] + 1
    hidden = _bert(g, "roberta", types=g.ints(0), first_position=after_padding, first_token_only=False)
    return g.dense(hidden, "qa_outputs")


def _bert(g: _Graph, root: str, *, types: str, first_position: int, first_token_only: bool) -> str:
    start = g.ints(first_position)
    positions = g.weight(f"{root}.embeddings.position_embeddings")
    hidden = g.op(
        "Sum",
        g.op("Gather", g.weight(f"{root}.embeddings.word_embeddings"), "input_ids"),
        g.op("Gather", g.weight(f"{root}.embeddings.token_type_embeddings"), types),
        g.cut(positions, start, g.op("Add", start, g.length), axis=0),
    )
    hidden = g.norm(hidden, f"{root}.embeddings.LayerNorm")
    for left, layer in _layers(g, root):
        # A classifier reads only the first token, so its last layer need not work out the others.
        asking = g.first(hidden) if first_token_only and not left else hidden
        query = g.by_head(g.dense(asking, f"{layer}.attention.self.query"))
        key = g.by_head(g.dense(hidden, f"{layer}.attention.self.key"))
        value = g.by_head(g.dense(hidden, f"{layer}.attention.self.value"))
        scores = g.op("Div", g.op("MatMul", query, g.flip(key)), g.floats(math.sqrt(g.head_size)))
        hidden = _attend(g, layer, asking, scores, value)
    return hidden


def _deberta_classifier(g: _Graph) -> str:
    hidden = g.op("Gather", g.weight("deberta.embeddings.word_embeddings"), "input_ids")
    hidden = g.norm(hidden, "deberta.embeddings.LayerNorm")
    distances = g.norm(g.weight("deberta.encoder.rel_embeddings"), "deberta.encoder.LayerNorm")
    distances = g.op("Unsqueeze", distances, g.ints(0))
    buckets = g.op("Slice", g.constant(_buckets(g.config)), g.ints(0, 0), g.op("Tile", g.length, g.ints(2)))
    flat = g.op("Reshape", buckets, g.ints(-1))
    low, high = g.op("ReduceMin", flat), g.op("Add", g.op("ReduceMax", flat), g.ints(1))
    buckets = g.op("Unsqueeze", g.op("Sub", buckets, low), g.ints(0, 1))
    for left, layer in _layers(g, "deberta"):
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


def _layers(g: _Graph, root: str) -> list[tuple[int, str]]:
    """Each layer's name, after the number of layers that follow it."""
    count = g.config["num_hidden_layers"]
    return [(count - 1 - number, f"{root}.encoder.layer.{number}") for number in range(count)]


def _attend(g: _Graph, layer: str, asking: str, scores: str, value: str) -> str:
    context = g.op("MatMul", g.op("Softmax", g.op("Add", scores, g.mask)), value)
    context = g.op("Transpose", context, perm=[0, 2, 1, 3])
    context = g.op("Reshape", context, g.ints(0, 0, g.config["hidden_size"]))
    attended = g.op("Add", g.dense(context, f"{layer}.attention.output.dense"), asking)
    attended = g.norm(attended, f"{layer}.attention.output.LayerNorm")
    widened = g.op("Gelu", g.dense(attended, f"{layer}.intermediate.dense"))
    output = g.op("Add", g.dense(widened, f"{layer}.output.dense"), attended)
    return g.norm(output, f"{layer}.output.LayerNorm")


ARCHITECTURES = {
    "BertForSequenceClassification": _bert_classifier,
    "DebertaV2ForSequenceClassification": _deberta_classifier,
    "RobertaForQuestionAnswering": _roberta_reader,
}
