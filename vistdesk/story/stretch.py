"""Stretch a story from N to 2N-1 sentences by showing its best bridges. No model is needed."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from vistdesk.errors import VistdeskError
from vistdesk.story.value import Story


@dataclass(frozen=True)
class Sentence:
    text: str
    kind: Literal["photo", "bridge"]
    photo: int
    """The index of its photo or, for a bridge, of the photo before it."""


def ranked_bridges(story: Story) -> list[int]:
    """The photos that a bridge follows, the user's own bridges first and then the best."""
    scores = _bridge_scores(story)
    edited = {i for i, m in enumerate(story.moments) if m.bridge and m.bridge.sentence.edited is not None}
    return sorted(scores, key=lambda photo: (photo not in edited, -scores[photo]))


def length_range(story: Story) -> tuple[int, int]:
    return len(story.moments), len(story.moments) + len(_bridge_scores(story))


def recommended_length(story: Story) -> int:
    """The length at which the sentences' mean score is highest, and the shortest such."""
    scores = [moment.sentence.score for moment in story.moments]
    scores += sorted(_bridge_scores(story).values(), reverse=True)
    shortest, longest = length_range(story)
    return max(range(shortest, longest + 1), key=lambda length: fmean(scores[:length]))


def current_length(story: Story) -> int:
    shortest, longest = length_range(story)
    return min(max(story.chosen_length or recommended_length(story), shortest), longest)


def check_length(length: int, photos: int) -> None:
    if not photos <= length < 2 * photos:
        allowed = (
            "one photo gives one sentence"
            if photos == 1
            else f"{photos} photos give {photos} to {2 * photos - 1} sentences"
        )
        raise VistdeskError(f"The length {length} is out of range: {allowed}.")


def stretched(story: Story, length: int | None) -> Story:
    """The story at `length` sentences, or as it is for None."""
    if length is None:
        return story
    shortest, longest = length_range(story)
    if not shortest <= length <= longest:  # an untold story has no bridges yet
        check_length(length, len(story.moments))
    return replace(story, chosen_length=length)


def sentences(story: Story) -> list[Sentence]:
    """The story at its current length. Each length holds all the sentences of the one before."""
    shown = ranked_bridges(story)[: current_length(story) - len(story.moments)]
    found = []
    for i, moment in enumerate(story.moments):
        found.append(Sentence(moment.sentence.text, "photo", i))
        if moment.bridge and i in shown:
            found.append(Sentence(moment.bridge.sentence.text, "bridge", i))
    return found


def _bridge_scores(story: Story) -> dict[int, float]:
    return {i: moment.bridge.score for i, moment in enumerate(story.moments) if moment.bridge}
