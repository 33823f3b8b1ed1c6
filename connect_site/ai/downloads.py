"""Fetches each local model once, and keeps it ready to run in the per-user cache."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from connect_site.errors import SetupError
from connect_site.home import cache_dir
from connect_site.locks import file_lock

LAYOUT = 2  # Raise it when `graphs` changes what it builds, so that old graphs are not reused.
PUBLISHED_GRAPH = "onnx/model.onnx"


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    weights: str = "model.safetensors"
    folder: Path | None = None  # Where its files are, if they need not be fetched.

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def files(self) -> tuple[str, ...]:
        return ("config.json", "tokenizer.json", self.weights)


def ready_folder(model: Model) -> Path:
    """The folder with this model's model.onnx and tokenizer.json, made on first use."""
    folder = cache_dir() / "models" / f"{model.short_name}-{model.revision[:8]}-{LAYOUT}"
    return _made_once(
        folder, model, lambda work, built: _build(model, _supplied(model) or _fetch(model, work), built)
    )


def fetch_once(model: Model, choose: Callable[[Callable[..., Any]], None]) -> Path:
    """A folder with the files that `choose` gets, by name, with the function that it is given."""
    key = hashlib.sha256(f"{model.name}@{model.revision}".encode()).hexdigest()[:8]

    def make(_: Path, built: Path) -> None:
        _say(f"Downloading the model {model.name} (first run only)")
        choose(partial(_get, model, built))

    return _made_once(cache_dir() / "models" / f"{model.short_name[:100]}-{key}-files", model, make)


def _made_once(folder: Path, model: Model, make: Callable[[Path, Path], None]) -> Path:
    if folder.is_dir():
        return folder
    say_waiting = partial(_say, f"Waiting for another process that is fetching {model.name}")
    try:
        folder.parent.mkdir(exist_ok=True)
        with file_lock(folder.parent / f".{folder.name}.lock", on_wait=say_waiting):
            if not folder.is_dir():
                _prepare(folder, make)
    except OSError as error:
        raise SetupError(
            f"Cannot write the model {model.name} to {folder.parent}: {error.strerror or error}. "
            "Make room there, or set CONNECT_CACHE to another folder."
        ) from error
    return folder


def _prepare(folder: Path, make: Callable[[Path, Path], None]) -> None:
    work = folder.parent / f".{folder.name}.partial"
    shutil.rmtree(work, ignore_errors=True)
    built = work / "built"
    built.mkdir(parents=True)
    try:
        make(work / "fetched", built)
        for path in filter(Path.is_file, built.rglob("*")):
            with path.open("rb") as file:
                os.fsync(file.fileno())
        built.rename(folder)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _supplied(model: Model) -> Path | None:
    if model.folder or not (root := os.environ.get("CONNECT_MODELS")):
        return model.folder
    by_full_name = Path(root).expanduser() / model.name
    source = by_full_name if by_full_name.is_dir() else Path(root).expanduser() / model.short_name
    if missing := [name for name in model.files if not (source / name).is_file()]:
        raise SetupError(
            f"CONNECT_MODELS is set, but {source} lacks {', '.join(missing)}. "
            f"Copy from {_address(model)}, or unset CONNECT_MODELS to let Connect download them."
        )
    return source


def _fetch(model: Model, target: Path) -> Path:
    _say(f"Downloading the model {model.name} (first run only)")
    for name in model.files:
        try:
            _get(model, target, name)
        except SetupError as error:
            raise SetupError(
                f"{error}\nCheck the connection and run the command again. To go on offline, either copy "
                f"{cache_dir() / 'models'} from a machine where Connect has run, or set CONNECT_MODELS to a "
                f"folder with one sub-folder a model: here {model.short_name}/, holding "
                f"{', '.join(model.files)} from {_address(model)}"
            ) from error
    return target


def _get(model: Model, target: Path, name: str, *, optional: bool = False) -> Path | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError

    try:
        hf_hub_download(
            model.name, name, revision=model.revision, local_dir=target, tqdm_class=_progress(model)
        )
    except Exception as error:  # The hub's client raises its own, its HTTP library's and the system's.
        roots = (error, error.__cause__)  # The client wraps a mirror's 404, which lacks the hub's own code.
        if optional and any(isinstance(e, HfHubHTTPError) and e.response.status_code == 404 for e in roots):
            return None
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(f"Could not download {name} of the model {model.name}: {cause}") from error
    return target / name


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
            f"The files in {source} are damaged, or are not the model {model.name}: {error}."
            + ("" if model.folder else f" The right ones are at {_address(model)}")
        ) from error


def _address(model: Model) -> str:
    return f"https://huggingface.co/{model.name}/tree/{model.revision}"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
