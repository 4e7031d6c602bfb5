"""Ask a server that speaks the OpenAI protocol, such as Ollama, llama.cpp or LM Studio."""

import io
import os
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec
from PIL.Image import Image, new

from vistdesk.inference.chat.client import Client, Refused
from vistdesk.inference.chat.lineup import base_url, cloud_of
from vistdesk.inference.chat.served_models import ServedModel, list_models, look_up
from vistdesk.method.protocols import Turn
from vistdesk.system.errors import VistdeskError

PATIENCE = 120.0
"""In seconds, for an answer of up to `_SHORT_ANSWER` tokens. A longer one gets more in proportion."""
_SHORT_ANSWER = 200
_THINKING_TOKENS = 400
"""For a model that cannot stop thinking."""
_SIDE_OF_ONE, _SIDE_OF_SEVERAL = 1024, 512
"""In pixels. A chapter's photos must fit a server's context together."""
_NOT_UNDERSTOOD = (400, 422)
_NO_PICTURES = (*_NOT_UNDERSTOOD, 404, 415, 500)


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class ServerChat:
    def __init__(
        self, server: str, model: str, interrupt: Callable[[], object] = lambda: None, *, must_see: bool = False
    ) -> None:
        """Without a `model`, it takes the first that suits and that the server itself runs."""
        self._client = Client(base_url(server), PATIENCE, os.environ.get("VISTDESK_API_KEY", "").strip(), interrupt)
        self.name = self._client.name
        self._served = self._named(model) if model else self._first(must_see)
        self.model = model or self._served.name
        if must_see and self._served.sees is False:
            raise VistdeskError(f"{self.name} says that {self.model} cannot see photos. Choose a vision model.")
        self._no_thinking = {"reasoning_effort": "none"}

    @cached_property
    def sees(self) -> bool:
        """Where the server does not say, it is tried with a blank picture."""
        if self._served.sees is not None:
            return self._served.sees
        try:
            self._complete(_messages([Turn("user", "Which colour is this?")], [new("RGB", (64, 64))]), max_tokens=1)
        except Refused as refusal:
            if refusal.status in _NO_PICTURES:
                return False
            raise
        return True

    def answers(
        self, turns: Sequence[Turn], max_tokens: int, count: int = 1, seed: int = 0, pictures: Sequence[Image] = ()
    ) -> list[str]:
        messages, temperature = _messages(turns, pictures), 0.8 if count > 1 else 0
        # Not every server takes `n`, or a seed of 64 bits.
        replies = [
            self._complete(messages, max_tokens + _THINKING_TOKENS, temperature=temperature, seed=(seed + i) % 2**31)
            for i in range(count)
        ]
        return [choice.message.content or "" for reply in replies for choice in reply.choices[:1]]

    def _complete(self, messages: object, max_tokens: int, **sampling: float) -> _Completion:
        client = replace(self._client, patience=PATIENCE * max(1, (max_tokens - _THINKING_TOKENS) / _SHORT_ANSWER))
        request = {"model": self.model, "messages": messages, "max_tokens": max_tokens, **sampling}
        try:
            return client.call("chat/completions", _Completion, request | self._no_thinking)
        except Refused as refusal:
            if not self._no_thinking or refusal.status not in _NOT_UNDERSTOOD:
                raise
        completion = client.call("chat/completions", _Completion, request)
        self._no_thinking = {}
        return completion

    def _named(self, model: str) -> ServedModel:
        served = look_up(self._client, model)
        if served.runs_at and not cloud_of(model):  # so the lineup has not said where things go
            raise VistdeskError(
                f"{self.name} passes {model} on to {served.runs_at}, so nothing was sent. Choose a model that runs "
                "there, or give this one's own name, which ends in “cloud”."
            )
        return served

    def _first(self, must_see: bool) -> ServedModel:
        listed = [each for each in list_models(self._client) if each.chats and not (must_see and each.sees is False)]
        if own := [each for each in listed if not each.runs_at]:
            return own[0]
        if listed:
            raise VistdeskError(
                f"{self.name} runs no suitable model itself: {listed[0].name} runs at {listed[0].runs_at}. "
                "Load a model there, or name that one if it is what you want."
            )
        raise VistdeskError(f"{self.name} has no model that {'sees' if must_see else 'writes'}. Load one there.")


def _messages(turns: Sequence[Turn], pictures: Sequence[Image]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [{"role": turn.role, "content": turn.text} for turn in turns]
    if pictures:
        side = _SIDE_OF_ONE if len(pictures) == 1 else _SIDE_OF_SEVERAL
        messages[-1]["content"] = [
            *({"type": "image_url", "image_url": {"url": _data_url(picture, side)}} for picture in pictures),
            {"type": "text", "text": turns[-1].text},
        ]
    return messages


def _data_url(picture: Image, side: int) -> str:
    small, jpeg = picture.convert("RGB"), io.BytesIO()
    small.info.clear()  # Pillow would write a comment that it had read
    small.thumbnail((side, side))
    small.save(jpeg, "JPEG", quality=88)
    return f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
