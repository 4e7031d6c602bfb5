"""What a user can do to a story. Each gives a new story, unsettled if the models have work to do on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from vistdesk.album.photo import Box, Photo
from vistdesk.album.pick.picks import MAX_COMPANIONS, Chosen
from vistdesk.story.chapters import divide
from vistdesk.story.graph import Weights
from vistdesk.story.limits import MAX_PHOTOS, MAX_SENTENCE, checked
from vistdesk.story.planning import rerouted
from vistdesk.story.stretch import current_length, is_bridged, ranked_bridges
from vistdesk.story.value import Chapter, Idea, Moment, Settings, Steering, Story, Text, new_moment, tidied
from vistdesk.system.errors import VistdeskError
from vistdesk.text.words import stems

Part = Literal["photo", "bridge"]
"""A photo's own sentence, or the bridge after it."""


def with_title(story: Story, typed: str) -> Story:
    return _owed(replace(story, title=_edited(story.title, checked("title", typed))), story.title, typed)


def with_heading(story: Story, number: int, typed: str) -> Story:
    old = story.chapters[number]
    chapter = replace(old, heading=_edited(old.heading, checked("heading", typed)))
    return _owed(story.with_chapter(number, chapter), old.heading, typed)


def with_sentence(story: Story, photo: str, part: Part, typed: str) -> Story:
    """Put the user's words in place of the writer's. No words bring the writer's back."""
    old = text_of(story.moment(photo), part)
    return _owed(_with_text(story, photo, part, _edited(old, checked("sentence", typed, MAX_SENTENCE))), old, typed)


def with_runner_up(story: Story, photo: str, part: Part, sentence: str) -> Story:
    """Take another of the writer's sentences. The one that stood becomes a runner-up."""
    old = text_of(story.moment(photo), part)
    return story if old.edited is not None else _with_text(story, photo, part, _swapped(old, sentence))


def with_kept(story: Story, photo: str, part: Part, kept: bool) -> Story:
    """A sentence that was kept may have fallen behind, so letting it go gives the writer work."""
    old = text_of(story.moment(photo), part)
    if kept == old.kept or not old.text:
        return story
    story = _with_text(story, photo, part, replace(old, kept=kept))
    return story if kept else _unsettled(story)


def another_sentence(story: Story, photo: str, part: Part) -> Story:
    old = text_of(story.moment(photo), part)
    return story if old.is_fixed else _unsettled(_with_text(story, photo, part, replace(old, draw=old.draw + 1)))


def another_story(story: Story) -> Story:
    return with_settings(story, replace(story.settings, seed=(story.settings.seed + 1) % 2**63))


def with_settings(story: Story, settings: Settings) -> Story:
    settings = tidied(settings)
    if settings == story.settings:
        return story
    changed = _unsettled(replace(story, settings=settings))
    return changed if settings.about == story.settings.about else replace(changed, chosen_length=None)  # to tell it all


def with_weights(story: Story, weights: Weights) -> Story:
    return story if weights == story.weights else _unsettled(replace(story, weights=weights))


def with_bridge(story: Story, photo: str) -> Story:
    """Show a bridge after this photo, beside those that are shown. If there is none, the writer is asked for one."""
    moment = story.moment(photo)
    if moment is story.moments[-1]:
        raise VistdeskError("A linking sentence stands between two photos, and this one is the last.")
    return _showing(story, replace(moment, gap="wanted"))


def without_bridge(story: Story, photo: str) -> Story:
    """No other takes its place, and no length brings it back. The user's own words go with it."""
    moment = story.moment(photo)
    length = current_length(story) - is_bridged(story, photo)
    bridge = moment.bridge if moment.bridge and not moment.bridge.sentence.is_fixed else None
    return replace(story.with_moment(replace(moment, gap="deleted", bridge=bridge)), chosen_length=length)


def with_bridge_idea(story: Story, photo: str, idea: str) -> Story:
    """Show the bridge after this photo, and have it express this idea. With none, the scorer chooses again."""
    moment = story.moment(photo)
    if not moment.bridge or moment.bridge.chosen == idea or moment is story.moments[-1]:
        return story
    if moment.bridge.sentence.is_fixed:
        raise VistdeskError("You wrote or kept this bridge. Let it go in the Story view to have another written.")
    bridge = replace(moment.bridge, chosen=idea)
    if idea:
        gap = "open" if moment.gap == "deleted" else moment.gap
        return replace(_showing(story, replace(moment, bridge=bridge, gap=gap)), settled=False)
    if bridge.rivals and bridge.rivals[0].idea != bridge.idea:
        bridge = replace(bridge, sentence=replace(bridge.sentence, basis=""))
    length = current_length(story)
    return replace(story.with_moment(replace(moment, bridge=bridge)), settled=False, chosen_length=length)


def with_caption(story: Story, photo: str, typed: str) -> Story:
    moment = story.moment(photo)
    caption = _edited(moment.caption, checked("caption", typed))
    return _corrected(story, replace(moment, caption=caption), caption.text)


def with_note(story: Story, photo: str, typed: str) -> Story:
    note = checked("note", typed)
    return _corrected(story, replace(story.moment(photo), note=note), note)


def with_landmark(story: Story, photo: str, typed: str) -> Story:
    """No words say that the photo shows no sight."""
    moment, name = story.moment(photo), checked("sight", typed)
    return _changed(story, replace(moment, landmark=None if name == moment.photo.landmark else name))


def with_people(story: Story, photo: str, names: Iterable[str]) -> Story:
    """Say who is in the photo. From then on, its file and its note tick nobody."""
    return _changed(story, replace(story.moment(photo), people=tuple(dict.fromkeys(names))))


def turned(story: Story, photo: str, quarters: int) -> Story:
    moment = story.moment(photo)
    return _changed(story, replace(moment, photo=moment.photo.turned(quarters)))


def cropped(story: Story, photo: str, box: Box) -> Story:
    moment = story.moment(photo)
    return story.with_moment(replace(moment, photo=moment.photo.cropped(box)))


def brightened(story: Story, photo: str, wanted: bool) -> Story:
    moment = story.moment(photo)
    return story.with_moment(replace(moment, photo=replace(moment.photo, brightened=wanted)))


def with_cover(story: Story, photo: str) -> Story:
    return replace(story, cover=photo)


def with_photos(
    story: Story, photos: Iterable[Photo], companions: Mapping[str, tuple[Photo, ...]] | None = None
) -> Story:
    """Add those that the story does not have yet, at its end, and new companions wherever there is room.

    A companion that is added gets a sentence of its own, and is not shown twice.
    """
    have = {moment.photo.id for moment in story.moments}
    moments = [*story.moments, *(new_moment(photo) for photo in photos if photo.id not in have)]
    told = {moment.photo.id for moment in moments}
    shown = told | {photo.id for moment in moments for photo in moment.companions}
    for i, moment in enumerate(moments):
        beside = [photo for photo in moment.companions if photo.id not in told]
        beside += [photo for photo in (companions or {}).get(moment.photo.id, ()) if photo.id not in shown]
        moments[i] = replace(moment, companions=tuple(beside[:MAX_COMPANIONS]))
    if len(moments) > MAX_PHOTOS:
        raise VistdeskError(f"That makes {len(moments)} photos, and a story holds {MAX_PHOTOS}. Choose fewer.")
    return arranged(story, moments)


def repicked(story: Story, found: Chosen, album: Collection[str]) -> Story:
    """Of the photos whose IDs are in `album`, the story has those that were found, turned as they are.

    Those that stay keep their words and their order. A new one goes after the pick that precedes it in the album.
    """
    shown, picks = {photo.id: photo for photo in story.photos}, [photo.id for photo in found.photos]
    moments, order = {moment.photo.id: moment for moment in story.moments}, [m.photo.id for m in story.moments]

    def own(photo: Photo) -> Photo:
        old = shown.get(photo.id, photo)
        return old.turned(photo.turns - old.turns)

    for place, photo in enumerate(found.photos):
        if photo.id not in order:
            first = next((i for i, other in enumerate(order) if other in album), len(order))
            order.insert(order.index(picks[place - 1]) + 1 if place else first, photo.id)
        moment = moments.get(photo.id) or new_moment(photo)
        beside = [*map(own, found.companions.get(photo.id, ())), *(p for p in moment.companions if p.id not in album)]
        moments[photo.id] = replace(moment, photo=own(photo), companions=tuple(beside[:MAX_COMPANIONS]))
    gone = [photo for photo in order if photo in album and photo not in picks]
    story = _doubting_titles(story, set().union(*(_only_in(story, photo) for photo in gone)))
    return arranged(story, [moments[photo] for photo in order if photo not in gone])


def without_photo(story: Story, photo: str) -> Story:
    rest = [moment for moment in story.moments if moment.photo.id != photo]
    if not rest:
        raise VistdeskError("A story needs at least one photo. Add another first, or delete the story.")
    return arranged(_doubting_titles(story, _only_in(story, photo)), rest)


def without_companion(story: Story, photo: str, companion: str) -> Story:
    moment = story.moment(photo)
    return story.with_moment(replace(moment, companions=tuple(p for p in moment.companions if p.id != companion)))


def moved(story: Story, photo: str, place: int) -> Story:
    moments = [moment for moment in story.moments if moment.photo.id != photo]
    moments.insert(max(place, 0), story.moment(photo))
    return arranged(story, moments)


def pinned(story: Story, photo: str, idea: Idea) -> Story:
    """Make the path take this idea, in place of any pinned on its side. An idea that the graph lacks is added."""
    moment = story.moment(photo)
    idea = replace(idea, text=checked("idea", idea.text))
    if not idea.text:
        return story
    old = moment.steering
    known = idea in old.typed or idea.text in getattr(moment.commonsense, idea.side)
    steering = Steering(
        pinned=(*(other for other in old.pinned if other.side != idea.side), idea),
        banned=_without(old.banned, idea),
        typed=old.typed if known else (*old.typed, idea),
    )
    return _changed(story, replace(moment, steering=steering))


def banned(story: Story, photo: str, idea: Idea) -> Story:
    moment = story.moment(photo)
    old = moment.steering
    steering = replace(old, pinned=_without(old.pinned, idea), banned=(*_without(old.banned, idea), idea))
    return _changed(story, replace(moment, steering=steering))


def released(story: Story, photo: str, idea: Idea) -> Story:
    """Take back a pin or a ban."""
    moment = story.moment(photo)
    old = moment.steering
    steering = replace(old, pinned=_without(old.pinned, idea), banned=_without(old.banned, idea))
    return _changed(story, replace(moment, steering=steering))


def text_of(moment: Moment, part: Part) -> Text:
    if part == "photo":
        return moment.sentence
    return moment.bridge.sentence if moment.bridge else Text()


def _with_text(story: Story, photo: str, part: Part, text: Text) -> Story:
    moment = story.moment(photo)
    if part == "photo":
        return story.with_moment(replace(moment, sentence=text))
    return story.with_moment(replace(moment, bridge=moment.bridge and replace(moment.bridge, sentence=text)))


def _edited(old: Text, typed: str) -> Text:
    return replace(old, edited=typed if typed and typed != old.generated else None)


def _swapped(old: Text, words: str) -> Text:
    others = tuple(old.generated if other == words else other for other in old.others)
    return replace(old, generated=words, others=others)


def _showing(story: Story, moment: Moment) -> Story:
    """With this moment, at a length that has its bridge."""
    length = current_length(story) + (not is_bridged(story, moment.photo.id))
    story = story.with_moment(moment)
    if not moment.bridge:
        return replace(story, settled=False, chosen_length=length)
    needed = len(story.moments) + ranked_bridges(story).index(story.moments.index(moment)) + 1
    return replace(story, chosen_length=max(length, needed))


def _corrected(story: Story, moment: Moment, said: str) -> Story:
    """The user has `said` what a photo shows. A title or a bridge that calls it something else is written again."""
    if moment == story.moment(moment.photo.id):
        return story
    doubted = _only_in(story, moment.photo.id) - set(stems(said))
    story = _doubting_titles(_changed(story, moment), doubted)
    for other in story.moments:
        if (bridge := other.bridge) and moment.photo.id in (other.photo.id, bridge.to):
            story = _with_text(story, other.photo.id, "bridge", _doubting(bridge.sentence, doubted))
    return story


def _only_in(story: Story, photo: str) -> set[str]:
    """The stems that this photo's caption and note have, and no other's."""
    told = {moment.photo.id: set(stems(f"{moment.caption.text} {moment.note}")) for moment in story.moments}
    return told.pop(photo).difference(*told.values())


def _doubting_titles(story: Story, doubted: set[str]) -> Story:
    chapters = tuple(replace(chapter, heading=_doubting(chapter.heading, doubted)) for chapter in story.chapters)
    return replace(story, title=_doubting(story.title, doubted), chapters=chapters)


def _doubting(text: Text, doubted: set[str]) -> Text:
    return replace(text, basis="") if doubted.intersection(stems(text.generated)) else text


def _owed(story: Story, old: Text, typed: str) -> Story:
    """While the user's words stood, the writer's were not kept up to date."""
    return _unsettled(story) if old.edited is not None and not typed.strip() else story


def _without(ideas: tuple[Idea, ...], idea: Idea) -> tuple[Idea, ...]:
    return tuple(other for other in ideas if other != idea)


def _changed(story: Story, moment: Moment) -> Story:
    if moment == story.moment(moment.photo.id):
        return story
    story = story.with_moment(moment)
    chapters = tuple(rerouted(chapter) if moment in chapter.moments else chapter for chapter in story.chapters)
    return _unsettled(replace(story, chapters=chapters))


def arranged(story: Story, moments: list[Moment]) -> Story:
    """The story with these moments, showing as many bridges as before."""
    if tuple(moments) == story.moments:
        return story
    story = _unsettled(story)
    length = story.chosen_length and story.chosen_length + len(moments) - len(story.moments)
    following = [moment.photo.id for moment in moments[1:]] + [""]
    moments = [_followed_by(moment, to) for moment, to in zip(moments, following, strict=True)]
    return replace(story, chapters=_chaptered(moments, story.chapters), chosen_length=length)


def _followed_by(moment: Moment, to: str) -> Moment:
    """Of a bridge to another photo, only words that the user wrote or keeps stay."""
    bridge = moment.bridge
    if not bridge or bridge.to == to:
        return moment
    return replace(moment, bridge=replace(bridge, chosen="", rivals=()) if bridge.sentence.is_fixed else None)


def _chaptered(moments: list[Moment], old: Sequence[Chapter]) -> tuple[Chapter, ...]:
    """An old chapter leaves its heading to the new one that has most of its photos."""

    def shared(first: Chapter, second: Chapter) -> int:
        return len({photo.id for photo in first.photos} & {photo.id for photo in second.photos})

    new = [Chapter(tuple(moments[part.start : part.stop])) for part in divide([moment.photo for moment in moments])]
    heirs = [max(new, key=partial(shared, chapter)) for chapter in old]
    chapters = []
    for chapter in new:
        kin = max(old, key=partial(shared, chapter))
        headings = [o.heading for o, heir in zip(old, heirs, strict=True) if heir is chapter and shared(o, chapter)]
        typed = " / ".join(heading.edited for heading in headings if heading.edited)
        heading = replace(kin.heading if kin.heading in headings else Text(), edited=typed or None)
        chapter = replace(kin, moments=chapter.moments, heading=heading)
        chapters.append(chapter if chapter.photos == kin.photos else rerouted(chapter))
    return tuple(chapters)


def _unsettled(story: Story) -> Story:
    """New scores may recommend another length, so the one on screen is kept."""
    length = current_length(story) if story.is_told and story.settled else story.chosen_length
    return replace(story, settled=False, chosen_length=length)
