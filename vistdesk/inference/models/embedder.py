"""Sentence embeddings from sentence-transformers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from vistdesk.inference.chat.other_models import WEIGHTS_ONLY
from vistdesk.inference.runtime.threads import one_torch_thread


class SentenceEmbedder:
    def __init__(self, source: str | Path, device: torch.device, *, local_files_only: bool = True) -> None:
        self._model = SentenceTransformer(
            str(source),
            device=str(device),
            local_files_only=local_files_only,
            trust_remote_code=False,
            model_kwargs=dict(WEIGHTS_ONLY),
        )

    @one_torch_thread()
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
