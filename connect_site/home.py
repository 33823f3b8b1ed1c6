"""Where an installation keeps its data, its secrets and its downloads."""

import base64
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from connect_site.errors import SetupError

APP_NAME = "connect-mail"


def home_dir() -> Path:
    """Data, secrets and the embedded database of one installation."""
    return _folder("CONNECT_HOME", platformdirs.user_data_dir(APP_NAME), mode=0o700)


def cache_dir() -> Path:
    """Downloads, shared by all of one user's homes."""
    return _folder("CONNECT_CACHE", platformdirs.user_cache_dir(APP_NAME), mode=0o755)


def secret(name: str) -> str:
    """32 random bytes in URL-safe base64, made on first use and then kept in the home."""
    path = home_dir() / "secrets" / name
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent) as fresh:
            fresh.write(base64.urlsafe_b64encode(secrets.token_bytes(32)))
            fresh.flush()
            os.fsync(fresh.fileno())
            try:
                os.link(fresh.name, path)  # Unlike a rename, this cannot replace another process's secret.
            except FileExistsError:
                return path.read_text().strip()
    return path.read_text().strip()


def _folder(variable: str, default: str, *, mode: int) -> Path:
    path = Path(os.environ.get(variable) or default).expanduser().resolve()
    try:
        path.mkdir(mode=mode, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot use {path}: {error.strerror}. Set {variable} to a writable folder."
        ) from error
    return path
