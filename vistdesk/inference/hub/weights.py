"""Fetch the weights of a model that is not in the catalog, with progress and by name.

transformers finds shards by listing the repository, which a mirror may refuse, and says nothing of their size.
"""

import json
import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import BaseModel, File
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Report

_WHOLE, _INDEX = "model.safetensors", "model.safetensors.index.json"


def fetch_weights(repo: str, report: Report) -> None:
    """Into the cache, where `from_pretrained` finds them."""
    _optional(repo, "generation_config.json")
    shards, files, commit = _shards(repo), [], ""
    for name in shards or [_WHOLE]:
        with suppress(HfHubHTTPError):
            remote = get_hf_file_metadata(hf_hub_url(repo, name))
            if re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{remote.commit_hash} {remote.etag}") and remote.size:
                files.append(File(name, remote.size, str(remote.etag)))
                commit = str(remote.commit_hash)
    downloads.fetch([BaseModel(repo, commit, tuple(files))], report)
    for name in set(shards) - {file.name for file in files}:  # the hub gave no digest
        hf_hub_download(repo, name)


def weights_source(source: str) -> str:
    """What to give `from_pretrained`: for a model in shards, the folder that they were fetched to."""
    index = None if Path(source).is_dir() else try_to_load_from_cache(source, _INDEX)
    return str(Path(index).parent) if isinstance(index, str) else source


def _shards(repo: str) -> list[str]:
    index = _optional(repo, _INDEX)
    names = sorted(set(json.loads(index.read_bytes())["weight_map"].values())) if index else []
    if not all(re.fullmatch(r"\w[\w.-]*\.safetensors", name) for name in names):
        raise VistdeskError(f"The model {repo} cannot be loaded: its index names files that are not its own weights.")
    return names


def _optional(repo: str, name: str) -> Path | None:
    with suppress(EntryNotFoundError, HfHubHTTPError):
        return Path(hf_hub_download(repo, name))
    return None
