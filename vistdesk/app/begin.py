"""Begin a story, from photos or from captions. The window, the command line and the API all come by here."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path

from vistdesk.album.cards import card
from vistdesk.album.photo import readable_path
from vistdesk.album.pick.picks import Chosen
from vistdesk.story import edits
from vistdesk.story.cast import cast_of, present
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
    notes: Mapping[Path, str] = field(default_factory=dict)
    who: Mapping[Path, Sequence[str]] = field(default_factory=dict)
    """The names of those who are in each of these photos."""
    cover: Path | None = None

    @property
    def named(self) -> tuple[Path, ...]:
        """The photos that these options speak of."""
        return tuple(dict.fromkeys([*self.notes, *self.who, *filter(None, [self.cover])]))


def begin_story(found: Chosen, options: StoryOptions) -> Story:
    """A story with nothing written yet. Bad options are refused here, before any model loads."""
    story = new_story(found.photos, options.settings, options.title, found.skipped, found.companions)
    for file, note in options.notes.items():
        story = edits.with_note(story, _moment_of(story, file).photo.id, note)
    for file, names in options.who.items():
        moment = _moment_of(story, file)
        story = edits.with_people(story, moment.photo.id, [_known(story, moment, name) for name in names])
    if options.cover:
        story = edits.with_cover(story, _moment_of(story, options.cover).photo.id)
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


def _moment_of(story: Story, file: Path) -> Moment:
    for moment in story.moments:
        if os.path.realpath(moment.photo.path) == os.path.realpath(readable_path(file)):
            return moment
    raise VistdeskError(f"{readable_path(file)}: it is not one of the story's photos.")


def _known(story: Story, moment: Moment, name: str) -> str:
    if there := present([name := checked("name", name)], moment.photo.people, "", cast_of(story.settings.people)):
        return there[0].name
    raise VistdeskError(f"{moment.photo.path}: “{name}” is not among the story's people. Add the name to them.")
