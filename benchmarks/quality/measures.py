"""Automatic measures of stories, each a list of sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean

Told = Sequence[str]


def evened(story: str) -> list[str]:
    """Its sentences in lower case, spaced alike whatever system wrote them."""
    text = " ".join(story.lower().replace("’", "'").split())
    text = re.sub(r" (?=[.,!?;:%)]|n't\b|'(s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", text)
    return [
        s for s in re.split(r"(?<=[.!?])(?<!\bst\.)(?<!\bmr\.)(?<!\bdr\.)(?<!\bu\.s\.) ", text) if re.search(r"\w", s)
    ]


def tokens(sentence: str) -> list[str]:
    return re.findall(r"\w+(?=n't)|n't|'\w+|\w+(?:-\w+)*|[^\w\s]", sentence)


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    counts = Counter(first)
    return sum(counts[token] for token in second) / max(len({*first, *second}), 1)


def non_repetition(story: Told) -> float:
    """RoViST-NR, of Wang, Han and Poon (2022)."""
    sentences = [tokens(sentence)[:-1] for sentence in story]
    inter = [overlap(*pair) for pair in combinations(sentences, 2)]
    blocks = ([sentence[i : i + 4] for i in range(0, len(sentence), 4)] for sentence in sentences)
    intra = [overlap(*pair) for run in blocks for pair in pairwise(run)]
    return 1 - (fmean(inter or [0]) + fmean(intra or [0])) / 2
