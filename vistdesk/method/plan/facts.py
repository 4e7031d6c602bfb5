"""Share out what the owner said about the day, so that each fact is told once, where it fits."""

import re
from dataclasses import replace

import numpy as np

from vistdesk.story.cast import cast_of
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Moment, Story
from vistdesk.text.meaning import Embedder
from vistdesk.text.words import FULL_STOP

_END = re.compile(rf"(?:(?<=[!?;。！？])|(?<={FULL_STOP}))\s+")
_LEANS_ON_THE_LAST = re.compile(r"(?:it|that|but|so|and)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"(?:he|she|they|his|her|their)\b", re.IGNORECASE)
_NAME = re.compile(r"\b(?!(?:The|An?|We|Our|My|It|That|This|There)\b)[A-Z]\w")
_LONGEST = 130
"""Characters. More than this do not go into one sentence."""
_FITS = 0.3
"""The cosine from which a fact is about what a photo shows."""


def facts_in(about: str) -> list[str]:
    """Its sentences. A short one that leans on the one before stays with it."""
    facts: list[str] = []
    for sentence in filter(None, _END.split(about)):
        if facts and _leans(sentence, facts[-1]) and len(facts[-1] + sentence) < _LONGEST:
            facts[-1] += f" {sentence}"
        else:
            facts.append(sentence)
    return list(dict.fromkeys(facts))


def with_facts(story: Story, embedder: Embedder) -> Story:
    """A fact goes to the photo that it fits, or else to a bridge near it. One that has its place keeps it."""
    facts, last = facts_in(story.settings.about), len(story.moments) - 1
    moments = [
        replace(
            m, facts=tuple(f for f in m.facts if f in facts), aside=m.aside if m.aside in facts and i < last else ""
        )
        for i, m in enumerate(story.moments)
    ]
    if new := [fact for fact in facts if not any(fact in (*moment.facts, moment.aside) for moment in moments)]:
        cast = cast_of(story.settings.people)
        known = (evidence_of(moment, cast) for moment in moments)
        shown = [" ".join([each.seen, each.landmark, *(person.name for person in each.people)]) for each in known]
        fits = embedder.embed(new) @ embedder.embed(shown).T
        if new[0] == facts[0]:  # people begin by saying what day it was
            fits[0, 0] = 1
        for row in np.argsort(-fits.max(1), kind="stable"):
            _place(new[row], fits[row].tolist(), moments)
    for moment, old in zip(moments, story.moments, strict=True):
        story = story.with_moment(moment) if moment != old else story
    return story


def _leans(sentence: str, last: str) -> bool:
    """A "she" needs the sentence before only if that names someone."""
    return bool(_LEANS_ON_THE_LAST.match(sentence) or (_PERSONAL.match(sentence) and _NAME.search(last)))


def _place(fact: str, fits: list[float], moments: list[Moment]) -> None:
    order = sorted(range(len(moments)), key=lambda i: -fits[i])
    free = [i for i in order if not moments[i].sentence.is_fixed] or order
    gaps = [i for i, moment in enumerate(moments[:-1]) if _has_room_after(moment)]
    fitting = [i for i in free if fits[i] >= _FITS and not (moments[i].note or moments[i].facts)]
    if gaps and not fitting:
        i = min(gaps, key=lambda gap: abs(gap + 0.4 - order[0]))
        moments[i] = replace(moments[i], aside=fact)
    else:
        i = fitting[0] if fitting else min(free, key=lambda i: len(moments[i].facts) + bool(moments[i].note))
        moments[i] = replace(moments[i], facts=(*moments[i].facts, fact))


def _has_room_after(moment: Moment) -> bool:
    taken = moment.bridge and (moment.bridge.chosen or moment.bridge.sentence.is_fixed)
    return not (moment.aside or taken or moment.gap == "deleted")
