"""Automatic measures of stories, each a list of sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean, stdev

from vistdesk.text.meaning import Embedder, cosines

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


def words(sentence: str) -> list[str]:
    return re.findall(r"\w+(?:['-]\w+)*", sentence)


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


def coherence(embedder: Embedder, story: Told) -> float:
    """The mean cosine of neighbouring sentences. Repeating oneself raises it too."""
    return fmean(cosines(embedder, list(pairwise(story))) or [0])


def grounding(embedder: Embedder, story: Told, captions: Sequence[str]) -> float:
    """The mean cosine of a sentence and the caption nearest to it."""
    return float((embedder.embed(story) @ embedder.embed(captions).T).max(axis=1).mean())


def interval(values: Sequence[float], sign: str = "") -> str:
    """The mean, and its 95% interval."""
    return f"{fmean(values):{sign}z.3f} ± {1.96 * stdev(values) / len(values) ** 0.5:.3f}"


def distinct(stories: Sequence[Told], n: int, budget: int) -> float:
    """The share of different n-grams among the first `budget`. It falls as text grows, so all get one budget."""
    sentences = [words(sentence) for story in stories for sentence in story]
    grams = [tuple(s[i : i + n]) for s in sentences for i in range(len(s) - n + 1)][:budget]
    return len(set(grams)) / len(grams)
