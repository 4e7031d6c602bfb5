"""Tell when saving a story would overwrite what was saved from another window meanwhile."""

from dataclasses import replace

from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.value import Story

_MARK = " (from another window)"


def would_lose(stored: Story, base: Story, new: Story) -> bool:
    """`new` was made from `base`. What the models can work out again, such as a caption or a graph, is no loss."""
    return _work_in(stored) not in (_work_in(base), _work_in(new))


def set_aside(stored: Story) -> Story:
    title = (stored.title.text or "Untitled story")[: MAX_DETAIL - len(_MARK)] + _MARK
    return replace(stored, title=replace(stored.title, edited=title))


def _work_in(story: Story) -> object:
    moments = [
        (
            m.photo,
            m.companions,
            m.note,
            m.caption.edited,
            m.steering,
            m.sentence.text,
            m.bridge and m.bridge.sentence.text,
        )
        for m in story.moments
    ]
    return story.title.text, story.settings, [chapter.heading.text for chapter in story.chapters], moments
