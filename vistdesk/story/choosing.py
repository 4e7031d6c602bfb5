"""Choose among the writer's drafts: the one that is true to its photo, moves on and breaks no rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from vistdesk.story.claims import invention
from vistdesk.story.meaning import Embedder, cosines
from vistdesk.story.prompts import Beat, Brief, Draft
from vistdesk.story.rules import faults
from vistdesk.story.words import overlap, stems

# In units of the writer's mean log-probability for a token.
_GROUNDING = 2.0
_INVENTION = 0.6
_REPETITION = 1.5
_OVERLAP = 2.5
_ECHO = 1.0
_SAME_OPENING = 0.2
_MISSING_WORD = 0.15
_FAULT = 10.0

_REMEMBERED = 12
"""A word may come again, if none of this many sentences has it. Callers put the nearest last."""
_FULL_SENTENCE = 11
"""In words."""
_UNTRUE = 1.0
"""The invention at which a draft is sent back."""
# The writer finds it easiest to copy its prompt, so a draft earns nothing for being closer to its caption than
# the corpus's median sentence is (cosine), and pays for taking a larger share of its words from it.
_GROUNDED = 0.5
_USUAL_ECHO = 0.4


@dataclass(frozen=True)
class Choice:
    draft: Draft
    merit: float
    sound: bool
    """False if it is worth drafting again."""


def best_sentence(
    embedder: Embedder, drafts: Sequence[Draft], brief: Brief, beat: Beat, others: Sequence[str]
) -> Choice:
    shown = f"{beat.caption} {beat.note}".strip()
    grounding = cosines(embedder, [(draft.text, shown) for draft in drafts])
    prompted = set(stems(f"{beat.caption} {beat.before} {beat.after}")) - set(stems(" ".join(beat.stressed)))

    def judged(draft: Draft, closeness: float) -> Choice:
        words = stems(draft.text)
        echo = sum(word in prompted for word in words) / max(len(words), 1)
        fit = _GROUNDING * min(closeness, _GROUNDED) - _ECHO * max(echo - _USUAL_ECHO, 0)
        return _judged(draft, brief, others, [beat], faults(draft, brief, others, beat), fit)

    return max(map(judged, drafts, grounding), key=lambda choice: choice.merit)


def best_bridge(drafts: Sequence[Draft], brief: Brief, shores: Sequence[Beat], others: Sequence[str]) -> Choice:
    """`shores` are the beats on either side of the gap."""
    choices = (_judged(draft, brief, others, shores, faults(draft, brief, others)) for draft in drafts)
    return max(choices, key=lambda choice: choice.merit)


def best_title(drafts: Sequence[Draft], sentences: Sequence[str], taken: Sequence[str] = ()) -> Draft:
    """Prefer a title made of the story's own words, and not `taken` by the story or another chapter."""
    story = set(stems(" ".join(sentences)))

    def merit(draft: Draft) -> float:
        words = stems(draft.text)
        if not (draft.finished and words):
            return -_FAULT
        return draft.score + len(story & set(words)) / len(words) - _FAULT / 2 * (draft.text in taken)

    return max(drafts, key=merit)


def best_occasion(drafts: Sequence[Draft], shown: str) -> Draft:
    """A wrong occasion spoils every sentence, so it had better be a general one than one that no photo shows."""
    return max(drafts, key=lambda draft: (draft.finished, draft.score - _INVENTION * invention(draft.text, shown)))


def _judged(
    draft: Draft, brief: Brief, others: Sequence[str], beats: Sequence[Beat], broken: Sequence[str], fit: float = 0.0
) -> Choice:
    near, words = others[-_REMEMBERED:], stems(draft.text)
    known = [text for b in beats for text in (b.caption, b.note, b.time, *b.themes, *b.stressed)]
    shown = " ".join([*known, brief.occasion, brief.place, brief.people])
    invented = invention(draft.text, shown, " ".join(brief.captions))
    fresh = set(words) - set(stems(" ".join(near)))
    merit = (
        draft.score
        + fit
        - _INVENTION * (invented + (invented >= _UNTRUE))
        - _REPETITION * (1 - len(fresh) / max(len(words), 1))
        - _OVERLAP * fmean([overlap(_tokens(draft.text), _tokens(other)) for other in near] or [0])
        - _SAME_OPENING * sum(other.split()[:n] == draft.text.split()[:n] for other in near for n in (1, 2))
        - _MISSING_WORD * max(_FULL_SENTENCE - len(draft.text.split()), 0)
        - _FAULT * len(broken)
    )
    return Choice(draft, round(merit, 4), sound=not broken and invented < _UNTRUE)


def _tokens(sentence: str) -> list[str]:
    return re.findall(r"\w+|,", sentence.lower())
