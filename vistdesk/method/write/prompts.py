"""The text that the writer and the commonsense model read, shared by training and inference.

Every prompt ends in a colon, and its answer is one line. A story's prompts begin alike, so that
training and decoding both compute the shared part once. Changing a word here means training again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Relation = Literal["xNeed", "xIntent", "xEffect", "xWant"]
Position = Literal["only", "first", "resume", "middle", "last"]

HISTORY = 7
"""The most earlier sentences that a prompt holds."""

_RELATIONS: dict[Relation, str] = {
    "xNeed": "Needed first",
    "xIntent": "Intended",
    "xEffect": "Effect",
    "xWant": "Wants next",
}
_POSITIONS: dict[Position, str] = {
    "only": "Only photo",
    "first": "First photo",
    "resume": "New chapter",
    "middle": "Next photo",
    "last": "Last photo",
}


@dataclass(frozen=True)
class Brief:
    """What holds for a whole chapter."""

    captions: tuple[str, ...]
    occasion: str
    voice: str
    tone: str
    place: str = ""
    people: str = ""
    earlier: str = ""
    """The previous chapter's last sentence."""
    solemn: bool = False


@dataclass(frozen=True)
class Beat:
    """One photo's stretch of the storyline."""

    position: Position
    caption: str
    before: str = ""
    after: str = ""
    time: str = ""
    note: str = ""
    stressed: tuple[str, ...] = ()
    """Which of `before` and `after`, by their text, the sentence must express."""
    mention: tuple[str, ...] = ()
    """The occasion, place or people that the sentence must name."""
    themes: tuple[str, ...] = ()
    """What the photo is known to show. The writer is not told, but its drafts are checked against them."""


@dataclass(frozen=True)
class Draft:
    """One answer to a prompt."""

    text: str
    score: float
    """The model's mean log-probability for each token."""
    finished: bool = True
    """False if the token limit cut it off."""


Told = Sequence[tuple[Beat, str]]
"""The beats so far, each with its sentence."""
Cost = Callable[[str], float]
"""What speaks against a sentence, or the start of one, in nats."""


def position_of(index: int, count: int, *, opens: bool = True, closes: bool = True) -> Position:
    """Place a photo in its chapter, which may open the story, close it, both or neither."""
    last = closes and index == count - 1
    if index == 0 and opens:
        return "only" if last else "first"
    if last:
        return "last"
    return "resume" if index == 0 else "middle"


def commonsense_prompt(event: str, relation: Relation) -> str:
    return f"{labelled('Scene', event)}{_RELATIONS[relation]}:"


def occasion_prompt(captions: Sequence[str]) -> str:
    return "Photos:\n" + "".join(f"- {_flat(caption)}\n" for caption in captions) + "Occasion:"


def sentence_prompt(brief: Brief, told: Told, beat: Beat, successor: str = "") -> str:
    return f"{_story(brief, told)}{_beat(beat)}{labelled('Followed by', successor)}Story, {brief.tone}:"


def bridge_prompt(brief: Brief, told: Told, idea: str) -> str:
    """Ask for a sentence between the last two of `told`."""
    return f"{_story(brief, told)}\n{labelled('Go back to', told[-2][1])}{labelled('Idea', idea)}Bridge, {brief.tone}:"


def title_prompt(brief: Brief, told: Told) -> str:
    return f"{_story(brief, told)}\nTitle:"


def answer(text: str) -> str:
    """Spell `text` as a model gives it after a prompt."""
    return f" {_flat(text)}\n"


def _story(brief: Brief, told: Told) -> str:
    return "".join(
        [
            occasion_prompt(brief.captions) + answer(brief.occasion),
            labelled("Voice", brief.voice),
            labelled("Place", brief.place),
            labelled("People", brief.people),
            labelled("Earlier", brief.earlier),
            *(f"{_beat(beat)}Story, {brief.tone}:{answer(sentence)}" for beat, sentence in told[-HISTORY:]),
        ]
    )


def _beat(beat: Beat) -> str:
    def phrase(label: str, text: str) -> str:
        return labelled(f"{label} (use)" if text in beat.stressed else label, text)

    heading = ", ".join(filter(None, [_POSITIONS[beat.position], beat.time]))
    return "".join(
        [
            "\n",
            labelled(heading, beat.caption),
            phrase("Before", beat.before),
            phrase("After", beat.after),
            labelled("Note", beat.note),
            labelled("Mention", "; ".join(beat.mention)),
        ]
    )


def labelled(label: str, text: str) -> str:
    return f"{label}:{answer(text)}" if text.strip() else ""


def _flat(text: str) -> str:
    """Keep a user's text on one line, where it cannot pass for another field."""
    return " ".join(text.split())
