"""Installs Connect as its users do, outside the checkout, and signs in to the demo.

With no arguments it builds the source archive, builds the wheel from that, checks what they hold, and
installs the wheel with the pinned dependencies. Arguments go to the installer instead: a wheel, or a git URL.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGES = ("connect_site", "mail", "knowledge", "memory", "autonomy", "assistant")
PAGES = ("/inbox/", "/dashboard/", "/assistant/", "/knowledge/import/", "/admin/knowledge/fact/", "/demo/")
PATIENCE_SECONDS = 900  # A first run downloads and prepares the models.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name == "CONNECT_CACHE" or not name.startswith(("CONNECT_", "DATABASE_URL", "PYTHONPATH"))
}


def main(wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="connect-installed-") as name:
        folder = Path(name)
        wanted = wanted or [str(build(folder)), "--constraint", str(CHECKOUT / "constraints.txt")]
        command = install(folder / "venv", wanted) / "connect-mail"
        with demo(command, folder) as output:
            visit(output)
    print("The installed demo works.")


def build(folder: Path) -> Path:
    builder = install(folder / "builder", ["build"]) / "pyproject-build"
    subprocess.run([builder, "--quiet", "--outdir", folder, CHECKOUT], env=ENVIRONMENT, check=True)
    [wheel], [archive] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=CHECKOUT, text=True).split("\0")[:-1]
    needed = {path for path in tracked if path.split("/")[0] in PACKAGES}
    needed |= {f"connect_site/{path}" for path in tracked if path.startswith("templates/")}
    with zipfile.ZipFile(wheel) as zipped, tarfile.open(archive) as tarred:
        in_wheel, in_archive = set(zipped.namelist()), {name.partition("/")[2] for name in tarred.getnames()}
    assert needed <= in_wheel, f"The wheel lacks {needed - in_wheel}"
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in in_wheel), "The wheel has no licence"
    assert {"LICENSE", "constraints.txt", "docs/running.md", "deploy/Dockerfile"} <= in_archive
    return wheel


def install(venv: Path, wanted: list[str]) -> Path:
    python = venv / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    pip = (
        ["uv", "pip", "install", "--python", python]
        if shutil.which("uv")
        else [python, "-m", "pip", "install"]
    )
    subprocess.run([*pip, "--quiet", *wanted], env=ENVIRONMENT, check=True)
    return python.parent


@contextmanager
def demo(command: Path, folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = ENVIRONMENT | {"CONNECT_HOME": str(folder / "home"), "CONNECT_PORT": str(port)}
    log = folder / "demo.log"
    with log.open("w") as file:
        process = subprocess.Popen([command, "demo"], cwd=folder, env=env, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "Ctrl-C" not in log.read_text():
            assert process.poll() is None, "The demo ended"
            assert time.monotonic() < deadline, "The demo never became ready"
            time.sleep(0.5)
        yield log.read_text()
    finally:
        process.terminate()
        status = process.wait(120)
        print(log.read_text())
    assert status == 0, f"The demo stopped with status {status}"
    assert "Traceback" not in log.read_text()


def visit(output: str) -> None:
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    site = _found(r"ready at (\S+)", output)

    def get(path: str, form: dict[str, str] | None = None) -> str:
        with browser.open(urljoin(site, path), form and urlencode(form).encode(), timeout=120) as response:
            assert form or response.url == urljoin(site, path), f"{path} led to {response.url}"
            return response.read().decode(errors="replace")

    form = {
        "username": _found(r"Sign in as: +(\S+)", output),
        "password": _found(r"Password: +(\S+)", output),
        "csrfmiddlewaretoken": _found(r'name="csrfmiddlewaretoken" value="(\w+)"', get("/admin/login/")),
    }
    get("/admin/login/", form)
    files = {file for page in PAGES for file in re.findall(r'"(/static/[^"]+)"', get(page))}
    assert "/static/connect/connect.css" in files
    for file in files:
        get(file)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (held := re.search(r'"(/inbox/[^"?]*[0-9a-f-]{36}/)', get("/inbox/"))):
        assert time.monotonic() < deadline, "No draft was ever held"
        time.sleep(1)
    get(held[1])
    print(f"Fetched {len(PAGES)} pages, a held thread and {len(files)} static files.")


def _found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    assert match, f"Nothing matches {pattern}"
    return match[1]


if __name__ == "__main__":
    main(sys.argv[1:])
