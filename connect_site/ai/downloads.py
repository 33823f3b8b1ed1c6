"""Fetches each local model once, and keeps it ready to run in the per-user cache."""

import fcntl
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from connect_site.errors import SetupError
from connect_site.home import cache_dir

LAYOUT = 2  # Raise it when `graphs` changes what it builds, so that old graphs are not reused.
PUBLISHED_GRAPH = "onnx/model.onnx"


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    weights: str = "model.safetensors"

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def files(self) -> tuple[str, ...]:
        return ("config.json", "tokenizer.json", self.weights)


def ready_folder(model: Model) -> Path:
    """The folder with this model's model.onnx and tokenizer.json, made on first use."""
    folder = cache_dir() / "models" / f"{model.short_name}-{model.revision[:8]}-{LAYOUT}"
    if folder.is_dir():
        return folder
    try:
        with _lock(folder, model):
            if not folder.is_dir():
                _prepare(model, folder)
    except OSError as error:
        raise SetupError(
            f"Cannot write the model {model.name} to {folder.parent}: {error.strerror or error}. "
            "Make room there, or set CONNECT_CACHE to another folder."
        ) from error
    return folder


@contextmanager
def _lock(folder: Path, model: Model) -> Iterator[None]:
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / f".{folder.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _say(f"Waiting for another process that is fetching {model.name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _prepare(model: Model, folder: Path) -> None:
    work = folder.parent / f".{folder.name}.partial"
    shutil.rmtree(work, ignore_errors=True)
    built = work / "built"
    built.mkdir(parents=True)
    try:
        _build(model, _supplied(model) or _fetch(model, work / "fetched"), built)
        for path in built.iterdir():
            with path.open("rb") as file:
                os.fsync(file.fileno())
        built.rename(folder)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _supplied(model: Model) -> Path | None:
    if not (root := os.environ.get("CONNECT_MODELS")):
        return None
    by_full_name = Path(root).expanduser() / model.name
    source = by_full_name if by_full_name.is_dir() else Path(root).expanduser() / model.short_name
    if missing := [name for name in model.files if not (source / name).is_file()]:
        raise SetupError(
            f"CONNECT_MODELS is set, but {source} lacks {', '.join(missing)}. "
            f"Copy from {_address(model)}, or unset CONNECT_MODELS to let Connect download them."
        )
    return source


def _fetch(model: Model, target: Path) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    _say(f"Downloading the model {model.name} (first run only)")
    for name in model.files:
        try:
            hf_hub_download(
                model.name, name, revision=model.revision, local_dir=target, tqdm_class=_progress(model)
            )
        except Exception as error:  # The hub's client raises its own, its HTTP library's and the system's.
            cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
            raise SetupError(
                f"Could not download {name} of the model {model.name}: {cause}\n"
                "Check the connection and run the command again. To go on offline, either copy "
                f"{cache_dir() / 'models'} from a machine where Connect has run, or set CONNECT_MODELS to a "
                f"folder with one sub-folder a model: here {model.short_name}/, holding "
                f"{', '.join(model.files)} from {_address(model)}"
            ) from error
    return target


def _progress(model: Model) -> Any:
    """A progress bar that prints a line at each fifth, since a log cannot redraw one."""
    from huggingface_hub.utils import tqdm

    class Lines(tqdm):
        monitor_interval = 0  # Its watcher thread would outlive the download, and the caller may fork.

        def __init__(self, *args: Any, total: float | None = None, initial: float = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)
            self.fifths = 0

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and self.total > 20e6 and (fifths := int(5 * self.n / self.total)) > self.fifths:
                self.fifths = fifths
                _say(f"  {model.short_name}: {self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB")

    return Lines


def _build(model: Model, source: Path, target: Path) -> None:
    from safetensors import SafetensorError

    from connect_site.ai import graphs

    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    if model.weights == PUBLISHED_GRAPH:
        shutil.copyfile(source / model.weights, target / "model.onnx")
        return
    try:
        graphs.build(source, target)
    except (SafetensorError, KeyError, ValueError) as error:
        raise SetupError(
            f"The files in {source} are damaged, or are not the model {model.name}: {error}. "
            f"The right ones are at {_address(model)}"
        ) from error


def _address(model: Model) -> str:
    return f"https://huggingface.co/{model.name}/tree/{model.revision}"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
