"""Name the well-known sights in a story's new photos."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vistdesk.album.copies import open_photo
from vistdesk.album.pick.looks import GLANCE
from vistdesk.album.places.sights import sight_in, sights_near
from vistdesk.method.protocols import ImageTextModel
from vistdesk.story.value import Story


def with_sights(story: Story, copies: Path, load: Callable[[], ImageTextModel | None]) -> Story:
    """Only photos that no model has seen are looked at, so no sentence that is written goes stale."""
    new = [moment for moment in story.moments if not (moment.caption.generated or moment.sentence.generated)]
    places = [(moment, near) for moment in new if (near := sights_near(moment.photo.position))]
    if not (places and (model := load())):
        return story
    for moment, near in places:
        with suppress(OSError):  # the pipeline says which copy is missing
            (vector,) = model.embed_photos([open_photo(moment.photo, copies, GLANCE)])
            photo = replace(moment.photo, landmark=sight_in(vector, near, model.embed_texts))
            story = story.with_moment(replace(moment, photo=photo))
    return story
