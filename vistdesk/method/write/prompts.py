"""The text that the writer reads, shared by training and inference.

Every prompt ends in a colon, and its answer is one line. A chapter's prompts begin alike, so that
training and decoding both compute the shared part once. Changing a word here means training again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from vistdesk.text.meaning import Vectors

Kind = Literal["photo", "about", "sight", "time", "detail", "idea"]
_KINDS: dict[Kind, str] = {
    "photo": "another photo",
    "about": "note",
    "sight": "sight",
    "time": "time",
    "detail": "also seen",
    "idea": "must tell",
}


@dataclass(frozen=True)
class Shown:
    """What the writer is told that a photo shows."""

    caption: str
    tags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.caption} [{', '.join(self.tags)}]" if self.tags else self.caption


@dataclass(frozen=True)
class Brief:
    """What holds for a whole chapter."""

    photos: tuple[Shown, ...]
    occasion: str
    voice: str = "we"
    tone: str = "warm"
    """The user's, or "quiet" on a solemn day."""
    earlier: str = ""
    """The previous chapter's last sentence."""


@dataclass(frozen=True)
class Beat:
    """What one photo's sentence should take in, beside what the photo shows."""

    number: int
    """The photo's, in its chapter, from 1."""
    opens: bool = False
    closes: bool = False
    time: str = ""
    place: str = ""
    sight: str = ""
    people: str = ""
    """Who is in the photo, as "Noor (our daughter), Tom"."""
    company: str = ""
    """Who was part of the day, where nobody is known to be in any photo."""
    note: str = ""
    ideas: tuple[str, ...] = ()
    """Those on the path, which the sentence may use."""
    pinned: tuple[str, ...] = ()
    """Those that it must tell."""

    @property
    def cues(self) -> list[str]:
        cues = {
            "time": self.time,
            "place": self.place,
            "sight": self.sight,
            "with": self.people,
            "company": self.company,
            "note": self.note,
            "ideas": ", ".join(idea for idea in self.ideas if idea not in self.pinned),
            "must tell": ", ".join(self.pinned),
        }
        ends = ["opening"] * self.opens + ["ending"] * self.closes
        return ends + [f"{label}: {flat(value)}" for label, value in cues.items() if value]


@dataclass(frozen=True)
class Matter:
    """What a bridge is to tell."""

    after: int
    """The number of the photo before its gap."""
    kind: Kind
    text: str

    def __str__(self) -> str:
        return f"{_KINDS[self.kind]}: {flat(self.text)}"


@dataclass(frozen=True)
class Request:
    prompt: str
    max_tokens: int
    count: int = 1
    """The first answer takes the best token each time, and the others are sampled."""
    cost: Callable[[str], float] | None = None
    """What speaks against an answer or the start of one, in nats. It is taken from the log-probability."""
    temperature: float = 0.8
    read: bool = False
    """Whether the drafts need their `reading`."""
    hear: Callable[[str], object] | None = None
    """Is told the first answer each time that it grows."""


@dataclass(frozen=True)
class Draft:
    """One answer to a prompt."""

    text: str
    score: float
    """The model's mean log-probability for each token."""
    finished: bool = True
    """False if the token limit cut it off."""
    reading: Vectors | None = field(default=None, compare=False, repr=False)
    """What the model made of it, halfway up its layers: the mean over its tokens, and the state at its end."""


Told = Sequence[tuple[Beat, str]]
"""The beats so far, each with its sentence."""


def ideas_prompt(brief: Brief, number: int) -> str:
    return f"{_photos(brief)}What led to photo {number}; what followed:"


def ideas_answer(before: Sequence[str], after: Sequence[str]) -> str:
    return f"{', '.join(before)}; {', '.join(after)}"


def ideas_in(answer: str) -> tuple[list[str], list[str]]:
    before, _, after = (
        [phrase.strip() for phrase in side.split(",") if phrase.strip()] for side in answer.partition(";")
    )
    return before, after


def sentence_prompt(brief: Brief, told: Told, beat: Beat) -> str:
    return f"{_story(brief, told)}{_beat(beat)}"


def bridge_prompt(brief: Brief, told: Told, matter: Matter) -> str:
    return f"{_story(brief, told)}Extra, after {matter.after} ({matter}):"


def title_prompt(brief: Brief, told: Told) -> str:
    return f"{_story(brief, told)}Title:"


def answer(text: str) -> str:
    """Spell `text` as the model gives it after a prompt."""
    return f" {flat(text)}\n"


def flat(text: str) -> str:
    """Keep a user's text on one line, where it cannot pass for another field."""
    return " ".join(text.split())


def _photos(brief: Brief) -> str:
    photos = "".join(f"{number}. {flat(str(shown))}\n" for number, shown in enumerate(brief.photos, 1))
    return f"Occasion: {flat(brief.occasion)}\nRough photo captions:\n{photos}"


def _story(brief: Brief, told: Told) -> str:
    earlier = f"Earlier:{answer(brief.earlier)}" if brief.earlier else ""
    sentences = "".join(_beat(beat) + answer(sentence) for beat, sentence in told)
    return f'{_photos(brief)}True story for the family, {brief.tone}, as "{brief.voice}":\n{earlier}{sentences}'


def _beat(beat: Beat) -> str:
    return f"{beat.number} ({'; '.join(beat.cues)}):" if beat.cues else f"{beat.number}:"
