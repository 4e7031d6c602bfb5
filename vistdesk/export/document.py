"""What every format for readers starts from: each photo with its words, and when and where it was taken."""

import re
from dataclasses import dataclass
from pathlib import Path

from vistdesk.export.pictures import BYTES, Jpeg, Picture
from vistdesk.story.chapters import dateline
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story

_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Passage:
    picture: Picture
    companions: tuple[Picture, ...]
    sentences: tuple[str, ...]
    """The photo's own, and the bridge after it if that is shown."""
    label: str = ""
    """Such as "10:42 · Colosseum"."""
    sight: str = ""
    full_page: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.picture, *self.companions


@dataclass(frozen=True)
class Part:
    heading: str
    dateline: str
    """Both are empty in a story of one chapter."""
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Document:
    title: str
    dateline: str
    parts: tuple[Part, ...]
    dedication: str = ""
    cover: Picture | None = None
    """The user's choice."""

    @property
    def passages(self) -> list[Passage]:
        return [passage for part in self.parts for passage in part.passages]

    @property
    def text(self) -> str:
        """All that it says."""
        parts = (text for part in self.parts for text in (part.heading, part.dateline))
        passages = (text for passage in self.passages for text in (passage.label, passage.text))
        return " ".join([self.title, self.dateline, self.dedication, *parts, *passages])

    def jpegs(self, passage: Passage, side: int = 1600) -> list[Jpeg]:
        """Its photo and its companions, whole. A story of few photos gives each more bytes."""
        share = BYTES * max(40 / len(self.passages), 1) / 1.03 / (3 + len(passage.companions))
        return [passage.picture.jpeg(side, 3 * share), *(each.jpeg(side // 2, share) for each in passage.companions)]


def document_of(story: Story, copies: Path) -> Document:
    """A date that the user typed stands in for all of the camera's."""
    told, several, moments = sentences(story), len(story.chapters) > 1, story.moments
    passages = [
        Passage(
            Picture(moment.photo, copies, f"Photo {i + 1}", moment.caption.text),
            tuple(Picture(photo, copies, f"Photo {i + 1}{'bcdefgh'[n]}") for n, photo in enumerate(moment.companions)),
            tuple(printable(sentence.text) for sentence in told if sentence.photo == i),
            printable(label),
            printable(moment.sight),
            moment.full_page,
        )
        for i, (moment, label) in enumerate(zip(moments, _labels(story), strict=True))
    ]
    parts, first = [], 0
    for chapter in story.chapters:
        own = tuple(passages[first : (first := first + len(chapter.moments))])
        when = "" if story.date else dateline(chapter.photos)
        parts.append(Part(printable(chapter.heading.text) * several, printable(when) * several, own))
    photos = [moment.photo for moment in moments]
    towns = {photo.place for photo in photos if photo.place}
    return Document(
        printable(story.title.text),
        printable(story.date or dateline(photos, town=not several or len(towns) == 1)),
        tuple(parts),
        printable(story.dedication),
        next((each for passage in passages for each in passage.pictures if each.photo.id == story.cover), None),
    )


def printable(text: str) -> str:
    """Without the control characters that pasted text may bring, which XML cannot hold."""
    return _UNPRINTABLE.sub("", text)


def _labels(story: Story) -> list[str]:
    """For a story with places: each photo's time, its sight, and its town where that changes."""
    towns = {moment.photo.place for moment in story.moments} - {None}
    labels, last = [], None
    for moment in story.moments:
        photo = moment.photo
        time = f"{photo.taken:%H:%M}" if towns and photo.taken and photo.clock and not story.date else ""
        town = photo.place if len(towns) > 1 and photo.place != last else ""
        labels.append(" · ".join(filter(None, [time, moment.sight, town])))
        last = photo.place or last
    return labels
