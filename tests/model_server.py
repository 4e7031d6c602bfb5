"""A stand-in for a model server on a free port of the loopback address. It can play Ollama or LM Studio."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.add(self.headers["Authorization"])
        self.page(self.server.pages.get(self.path))

    def do_POST(self):
        self.server.keys.add(self.headers["Authorization"])
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self.page(self.server.shown.get(request["model"]))
        else:
            self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
            self.answer(*self.server.reply(request))

    def page(self, content):
        self.answer(200 if content else 404, json.dumps(content).encode())

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(ConnectionError):
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.requests, self.keys, self.shown = [], set(), {}
        self.pages = {"/v1/models": {"data": [{"id": "first"}, {"id": "second"}]}}
        self.reply = lambda request: completion("Hello.")
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def play_ollama(self, models, remote=(), gigabytes=()):
        """`models` gives each name its capabilities."""
        tags = [{"name": name, "size": dict(gigabytes).get(name, 1) * 10**9} for name in models]
        tags = [tag | ({"remote_host": "https://ollama.com:443"} if tag["name"] in remote else {}) for tag in tags]
        self.pages = {"/v1/models": {"data": [{"id": name} for name in models] or None}, "/api/tags": {"models": tags}}
        self.shown = {name: {"capabilities": capabilities.split()} for name, capabilities in models.items()}

    def play_lm_studio(self, models):
        """`models` gives each name its type. LM Studio answers a path that it does not know with HTTP 200."""
        self.pages = {
            "/v1/models": {"data": [{"id": name} for name in models]},
            "/api/v0/models": {"data": [{"id": name, "type": kind} for name, kind in models.items()]},
            "/api/tags": {"error": "Unexpected endpoint or method."},
        }
