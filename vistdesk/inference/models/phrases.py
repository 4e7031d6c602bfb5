"""The vectors of picking's fixed phrases. They ship, so that picking never loads the model's text side."""

import numpy as np

from vistdesk.system.folders import resource
from vistdesk.text.meaning import Vectors

FILE = "phrases.npz"


def shipped_phrases(revision: str) -> dict[str, Vectors]:
    """There are none for another revision of the model than the one that made them."""
    with np.load(resource(FILE)) as file:
        if file["revision"] != revision:
            return {}
        return dict(zip(file["phrases"].tolist(), file["vectors"].astype(np.float32), strict=True))
