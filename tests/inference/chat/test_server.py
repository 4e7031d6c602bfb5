"""A writer and a captioner on a stand-in server at the loopback address."""

import base64
import io
import threading
from dataclasses import replace
from functools import partial

import pytest
from PIL import Image

from tests.model_server import completion
from tests.scripted import tell
from vistdesk.inference.chat import server as client
from vistdesk.inference.chat.server import ServerChat
from vistdesk.inference.models.prompted import PromptedCaptioner
from vistdesk.method.protocols import Turn
from vistdesk.method.write.large import LargeWriter
from vistdesk.system.errors import VistdeskError

HELLO = [Turn("user", "Hello")]


def trickle(over):
    while not over.wait(0.05):
        yield b" "


def test_photos_are_seen_through_a_server(server, scripted, draft, copies, monkeypatch, closed_port):
    server.reply = lambda request: completion("The image shows a red kite over a beach. There is a string.")
    monkeypatch.setenv("VISTDESK_API_KEY", "secret")
    monkeypatch.setenv("http_proxy", f"http://{closed_port}")
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    chat = ServerChat(server.address, "")
    story = tell(draft, replace(scripted.models(), captioner=PromptedCaptioner(chat)), copies)
    assert story.moments[0].caption.text == "A red kite over a beach."
    assert "string" in (*story.moments[0].tags, *story.moments[0].details)
    assert {(r["path"], r["model"], r["key"]) for r in server.requests} == {
        ("/v1/chat/completions", "first", "Bearer secret")
    }
    sent = server.requests[0]["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2]
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (64, 48)
    assert "kite day" in server.requests[0]["messages"][0]["content"][1]["text"]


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
@pytest.mark.parametrize("role", [("captioner", PromptedCaptioner), ("writer", partial(LargeWriter, may_see=False))])
def test_a_bad_answer_is_explained(server, scripted, draft, copies, reply, message, role):
    server.reply = lambda request: reply
    models = replace(scripted.models(), **{role[0]: role[1](ServerChat(server.address, "mine"))})
    with pytest.raises(VistdeskError, match=f"{server.address}.*{message}"):
        tell(draft, models, copies)


def test_a_server_that_is_down_is_explained(closed_port):
    with pytest.raises(VistdeskError, match=f"{closed_port}/v1 cannot be reached"):
        ServerChat(closed_port, "")


def test_a_slow_server_is_given_up_on_or_cancelled(server, monkeypatch, request):
    request.addfinalizer((over := threading.Event()).set)
    server.reply = lambda request: (200, trickle(over))
    with pytest.raises(ZeroDivisionError):
        ServerChat(server.address, "mine", lambda: 1 / 0).answers(HELLO, 9)
    monkeypatch.setattr(client, "PATIENCE", 0.3)
    with pytest.raises(VistdeskError, match=r"no answer in 0\.3 s"):
        ServerChat(server.address, "mine").answers(HELLO, 9)


def test_several_pictures_go_in_order_small_and_without_metadata(server):
    pictures = [Image.new("RGB", size) for size in ((2000, 1000), (1000, 2000))]
    pictures[0].info["comment"] = b"private"
    ServerChat(server.address, "mine").answers(HELLO, 9, pictures=pictures)
    *parts, text = server.requests[0]["messages"][0]["content"]
    sent = [base64.b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts]
    assert [Image.open(io.BytesIO(jpeg)).size for jpeg in sent] == [(512, 256), (256, 512)]
    assert (text["text"], b"private" in sent[0]) == ("Hello", False)


def test_ollama_says_which_model_sees(server):
    server.play_ollama({"vectors": "embedding", "words:latest": "completion", "eyes:4b": "completion vision"})
    assert [ServerChat(server.address, name).sees for name in ("words", "eyes:4b")] == [False, True]
    assert [ServerChat(server.address, "", must_see=must).model for must in (False, True)] == [
        "words:latest",
        "eyes:4b",
    ]
    with pytest.raises(VistdeskError, match="words cannot see photos"):
        ServerChat(server.address, "words", must_see=True)
    assert not server.requests


@pytest.mark.parametrize(("status", "sees"), [(200, True), (400, False), (500, False)])
def test_another_server_is_tried_with_a_blank_picture(server, status, sees):
    server.reply = lambda request: (status, completion("Black")[1])
    assert ServerChat(server.address, "mine").sees is sees
    assert server.requests[0]["messages"][0]["content"][0]["type"] == "image_url"


def test_a_busy_server_is_not_taken_for_blind(server):
    server.reply = lambda request: (503, b"loading")
    with pytest.raises(VistdeskError, match="HTTP 503"):
        _ = ServerChat(server.address, "mine").sees


def test_a_model_in_the_cloud_is_never_chosen_unasked(server):
    remote = dict.fromkeys(("big:cloud", "big:120b-cloud", "copied:latest"), "completion")
    server.play_ollama(remote | {"small": "completion"}, remote)
    assert ServerChat(server.address, "").model == "small"
    assert ServerChat(server.address, "big:cloud").model == "big:cloud"
    with pytest.raises(VistdeskError, match=r"passes copied on to ollama\.com, so nothing was sent"):
        ServerChat(server.address, "copied")
    server.play_ollama(remote, remote)
    with pytest.raises(VistdeskError, match=r"big:cloud runs at ollama\.com"):
        ServerChat(server.address, "")
    server.pages = {"/v1/models": {"data": [{"id": "big:cloud"}, {"id": "small"}]}}
    assert ServerChat(server.address, "").model == "small"
    assert not server.requests


@pytest.mark.parametrize("native", [True, False])
def test_an_empty_ollama_is_said_to_have_no_model(server, native):
    server.play_ollama({})
    if not native:
        del server.pages["/api/tags"]
    with pytest.raises(VistdeskError, match="has no model"):
        ServerChat(server.address, "")


def test_a_thinking_model_is_told_not_to(server):
    server.reply = lambda request: completion("Hello." if request.get("reasoning_effort") == "none" else "")
    assert ServerChat(server.address, "mine").answers(HELLO, 9) == ["Hello."]


def test_a_server_that_does_not_know_reasoning_effort_is_sent_it_once(server):
    server.reply = lambda request: (400, b"unknown field") if "reasoning_effort" in request else completion("Hello.")
    assert ServerChat(server.address, "mine").answers(HELLO, 9, 3) == ["Hello."] * 3
    assert len(server.requests) == 4
