"""What a story that is sent may hold: what its reader sees, and what stretching and steering need.

Each field of the stored story is named here as sent or as private. One that is not named is not sent.
"""

from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from typing import Any

from vistdesk.album.photo import Crop, Photo
from vistdesk.export.job import Caution, Job
from vistdesk.method.upgrade import restamped
from vistdesk.story.evidence import evidence_of
from vistdesk.story.graph import Edge, Graph, Node
from vistdesk.story.stretch import is_bridged, sentences
from vistdesk.story.value import Bridge, Chapter, Commonsense, Idea, Moment, Rival, Settings, Steering, Story, Text
from vistdesk.text.words import naming_stems


@dataclass(frozen=True)
class Fields:
    sent: str
    private: str = ""


FIELDS: dict[type, Fields] = {
    Story: Fields("chapters settings title chosen_length settled weights cover dedication date", "skipped picking"),
    Settings: Fields("voice tone people place occasion seed", "about"),
    Chapter: Fields("moments occasion graph heading solemn"),
    Moment: Fields(
        "photo companions caption themes tags details commonsense steering sentence bridge gap people landmark "
        "full_page",
        "note facts aside",
    ),
    Photo: Fields(
        "id width height taken place turns clock precision landmark crop brightened",
        "path position camera description people",
    ),
    Crop: Fields("box whole"),
    # A model's name can be a folder or a server's address.
    Text: Fields("generated edited basis score draw kept", "others by"),
    Commonsense: Fields("before after basis"),
    Steering: Fields("pinned banned typed"),
    Idea: Fields("side text"),
    Bridge: Fields("to idea sentence score turn rivals chosen"),
    Rival: Fields("idea source perplexity"),
    Graph: Fields("nodes edges path basis"),
    Node: Fields("id kind text photo state"),
    Edge: Fields("source target weight"),
}
_COMMON_SOURCES = ("commonsense", "knowledge", "sight", "time", "detail")
"""A rival idea from any other tells of the owner's words, their relations or a photo that they left out."""


def story_to_send(job: Job) -> Story:
    return job.story if job.everything else without_private(job.story)


def caution(job: Job) -> list[Caution]:
    where = ", the GPS positions where they were taken," * any(photo.position for photo in job.story.photos)
    held = f"This file holds the paths of your photos{where} and your notes. Keep it to yourself."
    return [Caution("private", held)] * job.everything


def without_private(story: Story) -> Story:
    about = bool(story.settings.about)
    chapters = tuple(
        replace(
            chapter,
            moments=tuple(_moment(story, moment) for moment in chapter.moments),
            heading=_kept(chapter.heading, about) if len(story.chapters) > 1 else Text(),
        )
        for chapter in story.chapters
    )
    sent: Story = _allowed(replace(story, chapters=chapters, title=_kept(story.title, about)))
    return restamped(sent) if story.settled else sent


def _moment(story: Story, moment: Moment) -> Moment:
    """Without what the user overruled or deleted."""
    photo, bridge, about = moment.photo, moment.bridge, bool(story.settings.about)
    evidence = evidence_of(moment)
    tells_about = bool(bridge and any(rival.idea == bridge.idea and rival.source == "about" for rival in bridge.rivals))
    private = not is_bridged(story, photo.id) and (tells_about or bool(bridge and _gives_away(story, bridge)))
    if bridge and moment.gap != "deleted" and moment is not story.moments[-1] and not private:
        idea = bridge.idea if bridge.sentence.edited is None and not tells_about else ""
        rivals = tuple(rival for rival in bridge.rivals if rival.source in _COMMON_SOURCES or rival.idea == idea)
        sentence = _kept(bridge.sentence, about and is_bridged(story, photo.id))
        bridge = replace(bridge, idea=idea, rivals=rivals, sentence=sentence, chosen=idea and bridge.chosen)
    else:
        bridge = None
    return replace(
        moment,
        photo=photo if moment.landmark is None else replace(photo, landmark=""),
        themes=moment.themes if moment.caption.edited is None else (),
        tags=evidence.tags,
        details=evidence.details,
        sentence=_kept(moment.sentence, about or bool(moment.note or photo.description or photo.people)),
        bridge=bridge,
    )


def _gives_away(story: Story, bridge: Bridge) -> bool:
    """Whether it has a word of the owner's own that the reader is not shown. The writer read them all."""
    typed = " ".join([story.settings.about, *(moment.note for moment in story.moments)])
    if not (words := naming_stems(typed) & naming_stems(bridge.sentence.text)):
        return False
    return not words <= naming_stems(" ".join(sentence.text for sentence in sentences(story)))


def _kept(text: Text, from_private: bool) -> Text:
    """Words that were written from something private would be written again without it, at the first edit."""
    return replace(text, kept=True) if from_private and text.edited is None else text


def _allowed(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_allowed, value))
    if not is_dataclass(value) or isinstance(value, type):
        return value
    if isinstance(value, Text) and value.edited is not None:
        return Text(edited=value.edited, kept=value.kept)
    sent = FIELDS[type(value)].sent.split()
    blank = {field.name: "" for field in fields(value) if field.default is field.default_factory is MISSING}
    return type(value)(**blank | {name: _allowed(getattr(value, name)) for name in sent})
