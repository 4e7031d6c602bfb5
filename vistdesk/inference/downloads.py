"""Fetch base models into the Hugging Face cache. Once they are there, the network is never touched."""

import hashlib
import io
import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.file_download import http_get, repo_folder_name
from tqdm import tqdm

from vistdesk.errors import VistdeskError
from vistdesk.inference.catalog import BaseModel
from vistdesk.progress import Progress

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(constants.HF_HUB_CACHE)


def find(model: BaseModel) -> Path | None:
    """The model's folder, which is named after its revision, if every file of it has arrived."""
    paths = [try_to_load_from_cache(model.repo, name) for name in model.files]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def fetch(models: Sequence[BaseModel], report: Callable[[Progress], object]) -> dict[BaseModel, Path]:
    """Give each model's folder, downloading what is missing."""
    folders = {model: folder for model in models if (folder := find(model))}
    missing = [model for model in models if model not in folders]
    total = sum(model.megabytes for model in missing)
    received = 0.0

    class Bar(tqdm):  # type: ignore[type-arg]
        """The hub reports progress only to a tqdm."""

        def __init__(self, **options: Any) -> None:
            super().__init__(file=io.StringIO(), disable=True)
            self.update(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            before, received = int(received), received + (n or 0) / 1e6
            if int(received) != before:
                report(Progress("download", min(int(received), total), total))

        # Given these two, the hub's Xet client opens no second bar, which would count each byte again.
        def update_transfer(self, n: int) -> None: ...

        def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None: ...

    for model in missing:
        report(Progress("download", min(int(received), total), total))
        try:
            # The first file settles the revision, in case the repository moves on meanwhile.
            folder = Path(hf_hub_download(model.repo, model.files[0], tqdm_class=Bar)).parent
            for name in model.files[1:]:
                if name.endswith(".safetensors") and not (folder / name).exists():
                    _fetch_resuming(model.repo, name, folder.name, Bar)
                hf_hub_download(model.repo, name, revision=folder.name, tqdm_class=Bar)
        except Exception as error:  # the hub passes on whatever its HTTP client, its Xet client or the disk raises
            log.exception("downloading %s", model.repo)
            raise _failure(model, total, error) from error
        folders[model] = folder
    return folders


def _fetch_resuming(repo: str, name: str, revision: str, bar: Any) -> None:
    """Put a large file where `hf_hub_download` will find it. That would throw a half-finished one away."""
    url = hf_hub_url(repo, name, revision=revision)
    remote = get_hf_file_metadata(url)
    if not (remote.size and remote.etag and re.fullmatch("[0-9a-f]{64}", remote.etag)):
        return  # without its SHA-256, the joined parts could not be checked
    blob = cache_folder() / repo_folder_name(repo_id=repo, repo_type="model") / "blobs" / remote.etag
    part = blob.with_suffix(".part")
    with FileLock(cache_folder() / ".locks" / f"{remote.etag}.lock"):
        while not blob.exists():
            blob.parent.mkdir(exist_ok=True)
            with part.open("a+b") as file:
                had = file.tell()
                if had < remote.size:
                    http_get(url, file, resume_size=had, expected_size=remote.size, tqdm_class=bar)
                file.seek(0)
                whole = hashlib.file_digest(file, "sha256").hexdigest() == remote.etag
            if whole:
                part.replace(blob)
            else:
                part.unlink()
                if not had:
                    raise ConnectionError(f"{url} arrived damaged")


def _failure(model: BaseModel, megabytes: int, error: Exception) -> VistdeskError:
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return VistdeskError(
            f"The model {model.repo} could not be saved in {cache_folder()}: {error.strerror}. "
            f"The models need {megabytes:,} MB there; HF_HOME moves that folder."
        )
    return VistdeskError(
        f"The model {model.repo} could not be downloaded from huggingface.co. The first story needs an internet "
        f"connection to fetch {megabytes:,} MB of models; after that vistdesk works offline. Connect and try again."
    )
