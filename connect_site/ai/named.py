"""Finds the files of a sentence-embedding model that the operator names."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from connect_site.ai.downloads import PUBLISHED_GRAPH, Model, fetch_once, ready_folder
from connect_site.errors import SetupError

CHECKPOINT = "model.safetensors"
WEIGHTS = (PUBLISHED_GRAPH, "model.onnx", CHECKPOINT)  # The first that is there is used.
POOLING = "1_Pooling/config.json"
_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?")


class Named(NamedTuple):
    name: str  # It ends in a digest of the files, so other files under the same name are another model.
    tokenizer: Path
    graph: Path
    by_first_token: bool  # Or by the mean of all.


def find(given: str, dimensions: int) -> Named:
    """`given` is a folder, or a name on the hub with an optional @revision."""
    folder = Path(given).expanduser()
    if folder.is_dir():
        short_name = folder.resolve().name
    elif found := _ON_THE_HUB.fullmatch(given):
        model = Model(found[1], found[2] or "main")
        short_name = model.short_name
        folder = fetch_once(model, lambda get: _fetch(get, dimensions))
    else:
        raise SetupError("It is neither a folder nor a name such as sentence-transformers/all-MiniLM-L12-v2.")
    weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if not weights or not (folder / "tokenizer.json").is_file():
        raise SetupError(f"It needs tokenizer.json, and one of {', '.join(WEIGHTS)}.")
    _check(_json(folder / "config.json"), dimensions, to_build=weights.name == CHECKPOINT)
    by_first_token = _pools_by_first_token(_json(folder / POOLING))
    digest = _digest([weights, folder / "tokenizer.json"], salt=bytes(by_first_token))
    if weights.name == CHECKPOINT:
        weights = ready_folder(Model(short_name, digest, folder=folder)) / "model.onnx"
    return Named(f"{short_name[:100]}@{digest}", folder / "tokenizer.json", weights, by_first_token)


def _fetch(get: Any, dimensions: int) -> None:
    config = _json(get("config.json"))
    _check(config, dimensions, to_build=False)  # Before hundreds of megabytes are fetched in vain.
    get("tokenizer.json")
    get(POOLING, optional=True)
    if not get(PUBLISHED_GRAPH, optional=True):
        _check(config, dimensions, to_build=True)
        get(CHECKPOINT)


def _check(config: dict[str, Any], dimensions: int, *, to_build: bool) -> None:
    if (width := config.get("hidden_size", dimensions)) != dimensions:
        raise SetupError(f"Its vectors have {width} dimensions, and Connect stores {dimensions}.")
    form = config.get("architectures"), config.get("hidden_act"), config.get("position_embedding_type")
    if to_build and form not in ((["BertModel"], "gelu", "absolute"), (["BertModel"], "gelu", None)):
        raise SetupError(
            f"With no {PUBLISHED_GRAPH}, its config.json must describe a plain BertModel, "
            f"but it gives {form[0] or 'no architecture'}."
        )


def _pools_by_first_token(pooling: dict[str, Any]) -> bool:
    modes = [name.removeprefix("pooling_mode_") for name, on in pooling.items() if on is True]
    modes = [pooling["pooling_mode"]] if "pooling_mode" in pooling else modes
    modes = [mode for mode in modes if mode != "include_prompt"]
    if modes not in ([], ["mean"], ["mean_tokens"], ["cls"], ["cls_token"]):
        raise SetupError(f"It pools by {modes}, and Connect pools by the mean or by the first token.")
    return modes in (["cls"], ["cls_token"])


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise SetupError(f"{path} cannot be read: {error}.") from None


def _digest(paths: list[Path], salt: bytes) -> str:
    digest = hashlib.sha256(salt)
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
