"""What the corpus says about single words. `models/training/wording.py` counts it."""

from dataclasses import dataclass
from functools import cache

import msgspec

from vistdesk.system.folders import trained_model

FILE = "wording.json"
"""In the writer's folder."""


@dataclass(frozen=True)
class Wording:
    free: dict[str, float]
    """For each stem, from 0 to 1, how far stories use it without a caption's support."""
    tones: dict[str, dict[str, float]]
    """For each tone, the log-odds by which a word speaks for it."""


@cache
def wording() -> Wording:
    return msgspec.json.decode((trained_model("writer") / FILE).read_bytes(), type=Wording)
