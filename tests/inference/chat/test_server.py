"""A writer and a captioner on a stand-in server at the loopback address."""

import base64
import io
import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from tests.scripted import tell
from vistdesk.inference.chat import server as client
from vistdesk.inference.chat.server import ServerChat
from vistdesk.inference.prompted import PromptedCaptioner, PromptedWriter
from vistdesk.story.instructions import Turn
from vistdesk.story.value import Settings
from vistdesk.system.errors import VistdeskError

HELLO = [Turn("user", "Hello")]


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, b'{"data": [{"id": "first"}, {"id": "second"}]}')

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
        self.answer(*self.server.reply(request))

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(ConnectionError):
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{ours.getsockname()[1]}"


def trickle():
    for _ in range(60):
        time.sleep(0.05)
        yield b" "


def test_a_story_is_seen_and_written_through_a_server(server, scripted, draft, copies, monkeypatch, closed_port):
    def reply(request):
        asked = request["messages"][-1]["content"]
        if isinstance(asked, list):
            return completion("The image shows a red kite over a beach. There are clouds and a pier.")
        if "occasion" in asked or "title" in asked:
            return completion('**"Kite Day"**')
        return completion(f'<think>Hm.</think>Here it is:\n\n"I flew kite {request["seed"]} with Zoë. Then more."')

    server.reply = reply
    monkeypatch.setenv("VISTDESK_API_KEY", "secret")
    monkeypatch.setenv("http_proxy", f"http://{closed_port}")
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    chat = ServerChat(server.address, "")
    models = replace(scripted.models(), captioner=PromptedCaptioner(chat), writer=PromptedWriter(chat))
    story = tell(replace(draft, settings=Settings("I", "playful", people="Zoë")), models, copies)
    first = story.moments[0]
    assert (first.caption.text, first.themes) == ("A red kite over a beach.", ("kite", "beach", "clouds", "pier"))
    assert (first.sentence.text[:11], first.bridge.sentence.text[-9:]) == ("I flew kite", "with Zoë.")
    assert (story.title.text, story.chapters[0].occasion.text) == ("Kite Day", "kite day")
    assert {(r["path"], r["model"], r["key"]) for r in server.requests} == {
        ("/v1/chat/completions", "first", "Bearer secret")
    }
    sent = server.requests[0]["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2]
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (64, 48)
    *examples, asked = next(r["messages"] for r in server.requests if "Work in: Zoë" in r["messages"][-1]["content"])
    assert [example["role"] for example in examples] == ["user", "assistant"] * 3
    assert 'as "I", playfully' in asked["content"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, b'{"error": "model not found"}'), r"HTTP 404.*model not found"),
        ((401, b"\x1b[2Jno"), r": \[2Jno Put its key in VISTDESK_API_KEY"),
        ((307, b""), "HTTP 307"),
        ((200, b"<html>"), "does not answer in the OpenAI protocol"),
        ((200, b'{"choices": 3}'), "does not answer in the OpenAI protocol"),
        ((200, b" " * 3_000_000), "has no end"),
        ((200, b'{"choices": []}'), "answered nothing"),
        (completion(None), "answered nothing"),
        (completion("<think>Let me see"), "answered nothing"),
        (completion("@@@ ### 123 %%%"), "answered nonsense"),
        (completion("the the the the the the."), "answered nonsense"),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("role", [("captioner", PromptedCaptioner), ("writer", PromptedWriter)])
def test_a_bad_answer_is_explained(server, scripted, draft, copies, reply, message, role):
    server.reply = lambda request: reply
    models = replace(scripted.models(), **{role[0]: role[1](ServerChat(server.address, "mine"))})
    with pytest.raises(VistdeskError, match=f"{server.address}.*{message}"):
        tell(draft, models, copies)


def test_a_server_that_is_down_is_explained(closed_port):
    with pytest.raises(VistdeskError, match=f"{closed_port}/v1 cannot be reached"):
        ServerChat(closed_port, "")


def test_a_slow_server_is_given_up_on_or_cancelled(server, monkeypatch):
    server.reply = lambda request: (200, trickle())
    with pytest.raises(ZeroDivisionError):
        ServerChat(server.address, "mine", lambda: 1 / 0).answers(HELLO, 9)
    monkeypatch.setattr(client, "PATIENCE", 0.3)
    with pytest.raises(VistdeskError, match=r"no answer in 0\.3 s"):
        ServerChat(server.address, "mine").answers(HELLO, 9)
