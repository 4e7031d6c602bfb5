"""The Story: an immutable value that holds what the user gave and everything made from it.

Each thing that a model made keeps its `basis`, a fingerprint of what it was made from. The pipeline
makes it again when that no longer matches. The library stores these classes field by field, so a new
field needs a default, and any other change needs a migration.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from vistdesk.album.photo import Photo, Skipped
from vistdesk.errors import VistdeskError
from vistdesk.story.graph import Graph

MAX_PHOTOS = 12
MAX_DETAIL = 200
"""The most characters in the people, place, occasion or title. It keeps the prompt bounded."""

Voice = Literal["we", "I", "they"]
Tone = Literal["warm", "plain", "playful"]


@dataclass(frozen=True)
class Settings:
    voice: Voice = "we"
    tone: Tone = "warm"
    people: str = ""
    place: str = ""
    occasion: str = ""
    seed: int = 0


@dataclass(frozen=True)
class Text:
    """A model's words and the user's, kept apart so that neither overwrites the other."""

    generated: str = ""
    edited: str | None = None
    basis: str = ""
    score: float = 0.0
    """The writer's mean log-probability for each token of `generated`."""

    @property
    def text(self) -> str:
        return self.generated if self.edited is None else self.edited

    def is_stale(self, basis: str) -> bool:
        return self.edited is None and self.basis != basis


@dataclass(frozen=True)
class Commonsense:
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    basis: str = ""


@dataclass(frozen=True)
class Bridge:
    """A sentence for the gap between the photo that holds it and the photo `to`."""

    to: str
    idea: str
    sentence: Text


@dataclass(frozen=True)
class Moment:
    """One photo in a story."""

    photo: Photo
    note: str = ""
    caption: Text = Text()
    themes: tuple[str, ...] = ()
    commonsense: Commonsense = Commonsense()
    sentence: Text = Text()
    bridge: Bridge | None = None


@dataclass(frozen=True)
class Chapter:
    moments: tuple[Moment, ...]
    occasion: Text = Text()
    graph: Graph = Graph()


@dataclass(frozen=True)
class Story:
    chapters: tuple[Chapter, ...]
    settings: Settings = Settings()
    title: Text = Text()
    chosen_length: int | None = None
    """None follows the recommended length."""
    skipped: tuple[Skipped, ...] = ()
    models: tuple[tuple[str, str], ...] = ()
    """The name and revision of each model that made the story."""

    @property
    def moments(self) -> tuple[Moment, ...]:
        return tuple(moment for chapter in self.chapters for moment in chapter.moments)

    @property
    def is_told(self) -> bool:
        return bool(self.title.text) and all(moment.sentence.text for moment in self.moments)

    def with_moment(self, moment: Moment) -> "Story":
        """Put `moment` in place of the one that has the same photo."""
        chapters = (
            replace(chapter, moments=tuple(moment if m.photo.id == moment.photo.id else m for m in chapter.moments))
            for chapter in self.chapters
        )
        return replace(self, chapters=tuple(chapters))

    def with_chapter(self, index: int, chapter: Chapter) -> "Story":
        return replace(self, chapters=(*self.chapters[:index], chapter, *self.chapters[index + 1 :]))


def new_story(
    photos: Iterable[Photo], settings: Settings | None = None, title: str = "", skipped: Iterable[Skipped] = ()
) -> Story:
    """A story with nothing written yet, for the pipeline to fill in."""
    return Story(
        chapters=(Chapter(tuple(Moment(photo) for photo in photos)),),
        settings=tidied(settings or Settings()),
        title=Text(edited=_detail("title", title) or None),
        skipped=tuple(skipped),
    )


def retold(story: Story, settings: Settings) -> Story:
    """The story with all that was seen and planned, but without the writer's words."""
    for moment in story.moments:
        bridge = moment.bridge if moment.bridge and moment.bridge.sentence.edited is not None else None
        story = story.with_moment(replace(moment, sentence=Text(edited=moment.sentence.edited), bridge=bridge))
    return replace(story, settings=tidied(settings), title=Text(edited=story.title.edited), chosen_length=None)


def tidied(settings: Settings) -> Settings:
    """The settings with what the user typed checked, and free of stray spaces."""
    return replace(
        settings,
        people=_detail("list of people", settings.people),
        place=_detail("place", settings.place),
        occasion=_detail("occasion", settings.occasion),
    )


def _detail(name: str, typed: str) -> str:
    text = " ".join(typed.split())
    if len(text) > MAX_DETAIL:
        raise VistdeskError(f"The {name} has {len(text)} characters, and the limit is {MAX_DETAIL}. Shorten it.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise VistdeskError(f"The {name} is not valid text. Set the terminal to UTF-8 and type it again.")
    return text
