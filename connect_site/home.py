"""Where an installation keeps its data, its secrets and its downloads."""

import base64
import os
import re
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

import platformdirs

from connect_site.errors import SetupError

APP_NAME = "connect-mail"
KEY_NAMES = ("signing-key", "encryption-key")


class Keys(NamedTuple):
    """The two halves of the secret."""

    signing: str
    encryption: str

    @classmethod
    def read(cls, value: str, *, source: str) -> Self:
        if not (halves := re.fullmatch(r"([\w-]{43})\.([\w-]{43})", value.strip(), re.ASCII)):
            raise SetupError(f"{source} must be the 87 characters that `connect-mail secret` prints.")
        return cls(f"{halves[1]}=", f"{halves[2]}=")

    def joined(self) -> str:
        return ".".join(key.rstrip("=") for key in self)


def home_dir() -> Path:
    """Data, secrets and the embedded database of one installation."""
    return _folder("CONNECT_HOME", platformdirs.user_data_dir(APP_NAME), mode=0o700)


def cache_dir() -> Path:
    """Downloads, shared by all of one user's homes."""
    return _folder("CONNECT_CACHE", platformdirs.user_cache_dir(APP_NAME), mode=0o755)


def secret(name: str) -> str:
    """32 random bytes in URL-safe base64: the operator's, or made on first use and kept in the home."""
    if name in KEY_NAMES and (given := given_keys()):
        return given[KEY_NAMES.index(name)]
    path = home_dir() / "secrets" / name
    if not path.exists():
        value = base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()
        with _written(value) as fresh, suppress(FileExistsError):
            os.link(fresh, path)  # Unlike a rename, this cannot replace another process's secret.
    return path.read_text().strip()


def given_keys() -> Keys | None:
    value, file = os.environ.get("CONNECT_SECRET"), os.environ.get("CONNECT_SECRET_FILE")
    if value and file:
        raise SetupError("Set CONNECT_SECRET or CONNECT_SECRET_FILE, and not both.")
    if not file:
        return Keys.read(value, source="CONNECT_SECRET") if value else None
    try:
        return Keys.read(Path(file).read_text(errors="replace"), source="The text of CONNECT_SECRET_FILE")
    except OSError as error:
        raise SetupError(f"Cannot read CONNECT_SECRET_FILE, {file}: {error.strerror}.") from error


def secret_source() -> str:
    given = (name for name in ("CONNECT_SECRET", "CONNECT_SECRET_FILE") if os.environ.get(name))
    return next(given, "") or str(home_dir() / "secrets")


@contextmanager
def keeping(keys: Keys) -> Iterator[None]:
    """Makes these the home's keys. Those that they replace are set aside, and come back on an error."""
    before = Keys(*map(secret, KEY_NAMES))
    if before == keys:
        yield
        return
    aside = f"replaced-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}"  # Another database may need them.
    _keep({aside: before.joined()})
    try:
        _keep(dict(zip(KEY_NAMES, keys, strict=True)))
        yield
    except Exception:  # Not an interruption, which may come just after the caller has committed.
        _keep(dict(zip(KEY_NAMES, before, strict=True)))
        raise


def _keep(values: dict[str, str]) -> None:
    for name, value in values.items():
        with _written(value) as fresh:
            fresh.replace(fresh.with_name(name))
    folder = os.open(home_dir() / "secrets", os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


@contextmanager
def _written(value: str) -> Iterator[Path]:
    """A private file beside the secrets, whole and on the disk."""
    folder = home_dir() / "secrets"
    folder.mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=folder)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(value)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _folder(variable: str, default: str, *, mode: int) -> Path:
    path = Path(os.environ.get(variable) or default).expanduser().resolve()
    try:
        path.mkdir(mode=mode, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot use {path}: {error.strerror}. Set {variable} to a writable folder."
        ) from error
    return path
