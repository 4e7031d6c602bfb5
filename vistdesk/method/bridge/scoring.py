"""Stretch-VST's score of a story as a sequence of term sets, in which a bridge is one more set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp, log
from statistics import fmean
from typing import Protocol

from vistdesk.text.words import stem, themes_in

_REACH = 4
"""How many photos on each side of a gap are scored with it. That is all of five, and bounds the work on 200."""


@dataclass(frozen=True)
class TermSet:
    terms: tuple[str, ...]
    bridge: bool = False


class TermModel(Protocol):
    def log_probabilities(self, sets: Sequence[TermSet]) -> Sequence[float]:
        """Of each noun and action, masked in turn. The other words are passed over."""


def terms_in(*texts: str, bridge: bool = False) -> TermSet:
    return TermSet(tuple(stem(word) for word in themes_in(*texts)), bridge)


def score(log_probabilities: Sequence[float]) -> float:
    """The paper's: the mean of P^(-1/n) over the n terms. Lower is better."""
    return fmean([exp(-value / len(log_probabilities)) for value in log_probabilities] or [1])


def perplexity(log_probabilities: Sequence[float]) -> float:
    """The score to the power n. The score itself falls towards 1 as terms are added, whatever they are."""
    return score(log_probabilities) ** len(log_probabilities)


class Scorer:
    """Gap i follows photo i, and `ideas` has the idea for each gap that is bridged."""

    def __init__(self, model: TermModel, photos: Sequence[TermSet]) -> None:
        self._photos = photos
        self._perplexity = cache(lambda sets: perplexity(model.log_probabilities(sets)))
        self._terms = cache(lambda idea: terms_in(idea, bridge=True))

    def around(self, gap: int, ideas: Mapping[int, str]) -> float:
        """The perplexity of the story near a gap."""
        return self._perplexity(self.sequence(gap, ideas))

    def sequence(self, gap: int, ideas: Mapping[int, str]) -> tuple[TermSet, ...]:
        near = range(max(gap + 1 - _REACH, 0), min(gap + 1 + _REACH, len(self._photos)))
        sets = []
        for i in near:
            sets += [self._photos[i], self._terms(ideas[i])] if i in ideas and i != near[-1] else [self._photos[i]]
        return tuple(sets)

    def greedy_order(self, ideas: Mapping[int, str]) -> list[int]:
        """The gaps, each the one that lowers the perplexity most once those before it are bridged."""
        inserted: dict[int, str] = {}
        gains = {gap: self._gain(gap, idea, inserted) for gap, idea in ideas.items()}
        while gains:
            best = max(gains, key=gains.__getitem__)
            inserted[best] = ideas[best]
            del gains[best]
            gains |= {gap: self._gain(gap, ideas[gap], inserted) for gap in gains if abs(gap - best) < _REACH}
        return list(inserted)

    def gains(self, ideas: Mapping[int, str], order: Sequence[int]) -> list[float]:
        """The fall in log-perplexity that each bridge brings at its turn."""
        return [self._gain(gap, ideas[gap], {g: ideas[g] for g in order[:turn]}) for turn, gap in enumerate(order)]

    def _gain(self, gap: int, idea: str, inserted: dict[int, str]) -> float:
        return round(log(self.around(gap, inserted) / self.around(gap, inserted | {gap: idea})), 4)
