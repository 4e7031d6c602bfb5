"""Tell what day it was, no more exactly than the photos allow. A wrong occasion spoils every sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vistdesk.method.see.lexicon import Lexicon, Occasion, listed_occasions
from vistdesk.text.meaning import Embedder, Vectors
from vistdesk.text.tact import is_festive, is_solemn

_PHOTO_SPREAD, _CAPTION_SPREAD = 0.005, 0.02
"""The difference in mean cosine that makes one occasion e times as likely as another."""
_SURE_OF_NAME, _SURE_OF_KIND = 0.6, 0.55
_MAYBE_SOLEMN = 0.3
"""Lower, since a glad day told quietly does less harm than a sad one told cheerfully."""
_RUNNERS_UP = 3


@dataclass(frozen=True)
class Guess:
    occasion: str
    others: tuple[str, ...]
    solemn: bool


def from_photos(photos: Vectors, lexicon: Lexicon) -> Guess:
    return _guess(lexicon.occasions, (lexicon.occasion_vectors @ photos.T).mean(1) / _PHOTO_SPREAD)


def from_captions(captions: Sequence[str], lexicon: Lexicon, embedder: Embedder) -> Guess:
    names = embedder.embed([occasion.text for occasion in lexicon.occasions])
    return _guess(lexicon.occasions, (names @ embedder.embed(captions).T).mean(1) / _CAPTION_SPREAD)


def is_solemn_day(typed: str, looks_solemn: bool) -> bool:
    """What the user typed for the occasion outranks the photos, if it says anything of the mood."""
    known = {o.solemn for o in listed_occasions() if typed.casefold() in (o.text.casefold(), o.general.casefold())}
    if len(known) == 1:
        return known.pop()
    return is_solemn(typed) or (looks_solemn and not is_festive(typed))


def _guess(occasions: Sequence[Occasion], logits: Vectors) -> Guess:
    weights = np.exp(logits - logits.max())
    chances = Counter(dict(zip(occasions, (weights / weights.sum()).tolist(), strict=True)))
    ranked = [occasion for occasion, _ in chances.most_common()]

    def likeliest(word: Callable[[Occasion], str]) -> tuple[str, float]:
        sums: dict[str, float] = defaultdict(float)
        for occasion, chance in chances.items():
            sums[word(occasion)] += chance
        return max(sums.items(), key=lambda entry: entry[1])

    general, chance = likeliest(lambda occasion: occasion.general)
    if ranked[0].named and chances[ranked[0]] >= _SURE_OF_NAME:
        name = ranked[0].text
    else:
        name = general if chance >= _SURE_OF_KIND else likeliest(lambda occasion: occasion.broad)[0]
    others = [occasion.text for occasion in ranked if occasion.text != name][:_RUNNERS_UP]
    return Guess(name, tuple(others), sum(chances[o] for o in occasions if o.solemn) >= _MAYBE_SOLEMN)
