"""Count which words claim nothing about a photo, and which set a tone: `python -m models.training.wording`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path

import msgspec

from models.training.corpus import STRICT, CorpusStory, read_corpus
from vistdesk.method.write.wording import FILE, Wording
from vistdesk.text.words import stems, tokens

_SMOOTHING = 8
_PICTURED = 3
"""A word in this many captions names what photos show."""
_ENOUGH = 0.6
"""A word is wholly free once this share of its uses are."""
_DOUBT = 3
"""Uses that are counted against every word, so that a rare one stays a claim."""
_CHECKABLE = "morning afternoon evening night sunset breakfast lunch dinner supper won lost win music sang song sun"
"""The corpus has these where its writer knew more than the captions say."""


def free_words(corpus: Iterable[CorpusStory]) -> dict[str, float]:
    """A use is free in a sentence whose album does not show the word, and bound in a caption or an ignored guess."""
    free: Counter[str] = Counter()
    bound: Counter[str] = Counter()
    for story in corpus:
        if story.tone == "playful":  # a joke's "mission" is no mission
            continue
        given = [story.occasion, story.place, story.people, *(f"{p.caption} {p.note}" for p in story.photos)]
        shown = set(stems(" ".join(given)))
        for sentence in [photo.sentence for photo in story.photos] + [bridge.sentence for bridge in story.bridges]:
            free.update(set(stems(sentence)) - shown)
        for photo in story.photos:
            ignored = set(stems(f"{photo.before} {photo.after}")) - set(stems(photo.sentence))
            bound.update({*stems(photo.caption), *ignored})
    shares = {word: min(free[word] / (free[word] + bound[word] + _DOUBT) / _ENOUGH, 1) for word in sorted(free)}
    checkable = stems(_CHECKABLE)
    return {word: round(share, 1) for word, share in shares.items() if share >= 0.05 and word not in checkable}


def tone_words(corpus: Sequence[CorpusStory]) -> dict[str, dict[str, float]]:
    """Naive Bayes, each tone against the others, over the words that belong to the telling and not to the photos."""
    captioned = Counter(word for story in corpus for photo in story.photos for word in stems(photo.caption))
    pictured = {word for word, count in captioned.items() if count >= _PICTURED}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for story in corpus:
        for photo in story.photos:
            counts[story.tone].update(
                token for token in tokens(photo.sentence) if not pictured.intersection(stems(token))
            )
    every = sum(counts.values(), Counter[str]())
    tones = {}
    for tone, own in sorted(counts.items()):
        share, rest = own.total() / every.total(), every - own
        odds = {
            token: log((own[token] / share + _SMOOTHING) / (rest[token] / (1 - share) + _SMOOTHING))
            for token in sorted(every)
        }
        tones[tone] = {token: round(value, 1) for token, value in odds.items() if abs(value) >= 0.5}
    return tones


def learn_wording() -> Wording:
    corpus = read_corpus(STRICT)
    return Wording(free_words(corpus), tone_words(corpus))


if __name__ == "__main__":
    (Path(__file__).parents[1] / "writer" / FILE).write_bytes(msgspec.json.encode(learn_wording()) + b"\n")
