"""Stretch a story from N to 2N-1 sentences by showing its best bridges. No model is needed."""

from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import fmean
from typing import Literal

from vistdesk.story.value import Bridge, Story
from vistdesk.system.errors import VistdeskError


@dataclass(frozen=True)
class Sentence:
    text: str
    kind: Literal["photo", "bridge"]
    photo: int
    """The index of its photo or, for a bridge, of the photo before it."""


def ranked_bridges(story: Story) -> list[int]:
    """The photos that a bridge follows: first where the user wrote it or chose its idea, and then each in its turn."""
    bridges = _in_turn(story)
    return sorted(bridges, key=lambda i: bridges[i].sentence.edited is None and not bridges[i].chosen)


def length_range(story: Story) -> tuple[int, int]:
    return len(story.moments), len(story.moments) + len(_in_turn(story))


def recommended_length(story: Story) -> int:
    """The shortest length with the lowest perplexity or, if the writer scored the bridges, the highest mean score."""
    bridges = _in_turn(story).values()
    if any(bridge.turn for bridge in bridges):
        merits = list(accumulate((bridge.score for bridge in bridges if bridge.turn), initial=0.0))
    else:
        scores = [*(moment.sentence.score for moment in story.moments), *(bridge.score for bridge in bridges)]
        merits = [fmean(scores[:length]) for length in range(len(story.moments), len(scores) + 1)]
    return len(story.moments) + merits.index(max(merits))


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


def _in_turn(story: Story) -> dict[int, Bridge]:
    bridges = [(i, moment.bridge) for i, moment in enumerate(story.moments) if moment.bridge]
    return dict(sorted(bridges, key=lambda entry: (entry[1].turn, -entry[1].score)))
