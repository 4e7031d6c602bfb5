"""Foresee the grade that a large model would give a draft, from what the writer itself made of it."""

import numpy as np

from vistdesk.method.write.prompts import Draft
from vistdesk.system.folders import trained_model

FILE = "weights.npy"


class Ranker:
    """A linear probe. `models/training/ranker.py` fits it to the writer's own graded drafts."""

    def __init__(self) -> None:
        self._weights = np.load(trained_model("ranker") / FILE)

    def __call__(self, draft: Draft) -> float:
        """From about 0 for a senseless or invented one to 3 for a good one."""
        assert draft.reading is not None
        return float(self._weights[:-1] @ draft.reading + self._weights[-1])
