"""Download, if need be, and load every model. Torch is imported only when this is called."""

import gc
import hashlib
import logging
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tqdm import tqdm

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.chat.other_models import load_other
from vistdesk.inference.chat.server import ServerChat
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.cache import missing
from vistdesk.inference.hub.catalog import CAPTIONER, EMBEDDER, LANGUAGE, SIGLIP, TRAINED
from vistdesk.inference.models.cache import RememberingCaptioner
from vistdesk.inference.models.prompted import PromptedCaptioner
from vistdesk.method.protocols import Captioner, Chat, ImageTextModel, Models
from vistdesk.method.see.lexicon import shipped_lexicon
from vistdesk.method.write.large import LargeWriter
from vistdesk.method.write.ranker import Ranker
from vistdesk.method.write.small import SmallWriter
from vistdesk.method.write.tasks import Writer
from vistdesk.system.errors import VistdeskError, is_out_of_memory
from vistdesk.system.folders import trained_model
from vistdesk.system.progress import Progress, Report
from vistdesk.text.meaning import Embedder

log = logging.getLogger(__name__)

_NO_MEMORY = re.compile("bad.alloc|allocate memory|not enough memory")
"""As ONNX Runtime and torch put it."""


def load_models(lineup: Lineup, report: Report, interrupt: Callable[[], object] = lambda: None) -> Models:
    """The models call `interrupt` before each photo and each token of the story, and stop if that raises."""
    report(Progress("load"))
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a stopped worker would leak
    chats: dict[str, Chat] = {}
    credits: dict[str, tuple[str, str]] = {}
    roles = {"captioner": (lineup.captioner, lineup.captioner_server), "writer": (lineup.writer, lineup.writer_server)}
    for role, (name, server) in roles.items():
        if server:
            chats[role] = served = ServerChat(server, name, interrupt, must_see=role == "captioner")
            credits[role] = served.model.replace("\\", "/").rpartition("/")[2], "server"  # it may be a file's path

    import torch

    from vistdesk.inference.models.captioner import SmolVlmCaptioner
    from vistdesk.inference.models.graph_layer import TrainedLayers
    from vistdesk.inference.models.language import AdapterWriter
    from vistdesk.inference.models.siglip import load_siglip
    from vistdesk.inference.models.term_model import load_term_model
    from vistdesk.inference.runtime.devices import describe, pick_device, pick_kernel, writers_kernel
    from vistdesk.inference.runtime.prepared import folder_for

    gc.collect()  # of models that ran out of a GPU's memory
    torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()
    kernel = pick_kernel(pick_device(lineup.device))
    trained = {name: trained_revision(name) for name in TRAINED}
    for role, usual in (("captioner", CAPTIONER), ("writer", LANGUAGE)):
        if role not in chats and (name := roles[role][0]) not in ("", usual.repo):
            from vistdesk.inference.chat.hub_chat import HubChat

            _quieten_transformers()
            load = partial(HubChat, kernel=kernel, interrupt=interrupt, must_see=role == "captioner")
            chats[role], credits[role] = load_other(role, name, load, report)
    other_embedder = None
    if lineup.embedder not in ("", EMBEDDER.repo):
        embed = partial(_embedder, device=kernel.device)
        other_embedder, credits["embedder"] = load_other("embedder", lineup.embedder, embed, report)
    own = {"captioner": CAPTIONER, "writer": LANGUAGE, "image-text": SIGLIP, "embedder": EMBEDDER}
    folders = downloads.fetch(lineup.base_models, report)
    credits = {role: (model.repo, model.revision[:12]) for role, model in own.items()} | credits
    report(Progress("load"))

    writers = kernel if "writer" in chats else writers_kernel(kernel)
    try:
        with ThreadPoolExecutor(1) as thread:  # this import takes as long, on one core
            thread.submit(import_module, "sentence_transformers")
            if "writer" not in chats:  # first, since making its integers takes a gigabyte
                cache = (
                    folder_for("language", LANGUAGE.revision, trained["writer"], writers.name) if writers.bits else None
                )
                small = AdapterWriter(folders[LANGUAGE], replace(writers, cache=cache), interrupt)
            image_text = load_siglip(folders[SIGLIP], kernel, interrupt)
            image_text.prepare()
            if "captioner" in chats:
                captioner: Captioner = PromptedCaptioner(chats["captioner"])
            else:
                cache = folder_for("captioner", CAPTIONER.revision)
                captioner = SmolVlmCaptioner(folders[CAPTIONER], replace(kernel, cache=cache), interrupt)
        own_embedder = _embedder(folders[EMBEDDER], device=kernel.device)
    except Exception as error:  # safetensors and tokenizers raise nothing narrower
        if is_out_of_memory(error):
            raise
        log.exception("loading the models")
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise VistdeskError("The models do not fit in the memory that is free. Close other programs.") from error
        homes = ", ".join(str(folder.parents[1]) for folder in folders.values())
        raise VistdeskError(
            f"A model could not be loaded ({error}). To download the models again, delete {homes}."
        ) from error
    embedder = other_embedder or own_embedder
    if "writer" in chats:
        del trained["writer"], trained["ranker"]
        writer: Writer = LargeWriter(chats["writer"], may_see=lineup.writer_may_see)
    else:
        writer = SmallWriter(small, embedder, Ranker())
    return Models(
        captioner=RememberingCaptioner(captioner),
        image_text=image_text,
        lexicon=shipped_lexicon(),
        embedder=embedder,
        writer=writer,
        layers=TrainedLayers(trained_model("graph")),
        terms=load_term_model(trained_model("scorer")),
        device=describe(kernel, writers),
        seers=(credits["captioner"], credits["image-text"]),
        tellers=(credits["writer"], credits["embedder"], *((f"vistdesk/{n}", r) for n, r in trained.items())),
        layers_embedder=own_embedder,
    )


def load_image_text(
    lineup: Lineup, report: Report, interrupt: Callable[[], object] = lambda: None, *, download: bool = False
) -> ImageTextModel | None:
    """The one model that picking needs. None if it is not on this computer, unless `download`."""
    if missing(SIGLIP) and not download:
        return None
    folder = downloads.fetch([SIGLIP], report)[SIGLIP]

    from vistdesk.inference.models.siglip import load_siglip
    from vistdesk.inference.runtime.devices import pick_device, pick_kernel

    return load_siglip(folder, pick_kernel(pick_device(lineup.device)), interrupt)


def _embedder(source: str | Path, **options: Any) -> Embedder:
    from vistdesk.inference.models.embedder import SentenceEmbedder

    _quieten_transformers()
    return SentenceEmbedder(source, **options)


def _quieten_transformers() -> None:
    from transformers.utils import logging as theirs

    theirs.disable_progress_bar()
    theirs.disable_default_handler()
    theirs.enable_propagation()


def trained_revision(name: str) -> str:
    """A digest of what one of our own models learnt."""
    try:
        learnt = b"".join((trained_model(name) / file).read_bytes() for file in TRAINED[name])
    except OSError as error:
        raise VistdeskError(f"{error.filename}: {error.strerror}. Install vistdesk again.") from error
    return hashlib.sha256(learnt).hexdigest()[:12]
