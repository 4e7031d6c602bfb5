"""Download, if need be, and load every model. Torch is imported only when this is called."""

import hashlib
import threading
from collections.abc import Callable

from tqdm import tqdm

from vistdesk.errors import VistdeskError
from vistdesk.folders import trained_model
from vistdesk.inference import downloads
from vistdesk.inference.catalog import BASE_MODELS, CAPTIONER, EMBEDDER, LANGUAGE, TRAINED
from vistdesk.inference.protocols import Models
from vistdesk.inference.remembering import RememberingCaptioner, RememberingReasoner
from vistdesk.progress import Progress


def load_models(
    wanted_device: str, report: Callable[[Progress], object], interrupt: Callable[[], object] = lambda: None
) -> Models:
    """The language model calls `interrupt` before each token, and stops if that raises."""
    report(Progress("load"))
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a stopped worker would leak
    from vistdesk.inference.devices import describe, pick_device, pick_dtype

    device = pick_device(wanted_device)
    dtype = pick_dtype(device)
    trained = [(f"vistdesk/{name}", trained_revision(name)) for name in TRAINED]
    folders = downloads.fetch(BASE_MODELS, report)
    report(Progress("load"))

    from safetensors import SafetensorError
    from transformers.utils import logging

    from vistdesk.inference.captioner import SmolVlmCaptioner
    from vistdesk.inference.embedder import SentenceEmbedder
    from vistdesk.inference.graph_layer import TrainedLayers
    from vistdesk.inference.language import AdapterReasoner, AdapterWriter, load_language
    from vistdesk.inference.term_model import load_term_model

    logging.disable_progress_bar()
    logging.disable_default_handler()
    logging.enable_propagation()
    try:
        language = load_language(folders[LANGUAGE], device, dtype, interrupt)
        captioner = SmolVlmCaptioner(folders[CAPTIONER], device, dtype)
        embedder = SentenceEmbedder(folders[EMBEDDER], device)
    except (OSError, ValueError, SafetensorError) as error:
        homes = ", ".join(str(folder.parents[1]) for folder in folders.values())
        raise VistdeskError(
            f"A model could not be loaded ({error}). To download the models again, delete {homes}."
        ) from error
    return Models(
        captioner=RememberingCaptioner(captioner),
        reasoner=RememberingReasoner(AdapterReasoner(language)),
        embedder=embedder,
        writer=AdapterWriter(language),
        layers=TrainedLayers(trained_model("graph")),
        terms=load_term_model(trained_model("scorer")),
        device=describe(device),
        revisions=(*((model.repo, folders[model].name) for model in BASE_MODELS), *trained),
    )


def trained_revision(name: str) -> str:
    """A digest of what one of our own models learnt."""
    try:
        learnt = b"".join((trained_model(name) / file).read_bytes() for file in TRAINED[name])
    except OSError as error:
        raise VistdeskError(f"{error.filename}: {error.strerror}. Install vistdesk again.") from error
    return hashlib.sha256(learnt).hexdigest()[:12]
