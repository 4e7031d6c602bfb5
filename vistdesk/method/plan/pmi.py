"""How strongly two phrases go together, by the words that share sentences: SCO-VIST's PMI weighting."""

import gzip
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log

import msgspec

from vistdesk.system.folders import trained_model
from vistdesk.text.words import stems

FILE = "counts.json.gz"
NEVER = -1.0
"""The limit of NPMI for words that share no sentence."""


@dataclass(frozen=True)
class Counts:
    """How many sentences of a corpus hold each stem, and each pair. `models/training/pmi.py` counts them."""

    sentences: int
    words: dict[str, int]
    pairs: dict[str, dict[str, int]]
    """Each pair once, under the stem that sorts first."""

    def npmi(self, first: str, second: str) -> float:
        first, second = sorted((first, second))
        together = self.words.get(first) if first == second else self.pairs.get(first, {}).get(second)
        if not together:
            return NEVER
        if together == self.sentences:
            return 1.0
        joint, a, b = (count / self.sentences for count in (together, self.words[first], self.words[second]))
        return log(joint / (a * b)) / -log(joint)

    def weight(self, first: str, second: str) -> float:
        """The largest NPMI of a word of one phrase and a word of the other, rounded as cosines are."""
        return round(max((self.npmi(a, b) for a, b in product(stems(first), stems(second))), default=NEVER), 4)


@cache
def counts() -> Counts:
    return msgspec.json.decode(gzip.decompress((trained_model("pmi") / FILE).read_bytes()), type=Counts)
