"""Choose among the writer's drafts: the one that fits its photo, moves on and breaks no rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vistdesk.story.meaning import Embedder, cosines
from vistdesk.story.prompts import Beat, Brief
from vistdesk.story.words import FULL_STOP, expresses, names, stems

# In units of the writer's mean log-probability for a token.
_GROUNDING = 1.5
_REPETITION = 1.5
_ECHO = 2.0
_SAME_OPENING = 0.2
_FAULT = 10.0
_REMEMBERED = 12
"""A word may come again, if none of this many sentences has it. Callers put the nearest last."""

# The writer finds it easiest to copy its prompt, so a draft earns nothing for being closer to its caption than
# the corpus's median sentence is (cosine), and pays for taking a larger share of its words from it.
_GROUNDED = 0.48
_USUAL_ECHO = 0.33

_CAPTION_TALK = re.compile(
    r"\b(group of (people|men|women)|in the (background|foreground)|(the|this) (photo|image|picture)"
    r"|(photo|picture) shows|(a|the|one) (man|woman|person)|on the (left|right))\b",
    re.IGNORECASE,
)
_WRONG_VOICE = {
    "we": re.compile(r"\b(I|[Mm]y|me|mine)\b"),
    "I": re.compile(r"\b(one|two|three|some) of us\b", re.IGNORECASE),
    "they": re.compile(r"\b(I|[Mm]y|me|[Ww]e|us|[Oo]ur)\b"),
}
_OPENING = re.compile(
    r"\b(began|started|opened|kicked off) (our|my|their|the) (?!(second|third|next|last|new) )\w+"
    r"|\b(trip|visit|holiday|vacation) (began|started)|\bfirst (stop|thing)\b",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"\b(finished|ended) (with|our|my|their|the (day|trip))"
    r"|\b(end of|last) (the |our |my |their )?(trip|day|stop|thing)"
    r"|\b(trip|visit|holiday|vacation) (ended|was over)|\b(went|headed|drove|flew) (\w+ )?home",
    re.IGNORECASE,
)
_SECOND_SENTENCE = re.compile(rf"({FULL_STOP}|[!?])[\"”']? ")


@dataclass(frozen=True)
class Draft:
    text: str
    score: float
    """The writer's mean log-probability for each token."""
    finished: bool = True
    """False if the token limit cut it off."""


def faults(draft: Draft, brief: Brief, others: Sequence[str], beat: Beat | None = None) -> list[str]:
    """The rules that a sentence breaks, given the story's other sentences."""
    text = draft.text
    asked = (beat.note, *beat.stressed) if beat else ()
    given = " ".join([*brief.captions, brief.occasion, brief.place, brief.people, *others, *asked])
    checks = {
        "breaks off": not (draft.finished and re.search(r"\w[.!?][\"”']?$", text)),
        "is two sentences": _SECOND_SENTENCE.search(text),
        "reads as a caption": _CAPTION_TALK.search(text),
        "opens again": not (beat and beat.position in ("only", "first")) and _OPENING.search(text),
        "ends too soon": not (beat and beat.position in ("only", "last")) and _ENDING.search(text),
        "is in another voice": _WRONG_VOICE[brief.voice].search(text),
        "invents a name": any(n.lower() not in given.lower() for n in re.findall(r"(?<= )[A-Z]\w+", text)),
        "leaves out a name": beat and not all(names(name, text) for name in beat.mention),
        "leaves out an idea": not all(expresses(idea, text) for idea in asked),
        "repeats a sentence": text in others,
    }
    return [fault for fault, found in checks.items() if found]


def best_sentence(
    embedder: Embedder, drafts: Sequence[Draft], brief: Brief, beat: Beat, others: Sequence[str]
) -> Draft:
    shown = f"{beat.caption} {beat.note}".strip()
    grounding = dict(zip(drafts, cosines(embedder, [(draft.text, shown) for draft in drafts]), strict=True))
    prompted = set(stems(f"{beat.caption} {beat.before} {beat.after}")) - set(stems(" ".join(beat.stressed)))

    def merit(draft: Draft) -> float:
        words = stems(draft.text)
        echo = sum(word in prompted for word in words) / max(len(words), 1)
        fit = _GROUNDING * min(grounding[draft], _GROUNDED) - _ECHO * max(echo - _USUAL_ECHO, 0)
        return _merit(draft, brief, others, beat) + fit

    return max(drafts, key=merit)


def best_bridge(drafts: Sequence[Draft], brief: Brief, others: Sequence[str]) -> Draft:
    return max(drafts, key=lambda draft: _merit(draft, brief, others))


def best_title(drafts: Sequence[Draft], sentences: Sequence[str], taken: Sequence[str] = ()) -> Draft:
    """Prefer a title made of the story's own words, and not `taken` by the story or another chapter."""
    story = set(stems(" ".join(sentences)))

    def merit(draft: Draft) -> float:
        words = stems(draft.text)
        if not (draft.finished and words):
            return -_FAULT
        return draft.score + len(story & set(words)) / len(words) - _FAULT / 2 * (draft.text in taken)

    return max(drafts, key=merit)


def _merit(draft: Draft, brief: Brief, others: Sequence[str], beat: Beat | None = None) -> float:
    words = stems(draft.text)
    near = others[-_REMEMBERED:]
    fresh = set(words) - set(stems(" ".join(near)))
    repeated = 1 - len(fresh) / max(len(words), 1)
    same_opening = sum(other.split()[:n] == draft.text.split()[:n] for other in near for n in (1, 2))
    return (
        draft.score
        - _REPETITION * repeated
        - _SAME_OPENING * same_opening
        - _FAULT * len(faults(draft, brief, others, beat))
    )
