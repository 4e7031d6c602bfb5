"""What a user can change about how a story is presented. None of it gives the models work."""

from collections.abc import Collection
from dataclasses import replace

from vistdesk.story.limits import MAX_SENTENCE, checked
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError


def with_dedication(story: Story, typed: str) -> Story:
    return replace(story, dedication=checked("dedication", typed, MAX_SENTENCE))


def with_date(story: Story, typed: str) -> Story:
    return replace(story, date=checked("date", typed))


def with_full_pages(story: Story, photos: Collection[str]) -> Story:
    """These photos fill a page each, and no others are made to."""
    for moment in story.moments:
        story = story.with_moment(replace(moment, full_page=moment.photo.id in photos))
    return story


def presented(
    story: Story, *, cover: int | None, dedication: str | None, date: str | None, full_page: Collection[int]
) -> Story:
    """With those choices that are given. Photos are numbered from 1."""

    def photo(number: int) -> str:
        if type(number) is not int or not 1 <= number <= len(story.moments):
            raise VistdeskError(f"There is no photo {number!r}: the story's are 1 to {len(story.moments)}.")
        return story.moments[number - 1].photo.id

    story = story if cover is None else replace(story, cover=photo(cover))
    story = story if dedication is None else with_dedication(story, dedication)
    story = story if date is None else with_date(story, date)
    return with_full_pages(story, [*map(photo, full_page)]) if full_page else story
