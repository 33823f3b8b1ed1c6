import os
import shutil

from django.conf import settings as configured
from django.core import checks

from assistant.operating.doctor.findings import Findings, ok, problem
from connect_site.ai import downloads, encoders
from connect_site.home import cache_dir, home_dir

GIGABYTE = 10**9
LEAST_FREE = 2 * GIGABYTE  # Postgres may write 1 GB of log between checkpoints, and stops on a full disk.


def settings() -> Findings:
    deployed = configured.CONNECT_URL.startswith("https:")
    faults = [one for one in checks.run_checks(include_deployment_checks=deployed) if not one.is_silenced()]
    for fault in faults:
        yield problem(fault.msg, fault.hint or "")
    if not faults:
        yield ok(f"People open {configured.CONNECT_URL}.")


def home() -> Findings:
    folder = home_dir()
    free = shutil.disk_usage(folder).free
    words = f"{folder} has {free / GIGABYTE:.1f} GB free."
    yield ok(words) if free >= LEAST_FREE else problem(words, "Make room on that disk.")
    if not os.access(folder, os.W_OK):
        yield problem(f"{folder} cannot be written.", "Run this as the user who runs Connect.")
    secrets = folder / "secrets"
    if secrets.is_dir() and secrets.stat().st_mode & 0o077 and folder.stat().st_mode & 0o011:
        yield problem(f"Other users can look into {secrets}.", f"Run `chmod -R go= {secrets}`.")


def models() -> Findings:
    cache = cache_dir() / "models"
    missing = []
    for model in encoders.MAX_TOKENS:
        folder = cache / f"{model.short_name}-{model.revision[:8]}-{downloads.LAYOUT}"
        if not folder.is_dir():
            missing.append(model.name)
        elif not all((folder / name).is_file() for name in ("model.onnx", "tokenizer.json")):
            yield problem(f"{folder} lacks a file.", "Delete that folder, and Connect will fetch it again.")
            return
    if missing:
        yield problem(
            f"{cache} lacks {', '.join(missing)}.",
            "`connect-mail serve` downloads them. With no network, set CONNECT_MODELS first.",
        )
    else:
        yield ok(f"All are in {cache}.")
