"""Learn which words claim nothing about a photo: `python -m models.training.free_words`."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from models.training.corpus import CORPUS, CorpusStory, read_corpus
from vistdesk.story.claims import FREE_WORDS
from vistdesk.story.words import stems

_ENOUGH = 0.5
"""A word is wholly free once this share of its uses are."""
_DOUBT = 2
"""Uses that are counted against every word, so that a rare one stays a claim."""
_CHECKABLE = "morning afternoon evening night sunset breakfast lunch dinner supper won lost win music sang song sun"
"""The corpus has these where its writer knew more than the captions say."""


def free_words(corpus: Iterable[CorpusStory]) -> dict[str, float]:
    """A use is free in a sentence whose album does not show the word, and bound in a caption or an ignored guess."""
    free: Counter[str] = Counter()
    bound: Counter[str] = Counter()
    for story in corpus:
        given = [story.occasion, story.place, story.people, *(f"{p.caption} {p.note}" for p in story.photos)]
        shown = set(stems(" ".join(given)))
        for sentence in [photo.sentence for photo in story.photos] + [bridge.sentence for bridge in story.bridges]:
            free.update(set(stems(sentence)) - shown)
        for photo in story.photos:
            ignored = set(stems(f"{photo.before} {photo.after}")) - set(stems(photo.sentence))
            bound.update({*stems(photo.caption), *ignored})
    shares = {word: min(free[word] / (free[word] + bound[word] + _DOUBT) / _ENOUGH, 1) for word in sorted(free)}
    return {word: round(share, 1) for word, share in shares.items() if share >= 0.05 and word not in stems(_CHECKABLE)}


def main() -> None:
    strict = [path for path in CORPUS if path.stem != "general"]  # its sentences do add details
    path = Path(__file__).parents[1] / "writer" / FREE_WORDS
    path.write_text(json.dumps(free_words(read_corpus(strict))) + "\n")


if __name__ == "__main__":
    main()
