"""Embed photos and texts in one space, with SigLIP 2."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import torch
from PIL.Image import Image, Resampling
from torch.nn.functional import gelu, layer_norm, linear, normalize

from vistdesk.inference.models.cache import content, remembering
from vistdesk.inference.models.phrases import shipped_phrases
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.prepared import folder_for
from vistdesk.inference.runtime.rounding import BLOCK
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.inference.runtime.vision import PictureTower, Tower
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.text.meaning import Vectors

_AT_ONCE = 4
_KEPT = 2000
_PAD = 0


class Siglip:
    """Each side is loaded when it is first asked: picking photos needs no texts but the shipped ones."""

    def __init__(self, folder: Path, kernel: Kernel, interrupt: Callable[[], object] = lambda: None) -> None:
        self._checkpoint, self._kernel, self._interrupt = Checkpoint(folder), kernel, interrupt
        self._checkpoint.mapped("logit_scale")  # a damaged file should fail now, and not in the middle of a story
        self._photos = remembering(lambda pictures: self._each(self._photo_side, pictures), content, _KEPT)
        self._shipped = shipped_phrases(folder.name)
        self._texts = remembering(lambda texts: self._each(self._text_side, texts), str, _KEPT)

    def embed_photos(self, pictures: Sequence[Image]) -> Vectors:
        return np.stack(self._photos(pictures))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        made = iter(self._texts([text for text in texts if text not in self._shipped]))
        return np.stack([self._shipped[text] if text in self._shipped else next(made) for text in texts])

    def prepare(self) -> None:
        """Load both sides now. The tokenizer briefly takes 0.3 GB, which is best spent before all else is in memory."""
        _ = self._text_side, self._photo_side

    @cached_property
    def _photo_side(self) -> "_PhotoSide":
        return _PhotoSide(self._checkpoint, self._kernel)

    @cached_property
    def _text_side(self) -> "_TextSide":
        return _TextSide(self._checkpoint, self._kernel)

    @one_torch_thread()
    @torch.inference_mode()
    def _each(self, side: Callable[..., torch.Tensor], inputs: Sequence[object]) -> list[Vectors]:
        vectors: list[Vectors] = []
        for first in range(0, len(inputs), _AT_ONCE):
            self._interrupt()
            vectors += list(normalize(side(inputs[first : first + _AT_ONCE])).cpu().numpy())
        return vectors


_in_use: WeakValueDictionary[Hashable, Siglip] = WeakValueDictionary()


def load_siglip(folder: Path, kernel: Kernel, interrupt: Callable[[], object] = lambda: None) -> Siglip:
    """Picking, naming sights and telling get the same one, for as long as any of them holds it."""
    kernel = replace(kernel, cache=folder_for("siglip", folder.name))
    if not (model := _in_use.get(key := (folder, kernel, interrupt))):
        model = _in_use[key] = Siglip(folder, kernel, interrupt)
    return model


class _Floats:
    """The small layers at a side's end, which stay in float32."""

    def __init__(self, model: Checkpoint, kernel: Kernel) -> None:
        self._model, self._kernel = model, kernel
        self._weights: dict[str, torch.Tensor] = {}

    def __getitem__(self, name: str) -> torch.Tensor:
        if name not in self._weights:
            self._weights[name] = self._kernel.placed(self._model[name])
        return self._weights[name]

    def linear(self, name: str, rows: torch.Tensor) -> torch.Tensor:
        return linear(rows, self[f"{name}.weight"], self[f"{name}.bias"])


class _PhotoSide:
    def __init__(self, checkpoint: Checkpoint, kernel: Kernel) -> None:
        model = checkpoint.under("vision_model")
        self._tower = PictureTower(model, checkpoint.config["vision_config"], kernel, Resampling.BILINEAR)
        self._end = _Floats(model, kernel)

    def __call__(self, pictures: Sequence[Image]) -> torch.Tensor:
        """One learnt query attends to the patches. It is moved past the keys' matrix, so that no key is made."""
        end = self._end
        patches = self._tower(pictures)
        width = patches.shape[-1]
        to_query, to_key, to_value = end["head.attention.in_proj_weight"].view(3, -1, BLOCK, width)
        query_bias, _, value_bias = end["head.attention.in_proj_bias"].view(3, -1, BLOCK)
        query = to_query @ end["head.probe"].flatten() + query_bias
        attention = (torch.einsum("hd,hdw->hw", query, to_key) @ patches.mT * BLOCK**-0.5).softmax(-1)
        mixed = torch.einsum("phw,hdw->phd", attention @ patches, to_value) + value_bias
        pooled = end.linear("head.attention.out_proj", mixed.flatten(1))
        normed = layer_norm(pooled, [width], end["head.layernorm.weight"], end["head.layernorm.bias"], 1e-6)
        return pooled + end.linear("head.mlp.fc2", gelu(end.linear("head.mlp.fc1", normed), approximate="tanh"))


class _TextSide:
    def __init__(self, checkpoint: Checkpoint, kernel: Kernel) -> None:
        self._model, self._kernel = checkpoint.under("text_model"), kernel
        self._tower = Tower(self._model, checkpoint.config["text_config"], kernel, "final_layer_norm")
        self._places = self._model["embeddings.position_embedding.weight"]
        self._tokenizer = Vocabulary(checkpoint.folder, "<eos>", markup=False)
        self._end = _Floats(self._model, kernel)

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        """As it was trained: in lower case, padded to its full length, and read at the last place."""
        length, width = self._places.shape
        rows = [[*self._tokenizer.encode(text.lower())[: length - 1], self._tokenizer.end] for text in texts]
        tokens = [token for row in rows for token in row + [_PAD] * (length - len(row))]
        vectors = self._model.mapped("embeddings.token_embedding.weight")[tokens] + self._places.repeat(len(texts), 1)
        states = self._tower(self._kernel.placed(vectors).view(-1, length, width))
        return self._end.linear("head", states[:, -1])
