"""Tell what a sentence claims about its photo from what it merely feels or links."""

from collections.abc import Sequence
from functools import lru_cache

from vistdesk.method.write.wording import wording
from vistdesk.text.tact import guesses_a_relationship, is_unfit
from vistdesk.text.words import LIGHT_VERBS, stems

_ELSEWHERE = 0.4
"""What is left of a claim that the rest of the story bears out."""
_FAR_FETCHED = 0.5
_FEWEST = 4
"""Near-duplicates are dropped later, and with fewer a plain scene leaves the path little to choose from."""


def invention(text: str, shown: str, elsewhere: str = "") -> float:
    """About how many things or events `text` names that `shown` does not: 1 for "cake", and 0 for "glad"."""
    free, nearby = wording().free, _stems_of(elsewhere)
    unsupported = sorted(set(stems(text)) - _stems_of(shown) - LIGHT_VERBS)
    return sum((1 - free.get(word, 0)) * (_ELSEWHERE if word in nearby else 1) for word in unsupported)


def fitting(phrases: Sequence[str], caption: str) -> list[str]:
    """The tactful commonsense phrases that say more than the caption and invent nothing, or else least."""
    restated = _stems_of(caption) | LIGHT_VERBS | {"see"}
    telling = [p for p in phrases if set(stems(p)) - restated and not (is_unfit(p) or guesses_a_relationship(p))]
    nearest = sorted(telling, key=lambda phrase: invention(phrase, caption))[:_FEWEST]
    return [phrase for phrase in telling if phrase in nearest or invention(phrase, caption) < _FAR_FETCHED]


@lru_cache(32)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(stems(text))
