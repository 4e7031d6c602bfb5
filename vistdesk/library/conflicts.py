"""Join the changes that two windows made to one story, and tell when one of them would be lost."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from vistdesk.story.graph import Graph
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.value import Chapter, Moment, Story

_MARK = " (from another window)"


def merged(theirs: Story, base: Story, ours: Story, *, yielding: bool = False) -> Story:
    """Both were made from `base`. Where they clash ours wins, unless it is `yielding` or only the models made it."""
    if theirs == base:
        return ours
    winner, loser = (ours, theirs) if is_edited(ours, base) and not yielding else (theirs, ours)
    story: Story = _merged(winner, base, loser)
    return replace(story, settled=ours.settled and theirs.settled)


def is_edited(story: Story, base: Story) -> bool:
    return _choices(story) != _choices(base)


def loses(story: Story, theirs: Story, base: Story) -> bool:
    """Whether the story lacks something that a user did to make `theirs` of `base`."""
    kept, before = _choices(story), _choices(base)
    return any(made and made not in (before.get(key), kept.get(key)) for key, made in _choices(theirs).items())


def set_aside(story: Story) -> Story:
    title = (story.title.text or "Untitled story")[: MAX_DETAIL - len(_MARK)] + _MARK
    return replace(story, title=replace(story.title, edited=title))


def _merged(winner: Any, base: Any, loser: Any) -> Any:
    sides = winner, base, loser
    if winner == base:
        return loser
    if loser == base or isinstance(winner, Graph):
        return winner
    if all(map(is_dataclass, sides)):
        parts = {field.name: _merged(*(getattr(side, field.name) for side in sides)) for field in fields(winner)}
        return replace(winner, **parts)
    if _photos(winner) and _photos(winner) == _photos(base) == _photos(loser):
        return tuple(map(_merged, *sides))
    return winner


def _photos(parts: Any) -> list[object]:
    """Of chapters or moments, which can be joined one by one if they are the same ones."""
    if not (isinstance(parts, tuple) and all(isinstance(part, Chapter | Moment) for part in parts)):
        return []
    return [_photos(part.moments) if isinstance(part, Chapter) else part.photo.id for part in parts]


def _choices(story: Story) -> dict[object, object]:
    """What the user typed or chose. The models can make the rest again."""
    choices: dict[object, object] = {"title": story.title.edited, "weights": story.weights}
    choices |= vars(story.settings) | {"photos": [photo.id for photo in story.photos]}
    choices |= {number: chapter.heading.edited for number, chapter in enumerate(story.chapters)}
    for m in story.moments:
        bridge = (m.bridge.sentence.edited, m.bridge.chosen) if m.bridge else (None, "")
        made = (m.photo.turns, m.note, m.caption.edited, m.sentence.edited, *bridge, *vars(m.steering).values())
        choices |= {(m.photo.id, place): each for place, each in enumerate(made)}
    return choices
