"""Load a model of the user's choice by its Hugging Face name or its folder. None of its own code is run."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import constants, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from vistdesk.inference.hub.weights import fetch_weights
from vistdesk.system.errors import VistdeskError, is_out_of_memory
from vistdesk.system.progress import Progress, Report

log = logging.getLogger(__name__)
Loaded = TypeVar("Loaded")
WEIGHTS_ONLY = {"use_safetensors": True, "attn_implementation": None, "experts_implementation": None}
"""For `from_pretrained`. A pickle is code, and a model's settings may name a kernel to be fetched from the hub."""


def load_other(role: str, name: str, load: Callable[..., Loaded], report: Report) -> tuple[Loaded, tuple[str, str]]:
    """`load` takes a source and `local_files_only`. Gives the model, and its name and revision."""
    os.environ["USE_HUB_KERNELS"] = "NO"
    folder = Path(name).expanduser()
    try:
        if folder.is_dir():
            return load(str(folder), local_files_only=True), (folder.resolve().name, "folder")
        try:
            validate_repo_id(name)
        except ValueError:
            raise VistdeskError(f"The {role} {name} is neither a folder nor a name such as owner/model.") from None
        try:
            model = load(name, local_files_only=True)
        except Exception as error:  # what a half-fetched model raises depends on the file that is missing
            if is_out_of_memory(error):
                raise
            report(Progress("download", 0, 0))
            if _is_known_to_transformers(name):
                fetch_weights(name, report)
            model = load(name, local_files_only=False)
            report(Progress("load"))
        return model, (name, Path(str(try_to_load_from_cache(name, "config.json"))).parent.name)
    except Exception as error:  # any of hundreds of architectures may raise anything
        if isinstance(error, VistdeskError) or is_out_of_memory(error):
            raise
        log.exception("loading %s", name)
        raise VistdeskError(f"The {role} {name} cannot be loaded: {_cause(error)}") from error


def _is_known_to_transformers(name: str) -> bool:
    """Asked first, so that no gigabytes are fetched for a model that will be refused."""
    from transformers import AutoConfig

    try:
        AutoConfig.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError):
        return False
    return True


def _cause(error: Any) -> str:
    refusal = error
    while refusal and not isinstance(refusal, HfHubHTTPError):
        refusal = refusal.__cause__
    if refusal and (status := refusal.response.status_code) != 404:
        advice = " Check its name. A gated model needs HF_TOKEN, and a firewall may refuse any."
        return f"{constants.ENDPOINT} answered HTTP {status}.{advice if status in (401, 403) else ''}"
    if "trust_remote_code" in str(error):
        return "it needs code of its own, which vistdesk never runs."
    return str(error).strip().partition("\n")[0][:300] or repr(error)
