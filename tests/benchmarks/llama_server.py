"""A real llama.cpp server on loopback, with a very small chat model. Both are fetched on first use."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

from connect_site.home import cache_dir
from connect_site.locks import file_lock

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
LLAMA_BUILD = 9222
HOST = "127.0.0.1"
SECONDS_TO_START = 120
OPTIONS = (
    *("--ctx-size", "4096", "--parallel", "1", "--seed", "1", "--cache-ram", "1024"),
    *("--threads", "1"),  # On shared cores, more threads only wait for each other.
    # conda-forge's build has no AVX, and wrote 9 tokens a second with flash attention and 23 without.
    *("--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"),
)


@contextmanager
def serving() -> Iterator[str]:
    """The base address of an OpenAI-compatible server, which is stopped afterwards."""
    program = _cached(f"llama.cpp-{LLAMA_BUILD}", _install) / "bin" / "llama-server"
    model = _cached(f"SmolLM2-135M-Instruct-{REVISION[:8]}", _convert) / "model.gguf"
    port = _free_port()
    command = [program, "--model", model, "--host", HOST, "--port", str(port), *OPTIONS]
    with tempfile.NamedTemporaryFile(prefix="llama-server-", suffix=".log") as log:
        one_thread = {**os.environ, "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        server = subprocess.Popen(command, env=one_thread, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            _wait_until_ready(server, port, Path(log.name))
            yield f"http://{HOST}:{port}/v1"
        finally:
            server.kill()  # It has nothing to save.
            server.wait()


def _cached(name: str, make: Callable[[Path], None]) -> Path:
    folder = cache_dir() / name
    complete = folder / ".complete"
    with file_lock(cache_dir() / f"{name}.lock"):
        if not complete.exists():
            print(f"Fetching {name} (first run only)", flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            complete.touch()
    return folder


def _install(prefix: Path) -> None:
    import rattler  # Slow to import, and needed once.

    async def install(packages: Path) -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"llama.cpp =={LLAMA_BUILD} cpu_*"],
            gateway=rattler.Gateway(cache_dir=packages / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=packages, show_progress=False)

    with tempfile.TemporaryDirectory(dir=prefix.parent) as packages:
        asyncio.run(install(Path(packages)))


def _convert(folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with tempfile.TemporaryDirectory(dir=folder) as source:

        def fetch(name: str) -> bytes:
            return Path(hf_hub_download(MODEL, name, revision=REVISION, local_dir=source)).read_bytes()

        config = json.loads(fetch("config.json"))
        writer = gguf.GGUFWriter(folder / "model.gguf", "llama")
        _add_shape(writer, config)
        _add_tokenizer(writer, config, json.loads(fetch("tokenizer.json")))
        writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])
        _add_weights(writer, config, fetch("model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)  # The chat template begins with it.


def _add_weights(writer: gguf.GGUFWriter, config: dict, file: bytes) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in sorted(safetensors.deserialize(file)):
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = np.frombuffer(tensor["data"], "<u2").reshape(tensor["shape"])
        weights = (halves.astype(np.uint32) << 16).view(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = weights[_paired_rows(len(weights), head_size)]
        target = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, eight_bits), raw_dtype=eight_bits)


def _paired_rows(rows: int, head_size: int) -> list[int]:
    """The checkpoint rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    half = head_size // 2
    return [head + i + side for head in range(0, rows, head_size) for i in range(half) for side in (0, half)]


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _wait_until_ready(server: subprocess.Popen, port: int, log: Path) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while not _healthy(port):
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
        time.sleep(0.2)


def _healthy(port: int) -> bool:
    """The port opens before the model is loaded, and answers 503 until then."""
    connection = HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
