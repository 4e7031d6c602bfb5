"""Rank the lexicon's themes for a photo, and check the captioner's words against them.

A small writer tells whatever it is given, so it is better to miss a thing than to pass on a wrong one.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from vistdesk.method.see.lexicon import Lexicon
from vistdesk.text.meaning import Vectors
from vistdesk.text.words import MAX_THEMES, content_words, naming_stems, stem, themes_in

_TAGS, _CANDIDATES = 4, 8
_NEAR_THE_BEST = 0.025
_CLEAR = 0.135
"""A cosine at which the first theme needs no second witness."""
_ALBUMS = 100
"""A theme that ranks within this for the other photos belongs to the day."""
_LIKELY, _UNLIKELY = 0.1, 0.4
"""Shares of the lexicon. A theme in its first tenth is believed, and one past the second figure denied."""
_DETAILS = 3
_EVERYWHERE = naming_stems(
    """wall floor ground sky cloud ceiling light pole people chair table window door curtain frame box tree building
    plant grass road vehicle shirt jacket dress pants cap glasses pose smile talk conversation laugh walk drink"""
)
"""Too common to be worth a sentence."""


class Themes:
    def __init__(self, photo: Vectors, lexicon: Lexicon) -> None:
        self._lexicon, self._cosines = lexicon, lexicon.theme_vectors @ photo
        self._order = np.argsort(-self._cosines).tolist()

    @property
    def first(self) -> tuple[str, ...]:
        """SCO-VIST's twenty."""
        return tuple(self._lexicon.themes[i] for i in self._order[:MAX_THEMES])

    def tags(self, said: str, others: Vectors) -> tuple[str, ...]:
        """Those that the captioner `said` too. For the first alone, the album's other photos can stand witness."""
        words, best = naming_stems(said), self._order[0]
        album = set(Themes(others.mean(0), self._lexicon)._order[:_ALBUMS]) if len(others) else set()
        sure = [
            self._lexicon.themes[i]
            for i in self._order[:_CANDIDATES]
            if self._cosines[i] >= self._cosines[best] - _NEAR_THE_BEST
            and (
                naming_stems(self._lexicon.themes[i]) <= words
                or (i == best and (i in album or self._cosines[i] > _CLEAR))
            )
        ]
        return tuple(sure[:_TAGS])

    def details(self, said: str, told: Sequence[str]) -> tuple[str, ...]:
        """What the captioner `said` that is believed, and is not `told` already."""
        old = naming_stems(" ".join(told)) | _EVERYWHERE
        found = [word for word in themes_in(said) if stem(word) not in old and self.belief(word) > 0]
        return tuple(sorted(found, key=lambda word: self._ranks[stem(word)])[:_DETAILS])

    def belief(self, word: str) -> int:
        """1 if the photo shows it, -1 if it does not, and 0 in doubt or if it is no theme."""
        share = self._ranks.get(stem(word), -1) / len(self._order)
        return 0 if share < 0 else 1 if share < _LIKELY else -(share > _UNLIKELY)

    def beliefs(self, text: str) -> dict[str, float]:
        return {word: belief for word in content_words(text) if (belief := self.belief(word))}

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """Of each stem, that of the best theme that ends in it: "birthday cake" vouches for "cake"."""
        heads = _heads(self._lexicon)
        return {heads[i]: rank for rank, i in reversed(list(enumerate(self._order)))}


@lru_cache(1)
def _heads(lexicon: Lexicon) -> list[str]:
    return [stem(theme.split()[-1].lower()) for theme in lexicon.themes]
