"""What a model without vistdesk's adapter is told, with examples from the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec

from vistdesk.method.write.prompts import HISTORY, Beat, Brief, Position, Told, labelled
from vistdesk.system.folders import trained_model

DESCRIBE = (
    "What is happening in this photo? Answer in one plain sentence, then name the main things in it in a second. "
    "Do not read out signs, and do not guess names or how people are related."
)
_RULES = (
    "You help someone tell the story of their photos to their family. Answer with just what is asked for, in English. "
    "Say only what the photos show or the owner told you: invent no names, relationships, things or events. "
    "Never describe a photo as a photo."
)
_VOICES = {"we": 'as "we"', "I": 'as "I"', "they": 'in the third person, without "I" or "we"'}
_TONES = {"warm": "warmly", "plain": "plainly, as a diary would", "playful": "playfully, with a small joke"}
_POSITIONS: dict[Position, str] = {
    "only": "the story's only sentence",
    "first": "the story's first sentence",
    "resume": "the first sentence of a new chapter",
    "middle": "the story's next sentence",
    "last": "the story's last sentence",
}


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    """Some chat templates have no system role."""
    text: str


@dataclass(frozen=True)
class Example:
    brief: Brief
    told: list[tuple[Beat, str]]
    bridges: list[tuple[str, str]]
    """The idea and the sentence after each photo but the last."""
    title: str


def for_occasion(captions: Sequence[str]) -> list[Turn]:
    def ask(captions: Sequence[str]) -> str:
        return _lines(("Photos", " ".join(captions))) + "Name the occasion in one to three words."

    return _chat([(ask(each.brief.captions), each.brief.occasion) for each in _examples()[::4]], ask(captions))


def for_sentence(brief: Brief, told: Told, beat: Beat, successor: str = "") -> list[Turn]:
    def ask(brief: Brief, told: Told, beat: Beat, successor: str = "") -> str:
        facts = _lines(
            ("Occasion", brief.occasion),
            ("Story so far", " ".join([brief.earlier, *(sentence for _, sentence in told[-HISTORY:])])),
            ("Sentence after this one", successor),
            ("Ideas, if they fit", "; ".join(i for i in (beat.before, beat.after) if i and i not in beat.stressed)),
            ("Time", beat.time),
            ("This photo", beat.caption),
            ("Work in", "; ".join(filter(None, [*beat.mention, beat.note, *beat.stressed]))),
        )
        return f"{facts}Tell this photo as {_POSITIONS[beat.position]}, {_manner(brief)}."

    like = _example_like(brief)
    shots = [(ask(like.brief, like.told[:i], each), sentence) for i, (each, sentence) in enumerate(like.told[:3])]
    return _chat(shots, ask(brief, told, beat, successor))


def for_bridge(brief: Brief, told: Told, idea: str) -> list[Turn]:
    def ask(brief: Brief, told: Told, idea: str) -> str:
        facts = _lines(("Before", told[-2][1]), ("After", told[-1][1]), ("Idea", idea))
        return f"{facts}Write a new sentence that leads from the one to the other by this idea, {_manner(brief)}."

    like = _example_like(brief)
    shots = [(ask(like.brief, like.told[: i + 2], each), text) for i, (each, text) in enumerate(like.bridges[:3])]
    return _chat(shots, ask(brief, told, idea))


def for_title(brief: Brief, told: Told) -> list[Turn]:
    def ask(told: Told) -> str:
        return _lines(("Story", " ".join(text for _, text in told[-HISTORY:]))) + "Give it a title of two to six words."

    return _chat([(ask(each.told), each.title) for each in _examples()[::4]], ask(told))


def _manner(brief: Brief) -> str:
    tone = "quietly and with respect" if brief.solemn else _TONES[brief.tone]
    return f"in the past tense and 11 to 20 words, {_VOICES[brief.voice]}, {tone}"


def _lines(*facts: tuple[str, str]) -> str:
    return "".join(labelled(label, text) for label, text in facts)


def _chat(shots: Sequence[tuple[str, str]], question: str) -> list[Turn]:
    first, *rest = [*(text for shot in shots for text in shot), question]
    return [Turn("assistant" if i % 2 else "user", text) for i, text in enumerate([f"{_RULES}\n\n{first}", *rest])]


def _example_like(brief: Brief) -> Example:
    return next(each for each in _examples() if (each.brief.voice, each.brief.tone) == (brief.voice, brief.tone))


@cache
def _examples() -> list[Example]:
    """One for each voice and tone."""
    return msgspec.json.decode((trained_model("writer") / "examples.json").read_bytes(), type=list[Example])
