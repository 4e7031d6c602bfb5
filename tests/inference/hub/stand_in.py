"""A stand-in for the hub on the loopback address."""

import hashlib
import random
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from huggingface_hub import constants

from vistdesk.inference.hub.catalog import BaseModel, File

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": random.Random(0).randbytes(3_000_000)}
MODEL = BaseModel(
    "some/model", COMMIT, tuple(File(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in FILES.items())
)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.server.paths.append(self.path)
        *_, revision, name = self.path.split("/")
        content = self.server.revisions.get(revision, {}).get(name)
        if content is None:
            self.send_error(self.server.refusal)
            return b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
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


@contextmanager
def running_hub(monkeypatch, home):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.starts, server.refusal = dict(FILES), 0, [], 404
        server.revisions, server.paths = {COMMIT: server.files}, []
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
