"""Writes an ONNX graph node by node."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

PAGE = 65_536  # Aligned weights are mapped, not read, so words that nobody uses cost no memory.
MASKED = -1e9


class Graph:
    """Collects nodes. Every value is known by its name, and large constants go to the weights file."""

    def __init__(self, config: dict[str, Any], tensors: Any, weights: BinaryIO) -> None:
        self.config, self.tensors, self.weights = config, tensors, weights
        self.heads: int = config.get("num_heads") or config["num_attention_heads"]
        self.width: int = config.get("d_model") or config["hidden_size"]
        self.head_size = self.width // self.heads
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.length = self.op("Shape", "input_ids", start=1, end=2)
        padding = self.op("Sub", self.floats(1), self.op("Cast", "attention_mask", to=TensorProto.FLOAT))
        self.mask = self.op("Unsqueeze", self.op("Mul", padding, self.floats(MASKED)), self.ints(1, 2))

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.tensors.get_tensor(name), np.float32)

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

    def joined(self, value: str) -> str:
        """The opposite of `by_head`."""
        return self.op("Reshape", self.op("Transpose", value, perm=[0, 2, 1, 3]), self.ints(0, 0, self.width))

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
