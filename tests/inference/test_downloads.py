"""Downloads, from a stand-in for the hub on the loopback address."""

import hashlib
import random
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from vistdesk.errors import VistdeskError
from vistdesk.inference import carrying, downloads
from vistdesk.inference.catalog import BaseModel

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": random.Random(0).randbytes(3_000_000)}
MODEL = BaseModel("some/model", 3, tuple(FILES))


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        content = self.server.files.get(self.path.rpartition("/")[2])
        if content is None:
            self.send_error(403)
            return b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return content[start:]

    def do_GET(self):
        self.server.starts.append(self.headers.get("Range"))
        with suppress(ConnectionError):
            self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, home):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.starts = dict(FILES), 0, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_with_progress(hub):
    reports = []
    folder = downloads.fetch([MODEL], reports.append)[MODEL]
    assert folder.name == COMMIT
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES
    assert [(reports[i].done, reports[i].total) for i in (0, -1)] == [(0, 3), (3, 3)]
    hub.requests = 0
    assert downloads.fetch([MODEL], pytest.fail) == {MODEL: folder}
    assert hub.requests == 0


def test_half_a_model_is_not_taken_for_one(hub):
    del hub.files["model.safetensors"]
    with pytest.raises(VistdeskError, match="some/model could not be downloaded"):
        downloads.fetch([MODEL], lambda progress: None)
    assert downloads.find(MODEL) is None
    hub.files = FILES
    assert downloads.fetch([MODEL], lambda progress: None) == {MODEL: downloads.find(MODEL)}


@pytest.mark.parametrize("damaged", [False, True])
def test_an_interrupted_download_resumes_and_is_checked(hub, monkeypatch, damaged):
    def cancel(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 500_000)
    with pytest.raises(KeyboardInterrupt):
        downloads.fetch([MODEL], cancel)
    assert downloads.find(MODEL) is None
    if damaged:
        next(downloads.cache_folder().rglob("*.part")).write_bytes(bytes(1_500_000))
    hub.starts, reports = [], []
    folder = downloads.fetch([MODEL], reports.append)[MODEL]
    assert hub.starts == (["bytes=1500000-", None] if damaged else ["bytes=1500000-"])
    assert (folder / "model.safetensors").read_bytes() == FILES["model.safetensors"]
    assert reports[-1].done == 3


def test_models_are_carried_to_a_computer_that_is_offline(hub, home, monkeypatch):
    carrying.pack([MODEL], home / "stick", lambda progress: None)
    assert not [path for path in (home / "stick").rglob("*") if path.is_symlink()]
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "other"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    weights = home / "stick" / MODEL.repo / "model.safetensors"
    weights.write_bytes(b"cut short")
    with pytest.raises(VistdeskError, match="safetensors was damaged"):
        carrying.unpack([MODEL], home / "stick")
    assert downloads.find(MODEL) is None
    weights.write_bytes(FILES["model.safetensors"])
    carrying.unpack([MODEL], home / "stick")
    folder = downloads.fetch([MODEL], pytest.fail)[MODEL]
    assert (folder.name, {name: (folder / name).read_bytes() for name in FILES}) == (COMMIT, FILES)


def test_offline_says_what_is_missing(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(VistdeskError, match=r"some/model .* internet connection to fetch 3 MB"):
        downloads.fetch([MODEL], lambda progress: None)
