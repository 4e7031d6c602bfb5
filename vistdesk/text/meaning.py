"""Compare phrases by their sentence embeddings."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
NEAR_DUPLICATE = 0.5
"""SCO-VIST's threshold on the cosine of two commonsense phrases."""


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""


def cosines(embedder: Embedder, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """The cosine of each pair, rounded so that the weight a user reads is the one that chose the path."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, embedder.embed(texts), strict=True)) if texts else {}
    return [round(float(vectors[a] @ vectors[b]), 4) for a, b in pairs]


def distinct(embedder: Embedder, phrases: Sequence[str]) -> tuple[str, ...]:
    """Drop each phrase that is a near-duplicate of one kept before it."""
    vectors = embedder.embed(phrases) if phrases else np.empty(0)
    kept: list[int] = []
    for i in range(len(phrases)):
        if all(vectors[i] @ vectors[k] <= NEAR_DUPLICATE for k in kept):
            kept.append(i)
    return tuple(phrases[i] for i in kept)
