"""Begin a story, from photos or from captions. The window, the command line and the API all come by here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path

from vistdesk.album.cards import card
from vistdesk.album.pick.picks import Chosen
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.limits import MAX_PHOTOS, checked
from vistdesk.story.stretch import stretched
from vistdesk.story.value import Moment, Settings, Story, Text, new_story
from vistdesk.system.errors import VistdeskError


@dataclass(frozen=True)
class StoryOptions:
    settings: Settings = field(default_factory=Settings)
    title: str = ""
    length: int | None = None
    weights: Weights = DEFAULT_WEIGHTS


def begin_story(found: Chosen, options: StoryOptions) -> Story:
    """A story with nothing written yet. Bad options are refused here, before any model loads."""
    story = new_story(found.photos, options.settings, options.title, found.skipped, found.companions)
    return stretched(replace(story, weights=options.weights), options.length)


def begin_from_captions(captions: Mapping[str, str], copies: Path, options: StoryOptions) -> Story:
    """A story with a card in place of each photo. The keys say where each caption came from."""
    if len(captions) > MAX_PHOTOS:
        raise VistdeskError(f"{list(captions)[MAX_PHOTOS]}: a story holds at most {MAX_PHOTOS} captions.")
    moments = []
    for number, (source, typed) in enumerate(captions.items()):
        try:
            caption = checked("caption", typed)
        except VistdeskError as error:
            raise VistdeskError(f"{source}: {error}") from error
        moments.append(Moment(card(caption, number, source, copies), caption=Text(edited=caption)))
    return reduce(Story.with_moment, moments, begin_story(Chosen(tuple(m.photo for m in moments)), options))
