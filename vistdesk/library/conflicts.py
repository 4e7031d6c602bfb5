"""Join the changes that two windows made to one story, and tell when one of them would be lost."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, get_args

from vistdesk.album.photo import Photo
from vistdesk.story.edits import arranged
from vistdesk.story.graph import Graph
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.story.value import Chapter, Moment, Story

_WHOLE = (Graph, Photo)
"""Their fields depend on each other, as a photo's size does on its turns."""


def merged(theirs: Story, base: Story, ours: Story, *, yielding: bool = False) -> Story:
    """Both were made from `base`. Where they clash ours wins, unless it is `yielding` or only the models made it."""
    if theirs == base:
        return ours
    winner, loser = (ours, theirs) if is_edited(ours, base) and not yielding else (theirs, ours)
    story: Story = _merged(winner, base, loser)
    if not _photos(winner.chapters) == _photos(base.chapters) == _photos(loser.chapters):
        story = replace(arranged(story, _moments(winner, base, loser)), chosen_length=story.chosen_length)
    return replace(story, settled=story.settled and ours.settled and theirs.settled)


def is_edited(story: Story, base: Story) -> bool:
    return _choices(story) != _choices(base)


def loses(story: Story, theirs: Story, base: Story) -> bool:
    """Whether the story lacks something that a user did to make `theirs` of `base`."""
    kept, before, choices = _choices(story), _choices(base), _choices(theirs)
    del choices["order"]
    return any(choice and choice not in (before.get(key), kept.get(key)) for key, choice in choices.items())


def _merged(winner: Any, base: Any, loser: Any) -> Any:
    sides = winner, base, loser
    if winner == base:
        return loser
    if loser == base or isinstance(winner, _WHOLE):
        return winner
    if all(map(is_dataclass, sides)):
        parts = {field.name: _merged(*(getattr(side, field.name) for side in sides)) for field in fields(winner)}
        return replace(winner, **parts)
    if _photos(winner) and _photos(winner) == _photos(base) == _photos(loser):
        return tuple(map(_merged, *sides))
    return winner


def _moments(*sides: Story) -> list[Moment]:
    """Of the winner, the base and the loser, photo by photo: with those that either added, and less those removed."""
    winner, base, loser = ({moment.photo.id: moment for moment in side.moments} for side in sides)
    order = [*loser, *winner] if list(winner) == list(base) else [*winner, *loser]
    moments = []
    for photo in dict.fromkeys(order):
        if photo not in base:
            moments.append(winner.get(photo) or loser[photo])
        elif photo in winner and photo in loser:
            moments.append(_merged(winner[photo], base[photo], loser[photo]))
        elif _made_of(kept := winner.get(photo) or loser[photo]) != _made_of(base[photo]):
            moments.append(kept)  # one removed it while the other wrote about it
    return moments[:MAX_PHOTOS] or list(winner.values())


def _photos(parts: Any) -> list[object]:
    """Of chapters or moments, which can be joined one by one if they are the same ones."""
    if not (isinstance(parts, tuple) and all(isinstance(part, Chapter | Moment) for part in parts)):
        return []
    return [_photos(part.moments) if isinstance(part, Chapter) else part.photo.id for part in parts]


def _choices(story: Story) -> dict[object, object]:
    """What the user typed or chose, by its place. Moving the slider is too slight a choice to keep a story for."""
    return dict(_chosen(replace(story, chosen_length=None), ())) | {"order": [photo.id for photo in story.photos]}


def _made_of(moment: Moment) -> dict[object, object]:
    return dict(_chosen(moment, ()))


def _chosen(value: Any, place: tuple[object, ...]) -> Iterator[tuple[object, object]]:
    """Every field that is neither marked as `Made` nor left empty. A moment's place is its photo, wherever it moves."""
    if _photos(value):
        for number, part in enumerate(value):
            yield from _chosen(part, (part.photo.id,) if isinstance(part, Moment) else (*place, number))
    elif is_dataclass(value) and not isinstance(value, _WHOLE):
        for field in fields(value):
            part = getattr(value, field.name)
            if "made" not in get_args(field.type) and (part or part != field.default):
                yield from _chosen(part, (*place, field.name))
    else:
        yield place, value
