"""Tell what a sentence claims about its photo from what it merely feels or links."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from vistdesk.folders import trained_model
from vistdesk.story.tact import guesses_a_relationship, is_unfit
from vistdesk.story.words import stems

FREE_WORDS = "free_words.json"
"""In the writer's folder: for each stem, how far the corpus's stories use it without a caption's support."""
_ELSEWHERE = 0.4
"""What is left of a claim that the rest of the story bears out."""
_FAR_FETCHED = 0.75


def invention(text: str, shown: str, elsewhere: str = "") -> float:
    """About how many things or events `text` names that `shown` does not: 1 for "cake", and 0 for "glad"."""
    free, nearby = _free_words(), _stems_of(elsewhere)
    unsupported = sorted(set(stems(text)) - _stems_of(shown))
    return sum((1 - free.get(word, 0)) * (_ELSEWHERE if word in nearby else 1) for word in unsupported)


def fitting(phrases: Sequence[str], caption: str) -> list[str]:
    """The commonsense phrases that are tactful and bring in no thing or event of their own, or else the nearest one."""
    tactful = [phrase for phrase in phrases if not (is_unfit(phrase) or guesses_a_relationship(phrase))]
    nearest = sorted(tactful, key=lambda phrase: invention(phrase, caption))[:1]
    return [phrase for phrase in tactful if invention(phrase, caption) < _FAR_FETCHED] or nearest


@lru_cache(32)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(stems(text))


@cache
def _free_words() -> Mapping[str, float]:
    free: dict[str, float] = json.loads((trained_model("writer") / FREE_WORDS).read_bytes())
    return free
