"""The Story: an immutable value that holds what the user gave and everything made from it.

Each thing that a model made keeps its `basis`, a fingerprint of what it was made from. The pipeline
makes it again when that no longer matches. The library stores these classes field by field, so a new
field needs a default, and any other change needs a step in method/upgrade.py.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Annotated, Literal, TypeVar

from vistdesk.album.photo import Photo, Skipped
from vistdesk.story.chapters import divide
from vistdesk.story.graph import DEFAULT_WEIGHTS, Graph, Weights
from vistdesk.story.limits import MAX_ABOUT, MAX_DETAIL, MAX_PEOPLE, checked
from vistdesk.text.words import themes_in

T = TypeVar("T")
Made = Annotated[T, "made"]
"""Marks a field that can be made again. Any other is the user's, and must outlast a merge of two windows' changes."""

Voice = Literal["we", "I", "they"]
Tone = Literal["warm", "plain", "playful"]
Side = Literal["before", "after"]
Source = Literal["commonsense", "knowledge", "user", "photo", "about", "sight", "time", "detail"]
"""Where a bridge's idea is from. "photo" is one that was not picked, and "about" the owner's words about the day."""
Credits = tuple[tuple[str, str], ...]
"""The name and revision of each of some models."""
Gap = Literal["open", "wanted", "deleted"]
"""What the user asks of the bridge after a photo."""


@dataclass(frozen=True)
class Settings:
    voice: Voice = "we"
    tone: Tone = "warm"
    people: str = ""
    place: str = ""
    occasion: str = ""
    seed: int = 0
    about: str = ""
    """The owner's few sentences about the day."""


@dataclass(frozen=True)
class Text:
    """A model's words and the user's, kept apart so that neither overwrites the other."""

    generated: Made[str] = ""
    edited: str | None = None
    basis: Made[str] = ""
    score: Made[float] = 0.0
    """The writer's mean log-probability for each token of `generated`."""
    draw: Made[int] = 0
    """How often the user has asked for other words or, of a caption, for another story."""
    others: Made[tuple[str, ...]] = ()
    """The runners-up to `generated`, the best first."""
    kept: bool = False
    """Whether the user has asked that nothing rewrites it."""
    by: Made[Credits] = ()

    @property
    def text(self) -> str:
        return self.generated if self.edited is None else self.edited

    @property
    def is_fixed(self) -> bool:
        """Whether the user wrote it or keeps it."""
        return self.edited is not None or self.kept

    def is_stale(self, basis: str) -> bool:
        return not self.is_fixed and self.basis != basis


@dataclass(frozen=True)
class Commonsense:
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    basis: str = ""


@dataclass(frozen=True)
class Idea:
    side: Side
    text: str


@dataclass(frozen=True)
class Steering:
    """What the user asks of a photo's stretch of the path. Each side has at most one pin."""

    pinned: tuple[Idea, ...] = ()
    banned: tuple[Idea, ...] = ()
    typed: tuple[Idea, ...] = ()


@dataclass(frozen=True)
class Rival:
    """An idea that could bridge a gap."""

    idea: str
    source: Source
    perplexity: float
    """Of the story's terms with this bridge alone. Lower is better."""


@dataclass(frozen=True)
class Bridge:
    """A sentence for the gap between the photo that holds it and the photo `to`."""

    to: Made[str]
    idea: Made[str]
    sentence: Text
    score: Made[float]
    """What it adds: above 0 it is recommended. Score and turn outlast a retry, so that it stays in sight."""
    turn: Made[int] = 0
    """Its place among the bridges, from 1."""
    rivals: Made[tuple[Rival, ...]] = ()
    """The best first, and its own idea among them."""
    chosen: str = ""
    """The idea that the user asked for."""


@dataclass(frozen=True)
class Moment:
    """One photo in a story."""

    photo: Photo
    companions: tuple[Photo, ...] = ()
    """Shown beside it, without sentences of their own."""
    note: str = ""
    caption: Text = Text()
    themes: Made[tuple[str, ...]] = ()
    tags: Made[tuple[str, ...]] = ()
    details: Made[tuple[str, ...]] = ()
    """Read these three through `evidence_of` and `shown_themes`."""
    facts: Made[tuple[str, ...]] = ()
    """What the owner said about the day that its sentence tells."""
    aside: Made[str] = ""
    """And that the bridge after it tells."""
    commonsense: Made[Commonsense] = Commonsense()
    steering: Steering = Steering()
    sentence: Text = Text()
    bridge: Bridge | None = None
    gap: Gap = "open"
    people: tuple[str, ...] | None = None
    """The names that the user ticked. With None, those in the photo's file and in its note count."""
    landmark: str | None = None
    """What the user calls the sight in it. With None, the photo's own counts."""
    full_page: bool = False
    """Whether the user asked that it fills a page of the book."""

    @property
    def sight(self) -> str:
        return self.photo.landmark if self.landmark is None else self.landmark

    @property
    def shown_themes(self) -> tuple[str, ...]:
        """A captioner that had to be corrected is not trusted on the themes either."""
        return self.themes if self.caption.edited is None else themes_in(self.caption.edited)


@dataclass(frozen=True)
class Chapter:
    moments: tuple[Moment, ...]
    occasion: Text = Text()
    graph: Made[Graph] = Graph()
    heading: Text = Text()
    """Shown only if the story has other chapters."""
    solemn: Made[bool] = False
    """Whether its photos look so."""

    @property
    def photos(self) -> list[Photo]:
        return [moment.photo for moment in self.moments]


@dataclass(frozen=True)
class Picking:
    """How the photos were picked from their album, so that the picker opens as it was left."""

    paths: tuple[str, ...] = ()
    """Of the album's folders or files."""
    musts: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    """Both are IDs of photos."""


@dataclass(frozen=True)
class Story:
    chapters: tuple[Chapter, ...]
    settings: Settings = Settings()
    title: Text = Text()
    chosen_length: int | None = None
    """None follows the recommended length."""
    skipped: Made[tuple[Skipped, ...]] = ()
    settled: Made[bool] = False
    """True from when the pipeline finishes until an edit gives it more to do."""
    weights: Weights = DEFAULT_WEIGHTS
    cover: str = ""
    """The ID of the photo that the user chose for the cover. With none, or one that is gone, the best is taken."""
    dedication: str = ""
    date: str = ""
    """What an export says in place of the photos' dates and town."""
    picking: Picking = Picking()

    @property
    def moments(self) -> tuple[Moment, ...]:
        return sum((chapter.moments for chapter in self.chapters), ())

    @property
    def models(self) -> Credits:
        """Those that made the words that it has now. One that made them in two revisions has both."""
        texts = [self.title, *(chapter.heading for chapter in self.chapters)]
        texts += [
            text for m in self.moments for text in (m.caption, m.sentence, *([m.bridge.sentence] if m.bridge else []))
        ]
        credits = dict.fromkeys(credit for text in texts if text.edited is None for credit in text.by)
        return tuple({name: ", ".join(r for other, r in credits if other == name) for name, _ in credits}.items())

    @property
    def is_told(self) -> bool:
        return bool(self.title.text) and all(moment.sentence.text for moment in self.moments)

    @property
    def is_begun(self) -> bool:
        """Whether the writer has been at it, and so should follow each change."""
        return any(moment.sentence.generated for moment in self.moments) or bool(self.title.generated)

    @property
    def photos(self) -> tuple[Photo, ...]:
        """Companions too."""
        return tuple(photo for moment in self.moments for photo in (moment.photo, *moment.companions))

    def moment(self, photo: str) -> Moment:
        return next(moment for moment in self.moments if moment.photo.id == photo)

    def with_moment(self, moment: Moment) -> "Story":
        """Put `moment` in place of the one that has the same photo."""
        chapters = (
            replace(chapter, moments=tuple(moment if m.photo.id == moment.photo.id else m for m in chapter.moments))
            for chapter in self.chapters
        )
        return replace(self, chapters=tuple(chapters))

    def with_chapter(self, index: int, chapter: Chapter) -> "Story":
        return replace(self, chapters=(*self.chapters[:index], chapter, *self.chapters[index + 1 :]))


def new_moment(photo: Photo, companions: tuple[Photo, ...] = ()) -> Moment:
    """Its note is the caption that the owner typed in another program, as far as that fits."""
    words = photo.description
    return Moment(photo, companions, shorten(words, MAX_DETAIL, placeholder="…").lstrip("…") or words[:MAX_DETAIL])


def new_story(
    photos: Iterable[Photo],
    settings: Settings | None = None,
    title: str = "",
    skipped: Iterable[Skipped] = (),
    companions: Mapping[str, tuple[Photo, ...]] | None = None,
) -> Story:
    """A story with nothing written yet, for the pipeline to fill in."""
    moments = tuple(new_moment(photo, (companions or {}).get(photo.id, ())) for photo in photos)
    return Story(
        chapters=tuple(Chapter(moments[part.start : part.stop]) for part in divide([m.photo for m in moments])),
        settings=tidied(settings or Settings()),
        title=Text(edited=checked("title", title) or None),
        skipped=tuple(skipped),
    )


def tidied(settings: Settings) -> Settings:
    """The settings with what the user typed checked, and free of stray spaces."""
    return replace(
        settings,
        people=checked("list of people", settings.people, MAX_PEOPLE),
        place=checked("place", settings.place),
        occasion=checked("occasion", settings.occasion),
        about=checked("text about the day", settings.about, MAX_ABOUT),
    )
