"""List a server's models. The OpenAI protocol gives only names, so Ollama and LM Studio are asked in their own."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import msgspec

from vistdesk.inference.chat.client import Client
from vistdesk.inference.chat.lineup import cloud_of


@dataclass(frozen=True)
class ServedModel:
    name: str
    chats: bool
    sees: bool | None = None
    """None where the server does not say."""
    size: int = 0
    """Of its weights in bytes, or 0 where the server does not say."""
    runs_at: str = ""
    """The host that the server passes its requests on to, if any."""


class _Entry(msgspec.Struct):
    id: str
    type: str = ""


class _List(msgspec.Struct):
    data: list[_Entry] | None
    """An empty Ollama gives null."""


class _Tag(msgspec.Struct):
    name: str
    size: int
    remote_host: str = ""


class _Tags(msgspec.Struct):
    models: list[_Tag] | None


class _Shown(msgspec.Struct):
    capabilities: list[str] | None = None


def list_models(client: Client) -> list[ServedModel]:
    """In the server's order."""
    if tags := client.call_native("api/tags", _Tags):
        return [_from_ollama(client, tag) for tag in tags.models or []]
    entries = client.call("models", _List).data or []
    studio = client.call_native("api/v0/models", _List)
    kinds = {entry.id: entry.type for entry in (studio and studio.data) or []}
    return [_from_kind(entry.id, kinds.get(entry.id, "")) for entry in entries]


def look_up(client: Client, name: str) -> ServedModel:
    """A named model need not be listed: a server may have no list, or take any name."""
    tags = client.call_native("api/tags", _Tags)
    for tag in (tags and tags.models) or []:
        if tag.name.lower() in (name.lower(), f"{name.lower()}:latest"):
            return _from_ollama(client, tag)
    return _from_kind(name, "")


def _from_ollama(client: Client, tag: _Tag) -> ServedModel:
    runs_at = cloud_of(tag.name) or urlsplit(tag.remote_host).hostname or tag.remote_host
    # Asking about a remote model may itself be passed on.
    shown = None if runs_at else client.call_native("api/show", _Shown, {"model": tag.name})
    if not (shown and shown.capabilities):
        return ServedModel(tag.name, _seems_to_chat(tag.name), None, tag.size, runs_at)
    return ServedModel(tag.name, "completion" in shown.capabilities, "vision" in shown.capabilities, tag.size)


def _from_kind(name: str, kind: str) -> ServedModel:
    if kind in ("llm", "vlm", "embeddings"):
        return ServedModel(name, kind != "embeddings", kind == "vlm")
    return ServedModel(name, _seems_to_chat(name), runs_at=cloud_of(name))


def _seems_to_chat(name: str) -> bool:
    return "embed" not in name.replace("\\", "/").rpartition("/")[2].lower()
