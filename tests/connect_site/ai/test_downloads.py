import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from connect_site.ai.downloads import PUBLISHED_GRAPH, Model, ready_folder
from connect_site.errors import SetupError

MODEL = Model("tarn/tiny", "a" * 40, PUBLISHED_GRAPH)
FILES = {"config.json": b"{}", "tokenizer.json": b"{}", PUBLISHED_GRAPH: bytes(25_000_000)}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = self.server.files.get(self.path.partition(f"{MODEL.revision}/")[2])
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", '"1"')
        self.send_header("X-Repo-Commit", MODEL.revision)
        self.end_headers()
        return body or b""

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNECT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CONNECT_MODELS", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fetched = dict(FILES), []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def supplied(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNECT_MODELS", str(tmp_path / "models"))
    folder = tmp_path / "models" / "tiny"
    (folder / "onnx").mkdir(parents=True)
    for name in (*FILES, "model.safetensors"):
        (folder / name).write_text("{}")
    return folder


def test_a_model_is_fetched_once_with_progress_however_many_ask(hub, capsys):
    with ThreadPoolExecutor(3) as pool:
        [folder] = set(pool.map(ready_folder, [MODEL] * 3))
    assert sorted(path.name for path in folder.iterdir()) == ["model.onnx", "tokenizer.json"]
    assert sum(path.endswith(PUBLISHED_GRAPH) for path in hub.fetched) == 1
    assert "tiny: 25 of 25 MB\n" in capsys.readouterr().err


def test_a_failed_download_says_how_to_go_on_and_leaves_nothing_behind(hub, tmp_path):
    del hub.files[PUBLISHED_GRAPH]
    with pytest.raises(SetupError, match=r"(?s)onnx/model.onnx of the model tarn/tiny.*404.*CONNECT_MODELS"):
        ready_folder(MODEL)
    assert not [path for path in (tmp_path / "cache" / "models").iterdir() if path.is_dir()]


def test_a_supplied_folder_needs_no_network(hub, supplied):
    assert (ready_folder(MODEL) / "model.onnx").read_text() == "{}"
    assert hub.fetched == []


def test_a_file_missing_from_a_supplied_folder_is_named(supplied):
    (supplied / "tokenizer.json").unlink()
    with pytest.raises(SetupError, match=r"tiny lacks tokenizer\.json"):
        ready_folder(MODEL)


def test_damaged_weights_are_named(supplied):
    with pytest.raises(SetupError, match="are damaged, or are not the model tarn/tiny"):
        ready_folder(Model(MODEL.name, MODEL.revision))
