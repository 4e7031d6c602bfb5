"""Fetch base models into the Hugging Face cache. Once they are there, the network is never touched.

`hf_hub_download` would throw a half-finished file away, and check none against the catalog.
"""

import hashlib
import io
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import httpx2
from filelock import FileLock
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

from vistdesk.inference.hub.cache import cache_folder, folder_of, has_size, megabytes_missing, missing
from vistdesk.inference.hub.catalog import BaseModel, File
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report

log = logging.getLogger(__name__)
_BY_HAND = "`vistdesk models --from` takes the models from another computer."


def fetch(models: Sequence[BaseModel], report: Report) -> dict[BaseModel, Path]:
    """Give each model's folder, downloading what is missing."""
    total, finished = megabytes_missing(models), 0
    reported = None

    def advance(arrived: int) -> None:
        nonlocal reported
        if reported != (done := min((finished + arrived) // 10**6, total)):
            report(Progress("download", reported := done, total))

    for model in models:
        for file in missing(model):
            advance(0)
            try:
                _bring(model, file, advance)
            except (OSError, ValueError, httpx2.HTTPError) as error:
                log.exception("downloading %s", model.repo)
                raise _failure(model, total, error) from error
            finished += file.size
    return {model: folder_of(model) for model in models}


def is_intact(path: Path, file: File) -> bool:
    if not has_size(path, file):
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _bring(model: BaseModel, file: File, advance: Callable[[int], None]) -> None:
    target = folder_of(model) / file.name
    part = target.with_name(f".{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / ".locks" / f"{file.sha256}.lock"):
        if has_size(target, file):  # another process brought it meanwhile
            return
        for twin in folder_of(model).parent.glob(f"*/{file.name}"):
            if is_intact(twin, file):
                with suppress(OSError):  # not every file system has hard links
                    target.hardlink_to(twin.resolve())
                    part.unlink(missing_ok=True)
                    return
        try:
            _download(hf_hub_url(model.repo, file.name, revision=model.revision), file, part, advance)
        except HfHubHTTPError:  # a mirror may hold only the newest revision, and the digest tells if it is the same
            _download(hf_hub_url(model.repo, file.name), file, part, advance)
        part.replace(target)


def _download(url: str, file: File, part: Path, advance: Callable[[int], None]) -> None:
    """Go on from what `part` holds, and start afresh if that turns out to be damaged."""

    class Bar(tqdm):  # type: ignore[type-arg]
        """The hub reports progress only to a tqdm."""

        def __init__(self, **options: Any) -> None:
            super().__init__(file=io.StringIO(), disable=True, initial=options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            advance(int(self.n))

    with part.open("a+b") as content:
        if (had := content.tell()) < file.size:
            http_get(url, content, resume_size=had, headers=build_hf_headers(), tqdm_class=Bar)
    if is_intact(part, file):
        return
    part.unlink()
    if not had:
        raise VistdeskError(
            f"{url} is not the file that vistdesk was made for: it was damaged or replaced on its way, as by a "
            f"network's sign-in page. Try again. {_BY_HAND}"
        )
    _download(url, file, part, advance)


def _failure(model: BaseModel, megabytes: int, error: Exception) -> VistdeskError:
    failed = f"The model {model.repo} could not be downloaded"
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        advice = "Try again later." if status == 429 or status >= 500 else "A firewall or a mirror may be refusing it."
        return VistdeskError(f"{failed}: {constants.ENDPOINT} answered HTTP {status}. {advice} {_BY_HAND}")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return VistdeskError(f"{failed}: this computer does not trust the certificate of {constants.ENDPOINT}.")
    # With a proxy, it is the proxy that a connection is made to. A ValueError is an address that cannot be used.
    proxied = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout) and getproxies().keys() & {"https", "all"}
    if proxied or isinstance(error, httpx2.ProxyError | ValueError):
        return VistdeskError(f"{failed} through this computer's proxy ({error}). Check HTTPS_PROXY and ALL_PROXY.")
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return VistdeskError(
            f"The model {model.repo} could not be saved in {cache_folder()}: {error.strerror}. "
            f"The models need {megabytes:,} MB there; HF_HOME moves that folder."
        )
    return VistdeskError(
        f"{failed} from {constants.ENDPOINT}. The first story needs an internet connection to fetch {megabytes:,} MB "
        "of models; after that vistdesk works offline. Connect and try again."
    )
