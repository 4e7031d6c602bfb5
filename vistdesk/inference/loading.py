"""Download, if need be, and load every model. Torch is imported only when this is called."""

import hashlib
import threading
from collections.abc import Callable

from tqdm import tqdm

from vistdesk.errors import VistdeskError
from vistdesk.folders import trained_model
from vistdesk.inference import downloads
from vistdesk.inference.catalog import ADAPTER_WEIGHTS, ADAPTERS, BASE_MODELS, CAPTIONER, EMBEDDER, LANGUAGE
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
    adapters = [(f"vistdesk/{name}", adapter_revision(name)) for name in ADAPTERS]
    folders = downloads.fetch(BASE_MODELS, report)
    report(Progress("load"))

    from safetensors import SafetensorError
    from transformers.utils import logging

    from vistdesk.inference.captioner import SmolVlmCaptioner
    from vistdesk.inference.embedder import SentenceEmbedder
    from vistdesk.inference.language import AdapterReasoner, AdapterWriter, load_language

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
        device=describe(device),
        revisions=(*((model.repo, folders[model].name) for model in BASE_MODELS), *adapters),
    )


def adapter_revision(name: str) -> str:
    """A digest of the adapter's weights."""
    path = trained_model(name) / ADAPTER_WEIGHTS
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    except OSError as error:
        raise VistdeskError(f"{path}: {error.strerror}. Install vistdesk again.") from error
