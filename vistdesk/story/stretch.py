"""Stretch a story from N to 2N-1 sentences by showing its best bridges. No model is needed."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from vistdesk.story.value import Bridge, Moment, Story
from vistdesk.system.errors import VistdeskError


@dataclass(frozen=True)
class Sentence:
    text: str
    kind: Literal["photo", "bridge"]
    photo: int
    """The index of its photo or, for a bridge, of the photo before it."""


def ranked_bridges(story: Story) -> list[int]:
    """The photos that a bridge follows: first those that the user asked for, and then each in its turn."""
    moments = story.moments
    return sorted(_in_turn(story), key=lambda i: not _is_asked_for(moments[i]))


def length_range(story: Story) -> tuple[int, int]:
    return len(story.moments), len(story.moments) + len(_in_turn(story))


def recommended_length(story: Story) -> int:
    """The length at which the bridges add most."""
    merits = list(accumulate((bridge.score for bridge in _in_turn(story).values()), initial=0.0))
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
        if length > (most := len(story.moments) + len(_open_gaps(story))):
            raise VistdeskError(
                f"The length {length} is out of range: without its deleted bridges, the story has at most {most}."
            )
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


def is_bridged(story: Story, photo: str) -> bool:
    """Whether a bridge follows this photo at the current length."""
    place = story.moments.index(story.moment(photo))
    return any((sentence.kind, sentence.photo) == ("bridge", place) for sentence in sentences(story))


def _open_gaps(story: Story) -> dict[int, Moment]:
    """The last photo has no gap. It may hold the user's own bridge, unseen, until a photo follows it again."""
    return {i: moment for i, moment in enumerate(story.moments[:-1]) if moment.gap != "deleted"}


def _in_turn(story: Story) -> dict[int, Bridge]:
    bridges = [(i, moment.bridge) for i, moment in _open_gaps(story).items() if moment.bridge]
    return dict(sorted(bridges, key=lambda entry: entry[1].turn))


def _is_asked_for(moment: Moment) -> bool:
    bridge = moment.bridge
    return moment.gap == "wanted" or bool(bridge and (bridge.chosen or bridge.sentence.is_fixed))
