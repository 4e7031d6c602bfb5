"""Embed the themes and the occasions with the image-text model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import SIGLIP
from vistdesk.inference.models.siglip import load_siglip
from vistdesk.inference.runtime.devices import pick_device, pick_kernel
from vistdesk.method.protocols import ImageTextModel
from vistdesk.method.see.lexicon import FILE, listed_occasions, listed_themes, with_article


def embed(model: ImageTextModel, out: Path) -> None:
    def rounded(texts: Sequence[str]) -> NDArray[np.int8]:
        """Only a vector's direction counts, so its scale is not kept."""
        vectors = model.embed_texts(texts)
        integers: NDArray[np.int8] = (127 * vectors / abs(vectors).max(1, keepdims=True)).round().astype(np.int8)
        return integers

    np.savez_compressed(
        out / FILE,
        themes=rounded([f"a photo of {theme}." for theme in listed_themes()]),
        occasions=rounded([f"a photo taken at {with_article(each.text)}." for each in listed_occasions()]),
    )


def figures(out: Path) -> dict[str, object]:
    with np.load(out / FILE) as file:
        return {name: len(file[name]) for name in ("themes", "occasions")}


def main(out: Path) -> dict[str, object]:
    folder = downloads.fetch([SIGLIP], lambda progress: None)[SIGLIP]
    embed(load_siglip(folder, pick_kernel(pick_device("auto"))), out)
    return figures(out)
