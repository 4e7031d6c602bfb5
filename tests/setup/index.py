"""Stand-ins for PyPI and PyTorch's index on the loopback address, and a tiny project that needs torch."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import run

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """import shutil

def build_editable(folder, *_, **__):
    shutil.copy("vistdesk-1-py3-none-any.whl", folder)
    return "vistdesk-1-py3-none-any.whl"
"""
PROGRAM = "import sys, torch, typing_extensions; print(torch.version, *sys.version_info[:2])"


def metadata(name, version, needs=""):
    return f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs and f'Requires-Dist: {needs}'}\n"


def wheel(name, version, needs="", code=""):
    content, info = io.BytesIO(), f"{name}-{version}.dist-info"
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{name}.py", code or f"version = {version!r}")
        archive.writestr(f"{info}/METADATA", metadata(name, version, needs))
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.pages.get(self.path)
        if self.server.refusal or content is None:
            self.send_error(self.server.refusal or 404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if self.path.endswith("/") else "application/octet-stream")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.pages, self.asked, self.refusal = f"http://127.0.0.1:{self.server_port}", {}, [], 0
        self._offer("/simple", "typing_extensions", "4.15.0")
        self._offer("/whl/cpu", "torch", f"{run.TORCH}+cpu", "typing-extensions")
        # With its metadata beside it, pip 23.0 holds the underscore in the name against this wheel.
        self._offer("/whl/cpu", "typing_extensions", "4.15.0", attribute='data-dist-info-metadata="true"')
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def _offer(self, index, name, version, needs="", attribute=""):
        file = f"{index}/{name}-{version.replace('+', '%2B')}-py3-none-any.whl"
        self.pages[f"{index}/{name.replace('_', '-')}/"] = f'<!DOCTYPE html><a href="{file}" {attribute}></a>'.encode()
        self.pages[file] = wheel(name, version, needs)
        self.pages[f"{file}.metadata"] = metadata(name, version, needs).encode()


def make_project(folder, index):
    (folder / "packaging").mkdir(parents=True)
    (folder / run.TESTED).write_text(f"torch=={run.TORCH}\n")
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "vistdesk-1-py3-none-any.whl").write_bytes(wheel("vistdesk", "1", "torch", PROGRAM))
    script = (run.ROOT / "run.py").read_text("utf-8")
    assert run.TORCH_BUILDS in script
    (folder / "run.py").write_text(script.replace(run.TORCH_BUILDS, f"{index.url}/whl/"), "utf-8")
