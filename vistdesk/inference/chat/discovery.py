"""Find a larger writer in Ollama or LM Studio on this computer, or say which one to get. It runs only when asked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from vistdesk.inference.chat.client import Client
from vistdesk.inference.chat.lineup import base_url
from vistdesk.inference.chat.served_models import ServedModel, list_models
from vistdesk.system import hardware
from vistdesk.system.errors import VistdeskError

USUAL_ADDRESSES = {"Ollama": "127.0.0.1:11434", "LM Studio": "127.0.0.1:1234"}
OPEN_MODELS = (("qwen3.5:27b", 17.0), ("qwen3.5:9b", 6.6), ("qwen3.5:4b", 3.4))
"""Vision models under the Apache licence, the largest first, with Ollama's names and their gigabytes."""

_PATIENCE = 3.0
_FEWEST_GIGABYTES = 2.4
"""About four billion weights. A smaller model is no larger than our own writer."""
_GIGABYTES_PER_BILLION = 0.65
"""At the four bits or so that these programs usually fetch."""
_ROOM = 1.25
"""A model needs so many times its weights, with its context."""


@dataclass(frozen=True)
class Offer:
    message: str
    server: str = ""
    model: str = ""
    """Empty if none was found. The message then says what to do."""


def find_writer(addresses: Mapping[str, str] | None = None) -> Offer:
    """`addresses` says where each program listens. No key is sent, since anything may be listening there."""
    addresses = USUAL_ADDRESSES if addresses is None else addresses
    card, memory = hardware.graphics_memory() / 1e9, hardware.memory() / 1e9
    running: dict[str, list[ServedModel]] = {}
    for program, address in addresses.items():
        try:
            running[program] = list_models(Client(base_url(address), _PATIENCE))
        except VistdeskError:
            continue
    usable = [
        (program, model)
        for program, models in running.items()
        for model in models
        if model.chats and not model.runs_at and _FEWEST_GIGABYTES <= _gigabytes(model) <= max(card, memory / 2) / _ROOM
    ]
    if not usable:
        return Offer(_advice(list(running), card))
    program, model = max(usable, key=lambda pair: _merit(pair[1], card))
    message = f"Found {model.name} in {program}."
    if model.sees is False:
        message += " It cannot see the photos, so it is told what they show."
    if not _fits(_gigabytes(model), card):
        message += " It may be slow, since no graphics card was found that holds it."
    return Offer(message, addresses[program], model.name)


def _merit(model: ServedModel, card: float) -> tuple[bool, bool, float]:
    """The largest that the card holds, or else the smallest; one that sees before one that does not."""
    size = _gigabytes(model)
    return _fits(size, card), bool(model.sees), size if _fits(size, card) else -size


def _fits(gigabytes: float, card: float) -> bool:
    return gigabytes * _ROOM <= card


def _gigabytes(model: ServedModel) -> float:
    """LM Studio gives no size, but a name such as gemma-3-12b does. Without either, the model has the benefit."""
    if model.size:
        return model.size / 1e9
    if count := re.search(r"(?<![\d.])(\d+(?:\.\d+)?)([bm])(?![a-z])", model.name.lower()):
        return float(count[1]) / (1000 if count[2] == "m" else 1) * _GIGABYTES_PER_BILLION
    return _FEWEST_GIGABYTES


def _advice(running: list[str], card: float) -> str:
    found = (
        f"No suitable model was found in {' or '.join(running)}."
        if running
        else "Neither Ollama nor LM Studio’s server answers on this computer."
    )
    fitting = [(name, size) for name, size in OPEN_MODELS if _fits(size, card)]
    name, size = fitting[0] if fitting else OPEN_MODELS[-1]
    suits = (
        f"The open vision model {name} ({size:g} GB) fits this computer’s graphics memory."
        if fitting
        else f"No graphics card was found that holds a larger model, but {name} ({size:g} GB) runs slowly without."
    )
    if running == ["LM Studio"]:
        return f"{found} {suits} Download it in LM Studio, and look again."
    return f"{found} {suits} {'Run' if running else 'Install Ollama, run'} “ollama pull {name}”, and look again."
