"""Download, if need be, and load every model. Torch is imported only when this is called."""

import gc
import hashlib
import threading
from collections.abc import Callable
from functools import partial

from tqdm import tqdm

from vistdesk.errors import VistdeskError, is_out_of_memory
from vistdesk.folders import trained_model
from vistdesk.inference import downloads
from vistdesk.inference.catalog import CAPTIONER, EMBEDDER, LANGUAGE, TRAINED
from vistdesk.inference.lineup import Lineup
from vistdesk.inference.other_models import load_other
from vistdesk.inference.prompted import PromptedCaptioner, PromptedWriter
from vistdesk.inference.protocols import Chat, Models
from vistdesk.inference.remembering import RememberingCaptioner, RememberingReasoner
from vistdesk.inference.server import ServerChat
from vistdesk.progress import Progress


def load_models(
    lineup: Lineup, report: Callable[[Progress], object], interrupt: Callable[[], object] = lambda: None
) -> Models:
    """The models call `interrupt` before each token, and stop if that raises."""
    report(Progress("load"))
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a stopped worker would leak
    chats: dict[str, Chat] = {}
    others = []
    roles = {"captioner": (lineup.captioner, lineup.captioner_server), "writer": (lineup.writer, lineup.writer_server)}
    for role, (name, server) in roles.items():
        if server:
            chats[role] = served = ServerChat(server, name, interrupt)
            others.append((served.model.replace("\\", "/").rpartition("/")[2], "server"))  # it may be a file's path

    import torch
    from transformers.utils import logging

    from vistdesk.inference.captioner import SmolVlmCaptioner
    from vistdesk.inference.devices import describe, pick_device, pick_kernel
    from vistdesk.inference.embedder import SentenceEmbedder
    from vistdesk.inference.graph_layer import TrainedLayers
    from vistdesk.inference.language import AdapterReasoner, AdapterWriter, load_language
    from vistdesk.inference.term_model import load_term_model

    logging.disable_progress_bar()
    logging.disable_default_handler()
    logging.enable_propagation()
    if torch.cuda.is_initialized():  # type: ignore[no-untyped-call]
        gc.collect()  # of models that ran out of its memory
        torch.cuda.empty_cache()
    kernel = pick_kernel(pick_device(lineup.device))
    revisions = {f"vistdesk/{name}": trained_revision(name) for name in TRAINED}
    for role, own in (("captioner", CAPTIONER), ("writer", LANGUAGE)):
        if role not in chats and (name := roles[role][0]) not in ("", own.repo):
            from vistdesk.inference.hub_chat import HubChat

            load = partial(HubChat, kernel=kernel, interrupt=interrupt, sees=role == "captioner")
            chats[role], revision = load_other(role, name, load, report)
            others.append(revision)
    other_embedder = None
    if lineup.embedder not in ("", EMBEDDER.repo):
        embed = partial(SentenceEmbedder, device=kernel.device)
        other_embedder, revision = load_other("embedder", lineup.embedder, embed, report)
        others.append(revision)
    folders = downloads.fetch([*([] if "captioner" in chats else [CAPTIONER]), LANGUAGE, EMBEDDER], report)
    report(Progress("load"))
    try:
        language = load_language(folders[LANGUAGE], kernel, interrupt)
        captioner = (
            PromptedCaptioner(chats["captioner"])
            if "captioner" in chats
            else SmolVlmCaptioner(folders[CAPTIONER], kernel, interrupt)
        )
        embedder = SentenceEmbedder(str(folders[EMBEDDER]), kernel.device)
    except Exception as error:  # safetensors and tokenizers raise nothing narrower
        if is_out_of_memory(error):
            raise
        homes = ", ".join(str(folder.parents[1]) for folder in folders.values())
        raise VistdeskError(
            f"A model could not be loaded ({error}). To download the models again, delete {homes}."
        ) from error
    if "writer" in chats:
        del revisions["vistdesk/writer"]
    return Models(
        captioner=RememberingCaptioner(captioner),
        reasoner=RememberingReasoner(AdapterReasoner(language)),
        embedder=other_embedder or embedder,
        writer=PromptedWriter(chats["writer"]) if "writer" in chats else AdapterWriter(language),
        layers=TrainedLayers(trained_model("graph")),
        terms=load_term_model(trained_model("scorer")),
        device=describe(kernel),
        revisions=(*others, *((model.repo, folder.name) for model, folder in folders.items()), *revisions.items()),
        layers_embedder=embedder,
    )


def trained_revision(name: str) -> str:
    """A digest of what one of our own models learnt."""
    try:
        learnt = b"".join((trained_model(name) / file).read_bytes() for file in TRAINED[name])
    except OSError as error:
        raise VistdeskError(f"{error.filename}: {error.strerror}. Install vistdesk again.") from error
    return hashlib.sha256(learnt).hexdigest()[:12]
