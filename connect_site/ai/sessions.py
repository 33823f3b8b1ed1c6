"""How ONNX Runtime is set to run a model, and to keep it on disk."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: Path) -> Any:
    return _session(graph, _options())


def pack(graph: Path, target: Path) -> None:
    """Saves the model with its matrices in the order in which the runtime multiplies them.

    Otherwise each process that opens it makes such a copy for itself. This one is mapped, and so shared.
    """
    options = _options()
    options.graph_optimization_level = _runtime().GraphOptimizationLevel.ORT_ENABLE_EXTENDED  # For any CPU.
    options.optimized_model_filepath = str(target)
    for name, value in (
        ("optimized_model_external_initializers_file_name", "weights"),
        ("optimized_model_external_initializers_min_size_in_bytes", "65536"),
        ("save_external_prepacked_constant_initializers", "1"),
    ):
        options.add_session_config_entry(f"session.{name}", value)
    _session(graph, options)


def _session(graph: Path, options: Any) -> Any:
    return _runtime().InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _options() -> Any:
    options = _runtime().SessionOptions()
    # No thread pools: they do not survive a fork, and the workers already fill the cores.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return options


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime
