"""Ask a server that speaks the OpenAI protocol, such as Ollama, llama.cpp or LM Studio."""

import io
import os
import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, TypeVar

import httpx2
import msgspec
from PIL.Image import Image

from vistdesk.inference.chat.lineup import base_url, elsewhere
from vistdesk.story.instructions import Turn
from vistdesk.system.errors import VistdeskError

PATIENCE = 120.0
"""In seconds, for a whole answer."""
_MOST_BYTES = 2_000_000
_THINKING_TOKENS = 400
_PICTURE_SIDE = 1024

Answer = TypeVar("Answer")


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class _Model(msgspec.Struct):
    id: str


class _Models(msgspec.Struct):
    data: list[_Model]


class ServerChat:
    def __init__(self, server: str, model: str, interrupt: Callable[[], object] = lambda: None) -> None:
        """Without a `model`, it takes the first that the server lists."""
        self._url, self._interrupt = base_url(server), interrupt
        self.name = f"The server at {self._url}"
        listed = [model] if model else [each.id for each in self._call("models", None, _Models).data]
        if not listed:
            raise VistdeskError(f"{self.name} has no model. Load one there.")
        self.model = listed[0]

    def answers(
        self, turns: Sequence[Turn], max_tokens: int, count: int = 1, seed: int = 0, picture: Image | None = None
    ) -> list[str]:
        messages: list[dict[str, Any]] = [{"role": turn.role, "content": turn.text} for turn in turns]
        if picture:
            messages[-1]["content"] = [
                {"type": "image_url", "image_url": {"url": _data_url(picture)}},
                {"type": "text", "text": turns[-1].text},
            ]
        request = {"model": self.model, "messages": messages, "max_tokens": max_tokens + _THINKING_TOKENS}
        request["temperature"] = 0.8 if count > 1 else 0
        # Not every server takes `n`, or a seed of 64 bits.
        replies = [
            self._call("chat/completions", request | {"seed": (seed + i) % 2**31}, _Completion) for i in range(count)
        ]
        return [choice.message.content or "" for reply in replies for choice in reply.choices[:1]]

    def _call(self, path: str, request: object, kind: type[Answer]) -> Answer:
        try:
            status, body = self._waited_for(path, request)
            if status != 200:
                said = " ".join(body.decode(errors="replace").split())[:300]
                advice = " Put its key in VISTDESK_API_KEY." if status in (401, 403) else ""
                said = "".join(filter(str.isprintable, said))
                raise VistdeskError(f"{self.name} refused the request (HTTP {status}): {said}{advice}")
            return msgspec.json.decode(body, type=kind)
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise VistdeskError(f"{self.name} gave no answer in {PATIENCE:g} s. Try a smaller model there.") from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise VistdeskError(f"{self.name} cannot be reached ({error}). Start it, or check its address.") from error
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise VistdeskError(f"{self.name} does not answer in the OpenAI protocol ({error}).") from error

    def _waited_for(self, path: str, request: object) -> tuple[int, bytes]:
        """In a thread, so that Cancel need not wait for the server, and one that trickles cannot go on for ever."""
        future: Future[tuple[int, bytes]] = Future()
        key = os.environ.get("VISTDESK_API_KEY", "").strip()
        # A proxy is another computer.
        client = httpx2.Client(timeout=PATIENCE, trust_env=bool(elsewhere(self._url)))

        def fetch() -> None:
            try:
                headers = {"Authorization": f"Bearer {key}"} if key else {}
                with client.stream(
                    "POST" if request else "GET", f"{self._url}/{path}", json=request, headers=headers
                ) as reply:
                    body = b""
                    for part in reply.iter_bytes():
                        if len(body := body + part) > _MOST_BYTES:
                            raise msgspec.DecodeError("its answer has no end")
                    future.set_result((reply.status_code, body))
            except Exception as error:
                future.set_exception(error)

        with client:
            Thread(target=fetch, daemon=True).start()
            deadline = time.monotonic() + PATIENCE
            while not wait([future], 0.1).done and time.monotonic() < deadline:
                self._interrupt()
            return future.result(0)


def _data_url(picture: Image) -> str:
    small, jpeg = picture.copy(), io.BytesIO()
    small.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    small.save(jpeg, "JPEG", quality=88)
    return f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
